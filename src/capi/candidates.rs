//! A composer's candidates and predictions, and selecting and committing them.

use super::boundary::{Lent, required};
use super::composer::{YinziComposer, change, edit, read};
use super::status::{Failure, YinziStatus};
use crate::composer::CandidateKind;
use std::mem::MaybeUninit;

/// Where a candidate comes from. Later versions add kinds.
pub type YinziCandidateKind = i32;

/// A conversion of all the keys.
pub const YINZI_CANDIDATE_SENTENCE: YinziCandidateKind = 0;
/// A word for the first keys or for all of them, or a likely next word.
pub const YINZI_CANDIDATE_WORD: YinziCandidateKind = 1;
/// All the keys, as typed.
pub const YINZI_CANDIDATE_KEYS: YinziCandidateKind = 2;
/// Another Traditional form of the character before it.
pub const YINZI_CANDIDATE_FORM: YinziCandidateKind = 3;
/// An English word that the keys begin, or spell in other capitals.
pub const YINZI_CANDIDATE_ENGLISH: YinziCandidateKind = 4;
/// An emoji or a symbol, after the word that names it.
pub const YINZI_CANDIDATE_SYMBOL: YinziCandidateKind = 5;
/// One of the user's custom phrases.
pub const YINZI_CANDIDATE_PHRASE: YinziCandidateKind = 6;
/// A date, a time or a number, written out.
pub const YINZI_CANDIDATE_SHORTCUT: YinziCandidateKind = 7;
/// A character that was found by its components.
pub const YINZI_CANDIDATE_COMPOSED: YinziCandidateKind = 8;

pub(super) fn candidate_kind(kind: CandidateKind) -> YinziCandidateKind {
    match kind {
        CandidateKind::Sentence => YINZI_CANDIDATE_SENTENCE,
        CandidateKind::Word => YINZI_CANDIDATE_WORD,
        CandidateKind::Keys => YINZI_CANDIDATE_KEYS,
        CandidateKind::Form => YINZI_CANDIDATE_FORM,
        CandidateKind::English => YINZI_CANDIDATE_ENGLISH,
        CandidateKind::Symbol => YINZI_CANDIDATE_SYMBOL,
        CandidateKind::Phrase => YINZI_CANDIDATE_PHRASE,
        CandidateKind::Shortcut => YINZI_CANDIDATE_SHORTCUT,
        CandidateKind::Composed => YINZI_CANDIDATE_COMPOSED,
    }
}

/// How a candidate reads the keys.
#[repr(C)]
pub struct YinziCandidateInfo {
    /// Its full, corrected pinyin, with spaces between the syllables, lent until the next change.
    /// A text that has no reading, such as an emoji or a date, has its keys here.
    pub pinyin: Lent,
    /// The model's score, in log10 units. It compares only candidates for the same keys.
    pub score: f64,
    /// The offset in yinzi_composer_keys() of the first key that it consumes.
    pub key_start: usize,
    /// The offset after the last.
    pub key_end: usize,
    /// Whether it corrects a typing mistake.
    pub is_correction: bool,
}

/// The candidate at `index`, or NULL past the end. Conversions of the whole input come first, then
/// words for its beginning. Each is made when it is first asked for, so read only a page.
/// It is lent until the next change. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_candidate(
    composer: Option<&mut YinziComposer>,
    index: usize,
    out: Option<&mut MaybeUninit<Lent>>,
) -> YinziStatus {
    read(composer, out, |composer| {
        Ok(composer.candidate(index).map(|candidate| candidate.text().as_c_str()).into())
    })
}

/// The score, keys and pinyin of the candidate at `index`. The pinyin is lent until the next
/// change. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_candidate_info(
    composer: Option<&mut YinziComposer>,
    index: usize,
    out: Option<&mut MaybeUninit<YinziCandidateInfo>>,
) -> YinziStatus {
    read(composer, out, |composer| {
        let candidate = composer.candidate(index).ok_or_else(|| Failure::no("candidate", index))?;
        let (score, keys) = (candidate.score().into(), candidate.keys());
        let details = composer.details(index)?;
        Ok(YinziCandidateInfo {
            pinyin: details.pinyin.as_c_str().into(),
            score,
            key_start: keys.start,
            key_end: keys.end,
            is_correction: details.is_correction,
        })
    })
}

/// The posterior probability that the keys of the candidate at `index` mean its text. It is worked
/// out only when asked for. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_candidate_probability(
    composer: Option<&mut YinziComposer>,
    index: usize,
    out: Option<&mut MaybeUninit<f64>>,
) -> YinziStatus {
    read(composer, out, |composer| Ok(composer.probability(index)?))
}

/// The posterior probability of one character of the candidate at `index`. `position` counts code
/// points, from 0. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_character_probability(
    composer: Option<&mut YinziComposer>,
    index: usize,
    position: usize,
    out: Option<&mut MaybeUninit<f64>>,
) -> YinziStatus {
    read(composer, out, |composer| {
        let probabilities = composer.character_probabilities(index)?;
        probabilities.get(position).copied().ok_or_else(|| Failure::no("character", position))
    })
}

/// A likely next word after the context and any selected text, best first, or NULL past the end.
/// To take one, insert it and pass it to yinzi_composer_append_context().
/// It is lent until the next change. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_prediction(
    composer: Option<&mut YinziComposer>,
    index: usize,
    out: Option<&mut MaybeUninit<Lent>>,
) -> YinziStatus {
    read(composer, out, |composer| {
        Ok(composer.predictions().get(index).map(|word| word.as_c_str()).into())
    })
}

/// Fixes the candidate at `index`, and converts the rest again. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_select(
    composer: Option<&mut YinziComposer>,
    index: usize,
) -> YinziStatus {
    change(composer, |composer| Ok(composer.select(index)?))
}

/// Consumes the keys of the candidate at `index`, but takes only its character at `position`, which
/// counts code points from 0. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_select_character(
    composer: Option<&mut YinziComposer>,
    index: usize,
    position: usize,
) -> YinziStatus {
    change(composer, |composer| Ok(composer.select_character(index, position)?))
}

/// Undoes the last selection. `changed`, which may be NULL, tells whether there was one.
/// One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_unselect(
    composer: Option<&mut YinziComposer>,
    changed: Option<&mut MaybeUninit<bool>>,
) -> YinziStatus {
    edit(composer, changed, |composer| Ok(composer.unselect()))
}

/// Whether there are keys and all are selected, so that the host would now commit.
/// One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_is_all_selected(
    composer: Option<&mut YinziComposer>,
    out: Option<&mut MaybeUninit<bool>>,
) -> YinziStatus {
    read(composer, out, |composer| Ok(composer.is_all_selected()))
}

/// Gives the selected text and the best conversion of the rest, and empties the input. That text
/// joins the context and teaches the user store, whose troubles never make this fail.
/// It is lent until the next commit or reset. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_commit(
    composer: Option<&mut YinziComposer>,
    out: Option<&mut MaybeUninit<Lent>>,
) -> YinziStatus {
    change(composer, |composer| {
        required(out, "out")?.write(composer.commit().as_c_str().into());
        Ok(())
    })
}

/// Like yinzi_composer_commit(), but leaves the rest as typed, and teaches only English words.
/// The text is lent until the next commit or reset. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_commit_raw(
    composer: Option<&mut YinziComposer>,
    out: Option<&mut MaybeUninit<Lent>>,
) -> YinziStatus {
    change(composer, |composer| {
        required(out, "out")?.write(composer.commit_raw().as_c_str().into());
        Ok(())
    })
}

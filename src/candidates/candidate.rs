//! One entry of the candidate list.

use super::{Query, Text, UNSCORED_PENALTY, past_separators};
use crate::decoder::{Arc, Glyph, Lattice, Step};
use crate::lexicon::{Lexicon, WordKey};
use std::ops::Range;

/// Where a candidate comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CandidateKind {
    /// A conversion of all the keys.
    Sentence,
    /// A word for the first keys, or for all of them.
    Word,
    /// All the keys, as typed.
    #[default]
    Keys,
    /// Another Traditional form of the character before it.
    Form,
    /// An English word that the keys begin, or spell in other capitals.
    English,
    /// An emoji or a symbol, after the word that names it.
    Symbol,
    /// One of the user's custom phrases.
    Phrase,
    /// A date, a time or a number, written out.
    Shortcut,
    /// A character that was found by its components.
    Composed,
}

/// One way to convert the keys that are not selected, or the first of them.
///
/// ```
/// # #[cfg(feature = "builtin-model")] {
/// let mut composer = yinzi::Composer::new(&yinzi::Model::builtin()?);
/// composer.type_keys("zhognguo")?;
/// let first = composer.candidate(0).expect("any keys have a candidate");
/// assert_eq!((first.text().as_str(), first.keys()), ("中国", 0..8));
/// assert_eq!(first.comment().map(|comment| comment.as_str()), Some("zhong guo"));
/// # }
/// # Ok::<(), yinzi::Error>(())
/// ```
#[derive(Default)]
pub struct Candidate {
    pub(super) text: Text,
    /// Empty if there is none.
    pub(super) comment: Text,
    pub(super) kind: CandidateKind,
    score: f32,
    keys: Range<usize>,
    /// A sentence's path through the lattice.
    pub(super) arcs: Vec<Arc>,
    /// A word's step.
    word: Option<Step>,
    details: Option<Details>,
    pub(crate) origin: Origin,
}

/// What a candidate's text was found by, as far as selecting it needs to know.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The lattice, which scored it.
    #[default]
    Lattice,
    /// A table or a rule.
    Elsewhere,
    /// The word that names this symbol.
    Word(WordKey),
    /// These keys, which lie after its own and are used up with them.
    Narrowing(Range<usize>),
}

/// How a candidate reads the keys.
pub struct Details {
    /// Its full, corrected pinyin, with spaces between syllables. A text that has no reading, such
    /// as an emoji or a date, has its keys here.
    pub pinyin: Text,
    /// Whether it corrects a typing mistake.
    pub is_correction: bool,
    /// Its words, with Simplified characters. A key left as typed is a word of its own.
    pub words: Vec<Vec<Glyph>>,
}

impl Candidate {
    /// The text.
    pub fn text(&self) -> &Text {
        &self.text
    }

    /// Where it comes from.
    pub fn kind(&self) -> CandidateKind {
        self.kind
    }

    /// A hint to show beside the text, such as the corrected pinyin. It is never committed.
    pub fn comment(&self) -> Option<&Text> {
        Some(&self.comment).filter(|comment| !comment.is_empty())
    }

    /// The model's score, in log10 units. It compares only candidates for the same keys.
    pub fn score(&self) -> f32 {
        self.score
    }

    /// The keys that it consumes, as offsets in [`Composer::keys`](crate::Composer::keys).
    pub fn keys(&self) -> Range<usize> {
        self.keys.clone()
    }

    /// The path of a sentence; empty for other kinds.
    pub(crate) fn arcs(&self) -> &[Arc] {
        &self.arcs
    }

    /// Its words in the lattice.
    #[inline]
    pub(crate) fn steps(&self) -> impl DoubleEndedIterator<Item = Step> + Clone {
        self.arcs.iter().map(|arc| arc.step).chain(self.word)
    }

    /// Becomes the conversion whose path is in `arcs`.
    pub(super) fn set_sentence(&mut self, query: &Query, score: f32) {
        let kind = if self.arcs.is_empty() { CandidateKind::Keys } else { CandidateKind::Sentence };
        self.word = None;
        self.write_steps(query, kind, score);
    }

    /// Becomes a word for the beginning.
    pub(super) fn set_word(&mut self, query: &Query, step: Step, score: f32) {
        self.arcs.clear();
        self.word = Some(step);
        self.write_steps(query, CandidateKind::Word, score);
    }

    /// Becomes the keys as typed.
    pub(super) fn set_keys(&mut self, query: &Query, score: f32) {
        self.arcs.clear();
        self.set_sentence(query, score);
    }

    /// Becomes a `text` that is not in the lattice, for its first `keys` keys.
    pub(super) fn set_text(&mut self, query: &Query, kind: CandidateKind, text: &str, keys: usize) {
        let keys = query.offset..query.offset + keys;
        let (text, origin) = (text.to_owned().into(), Origin::Elsewhere);
        *self = Self { text, kind, keys, origin, ..Self::default() };
    }

    /// After [`set_text`](Self::set_text), gives the text's words, whose keys count from its own.
    pub(super) fn set_words(&mut self, words: Vec<Vec<Glyph>>) {
        self.details = Some(self.details_of(words));
    }

    /// Keeps the scores in the order of the list, if the lattice gave this candidate none.
    #[inline]
    pub(super) fn score_after(&mut self, previous: Option<&Self>) {
        if let Some(previous) = previous.filter(|_| self.origin != Origin::Lattice) {
            self.score = previous.score - UNSCORED_PENALTY;
        }
    }

    /// If it converts all the keys, its Simplified text, with any letters in lower case.
    #[inline]
    pub(super) fn whole_word(&self, query: &Query) -> Option<WordKey> {
        let (lattice, lexicon) = (query.search.lattice(), query.scorer.lexicon());
        let is_whole = self.origin == Origin::Lattice && self.keys.len() == query.typed.len();
        let text = self.steps().flat_map(|step| lattice.text(lexicon, step));
        is_whole.then(|| WordKey::of(text.map(|it| it.to_ascii_lowercase())))
    }

    /// Becomes `original`, which is one character, in another form.
    pub(super) fn set_form(&mut self, original: &Self, form: char) {
        let (text, kind) = (form.to_string().into(), CandidateKind::Form);
        let (arcs, keys) = (original.arcs.clone(), original.keys());
        *self = Self {
            text,
            kind,
            arcs,
            keys,
            score: original.score,
            word: original.word,
            ..Self::default()
        };
    }

    fn write_steps(&mut self, query: &Query, kind: CandidateKind, score: f32) {
        let (lattice, lexicon) = (query.search.lattice(), query.scorer.lexicon());
        let (keys, last) = (lattice.keys(), self.steps().next_back());
        let read = last.map_or(0, |step| lattice.keys_of(step).end);
        let end = match kind {
            CandidateKind::Word => past_separators(keys, read),
            _ => keys.len(),
        };
        let mut text = std::mem::take(&mut self.text);
        text.rewrite(|text| {
            self.steps().for_each(|step| lattice.push_text(lexicon, step, text));
            // After letters left as typed, a separator splits no syllables, so it is text too. On
            // the keypad and in zhuyin it stands for a split or a tone, which never is.
            if last.is_none_or(|step| lattice.is_literal(step) && !lattice.spells_with_digits) {
                text.extend(query.typed[read..end].iter().map(|&key| char::from(key)));
            }
        });
        self.comment.clear();
        self.origin = Origin::Lattice;
        (self.text, self.kind, self.score, self.details) = (text, kind, score, None);
        self.keys = query.offset..query.offset + end;
    }

    /// How it reads the keys of `lattice`, which it was made from.
    pub(crate) fn details(&mut self, lexicon: &Lexicon, lattice: &Lattice) -> &Details {
        let details = self.details.take().unwrap_or_else(|| self.describe(lexicon, lattice));
        self.details.insert(details)
    }

    fn describe(&self, lexicon: &Lexicon, lattice: &Lattice) -> Details {
        // A symbol in first place has a path only for the preedit's sake.
        let steps = self.steps().filter(|_| !matches!(self.origin, Origin::Word(_)));
        let mut words = Vec::from_iter(steps.map(|step| {
            let mut glyphs = Vec::new();
            lattice.push_glyphs(lexicon, step, &mut glyphs);
            glyphs
        }));
        if self.kind == CandidateKind::Keys {
            let typed = lattice.keys().iter().zip(0..);
            words.extend(typed.map(|(&key, at)| vec![Glyph::unread(key.into(), at..at + 1)]));
        }
        if !words.is_empty() {
            return self.details_of(words);
        }
        // The text is no reading of the keys, so its first character stands for them all.
        let count = self.keys.len();
        let glyph =
            |(at, character)| Glyph::unread(character, if at == 0 { 0 } else { count }..count);
        let details = self.details_of(vec![self.text.chars().enumerate().map(glyph).collect()]);
        let keys = String::from_utf8_lossy(&lattice.keys()[..count]);
        Details { pinyin: keys.trim_end_matches([' ', '\'']).to_owned().into(), ..details }
    }

    fn details_of(&self, mut words: Vec<Vec<Glyph>>) -> Details {
        let (offset, mut pinyin, mut after_syllable) = (self.keys.start, String::new(), false);
        for glyph in words.iter_mut().flatten() {
            glyph.keys = glyph.keys.start + offset..glyph.keys.end + offset;
            if glyph.keys.is_empty() {
                continue;
            }
            if !pinyin.is_empty() && (after_syllable || glyph.syllable.is_some()) {
                pinyin.push(' ');
            }
            after_syllable = glyph.syllable.is_some();
            match glyph.syllable {
                Some(syllable) => pinyin.push_str(syllable.as_str()),
                None => pinyin.push(glyph.character),
            }
        }
        let is_correction = words.iter().flatten().any(|glyph| glyph.is_corrected);
        Details { pinyin: pinyin.into(), is_correction, words }
    }
}

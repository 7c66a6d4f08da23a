//! Custom phrases, and pinning candidates.

use super::boundary::{Lent, Text, c_string, free, guard, offer, produce, required};
use super::composer::{YinziComposer, change, edit, read};
use super::status::{Failure, YinziStatus};
use super::user::YinziUser;
use crate::user::{self, Phrase, PhraseKind};
use crate::{Error, memory};
use std::ffi::CString;
use std::mem::MaybeUninit;

/// What a listed phrase takes beside its text, generously.
const ROW_BYTES: usize = 400;

/// The most bytes in a custom phrase's text, without its NUL.
pub const YINZI_MAX_PHRASE_BYTES: usize = 3900;
const _: () = assert!(YINZI_MAX_PHRASE_BYTES == user::MAX_PHRASE_BYTES);

/// What a custom phrase is.
pub type YinziPhraseKind = i32;

/// A text that is offered as it is.
pub const YINZI_PHRASE_PLAIN: YinziPhraseKind = 0;
/// A text with variables for the date and time, such as `$year`.
pub const YINZI_PHRASE_DYNAMIC: YinziPhraseKind = 1;
/// A candidate that comes first for its keys, ahead of other phrases. A code has one at most.
pub const YINZI_PHRASE_PIN: YinziPhraseKind = 2;

fn kind_code(kind: PhraseKind) -> YinziPhraseKind {
    match kind {
        PhraseKind::Plain => YINZI_PHRASE_PLAIN,
        PhraseKind::Dynamic => YINZI_PHRASE_DYNAMIC,
        PhraseKind::Pin => YINZI_PHRASE_PIN,
    }
}

/// One phrase of a list. Its strings last as long as the list.
#[repr(C)]
pub struct YinziPhrase {
    /// The keys that bring it up.
    pub code: Lent,
    /// Its text, which may have several lines.
    pub text: Lent,
    /// Its place among the candidates, from 1.
    pub place: u32,
    /// What it is.
    pub kind: YinziPhraseKind,
}

/// A list of custom phrases. It is immutable, and any number of threads may share it.
pub struct YinziPhrases(Vec<Row>);

struct Row {
    code: CString,
    text: CString,
    place: u32,
    kind: YinziPhraseKind,
}

/// Adds a custom phrase: `text` is offered at `place`, from 1 to 999, when the keys are `code`.
///
/// The code is 1 to 64 ASCII letters, digits or marks. The text may hold line breaks and tabs.
/// A phrase that has the place already moves down, and one with the same code and text is replaced.
/// A pin's place is 1. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_user_add_phrase(
    user: Option<&YinziUser>,
    code: Text,
    text: Text,
    place: u32,
    kind: YinziPhraseKind,
) -> YinziStatus {
    guard(|| {
        let store = &required(user, "user")?.0;
        let kind = PhraseKind::ALL.into_iter().find(|&known| kind_code(known) == kind);
        let kind =
            kind.ok_or_else(|| Error::invalid("kind is YINZI_PHRASE_PLAIN, _DYNAMIC or _PIN"))?;
        let phrase = Phrase::new(code.get("code")?, text.get("text")?);
        Ok(store.add_phrases(&[Phrase { place, kind, ..phrase }])?)
    })
}

/// Removes the phrase or pin that has `code` and `text`, or all of the code's if `text` is NULL, and
/// wipes them from the file. `found`, which may be NULL, tells whether there were any. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_user_remove_phrase(
    user: Option<&YinziUser>,
    code: Text,
    text: Text,
    found: Option<&mut MaybeUninit<bool>>,
) -> YinziStatus {
    guard(|| {
        let store = &required(user, "user")?.0;
        let was_there = store.remove_phrase(code.get("code")?, text.optional("text")?)?;
        offer(found, || was_there);
        Ok(())
    })
}

/// Removes the pin of `code`. A custom phrase that was pinned goes back to its place. `found`, which
/// may be NULL, tells whether there was a pin. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_user_unpin(
    user: Option<&YinziUser>,
    code: Text,
    found: Option<&mut MaybeUninit<bool>>,
) -> YinziStatus {
    guard(|| {
        let was_pinned = required(user, "user")?.0.unpin(code.get("code")?)?;
        offer(found, || was_pinned);
        Ok(())
    })
}

/// The store's custom phrases and pins, by code and then in the order that they are offered.
///
/// Free the result with yinzi_phrases_free(). Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_user_phrases(
    user: Option<&YinziUser>,
    out: Option<&mut MaybeUninit<Box<YinziPhrases>>>,
) -> YinziStatus {
    produce(out, || {
        let store = &required(user, "user")?.0;
        store.refresh();
        let snapshot = store.snapshot();
        memory::ensure(snapshot.phrases.iter().map(|it| ROW_BYTES + it.key.text().len()).sum())?;
        let row = |Phrase { code, text, place, kind }| Row {
            code: c_string(code),
            text: c_string(text),
            place,
            kind: kind_code(kind),
        };
        Ok(Box::new(YinziPhrases(memory::collect(snapshot.phrases().into_iter().map(row))?)))
    })
}

/// How many phrases the list has. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_phrases_count(
    phrases: Option<&YinziPhrases>,
    out: Option<&mut MaybeUninit<usize>>,
) -> YinziStatus {
    produce(out, || Ok(required(phrases, "phrases")?.0.len()))
}

/// The phrase at `index`, whose strings last as long as the list. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_phrases_get(
    phrases: Option<&YinziPhrases>,
    index: usize,
    out: Option<&mut MaybeUninit<YinziPhrase>>,
) -> YinziStatus {
    produce(out, || {
        let row = required(phrases, "phrases")?.0.get(index);
        let Row { code, text, place, kind } = row.ok_or_else(|| Failure::no("phrase", index))?;
        let (code, text) = (code.as_c_str().into(), text.as_c_str().into());
        Ok(YinziPhrase { code, text, place: *place, kind: *kind })
    })
}

/// Frees a list and its strings. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_phrases_free(phrases: Option<Box<YinziPhrases>>) {
    free(phrases);
}

/// Makes the candidate at `index` the first for the keys that it consumes, from now on, in place of
/// any other that was pinned. It fails with no user store, with `private` on or `phrases` off, and
/// for a date, a time or a number. Like a commit, it doesn't fail for trouble with the store's file.
/// One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_pin_candidate(
    composer: Option<&mut YinziComposer>,
    index: usize,
) -> YinziStatus {
    change(composer, |composer| Ok(composer.pin_candidate(index)?))
}

/// Lets the candidate at `index` take its own place again. `changed`, which may be NULL, tells
/// whether it was pinned. With `private` on, it fails for one that is. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_unpin_candidate(
    composer: Option<&mut YinziComposer>,
    index: usize,
    changed: Option<&mut MaybeUninit<bool>>,
) -> YinziStatus {
    edit(composer, changed, |composer| Ok(composer.unpin_candidate(index)?))
}

/// Whether the candidate at `index` is pinned for the keys that it consumes. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_is_pinned(
    composer: Option<&mut YinziComposer>,
    index: usize,
    out: Option<&mut MaybeUninit<bool>>,
) -> YinziStatus {
    read(composer, out, |composer| Ok(composer.is_pinned(index)?))
}

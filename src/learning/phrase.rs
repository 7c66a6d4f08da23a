//! A custom phrase: a text that its code puts at a fixed place in the list.

use super::template;

/// The most bytes of UTF-8 in a phrase: 1,300 Chinese characters. With its code it fills one page
/// of a store's file.
pub const MAX_PHRASE_BYTES: usize = 3900;
/// The most keys in a phrase's code.
pub const MAX_CODE_KEYS: usize = 64;
/// The last place in the list that a phrase can have.
pub const MAX_PLACE: u32 = 999;

/// What a [`Phrase`] is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum PhraseKind {
    /// A text that is offered as it is.
    #[default]
    Plain,
    /// A text with variables for the date and time, such as `$year`.
    Dynamic,
    /// A candidate that comes first for its keys, ahead of other phrases. A code has one at most.
    Pin,
}

impl PhraseKind {
    pub(crate) const ALL: [Self; 3] = [Self::Plain, Self::Dynamic, Self::Pin];

    /// Its name in exports and lists.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "phrase",
            Self::Dynamic => "dynamic",
            Self::Pin => "pin",
        }
    }
}

/// A text that is offered when the keys are exactly its code.
///
/// ```
/// use yinzi::user::{Phrase, UserStore};
///
/// let store = UserStore::in_memory();
/// store.add_phrases(&[Phrase { place: 2, ..Phrase::new("yx", "me@example.org") }])?;
/// assert_eq!(store.snapshot().phrases()[0].text, "me@example.org");
/// assert!(store.remove_phrase("yx", None)?);
/// # Ok::<(), yinzi::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phrase {
    /// The keys: printable ASCII.
    pub code: String,
    /// Any text. Of the control characters it may hold line breaks and tabs.
    pub text: String,
    /// Its place in the list, from 1. A pin's is 1.
    pub place: u32,
    /// What it is.
    pub kind: PhraseKind,
}

impl Phrase {
    /// A plain phrase for the first place.
    pub fn new(code: &str, text: &str) -> Self {
        Self { code: code.into(), text: text.into(), place: 1, kind: PhraseKind::Plain }
    }

    /// The text, with `\\`, `\n`, `\r` and `\t` for backslashes, line breaks and tabs.
    pub fn escaped_text(&self) -> String {
        let text = self.text.replace('\\', "\\\\");
        text.replace('\n', "\\n").replace('\r', "\\r").replace('\t', "\\t")
    }

    /// Says what is wrong with it, without quoting it.
    pub(crate) fn check(&self) -> Result<(), &'static str> {
        check_parts(self.kind, &self.text, &self.code)?;
        match self.kind {
            PhraseKind::Pin if self.place != 1 => Err("a pin's place is 1"),
            _ if !(1..=MAX_PLACE).contains(&self.place) => Err("a phrase's place is 1 to 999"),
            PhraseKind::Dynamic => template::check(&self.text),
            _ => Ok(()),
        }
    }

    /// Sorts by code, and then as the list shows them.
    pub(crate) fn order(&self) -> impl Ord {
        (&self.code, self.kind != PhraseKind::Pin, self.place, &self.text)
    }
}

pub(super) fn check_parts(kind: PhraseKind, text: &str, code: &str) -> Result<(), &'static str> {
    // Typed keys may hold spaces, as zhuyin's first tone does.
    let is_key = |key: u8| key.is_ascii_graphic() || key == b' ' && kind == PhraseKind::Pin;
    if !(1..=MAX_CODE_KEYS).contains(&code.len()) || !code.bytes().all(is_key) {
        Err("a phrase's code is 1 to 64 ASCII letters, digits or marks")
    } else if text.is_empty() {
        Err("the phrase has no text")
    } else if text.len() > MAX_PHRASE_BYTES {
        Err("a phrase has at most 3,900 bytes of UTF-8, which is 1,300 Chinese characters")
    } else if text.contains(|it: char| it.is_control() && !matches!(it, '\n' | '\r' | '\t')) {
        Err("a phrase cannot hold control characters other than line breaks and tabs")
    } else {
        Ok(())
    }
}

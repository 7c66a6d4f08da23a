//! Lists of words, as the scorer and the user store return them.

use super::boundary::{Lent, c_string, free, produce, required};
use super::status::{Failure, YinziStatus};
use std::ffi::CString;
use std::mem::MaybeUninit;

/// What a word in a list is.
pub type YinziWordKind = i32;

/// From a scorer: a word of its model.
pub const YINZI_WORD_KNOWN: YinziWordKind = 0;
/// From a scorer: a word that its model lacks.
pub const YINZI_WORD_UNKNOWN: YinziWordKind = 1;
/// From a scorer: the end of a sentence.
pub const YINZI_WORD_END: YinziWordKind = 2;
/// From a user store: a word that was added or imported.
pub const YINZI_WORD_ADDED: YinziWordKind = 3;
/// From a user store: a word or phrase learned from commits.
pub const YINZI_WORD_LEARNED: YinziWordKind = 4;
/// From a user store: a word that is not to be offered.
pub const YINZI_WORD_HIDDEN: YinziWordKind = 5;

/// One word of a list. Its strings last as long as the list.
#[repr(C)]
pub struct YinziWord {
    /// The word.
    pub text: Lent,
    /// Its syllables with spaces between, or "" where the list has none.
    pub pinyin: Lent,
    /// From a scorer, its share of the text's log10 probability; from a store, its log10 frequency.
    pub log10: f64,
    /// What it is.
    pub kind: YinziWordKind,
}

/// A list of words. It is immutable, and any number of threads may share it.
#[derive(Default)]
pub struct YinziWords(Vec<Row>);

struct Row {
    text: CString,
    pinyin: CString,
    log10: f64,
    kind: YinziWordKind,
}

impl YinziWords {
    /// Makes room for another word, for a list that may be too long for the memory.
    pub(super) fn reserve_one(&mut self) -> crate::Result<()> {
        crate::memory::reserve(&mut self.0, 1)
    }

    pub(super) fn push(&mut self, kind: YinziWordKind, text: &str, pinyin: &str, log10: f64) {
        self.0.push(Row { text: c_string(text), pinyin: c_string(pinyin), log10, kind });
    }
}

/// How many words the list has. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_words_count(
    words: Option<&YinziWords>,
    out: Option<&mut MaybeUninit<usize>>,
) -> YinziStatus {
    produce(out, || Ok(required(words, "words")?.0.len()))
}

/// The word at `index`, whose strings last as long as the list. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_words_get(
    words: Option<&YinziWords>,
    index: usize,
    out: Option<&mut MaybeUninit<YinziWord>>,
) -> YinziStatus {
    produce(out, || {
        let row = required(words, "words")?.0.get(index);
        let Row { text, pinyin, log10, kind } = row.ok_or_else(|| Failure::no("word", index))?;
        let (text, pinyin) = (text.as_c_str().into(), pinyin.as_c_str().into());
        Ok(YinziWord { text, pinyin, log10: *log10, kind: *kind })
    })
}

/// Frees a list and its strings. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_words_free(words: Option<Box<YinziWords>>) {
    free(words);
}

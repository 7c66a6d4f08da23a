//! Words and their readings.

mod source;

pub use source::{MAX_WORD_CHARS, Personal, ROOT, WordKey, WordSource};

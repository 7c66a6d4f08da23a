//! Words and their readings.

mod components;
mod english;
mod labels;
mod names;
mod segment;
mod source;
mod symbols;
mod table;
mod tones;
mod trie;
mod word_list;

pub use components::{CharacterId, Components, Composition, MAX_NAME_SYLLABLES};
pub use english::{Capitals, English, read_letters};
pub use labels::{Label, Labels};
pub use names::{NameNode, Names};
pub use segment::{Piece, PieceKind, Segmenter, is_han};
pub use source::{MAX_WORD_CHARS, NAME_DOT, Personal, ROOT, WordKey, WordSource, spoken_chars};
pub use symbols::{Naming, Symbols};
pub use table::{Entry, FIRST_ENTRY, LATIN, Lexicon, NUMBER, WordEntry};
pub use tones::{GivenTone, Spoken, Tones};
pub use trie::SyllableTrie;
pub use word_list::WordList;

/// A stored character. Damage never puts a NUL in a C string.
fn to_char(code: u32) -> char {
    char::from_u32(code).filter(|_| code != 0).unwrap_or(char::REPLACEMENT_CHARACTER)
}

//! Syllables, and the ways people spell them.

mod double_pinyin;
pub mod keypad;
mod layout;
mod letters;
mod punctuation;
mod reading;
mod slips;
mod speller;
mod syllable;
mod tone;
mod written;
pub mod zhuyin;

pub use double_pinyin::DoublePinyin;
pub use layout::Layout;
pub use punctuation::Punctuator;
pub use reading::{parse_reading, parse_reading_of};
pub use slips::{is_keyboard_run, misspellings, neighbours};
pub use speller::{
    Deviation, Extent, Fuzzy, MAX_SYLLABLE_KEYS, Speller, Spelling, SpellingRules, pack_keys,
};
pub use syllable::{Syllable, SyllableRange};
pub use tone::{Tone, ToneStyle};
pub use written::{Run, count_letters, find_addresses, letter_tones, split_written};

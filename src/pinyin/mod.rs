//! Syllables, and the ways people spell them.

mod syllable;

pub use syllable::{Syllable, SyllableRange};

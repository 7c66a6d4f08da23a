//! What is known about a user and how it changes, apart from where it is kept.

mod dictionary;
mod edit;
mod editor;
mod forms;
mod lesson;
mod pairs;
mod phrase;
mod phrase_table;
// Only the disk takes keys apart and puts them together.
#[cfg_attr(not(feature = "storage"), allow(dead_code))]
mod record;
mod sightings;
mod snapshot;
pub(crate) mod template;
mod words;

pub use dictionary::{Dictionary, Entry, MAX_WORDS};
pub(crate) use dictionary::{check_text, parse_spellings, spell};
pub(crate) use edit::Edit;
pub(crate) use editor::Changes;
pub use lesson::{Lesson, LessonWord, SymbolUse};
pub use phrase::{MAX_CODE_KEYS, MAX_PHRASE_BYTES, MAX_PLACE, Phrase, PhraseKind};
pub use phrase_table::MAX_PHRASES;
pub(crate) use phrase_table::{PhraseTable, check_totals};
pub(crate) use record::{Key, Kind, Record, Usage};
pub use snapshot::{Counts, Snapshot};
pub(crate) use snapshot::{MAX_LEARNED_WORDS, MAX_PAIRS};
#[cfg(feature = "storage")]
pub(crate) use {
    editor::Change,
    record::COMMITS_PER_ERA,
    sightings::{SIGHTING_BLOCKS, Sightings},
};

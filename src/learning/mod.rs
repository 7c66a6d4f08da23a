//! What is known about a user and how it changes, apart from where it is kept.

mod dictionary;
mod edit;
mod lesson;
mod pairs;
mod record;
mod snapshot;
mod words;

pub use dictionary::{Dictionary, Entry, MAX_WORDS};
pub(crate) use dictionary::{check_text, parse_spellings, spell};
pub(crate) use edit::{Change, Edit, MAX_LEARNED_WORDS, MAX_PAIRS};
pub use lesson::{Lesson, LessonWord};
pub(crate) use record::{Key, Record, Usage};
pub use snapshot::{Counts, Snapshot};

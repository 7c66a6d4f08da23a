//! What is known about a user and how it changes, apart from where it is kept.

mod edit;
mod lesson;
mod pairs;
mod record;
mod snapshot;
mod words;

pub(super) use edit::{Change, Edit, MAX_LEARNED_WORDS, MAX_PAIRS};
pub use lesson::{Lesson, LessonWord};
pub(super) use record::{Key, Record, Usage};
pub use snapshot::{Counts, Snapshot};

//! What the user taught and imported: the store, dictionaries and word lists.

pub use crate::learning::{Counts, Dictionary, Entry, Lesson, LessonWord, MAX_WORDS, Snapshot};
pub use crate::store::{Health, Log, Receipt, Status, UserStore};
pub use crate::word_lists::{Format, Import, ImportOptions, ImportReport, Skipped};

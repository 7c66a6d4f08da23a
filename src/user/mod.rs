//! What the user taught and imported.
//!
//! A [`UserStore`] turns each [`Lesson`] into changes to a [`Snapshot`], which the search reads,
//! and writes the same changes to SQLite. Long word lists are compiled into a mapped
//! [`Dictionary`] instead.

mod dictionary;
mod formats;
mod memory;
mod store;

pub use dictionary::{Dictionary, Entry, MAX_WORDS};
pub use formats::{Format, Import, ImportOptions, ImportReport, Skipped};
pub use memory::{Counts, Lesson, LessonWord, Snapshot};
pub use store::{Health, Log, Receipt, Status, UserStore};

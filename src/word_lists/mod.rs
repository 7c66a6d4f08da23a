//! Importing the word lists and phrase files that people already have, and exporting a store.

mod archive;
mod backup;
mod cells;
mod escapes;
mod gboard;
mod import;
mod jiajia;
mod limits;
mod options;
mod phrase_files;
mod quick_phrases;
mod readings;
mod report;
mod rime;
mod rime_phrases;
mod rows;
mod scel;
mod scripts;
mod table;
mod text_file;
mod unreadable;
mod weights;

pub(crate) use backup::write as write_export;
pub use import::Import;
pub use options::{Format, ImportOptions};
pub use report::{ImportReport, Skipped};

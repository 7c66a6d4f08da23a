//! Importing the word lists that people already have, and exporting a store.

mod archive;
mod backup;
mod cells;
mod gboard;
mod import;
mod jiajia;
mod limits;
mod options;
mod readings;
mod report;
mod rime;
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

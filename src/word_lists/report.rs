//! What became of a file's rows.

use super::options::Format;

/// A row that was not taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skipped {
    /// The row's line, from 1. In a binary file, the word's number.
    pub line: usize,
    /// Why. It never quotes the row.
    pub reason: &'static str,
}

/// What became of a file's rows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ImportReport {
    /// How the file was read.
    pub format: Format,
    /// How many rows were taken.
    pub taken: usize,
    /// Every other row but comments and blank ones, in order.
    pub skipped: Vec<Skipped>,
    /// Whether the words were converted from Traditional characters.
    pub simplified: bool,
}

//! Reading the lists whose rows need not start with a Chinese word.

use crate::text::{Encoding, Lines, Splitter};
use crate::{ErrorKind, Result, memory};
use std::path::Path;

/// The most memory that a byte of a row takes once it is parsed and kept.
const PARSED_BYTES: usize = 64;

/// Visits the cells of each row but blank ones and comments, and tells whether it may be a title or
/// a header. `visit` returns whether it took the row. Once it has taken one, it must take them all.
pub(super) fn read_cells(
    path: &Path,
    encoding: Option<&'static Encoding>,
    expected: &str,
    mut visit: impl FnMut(&[&str], bool) -> bool,
) -> Result<()> {
    let (mut lines, mut splitter) = (Lines::open_as(path, encoding)?, Splitter::default());
    let mut has_rows = false;
    while let Some(line) = lines.next_line()? {
        memory::ensure(line.len().saturating_mul(PARSED_BYTES))?;
        if line.trim_start_matches([' ', '"']).starts_with("# ") {
            continue;
        }
        // A bar parts the keywords within a cell, so any other separator comes first.
        let separator = splitter.separator_of(&line.replace('|', "")).unwrap_or('|');
        let mut cells = splitter.split(line, separator);
        cells.retain(|cell| !cell.is_empty());
        if cells.is_empty() {
            continue;
        } else if visit(&cells, !has_rows) {
            has_rows = true;
        } else if has_rows {
            return Err(lines.error(ErrorKind::Parse, format!("expected {expected}")));
        }
    }
    let empty = || lines.error(ErrorKind::Parse, format!("found no row with {expected}"));
    has_rows.then_some(()).ok_or_else(empty)
}

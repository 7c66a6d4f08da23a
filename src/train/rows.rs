//! Reading the rows of a recipe's lists.

use super::checked::WORD_BYTES;
use crate::lexicon::{MAX_WORD_CHARS, is_han};
use crate::spelling::Syllable;
use crate::text::{Encoding, Lines, Splitter, Sums};
use crate::{ErrorKind, Result, memory};
use serde::Deserialize;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

/// The most memory that a byte of a row takes once it is parsed and kept.
const PARSED_BYTES: usize = 64;

/// A list, or some of its columns.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ListFile {
    pub file: PathBuf,
    /// The columns to read, counted from 1; by default, all.
    #[serde(default)]
    pub columns: Vec<NonZeroUsize>,
}

impl ListFile {
    pub fn new(path: &Path, columns: &[NonZeroUsize]) -> Self {
        Self { file: path.to_owned(), columns: columns.to_vec() }
    }

    pub fn whole(path: &Path) -> Self {
        Self::new(path, &[])
    }
}

/// What a list's cells hold.
#[derive(Clone, Copy)]
pub(super) enum Cells {
    /// One item each, so spaces can part them.
    Single,
    /// Several items, with spaces or bars between them.
    Several,
}

/// Nothing, or why a row is wrong.
pub(super) type RowResult = std::result::Result<(), &'static str>;

/// What a reader makes of a row.
pub(super) enum Verdict<'a> {
    Taken,
    /// It is about something else.
    Skipped,
    /// It is wrong for this reason, unless it is a title or a header: no row is taken before it.
    Unexpected(&'a str),
    Wrong(&'a str),
}

/// Visits the cells of each row but blank ones, comments and a total, and tells whether it may be a
/// title or a header. A list in which no row is taken lacks what is `wanted`, which is an error.
pub(super) fn read_rows<'a>(
    list: &ListFile,
    encoding: Option<&'static Encoding>,
    kind: Cells,
    wanted: &str,
    visit: &mut dyn FnMut(&[&str], bool) -> Verdict<'a>,
) -> Result<()> {
    let (mut lines, mut splitter) = (Lines::open_as(&list.file, encoding)?, Splitter::default());
    let (mut has_rows, mut sums) = (false, Sums::default());
    while let Some(line) = lines.next_line()? {
        memory::ensure(line.len().saturating_mul(PARSED_BYTES) + WORD_BYTES)?;
        if line.trim_start_matches([' ', '"']).starts_with("# ") {
            continue;
        }
        let mut cells = match kind {
            Cells::Single => splitter.cells(line),
            Cells::Several => {
                let separator = splitter.separator_of(&line.replace('|', "")).unwrap_or('|');
                splitter.split(line, separator)
            }
        };
        if !list.columns.is_empty() {
            let chosen = list.columns.iter().map(|column| cells.get(column.get() - 1).copied());
            cells = chosen.flatten().collect();
        }
        cells.retain(|cell| !cell.is_empty());
        if cells.is_empty() || sums.is_total(&cells) {
            continue;
        }
        match visit(&cells, !has_rows) {
            Verdict::Taken => has_rows = true,
            Verdict::Skipped => {}
            Verdict::Unexpected(_) if !has_rows => {}
            Verdict::Unexpected(why) | Verdict::Wrong(why) => {
                return Err(lines.error(ErrorKind::Parse, why));
            }
        }
        if has_rows {
            sums.add(&cells);
        }
    }
    let empty = || lines.error(ErrorKind::Parse, format!("found no row with {wanted}"));
    has_rows.then_some(()).ok_or_else(empty)
}

/// Visits each row that starts with a Chinese word: the word, and the fields after it.
pub(super) fn read_words(
    list: &ListFile,
    encoding: Option<&'static Encoding>,
    visit: &mut dyn FnMut(&str, &[&str]) -> RowResult,
) -> Result<()> {
    read_rows(list, encoding, Cells::Single, "a Chinese word first", &mut |cells, _| {
        let fields = Vec::from_iter(cells.iter().flat_map(|cell| cell.split_whitespace()));
        let is_word =
            |word: &str| word.chars().all(is_han) && word.chars().count() <= MAX_WORD_CHARS;
        let Some((word, rest)) = fields.split_first().filter(|row| is_word(row.0)) else {
            return Verdict::Skipped;
        };
        // A title or a header has no number and no syllable.
        let is_data =
            |field: &&str| field.contains(char::is_numeric) || Syllable::parse(field).is_some();
        match visit(word, rest) {
            Ok(()) => Verdict::Taken,
            Err(why) if rest.iter().any(is_data) => Verdict::Wrong(why),
            Err(why) => Verdict::Unexpected(why),
        }
    })
}

/// Like [`read_rows`], for cells of several items. `visit` returns whether it took the row. Once it
/// has taken one, it must take them all.
pub(super) fn read_cells(
    path: &Path,
    encoding: Option<&'static Encoding>,
    wanted: &str,
    visit: &mut dyn FnMut(&[&str], bool) -> bool,
) -> Result<()> {
    let why = format!("expected {wanted}");
    read_rows(
        &ListFile::whole(path),
        encoding,
        Cells::Several,
        wanted,
        &mut |cells, may_be_header| {
            if visit(cells, may_be_header) { Verdict::Taken } else { Verdict::Unexpected(&why) }
        },
    )
}

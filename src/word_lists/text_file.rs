//! Hands the lines of a text file to the reader of its format.

use super::limits::{HEAD_ROWS, MAX_BYTES, MAX_LINES, too_large};
use super::options::Format;
use super::rows::{LineReader, Rows};
use super::{backup, gboard, phrase_files, quick_phrases, rime, rime_phrases, table};
use crate::text::Lines;
use crate::{Result, memory};
use std::path::Path;

/// The first rows may follow long comments.
const MAX_HEAD_BYTES: usize = 1 << 16;

/// Without a `format`, the file's name, the comments at its top or its first rows tell it.
pub fn read(
    mut lines: Lines,
    path: &Path,
    format: Option<Format>,
    rows: &mut Rows,
) -> Result<Format> {
    let head = read_head(&mut lines)?;
    let head = head.iter().map(String::as_str);
    let format = format
        .or_else(|| phrase_files::recognise(head.clone(), path))
        .or_else(|| rime::named(path))
        .or_else(|| quick_phrases::named(path));
    let mut file = TextFile { format, reader: None, lines: 0, bytes: 0 };
    let mut take = |line: &str| file.take(line, rows).map_err(|it| it.at_line(path, file.lines));
    head.into_iter().try_for_each(&mut take)?;
    while let Some(line) = lines.next_line()? {
        take(without_mark(line))?;
    }
    let format = file.format.unwrap_or_default();
    let format = file.reader.map_or(Ok(format), |mut reader| reader.finish(rows));
    format.map_err(|error| error.at_line(path, file.lines.max(1)))
}

fn read_head(lines: &mut Lines) -> Result<Vec<String>> {
    let (mut head, mut rows, mut bytes) = (Vec::new(), 0, 0);
    while rows < HEAD_ROWS
        && bytes < MAX_HEAD_BYTES
        && let Some(line) = lines.next_line()?.map(without_mark)
    {
        rows += usize::from(!line.trim().is_empty() && !phrase_files::is_comment(line));
        bytes += line.len() + 1;
        memory::ensure(line.len())?;
        head.push(line.to_owned());
    }
    Ok(head)
}

/// Files that were joined have a byte-order mark at each seam.
fn without_mark(line: &str) -> &str {
    line.trim_start_matches('\u{FEFF}')
}

struct TextFile {
    format: Option<Format>,
    /// Chosen at the first row.
    reader: Option<Box<dyn LineReader>>,
    lines: usize,
    bytes: usize,
}

impl TextFile {
    fn take(&mut self, line: &str, rows: &mut Rows) -> Result<()> {
        (self.lines, self.bytes) = (self.lines + 1, self.bytes + line.len() + 1);
        if self.bytes > MAX_BYTES || self.lines > MAX_LINES {
            return Err(too_large());
        }
        let trimmed = line.trim();
        let is_row = match &self.reader {
            Some(reader) if reader.reads_every_line() => true,
            None if trimmed == rime_phrases::END_OF_COMMENTS => {
                self.format == Some(Format::RimePhrases)
            }
            _ => !trimmed.is_empty() && !trimmed.starts_with('#'),
        };
        if !is_row {
            return self.take_comment(trimmed, rows);
        }
        if self.reader.is_none() && rime::begins_header(trimmed) {
            self.format.get_or_insert(Format::Rime);
        }
        let reader = self.reader.get_or_insert_with(|| reader_for(self.format, trimmed));
        match line.len() > reader.max_row_bytes() {
            true => rows.skip(self.lines, "the row is too long"),
            false => reader.read(line, self.lines, rows),
        }
    }

    /// Only Yinzi's own title overrides a format that is known.
    fn take_comment(&mut self, comment: &str, rows: &mut Rows) -> Result<()> {
        let other = || rime::announced(comment).or_else(|| gboard::announced(comment));
        let announced = backup::announced(comment)?.or(self.format).or_else(other);
        // What came before the announcement was a title, or another list that was joined to this.
        if std::mem::replace(&mut self.format, announced) != announced
            && let Some(mut earlier) = self.reader.take()
            && earlier.finish(rows)? == Format::Plain
            && self.lines <= HEAD_ROWS
        {
            rows.skip_title()?;
        }
        Ok(())
    }
}

fn reader_for(format: Option<Format>, first_row: &str) -> Box<dyn LineReader> {
    match format {
        Some(Format::Yinzi) => Box::new(backup::Reader),
        Some(Format::RimePhrases)
            if !rime::begins_header(first_row) || first_row.contains('\t') =>
        {
            Box::<rime_phrases::Reader>::default()
        }
        Some(Format::Rime | Format::RimePhrases) if rime::begins_header(first_row) => {
            Box::<rime::Table>::default()
        }
        Some(Format::RimeUser) => Box::<rime::UserWords>::default(),
        Some(format @ (Format::SogouPhrases | Format::FcitxPhrases)) => {
            Box::new(phrase_files::Reader::new(format))
        }
        Some(Format::QuickPhrases) => Box::new(quick_phrases::Reader),
        Some(Format::Gboard) => Box::<gboard::Reader>::default(),
        _ => Box::new(table::Reader::new(format)),
    }
}

//! Hands the lines of a text file to the reader of its format.

use super::limits::{MAX_BYTES, MAX_LINES, MAX_ROW_BYTES, too_large};
use super::options::Format;
use super::rows::{LineReader, Rows};
use super::{backup, gboard, rime, table};
use crate::text::Lines;
use crate::{Error, Result};

/// Without a `format`, the comments at the top or the first row tell it.
pub fn read(mut lines: Lines, mut format: Option<Format>, rows: &mut Rows) -> Result<Format> {
    let mut reader: Option<Box<dyn LineReader>> = None;
    let mut bytes = 0;
    let locate = |lines: &Lines, error: Error| lines.error(error.kind(), error.to_string());
    for number in 1.. {
        let Some(line) = lines.next_line()? else { break };
        bytes += line.len() + 1;
        // Files that were joined have a byte-order mark at each seam.
        let line = line.trim_start_matches('\u{FEFF}');
        let trimmed = line.trim();
        let outcome = if bytes > MAX_BYTES || number > MAX_LINES {
            Err(too_large())
        } else if trimmed.is_empty() || trimmed.starts_with('#') {
            announced(trimmed, format).and_then(|announced| {
                // What came before the announcement was a title.
                if std::mem::replace(&mut format, announced) != announced
                    && let Some(mut earlier) = reader.take()
                {
                    earlier.finish(rows)?;
                }
                Ok(())
            })
        } else if line.len() > MAX_ROW_BYTES {
            rows.skip(number, "the row is too long to be a word")
        } else {
            if reader.is_none() && rime::begins_header(trimmed) {
                format.get_or_insert(Format::Rime);
            }
            reader.get_or_insert_with(|| reader_for(format, trimmed)).read(line, number, rows)
        };
        outcome.map_err(|error| locate(&lines, error))?;
    }
    let format = reader.map_or(Ok(format.unwrap_or_default()), |mut reader| reader.finish(rows));
    format.map_err(|error| locate(&lines, error))
}

/// The format after a `comment`. Only Yinzi's own title overrides one that is `known`.
fn announced(comment: &str, known: Option<Format>) -> Result<Option<Format>> {
    let other = || rime::announced(comment).or_else(|| gboard::announced(comment));
    Ok(backup::announced(comment)?.or(known).or_else(other))
}

fn reader_for(format: Option<Format>, first_row: &str) -> Box<dyn LineReader> {
    match format {
        Some(Format::Yinzi) => Box::new(backup::Reader),
        Some(Format::Rime | Format::RimePhrases) if rime::begins_header(first_row) => {
            Box::new(rime::Table::default())
        }
        Some(format @ (Format::RimeUser | Format::RimePhrases)) => {
            Box::new(rime::UserWords::new(format))
        }
        Some(Format::Gboard) => Box::new(gboard::Reader::default()),
        _ => Box::new(table::Reader::new(format)),
    }
}

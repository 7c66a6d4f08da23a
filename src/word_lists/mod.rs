//! Importing the word lists that people already have, and exporting a store.

mod backup;
mod options;
mod rime;
mod rows;
mod scel;
mod table;
mod weights;

pub(crate) use backup::write as write_export;
pub use options::{Format, ImportOptions};
pub use rows::{ImportReport, Skipped};

use crate::file::{Array, Container, Kind};
use crate::learning::Record;
use crate::learning::{Dictionary, Entry, MAX_WORDS};
use crate::lexicon::Lexicon;
use crate::text::{ENCODING_ADVICE, Lines};
use crate::{Error, ErrorKind, Result};
use rows::Rows;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The most bytes in a file, once it is decompressed.
const MAX_BYTES: usize = 256 << 20;
/// The most lines in a file, blank ones and comments included.
const MAX_LINES: usize = 2 * MAX_WORDS;
const MAX_ROW_BYTES: usize = 2048;
const LIBIME_BINARY: [u8; 4] = [0x00, 0x0F, 0xC6, 0x13];

/// A file that has been read and checked, and not yet put anywhere.
pub struct Import {
    pub(crate) entries: Vec<Entry>,
    /// What an export holds beside words, with the present as era 0.
    pub(crate) records: Vec<Record>,
    pub(crate) report: ImportReport,
}

impl Import {
    /// Reads a file in any [`Format`]. `lexicon` gives readings to words that come without.
    /// Taking no row is an error.
    pub fn open(path: &Path, options: &ImportOptions, lexicon: Option<&Lexicon>) -> Result<Self> {
        let file = File::open(path).map_err(|error| Error::io(path, error))?;
        Self::read(file, path, options, lexicon)
    }

    /// Like [`open`](Self::open), from a `source` that errors call `path`.
    pub fn read(
        mut source: impl Read + Send,
        path: &Path,
        options: &ImportOptions,
        lexicon: Option<&Lexicon>,
    ) -> Result<Self> {
        let mut bytes = Vec::new();
        let mut read_up_to = |count: usize, bytes: &mut Vec<u8>| {
            let read = source.by_ref().take(count as u64).read_to_end(bytes);
            read.map_err(|error| Error::io(path, error))
        };
        read_up_to(8, &mut bytes)?;
        let mut rows = Rows::new(lexicon);
        let is_compiled = Container::recognises(&bytes);
        let format =
            if is_compiled || scel::recognises(&bytes) || options.format == Some(Format::Scel) {
                read_up_to(MAX_BYTES, &mut bytes)?;
                let read = match () {
                    () if bytes.len() > MAX_BYTES => Err(too_large()),
                    () if is_compiled => read_compiled(&bytes, &mut rows).map(|()| Format::Yinzi),
                    () => scel::read(&bytes, &mut rows).map(|()| Format::Scel),
                };
                read.map_err(|error| error.in_file(path))?
            } else if bytes.starts_with(&LIBIME_BINARY) {
                let message =
                    "this is libime's binary form; turn it into text with `libime_pinyindict -d`";
                return Err(Error::new(ErrorKind::Parse, message).in_file(path));
            } else {
                let lines =
                    Lines::new(io::Cursor::new(bytes).chain(source), path, options.encoding)?;
                read_text(lines, options.format, &mut rows)?
            };
        rows.finish(format, options, path)
    }

    /// What was taken and what was skipped.
    pub fn report(&self) -> &ImportReport {
        &self.report
    }

    /// Compiles the words, to attach or to save.
    pub fn into_dictionary(self) -> Result<(Dictionary, ImportReport)> {
        if !self.records.is_empty() {
            let message = "a dictionary holds only words; import this export into a user store";
            return Err(Error::invalid(message));
        }
        Ok((Dictionary::compile(self.entries)?, self.report))
    }
}

impl Dictionary {
    /// Maps a compiled dictionary, or compiles a word list in memory. Nothing is written.
    pub fn load(
        path: &Path,
        options: &ImportOptions,
        lexicon: Option<&Lexicon>,
    ) -> Result<(Self, ImportReport)> {
        let mut head = [0; 8];
        let mut read_head = || File::open(path)?.read_exact(&mut head);
        if !(path.is_file() && read_head().is_ok() && Container::recognises(&head)) {
            return Import::open(path, options, lexicon)?.into_dictionary();
        }
        let dictionary = Self::open(path)?;
        let report =
            ImportReport { format: Format::Yinzi, taken: dictionary.len(), ..Default::default() };
        Ok((dictionary, report))
    }
}

fn too_large() -> Error {
    let mebibytes = MAX_BYTES >> 20;
    let message = format!("a word list has at most {mebibytes} MiB and {MAX_LINES} lines");
    Error::new(ErrorKind::LimitExceeded, message)
}

fn read_compiled(bytes: &[u8], rows: &mut Rows) -> Result<()> {
    let file = Container::unverified(Array::aligned_copy(bytes), Kind::Dictionary)?;
    file.verify()?;
    for (entry, number) in Dictionary::from_container(file)?.entries().zip(1..) {
        rows.take_entry(number, entry);
        rows.check_size()?;
    }
    Ok(())
}

/// Reads the rows of one text format.
trait LineReader {
    /// Takes a line that is neither blank nor a comment.
    fn read(&mut self, line: &str, number: usize, rows: &mut Rows) -> Result<()>;

    /// The format, now that every line has been seen.
    fn finish(&self) -> Result<Format>;
}

fn read_text(mut lines: Lines, mut format: Option<Format>, rows: &mut Rows) -> Result<Format> {
    let mut reader: Option<Box<dyn LineReader>> = None;
    let mut bytes = 0;
    for number in 1.. {
        let Some(line) = lines.next_line()? else { break };
        bytes += line.len() + 1;
        let trimmed = line.trim_start_matches('\u{FEFF}').trim();
        let outcome = if bytes > MAX_BYTES || number > MAX_LINES {
            Err(too_large())
        } else if trimmed.is_empty() || trimmed.starts_with('#') {
            backup::announced(trimmed).map(|announced| {
                format = announced.or(format).or_else(|| rime::announced(trimmed));
            })
        } else if line.len() > MAX_ROW_BYTES {
            rows.skip(number, "the row is too long to be a word");
            Ok(())
        } else {
            let reader = reader.get_or_insert_with(|| match format {
                Some(Format::Yinzi) => Box::new(backup::Reader),
                Some(Format::Rime) | None if rime::begins_header(trimmed) => {
                    Box::new(rime::Table::default())
                }
                Some(Format::RimeUser) => Box::new(rime::UserWords),
                _ => Box::new(table::Reader::new(format)),
            });
            reader.read(line, number, rows).and_then(|()| rows.check_size())
        };
        outcome.map_err(|error| lines.error(error.kind(), error.to_string()))?;
    }
    let format = reader.map_or(Ok(format.unwrap_or_default()), |reader| reader.finish());
    format.map_err(|error| lines.error(error.kind(), error.to_string()))
}

//! Tells what kind of file a word list is, and reads it.

use super::limits::read_whole;
use super::options::{Format, ImportOptions};
use super::report::ImportReport;
use super::rows::Rows;
use super::{archive, rime, scel, text_file, unreadable};
use crate::crf::Model;
use crate::file::{Container, Kind};
use crate::learning::{Dictionary, Entry, Record};
use crate::text::Lines;
use crate::{Error, Result};
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Enough for any signature.
const HEAD_BYTES: u64 = 64;

/// A file that has been read and checked, and not yet put anywhere.
pub struct Import {
    pub(crate) entries: Vec<Entry>,
    /// What an export holds beside words, with the present as era 0.
    pub(crate) records: Vec<Record>,
    pub(crate) report: ImportReport,
}

impl Import {
    /// Reads a file in any [`Format`]. `model` gives readings to words that come without.
    /// Taking no row is an error.
    pub fn open(path: &Path, options: &ImportOptions, model: Option<&Model>) -> Result<Self> {
        let file = File::open(path).map_err(|error| Error::io(path, error))?;
        Self::read(file, path, options, model)
    }

    /// Like [`open`](Self::open), from a `source` that errors call `path`.
    pub fn read(
        mut source: impl Read + Send,
        path: &Path,
        options: &ImportOptions,
        model: Option<&Model>,
    ) -> Result<Self> {
        let mut rows = Rows::new(model.map(Model::lexicon));
        let head = read_head(&mut source, path)?;
        let format = if archive::recognises(&head) {
            let (name, bytes) = archive::extract(&read_whole(head.chain(source), path)?, path)?;
            let (head, rest) = bytes.split_at(bytes.len().min(HEAD_BYTES as usize));
            read_rows(head, rest, &path.join(name), options, &mut rows)?
        } else {
            read_rows(&head, source, path, options, &mut rows)?
        };
        let finished = rows.finish(format, options.simplify);
        let (entries, records, report) = finished.map_err(|error| error.in_file(path))?;
        Ok(Self { entries, records, report })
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
    /// Opens a compiled dictionary, or compiles a word list in memory. Nothing is written.
    pub fn load(
        path: &Path,
        options: &ImportOptions,
        model: Option<&Model>,
    ) -> Result<(Self, ImportReport)> {
        let mut file = File::open(path).map_err(|error| Error::io(path, error))?;
        let head = read_head(&mut file, path)?;
        if !(path.is_file() && Container::recognises(&head)) {
            return Import::read(head.chain(file), path, options, model)?.into_dictionary();
        }
        let dictionary = Self::open(path)?;
        let report =
            ImportReport { format: Format::Yinzi, taken: dictionary.len(), ..Default::default() };
        Ok((dictionary, report))
    }
}

fn read_head(source: impl Read, path: &Path) -> Result<Vec<u8>> {
    read_whole(source.take(HEAD_BYTES), path)
}

/// Reads a file that is not an archive, from its `head` and the `rest`.
fn read_rows(
    head: &[u8],
    rest: impl Read + Send,
    path: &Path,
    options: &ImportOptions,
    rows: &mut Rows,
) -> Result<Format> {
    let (source, in_file) = (head.chain(rest), |error: Error| error.in_file(path));
    unreadable::check_signature(head).map_err(in_file)?;
    if Container::recognises(head) {
        read_compiled(&read_whole(source, path)?, rows).map_err(in_file)?;
        return Ok(Format::Yinzi);
    }
    if scel::recognises(head) || options.format == Some(Format::Scel) {
        scel::read(&read_whole(source, path)?, rows).map_err(in_file)?;
        return Ok(Format::Scel);
    }
    let mut lines = Lines::new(source, path, options.encoding)?;
    if lines.is_binary()? {
        unreadable::check_name(path).map_err(in_file)?;
    }
    text_file::read(lines, options.format.or_else(|| rime::named(path)), rows)
}

fn read_compiled(bytes: &[u8], rows: &mut Rows) -> Result<()> {
    let dictionary = Dictionary::from_container(Container::from_bytes(bytes, Kind::Dictionary)?)?;
    dictionary.entries().zip(1..).try_for_each(|(entry, number)| rows.take_entry(number, entry))
}

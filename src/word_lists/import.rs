//! Tells what kind of file a word list is, and reads it.

use super::limits::read_whole;
use super::options::{Format, ImportOptions};
use super::report::{ImportReport, Skipped};
use super::rows::{Rows, Taken};
use super::{archive, scel, text_file, unreadable};
use crate::crf::Model;
use crate::file::{Container, Kind};
use crate::learning::Dictionary;
use crate::text::Lines;
use crate::{Error, Result, memory};
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Enough for any signature.
const HEAD_BYTES: u64 = 64;

/// A file that has been read and checked, and not yet put anywhere.
pub struct Import(pub(crate) Taken);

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
            let (head, mut rest) = bytes.split_at(bytes.len().min(HEAD_BYTES as usize));
            read_rows(head, &mut rest, &path.join(name), options, &mut rows)?
        } else {
            read_rows(&head, &mut source, path, options, &mut rows)?
        };
        rows.finish(format, options.simplify).map(Self).map_err(|error| error.in_file(path))
    }

    /// What was taken and what was skipped.
    pub fn report(&self) -> &ImportReport {
        &self.0.report
    }

    /// Compiles the words, to attach or to save. Rows that are only custom phrases are skipped.
    pub fn into_dictionary(self) -> Result<(Dictionary, ImportReport)> {
        let Taken { entries, records, phrase_lines, mut report, .. } = self.0;
        let reason = "a dictionary holds only words; import this file into a user store";
        if !records.is_empty() || entries.is_empty() {
            return Err(Error::invalid(reason));
        }
        report.taken -= phrase_lines.len();
        memory::reserve(&mut report.skipped, phrase_lines.len())?;
        report.skipped.extend(phrase_lines.into_iter().map(|line| Skipped { line, reason }));
        report.skipped.sort_unstable_by_key(|skipped| skipped.line);
        Ok((Dictionary::compile(entries)?, report))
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
    rest: &mut (dyn Read + Send),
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
    text_file::read(lines, path, options.format, rows)
}

fn read_compiled(bytes: &[u8], rows: &mut Rows) -> Result<()> {
    let dictionary = Dictionary::from_container(Container::from_bytes(bytes, Kind::Dictionary)?)?;
    dictionary.entries().zip(1..).try_for_each(|(entry, number)| rows.take_entry(number, entry))
}

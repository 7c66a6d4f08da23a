//! The files and folders of text that a model learns from.

use super::passages::{Passage, read_passages};
use crate::progress::Progress;
use crate::text::{Encoding, Lines};
use crate::{Error, ErrorKind, Result, memory, sort};
use std::path::{Path, PathBuf};

/// The most text that is held in memory, for adapting and for fitting.
const MAX_LOADED_BYTES: usize = 256 << 20;
/// An error names at most this many files.
const MAX_NAMED_FILES: usize = 3;

/// Files and folders of text: raw, with pinyin beside it, or in CRF++'s columns.
#[derive(Clone, Copy, Debug, Default)]
pub struct Corpus<'a> {
    /// The files and folders.
    pub paths: &'a [PathBuf],
    /// The encoding of those files that have no byte-order mark; by default UTF-8.
    pub encoding: Option<&'static Encoding>,
}

impl<'a> Corpus<'a> {
    /// The text at `paths`, in the default encoding.
    pub fn new(paths: &'a [PathBuf]) -> Self {
        Self { paths, encoding: None }
    }

    /// The files, with each folder replaced by the text files in and below it, in order.
    /// Its other files are skipped with a note.
    pub fn files(self, progress: &mut dyn Progress) -> Result<Vec<PathBuf>> {
        memory::ensure_now(0)?;
        let mut files = Vec::new();
        for path in self.paths {
            match path.is_dir() {
                true => self.add_folder(path, &mut files, progress)?,
                false => memory::push(&mut files, path.clone())?,
            }
        }
        Ok(files)
    }

    fn add_folder(
        self,
        folder: &Path,
        files: &mut Vec<PathBuf>,
        progress: &mut dyn Progress,
    ) -> Result<()> {
        let mut inside = Vec::new();
        for entry in std::fs::read_dir(folder).map_err(|error| Error::io(folder, error))? {
            let entry = entry.map_err(|error| Error::io(folder, error))?;
            let (path, is_hidden) =
                (entry.path(), entry.file_name().as_encoded_bytes().starts_with(b"."));
            // A link to a folder could lead in a circle.
            if !(is_hidden || path.is_symlink() && path.is_dir()) {
                memory::ensure(path.capacity())?;
                memory::push(&mut inside, path)?;
            }
        }
        sort::by(&mut inside, Ord::cmp);
        for path in inside {
            let about = path.metadata().map_err(|error| Error::io(&path, error))?;
            if about.is_dir() {
                self.add_folder(&path, files, progress)?;
            } else if about.is_file() && !Lines::open_as(&path, self.encoding)?.is_binary()? {
                memory::push(files, path)?;
            } else {
                progress.note(&format!("{}: skipped, as it is binary, not text", path.display()));
            }
        }
        Ok(())
    }

    /// Every passage, with its file. Finding none is an error.
    pub(super) fn load(self, progress: &mut dyn Progress) -> Result<Vec<(PathBuf, Vec<Passage>)>> {
        let (mut files, mut bytes) = (Vec::new(), 0);
        for path in self.files(progress)? {
            let mut passages = Vec::new();
            read_passages(&path, self.encoding, &mut |passage| {
                bytes += passage.text.len() + passage.context.len() + size_of::<Passage>();
                if bytes > MAX_LOADED_BYTES {
                    let message = format!(
                        "more than {} MiB of text; train from it instead",
                        MAX_LOADED_BYTES >> 20
                    );
                    return Err(Error::new(ErrorKind::LimitExceeded, message).in_file(&path));
                }
                memory::push(&mut passages, passage.clone())
            })?;
            memory::push(&mut files, (path, passages))?;
        }
        if bytes == 0 { Err(no_text(self.paths)) } else { Ok(files) }
    }
}

pub(super) fn no_text(paths: &[PathBuf]) -> Error {
    let names = paths.iter().take(MAX_NAMED_FILES).map(|path| path.display().to_string());
    let names = Vec::from_iter(names).join(", ");
    let more = if paths.len() > MAX_NAMED_FILES { " or the other files" } else { "" };
    Error::new(ErrorKind::Parse, format!("no Chinese text in: {names}{more}"))
}

//! Importing into a store, and exporting it.

use super::handle::UserStore;
use crate::file::write_atomically;
use crate::word_lists::{Import, ImportReport, write_export};
use crate::{Error, Result};
use std::io::{self, Write};
use std::path::Path;

impl UserStore {
    /// Adds all of `import` to the store, or none of it.
    pub fn import(&self, import: Import) -> Result<ImportReport> {
        let Import(taken) = import;
        self.merge(&taken.entries, &taken.records, &taken.phrases).map(|()| taken.report)
    }

    /// Writes everything to a text file that only its owner can read, for [`Import`] to read back.
    pub fn export(&self, path: &Path) -> Result<()> {
        if self.disk().is_some_and(|disk| path.canonicalize().is_ok_and(|it| it == disk.path())) {
            return Err(Error::invalid("this is the store's own file").in_file(path));
        }
        write_atomically(path, true, |writer| self.export_to(writer))
    }

    /// Like [`export`](Self::export), to any writer.
    pub fn export_to(&self, writer: &mut dyn Write) -> io::Result<()> {
        self.refresh();
        write_export(&self.snapshot(), writer)
    }
}

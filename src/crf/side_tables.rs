//! A model's tables that don't depend on its lexicon, so that adapting keeps them as they are.

use crate::Result;
use crate::file::{Container, ContainerWriter};
use crate::lexicon::Names;

/// The tables. Any of them may be missing, and then so is what it offers.
#[derive(Clone, Default)]
pub struct SideTables {
    /// People's names.
    pub names: Option<Names>,
}

impl SideTables {
    /// Uses a file's tables in place. This must be quick, as every host's start-up waits for it.
    pub(super) fn read(file: &Container) -> Result<Self> {
        Ok(Self { names: Names::read(file)? })
    }

    pub(super) fn write(&self, writer: &mut ContainerWriter) -> Result<()> {
        self.names.iter().try_for_each(|names| names.write(writer))?;
        Ok(())
    }
}

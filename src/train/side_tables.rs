//! A recipe's `[tables]`: the parts of a model that are built from lists alone.

use super::names::NamesRecipe;
use crate::Result;
use crate::crf::SideTables;
use crate::text::Encoding;
use serde::Deserialize;
use std::path::PathBuf;

/// The lists that each table is built from.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TablesRecipe {
    names: Option<NamesRecipe>,
}

impl TablesRecipe {
    pub(super) fn paths(&mut self) -> Vec<&mut PathBuf> {
        let mut paths = Vec::new();
        paths.extend(self.names.iter_mut().flat_map(NamesRecipe::paths));
        paths
    }

    /// Replaces those of `tables` that the recipe describes.
    pub(super) fn build(
        &self,
        encoding: Option<&'static Encoding>,
        tables: &mut SideTables,
    ) -> Result<()> {
        if let Some(recipe) = &self.names {
            tables.names = Some(recipe.build(encoding)?);
        }
        Ok(())
    }
}

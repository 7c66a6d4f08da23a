//! A recipe's `[tables]`: the parts of a model that are built apart from the sources.

use super::components::ComponentsRecipe;
use super::english::EnglishRecipe;
use super::names::NamesRecipe;
use super::symbols::SymbolsRecipe;
use super::tones::TonesRecipe;
use super::traditional::TraditionalRecipe;
use crate::Result;
use crate::crf::SideTables;
use crate::lexicon::Lexicon;
use crate::text::Encoding;
use serde::Deserialize;
use std::path::PathBuf;

/// The lists that each table is built from.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct TablesRecipe {
    english: Option<EnglishRecipe>,
    names: Option<NamesRecipe>,
    tones: Option<TonesRecipe>,
    traditional: Option<TraditionalRecipe>,
    symbols: Option<SymbolsRecipe>,
    components: Option<ComponentsRecipe>,
}

impl TablesRecipe {
    pub(super) fn paths(&mut self) -> Vec<&mut PathBuf> {
        let mut paths = Vec::new();
        paths.extend(self.english.iter_mut().flat_map(EnglishRecipe::paths));
        paths.extend(self.names.iter_mut().flat_map(NamesRecipe::paths));
        paths.extend(self.tones.iter_mut().flat_map(TonesRecipe::paths));
        paths.extend(self.traditional.iter_mut().flat_map(TraditionalRecipe::paths));
        paths.extend(self.symbols.iter_mut().flat_map(SymbolsRecipe::paths));
        paths.extend(self.components.iter_mut().flat_map(ComponentsRecipe::paths));
        paths
    }

    /// Replaces those of `tables` that the recipe describes.
    pub(super) fn build(
        &self,
        lexicon: &Lexicon,
        encoding: Option<&'static Encoding>,
        tables: &mut SideTables,
    ) -> Result<()> {
        if let Some(recipe) = &self.english {
            tables.english = Some(recipe.build(encoding)?);
        }
        if let Some(recipe) = &self.names {
            tables.names = Some(recipe.build(encoding)?);
        }
        if let Some(recipe) = &self.tones {
            tables.tones = Some(recipe.build(encoding)?);
        }
        if let Some(recipe) = &self.traditional {
            let (forms, words) = recipe.build(lexicon, encoding)?;
            (tables.forms, tables.taiwan_words) = (Some(forms), Some(words));
        }
        if let Some(recipe) = &self.symbols {
            tables.symbols = Some(recipe.build(lexicon, encoding)?);
        }
        if let Some(recipe) = &self.components {
            tables.components = Some(recipe.build(lexicon, encoding)?);
        }
        Ok(())
    }
}

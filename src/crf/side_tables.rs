//! A model's tables that don't depend on its lexicon, so that adapting keeps them as they are.

use crate::Result;
use crate::file::{Container, ContainerWriter};
use crate::lexicon::{Components, English, Names, Symbols, Tones, WordList};
use crate::script::Forms;

/// The tables. Any of them may be missing, and then so is what it offers.
#[derive(Clone, Default)]
pub struct SideTables {
    /// English words.
    pub english: Option<English>,
    /// People's names.
    pub names: Option<Names>,
    /// The tones of characters and words.
    pub tones: Option<Tones>,
    /// The Traditional forms of characters that have several.
    pub forms: Option<Forms>,
    /// The words and readings that Taiwan uses more than the lexicon does, in Simplified characters.
    pub taiwan_words: Option<WordList>,
    /// Emoji and symbols, by the words that name them.
    pub symbols: Option<Symbols>,
    /// The components of characters.
    pub components: Option<Components>,
}

impl SideTables {
    /// Uses a file's tables in place. This must be quick, as every host's start-up waits for it.
    pub(super) fn read(file: &Container) -> Result<Self> {
        Ok(Self {
            english: English::read(file)?,
            names: Names::read(file)?,
            tones: Tones::read(file)?,
            forms: Forms::read(file)?,
            taiwan_words: file
                .has("taiwan")
                .then(|| WordList::read_nested(file, "taiwan"))
                .transpose()?,
            symbols: Symbols::read(file)?,
            components: Components::read(file)?,
        })
    }

    /// Checks the tables that [`read`](Self::read) took on trust.
    pub(super) fn validate(&self) -> Result<()> {
        self.english.iter().try_for_each(English::validate)?;
        let mut lists = self.names.iter().flat_map(Names::lists).chain(&self.taiwan_words);
        lists.try_for_each(WordList::validate)
    }

    pub(super) fn write(&self, writer: &mut ContainerWriter) -> Result<()> {
        self.english.iter().try_for_each(|english| english.write(writer))?;
        self.names.iter().try_for_each(|names| names.write(writer))?;
        self.tones.iter().for_each(|tones| tones.write(writer));
        self.forms.iter().for_each(|forms| forms.write(writer));
        self.taiwan_words.iter().try_for_each(|words| words.write_nested(writer, "taiwan"))?;
        self.symbols.iter().for_each(|symbols| symbols.write(writer));
        self.components.iter().for_each(|components| components.write(writer));
        Ok(())
    }
}

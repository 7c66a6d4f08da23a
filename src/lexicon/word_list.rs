//! A fixed list of words that is independent of any model.

use super::{NAME_DOT, ROOT, SyllableTrie, WordSource, spoken_chars};
use crate::file::{Array, Container, ContainerWriter, Kind};
use crate::spelling::{Syllable, SyllableRange};
use crate::{Error, Result};

/// Marks a stored character that a name's dot follows, so that each syllable has one item.
const DOT_FOLLOWS: u32 = 1 << 31;

/// Words with readings and scores, in memory or used in place from a file.
#[derive(Clone)]
pub struct WordList {
    trie: SyllableTrie,
    characters: Array<u32>,
}

impl WordList {
    /// Builds a list from each word's text, reading (a syllable per character) and log10 score.
    pub fn build<'a>(
        words: impl IntoIterator<Item = (&'a str, &'a [Syllable], f32)>,
    ) -> Result<Self> {
        let (texts, readings): (Vec<_>, Vec<_>) =
            words.into_iter().map(|(text, reading, score)| (text, (reading, score))).unzip();
        if texts
            .iter()
            .zip(&readings)
            .any(|(text, word)| spoken_chars(text).count() != word.0.len())
        {
            return Err(Error::invalid("a word needs one syllable for each character"));
        }
        let (trie, order) = SyllableTrie::build(&readings)?;
        let mut characters = Vec::with_capacity(readings.iter().map(|word| word.0.len()).sum());
        for text in order.iter().map(|&index| texts[index as usize]) {
            let mut rest = text.chars().peekable();
            while let Some(character) = rest.find(|&character| character != NAME_DOT) {
                let flag = if rest.peek() == Some(&NAME_DOT) { DOT_FOLLOWS } else { 0 };
                characters.push(u32::from(character) | flag);
            }
        }
        Ok(Self { trie, characters: characters.into() })
    }

    /// Adds the list to a file.
    pub fn write(&self, writer: &mut ContainerWriter) {
        self.trie.write(writer);
        writer.add("characters", &self.characters);
    }

    /// Uses a list in place, after checking its structure.
    pub fn read(file: &Container) -> Result<Self> {
        let list = Self::unchecked(file)?;
        list.validate().map(|()| list)
    }

    fn unchecked(file: &Container) -> Result<Self> {
        Ok(Self { trie: SyllableTrie::read(file)?, characters: file.array("characters")? })
    }

    /// Checks that every index is in bounds.
    pub fn validate(&self) -> Result<()> {
        self.trie.validate(self.characters.len())
    }

    /// Adds the list as one section, beside other lists.
    pub fn write_nested(&self, writer: &mut ContainerWriter, name: &str) -> Result<()> {
        let mut inner = ContainerWriter::default();
        self.write(&mut inner);
        writer.add(name, inner.finish(Kind::Dictionary)?.bytes());
        Ok(())
    }

    /// Uses what [`write_nested`](Self::write_nested) added in place. Call
    /// [`validate`](Self::validate) unless the file is trusted.
    pub fn read_nested(file: &Container, name: &str) -> Result<Self> {
        Self::unchecked(&Container::unverified(file.array(name)?, Kind::Dictionary)?)
    }

    /// The readings and scores.
    pub fn trie(&self) -> &SyllableTrie {
        &self.trie
    }

    /// The text of the word that the trie numbers `word`.
    pub fn text(&self, word: u32) -> impl Iterator<Item = char> {
        let characters = &self.characters[self.trie.span(word)];
        characters.iter().flat_map(|&code| {
            let dot = (code & DOT_FOLLOWS != 0).then_some(NAME_DOT);
            std::iter::once(super::to_char(code & !DOT_FOLLOWS)).chain(dot)
        })
    }

    /// The score of `text` read as `reading`.
    pub fn score(&self, text: &str, reading: &[Syllable]) -> Option<f32> {
        let node = self.trie.find(reading.iter().copied()).filter(|&node| node != ROOT)?;
        let word =
            self.trie.words(node..node + 1).find(|&word| self.text(word).eq(text.chars()))?;
        Some(self.trie.score(word))
    }
}

impl WordSource for WordList {
    fn children(&self, node: u32, range: SyllableRange, visit: &mut dyn FnMut(Syllable, u32, f32)) {
        for child in self.trie.children(node, range) {
            let (here, below) = self.trie.best(child..child + 1);
            visit(self.trie.syllable(child), child, here.max(below));
        }
    }

    fn words(&self, node: u32, visit: &mut dyn FnMut(&str, f32) -> bool) {
        let mut buffer = [0; (char::MAX.len_utf8() + NAME_DOT.len_utf8()) * super::MAX_WORD_CHARS];
        for word in self.trie.words(node..node + 1) {
            let length = self.text(word).fold(0, |length, character| {
                length + character.encode_utf8(&mut buffer[length..]).len()
            });
            if !visit(str::from_utf8(&buffer[..length]).unwrap_or_default(), self.trie.score(word))
            {
                break;
            }
        }
    }
}

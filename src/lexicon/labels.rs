//! The syllable–character pairs that words are made of, and that the CRF predicts.

use super::FIRST_ENTRY;
use crate::file::{Array, Container, ContainerWriter};
use crate::spelling::Syllable;
use crate::{Error, ErrorKind, Result};
use bytemuck::{Pod, Zeroable};
use std::collections::BTreeSet;

/// A character with one of its readings. Labels are ordered by character, then syllable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Label(pub u16);

impl Label {
    /// The edge of a clause, or a pair that the model lacks.
    pub const NONE: Self = Self(0);
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Pair {
    character: u32,
    syllable: Syllable,
    /// In the character n-gram.
    token: u16,
}

/// A model's labels.
#[derive(Clone)]
pub struct Labels(Array<Pair>);

impl Labels {
    pub(super) fn build(pairs: &BTreeSet<(char, Syllable)>) -> Result<Self> {
        if pairs.len() + FIRST_ENTRY as usize > usize::from(u16::MAX) {
            let message = "a model holds at most 65,000 syllable–character pairs";
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        let mut labels = vec![Pair::default()];
        let mut token = FIRST_ENTRY as u16 - 1;
        for &(character, syllable) in pairs {
            let character = u32::from(character);
            token += u16::from(labels[labels.len() - 1].character != character);
            labels.push(Pair { character, syllable, token });
        }
        Ok(Self(labels.into()))
    }

    pub(super) fn write(&self, writer: &mut ContainerWriter) {
        writer.add("labels", &self.0);
    }

    pub(super) fn read(file: &Container) -> Result<Self> {
        file.array("labels").map(Self)
    }

    pub(super) fn is_sound(&self) -> bool {
        (1..=usize::from(u16::MAX)).contains(&self.0.len())
            && self.0.is_sorted_by_key(|pair| (pair.character, pair.token))
            && self.0.iter().all(|pair| pair.syllable.id() < Syllable::COUNT)
    }

    /// How many labels there are, [`Label::NONE`] included.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The size of the character n-gram's vocabulary.
    pub fn token_count(&self) -> usize {
        (self.0.last().map_or(0, |pair| usize::from(pair.token)) + 1).max(FIRST_ENTRY as usize)
    }

    #[inline]
    fn pair(&self, label: Label) -> Pair {
        self.0.get(usize::from(label.0)).copied().unwrap_or_default()
    }

    /// The label's character.
    #[inline]
    pub fn character(&self, label: Label) -> char {
        super::to_char(self.pair(label).character)
    }

    /// The label's syllable.
    #[inline]
    pub fn syllable(&self, label: Label) -> Syllable {
        self.pair(label).syllable
    }

    /// The label's character in the character n-gram; unknown for [`Label::NONE`].
    #[inline]
    pub fn token(&self, label: Label) -> u32 {
        self.pair(label).token.into()
    }

    /// A label for each reading of `character`.
    pub fn of(&self, character: char) -> impl Iterator<Item = Label> {
        let code = u32::from(character);
        let first = self.0.partition_point(|pair| pair.character < code).max(1);
        let same = (first..self.0.len()).take_while(move |&at| self.0[at].character == code);
        same.map(|at| Label(at as u16))
    }

    /// The label of `character` read as `syllable`.
    pub fn find(&self, character: char, syllable: Syllable) -> Option<Label> {
        self.of(character).find(|&label| self.syllable(label) == syllable)
    }
}

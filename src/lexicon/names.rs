//! People's names: any surname, followed by a given name or a form of address.

use super::{NAME_DOT, ROOT, WordList};
use crate::file::{Container, ContainerWriter};
use crate::spelling::Syllable;
use crate::{Error, Result, sort};

/// A node of the names' trie is one of the surnames' and one of the given names', in one number.
const GIVEN_BITS: u32 = 20;

/// Two lists whose words' scores add up to log10 P(name), given that a name comes.
#[derive(Clone)]
pub struct Names {
    surnames: WordList,
    given: WordList,
}

/// A node of the trie of names, with the best scores of the names that end there and that go on.
#[derive(Clone, Copy)]
pub struct NameNode {
    /// Its number; [`ROOT`] stands for no syllables.
    pub id: u32,
    /// For the names that end here.
    pub here: f32,
    /// For longer ones.
    pub below: f32,
}

impl Names {
    /// The log10 share of names among the words of ordinary text.
    pub const FREQUENCY: f32 = -2.6;

    /// Joins the lists.
    pub fn new(surnames: WordList, given: WordList) -> Result<Self> {
        let fits = |list: &WordList, bits: u32| list.trie().node_count() <= 1 << bits;
        if fits(&surnames, u32::BITS - GIVEN_BITS - 1) && fits(&given, GIVEN_BITS) {
            return Ok(Self { surnames, given });
        }
        Err(Error::invalid(
            "a model holds up to 2,000 readings of surnames, and a million of given names",
        ))
    }

    /// Adds the names to a model's file.
    pub fn write(&self, writer: &mut ContainerWriter) -> Result<()> {
        self.surnames.write_nested(writer, "names.surnames")?;
        self.given.write_nested(writer, "names.given")
    }

    /// Uses a model's names in place, if it has any.
    pub fn read(file: &Container) -> Result<Option<Self>> {
        let read = |name| WordList::read_nested(file, name);
        let both = || Self::new(read("names.surnames")?, read("names.given")?);
        file.has("names.surnames").then(both).transpose()
    }

    /// The surnames, and the given names.
    pub fn lists(&self) -> [&WordList; 2] {
        [&self.surnames, &self.given]
    }

    /// log10 P(name) of a surname of one character and what follows it, if they make a name.
    pub fn score(&self, text: &str, reading: &[Syllable]) -> Option<f32> {
        let (surname, given) = text.split_at(text.chars().next()?.len_utf8());
        let (first, rest) = reading.split_at_checked(1)?;
        Some(self.surnames.score(surname, first)? + self.given.score(given, rest)?)
    }

    /// The nodes after `node` and `syllable`: it may go on with the surname, or with a given name.
    #[inline]
    pub fn children(&self, node: u32, syllable: Syllable) -> [Option<NameNode>; 2] {
        let (surname, given) = (node >> GIVEN_BITS, node % (1 << GIVEN_BITS));
        let (surnames, given_names) = (self.surnames.trie(), self.given.trie());
        let longer_surname = || {
            let child = surnames.child(surname, syllable)?;
            let (here, below) = surnames.best(child..child + 1);
            let below = here.max(below) + given_names.best(ROOT..ROOT + 1).1;
            Some(NameNode { id: child << GIVEN_BITS, here: f32::NEG_INFINITY, below })
        };
        let longer_given = || {
            let before = surnames.best(surname..surname + 1).0;
            let child = before.is_finite().then(|| given_names.child(given, syllable))??;
            let (here, below) = given_names.best(child..child + 1);
            Some(NameNode {
                id: surname << GIVEN_BITS | child,
                here: before + here,
                below: before + below,
            })
        };
        [if given == ROOT { longer_surname() } else { None }, longer_given()]
    }

    /// Visits the `limit` best names of `node`, or fewer, with their characters and scores.
    pub fn best(
        &self,
        node: u32,
        limit: usize,
        mut visit: impl FnMut(&mut dyn Iterator<Item = char>, f32),
    ) {
        let words = |list: &WordList, node: u32| list.trie().words(node..node + 1).take(limit);
        let mut pairs = Vec::new();
        for (rank, surname) in words(&self.surnames, node >> GIVEN_BITS).enumerate() {
            // Both lists are sorted, so a later pair has `limit` better ones.
            for given in words(&self.given, node % (1 << GIVEN_BITS)).take(limit / (rank + 1)) {
                let score = self.surnames.trie().score(surname) + self.given.trie().score(given);
                pairs.push((score, surname, given));
            }
        }
        sort::by(&mut pairs, |a, b| b.0.total_cmp(&a.0));
        for &(score, surname, given) in pairs.iter().take(limit) {
            let text = self.surnames.text(surname).chain(self.given.text(given));
            visit(&mut text.filter(|&character| character != NAME_DOT), score);
        }
    }
}

//! A model's lexicon: every word under each of its readings.

use super::{Label, Labels, PieceKind, Segmenter, SyllableTrie};
use crate::file::{Array, Container, ContainerWriter, prefetch};
use crate::spelling::Syllable;
use crate::{Error, Result};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// The n-gram token of a run of digits. Lower tokens are the n-gram's own markers.
pub const NUMBER: u32 = 3;
/// The n-gram token of a run of Latin letters.
pub const LATIN: u32 = 4;
/// The n-gram token of entry 0.
pub const FIRST_ENTRY: u32 = 5;

const SHARE_STEP: f32 = -0.05;
const IS_ALIAS: u8 = 0x80;
/// A common alias has a higher log10 P(word, reading) than this.
const COMMON_SCORE: f32 = -5.5;

/// One word under one reading. Entries are numbered as the trie numbers its words.
pub type Entry = u32;

/// What an [`Entry`] holds, for building and listing.
#[derive(Clone, Debug, PartialEq)]
pub struct WordEntry {
    /// The word.
    pub text: String,
    /// A syllable for each character.
    pub reading: Vec<Syllable>,
    /// log10 P(word).
    pub frequency: f32,
    /// log10 P(reading | word).
    pub share: f32,
}

/// The words of a model. The n-gram knows a word by the entry of its main reading; its other
/// entries are aliases of that one.
#[derive(Clone)]
pub struct Lexicon {
    /// Scores are log10 P(word, reading).
    trie: SyllableTrie,
    labels: Labels,
    text: Array<Label>,
    shares: Array<u8>,
    /// Each alias and its main entry, sorted.
    aliases: Array<[Entry; 2]>,
    /// Those of them that are [common](Self::common_aliases).
    common_aliases: Array<[Entry; 2]>,
}

impl Lexicon {
    /// Builds a lexicon. No word may come twice with one reading.
    pub fn build(words: &[WordEntry]) -> Result<Self> {
        let pairs = |word: &WordEntry| Vec::from_iter(word.text.chars().zip(word.reading.clone()));
        if words.iter().any(|word| word.text.chars().count() != word.reading.len()) {
            return Err(Error::invalid("a word needs one syllable for each character"));
        }
        let labels = Labels::build(&BTreeSet::from_iter(words.iter().flat_map(pairs)))?;
        let scored = words.iter().map(|word| (&word.reading[..], word.frequency + word.share));
        let (trie, order) = SyllableTrie::build(&Vec::from_iter(scored))?;
        let ordered = || (0..).zip(order.iter().map(|&index| &words[index as usize]));

        let mut main: FxHashMap<&str, (Entry, f32)> = FxHashMap::default();
        for (entry, word) in ordered() {
            let best = main.entry(&word.text).or_insert((entry, word.share));
            if word.share > best.1 {
                *best = (entry, word.share);
            }
        }
        let (mut text, mut shares, mut aliases) = (Vec::new(), Vec::new(), Vec::new());
        for (entry, word) in ordered() {
            let label = |(character, syllable)| labels.find(character, syllable);
            text.extend(pairs(word).into_iter().filter_map(label));
            let mut share = ((word.share / SHARE_STEP).round() as u8).min(IS_ALIAS - 1);
            let main = main[word.text.as_str()].0;
            if main != entry {
                share |= IS_ALIAS;
                aliases.push([entry, main]);
            }
            shares.push(share);
        }
        Ok(Self::new(trie, labels, text.into(), shares.into(), aliases.into()))
    }

    fn new(
        trie: SyllableTrie,
        labels: Labels,
        text: Array<Label>,
        shares: Array<u8>,
        aliases: Array<[Entry; 2]>,
    ) -> Self {
        // A file has not been validated yet.
        let is_common = |&[entry, _]: &[Entry; 2]| {
            (entry as usize) < trie.word_count() && trie.score(entry) > COMMON_SCORE
        };
        let common_aliases = Vec::from_iter(aliases.iter().copied().filter(is_common)).into();
        Self { trie, labels, text, shares, aliases, common_aliases }
    }

    /// Adds the lexicon to a file.
    pub fn write(&self, writer: &mut ContainerWriter) {
        self.trie.write(writer);
        self.labels.write(writer);
        writer.add("entries.labels", &self.text);
        writer.add("entries.shares", &self.shares);
        writer.add("entries.aliases", &self.aliases);
    }

    /// Uses a lexicon in place. Call [`validate`](Self::validate) unless the file is trusted.
    pub fn read(file: &Container) -> Result<Self> {
        Ok(Self::new(
            SyllableTrie::read(file)?,
            Labels::read(file)?,
            file.array("entries.labels")?,
            file.array("entries.shares")?,
            file.array("entries.aliases")?,
        ))
    }

    /// Checks that every index is in bounds.
    pub fn validate(&self) -> Result<()> {
        self.trie.validate(self.text.len())?;
        let is_sound = self.labels.is_sound()
            && self.shares.len() == self.trie.word_count()
            && self.aliases.iter().flatten().all(|&entry| (entry as usize) < self.shares.len());
        if is_sound { Ok(()) } else { Err(Error::corrupt("the lexicon")) }
    }

    /// The entries by reading. Its scores are log10 P(word, reading).
    #[inline]
    pub fn trie(&self) -> &SyllableTrie {
        &self.trie
    }

    /// The syllable–character pairs.
    #[inline]
    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    /// Every entry.
    pub fn entries(&self) -> std::ops::Range<Entry> {
        0..self.shares.len() as Entry
    }

    /// The size of the word n-gram's vocabulary.
    pub fn token_count(&self) -> usize {
        FIRST_ENTRY as usize + self.shares.len()
    }

    /// The entry's characters with their readings.
    #[inline]
    pub fn labels_of(&self, entry: Entry) -> &[Label] {
        &self.text[self.trie.span(entry)]
    }

    /// Starts loading what the search reads of an entry.
    #[inline]
    pub fn prefetch(&self, entry: Entry) {
        prefetch(&self.text, self.trie.span(entry).start);
        prefetch(&self.shares, entry as usize);
    }

    /// The entry's text.
    #[inline]
    pub fn text(&self, entry: Entry) -> impl Iterator<Item = char> {
        self.labels_of(entry).iter().map(|&label| self.labels.character(label))
    }

    /// The entry's reading.
    pub fn reading(&self, entry: Entry) -> impl Iterator<Item = Syllable> {
        self.labels_of(entry).iter().map(|&label| self.labels.syllable(label))
    }

    /// log10 P(reading | word).
    #[inline]
    pub fn share(&self, entry: Entry) -> f32 {
        f32::from(self.shares[entry as usize] & !IS_ALIAS) * SHARE_STEP
    }

    /// log10 P(word).
    #[inline]
    pub fn frequency(&self, entry: Entry) -> f32 {
        self.trie.score(entry) - self.share(entry)
    }

    /// Whether the entry is for a reading other than its word's main one.
    #[inline]
    pub fn is_alias(&self, entry: Entry) -> bool {
        self.shares[entry as usize] & IS_ALIAS != 0
    }

    /// Whether the entry is among the [`common_aliases`](Self::common_aliases).
    #[inline]
    pub fn is_common_alias(&self, entry: Entry) -> bool {
        self.is_alias(entry) && self.trie.score(entry) > COMMON_SCORE
    }

    /// The aliases among `entries` that are worth a look-up in the n-gram before they are
    /// shortlisted, each with its main entry. Most aliases are readings that hardly anyone uses.
    #[inline]
    pub fn common_aliases(&self, entries: std::ops::Range<Entry>) -> &[[Entry; 2]] {
        let all = &self.common_aliases;
        let rest = &all[all.partition_point(|pair| pair[0] < entries.start)..];
        &rest[..rest.iter().take_while(|pair| pair[0] < entries.end).count()]
    }

    /// The entry's word in the word n-gram.
    #[inline]
    pub fn token(&self, entry: Entry) -> u32 {
        let alias = || self.aliases.binary_search_by_key(&entry, |pair| pair[0]).ok();
        let main = self.is_alias(entry).then(alias).flatten().map(|at| self.aliases[at][1]);
        FIRST_ENTRY + main.unwrap_or(entry)
    }

    /// All that the entry holds.
    pub fn describe(&self, entry: Entry) -> WordEntry {
        WordEntry {
            text: self.text(entry).collect(),
            reading: self.reading(entry).collect(),
            frequency: self.frequency(entry),
            share: self.share(entry),
        }
    }

    /// The entry made of exactly these labels.
    pub fn find(&self, labels: &[Label]) -> Option<Entry> {
        let node = self.trie.find(labels.iter().map(|&label| self.labels.syllable(label)))?;
        self.trie.words(node..node + 1).find(|&entry| self.labels_of(entry) == labels)
    }

    /// The entry of `text` read as `reading`.
    pub fn find_word(&self, text: &str, reading: &[Syllable]) -> Option<Entry> {
        let node = self.trie.find(reading.iter().copied())?;
        self.trie.words(node..node + 1).find(|&entry| self.text(entry).eq(text.chars()))
    }

    /// How `text` is read, word by word: a syllable for each character, Latin letters included.
    /// `None` if it has anything else but a name's dot.
    pub fn read_text(&self, text: &str) -> Option<Vec<Syllable>> {
        let mut reading = Vec::new();
        for piece in Segmenter::new(self).split(text) {
            match piece.kind {
                PieceKind::Word(entry) => reading.extend(self.reading(entry)),
                _ => {
                    for letter in super::spoken_chars(&text[piece.bytes.clone()]) {
                        reading.push(Syllable::of_letter(letter)?);
                    }
                }
            }
        }
        Some(reading)
    }
}

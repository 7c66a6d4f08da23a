//! Everything known about a user at one moment.

use super::dictionary::{Dictionary, Entry};
use super::forms::Forms;
use super::pairs::Pairs;
use super::phrase::Phrase;
use super::phrase_table::PhraseTable;
use super::record::{COMMITS_PER_ERA, Key, Record, Usage, fade};
use super::sightings::Sightings;
use super::words::Words;
use crate::lexicon::{Personal, WordKey, WordSource};
use crate::sort;
use crate::spelling::Syllable;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The most learned words and phrases. Past it the least used go.
pub const MAX_LEARNED_WORDS: usize = 30_000;
/// The most word pairs.
pub const MAX_PAIRS: usize = 40_000;
/// The most words with a Traditional form of the user's own.
pub const MAX_FORMS: usize = 2_000;

/// An unchanging view of a [`UserStore`](crate::user::UserStore), for the search.
#[derive(Clone, Default)]
pub struct Snapshot {
    pub(crate) learned: Words,
    pub(crate) added: Words,
    pub(crate) pairs: Pairs,
    pub(crate) hidden: Arc<FxHashMap<WordKey, Record>>,
    pub(super) forms: Forms,
    pub(crate) phrases: PhraseTable,
    /// The added words that came in large numbers.
    pub(crate) imported: Option<Dictionary>,
    pub(crate) sightings: Sightings,
    /// How many lessons there have been.
    clock: i64,
}

/// The size of a [`Snapshot`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Learned words and phrases.
    pub learned: usize,
    /// Added and imported words.
    pub added: usize,
    /// Learned word pairs, but for those that were merely accepted once.
    pub pairs: usize,
    /// Hidden words.
    pub hidden: usize,
}

fn entry(record: &Record, fade: f32) -> Entry {
    let (text, reading) = (record.key.text().to_owned(), record.key.reading().to_vec());
    Entry { text, reading, score: record.rank() - fade }
}

impl Snapshot {
    pub(crate) fn clock(&self) -> i64 {
        self.clock
    }

    pub(crate) fn set_clock(&mut self, clock: i64) {
        self.clock = clock;
        self.learned.fade = fade(self.era());
    }

    pub(crate) fn era(&self) -> i64 {
        self.clock / COMMITS_PER_ERA
    }

    /// All that [is kept](Key::is_kept), but the imported words.
    pub(crate) fn records(&self) -> impl Iterator<Item = &Record> {
        self.all_records().filter(|record| record.key.is_kept(record.usage))
    }

    pub(super) fn all_records(&self) -> impl Iterator<Item = &Record> {
        let words = self.learned.iter().chain(self.added.iter());
        let others = self.hidden.values().chain(self.forms.iter()).chain(self.phrases.iter());
        words.chain(self.pairs.iter()).chain(others)
    }

    /// The words that were added or imported.
    pub fn added_words(&self) -> impl Iterator<Item = Entry> {
        let compiled = self.imported.iter().flat_map(Dictionary::entries);
        compiled.chain(self.added.iter().map(|record| entry(record, 0.0)))
    }

    /// Whether both have one and the same dictionary of imported words, or none.
    pub(crate) fn shares_imported_words(&self, other: &Self) -> bool {
        match (&self.imported, &other.imported) {
            (Some(own), Some(others)) => own.is(others),
            (own, others) => own.is_none() && others.is_none(),
        }
    }

    /// Whether nothing was added or imported, and no such word removed, between the two.
    pub(crate) fn shares_added_words(&self, other: &Self) -> bool {
        self.shares_imported_words(other) && self.added.iter().eq(other.added.iter())
    }

    /// Whether there is more than [`Edit::Evict`](super::Edit::Evict) leaves.
    pub(crate) fn is_overgrown(&self) -> bool {
        self.learned.len() > MAX_LEARNED_WORDS
            || self.pairs.len() > MAX_PAIRS
            || self.forms.len() > MAX_FORMS
    }

    /// The words and phrases that were learned, with their present scores.
    pub fn learned_words(&self) -> impl Iterator<Item = Entry> {
        self.learned.iter().map(|record| entry(record, self.learned.fade))
    }

    /// The hidden words, in no order.
    pub fn hidden_words(&self) -> impl Iterator<Item = &str> {
        self.hidden.values().map(|record| record.key.text())
    }

    /// The custom phrases and pins, by code and then in the order of the list.
    pub fn phrases(&self) -> Vec<Phrase> {
        let mut phrases = Vec::from_iter(self.phrases.iter().filter_map(Phrase::of_record));
        sort::by(&mut phrases, |a, b| a.order().cmp(&b.order()));
        phrases
    }

    /// How many custom phrases and pins there are.
    pub fn phrase_count(&self) -> usize {
        self.phrases.len()
    }

    /// How many words and pairs there are of each kind.
    pub fn counts(&self) -> Counts {
        Counts {
            learned: self.learned.len(),
            added: self.added.len() + self.imported.as_ref().map_or(0, Dictionary::len),
            pairs: self.pairs.iter().filter(|it| it.key.is_kept(it.usage)).count(),
            hidden: self.hidden.len(),
        }
    }

    pub(crate) fn get(&self, key: &Key) -> Option<Usage> {
        let record = match key {
            Key::Learned { reading, .. } => {
                self.learned.homophones(reading).find(|it| it.key == *key)
            }
            Key::Added { reading, .. } => self.added.homophones(reading).find(|it| it.key == *key),
            Key::Pair { .. } => self.pairs.get(key),
            Key::Form { .. } => self.forms.get(key),
            Key::Phrase { .. } => self.phrases.get(key),
            Key::Hidden { text } => self.hidden.get(&WordKey::of(text.chars())),
        };
        record.map(|record| record.usage)
    }

    pub(crate) fn put(&mut self, record: Record) {
        match &record.key {
            Key::Learned { .. } => self.learned.put(record),
            Key::Added { .. } => self.added.put(record),
            Key::Pair { .. } => self.pairs.put(record),
            Key::Form { .. } => self.forms.put(record),
            Key::Phrase { .. } => self.phrases.put(record),
            Key::Hidden { text } => {
                Arc::make_mut(&mut self.hidden).insert(WordKey::of(text.chars()), record);
            }
        }
    }

    pub(crate) fn remove(&mut self, key: &Key) {
        match key {
            Key::Learned { .. } => self.learned.remove(key),
            Key::Added { .. } => self.added.remove(key),
            Key::Pair { .. } => self.pairs.remove(key),
            Key::Form { .. } => self.forms.remove(key),
            Key::Phrase { .. } => self.phrases.remove(key),
            Key::Hidden { text } => {
                Arc::make_mut(&mut self.hidden).remove(&WordKey::of(text.chars()));
            }
        }
    }
}

impl Personal for Snapshot {
    fn source(&self, index: usize) -> Option<&dyn WordSource> {
        let tables = [&self.learned, &self.added].into_iter().filter(|words| words.len() > 0);
        let compiled = self.imported.iter().map(Dictionary::source);
        tables.map(|words| words as &dyn WordSource).chain(compiled).nth(index)
    }

    fn pair(&self, previous: WordKey, word: WordKey) -> Option<f32> {
        Some(self.pairs.rank(previous, word)? - self.learned.fade)
    }

    fn followers(&self, previous: WordKey, visit: &mut dyn FnMut(&str, f32)) {
        for (text, rank) in
            self.pairs.followers(previous).filter(|_| previous != WordKey::default())
        {
            visit(text, rank - self.learned.fade);
        }
    }

    fn form(&self, word: WordKey) -> Option<&str> {
        self.forms.latest(word)
    }

    fn strength(&self, text: &str, reading: &[Syllable]) -> f32 {
        let found = self.learned.homophones(reading).find(|record| record.key.text() == text);
        found.map_or(0.0, |record| record.usage.at(self.era()).strength())
    }

    fn hides(&self, word: WordKey) -> bool {
        self.hidden.contains_key(&word)
    }
}

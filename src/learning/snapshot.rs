//! Everything known about a user at one moment.

use super::LessonWord;
use super::pairs::Pairs;
use super::record::{COMMITS_PER_ERA, Key, Record, Usage, fade};
use super::words::Words;
use crate::learning::{Dictionary, Entry};
use crate::lexicon::{Personal, WordKey, WordSource};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// An unchanging view of a [`UserStore`](crate::user::UserStore), for the search.
#[derive(Clone, Default)]
pub struct Snapshot {
    pub(crate) learned: Words,
    pub(crate) added: Words,
    pub(crate) pairs: Pairs,
    pub(crate) hidden: Arc<FxHashMap<WordKey, Record>>,
    /// The added words that came in large numbers.
    pub(crate) index: Option<Dictionary>,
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
    /// Learned word pairs.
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

    /// Everything but the words of the index.
    pub(crate) fn records(&self) -> impl Iterator<Item = &Record> {
        let words = self.learned.iter().chain(self.added.iter());
        words.chain(self.pairs.iter()).chain(self.hidden.values())
    }

    /// The words that were added or imported.
    pub fn added_words(&self) -> impl Iterator<Item = Entry> {
        let compiled = self.index.iter().flat_map(Dictionary::entries);
        compiled.chain(self.added.iter().map(|record| entry(record, 0.0)))
    }

    /// The words and phrases that were learned, with their present scores.
    pub fn learned_words(&self) -> impl Iterator<Item = Entry> {
        self.learned.iter().map(|record| entry(record, self.learned.fade))
    }

    /// Whether `word` has been committed with this reading.
    pub fn has_learned(&self, word: &LessonWord) -> bool {
        self.get(&word.key()).is_some()
    }

    /// The hidden words, in no order.
    pub fn hidden_words(&self) -> impl Iterator<Item = &str> {
        self.hidden.values().map(|record| record.key.text())
    }

    /// How much there is of each kind.
    pub fn counts(&self) -> Counts {
        Counts {
            learned: self.learned.len(),
            added: self.added.len() + self.index.as_ref().map_or(0, Dictionary::len),
            pairs: self.pairs.len(),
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
            Key::Hidden { text } => self.hidden.get(&WordKey::of(text.chars())),
        };
        record.map(|record| record.usage)
    }

    pub(crate) fn put(&mut self, record: Record) {
        match &record.key {
            Key::Learned { .. } => self.learned.put(record),
            Key::Added { .. } => self.added.put(record),
            Key::Pair { .. } => self.pairs.put(record),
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
            Key::Hidden { text } => {
                Arc::make_mut(&mut self.hidden).remove(&WordKey::of(text.chars()));
            }
        }
    }
}

impl Personal for Snapshot {
    fn source(&self, index: usize) -> Option<&dyn WordSource> {
        let tables = [&self.learned, &self.added].into_iter().filter(|words| words.len() > 0);
        let compiled = self.index.iter().map(Dictionary::source);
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

    fn hides(&self, word: WordKey) -> bool {
        self.hidden.contains_key(&word)
    }
}

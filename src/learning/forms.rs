//! The Traditional forms that a user picked.

use super::record::{Key, Record};
use crate::lexicon::WordKey;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// By Simplified word. A word has several only when stores were merged, and the latest counts.
#[derive(Clone, Default)]
pub struct Forms(Arc<FxHashMap<WordKey, Vec<Record>>>);

fn word_of(key: &Key) -> WordKey {
    WordKey::of(key.text().chars())
}

impl Forms {
    /// How many words have one.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Record> {
        self.0.values().flatten()
    }

    pub fn of(&self, word: WordKey) -> impl Iterator<Item = &Record> {
        self.0.get(&word).into_iter().flatten()
    }

    pub fn get(&self, key: &Key) -> Option<&Record> {
        self.of(word_of(key)).find(|record| record.key == *key)
    }

    pub fn latest(&self, word: WordKey) -> Option<&str> {
        match &self.of(word).max_by_key(|record| record.usage.era)?.key {
            Key::Form { shown, .. } => Some(shown),
            _ => None,
        }
    }

    pub fn put(&mut self, record: Record) {
        self.remove(&record.key);
        Arc::make_mut(&mut self.0).entry(word_of(&record.key)).or_default().push(record);
    }

    pub fn remove(&mut self, key: &Key) {
        let all = Arc::make_mut(&mut self.0);
        let mut records = all.remove(&word_of(key)).unwrap_or_default();
        records.retain(|record| record.key != *key);
        all.extend((!records.is_empty()).then(|| (word_of(key), records)));
    }
}

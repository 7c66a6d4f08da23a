//! A set of word pairs that is cheap to copy and change.

use super::record::{Key, Record};
use crate::lexicon::WordKey;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::sync::Arc;

const SHARDS: usize = 256;

/// The hashes of the previous word and of the word.
type Place = (u64, u64);

#[derive(Clone)]
struct Slot {
    place: Place,
    rank: f32,
    record: Arc<Record>,
}

/// Copies share their shards, and a change copies only the shard that it touches.
#[derive(Clone)]
pub struct Pairs {
    /// Chosen by the previous word, and sorted by place.
    shards: Arc<Vec<Arc<Vec<Slot>>>>,
    len: usize,
}

impl Default for Pairs {
    fn default() -> Self {
        Self { shards: Arc::new(std::iter::repeat_n(Arc::default(), SHARDS).collect()), len: 0 }
    }
}

fn place(previous: WordKey, word: WordKey) -> Place {
    (FxBuildHasher.hash_one(previous), FxBuildHasher.hash_one(word))
}

fn place_of(key: &Key) -> Place {
    let previous = if let Key::Pair { previous, .. } = key { previous } else { "" };
    place(WordKey::of(previous.chars()), WordKey::of(key.text().chars()))
}

impl Pairs {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn iter(&self) -> impl Iterator<Item = &Record> {
        self.shards.iter().flat_map(|shard| shard.iter()).map(|slot| &*slot.record)
    }

    pub fn get(&self, key: &Key) -> Option<&Record> {
        self.slot(place_of(key)).map(|slot| &*slot.record)
    }

    pub fn rank(&self, previous: WordKey, word: WordKey) -> Option<f32> {
        self.slot(place(previous, word)).map(|slot| slot.rank)
    }

    /// The words seen after `previous`, with their ranks. Predictions must not replay a message,
    /// so only pairs that are kept count.
    pub fn followers(&self, previous: WordKey) -> impl Iterator<Item = (&str, f32)> {
        let hash = FxBuildHasher.hash_one(previous);
        let (shard, Ok(start) | Err(start)) = self.search((hash, 0));
        let slots = self.shards[shard][start..].iter().take_while(move |slot| slot.place.0 == hash);
        let kept = slots.filter(|slot| slot.record.key.is_kept(slot.record.usage));
        kept.map(|slot| (slot.record.key.text(), slot.rank))
    }

    pub fn remove(&mut self, key: &Key) {
        if let (shard, Ok(at)) = self.search(place_of(key)) {
            self.shard_mut(shard).remove(at);
            self.len -= 1;
        }
    }

    pub fn put(&mut self, record: Record) {
        let place = place_of(&record.key);
        let slot = Slot { place, rank: record.rank(), record: Arc::new(record) };
        match self.search(place) {
            (shard, Ok(at)) => self.shard_mut(shard)[at] = slot,
            (shard, Err(at)) => {
                self.shard_mut(shard).insert(at, slot);
                self.len += 1;
            }
        }
    }

    fn search(&self, place: Place) -> (usize, Result<usize, usize>) {
        let shard = place.0 as usize % SHARDS;
        (shard, self.shards[shard].binary_search_by_key(&place, |slot| slot.place))
    }

    fn slot(&self, place: Place) -> Option<&Slot> {
        let (shard, at) = self.search(place);
        Some(&self.shards[shard][at.ok()?])
    }

    fn shard_mut(&mut self, shard: usize) -> &mut Vec<Slot> {
        Arc::make_mut(&mut Arc::make_mut(&mut self.shards)[shard])
    }
}

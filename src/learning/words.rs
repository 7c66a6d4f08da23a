//! A set of words that is cheap to copy and change, and is walked as a syllable trie.

use super::record::{Key, Record};
use crate::lexicon::{ROOT, WordSource};
use crate::spelling::{Syllable, SyllableRange};
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone)]
struct Slot {
    record: Arc<Record>,
    rank: f32,
}

impl Slot {
    fn reading(&self) -> &[Syllable] {
        self.record.key.reading()
    }
}

/// The words that begin with one syllable, by reading and then best first.
#[derive(Clone)]
struct Shard {
    slots: Vec<Slot>,
    best: f32,
}

impl Shard {
    fn homophones(&self, reading: &[Syllable]) -> Range<usize> {
        let start = self.slots.partition_point(|slot| slot.reading() < reading);
        let count = self.slots[start..].iter().take_while(|slot| slot.reading() == reading).count();
        start..start + count
    }
}

/// A trie node: the words of a shard, from `start` on, that share their first `depth` syllables.
struct Node {
    shard: usize,
    depth: usize,
    start: usize,
}

impl Node {
    const START_BITS: u32 = 17;
    const DEPTH_BITS: u32 = 6;

    fn id(&self) -> Option<u32> {
        let head = self.shard << Self::DEPTH_BITS | self.depth;
        (self.start < 1 << Self::START_BITS)
            .then_some((head << Self::START_BITS | self.start) as u32)
    }

    fn from_id(id: u32) -> Self {
        let head = id as usize >> Self::START_BITS;
        Self {
            shard: head >> Self::DEPTH_BITS,
            depth: head % (1 << Self::DEPTH_BITS),
            start: id as usize % (1 << Self::START_BITS),
        }
    }
}

/// Copies share their shards, and a change copies only the shard that it touches.
#[derive(Clone)]
pub struct Words {
    shards: Arc<Vec<Option<Arc<Shard>>>>,
    len: usize,
    /// Taken from every rank to give a score.
    pub fade: f32,
}

impl Default for Words {
    fn default() -> Self {
        Self { shards: Arc::new(vec![None; Syllable::COUNT]), len: 0, fade: 0.0 }
    }
}

impl Words {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn iter(&self) -> impl Iterator<Item = &Record> {
        self.shards.iter().flatten().flat_map(|shard| &shard.slots).map(|slot| &*slot.record)
    }

    /// The words with exactly this reading.
    pub fn homophones<'a>(
        &'a self,
        reading: &[Syllable],
    ) -> impl Iterator<Item = &'a Record> + use<'a> {
        let shard = reading.first().and_then(|first| self.shard(first.id()));
        let slots = shard.map_or(&[][..], |shard| &shard.slots[shard.homophones(reading)]);
        slots.iter().map(|slot| &*slot.record)
    }

    pub fn remove(&mut self, key: &Key) {
        let Some(at) = self.homophones(key.reading()).position(|old| old.key == *key) else {
            return;
        };
        let Some(shard) = self.shard_mut(key) else { return };
        let removed = shard.slots.remove(shard.homophones(key.reading()).start + at);
        if removed.rank >= shard.best {
            shard.best = shard.slots.iter().map(|slot| slot.rank).fold(f32::MIN, f32::max);
        }
        self.len -= 1;
    }

    pub fn put(&mut self, record: Record) {
        self.remove(&record.key);
        let Some(shard) = self.shard_mut(&record.key) else { return };
        let rank = record.rank();
        let homophones = shard.homophones(record.key.reading());
        let better = shard.slots[homophones.clone()].partition_point(|slot| {
            (slot.rank, slot.record.key.text()) > (rank, record.key.text())
        });
        shard.slots.insert(homophones.start + better, Slot { record: Arc::new(record), rank });
        shard.best = shard.best.max(rank);
        self.len += 1;
    }

    fn shard(&self, index: usize) -> Option<&Shard> {
        self.shards.get(index)?.as_deref()
    }

    fn shard_mut(&mut self, key: &Key) -> Option<&mut Shard> {
        let shard = Arc::make_mut(&mut self.shards).get_mut(key.reading().first()?.id())?;
        let empty = || Arc::new(Shard { slots: Vec::new(), best: f32::MIN });
        Some(Arc::make_mut(shard.get_or_insert_with(empty)))
    }

    /// The node's syllables, and the slots from its first to the end of its shard.
    fn locate(&self, node: &Node) -> Option<(&[Syllable], &[Slot])> {
        let slots = self.shard(node.shard)?.slots.get(node.start..)?;
        Some((slots.first()?.reading().get(..node.depth)?, slots))
    }
}

impl WordSource for Words {
    fn children(&self, id: u32, range: SyllableRange, visit: &mut dyn FnMut(Syllable, u32, f32)) {
        let mut offer = |syllable, child: Node, rank: f32| {
            if let Some(id) = child.id() {
                visit(syllable, id, rank - self.fade);
            }
        };
        if id == ROOT {
            for syllable in range.iter() {
                if let Some(shard) = self.shard(syllable.id()).filter(|it| !it.slots.is_empty()) {
                    offer(syllable, Node { shard: syllable.id(), depth: 1, start: 0 }, shard.best);
                }
            }
            return;
        }
        let node = Node::from_id(id);
        let Some((prefix, slots)) = self.locate(&node) else { return };
        let next = |slot: &Slot| slot.reading().strip_prefix(prefix).map(|it| it.first().copied());
        let mut at =
            slots.partition_point(|slot| next(slot).is_some_and(|it| it < Some(range.first)));
        while let Some(syllable) = slots.get(at).and_then(next).flatten() {
            if syllable > range.last {
                break;
            }
            let below = slots[at..].iter().take_while(|slot| next(slot) == Some(Some(syllable)));
            let (count, best) =
                below.fold((0, f32::MIN), |(count, best), slot| (count + 1, best.max(slot.rank)));
            offer(syllable, Node { depth: node.depth + 1, start: node.start + at, ..node }, best);
            at += count;
        }
    }

    fn words(&self, id: u32, visit: &mut dyn FnMut(&str, f32) -> bool) {
        let Some((reading, slots)) = self.locate(&Node::from_id(id)) else { return };
        for slot in slots.iter().take_while(|slot| slot.reading() == reading) {
            if !visit(slot.record.key.text(), slot.rank - self.fade) {
                break;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::record::Usage;
    use super::*;
    use std::collections::BTreeMap;

    type Found = BTreeMap<(Vec<Syllable>, String), f32>;

    /// Collects the words at and below `node`, and returns the best score among them.
    fn walk(words: &Words, node: u32, path: &[Syllable], found: &mut Found) -> f32 {
        let mut scores = Vec::new();
        words.words(node, &mut |text, score| {
            assert_eq!(found.insert((path.to_vec(), text.to_owned()), score), None);
            scores.push(score);
            true
        });
        assert!(scores.is_sorted_by(|a, b| a >= b));
        for prefix in ["a", "ba", "be"] {
            words.children(
                node,
                Syllable::starting_with(prefix).unwrap(),
                &mut |next, id, best| {
                    assert_eq!(walk(words, id, &[path, &[next]].concat(), found), best);
                    scores.push(best);
                },
            );
        }
        scores.into_iter().fold(f32::MIN, f32::max)
    }

    #[test]
    fn the_trie_and_its_old_copies_agree_with_a_plain_map() {
        let mut random = fastrand::Rng::with_seed(5);
        let syllables = ["a", "an", "ba", "bei"].map(|it| Syllable::parse(it).unwrap());
        let (mut words, mut expected) = (Words::default(), Found::new());
        let mut copies = Vec::new();
        for _ in 0..400 {
            let reading: Vec<_> =
                (0..random.usize(1..4)).map(|_| syllables[random.usize(..4)]).collect();
            let text = random.char('a'..='c').to_string();
            let key = Key::Added { text: text.as_str().into(), reading: reading.as_slice().into() };
            if random.usize(..3) == 0 {
                words.remove(&key);
                expected.remove(&(reading, text));
            } else {
                let score = -random.f32();
                words.put(Record { key, usage: Usage { base: Some(score), ..Usage::default() } });
                expected.insert((reading, text), score);
            }
            copies.push((words.clone(), expected.clone()));
        }
        for (words, expected) in copies {
            let mut found = Found::new();
            walk(&words, ROOT, &[], &mut found);
            assert_eq!((words.len(), found), (expected.len(), expected));
        }
    }
}

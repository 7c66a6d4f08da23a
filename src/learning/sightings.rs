//! A lossy memory of what has been typed once, which holds no text.
//!
//! Pairs that were typed once would chain back into messages. So all that the disk gets of one is a
//! four-bit fingerprint in a slot that many pairs share. A table on the disk starts as
//! noise: one pair in 16 seems to have been seen, however little was typed, and so asking about
//! every pair of the store's words gives mostly false answers.

use super::record::Key;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// The table's 64,000 slots forget half of the sightings in about 10,000 commits.
pub const SIGHTING_BLOCKS: usize = 8;
/// A block fits in one page of a store's file.
const BLOCK_BYTES: usize = 4000;
const FINGERPRINT_BITS: usize = 4;
const FINGERPRINT_MASK: u8 = (1 << FINGERPRINT_BITS) - 1;
const SLOTS_PER_BYTE: usize = 8 / FINGERPRINT_BITS;

/// A slot and a fingerprint for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    slot: usize,
    fingerprint: u8,
}

impl Mark {
    pub fn of(key: &Key) -> Self {
        let hash = xxh3_64_with_seed(key.detail().as_bytes(), xxh3_64(key.text().as_bytes()));
        let slots = (SIGHTING_BLOCKS * BLOCK_BYTES * SLOTS_PER_BYTE) as u64;
        let slot = ((hash >> FINGERPRINT_BITS) % slots) as usize;
        Self { slot, fingerprint: hash as u8 & FINGERPRINT_MASK }
    }
}

/// Copies share their blocks, and a change copies only the block that it touches.
#[derive(Clone)]
pub struct Sightings {
    pub blocks: [Arc<[u8; BLOCK_BYTES]>; SIGHTING_BLOCKS],
}

/// The same every time, so that a store in memory always learns alike.
impl Default for Sightings {
    fn default() -> Self {
        let blank = Arc::new([0; BLOCK_BYTES]);
        Self { blocks: std::array::from_fn(|_| Arc::clone(&blank)) }
    }
}

impl Sightings {
    /// A table in which nobody can tell a marked slot from an untouched one.
    pub fn noise() -> Self {
        let secret = RandomState::new();
        let block =
            |number| Arc::new(std::array::from_fn(|at| secret.hash_one((number, at)) as u8));
        Self { blocks: std::array::from_fn(block) }
    }

    /// Puts `mark` in its slot, and returns what was there.
    pub fn replace(&mut self, mark: Mark) -> Mark {
        let (at, shift) =
            (mark.slot / SLOTS_PER_BYTE, mark.slot % SLOTS_PER_BYTE * FINGERPRINT_BITS);
        let byte = &mut Arc::make_mut(&mut self.blocks[at / BLOCK_BYTES])[at % BLOCK_BYTES];
        let old = Mark { fingerprint: *byte >> shift & FINGERPRINT_MASK, ..mark };
        *byte ^= (old.fingerprint ^ mark.fingerprint) << shift;
        old
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mark(number: usize) -> Mark {
        Mark::of(&Key::Pair { text: number.to_string().into(), previous: "前".into() })
    }

    #[test]
    fn most_sightings_are_remembered_and_one_guess_in_sixteen_seems_to_be() {
        let mut table = Sightings::noise();
        (0..4000).for_each(|number| _ = table.replace(mark(number)));
        let seen = |numbers: std::ops::Range<usize>, table: &Sightings| {
            numbers.filter(|&it| table.clone().replace(mark(it)) == mark(it)).count()
        };
        assert!(seen(0..4000, &table) > 3800);
        for table in [table, Sightings::noise()] {
            assert!((150..350).contains(&seen(4000..8000, &table)));
        }
    }
}

//! Sharing out a recipe's `memory_mib`.
//!
//! The shares depend only on the recipe and its inputs, never on the machine, since they decide
//! which n-grams are cut off.

use super::recipe::Recipe;
use crate::Result;
use crate::memory::{self, Ceiling};
use crate::parallel::{self, Limits};
use std::num::NonZeroUsize;
use std::path::Path;

/// The program, the tables, the held-out text, and the buffers of files.
const FIXED_BYTES: usize = 64 << 20;
/// What an entry of the lexicon takes in lists, indexes and unigrams, or leaves in the allocator.
const ENTRY_BYTES: usize = 512;
/// One part in this many is kept back, for the threads' buffers and the finished n-grams.
const SPARE_PARTS: usize = 8;
/// By default there is no more than one thread for this much of the limit.
const THREAD_MIB: usize = 64;
/// With less than this to sort and mix in, the model would be of no use.
const MIN_WORKING_BYTES: usize = 16 << 20;
/// Sorting more than this at once is no faster.
const MAX_SORTING_BYTES: usize = 512 << 20;

#[derive(Clone, Copy)]
pub(super) struct Budget<'a> {
    mebibytes: usize,
    /// What is promised already.
    taken: usize,
    /// Where the rest waits.
    pub folder: &'a Path,
}

/// The limits that all of a run keeps to, from now on.
pub(super) fn limits(recipe: &Recipe) -> Limits {
    let affordable = || (recipe.memory_mib / THREAD_MIB).clamp(1, parallel::threads());
    let threads = recipe.threads.or_else(|| NonZeroUsize::new(affordable()));
    Limits { threads, memory: Some(Ceiling::new(recipe.memory_mib)) }
}

impl<'a> Budget<'a> {
    pub fn new(recipe: &Recipe, folder: &'a Path) -> Result<Self> {
        Self { mebibytes: recipe.memory_mib, taken: 0, folder }.less(FIXED_BYTES)
    }

    /// What is left beside something of `bytes`. Leaving too little to work in is an error.
    pub fn less(self, bytes: usize) -> Result<Self> {
        self.check(bytes.saturating_add(MIN_WORKING_BYTES))?;
        Ok(Self { taken: self.taken + bytes, ..self })
    }

    pub fn less_words(self, count: usize) -> Result<Self> {
        self.less(count.saturating_mul(ENTRY_BYTES))
    }

    /// Fails unless `bytes` are left.
    pub fn check(self, bytes: usize) -> Result<()> {
        let needed = self.taken.saturating_add(bytes);
        memory::check_need(needed.saturating_add(needed / (SPARE_PARTS - 1)), self.mebibytes)
    }

    pub fn bytes_left(self) -> usize {
        let all = self.mebibytes.saturating_mul(1 << 20);
        (all - all / SPARE_PARTS).saturating_sub(self.taken)
    }

    /// What all that is being sorted may take.
    pub fn sorting_bytes(self) -> usize {
        (self.bytes_left() / 2).min(MAX_SORTING_BYTES)
    }
}

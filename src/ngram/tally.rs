//! Counting tuples of tokens, however many there are, by sorting them on disk.

use super::count::check_size;
use super::key::{Key, Packing};
use super::spill::Runs;
use super::{MAX_ORDER, Token};
use crate::{Result, memory};
use std::path::Path;

const MIN_WAITING_KEYS: usize = 1 << 10;

/// Counts tuples of one length.
pub struct Tally {
    sorted: Tallied,
    /// The keys that wait to be sorted. Only one of these is used.
    narrow: Vec<u64>,
    wide: Vec<u128>,
    max_waiting: usize,
    total: u64,
}

/// What a [`Tally`] has counted.
pub struct Tallied {
    packing: Packing,
    runs: Runs,
}

impl Tally {
    /// For tuples of `length` tokens, at most [`MAX_ORDER`], each below `vocabulary_size`. It takes
    /// `memory_budget` bytes, and keeps the rest in `folder` or, without one, in memory too.
    pub fn new(
        length: usize,
        vocabulary_size: usize,
        memory_budget: usize,
        folder: Option<&Path>,
    ) -> Result<Self> {
        let highest_token = Token::try_from(vocabulary_size.max(2) - 1).unwrap_or(Token::MAX);
        check_size(highest_token, 0)?;
        let packing = Packing::new(length, highest_token);
        // Sorting copies the keys.
        let key_bytes = 2 * if packing.fits_u64() { size_of::<u64>() } else { size_of::<u128>() };
        Ok(Self {
            sorted: Tallied { packing, runs: Runs::new(folder) },
            narrow: Vec::new(),
            wide: Vec::new(),
            max_waiting: (memory_budget / key_bytes).max(MIN_WAITING_KEYS),
            total: 0,
        })
    }

    /// Counts a tuple.
    #[inline]
    pub fn add(&mut self, tuple: &[Token]) -> Result<()> {
        let (packing, tokens) = (self.sorted.packing, tuple.iter().copied());
        match packing.fits_u64() {
            true => memory::push(&mut self.narrow, packing.pack(tokens))?,
            false => memory::push(&mut self.wide, packing.pack(tokens))?,
        }
        if self.narrow.len() + self.wide.len() < self.max_waiting { Ok(()) } else { self.spill() }
    }

    fn spill(&mut self) -> Result<()> {
        self.total += (self.narrow.len() + self.wide.len()) as u64;
        check_size(0, self.total)?;
        self.sorted.take(&mut self.narrow)?;
        self.sorted.take(&mut self.wide)
    }

    /// Ends the counting, and frees its memory.
    pub fn finish(mut self) -> Result<Tallied> {
        self.spill()?;
        Ok(self.sorted)
    }
}

impl Tallied {
    fn take<K: Key>(&mut self, keys: &mut Vec<K>) -> Result<()> {
        if !keys.is_empty() {
            self.runs.add(self.packing, &self.packing.sorted(keys.iter().copied())?)?;
            keys.clear();
        }
        Ok(())
    }

    /// Whether nothing was counted.
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// Visits each distinct tuple in lexicographic order, with its count. `checkpoint` is called now
    /// and then, and stops this by failing.
    pub fn for_each(
        &self,
        checkpoint: impl Fn() -> Result<()>,
        mut visit: impl FnMut(&[Token], u32) -> Result<()>,
    ) -> Result<()> {
        let (packing, mut tuple, mut since_checkpoint) = (self.packing, [0; MAX_ORDER], 0u16);
        let tuple = &mut tuple[..packing.length];
        self.runs.merge(packing, |key, count| {
            since_checkpoint = since_checkpoint.wrapping_add(1);
            if since_checkpoint == 0 {
                checkpoint()?;
            }
            (0..).zip(&mut *tuple).for_each(|(at, token)| *token = packing.token(key, at));
            visit(tuple, count)
        })
    }
}

//! Sorted runs of counts in one temporary file, and their merging.

use super::key::{Key, Packing};
use super::spool::Spool;
use crate::{Result, memory};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::ops::Range;
use std::path::Path;

/// A record is one byte, the key's distance from the key before, and perhaps a count. The byte's
/// low bits give the length of the distance, and the rest a small count, or 0 if one follows.
const LENGTH_BITS: u32 = 5;
const MAX_SMALL_COUNT: u32 = u8::MAX as u32 >> LENGTH_BITS;
const MAX_RECORD_BYTES: usize = 1 + size_of::<u128>() + size_of::<u32>();
/// The most that is written or read at once, and the least that is read.
const BLOCK_BYTES: usize = 64 << 10;
const MIN_BLOCK_BYTES: usize = 256;
/// What the blocks of all runs take while they are merged.
const MERGING_BYTES: usize = 4 << 20;

pub(super) struct Runs {
    spool: Spool,
    /// Each has its own packing, since keys widen as the vocabulary grows.
    runs: Vec<(Range<u64>, Packing)>,
}

impl Runs {
    pub fn new(folder: Option<&Path>) -> Self {
        Self { spool: Spool::new(folder), runs: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub fn add<K: Key>(&mut self, packing: Packing, sorted: &[K]) -> Result<()> {
        let mut block = Vec::with_capacity(BLOCK_BYTES + MAX_RECORD_BYTES);
        let (start, mut previous) = (self.spool.append(&block)?.start, 0);
        for equal in sorted.chunk_by(K::eq) {
            let (key, count): (u128, _) = (equal[0].into(), equal.len() as u32);
            let distance = key - std::mem::replace(&mut previous, key);
            let length = (u128::BITS - distance.leading_zeros()).div_ceil(8);
            let small_count = if count <= MAX_SMALL_COUNT { count } else { 0 };
            block.push((small_count << LENGTH_BITS | length) as u8);
            // A copy of fixed size is much the faster.
            block.extend_from_slice(&distance.to_le_bytes());
            block.truncate(block.len() - size_of::<u128>() + length as usize);
            if small_count == 0 {
                block.extend_from_slice(&count.to_le_bytes());
            }
            if block.len() >= BLOCK_BYTES {
                self.spool.append(&block)?;
                block.clear();
            }
        }
        let end = self.spool.append(&block)?.end;
        memory::push(&mut self.runs, (start..end, packing))
    }

    /// Visits each distinct key in order, with its count in all the runs.
    pub fn merge(
        &self,
        packing: Packing,
        mut visit: impl FnMut(u128, u32) -> Result<()>,
    ) -> Result<()> {
        let block_bytes =
            (MERGING_BYTES / self.runs.len().max(1)).clamp(MIN_BLOCK_BYTES, BLOCK_BYTES);
        let mut readers = memory::collect(self.runs.iter().map(|(place, own_packing)| Reader {
            spool: &self.spool,
            unread: place.clone(),
            repacking: (*own_packing != packing).then_some((*own_packing, packing)),
            block_bytes,
            block: Vec::new(),
            position: 0,
            end: 0,
            key: 0,
        }))?;
        let mut heads = BinaryHeap::new();
        for (run, reader) in readers.iter_mut().enumerate() {
            heads.extend(reader.next()?.map(|(key, count)| Reverse((key, count, run))));
        }
        let mut total = 0;
        loop {
            let Some(mut head) = heads.peek_mut() else { return Ok(()) };
            let Reverse((key, count, run)) = *head;
            match readers[run].next()? {
                Some((key, count)) => {
                    *head = Reverse((key, count, run));
                    drop(head);
                }
                None => drop(PeekMut::pop(head)),
            }
            total += count;
            if heads.peek().is_none_or(|Reverse(next)| next.0 != key) {
                visit(key, std::mem::take(&mut total))?;
            }
        }
    }
}

struct Reader<'a> {
    spool: &'a Spool,
    unread: Range<u64>,
    /// The run's packing and the one that is wanted, if they differ.
    repacking: Option<(Packing, Packing)>,
    block_bytes: usize,
    /// The records at `position..end`, and then zeros, so that the longest record can be copied.
    block: Vec<u8>,
    position: usize,
    end: usize,
    key: u128,
}

impl Reader<'_> {
    #[inline]
    fn next(&mut self) -> Result<Option<(u128, u32)>> {
        if self.end - self.position < MAX_RECORD_BYTES && !self.unread.is_empty() {
            self.refill()?;
        }
        if self.position == self.end {
            return Ok(None);
        }
        let record = &self.block[self.position..][..MAX_RECORD_BYTES];
        let length = usize::from(record[0]) % (1 << LENGTH_BITS);
        let distance = u128::from_le_bytes(bytemuck::pod_read_unaligned(&record[1..17]));
        self.key += distance & !u128::MAX.unbounded_shl(8 * length as u32);
        self.position += 1 + length;
        let mut count = u32::from(record[0] >> LENGTH_BITS);
        if count == 0 {
            count = u32::from_le_bytes(bytemuck::pod_read_unaligned(&record[1 + length..][..4]));
            self.position += size_of::<u32>();
        }
        let key = self.repacking.map_or(self.key, |(own, wanted)| {
            wanted.pack((0..own.length).map(|position| own.token(self.key, position)))
        });
        Ok(Some((key, count)))
    }

    #[cold]
    fn refill(&mut self) -> Result<()> {
        self.block.truncate(self.end);
        self.block.drain(..std::mem::take(&mut self.position));
        let end = self.unread.end.min(self.unread.start + self.block_bytes as u64);
        self.spool.read(std::mem::replace(&mut self.unread.start, end)..end, &mut self.block)?;
        self.end = self.block.len();
        self.block.reserve_exact(MAX_RECORD_BYTES);
        self.block.resize(self.end + MAX_RECORD_BYTES, 0);
        Ok(())
    }
}

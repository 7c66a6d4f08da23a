//! Sorted runs of counts in one anonymous temporary file, and their merging.

use super::key::{Counts, Key, Packing};
use crate::memory;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

/// A record is an n-gram's tokens and then its count, so runs outlive a change of packing.
pub(super) struct Runs {
    file: File,
    extents: Vec<Range<u64>>,
}

impl Runs {
    pub fn new(folder: &Path) -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile_in(folder)?, extents: Vec::new() })
    }

    pub fn add<K: Key>(&mut self, packing: Packing, sorted: &[K]) -> io::Result<()> {
        let start = self.extents.last().map_or(0, |extent| extent.end);
        self.file.seek(SeekFrom::Start(start))?;
        let mut writer = BufWriter::with_capacity(1 << 16, &self.file);
        for run in sorted.chunk_by(K::eq) {
            for position in 0..packing.length {
                writer.write_all(&packing.token(run[0], position).to_ne_bytes())?;
            }
            writer.write_all(&(run.len() as u32).to_ne_bytes())?;
        }
        self.extents.push(start..writer.stream_position()?);
        Ok(())
    }

    pub fn merge<K: Key>(self, packing: Packing, memory_budget: usize) -> io::Result<Counts<K>> {
        let record_bytes = (packing.length + 1) * size_of::<u32>();
        let records = (memory_budget / self.extents.len().max(1) / record_bytes).clamp(16, 1 << 14);
        let block_bytes = (records * record_bytes) as u64;
        let no_room = |error| io::Error::new(io::ErrorKind::OutOfMemory, error);
        memory::ensure(self.extents.len() * records * record_bytes).map_err(no_room)?;
        let reader = |unread| Reader { unread, block_bytes, block: Vec::new(), position: 0 };
        let mut readers: Vec<_> = self.extents.into_iter().map(reader).collect();
        let mut heads = BinaryHeap::new();
        for (run, reader) in readers.iter_mut().enumerate() {
            let first = reader.next::<K>(&self.file, packing)?;
            heads.extend(first.map(|(key, count)| Reverse((key, count, run))));
        }
        let mut merged = Counts { keys: Vec::new(), counts: Vec::new() };
        while let Some(mut head) = heads.peek_mut() {
            let Reverse((key, count, run)) = *head;
            match merged.counts.last_mut() {
                Some(total) if merged.keys.last() == Some(&key) => *total += count,
                _ => {
                    memory::push(&mut merged.keys, key).map_err(no_room)?;
                    memory::push(&mut merged.counts, count).map_err(no_room)?;
                }
            }
            match readers[run].next(&self.file, packing)? {
                Some((key, count)) => *head = Reverse((key, count, run)),
                None => drop(PeekMut::pop(head)),
            }
        }
        Ok(merged)
    }
}

struct Reader {
    unread: Range<u64>,
    block_bytes: u64,
    block: Vec<u32>,
    position: usize,
}

impl Reader {
    fn next<K: Key>(&mut self, mut file: &File, packing: Packing) -> io::Result<Option<(K, u32)>> {
        if self.position == self.block.len() {
            let bytes = self.block_bytes.min(self.unread.end - self.unread.start);
            if bytes == 0 {
                return Ok(None);
            }
            self.block.resize(bytes as usize / size_of::<u32>(), 0);
            file.seek(SeekFrom::Start(self.unread.start))?;
            file.read_exact(bytemuck::cast_slice_mut(&mut self.block))?;
            self.unread.start += bytes;
            self.position = 0;
        }
        let (tokens, rest) = self.block[self.position..].split_at(packing.length);
        self.position += packing.length + 1;
        Ok(Some((packing.pack(tokens.iter().copied()), rest[0])))
    }
}

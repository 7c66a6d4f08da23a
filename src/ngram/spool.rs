//! Bytes that wait on disk for a later pass.

use crate::{Error, Result, memory, parallel};
use bytemuck::Pod;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// Bytes are written to the file when this many are waiting.
const BUFFER_BYTES: usize = 64 << 10;

/// Bytes that are appended, and then read any number of times from any thread.
///
/// They come from users' text, so the file has no name: nobody else can open it, and the system
/// removes it however the process ends.
pub struct Spool {
    /// Without one, all the bytes stay in `tail`.
    folder: Option<PathBuf>,
    file: Option<Mutex<File>>,
    /// How many bytes the file holds.
    written: u64,
    tail: Vec<u8>,
}

impl Spool {
    /// An empty spool, whose file is made in `folder` when it is first needed.
    pub fn new(folder: Option<&Path>) -> Self {
        Self { folder: folder.map(Path::to_owned), file: None, written: 0, tail: Vec::new() }
    }

    /// Appends `items`, and returns the range of bytes that they take.
    pub fn append<T: Pod>(&mut self, items: &[T]) -> Result<Range<u64>> {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        let start = self.written + self.tail.len() as u64;
        let end = start + bytes.len() as u64;
        match &self.folder {
            Some(folder) if self.tail.len() + bytes.len() >= BUFFER_BYTES => {
                let mut write = || {
                    let file = match &mut self.file {
                        Some(file) => file,
                        none => none.insert(Mutex::new(tempfile::tempfile_in(folder)?)),
                    };
                    let file = file.get_mut().unwrap_or_else(PoisonError::into_inner);
                    file.seek(SeekFrom::Start(self.written))?;
                    file.write_all(&self.tail)?;
                    file.write_all(bytes)
                };
                write().map_err(|error| Error::io(folder, error))?;
                (self.written, self.tail) = (end, Vec::new());
            }
            _ => {
                memory::reserve(&mut self.tail, bytes.len())?;
                self.tail.extend_from_slice(bytes);
            }
        }
        Ok(start..end)
    }

    /// Appends the items at `place` to `items`.
    pub fn read<T: Pod>(&self, place: Range<u64>, items: &mut Vec<T>) -> Result<()> {
        let (known, count) = (items.len(), (place.end - place.start) as usize / size_of::<T>());
        memory::reserve(items, count)?;
        items.resize(known + count, T::zeroed());
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut items[known..]);
        let in_file = (place.end.min(self.written)).saturating_sub(place.start);
        let (from_file, from_tail) = bytes.split_at_mut(in_file as usize);
        if let Some((file, folder)) = self.file.as_ref().zip(self.folder.as_ref()) {
            let mut file = parallel::lock(file);
            let read = file.seek(SeekFrom::Start(place.start)).and(file.read_exact(from_file));
            read.map_err(|error| Error::io(folder, error))?;
        }
        let skipped = place.start.saturating_sub(self.written) as usize;
        from_tail.copy_from_slice(&self.tail[skipped..][..from_tail.len()]);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_part_comes_back_as_it_was_from_a_file_with_no_name() {
        let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
        for spill_folder in [None, Some(folder.path())] {
            let (mut spool, mut all) = (Spool::new(spill_folder), Vec::new());
            for _ in 0..40 {
                let items = Vec::from_iter((0..random.usize(..9000)).map(|_| random.u32(..)));
                assert_eq!(spool.append(&items).unwrap().start, 4 * all.len() as u64);
                all.extend(items);
                let start = random.usize(..=all.len());
                let (end, mut found) = (random.usize(start..=all.len()), Vec::<u32>::new());
                spool.read(4 * start as u64..4 * end as u64, &mut found).unwrap();
                assert!(found == all[start..end]);
            }
            assert_eq!(spool.file.is_some(), spill_folder.is_some());
            assert_eq!(folder.path().read_dir().unwrap().count(), 0);
        }
    }
}

//! Getting a file's bytes into memory, aligned for use in place.
//!
//! A mapped file costs no time to open and is shared between processes. But whoever rewrites it,
//! as `cp` does, kills every process that has it mapped. So files are read unless that cannot be.

use super::Array;
use crate::memory;
use std::fs::File;
use std::io::{self, Read};

/// A file's bytes, and each of its sections, start on a cache line.
pub(super) const ALIGNMENT: usize = 64;

/// How many bytes into `buffer` the first aligned one is.
pub(super) fn padding(buffer: &[u8]) -> usize {
    buffer.as_ptr().addr().wrapping_neg() % ALIGNMENT
}

/// Up to `length` bytes of `source`.
pub(super) fn read(source: impl Read, length: u64) -> io::Result<Array<u8>> {
    let room = usize::try_from(length).unwrap_or(usize::MAX).saturating_add(ALIGNMENT);
    let mut buffer = memory::with_capacity(room)
        .map_err(|error| io::Error::new(io::ErrorKind::OutOfMemory, error))?;
    let start = padding(&buffer);
    buffer.resize(start, 0);
    source.take(length).read_to_end(&mut buffer)?;
    Ok(Array::tail(buffer, start))
}

/// The `length` bytes of `file`: mapped if the system has installed it, and otherwise read.
pub(super) fn read_or_map(file: &File, length: u64) -> io::Result<Array<u8>> {
    #[cfg(all(unix, feature = "mmap"))]
    {
        use std::os::unix::fs::MetadataExt;
        let (about, user) = (file.metadata()?, rustix::process::geteuid().as_raw());
        if is_installed(about.uid(), about.mode(), user)
            && let Ok(bytes) = Array::map(file)
        {
            return Ok(bytes);
        }
    }
    read(file, length)
}

/// Whether only root can rewrite a file, and `user` is not root. An access list that lets someone
/// else write shows in the group's bits.
#[cfg(all(unix, feature = "mmap"))]
fn is_installed(owner: u32, mode: u32, user: u32) -> bool {
    const ROOT: u32 = 0;
    const GROUP_OR_OTHERS_WRITE: u32 = 0o022;
    owner == ROOT && user != ROOT && mode & GROUP_OR_OTHERS_WRITE == 0
}

#[cfg(all(test, unix, feature = "mmap"))]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_user_cannot_rewrite_is_mapped() {
        assert!(is_installed(0, 0o644, 1000));
        // Root can write to anything, and an owner can change the mode.
        assert!(!is_installed(0, 0o444, 0) && !is_installed(1000, 0o444, 1000));
        assert!(!is_installed(0, 0o664, 1000) && !is_installed(0, 0o646, 1000));
        assert!(!is_installed(1001, 0o644, 1000));
    }
}

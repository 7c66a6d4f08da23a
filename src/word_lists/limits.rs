//! How large a word list's file and its parts may be.

use crate::learning::{MAX_PHRASE_BYTES, MAX_WORDS};
use crate::{Error, ErrorKind, Result, memory};
use std::io::Read;
use std::path::Path;

/// The most bytes in a file, once it is decompressed.
pub const MAX_BYTES: usize = 256 << 20;
/// The most lines in a file, blank ones and comments included.
pub const MAX_LINES: usize = 2 * MAX_WORDS;
pub const MAX_ROW_BYTES: usize = 2048;
/// Room for the longest phrase with every character escaped, and for its code.
pub const MAX_PHRASE_ROW_BYTES: usize = 2 * MAX_PHRASE_BYTES + MAX_ROW_BYTES;
/// A header, or whatever else tells the format, is among this many rows. Those above it are a title.
pub const HEAD_ROWS: usize = 6;

pub fn too_large() -> Error {
    let mebibytes = MAX_BYTES >> 20;
    let message = format!("a word list has at most {mebibytes} MiB and {MAX_LINES} lines");
    Error::new(ErrorKind::LimitExceeded, message)
}

/// All of `source`, which errors call `path`, if it is within the limit.
pub fn read_whole(mut source: impl Read, path: &Path) -> Result<Vec<u8>> {
    const STEP: usize = 1 << 16;
    let mut bytes = Vec::new();
    while bytes.len() <= MAX_BYTES {
        memory::reserve(&mut bytes, 2 * STEP)?;
        let read = source.by_ref().take(STEP as u64).read_to_end(&mut bytes);
        if read.map_err(|error| Error::io(path, error))? < STEP {
            return Ok(bytes);
        }
    }
    Err(too_large().in_file(path))
}

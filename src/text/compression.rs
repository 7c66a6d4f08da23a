//! Tells compressed files by their first bytes, or by the names that they are to have.

use crate::{Error, Result};
use std::io::{self, Read};
use std::path::Path;

pub(super) type Source<'a> = Box<dyn Read + Send + 'a>;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Compression {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

/// The first read is also all that tells a binary file from text, so it is long.
const HEAD_BYTES: usize = 1 << 16;
const SIGNATURES: [(&[u8], Compression); 5] = [
    (b"\x1F\x8B", Compression::Gzip),
    (b"BZh", Compression::Bzip2),
    (b"\xFD7zXZ\0", Compression::Xz),
    (b"\x28\xB5\x2F\xFD", Compression::Zstd),
    // `pzstd` begins with a skippable frame.
    (b"\x50\x2A\x4D\x18", Compression::Zstd),
];

impl Compression {
    /// The compression that a file's name asks for.
    pub fn of_name(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "gz" => Some(Self::Gzip),
            "bz2" => Some(Self::Bzip2),
            "xz" => Some(Self::Xz),
            "zst" => Some(Self::Zstd),
            _ => None,
        }
    }
}

/// How `source` is compressed, if at all, and `source` again from its start.
pub(super) fn sniff<'a>(
    mut source: Source<'a>,
    path: &Path,
) -> Result<(Option<Compression>, Source<'a>)> {
    // Reading goes on only while this may be a signature: a pipe's other end may await an answer.
    let mut head = Vec::new();
    let is_unfinished =
        |head: &[u8]| SIGNATURES.iter().any(|it| it.0.starts_with(head) && it.0 != head);
    while is_unfinished(&head) {
        let mut bytes = vec![0; HEAD_BYTES];
        match source.read(&mut bytes) {
            Ok(0) => break,
            Ok(count) => head.extend(&bytes[..count]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(Error::io(path, error)),
        }
    }
    let compression = SIGNATURES.iter().find(|it| head.starts_with(it.0)).map(|it| it.1);
    Ok((compression, Box::new(io::Cursor::new(head).chain(source))))
}

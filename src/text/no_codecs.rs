//! Stands in for the compressors in a build without them.

use super::compression::{Compression, Source};
use crate::{Error, ErrorKind, Result};
use std::io::{self, Write};

pub fn check_compression() -> Result<()> {
    let message = "compressed files need the `compression` feature, which this build lacks";
    Err(Error::new(ErrorKind::Unsupported, message))
}

pub fn decompress(_: Compression, source: Source) -> Result<Source> {
    check_compression().map(|()| source)
}

pub fn compress(
    _: Compression,
    _: &mut dyn Write,
    _: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

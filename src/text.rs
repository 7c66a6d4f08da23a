//! Text files as people save them: compressed or not, UTF-8 or UTF-16, any line endings.

use crate::{Error, ErrorKind, Result};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

/// The longest line of any text file.
pub const MAX_LINE_BYTES: usize = 64 << 20;

/// The lines of a text file, one at a time.
pub struct Lines<'a> {
    reader: BufReader<Box<dyn Read + Send + 'a>>,
    path: PathBuf,
    line: Vec<u8>,
    number: usize,
    /// Whether a line feed that comes next belongs to the line before.
    after_return: bool,
}

impl<'a> Lines<'a> {
    /// Opens a file in UTF-8, or in UTF-16 with a byte-order mark.
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|error| Error::io(path, error))?;
        Self::new(file, path, None)
    }

    /// Reads `source`, which errors call `path`. A byte-order mark overrides `encoding`.
    pub fn new(
        mut source: impl Read + Send + 'a,
        path: &Path,
        encoding: Option<&'static Encoding>,
    ) -> Result<Self> {
        // niffler refuses input that is shorter than the magic numbers it looks for.
        const MAGIC_BYTES: usize = 5;
        let mut head = Vec::new();
        let read = source.by_ref().take(MAGIC_BYTES as u64).read_to_end(&mut head);
        let is_short = read.map_err(|error| Error::io(path, error))? < MAGIC_BYTES;
        let mut bytes: Box<dyn Read + Send + 'a> = Box::new(io::Cursor::new(head).chain(source));
        if !is_short {
            bytes = decompress(bytes).map_err(|error| Error::io(path, io::Error::other(error)))?;
        }
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
        let reader = BufReader::with_capacity(1 << 16, Box::new(decoder.build(bytes)) as _);
        Ok(Self { reader, path: path.to_owned(), line: Vec::new(), number: 0, after_return: false })
    }

    /// The next line, without its ending.
    pub fn next_line(&mut self) -> Result<Option<&str>> {
        if !self.read_line().map_err(|error| Error::io(&self.path, error))? {
            return Ok(None);
        }
        self.number += 1;
        if self.line.len() > MAX_LINE_BYTES {
            let message = format!("the line is longer than {} MiB", MAX_LINE_BYTES >> 20);
            return Err(self.error(ErrorKind::LimitExceeded, message));
        }
        match str::from_utf8(&self.line) {
            Ok(line) if !line.contains('\0') => Ok(Some(line)),
            _ => Err(self.error(ErrorKind::InvalidUtf8, "this is not UTF-8 text")),
        }
    }

    /// Reads up to the next line ending or past the limit, and says whether there was a line.
    fn read_line(&mut self) -> io::Result<bool> {
        self.line.clear();
        while self.line.len() <= MAX_LINE_BYTES {
            let bytes = match self.reader.fill_buf() {
                Ok([]) => break,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                bytes => bytes?,
            };
            if std::mem::take(&mut self.after_return) && bytes[0] == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let end = bytes.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(bytes.len());
            self.line.extend_from_slice(&bytes[..length]);
            self.after_return = bytes.get(length) == Some(&b'\r');
            self.reader.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(true);
            }
        }
        Ok(!self.line.is_empty())
    }

    /// The number of the line last read, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// An error about the line last read.
    pub fn error(&self, kind: ErrorKind, message: impl Into<String>) -> Error {
        Error::new(kind, message).at_line(&self.path, self.number.max(1))
    }
}

fn decompress<'a>(
    bytes: Box<dyn Read + Send + 'a>,
) -> std::result::Result<Box<dyn Read + Send + 'a>, niffler::Error> {
    match niffler::send::sniff(bytes)? {
        // niffler would silently stop after the first of several xz streams.
        (bytes, niffler::send::compression::Format::Lzma) => {
            Ok(Box::new(liblzma::read::XzDecoder::new_multi_decoder(bytes)))
        }
        (bytes, _) => Ok(niffler::send::get_reader(bytes)?.0),
    }
}

/// The compression that a file's name asks for.
pub(crate) fn compression_of(path: &Path) -> Option<niffler::Format> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "gz" => Some(niffler::Format::Gzip),
        "bz2" => Some(niffler::Format::Bzip),
        "xz" => Some(niffler::Format::Lzma),
        "zst" => Some(niffler::Format::Zstd),
        _ => None,
    }
}

/// Passes what `write` writes to `output`, compressed if there is a `format`.
pub(crate) fn write_compressed(
    output: &mut dyn Write,
    format: Option<niffler::Format>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let Some(format) = format else { return write(output) };
    let mut witness = Witness { output, failure: None };
    let encoder = niffler::get_writer(Box::new(&mut witness), format, niffler::Level::Three);
    let outcome = write(&mut encoder.map_err(io::Error::other)?);
    outcome.and(witness.failure.map_or(Ok(()), |kind| Err(kind.into())))
}

/// Remembers a failure to write. An encoder writes its last block when dropped, and says nothing.
struct Witness<'a> {
    output: &'a mut dyn Write,
    failure: Option<io::ErrorKind>,
}

impl Write for Witness<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.write_all(bytes).inspect_err(|error| self.failure = Some(error.kind()))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush().inspect_err(|error| self.failure = Some(error.kind()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines_of(source: impl Read + Send) -> Result<Vec<String>> {
        let (mut lines, mut all) = (Lines::new(source, Path::new("test"), None)?, Vec::new());
        while let Some(line) = lines.next_line()? {
            all.push(line.to_owned());
        }
        Ok(all)
    }

    #[test]
    fn every_line_ending_ends_one_line_wherever_reads_divide_it() {
        for text in ["一二\n\n三\n四", "一二\r\n\r\n三\r\n四\r\n", "\u{feff}一二\r\r三\n四\r"]
        {
            for at in 0..text.len() {
                let (before, after) = text.as_bytes().split_at(at);
                assert_eq!(lines_of(before.chain(after)).unwrap(), ["一二", "", "三", "四"]);
            }
        }
    }

    #[test]
    fn an_endless_line_is_refused() {
        assert_eq!(lines_of(io::repeat(b'a')).unwrap_err().kind(), ErrorKind::LimitExceeded);
    }

    #[test]
    fn a_failure_to_write_the_last_compressed_block_is_reported() {
        for name in ["a.gz", "a.bz2", "a.xz", "a.zst"] {
            let write = |output: &mut dyn Write| {
                write_compressed(output, compression_of(name.as_ref()), |text| {
                    text.write_all(b"text")
                })
            };
            let mut whole = Vec::new();
            write(&mut whole).unwrap();
            assert_eq!(lines_of(&whole[..]).unwrap(), ["text"]);
            assert!(write(&mut &mut whole[1..]).is_err(), "{name}");
        }
    }
}

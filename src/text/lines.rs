//! Decodes a text file and divides it into lines.

use super::codecs::decompress;
use super::compression::{Source, sniff};
use crate::{Error, ErrorKind, Result, memory};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

/// The longest line of any text file.
pub const MAX_LINE_BYTES: usize = 64 << 20;
const CHUNK_BYTES: usize = 1 << 16;
pub(crate) const ENCODING_ADVICE: &str =
    "if it is in GBK or another encoding, name that (--encoding gbk) or save it as UTF-8";

/// The encoding with a label of the Encoding Standard, such as `gbk`, `big5` or `utf-16le`.
pub fn encoding_named(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or_else(|| Error::invalid("`encoding` is one of: utf-8, gbk, gb18030, big5, utf-16le"))
}

/// The lines of a text file, one at a time.
pub struct Lines<'a> {
    reader: BufReader<Source<'a>>,
    decoder: Decoder,
    path: PathBuf,
    /// Decoded text, of which the first `used` bytes have been given out.
    text: String,
    used: usize,
    after_text: Next,
    number: usize,
    /// Whether a line feed that comes next belongs to the line before.
    after_return: bool,
    /// Whether the user can name an encoding, so that an error may advise it.
    takes_encoding: bool,
}

#[derive(Clone, Copy)]
enum Next {
    More,
    End,
    Malformed,
}

impl<'a> Lines<'a> {
    /// Opens a file whose encoding cannot be named: UTF-8, or UTF-16 with a byte-order mark.
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self { takes_encoding: false, ..Self::open_as(path, None)? })
    }

    /// Opens a file in `encoding`, by default UTF-8. Errors advise `--encoding`.
    pub fn open_as(path: &Path, encoding: Option<&'static Encoding>) -> Result<Self> {
        let file = File::open(path).map_err(|error| Error::io(path, error))?;
        Self::new(file, path, encoding)
    }

    /// Reads `source`, which errors call `path`. A byte-order mark overrides `encoding`.
    /// It never waits for input past the line that is asked for.
    pub fn new(
        source: impl Read + Send + 'a,
        path: &Path,
        encoding: Option<&'static Encoding>,
    ) -> Result<Self> {
        let bytes = match sniff(Box::new(source), path)? {
            (Some(kind), bytes) => decompress(kind, bytes).map_err(|error| error.in_file(path))?,
            (None, bytes) => bytes,
        };
        Ok(Self {
            reader: BufReader::with_capacity(CHUNK_BYTES, bytes),
            decoder: encoding.unwrap_or(UTF_8).new_decoder(),
            path: path.to_owned(),
            text: String::new(),
            used: 0,
            after_text: Next::More,
            number: 0,
            after_return: false,
            takes_encoding: true,
        })
    }

    /// Whether the bytes ahead are those of a picture, a program or the like: they hold a zero,
    /// which only UTF-16 text does. Ask before the first line.
    pub fn is_binary(&mut self) -> Result<bool> {
        let bytes = fill(&mut self.reader, &self.path)?;
        let encoding = Encoding::for_bom(bytes).map_or(self.decoder.encoding(), |found| found.0);
        Ok(bytes.contains(&0) && encoding != UTF_16LE && encoding != UTF_16BE)
    }

    /// The next line, without its ending.
    pub fn next_line(&mut self) -> Result<Option<&str>> {
        let mut length = 0;
        let ending = loop {
            if self.used < self.text.len() && std::mem::take(&mut self.after_return) {
                self.used += usize::from(self.text.as_bytes()[self.used] == b'\n');
            }
            let unseen = &self.text.as_bytes()[self.used + length..];
            let end = unseen.iter().position(|byte| matches!(byte, b'\n' | b'\r' | 0));
            length += end.unwrap_or(unseen.len());
            if length > MAX_LINE_BYTES {
                let message = format!("the line is longer than {} MiB", MAX_LINE_BYTES >> 20);
                return Err(self.error_ahead(Error::new(ErrorKind::LimitExceeded, message)));
            }
            match (end.map(|end| unseen[end]), self.after_text) {
                (Some(0), _) => return Err(self.not_text(true)),
                (Some(ending), _) => break Some(ending),
                (None, Next::More) => self.decode_more()?,
                (None, Next::End) if length == 0 => return Ok(None),
                (None, Next::End) => break None,
                (None, Next::Malformed) => {
                    let is_binary = self.is_binary()?;
                    return Err(self.not_text(is_binary));
                }
            }
        };
        let start = self.used;
        self.used += length + usize::from(ending.is_some());
        self.after_return = ending == Some(b'\r');
        self.number += 1;
        Ok(Some(&self.text[start..start + length]))
    }

    fn decode_more(&mut self) -> Result<()> {
        self.text.drain(..std::mem::take(&mut self.used));
        let bytes = fill(&mut self.reader, &self.path)?;
        let is_last = bytes.is_empty();
        let room = self.decoder.max_utf8_buffer_length_without_replacement(bytes.len());
        let mut decoded = String::with_capacity(room.unwrap_or(CHUNK_BYTES));
        let (outcome, read) =
            self.decoder.decode_to_string_without_replacement(bytes, &mut decoded, is_last);
        match outcome {
            // The bytes stay in the reader, to tell what kind of file this is.
            DecoderResult::Malformed(..) => self.after_text = Next::Malformed,
            _ if is_last => self.after_text = Next::End,
            _ => self.reader.consume(read),
        }
        // A short text, such as the default templates, never fails for want of memory.
        let length = self.text.len() + decoded.len();
        if length > self.text.capacity().max(CHUNK_BYTES) {
            memory::ensure(2 * length)?;
        }
        self.text.push_str(&decoded);
        Ok(())
    }

    fn not_text(&self, is_binary: bool) -> Error {
        let encoding = self.decoder.encoding().name();
        let message = match (is_binary, self.takes_encoding) {
            (true, true) => "this is a binary file, not text; if it is UTF-16 with no byte-order \
                             mark, name that (--encoding utf-16le)"
                .to_owned(),
            (true, false) => "this is a binary file, or UTF-16 with no byte-order mark".to_owned(),
            (false, true) => format!("this is not {encoding} text; {ENCODING_ADVICE}"),
            (false, false) => {
                format!("this is not {encoding} text; if it is in GBK, save it as UTF-8")
            }
        };
        self.error_ahead(Error::new(ErrorKind::InvalidUtf8, message))
    }

    fn error_ahead(&self, error: Error) -> Error {
        error.at_line(&self.path, self.number + 1)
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

fn fill<'r>(reader: &'r mut BufReader<Source>, path: &Path) -> Result<&'r [u8]> {
    loop {
        match reader.fill_buf() {
            Ok(_) => return Ok(reader.buffer()),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(Error::io(path, error)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use encoding_rs::GBK;

    fn lines_of(
        source: impl Read + Send,
        encoding: Option<&'static Encoding>,
    ) -> Result<Vec<String>> {
        let (mut lines, mut all) = (Lines::new(source, Path::new("test"), encoding)?, Vec::new());
        while let Some(line) = lines.next_line()? {
            all.push(line.to_owned());
        }
        Ok(all)
    }

    #[test]
    fn every_line_ending_ends_one_line_in_any_encoding_wherever_reads_divide_it() {
        for text in ["一二\n\n三\n四", "一二\r\n\r\n三\r\n四\r\n", "一二\r\r三\n四\r"] {
            let marked = format!("\u{feff}{text}");
            for (bytes, encoding) in [
                (text.into(), None),
                (GBK.encode(text).0.into_owned(), Some(GBK)),
                (marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), None),
                (marked.clone().into_bytes(), Some(GBK)),
            ] {
                for at in 0..bytes.len() {
                    let (before, after) = bytes.split_at(at);
                    let lines = lines_of(before.chain(after), encoding).unwrap();
                    assert_eq!(lines, ["一二", "", "三", "四"]);
                }
            }
        }
    }

    #[test]
    fn bytes_that_are_not_text_are_called_what_they_are() {
        let message = |bytes: &[u8], encoding| lines_of(bytes, encoding).unwrap_err().to_string();
        let gbk = message(&GBK.encode("one\n果园\n").0, None);
        assert!(gbk.starts_with("test:2: this is not UTF-8") && gbk.contains("--encoding gbk"));
        assert!(message("园\n".as_bytes(), Some(GBK)).starts_with("test:1: this is not GBK"));
        let picture = message(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", None);
        assert!(picture.contains("binary") && !picture.contains("gbk"));
    }

    #[test]
    fn a_short_line_is_given_without_waiting_for_more() {
        struct Silent;
        impl Read for Silent {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                Err(io::ErrorKind::TimedOut.into())
            }
        }
        let mut lines = Lines::new(b"a\n".chain(Silent), Path::new("test"), None).unwrap();
        assert_eq!(lines.next_line().unwrap(), Some("a"));
    }

    #[test]
    fn an_endless_line_is_refused() {
        assert_eq!(lines_of(io::repeat(b'a'), None).unwrap_err().kind(), ErrorKind::LimitExceeded);
    }
}

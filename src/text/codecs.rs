//! The four compressors, each read to the end of its last stream and in bounded memory.

use super::compression::{Compression, Source};
use crate::{Result, memory};
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

/// Twice the 64 MiB that `xz -9` needs. zstd's decoder has the same limit of its own.
const MAX_XZ_MEMORY_KIB: u32 = 128 << 10;
const LEVEL: u32 = 3;
const ZSTD_FRAME_BYTES: usize = 1 << 20;
const ZSTD_BLOCK_BYTES: usize = 128 << 10;
/// What a decoder takes beside its window, and what an encoder takes at `LEVEL`.
const DECODER_BYTES: usize = 4 << 20;
const ENCODER_BYTES: usize = 40 << 20;

/// Fails in a build that has no compressors.
pub fn check_compression() -> Result<()> {
    Ok(())
}

pub fn decompress(compression: Compression, source: Source) -> Result<Source> {
    memory::ensure(DECODER_BYTES)?;
    let source = BufReader::new(source);
    Ok(match compression {
        Compression::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(source)),
        Compression::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(source)),
        Compression::Xz => {
            Box::new(lzma_rust2::XzReader::new_mem_limit(source, true, MAX_XZ_MEMORY_KIB))
        }
        Compression::Zstd => {
            Box::new(ZstdReader { source, frame: FrameDecoder::new(), is_window_full: false })
        }
    })
}

/// Compresses what `write` writes into `output`.
pub fn compress(
    compression: Compression,
    output: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    fn through<W: Write>(
        encoder: W,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<W> {
        let mut buffered = BufWriter::with_capacity(ZSTD_FRAME_BYTES, encoder);
        write(&mut buffered)?;
        Ok(buffered.into_inner()?)
    }
    ensure(ENCODER_BYTES)?;
    match compression {
        Compression::Gzip => {
            let encoder = flate2::write::GzEncoder::new(output, flate2::Compression::new(LEVEL));
            through(encoder, write)?.finish().map(drop)
        }
        Compression::Bzip2 => {
            let encoder = bzip2::write::BzEncoder::new(output, bzip2::Compression::new(LEVEL));
            through(encoder, write)?.finish().map(drop)
        }
        Compression::Xz => {
            let options = lzma_rust2::XzOptions::with_preset(LEVEL);
            through(lzma_rust2::XzWriter::new(output, options)?, write)?.finish().map(drop)
        }
        Compression::Zstd => through(ZstdWriter(output), write).map(drop),
    }
}

fn ensure(bytes: usize) -> io::Result<()> {
    memory::ensure(bytes).map_err(|error| io::Error::new(io::ErrorKind::OutOfMemory, error))
}

/// `ruzstd`'s own reader stops after one frame, and leaves the checksum unchecked.
struct ZstdReader<R> {
    source: R,
    frame: FrameDecoder,
    /// Until the frame gives out its first bytes, it keeps them all, in a buffer that doubles.
    is_window_full: bool,
}

impl<R: BufRead> ZstdReader<R> {
    fn begin_frame(&mut self) -> io::Result<()> {
        match self.frame.reset(&mut self.source) {
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => {
                let mut skipped = self.source.by_ref().take(length.into());
                io::copy(&mut skipped, &mut io::sink())?;
                if skipped.limit() > 0 { Err(io::ErrorKind::UnexpectedEof.into()) } else { Ok(()) }
            }
            outcome => outcome.map_err(|error| self.failure(error)),
        }
    }

    fn failure(&mut self, error: FrameDecoderError) -> io::Error {
        match self.source.fill_buf() {
            Ok([]) => io::Error::new(io::ErrorKind::UnexpectedEof, "the zstd data ends early"),
            _ => io::Error::other(format!("the zstd data cannot be read: {error}")),
        }
    }
}

impl<R: BufRead> Read for ZstdReader<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            if !self.frame.is_finished() {
                if !self.is_window_full {
                    ensure(2 * (self.frame.blocks_decoded() + 1) * ZSTD_BLOCK_BYTES)?;
                }
                let one_block = BlockDecodingStrategy::UptoBlocks(1);
                let decoded = self.frame.decode_blocks(&mut self.source, one_block);
                decoded.map_err(|error| self.failure(error))?;
            } else if (self.frame.get_checksum_from_data())
                .is_some_and(|stated| Some(stated) != self.frame.get_calculated_checksum())
            {
                return Err(io::Error::other("the zstd data is damaged: its checksum is wrong"));
            } else if self.source.fill_buf()?.is_empty() {
                return Ok(0);
            } else {
                self.is_window_full = false;
                self.begin_frame()?;
            }
        }
        self.is_window_full = true;
        self.frame.read(bytes)
    }
}

/// Makes a frame of each write. `ruzstd`'s encoder pulls its input and panics if a write fails.
struct ZstdWriter<'a>(&'a mut dyn Write);

impl Write for ZstdWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_all(&compress_to_vec(bytes, CompressionLevel::Fastest))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Compression::*;

    fn encoded(compression: Compression, text: &str) -> Vec<u8> {
        let mut bytes = Vec::new();
        compress(compression, &mut bytes, |output| output.write_all(text.as_bytes())).unwrap();
        bytes
    }

    fn decoded(compression: Compression, bytes: &[u8]) -> io::Result<String> {
        io::read_to_string(decompress(compression, Box::new(bytes)).unwrap())
    }

    #[test]
    fn streams_that_are_joined_are_all_read_and_a_cut_or_changed_one_is_an_error() {
        for compression in [Gzip, Bzip2, Xz, Zstd] {
            let (first, second) = (encoded(compression, "one\n"), encoded(compression, "two\n"));
            let mut joined = [&first[..], &second].concat();
            assert_eq!(decoded(compression, &joined).unwrap(), "one\ntwo\n");
            for end in first.len() + 1..joined.len() {
                assert!(decoded(compression, &joined[..end]).is_err(), "{compression:?} {end}");
            }
            for at in 0..first.len() {
                // Some bits, such as those of gzip's time stamp, do not bear on the text.
                joined[at] ^= 1;
                let text = decoded(compression, &joined).ok();
                assert!(text.is_none_or(|it| it == "one\ntwo\n"), "{compression:?} {at}");
                joined[at] ^= 1;
            }
        }
    }

    #[test]
    fn skippable_zstd_frames_are_skipped() {
        let skippable = b"\x50\x2A\x4D\x18\x02\0\0\0ab".as_slice();
        let bytes = [skippable, &encoded(Zstd, "text"), skippable].concat();
        assert_eq!(decoded(Zstd, &bytes).unwrap(), "text");
    }

    #[test]
    fn a_failure_to_write_the_last_block_is_reported() {
        /// Has room for this many more bytes.
        struct Disk(usize);
        impl Write for Disk {
            fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
                self.0 = self.0.checked_sub(bytes.len()).ok_or(io::ErrorKind::StorageFull)?;
                Ok(bytes.len())
            }

            fn flush(&mut self) -> io::Result<()> {
                Ok(())
            }
        }
        for compression in [Gzip, Bzip2, Xz, Zstd] {
            let mut short = Disk(encoded(compression, "text").len() - 1);
            assert!(compress(compression, &mut short, |text| text.write_all(b"text")).is_err());
        }
    }
}

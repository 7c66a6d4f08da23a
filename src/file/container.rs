//! The container of every binary file: a header, a directory, and named sections of plain arrays.

use super::load::{self, ALIGNMENT};
use super::{Array, write_atomically};
use crate::{Error, ErrorKind, Result, memory};
use bytemuck::{Pod, Zeroable};
use std::cmp::Ordering;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::mem::offset_of;
use std::path::Path;
use xxhash_rust::xxh3::xxh3_64;

const MAGIC: [u8; 8] = *b"YINZI\r\n\x1a";
const VERSION: u32 = 1;
const NAME_BYTES: usize = 32;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A converter's model.
    Model = 1,
    /// A sentence scorer.
    Scorer = 2,
    /// A compiled word list.
    Dictionary = 3,
    /// A second pass.
    Reranker = 4,
}

impl Kind {
    /// How many bytes of a file [`of`](Self::of) needs.
    pub const HEAD_BYTES: usize = offset_of!(Header, sections);

    /// What a file that begins with `head` says that it holds, if it is a container.
    pub fn of(head: &[u8]) -> Option<Self> {
        let code = head.get(offset_of!(Header, kind)..Self::HEAD_BYTES)?;
        let mut kinds = [Self::Model, Self::Scorer, Self::Dictionary, Self::Reranker].into_iter();
        kinds.find(|&kind| head.starts_with(&MAGIC) && code == (kind as u16).to_le_bytes())
    }

    fn name(self) -> &'static str {
        match self {
            Self::Model => "model",
            Self::Scorer => "scorer",
            Self::Dictionary => "dictionary",
            Self::Reranker => "reranker",
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    kind: u16,
    sections: u16,
    length: u64,
    /// Of every byte after the header.
    checksum: u64,
}

impl Header {
    /// The header of a file of `kind` that begins with `head` and has `length` bytes.
    fn parse(head: &[u8], length: u64, kind: Kind) -> Result<Self> {
        let foreign = || {
            let message = format!("not a Yinzi {} file", kind.name());
            Error::new(ErrorKind::Corrupt, message)
        };
        let truncated = || {
            let message = format!("the file ends early, at {length} bytes; get a fresh copy");
            Error::new(ErrorKind::Truncated, message)
        };
        if !MAGIC.starts_with(&head[..head.len().min(MAGIC.len())]) {
            return Err(foreign());
        }
        let header: Self =
            bytemuck::pod_read_unaligned(head.get(..size_of::<Self>()).ok_or_else(truncated)?);
        if header.version > VERSION {
            let found = header.version;
            let message = format!("format version {found} is newer than {VERSION}; update Yinzi");
            return Err(Error::new(ErrorKind::NewerVersion, message));
        }
        if header.kind != kind as u16 || header.version == 0 {
            return Err(foreign());
        }
        match header.length.cmp(&length) {
            Ordering::Greater => Err(truncated()),
            Ordering::Less => Err(Error::corrupt("wrong length")),
            Ordering::Equal => Ok(header),
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Section {
    name: [u8; NAME_BYTES],
    offset: u64,
    length: u64,
}

impl Section {
    fn name(&self) -> &str {
        str::from_utf8(&self.name).unwrap_or_default().trim_end_matches('\0')
    }

    /// Quicker than comparing with [`name`](Self::name), which start-up would do thousands of times.
    fn is_named(&self, name: &str) -> bool {
        self.name.strip_prefix(name.as_bytes()).is_some_and(|rest| rest.iter().all(|&it| it == 0))
    }
}

/// An opened file, whose sections are used in place.
#[derive(Clone)]
pub struct Container {
    bytes: Array<u8>,
    header: Header,
    directory: Array<Section>,
}

impl Container {
    /// Reads `path` into memory and verifies its checksum. A file that this user cannot rewrite is
    /// mapped instead.
    pub fn open(path: &Path, kind: Kind) -> Result<Self> {
        Self::load(path, kind, load::read_or_map)
    }

    /// Maps `path` and verifies its checksum. Rewriting the file in place then kills the process.
    #[cfg(feature = "mmap")]
    pub(crate) fn map(path: &Path, kind: Kind) -> Result<Self> {
        Self::load(path, kind, |file, _| Array::map(file))
    }

    /// Copies a file's `bytes` and verifies their checksum.
    pub fn from_bytes(bytes: &[u8], kind: Kind) -> Result<Self> {
        let header = Header::parse(bytes, bytes.len() as u64, kind)?;
        let copy = load::read(bytes, header.length);
        Self::verified(
            copy.map_err(|error| Error::new(ErrorKind::OutOfMemory, error.to_string()))?,
            kind,
        )
    }

    fn load(
        path: &Path,
        kind: Kind,
        get_bytes: impl FnOnce(&File, u64) -> io::Result<Array<u8>>,
    ) -> Result<Self> {
        let failed = |error| Error::io(path, error);
        // Opening a pipe would block the host.
        if !std::fs::metadata(path).map_err(failed)?.is_file() {
            return Err(failed(io::Error::other("not a regular file")));
        }
        let (mut file, mut head) = (File::open(path).map_err(failed)?, Vec::new());
        let length = file.metadata().map_err(failed)?.len();
        // The header comes first, so that a huge file of another kind is refused at once.
        (&file).take(size_of::<Header>() as u64).read_to_end(&mut head).map_err(failed)?;
        Header::parse(&head, length, kind).map_err(|error| error.in_file(path))?;
        let bytes = file.rewind().and_then(|()| get_bytes(&file, length)).map_err(failed)?;
        Self::verified(bytes, kind).map_err(|error| error.in_file(path))
    }

    fn verified(bytes: Array<u8>, kind: Kind) -> Result<Self> {
        let file = Self::unverified(bytes, kind)?;
        file.verify().map(|()| file)
    }

    /// Whether `bytes` begin as a container does.
    pub fn recognises(bytes: &[u8]) -> bool {
        bytes.starts_with(&MAGIC)
    }

    /// Reads the header and the directory only.
    pub fn unverified(bytes: Array<u8>, kind: Kind) -> Result<Self> {
        let header = Header::parse(&bytes, bytes.len() as u64, kind)?;
        let end = size_of::<Header>() + usize::from(header.sections) * size_of::<Section>();
        let directory = bytes.view(size_of::<Header>()..end);
        let directory = directory.ok_or_else(|| Error::corrupt("wrong length"))?;
        Ok(Self { bytes, header, directory })
    }

    /// Checks every byte against the checksum.
    pub fn verify(&self) -> Result<()> {
        if xxh3_64(&self.bytes[size_of::<Header>()..]) == self.header.checksum {
            Ok(())
        } else {
            Err(Error::corrupt("wrong checksum"))
        }
    }

    /// The whole file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The format version that the file was written in.
    pub fn version(&self) -> u32 {
        self.header.version
    }

    /// Each section's name and size in bytes.
    pub fn sections(&self) -> impl Iterator<Item = (&str, u64)> {
        self.directory.iter().map(|section| (section.name(), section.length))
    }

    /// Whether there is a section of this name.
    pub fn has(&self, name: &str) -> bool {
        self.directory.iter().any(|section| section.is_named(name))
    }

    /// A section as an array.
    pub fn array<T: Pod>(&self, name: &str) -> Result<Array<T>> {
        let view = || {
            let section = self.directory.iter().find(|section| section.is_named(name))?;
            let start = usize::try_from(section.offset).ok()?;
            self.bytes.view(start..start.checked_add(usize::try_from(section.length).ok()?)?)
        };
        view().ok_or_else(|| Error::corrupt(format_args!("section {name}")))
    }

    /// A section that holds exactly one value.
    pub fn value<T: Pod>(&self, name: &str) -> Result<T> {
        match *self.array(name)? {
            [value] => Ok(value),
            _ => Err(Error::corrupt(format_args!("section {name}"))),
        }
    }

    /// A section that holds text.
    pub fn text(&self, name: &str) -> Result<String> {
        String::from_utf8(memory::collect(self.array(name)?.iter().copied())?)
            .map_err(|_| Error::corrupt(format_args!("section {name}")))
    }

    /// Writes the file to `path`, all or nothing.
    pub fn save(&self, path: &Path, private: bool) -> Result<()> {
        write_atomically(path, private, |writer| writer.write_all(&self.bytes))
    }
}

/// Collects sections for a new [`Container`].
#[derive(Default)]
pub struct ContainerWriter {
    directory: Vec<Section>,
    body: Vec<u8>,
    /// Why a section could not be added, for [`finish`](Self::finish) to report.
    failure: Option<Error>,
}

impl ContainerWriter {
    /// Adds a section. Its name has at most 32 bytes.
    pub fn add<T: Pod>(&mut self, name: &str, items: &[T]) {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        if let Err(error) = memory::reserve(&mut self.body, ALIGNMENT + bytes.len()) {
            self.failure = Some(error);
            return;
        }
        self.body.resize(self.body.len().next_multiple_of(ALIGNMENT), 0);
        let (offset, length) = (self.body.len() as u64, bytes.len() as u64);
        let mut section = Section { name: [0; NAME_BYTES], offset, length };
        section.name[..name.len()].copy_from_slice(name.as_bytes());
        self.directory.push(section);
        self.body.extend_from_slice(bytes);
    }

    /// The finished file, in memory.
    pub fn finish(mut self, kind: Kind) -> Result<Container> {
        self.failure.map_or(Ok(()), Err)?;
        let directory_end = size_of::<Header>() + size_of_val(self.directory.as_slice());
        let body_start = directory_end.next_multiple_of(ALIGNMENT);
        for section in &mut self.directory {
            section.offset += body_start as u64;
        }
        // The body moves up within its buffer, since a copy would double the memory.
        let mut buffer = self.body;
        memory::reserve(&mut buffer, ALIGNMENT + body_start)?;
        buffer.shrink_to(buffer.len() + ALIGNMENT + body_start);
        let start = load::padding(&buffer);
        buffer.splice(..0, std::iter::repeat_n(0, start + body_start));
        let bytes = &mut buffer[start..];
        bytes[size_of::<Header>()..directory_end]
            .copy_from_slice(bytemuck::cast_slice(&self.directory));
        let header = Header {
            magic: MAGIC,
            version: VERSION,
            kind: kind as u16,
            sections: self.directory.len() as u16,
            length: bytes.len() as u64,
            checksum: xxh3_64(&bytes[size_of::<Header>()..]),
        };
        bytes[..size_of::<Header>()].copy_from_slice(bytemuck::bytes_of(&header));
        Ok(Container {
            bytes: Array::tail(buffer, start),
            header,
            directory: self.directory.into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Vec<u8> {
        let mut writer = ContainerWriter::default();
        writer.add("text", b"abc");
        writer.add("numbers", &[1u64, 2, 3]);
        writer.finish(Kind::Model).unwrap().bytes().to_vec()
    }

    fn open(bytes: &[u8]) -> std::result::Result<Container, ErrorKind> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        Container::open(file.path(), Kind::Model).map_err(|error| error.kind())
    }

    #[test]
    fn sections_come_back() {
        let file = open(&sample()).unwrap();
        assert_eq!(file.text("text").unwrap(), "abc");
        assert_eq!(*file.array::<u64>("numbers").unwrap(), [1, 2, 3]);
        assert!(file.array::<u16>("text").is_err());
    }

    #[test]
    fn every_cut_and_every_flipped_byte_is_noticed() {
        let bytes = sample();
        for at in 0..bytes.len() {
            assert_eq!(open(&bytes[..at]).err(), Some(ErrorKind::Truncated));
            let mut damaged = bytes.clone();
            damaged[at] ^= 0x41;
            assert!(open(&damaged).is_err(), "byte {at}");
        }
    }

    #[test]
    fn an_open_file_outlives_being_rewritten() {
        let (bytes, file) = (sample(), tempfile::NamedTempFile::new().unwrap());
        std::fs::write(&file, &bytes).unwrap();
        let opened = Container::open(file.path(), Kind::Model).unwrap();
        std::fs::write(&file, "").unwrap();
        assert_eq!(opened.bytes(), bytes);
    }

    #[test]
    fn bytes_open_from_any_address() {
        let shifted = [&[0], &sample()[..]].concat();
        assert_eq!(Kind::of(&shifted[1..]), Some(Kind::Model));
        let file = Container::from_bytes(&shifted[1..], Kind::Model).unwrap();
        assert_eq!(*file.array::<u64>("numbers").unwrap(), [1, 2, 3]);
    }

    #[test]
    fn a_later_version_is_refused() {
        let mut bytes = sample();
        bytes[8] += 1;
        assert_eq!(open(&bytes).err(), Some(ErrorKind::NewerVersion));
    }
}

//! What a file is, and whether it has changed, told before SQLite may touch it.

use super::database::{APPLICATION, VERSION};
use super::frame::PAGE_BYTES;
use super::state::State;
use crate::store::status::{Attempt, Health, Trouble};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::SystemTime;

// From SQLite's file format.
const HEADER_BYTES: usize = 100;
const MAGIC: &[u8] = b"SQLite format 3\0";
const JOURNAL_MODE_AT: usize = 18;
const LOG_MODE: u8 = 2;
const CHANGE_COUNTER_AT: usize = 24;
const VERSION_AT: usize = 60;
const APPLICATION_AT: usize = 68;

/// The size of a page, and of a new database, under schema 1.
const SCHEMA_1_PAGE_BYTES: u64 = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// No file, or an empty one.
    Nothing,
    Current,
    /// Schema 1, or a database that has its name only in its log, as a new one of that schema does.
    Schema1,
    /// Another program's file, or a store whose header is damaged.
    Unknown,
}

/// The first bytes of a file, with its size and time. Each transaction changes a counter in them.
#[derive(Default, PartialEq, Eq)]
pub struct Header {
    bytes: Vec<u8>,
    length: u64,
    modified: Option<SystemTime>,
}

pub fn check_version(version: u32) -> Attempt<()> {
    if version <= VERSION {
        return Ok(());
    }
    let message = format!("user store version {version} is newer than {VERSION}; update Yinzi");
    Err(Trouble::new(Health::NewerVersion, message))
}

impl Header {
    pub fn read(path: &Path) -> io::Result<Self> {
        let about = match path.metadata() {
            // Opening a pipe would block the host.
            Ok(about) if !about.is_file() => return Err(io::Error::other("not a regular file")),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            about => about?,
        };
        let mut bytes = Vec::with_capacity(HEADER_BYTES);
        File::open(path)?.take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
        Ok(Self { bytes, length: about.len(), modified: about.modified().ok() })
    }

    pub fn format(&self) -> Attempt<Format> {
        if self.bytes.is_empty() {
            return Ok(Format::Nothing);
        }
        let fields = self.number(APPLICATION_AT).zip(self.number(VERSION_AT));
        Ok(match fields.filter(|_| self.bytes.starts_with(MAGIC)) {
            Some((APPLICATION, 1)) => Format::Schema1,
            Some((APPLICATION, version @ VERSION..)) => {
                check_version(version).map(|()| Format::Current)?
            }
            Some((0, 0)) if self.length == SCHEMA_1_PAGE_BYTES => Format::Schema1,
            _ => Format::Unknown,
        })
    }

    fn number(&self, at: usize) -> Option<u32> {
        Some(u32::from_be_bytes(*self.bytes.get(at..)?.first_chunk()?))
    }

    /// Whether Yinzi's own transactions account for all that has changed since `earlier`, given
    /// the file's state then and now.
    pub fn is_explained(&self, earlier: &Self, then: &State, now: &State) -> bool {
        let counter = |header: &Self| header.number(CHANGE_COUNTER_AT).unwrap_or_default();
        let transactions = i64::from(counter(self).wrapping_sub(counter(earlier)));
        transactions == now.serial - then.serial
            && (transactions > 0 || self == earlier)
            && (self.length == earlier.length || now.generation != then.generation)
    }

    /// Whether the file ends within SQLite's header, and so holds nobody's data.
    pub fn is_remnant(&self) -> bool {
        self.bytes.len() < HEADER_BYTES && self.bytes.starts_with(MAGIC)
    }

    pub fn has_whole_pages(&self) -> bool {
        self.length.is_multiple_of(PAGE_BYTES as u64)
    }

    pub fn is_in_log_mode(&self) -> bool {
        self.bytes.get(JOURNAL_MODE_AT) == Some(&LOG_MODE)
    }
}

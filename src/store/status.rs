//! How a store tells its host about trouble.

use crate::{Error, ErrorKind};
use std::io;
use std::path::{Path, PathBuf};

/// How the last use of a store's files went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Health {
    /// All is well.
    #[default]
    Ok,
    /// Another writer held the lock for too long.
    Busy,
    /// A file of the store was damaged or missing. Typing goes on with what could be read.
    Damaged,
    /// The disk is full.
    DiskFull,
    /// The disk or the store's files cannot be written.
    ReadOnly,
    /// A later version of Yinzi has taken the store over.
    NewerVersion,
    /// Any other failure.
    Failed,
}

/// A store's condition. Nothing in it quotes the user's text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Status {
    /// The present trouble. Once a file was set aside it is `Damaged` in place of `Ok`, until the
    /// store is opened again.
    pub health: Health,
    /// The trouble in words; empty if there is none.
    pub message: String,
    /// Lessons and other changes that are in effect, but wait in memory for the next write.
    pub waiting: usize,
    /// Lessons that were not learned because too many were waiting.
    pub dropped: usize,
    /// Where a damaged file was last moved to.
    pub set_aside: Option<PathBuf>,
}

/// A failure, classed as the status reports it.
#[derive(Clone, Debug)]
pub struct Trouble {
    pub health: Health,
    pub error: Error,
}

pub type Attempt<T> = Result<T, Trouble>;

impl Trouble {
    pub fn new(health: Health, message: impl Into<String>) -> Self {
        let kind = match health {
            Health::Damaged => ErrorKind::Corrupt,
            Health::NewerVersion => ErrorKind::NewerVersion,
            _ => ErrorKind::Io,
        };
        Self { health, error: Error::new(kind, message) }
    }

    pub fn busy() -> Self {
        Self::new(Health::Busy, "another writer holds the user store's lock")
    }

    pub fn damaged() -> Self {
        Self::new(Health::Damaged, "the user store is damaged")
    }

    pub fn in_file(self, path: &Path) -> Error {
        self.error.in_file(path)
    }
}

impl From<io::Error> for Trouble {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::*;
        let health = match error.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => Health::DiskFull,
            ReadOnlyFilesystem | PermissionDenied => Health::ReadOnly,
            _ => Health::Failed,
        };
        Self::new(health, format!("the user store cannot be written: {error}"))
    }
}

impl From<rusqlite::Error> for Trouble {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::*;
        // SQLite's own messages may quote values, so only its code is passed on. An error without
        // a code is a value of the wrong type or a missing row.
        let Some(cause) = error.sqlite_error() else { return Self::damaged() };
        match cause.code {
            DatabaseBusy | DatabaseLocked | FileLockingProtocolFailed => Self::busy(),
            // `Unknown` is SQLite's plain error: here, a missing table or column.
            DatabaseCorrupt | NotADatabase | Unknown => Self::damaged(),
            DiskFull => Self::new(Health::DiskFull, "the disk is full"),
            ReadOnly | CannotOpen | PermissionDenied => {
                Self::new(Health::ReadOnly, "the user store or its folder cannot be written")
            }
            _ => Self::new(Health::Failed, format!("the user store cannot be used: {cause}")),
        }
    }
}

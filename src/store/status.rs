//! How a store tells its host about trouble.

use crate::{Error, ErrorKind};
use std::io;
use std::path::{Path, PathBuf};

/// How the last use of a store's file went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Health {
    /// All is well.
    #[default]
    Ok,
    /// Another writer held the lock for too long.
    Busy,
    /// The store's file was damaged, or something of it is missing. Typing goes on with what could be read.
    Damaged,
    /// The disk is full.
    DiskFull,
    /// The disk or the store's file cannot be written.
    ReadOnly,
    /// A later version of Yinzi has taken the store over.
    NewerVersion,
    /// Any other failure.
    Failed,
}

/// A store's condition. Nothing in it quotes the user's text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Status {
    /// The present trouble. Once damage was found it is `Damaged` in place of `Ok`, until the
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

/// Damage that was dealt with.
#[derive(Clone)]
pub struct Damage {
    pub message: String,
    pub set_aside: Option<PathBuf>,
}

/// A failure, classed as the status reports it.
#[derive(Clone, Debug)]
pub struct Trouble {
    pub health: Health,
    pub error: Error,
    /// Whether it is a lock that is worth waiting for.
    pub may_pass: bool,
}

pub type Attempt<T> = Result<T, Trouble>;

/// `None` in place of damage; any other trouble stays an error.
pub fn unless_damaged<T>(outcome: Result<T, impl Into<Trouble>>) -> Attempt<Option<T>> {
    match outcome.map_err(Into::into) {
        Err(trouble) if trouble.health == Health::Damaged => Ok(None),
        outcome => outcome.map(Some),
    }
}

impl Trouble {
    pub fn new(health: Health, message: impl Into<String>) -> Self {
        let kind = match health {
            Health::Damaged => ErrorKind::Corrupt,
            Health::NewerVersion => ErrorKind::NewerVersion,
            _ => ErrorKind::Io,
        };
        Self { health, error: Error::new(kind, message), may_pass: false }
    }

    pub fn busy() -> Self {
        let message = "another writer holds the user store's lock";
        Self { may_pass: true, ..Self::new(Health::Busy, message) }
    }

    pub fn damaged() -> Self {
        Self::new(Health::Damaged, "the user store is damaged")
    }

    pub fn disk_full() -> Self {
        Self::new(Health::DiskFull, "the disk is full, or a limit on its use is reached")
    }

    pub fn read_only() -> Self {
        Self::new(Health::ReadOnly, "the user store or its folder cannot be written")
    }

    pub fn foreign() -> Self {
        Error::invalid("not a Yinzi user store; it was left as it is").into()
    }

    /// Whether it fails the opening of a store. Any other trouble leaves one that works in memory.
    pub fn is_refusal(&self) -> bool {
        use ErrorKind::*;
        matches!(self.error.kind(), NewerVersion | InvalidArgument | OutOfMemory)
    }

    pub fn in_file(&self, path: &Path) -> Self {
        Self { error: self.error.clone().in_file(path), ..*self }
    }
}

impl From<Error> for Trouble {
    fn from(error: Error) -> Self {
        let is_newer = error.kind() == ErrorKind::NewerVersion;
        let health = if is_newer { Health::NewerVersion } else { Health::Failed };
        Self { health, error, may_pass: false }
    }
}

impl From<io::Error> for Trouble {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::*;
        let health = match error.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => return Self::disk_full(),
            ReadOnlyFilesystem | PermissionDenied => Health::ReadOnly,
            _ => Health::Failed,
        };
        Self::new(health, format!("the user store cannot be written: {error}"))
    }
}

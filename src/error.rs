//! The one error type. Messages name causes, files and lines, and never quote typed text.

use std::fmt::Display;
use std::io;
use std::path::Path;

/// The result of anything in Yinzi that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong, for programs to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An unknown option, a value out of its range, or a key that cannot be typed.
    InvalidArgument,
    /// Text that is not valid in its encoding.
    InvalidUtf8,
    /// An index past the end of a list.
    OutOfRange,
    /// A file that does not exist.
    NotFound,
    /// Any other failure to read or write.
    Io,
    /// A file that ends early.
    Truncated,
    /// A file that is damaged, or of another kind.
    Corrupt,
    /// A file written by a later version of Yinzi.
    NewerVersion,
    /// A text file with a line that cannot be understood.
    Parse,
    /// Input past a stated limit.
    LimitExceeded,
    /// A feature left out of this build.
    Unsupported,
    /// The progress callback asked to stop.
    Cancelled,
    /// The work needs more memory than the process can have.
    OutOfMemory,
}

/// An error: its kind, and a message for people.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    /// An error of the given kind.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// A failure to read or write `path`.
    pub fn io(path: &Path, error: io::Error) -> Self {
        let kind = match error.kind() {
            io::ErrorKind::NotFound => ErrorKind::NotFound,
            io::ErrorKind::UnexpectedEof => ErrorKind::Truncated,
            io::ErrorKind::OutOfMemory => ErrorKind::OutOfMemory,
            _ => ErrorKind::Io,
        };
        Self::new(kind, error.to_string()).in_file(path)
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }

    pub(crate) fn corrupt(what: impl Display) -> Self {
        Self::new(ErrorKind::Corrupt, format!("the file is damaged ({what}); get a fresh copy"))
    }

    /// Puts the file's name before the message.
    #[must_use]
    pub fn in_file(self, path: &Path) -> Self {
        Self::new(self.kind, format!("{}: {}", path.display(), self.message))
    }

    /// Puts the file's name and a line number, counted from 1, before the message.
    #[must_use]
    pub fn at_line(self, path: &Path, line: usize) -> Self {
        Self::new(self.kind, format!("{}:{line}: {}", path.display(), self.message))
    }
}

//! Status codes and the last error message.

use super::strings::{Lent, c_string};
use crate::{Error, ErrorKind};
use std::cell::RefCell;
use std::ffi::CString;

/// `YINZI_OK`, or what went wrong. Later versions may add codes.
pub type YinziStatus = i32;

/// Success.
pub const YINZI_OK: YinziStatus = 0;
/// A pointer that must not be NULL was.
pub const YINZI_NULL_ARGUMENT: YinziStatus = 1;
/// A string or a text file is not valid in its encoding.
pub const YINZI_INVALID_UTF8: YinziStatus = 2;
/// An unknown option, a value outside its range, or a key that cannot be typed.
pub const YINZI_INVALID_ARGUMENT: YinziStatus = 3;
/// An index or a position past the end.
pub const YINZI_OUT_OF_RANGE: YinziStatus = 4;
/// A file does not exist.
pub const YINZI_NOT_FOUND: YinziStatus = 5;
/// Any other failure to read or write.
pub const YINZI_IO: YinziStatus = 6;
/// A file ends early.
pub const YINZI_TRUNCATED: YinziStatus = 7;
/// A file is damaged, or of another kind.
pub const YINZI_CORRUPT: YinziStatus = 8;
/// A file was written by a later version of Yinzi.
pub const YINZI_NEWER_VERSION: YinziStatus = 9;
/// A text file has a line that cannot be understood.
pub const YINZI_PARSE: YinziStatus = 10;
/// Input past a stated limit.
pub const YINZI_LIMIT_EXCEEDED: YinziStatus = 11;
/// The feature was left out of this build.
pub const YINZI_UNSUPPORTED: YinziStatus = 12;
/// The progress callback asked to stop.
pub const YINZI_CANCELLED: YinziStatus = 13;
/// A bug in Yinzi. A composer that meets one drops its input.
pub const YINZI_INTERNAL: YinziStatus = 14;
/// The work needs more memory than the process can have. The host and its handles are unharmed.
pub const YINZI_OUT_OF_MEMORY: YinziStatus = 15;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// A failed call.
pub(super) struct Failure {
    status: YinziStatus,
    message: String,
}

impl Failure {
    #[cold]
    pub(super) fn new(status: YinziStatus, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub(super) fn no(item: &str, index: usize) -> Self {
        Self::new(YINZI_OUT_OF_RANGE, format!("there is no {item} {index}"))
    }

    /// Makes this the thread's last error.
    #[cold]
    pub(super) fn report(self) -> YinziStatus {
        // A thread that is ending may have dropped its message already.
        let _ = LAST_ERROR.try_with(|last| last.replace(c_string(self.message)));
        self.status
    }
}

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Self {
        Self::new(status_of(error.kind()), error.to_string())
    }
}

fn status_of(kind: ErrorKind) -> YinziStatus {
    match kind {
        ErrorKind::InvalidArgument => YINZI_INVALID_ARGUMENT,
        ErrorKind::InvalidUtf8 => YINZI_INVALID_UTF8,
        ErrorKind::OutOfRange => YINZI_OUT_OF_RANGE,
        ErrorKind::NotFound => YINZI_NOT_FOUND,
        ErrorKind::Io => YINZI_IO,
        ErrorKind::Truncated => YINZI_TRUNCATED,
        ErrorKind::Corrupt => YINZI_CORRUPT,
        ErrorKind::NewerVersion => YINZI_NEWER_VERSION,
        ErrorKind::Parse => YINZI_PARSE,
        ErrorKind::LimitExceeded => YINZI_LIMIT_EXCEEDED,
        ErrorKind::Unsupported => YINZI_UNSUPPORTED,
        ErrorKind::Cancelled => YINZI_CANCELLED,
        ErrorKind::OutOfMemory => YINZI_OUT_OF_MEMORY,
    }
}

/// The message of the last call that failed on this thread, or "". It never holds typed text.
///
/// The string lasts until this thread's next failure. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_last_error() -> Lent {
    LAST_ERROR.try_with(|last| Lent::from(last.borrow().as_c_str())).unwrap_or(c"".into())
}

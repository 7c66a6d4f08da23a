//! The lock on Windows: being the one who has the lock's file open for writing.
//!
//! The system closes it when a process dies, and nothing forks, so no lock is ever abandoned. The
//! file stays, because opening one that is being deleted fails just as in a read-only folder.

use crate::store::disk::files::{self, private};
use crate::store::status::{Attempt, Trouble};
use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;

const FILE_SHARE_READ: u32 = 1;
const ERROR_SHARING_VIOLATION: i32 = 32;

pub struct Lock {
    _file: File,
}

impl Lock {
    /// Takes the lock of the store at `store`, without waiting.
    pub fn take(store: &Path) -> Attempt<Self> {
        let path = files::lock_of(store);
        // A backup or a virus scanner may read the file meanwhile.
        match private().create(true).share_mode(FILE_SHARE_READ).open(path) {
            Ok(file) => Ok(Self { _file: file }),
            Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => {
                Err(Trouble::busy())
            }
            Err(error) => Err(error.into()),
        }
    }
}

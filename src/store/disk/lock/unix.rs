//! The lock on Unix: `flock` on a file that is there only while it is held.

use crate::store::disk::files::{self, private};
use crate::store::status::{Attempt, Trouble};
use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// A lock this old has no owner: it went to a child that one thread forked while another held it,
/// or the system has no locks and could not release it. A writer that is only slow still has
/// SQLite's.
const ABANDONED_AFTER: Duration = Duration::from_secs(30);

type TryLock = fn(&File) -> Result<(), TryLockError>;

pub struct Lock {
    file: File,
    path: PathBuf,
}

impl Lock {
    /// Takes the lock of the store at `store`, without waiting.
    pub fn take(store: &Path) -> Attempt<Self> {
        Self::take_with(store, File::try_lock)
    }

    fn take_with(store: &Path, try_lock: TryLock) -> Attempt<Self> {
        let path = files::lock_of(store);
        let Some(file) = open_locked(&path, try_lock)? else {
            if fs::metadata(&path).is_ok_and(|about| is_abandoned(&about)) {
                files::remove_if_present(&path)?;
            }
            return Err(Trouble::busy());
        };
        let lock = Self { file, path };
        // Its last owner may have removed the file since we opened it.
        if lock.is_in_place() { Ok(lock) } else { Err(Trouble::busy()) }
    }

    fn is_in_place(&self) -> bool {
        let identity = |about: Metadata| (about.dev(), about.ino());
        let named = fs::metadata(&self.path).map(identity);
        self.file.metadata().is_ok_and(|own| named.is_ok_and(|named| named == identity(own)))
    }
}

/// The lock's file, unless someone else has it.
fn open_locked(path: &Path, try_lock: TryLock) -> io::Result<Option<File>> {
    match private().create_new(true).open(path) {
        Ok(file) if matches!(try_lock(&file), Err(TryLockError::WouldBlock)) => return Ok(None),
        // Where there are no locks, the one who made the file has it until it is removed.
        Ok(file) => return Ok(Some(file)),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
        Err(error) => return Err(error),
    }
    match private().open(path) {
        Ok(file) if try_lock(&file).is_ok() => {
            let _ = file.set_modified(SystemTime::now());
            Ok(Some(file))
        }
        Ok(_) => Ok(None),
        // It has just been released, or is another user's.
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied) => {
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

/// A file with something in it is not ours to remove.
fn is_abandoned(about: &Metadata) -> bool {
    // The clock may have been set back.
    let age = about.modified().map(|it| it.elapsed().unwrap_or_else(|ahead| ahead.duration()));
    about.len() == 0 && age.is_ok_and(|age| age > ABANDONED_AFTER)
}

impl Drop for Lock {
    fn drop(&mut self) {
        if self.is_in_place() && self.file.metadata().is_ok_and(|it| it.len() == 0) {
            let _ = fs::remove_file(&self.path);
        }
        // Closing is not enough if another thread has forked meanwhile.
        let _ = self.file.unlock();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_holds_the_lock_whether_or_not_the_system_has_locks() {
        let unsupported = |_: &File| Err(TryLockError::Error(ErrorKind::Unsupported.into()));
        for try_lock in [File::try_lock, unsupported] {
            let folder = tempfile::tempdir().unwrap();
            let take = || Lock::take_with(&folder.path().join("user.db"), try_lock).ok();
            let first = take().unwrap();
            assert!(take().is_none());
            let _in_a_forked_child = first.file.try_clone().unwrap();
            drop(first);
            assert_eq!(folder.path().read_dir().unwrap().count(), 0);

            let abandoned = take().unwrap();
            abandoned.file.set_modified(SystemTime::now() - 2 * ABANDONED_AFTER).unwrap();
            let _successor = take().or_else(take).unwrap();
            drop(abandoned);
            assert!(take().is_none());
        }
    }
}

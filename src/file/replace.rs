//! Renaming a file over one that somebody has open.

use std::path::Path;
use std::{fs, io};

/// Gives the file `new` the name `path`. Whoever has the old file open or mapped keeps its bytes.
pub(super) fn replace(new: &Path, path: &Path) -> io::Result<()> {
    match fs::rename(new, path) {
        #[cfg(windows)]
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied && path.is_file() => {
            replace_in_two_steps(new, path)
        }
        outcome => outcome,
    }
}

/// Windows may refuse to replace a file that is in use, but still lets it be renamed.
#[cfg(windows)]
fn replace_in_two_steps(new: &Path, path: &Path) -> io::Result<()> {
    use std::os::windows::fs::OpenOptionsExt;
    const DELETE: u32 = 0x0001_0000;
    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;

    let old = new.with_added_extension("old");
    fs::rename(path, &old)?;
    fs::rename(new, path).inspect_err(|_| drop(fs::rename(&old, path)))?;
    if fs::remove_file(&old).is_err() {
        // A mapped file cannot be deleted now, but can be marked to go when it is last closed.
        let mut marking = fs::OpenOptions::new();
        let _ = marking.access_mode(DELETE).custom_flags(FILE_FLAG_DELETE_ON_CLOSE).open(&old);
    }
    Ok(())
}

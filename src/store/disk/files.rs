//! The store's file as a whole: finding it, replacing it, and setting a damaged one aside.

use crate::{Error, Result};
use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

/// SQLite's files beside a database: a write-ahead log with its map, and a rollback journal.
pub const LOG: &str = "-wal";
pub const SHARED_MAP: &str = "-shm";
const JOURNAL: &str = "-journal";
/// A new file has this name until it is whole.
const UNFINISHED: &str = "-unfinished";

/// The absolute path of the file that `path` names or would name. SQLite takes that for neither a
/// URI nor `:memory:`, and the host may change its directory.
pub fn resolve(path: &Path) -> Result<PathBuf> {
    follow(path).map_err(|error| Error::io(path, error))
}

fn follow(path: &Path) -> io::Result<PathBuf> {
    match fs::canonicalize(path) {
        Ok(found) if found.is_file() => Ok(found),
        Ok(_) => Err(io::Error::other("not a regular file")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let path = std::path::absolute(path)?;
            let (folder, name) = path.parent().zip(path.file_name()).ok_or(error)?;
            let folder = fs::canonicalize(folder)?;
            match fs::read_link(folder.join(name)) {
                Ok(target) => follow(&folder.join(target)),
                Err(_) => Ok(folder.join(name)),
            }
        }
        Err(error) => Err(error),
    }
}

/// A file that is to take the store's place. It is removed unless it does.
pub struct Successor {
    pub path: PathBuf,
}

impl Successor {
    pub fn create(store: &Path) -> io::Result<Self> {
        remove_unfinished(store)?;
        let successor = Self { path: with_suffix(store, UNFINISHED) };
        private().create_new(true).open(&successor.path)?;
        // The user's store stays theirs when root repairs it.
        #[cfg(unix)]
        if let Ok(old) = fs::metadata(store) {
            use std::os::unix::fs::{MetadataExt, chown};
            let _ = chown(&successor.path, Some(old.uid()), Some(old.gid()));
        }
        Ok(successor)
    }

    /// Puts it in place in one step, which a power cut does not undo.
    pub fn install(self, store: &Path) -> io::Result<()> {
        private().open(&self.path)?.sync_all()?;
        fs::rename(&self.path, store)?;
        // Not every system can open or sync a folder.
        let _ = File::open(folder_of(store)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Drop for Successor {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// Removes a successor whose writer was killed.
pub fn remove_unfinished(store: &Path) -> io::Result<()> {
    remove_if_present(&with_suffix(store, UNFINISHED))
}

/// Whether SQLite would apply another file to one that has the store's name.
pub fn has_journals(store: &Path) -> bool {
    [LOG, JOURNAL].iter().any(|suffix| with_suffix(store, suffix).exists())
}

/// Moves the journals to a name that is not taken, and returns it. The file itself gets that name
/// as a second one if `with_file`, so that there is no moment with no store.
pub fn set_aside(store: &Path, with_file: bool) -> io::Result<PathBuf> {
    let mut names = (1..).map(|number| with_suffix(store, &format!(".damaged-{number}")));
    let aside = names.find(|name| !name.exists() && !has_journals(name)).unwrap_or_default();
    if with_file {
        fs::hard_link(store, &aside).or_else(|_| fs::copy(store, &aside).map(drop))?;
        restrict(&aside);
    }
    for suffix in [LOG, SHARED_MAP, JOURNAL] {
        ignore_absence(fs::rename(with_suffix(store, suffix), with_suffix(&aside, suffix)))?;
    }
    Ok(aside)
}

pub fn lock_of(store: &Path) -> PathBuf {
    with_suffix(store, "-lock")
}

pub fn folder_of(store: &Path) -> &Path {
    store.parent().unwrap_or(Path::new("."))
}

pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

pub fn remove_if_present(path: &Path) -> io::Result<()> {
    ignore_absence(fs::remove_file(path))
}

fn ignore_absence(result: io::Result<()>) -> io::Result<()> {
    result
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// Opens for writing, and creates for the owner only.
pub fn private() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// Takes other users' access from a file that was copied or restored with it.
#[cfg(unix)]
pub fn restrict(path: &Path) {
    use std::os::unix::fs::PermissionsExt;
    if let Some(mode) = fs::metadata(path).ok().map(|it| it.permissions().mode())
        && mode & 0o077 != 0
    {
        // On a read-only disk this fails, and the store is still worth reading.
        let _ = fs::set_permissions(path, fs::Permissions::from_mode(mode & 0o700));
    }
}

#[cfg(not(unix))]
pub fn restrict(_path: &Path) {}

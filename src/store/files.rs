//! The files of a store: the database, its journals, the index of added words and locks.

use super::status::{Attempt, Trouble};
use crate::{Error, Result};
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

const INDEX: &str = "-words.";
const JOURNALS: [&str; 3] = ["-wal", "-shm", "-journal"];

/// Tells a file from another that later takes its name.
pub type Identity = Option<(u64, u64)>;

/// Jobs that one thread of one process does at a time. Commits take neither lock.
#[derive(Clone, Copy)]
pub enum Lock {
    /// Changing the added words.
    Index,
    /// Setting the database aside.
    Recovery,
}

#[derive(Clone)]
pub struct Files {
    /// Absolute, so that SQLite takes it for neither a URI nor `:memory:`, and the host may
    /// change its directory.
    pub database: PathBuf,
}

impl Files {
    pub fn at(path: &Path) -> Result<Self> {
        let resolve = || match fs::canonicalize(path) {
            Ok(found) if found.is_file() => Ok(found),
            Ok(_) => Err(io::Error::other("not a regular file")),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let path = std::path::absolute(path)?;
                let (folder, name) = path.parent().zip(path.file_name()).ok_or(error)?;
                Ok(fs::canonicalize(folder)?.join(name))
            }
            Err(error) => Err(error),
        };
        Ok(Self { database: resolve().map_err(|error| Error::io(path, error))? })
    }

    pub fn log(&self) -> PathBuf {
        with_suffix(&self.database, JOURNALS[0])
    }

    pub fn log_bytes(&self) -> u64 {
        self.log().metadata().map_or(0, |log| log.len())
    }

    pub fn index(&self, number: i64) -> PathBuf {
        with_suffix(&self.database, &format!("{INDEX}{number}"))
    }

    /// Creates the database's file, so that SQLite and its journals take its permissions.
    /// Returns whether it is new.
    pub fn create(&self) -> io::Result<bool> {
        // Closing a file drops every lock that the process has on it, so no other thread may
        // give it to SQLite before it is closed here.
        static CREATING: Mutex<()> = Mutex::new(());
        let _guard = CREATING.lock();
        match private().create_new(true).open(&self.database) {
            Ok(_) => Ok(true),
            Err(_) if self.database.exists() => Ok(false),
            Err(error) => Err(error),
        }
    }

    pub fn identity(&self) -> Identity {
        let metadata = fs::metadata(&self.database).ok()?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            Some((metadata.dev(), metadata.ino()))
        }
        // Elsewhere an open database cannot be moved.
        #[cfg(not(unix))]
        metadata.is_file().then_some((0, 0))
    }

    /// Takes other users' access from files that were copied or restored with it.
    pub fn restrict(&self, index: i64) {
        let journals = JOURNALS.map(|suffix| with_suffix(&self.database, suffix));
        journals.iter().chain([&self.database, &self.index(index)]).for_each(|path| restrict(path));
    }

    /// Takes a lock until the returned file is closed.
    pub fn try_lock(&self, lock: Lock) -> Attempt<File> {
        let suffix = match lock {
            Lock::Index => "-words.lock",
            Lock::Recovery => "-lock",
        };
        let file = private().create(true).open(with_suffix(&self.database, suffix))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(Trouble::busy()),
            Err(TryLockError::Error(error)) if error.kind() != io::ErrorKind::Unsupported => {
                Err(error.into())
            }
            _ => Ok(file),
        }
    }

    /// Writes an index to the disk. Nobody reads it until the database names it.
    pub fn write_index(&self, number: i64, bytes: &[u8]) -> io::Result<()> {
        let path = self.index(number);
        remove_if_present(&path)?;
        let mut file = private().create_new(true).open(&path)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        #[cfg(unix)]
        File::open(self.folder())?.sync_all()?;
        Ok(())
    }

    /// The numbers of the indexes on the disk, lowest first.
    pub fn indexes(&self) -> io::Result<Vec<i64>> {
        let mut numbers = Vec::new();
        for entry in fs::read_dir(self.folder())? {
            let path = entry?.path();
            let number = path.extension().and_then(|number| number.to_str()?.parse().ok());
            numbers.extend(number.filter(|&number| self.index(number) == path));
        }
        numbers.sort_unstable();
        Ok(numbers)
    }

    /// Removes indexes that were replaced, or left by an import that was killed.
    pub fn remove_indexes_but(&self, kept: i64) -> io::Result<()> {
        let mut others = self.indexes()?.into_iter().filter(|&number| number != kept);
        others.try_for_each(|number| remove_if_present(&self.index(number)))
    }

    fn folder(&self) -> &Path {
        self.database.parent().unwrap_or(Path::new("."))
    }
}

/// Moves a damaged file and its journals to a name that is not taken, and returns that.
pub fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let mut names = (1..).map(|number| with_suffix(path, &format!(".damaged-{number}")));
    let aside = names.find(|name| !name.exists()).unwrap_or_default();
    // The journals go first, or a new database could find them.
    for suffix in JOURNALS.into_iter().chain([""]) {
        let target = with_suffix(&aside, suffix);
        ignore_absence(fs::rename(with_suffix(path, suffix), &target))?;
        restrict(&target);
    }
    Ok(aside)
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn remove_if_present(path: &Path) -> io::Result<()> {
    ignore_absence(fs::remove_file(path))
}

fn ignore_absence(result: io::Result<()>) -> io::Result<()> {
    result
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn private() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

#[cfg(unix)]
fn restrict(path: &Path) {
    use std::os::unix::fs::PermissionsExt;
    if let Some(mode) = fs::metadata(path).ok().map(|it| it.permissions().mode())
        && mode & 0o077 != 0
    {
        // On a read-only disk this fails, and the store is still worth reading.
        let _ = fs::set_permissions(path, fs::Permissions::from_mode(mode & 0o700));
    }
}

#[cfg(not(unix))]
fn restrict(_path: &Path) {}

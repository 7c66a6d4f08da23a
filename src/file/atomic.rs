//! Writing a file all at once.

use crate::{Error, Result};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Checks, before a long job, that its result can be written to `path` and would replace none of
/// its `inputs`. Returns the folder that `path` is in.
pub fn check_output<'a>(path: &'a Path, inputs: &[PathBuf]) -> Result<&'a Path> {
    let real = path.canonicalize().ok();
    if real.is_some() && inputs.iter().any(|input| input.canonicalize().ok() == real) {
        return Err(Error::invalid("the output would replace an input").in_file(path));
    }
    if path.is_dir() {
        return Err(Error::invalid("the output is a folder").in_file(path));
    }
    tempfile::tempfile_in(folder_of(path)).map_err(|error| Error::io(path, error))?;
    Ok(folder_of(path))
}

/// Writes a sibling of `path` and renames it, so a host that has the old file mapped is unharmed
/// and a failure leaves nothing behind. A `private` file is readable by its owner only.
pub fn write_atomically(
    path: &Path,
    private: bool,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let attempt = || -> io::Result<()> {
        let mut builder = tempfile::Builder::new();
        if !private {
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        }
        let file = builder.prefix(".yinzi").tempfile_in(folder_of(path))?;
        let mut writer = BufWriter::new(file);
        write(&mut writer)?;
        let file = writer.into_inner()?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    attempt().map_err(|error| Error::io(path, error))
}

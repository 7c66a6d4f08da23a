//! Writing a file all at once.

use super::replace::replace;
use crate::{Error, Result};
use std::fs::File;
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
        // tempfile's own creating and renaming fail on Windows for a long path or an open file.
        let file = tempfile::Builder::new()
            .prefix(".yinzi")
            .make_in(folder_of(path), |sibling| create(sibling, private))?;
        let mut writer = BufWriter::new(file);
        write(&mut writer)?;
        let (file, mut sibling) = writer.into_inner()?.into_parts();
        file.sync_all()?;
        drop(file);
        replace(&sibling, path)?;
        sibling.disable_cleanup(true);
        Ok(())
    };
    attempt().map_err(|error| Error::io(path, error))
}

#[cfg_attr(not(unix), expect(unused_variables, reason = "a file takes its folder's permissions"))]
fn create(path: &Path, private: bool) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if private { 0o600 } else { 0o666 });
    options.write(true).create_new(true).open(path)
}

//! Takes the word list out of a zip archive, as Gboard exports it or as someone packed it.

use crate::Result;
use std::path::Path;

pub fn recognises(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

/// The name and the contents of the archive's one file, or else of its `dictionary.txt`.
#[cfg(feature = "compression")]
pub fn extract(bytes: &[u8], path: &Path) -> Result<(String, Vec<u8>)> {
    use crate::{Error, ErrorKind, memory};

    /// An archive's index takes up to this many times its own size in memory.
    const INDEX_GROWTH: usize = 8;
    /// Excel's and OpenDocument's files are zip archives that hold one of these.
    const OFFICE_PARTS: [&str; 2] = ["[Content_Types].xml", "META-INF/manifest.xml"];

    let refuse = |kind, message: &str| Error::new(kind, message).in_file(path);
    let unreadable = |error| {
        let message = format!("this zip archive cannot be read ({error}); unpack it first");
        refuse(ErrorKind::Corrupt, &message)
    };
    memory::ensure(bytes.len().saturating_mul(INDEX_GROWTH))?;
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(bytes)).map_err(unreadable)?;
    let names = (0..archive.len()).filter_map(|at| Some((at, archive.name_for_index(at)?.ok()?)));
    let mut files = Vec::new();
    for (index, name) in names {
        if OFFICE_PARTS.contains(&&*name) {
            let message = "this is a spreadsheet or an office document; save it as CSV or text";
            return Err(refuse(ErrorKind::Parse, message));
        }
        // Folders have no last part, and macOS adds hidden files.
        let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
        if !name.is_empty() && !name.starts_with('.') {
            files.push((index, name.replace(char::is_control, "")));
        }
    }
    let count = files.len();
    files.retain(|(_, name)| count == 1 || name == "dictionary.txt");
    let Ok([(index, name)]) = <[_; 1]>::try_from(files) else {
        let message = format!("this zip archive has {count} files; unpack it and import each list");
        return Err(refuse(ErrorKind::Parse, &message));
    };
    let contents = super::limits::read_whole(archive.by_index(index).map_err(unreadable)?, path)?;
    Ok((name, contents))
}

#[cfg(not(feature = "compression"))]
pub fn extract(_: &[u8], path: &Path) -> Result<(String, Vec<u8>)> {
    crate::text::check_compression().map(|()| Default::default()).map_err(|it| it.in_file(path))
}

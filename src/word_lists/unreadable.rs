//! Names the binary files that are not read, and what to import in their place.

use crate::{Error, ErrorKind, Result};
use std::path::Path;

struct Binary {
    signatures: &'static [&'static [u8]],
    extensions: &'static [&'static str],
    what: &'static str,
    advice: &'static str,
}

const CONVERT: &str = "turn it into text with a converter such as imewlconverter (深蓝词库转换)";

const BINARIES: [Binary; 12] = [
    Binary {
        signatures: &[b"mschxudp", b"\x55\xAA\x88\x81", b"imscwubi"],
        extensions: &["lex"],
        what: "a binary dictionary of Microsoft's input method, which has no text export",
        advice: CONVERT,
    },
    Binary {
        signatures: &[b"SGPU"],
        extensions: &[],
        what: "Sogou's binary backup",
        advice: "export the words as text (文本词库) if Sogou's settings offer that, or else turn \
                 it into text with a converter such as imewlconverter (深蓝词库转换)",
    },
    Binary {
        signatures: &[b"biptbdsw"],
        extensions: &["bdict", "bcd"],
        what: "a binary dictionary of Baidu's input method",
        advice: "export the words from Baidu as text (.txt), or turn it into text with a converter \
                 such as imewlconverter (深蓝词库转换)",
    },
    Binary {
        signatures: &[b"\x09\xA6\x1E\x7D"],
        extensions: &["qpyd"],
        what: "a binary dictionary of QQ Pinyin",
        advice: "get its .qcel form, export the words from QQ Pinyin as text (.txt), or turn it \
                 into text with a converter such as imewlconverter (深蓝词库转换)",
    },
    Binary {
        signatures: &[],
        extensions: &["uwl"],
        what: "a binary dictionary of Ziguang Pinyin",
        advice: CONVERT,
    },
    // Older backups of Sogou and Microsoft have no signature that we know of.
    Binary {
        signatures: &[],
        extensions: &["bin", "dat"],
        what: "a binary file, perhaps an input method's backup",
        advice: "export the words as text, or turn it into text with a converter such as \
                 imewlconverter (深蓝词库转换)",
    },
    Binary {
        signatures: &[b"\x00\x0F\xC6\x13"],
        extensions: &[],
        what: "libime's binary form",
        advice: "turn it into text with `libime_pinyindict -d`",
    },
    Binary {
        signatures: &[b"Rime::"],
        extensions: &[],
        what: "a binary table that Rime compiled",
        advice: "import the .dict.yaml that it was made from",
    },
    Binary {
        signatures: &[],
        extensions: &["ldb"],
        what: "part of a binary database, such as Rime's user dictionary",
        advice: "import the .userdb.txt that Rime's sync writes",
    },
    Binary {
        signatures: &[b"SQLite format 3\0"],
        extensions: &[],
        what: "a binary SQLite database",
        advice: "if it is a Yinzi store, import what `yinzi user export` writes from it",
    },
    Binary {
        signatures: &[b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"],
        extensions: &[],
        what: "a binary spreadsheet or office document",
        advice: "save it as CSV or text",
    },
    Binary {
        signatures: &[b"PK\x03\x04", b"Rar!\x1A", b"7z\xBC\xAF\x27\x1C"],
        extensions: &["tar"],
        what: "an archive",
        advice: "unpack it first",
    },
];

fn refuse(binary: Option<&Binary>) -> Result<()> {
    let Some(Binary { what, advice, .. }) = binary else { return Ok(()) };
    Err(Error::new(ErrorKind::Parse, format!("this is {what}; {advice}")))
}

/// Fails if a file's first bytes are those of a known binary format.
pub fn check_signature(head: &[u8]) -> Result<()> {
    refuse(BINARIES.iter().find(|it| it.signatures.iter().any(|start| head.starts_with(start))))
}

/// Fails if the name of a file that is not text says what it is.
pub fn check_name(path: &Path) -> Result<()> {
    let extension = path.extension().unwrap_or_default();
    let has_it = |it: &&Binary| it.extensions.iter().any(|it| extension.eq_ignore_ascii_case(it));
    refuse(BINARIES.iter().find(has_it))
}

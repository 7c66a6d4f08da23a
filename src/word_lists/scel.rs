//! Sogou's `.scel`: a header, a table of syllables, groups of homophones, and phrases.
//!
//! Numbers are little-endian and text is UTF-16. A word's trailing bytes have no agreed meaning, so
//! all words weigh the same. The list of banned words that may end the file is not read.

use super::rows::Rows;
use crate::lexicon::MAX_WORD_CHARS;
use crate::{Error, ErrorKind, Result};

const PHRASE_COUNT: usize = 0x5C;
const GROUP_COUNT: usize = 0x120;
const SYLLABLE_TABLE: usize = 0x1540;

pub fn recognises(head: &[u8]) -> bool {
    matches!(head, [0x40, 0x15, 0, 0, _, _, b'S', 1, ..])
}

struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    fn at(bytes: &'a [u8], offset: usize) -> Result<Self> {
        let mut cursor = Self(bytes);
        cursor.bytes(offset).map(|_| cursor)
    }

    fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        let early = || Error::new(ErrorKind::Truncated, "the file ends early; get a fresh copy");
        self.0.split_off(..count).ok_or_else(early)
    }

    fn number(&mut self, size: usize) -> Result<usize> {
        Ok(self.bytes(size)?.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// Bytes that follow their length.
    fn field(&mut self) -> Result<&'a [u8]> {
        let length = self.number(2)?;
        self.bytes(length)
    }

    fn text(&mut self) -> Result<String> {
        let text = encoding_rs::UTF_16LE.decode_without_bom_handling(self.field()?).0;
        Ok(text.trim_end_matches('\0').to_owned())
    }
}

struct Syllables(Vec<String>);

impl Syllables {
    fn read(cursor: &mut Cursor) -> Result<Self> {
        let count = cursor.number(4)?;
        let mut spellings = Vec::new();
        for _ in 0..count {
            cursor.number(2)?;
            let spelling = cursor.text()?;
            if spelling.len() > 16 || spellings.len() > usize::from(u16::MAX) {
                return Err(Error::corrupt("the syllable table"));
            }
            spellings.push(spelling);
        }
        // The places after the table stand for the Latin letters.
        if count > 0 && !spellings.iter().any(|spelling| spelling == "Z") {
            spellings.extend(('A'..='Z').map(String::from));
        }
        Ok(Self(spellings))
    }

    /// A file without a table gives no pinyin, and the model reads its words.
    fn spell(&self, places: &[u8]) -> Option<String> {
        if self.0.is_empty() || places.len() > 2 * MAX_WORD_CHARS {
            return self.0.is_empty().then(String::new);
        }
        let places = places.as_chunks().0.iter().map(|&pair| usize::from(u16::from_le_bytes(pair)));
        let spellings: Option<Vec<_>> =
            places.map(|at| self.0.get(at).map(String::as_str)).collect();
        Some(spellings?.join(" "))
    }
}

pub fn read(bytes: &[u8], rows: &mut Rows) -> Result<()> {
    if !recognises(bytes) {
        return Err(Error::new(ErrorKind::Parse, "this is not a Sogou .scel file"));
    }
    let mut number = 0;
    let mut take = |text: &str, pinyin: Option<&str>| {
        number += 1;
        match pinyin {
            Some(pinyin) => rows.take(number, text, pinyin, ""),
            None => rows.skip(number, "the word's code is not pinyin"),
        }
        rows.check_size()
    };
    let mut cursor = Cursor::at(bytes, SYLLABLE_TABLE)?;
    let syllables = Syllables::read(&mut cursor)?;
    for _ in 0..Cursor::at(bytes, GROUP_COUNT)?.number(4)? {
        let homophones = cursor.number(2)?;
        let pinyin = syllables.spell(cursor.field()?);
        for _ in 0..homophones {
            take(&cursor.text()?, pinyin.as_deref())?;
            cursor.field()?;
        }
    }
    let mut header = Cursor::at(bytes, PHRASE_COUNT)?;
    let (phrases, offset) = (header.number(4)?, header.number(4)?);
    let mut cursor = Cursor::at(bytes, if phrases > 0 { offset } else { 0 })?;
    for _ in 0..phrases {
        let is_pinyin = cursor.bytes(17)?[2] == 1;
        let pinyin = syllables.spell(cursor.field()?).filter(|_| is_pinyin);
        take(&cursor.text()?, pinyin.as_deref())?;
    }
    Ok(())
}

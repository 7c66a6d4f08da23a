//! Sogou's `.scel` and QQ's `.qcel`: a header, a table of syllables, groups of homophones, and phrases.
//!
//! Numbers are little-endian and text is UTF-16. A word's trailing bytes have no agreed meaning, so
//! all words weigh the same. The list of banned words that may end the file is not read.

use super::rows::Rows;
use crate::lexicon::MAX_WORD_CHARS;
use crate::spelling::Syllable;
use crate::{Error, ErrorKind, Result, sort};

const PHRASE_COUNT: usize = 0x5C;
const GROUP_COUNT: usize = 0x120;
const SYLLABLE_TABLE: usize = 0x1540;
/// The place that stands for a sign, such as the dot in a name.
const SIGN: usize = 482;
const MAX_SPELLING_BYTES: usize = 16;
/// Our syllables that Sogou's usual table lacks.
const UNLISTED: [&str; 12] =
    ["bia", "biang", "cei", "din", "hm", "hng", "len", "m", "n", "ng", "nia", "sei"];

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
            if spelling.len() > MAX_SPELLING_BYTES || spellings.len() > usize::from(u16::MAX) {
                return Err(Error::corrupt("the syllable table"));
            }
            spellings.push(spelling);
        }
        if count == 0 {
            spellings = usual_table();
        }
        // The places after the table stand for the Latin letters.
        if !spellings.iter().any(|spelling| spelling == "Z") {
            spellings.extend(('A'..='Z').map(String::from));
        }
        Ok(Self(spellings))
    }

    fn spell(&self, places: &[u8]) -> Option<String> {
        if places.len() > 2 * MAX_WORD_CHARS {
            return None;
        }
        let places = places.as_chunks().0.iter().map(|&pair| usize::from(u16::from_le_bytes(pair)));
        let spellings: Option<Vec<_>> = places
            .filter(|&at| at != SIGN || at < self.0.len())
            .map(|at| self.0.get(at).map(String::as_str))
            .collect();
        Some(spellings?.join(" "))
    }
}

/// The table that files from Sogou's phone keyboard leave out: the syllables in alphabetical order,
/// with `ue` for üe.
fn usual_table() -> Vec<String> {
    let syllables = (0..Syllable::COUNT).filter_map(Syllable::from_id);
    let listed = syllables.filter(|it| !it.is_letter() && !UNLISTED.contains(&it.as_str()));
    let mut spellings = Vec::from_iter(listed.map(|it| it.as_str().replace("ve", "ue")));
    sort::by(&mut spellings, Ord::cmp);
    spellings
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

#[cfg(test)]
mod tests {
    /// Every place would shift if a syllable that Sogou lacks were added to ours and not unlisted.
    #[test]
    fn the_usual_table_has_sogous_numbering() {
        let table = super::usual_table();
        assert_eq!(table.len(), 413);
        let places = [19, 90, 187, 190, 231, 234, 412].map(|place| table[place].as_str());
        assert_eq!(places, ["bo", "fiao", "lue", "lv", "nue", "nv", "zuo"]);
    }
}

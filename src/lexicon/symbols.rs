//! Emoji and symbols, by the words that name them.

use super::WordKey;
use crate::Result;
use crate::file::{Array, Container, ContainerWriter};

/// An index row is a hash, and below it the offset of a line in this many bits.
const OFFSET_BITS: u32 = 28;
const HASH_BITS: u32 = u64::BITS - OFFSET_BITS;

/// A word and its symbols, which are best first and separated by spaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Naming<'a> {
    /// In Simplified characters or small letters.
    pub word: &'a str,
    /// The symbols that the word is a name of.
    pub named: &'a str,
    /// Those that it is only a keyword of.
    pub related: &'a str,
}

impl<'a> Naming<'a> {
    /// Each symbol, best first, and whether the word is its name.
    pub fn symbols(self) -> impl Iterator<Item = (&'a str, bool)> {
        let named = self.named.split_ascii_whitespace().map(|symbol| (symbol, true));
        named.chain(self.related.split_ascii_whitespace().map(|symbol| (symbol, false)))
    }
}

/// A model's table of symbols.
#[derive(Clone, Default)]
pub struct Symbols {
    /// A line for each [`Naming`], with tabs between its fields.
    lines: Array<u8>,
    /// Sorted rows, by the hash of the word.
    by_word: Array<u64>,
    /// Sorted rows, by the hash of the word's pinyin.
    by_pinyin: Array<u64>,
}

impl Symbols {
    /// The most bytes of words and symbols.
    pub const MAX_BYTES: usize = 1 << OFFSET_BITS;

    /// A table of `namings`, each with its word's pinyin if that is known. Of homophones, the
    /// earlier is found first. `None` if they have more than [`MAX_BYTES`](Self::MAX_BYTES).
    pub fn new<'a>(namings: impl Iterator<Item = (Naming<'a>, Option<String>)>) -> Option<Self> {
        let (mut lines, mut by_word, mut by_pinyin) = (String::new(), Vec::new(), Vec::new());
        for (Naming { word, named, related }, pinyin) in namings {
            let row =
                |text: &str| hash(WordKey::of(text.chars())) << OFFSET_BITS | lines.len() as u64;
            by_word.push(row(word));
            by_pinyin.extend(pinyin.map(|pinyin| row(&pinyin)));
            lines.extend([word, "\t", named, "\t", related, "\n"]);
        }
        by_word.sort_unstable();
        by_pinyin.sort_unstable();
        let (by_word, by_pinyin) = (by_word.into(), by_pinyin.into());
        (lines.len() <= Self::MAX_BYTES).then(|| Self {
            lines: lines.into_bytes().into(),
            by_word,
            by_pinyin,
        })
    }

    /// Adds the table to a model's file.
    pub fn write(&self, writer: &mut ContainerWriter) {
        writer.add("symbols", &self.lines);
        writer.add("symbols.words", &self.by_word);
        writer.add("symbols.pinyin", &self.by_pinyin);
    }

    /// Uses a model's table in place, if it has one. Any contents are safe to use.
    pub fn read(file: &Container) -> Result<Option<Self>> {
        let read = || {
            Ok(Self {
                lines: file.array("symbols")?,
                by_word: file.array("symbols.words")?,
                by_pinyin: file.array("symbols.pinyin")?,
            })
        };
        file.has("symbols").then(read).transpose()
    }

    /// The symbols of a word.
    pub fn of_word(&self, word: WordKey) -> Option<Naming<'_>> {
        self.find(&self.by_word, word).find(|naming| WordKey::of(naming.word.chars()) == word)
    }

    /// The words with this full pinyin, written without spaces.
    pub fn of_pinyin(&self, pinyin: WordKey) -> impl Iterator<Item = Naming<'_>> {
        self.find(&self.by_pinyin, pinyin)
    }

    fn find<'a>(&'a self, index: &'a [u64], key: WordKey) -> impl Iterator<Item = Naming<'a>> {
        let rest = &index[rows_before(index, hash(key))..];
        let rows = rest.iter().take_while(move |&row| row >> OFFSET_BITS == hash(key));
        rows.filter_map(|row| self.line((row % (1 << OFFSET_BITS)) as usize))
    }

    fn line(&self, offset: usize) -> Option<Naming<'_>> {
        // Stopping at a NUL too keeps damage from cutting a C string short.
        let line = self.lines.get(offset..)?.split(|byte| matches!(byte, b'\n' | 0)).next()?;
        let mut fields = str::from_utf8(line).ok()?.split('\t');
        Some(Naming { word: fields.next()?, named: fields.next()?, related: fields.next()? })
    }
}

fn hash(key: WordKey) -> u64 {
    key.bits() >> OFFSET_BITS
}

/// How many rows of `index` have a hash below `hash`.
///
/// Most key presses ask, and a binary search would miss the cache at nearly every step. Hashes are
/// spread evenly, so interpolation comes within a few rows.
fn rows_before(index: &[u64], hash: u64) -> usize {
    const CORRECTIONS: usize = 2;
    const REACH: usize = 8;
    let rows_from = |other: u64| {
        (((i128::from(hash) - i128::from(other)) * index.len() as i128) >> HASH_BITS) as isize
    };
    let mut guess = rows_from(0).unsigned_abs();
    for _ in 0..CORRECTIONS {
        let Some(row) = index.get(guess) else { break };
        guess = guess.saturating_add_signed(rows_from(row >> OFFSET_BITS)).min(index.len());
    }
    let is_before = |row: &&u64| *row >> OFFSET_BITS < hash;
    let near = guess.saturating_sub(REACH)..index.len().min(guess + REACH);
    let count = near.start + index[near.clone()].iter().filter(is_before).count();
    let is_bracketed =
        (count > near.start || count == 0) && (count < near.end || count == index.len());
    if is_bracketed { count } else { index.partition_point(|row| is_before(&row)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn interpolation_agrees_with_counting_however_the_hashes_are_spread() {
        let mut random = fastrand::Rng::with_seed(1);
        for (length, skew) in [(0, 0), (1, 0), (20, 0), (3000, 0), (3000, 1), (3000, 30)] {
            let mut index = Vec::from_iter((0..length).map(|_| random.u64(..) >> skew));
            index.sort_unstable();
            let others = (0..200).map(|_| random.u64(..)).chain([0, u64::MAX]);
            for hash in index.iter().step_by(7).copied().chain(others).map(|it| it >> OFFSET_BITS) {
                let expected = index.iter().filter(|&row| row >> OFFSET_BITS < hash).count();
                assert_eq!(rows_before(&index, hash), expected);
            }
        }
    }
}

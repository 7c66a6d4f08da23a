//! fcitx5's quick phrases: a code, white space, and a text that may be quoted and escaped.

use super::escapes::{unescape, unquote};
use super::limits::MAX_PHRASE_ROW_BYTES;
use super::options::Format;
use super::readings::is_pinyin;
use super::rows::{LineReader, Rows};
use crate::Result;
use crate::learning::Phrase;
use std::path::Path;

/// The format that a file's name stands for.
pub fn named(path: &Path) -> Option<Format> {
    path.extension()?.eq_ignore_ascii_case("mb").then_some(Format::QuickPhrases)
}

pub struct Reader;

impl LineReader for Reader {
    /// These files have no comments.
    fn reads_every_line(&self) -> bool {
        true
    }

    fn max_row_bytes(&self) -> usize {
        MAX_PHRASE_ROW_BYTES
    }

    fn read(&mut self, line: &str, number: usize, rows: &mut Rows) -> Result<()> {
        let Some((code, value)) = line.trim().split_once([' ', '\t']) else {
            return if line.trim().is_empty() {
                Ok(())
            } else {
                rows.skip(number, "the row has no text after its code")
            };
        };
        let value = value.trim_start();
        let text = unquote(value).or_else(|| unescape(value));
        // fcitx5 offers them only after a key of their own, so pinyin keeps its first candidate.
        let phrase = Phrase::new(code, text.as_deref().unwrap_or(value));
        rows.take_phrase(number, Ok(Phrase { place: 1 + u32::from(is_pinyin(code)), ..phrase }))
    }

    fn finish(&mut self, _: &mut Rows) -> Result<Format> {
        Ok(Format::QuickPhrases)
    }
}

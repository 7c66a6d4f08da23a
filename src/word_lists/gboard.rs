//! Gboard's personal dictionary: a shortcut that may be empty, the word, and its language.

use super::options::Format;
use super::readings::is_english;
use super::rows::{LineReader, Rows};
use crate::Result;
use crate::lexicon::is_han;
use crate::text::Splitter;

/// The format that a comment at the top of a file names.
pub fn announced(comment: &str) -> Option<Format> {
    comment.starts_with("# Gboard Dictionary").then_some(Format::Gboard)
}

/// Such as `en-US`.
fn is_language_tag(cell: &str) -> bool {
    matches!(cell.as_bytes(), [b'a'..=b'z', b'a'..=b'z', b'-', b'A'..=b'Z', b'A'..=b'Z'])
}

#[derive(Default)]
pub struct Reader(Splitter);

impl LineReader for Reader {
    fn read(&mut self, line: &str, number: usize, rows: &mut Rows) -> Result<()> {
        let mut cells = self.0.cells(line);
        // An editor may have trimmed away the tab after an empty shortcut.
        if cells.iter().take(2).rposition(|cell| cell.contains(is_han)) == Some(0)
            || cells.get(1).is_some_and(|cell| is_language_tag(cell))
        {
            cells.insert(0, "");
        }
        let [shortcut, text, language] = std::array::from_fn(|at| *cells.get(at).unwrap_or(&""));
        // A word with no language belongs to all of them.
        let is_under = |tag| language.to_ascii_lowercase().starts_with(tag);
        if !(language.is_empty() || is_under("zh") || is_under("en") && is_english(text)) {
            return rows.skip(number, "the word is listed under another language");
        }
        rows.take_with(number, text, "", |readings, word| readings.of_shortcut(word, shortcut))
    }

    fn finish(&mut self, _: &mut Rows) -> Result<Format> {
        Ok(Format::Gboard)
    }
}

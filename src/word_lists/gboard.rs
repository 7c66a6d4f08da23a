//! Gboard's personal dictionary: a shortcut that may be empty, the word, and its language.

use super::options::Format;
use super::rows::{LineReader, Rows};
use crate::Result;
use crate::lexicon::is_han;
use crate::text::Splitter;

/// The format that a comment at the top of a file names.
pub fn announced(comment: &str) -> Option<Format> {
    comment.starts_with("# Gboard Dictionary").then_some(Format::Gboard)
}

#[derive(Default)]
pub struct Reader(Splitter);

impl LineReader for Reader {
    fn read(&mut self, line: &str, number: usize, rows: &mut Rows) -> Result<()> {
        let mut cells = self.0.cells(line);
        // An editor may have trimmed away the tab after an empty shortcut.
        if cells.iter().take(2).rposition(|cell| cell.contains(is_han)) == Some(0) {
            cells.insert(0, "");
        }
        let [shortcut, text, language] = std::array::from_fn(|at| *cells.get(at).unwrap_or(&""));
        // A word with no language belongs to all of them.
        if !language.is_empty() && !language.to_ascii_lowercase().starts_with("zh") {
            return rows.skip(number, "the word is listed under another language");
        }
        rows.take_with(number, text, "", |readings, word| readings.of_shortcut(word, shortcut))
    }

    fn finish(&mut self, _: &mut Rows) -> Result<Format> {
        Ok(Format::Gboard)
    }
}

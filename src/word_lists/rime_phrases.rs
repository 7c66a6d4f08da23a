//! Rime's `custom_phrase.txt`: a text, its code and perhaps a weight, with tabs between.

use super::limits::MAX_PHRASE_ROW_BYTES;
use super::options::Format;
use super::readings::{OrReason, is_english};
use super::rows::{LineReader, Rows};
use super::weights::Weight;
use crate::learning::{MAX_PLACE, Phrase, check_totals};
use crate::lexicon::is_han;
use crate::text::Splitter;
use crate::{Result, memory};

/// After this line, a text may begin with `#`.
pub const END_OF_COMMENTS: &str = "# no comment";

struct Row {
    line: usize,
    weight: f32,
    phrase: Phrase,
}

#[derive(Default)]
pub struct Reader {
    splitter: Splitter,
    is_past_comments: bool,
    /// Their places are known once every weight is.
    rows: Vec<Row>,
    text_bytes: usize,
}

impl Reader {
    fn parse(&mut self, row: &str, line: usize) -> OrReason<Row> {
        let number = |cell: &str| match Weight::parse(cell.split_whitespace().next()?) {
            Some(Weight::Number(number)) => Some(number),
            _ => None,
        };
        let cells = match row.contains('\t') {
            true => Vec::from_iter(row.split('\t')),
            // An editor may have replaced the tabs, but a stray sentence must not pass for a row.
            false => Some(self.splitter.cells(row.trim()))
                .filter(|cells| match cells[..] {
                    [text, _] => text.contains(is_han),
                    [_, _, weight] => number(weight).is_some(),
                    _ => false,
                })
                .unwrap_or_default(),
        };
        let [mut text, mut code, ref rest @ ..] = cells[..] else {
            return Err("the row is not a text and its code with a tab between");
        };
        if !code.is_ascii() && text.is_ascii() {
            std::mem::swap(&mut text, &mut code);
        }
        // Rime gives no weight to a row with text in that column.
        let weight = rest.first().and_then(|cell| number(cell)).unwrap_or_default();
        if weight < 0.0 {
            return Err("the phrase was deleted in Rime");
        }
        // Spaces part a code's syllables, and are not typed.
        let code = String::from_iter(code.split_whitespace().take_while(|it| !it.starts_with('#')));
        let phrase = Phrase::new(&code, text);
        phrase.check().map(|()| Row { line, weight, phrase })
    }
}

impl LineReader for Reader {
    fn reads_every_line(&self) -> bool {
        true
    }

    fn max_row_bytes(&self) -> usize {
        MAX_PHRASE_ROW_BYTES
    }

    fn read(&mut self, line: &str, number: usize, rows: &mut Rows) -> Result<()> {
        let line = line.trim_end();
        if line.is_empty() || line.starts_with('#') && !self.is_past_comments {
            self.is_past_comments |= line == END_OF_COMMENTS;
            return Ok(());
        }
        match self.parse(line, number) {
            Ok(row) => {
                self.text_bytes += row.phrase.text.len();
                check_totals(self.rows.len() + 1, self.text_bytes)?;
                memory::ensure(2 * line.len())?;
                memory::push(&mut self.rows, row)
            }
            Err(reason) => rows.skip(number, reason),
        }
    }

    /// The heaviest phrase of a code is its first.
    fn finish(&mut self, rows: &mut Rows) -> Result<Format> {
        self.rows.sort_unstable_by(|a, b| {
            let by_weight = b.weight.total_cmp(&a.weight).then(a.line.cmp(&b.line));
            a.phrase.code.cmp(&b.phrase.code).then(by_weight)
        });
        for of_code in self.rows.chunk_by(|a, b| a.phrase.code == b.phrase.code) {
            for (Row { line, phrase, .. }, place) in of_code.iter().zip(1..) {
                let Phrase { code, text, .. } = phrase;
                rows.take_phrase(
                    *line,
                    Ok(Phrase { place: MAX_PLACE.min(place), ..phrase.clone() }),
                )?;
                // These files are also where Rime's users keep words, to be typed by their pinyin.
                if !is_english(text) || text.eq_ignore_ascii_case(code) {
                    rows.take_with(*line, text, "", |it, word| it.of_shortcut(word, code))?;
                }
            }
        }
        Ok(Format::RimePhrases)
    }
}

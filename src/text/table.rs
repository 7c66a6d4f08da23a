//! Splits the rows of a table into cells, as spreadsheets and people write them.

use csv::{Position, Reader, ReaderBuilder, StringRecord};
use std::io::{Cursor, SeekFrom};

/// What may part the cells of a row, in order of preference.
pub const SEPARATORS: [char; 6] = ['\t', ';', '|', ',', '；', '，'];

/// Splits rows one at a time, since a file's separator may show only after its title. Keep one for
/// a whole file: making it costs more than a row does.
#[derive(Default)]
pub struct Splitter {
    parsers: Vec<(Dialect, Reader<Cursor<Vec<u8>>>)>,
    record: StringRecord,
}

#[derive(Clone, Copy, PartialEq)]
struct Dialect {
    delimiter: u8,
    has_quoting: bool,
}

impl Splitter {
    /// The first of the [`SEPARATORS`] that `row` has outside quotes.
    pub fn separator_of(&self, row: &str) -> Option<char> {
        SEPARATORS.into_iter().filter(|&separator| row.contains(separator)).find(|&separator| {
            !has_quoting(row, separator)
                || row.split('"').step_by(2).any(|it| it.contains(separator))
        })
    }

    /// The cells of `row` by its own separator or, if it has none, by spaces.
    pub fn cells(&mut self, row: &str) -> Vec<&str> {
        match self.separator_of(row) {
            Some(separator) => self.split(row, separator),
            None => self.split(row, ' ').into_iter().filter(|cell| !cell.is_empty()).collect(),
        }
    }

    /// The cells of `row`, unquoted and trimmed. Empty ones are kept.
    pub fn split(&mut self, row: &str, separator: char) -> Vec<&str> {
        let mut cells = self.split_untrimmed(row, separator);
        cells.iter_mut().for_each(|cell| *cell = trim(cell));
        cells
    }

    /// Like [`split`](Self::split), for cells whose spaces mean something.
    pub fn split_untrimmed(&mut self, row: &str, separator: char) -> Vec<&str> {
        // The parser's delimiter is one byte, so a tab stands in for a full-width separator.
        let delimiter = if separator.is_ascii() { separator as u8 } else { b'\t' };
        let dialect = Dialect { delimiter, has_quoting: has_quoting(row, separator) };
        let known = self.parsers.iter().position(|parser| parser.0 == dialect);
        let index = known.unwrap_or_else(|| {
            self.parsers.push((dialect, dialect.parser()));
            self.parsers.len() - 1
        });
        let parser = &mut self.parsers[index].1;
        let input = parser.get_mut().get_mut();
        input.clear();
        match separator.is_ascii() {
            true => input.extend(row.as_bytes()),
            false => input.extend(row.replace(separator, "\t").as_bytes()),
        }
        // Valid text in memory cannot fail to be read.
        let rewound = parser.seek_raw(SeekFrom::Start(0), Position::new());
        match rewound.and_then(|()| parser.read_record(&mut self.record)) {
            Ok(true) => self.record.iter().collect(),
            _ => vec![""],
        }
    }
}

impl Dialect {
    fn parser(self) -> Reader<Cursor<Vec<u8>>> {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(self.delimiter).quoting(self.has_quoting).flexible(true);
        let mut parser = builder.from_reader(Cursor::default());
        // With a header already, it takes none from the first row.
        parser.set_headers(StringRecord::new());
        parser
    }
}

/// A quotation mark is plain text if it has no partner or, between tabs, wraps less than a cell.
fn has_quoting(row: &str, separator: char) -> bool {
    let is_whole = |cell: &str| !cell.starts_with('"') || cell.ends_with('"');
    row.matches('"').count().is_multiple_of(2)
        && (separator != '\t' || row.split('\t').all(is_whole))
}

/// The parser leaves the quotes on a cell that has a space before them.
fn trim(cell: &str) -> &str {
    let quoted =
        cell.strip_prefix(' ').and_then(|it| it.trim().strip_prefix('"')?.strip_suffix('"'));
    quoted.unwrap_or(cell).trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_split_as_people_write_them() {
        let mut splitter = Splitter::default();
        for (row, cells) in [
            ("果园\tguo yuan\t\t3", &["果园", "guo yuan", "", "3"][..]),
            ("\"果园\",\"a;b\",\"1,250\"", &["果园", "a;b", "1,250"]),
            ("果园， guo yuan", &["果园", "guo yuan"]),
            ("果园, \"guo yuan\"", &["果园", "guo yuan"]),
            ("果园  guo'yuan 3", &["果园", "guo'yuan", "3"]),
            ("\"果园,3", &["\"果园", "3"]),
            ("hao\t\"好\"他说", &["hao", "\"好\"他说"]),
            ("", &[]),
        ] {
            assert_eq!(splitter.cells(row), cells);
        }
    }

    #[test]
    fn quoted_cells_come_back_as_they_were() {
        let (mut random, mut splitter) = (fastrand::Rng::with_seed(1), Splitter::default());
        for _ in 0..500 {
            let mut cell = || {
                let letters = (0..random.usize(..5))
                    .map(|_| random.choice("果a\",;|".chars().collect::<Vec<_>>()));
                String::from_iter(letters.flatten())
            };
            let cells = [cell(), cell(), cell()];
            let quoted = cells.each_ref().map(|cell| format!("\"{}\"", cell.replace('"', "\"\"")));
            for separator in ['\t', ';', ',', '，'] {
                assert_eq!(splitter.split(&quoted.join(&separator.to_string()), separator), cells);
            }
        }
    }
}

//! Reads what `yinzi eval` tests on: a table of pinyin and text, or plain Chinese text.

use std::path::Path;
use yinzi::internal::{
    Context, Lexicon, Lines, SEPARATORS, Splitter, is_han, parse_reading, parse_reading_of,
    spoken_chars,
};
use yinzi::{Encoding, Syllable};
use yinzi::{Error, ErrorKind, Result};

/// A test file is held in memory.
const MAX_BYTES: usize = 64 << 20;
/// Longer stretches of plain text are cut, so that their keys fit in a composer.
const MAX_CLAUSE_CHARS: usize = 64;

/// What is typed in one go.
pub struct Clause {
    /// Where it is in its file, from 1.
    pub line: usize,
    pub reading: Vec<Syllable>,
    pub text: String,
    /// The text before it.
    pub context: String,
}

pub struct TestSet {
    pub clauses: Vec<Clause>,
    /// How many clauses of plain text were left out for a character that the model cannot read.
    pub unreadable: usize,
}

impl TestSet {
    pub fn read(
        path: &Path,
        encoding: Option<&'static Encoding>,
        lexicon: &Lexicon,
    ) -> Result<Self> {
        let (mut lines, mut rows, mut bytes) = (Lines::open_as(path, encoding)?, Vec::new(), 0);
        while let Some(line) = lines.next_line()? {
            bytes += line.len() + 1;
            let row = line.contains(char::is_alphanumeric).then(|| line.to_owned());
            if bytes > MAX_BYTES {
                let message = format!("a test file has at most {} MiB", MAX_BYTES >> 20);
                return Err(lines.error(ErrorKind::LimitExceeded, message));
            }
            rows.extend(row.map(|row| (lines.number(), row)));
        }
        let mut splitter = Splitter::default();
        let is_table = |&separator: &char| {
            let has_pinyin = |(_, row): &&(usize, String)| {
                columns(&mut splitter, row, separator)
                    .is_some_and(|row| parse_reading(row.pinyin, None).is_some())
            };
            // Prose has commas too, but not often after pinyin.
            let count = rows.iter().filter(has_pinyin).count();
            count > 0 && 4 * count >= rows.len()
        };
        let set = match SEPARATORS.into_iter().find(is_table) {
            Some(separator) => Self::of_table(&rows, separator, path, lexicon)?,
            None => Self::of_text(&rows, lexicon),
        };
        if set.clauses.is_empty() {
            let message = "expected Chinese text, or rows of pinyin, a tab and their text";
            return Err(Error::new(ErrorKind::Parse, message).in_file(path));
        }
        Ok(set)
    }

    fn of_table(
        rows: &[(usize, String)],
        separator: char,
        path: &Path,
        lexicon: &Lexicon,
    ) -> Result<Self> {
        let (mut clauses, mut splitter) = (Vec::new(), Splitter::default());
        let is_known = |character, syllable| lexicon.labels().find(character, syllable).is_some();
        for (line, row) in rows.iter().filter(|(_, row)| !row.starts_with('#')) {
            let fault = |message| Error::new(ErrorKind::Parse, message).at_line(path, *line);
            let Some(Columns { pinyin, text, context }) = columns(&mut splitter, row, separator)
            else {
                // A title or a header.
                if clauses.is_empty() {
                    continue;
                }
                return Err(fault("expected a column of pinyin beside one of Chinese text"));
            };
            let reading =
                parse_reading_of(&String::from_iter(spoken_chars(text)), pinyin, is_known)
                    .ok_or_else(|| fault("the pinyin must have one syllable for each character"))?;
            clauses.push(Clause {
                line: *line,
                reading,
                text: text.to_owned(),
                context: context.to_owned(),
            });
        }
        Ok(Self { clauses, unreadable: 0 })
    }

    fn of_text(rows: &[(usize, String)], lexicon: &Lexicon) -> Self {
        let mut set = Self { clauses: Vec::new(), unreadable: 0 };
        for (line, row) in rows {
            let characters: Vec<_> = row.char_indices().collect();
            let runs = characters.split(|&(_, character)| !is_han(character));
            for clause in runs.flat_map(|run| run.chunks(MAX_CLAUSE_CHARS)) {
                let text: String = clause.iter().map(|(_, character)| character).collect();
                let context = Context::tail(&row[..clause[0].0]).to_owned();
                match lexicon.read_text(&text) {
                    Some(reading) => {
                        set.clauses.push(Clause { line: *line, reading, text, context })
                    }
                    None => set.unreadable += 1,
                }
            }
        }
        set
    }
}

struct Columns<'a> {
    pinyin: &'a str,
    text: &'a str,
    context: &'a str,
}

/// The first column of Latin letters that has one of Chinese beside it, and the column after both.
fn columns<'a>(splitter: &'a mut Splitter, row: &str, separator: char) -> Option<Columns<'a>> {
    if !row.contains(separator) {
        return None;
    }
    let cells = splitter.split_untrimmed(row, separator);
    let is_latin = |cell: &str| cell.contains(char::is_alphabetic) && !cell.contains(is_han);
    (1..cells.len()).find_map(|index| {
        let [left, right] = [index - 1, index].map(|index| cells[index].trim().trim_matches('"'));
        let (pinyin, text) = if is_latin(left) { (left, right) } else { (right, left) };
        let context = cells.get(index + 1).copied().unwrap_or_default();
        (is_latin(pinyin) && text.contains(is_han)).then_some(Columns { pinyin, text, context })
    })
}

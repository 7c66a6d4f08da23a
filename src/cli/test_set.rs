//! Reads what `yinzi eval` tests on: a table of pinyin and text, or plain Chinese text.

use std::path::Path;
use yinzi::decoder::Context;
use yinzi::lexicon::{Lexicon, is_han};
use yinzi::spelling::{Syllable, parse_reading, parse_reading_of};
use yinzi::text::Lines;
use yinzi::{Error, ErrorKind, Result};

/// A test file is held in memory.
const MAX_BYTES: usize = 64 << 20;
/// Longer stretches of plain text are cut, so that their keys fit in a composer.
const MAX_CLAUSE_CHARS: usize = 64;
const DELIMITERS: [char; 4] = ['\t', ',', ';', '|'];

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
    pub fn read(path: &Path, lexicon: &Lexicon) -> Result<Self> {
        let (mut lines, mut rows, mut bytes) = (Lines::open(path)?, Vec::new(), 0);
        while let Some(line) = lines.next_line()? {
            bytes += line.len() + 1;
            let row = line.contains(char::is_alphanumeric).then(|| line.to_owned());
            if bytes > MAX_BYTES {
                let message = format!("a test file has at most {} MiB", MAX_BYTES >> 20);
                return Err(lines.error(ErrorKind::LimitExceeded, message));
            }
            rows.extend(row.map(|row| (lines.number(), row)));
        }
        let is_table = |&delimiter: &char| {
            let has_pinyin = |(_, row): &&(usize, String)| {
                columns(row, delimiter).is_some_and(|row| parse_reading(row.pinyin, None).is_some())
            };
            // Prose has commas too, but not often after pinyin.
            let count = rows.iter().filter(has_pinyin).count();
            count > 0 && 4 * count >= rows.len()
        };
        let set = match DELIMITERS.into_iter().find(is_table) {
            Some(delimiter) => Self::of_table(&rows, delimiter, path, lexicon)?,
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
        delimiter: char,
        path: &Path,
        lexicon: &Lexicon,
    ) -> Result<Self> {
        let mut clauses = Vec::new();
        let is_known = |character, syllable| lexicon.labels().find(character, syllable).is_some();
        for (line, row) in rows.iter().filter(|(_, row)| !row.starts_with('#')) {
            let fault = |message| Error::new(ErrorKind::Parse, message).at_line(path, *line);
            let Some(Columns { pinyin, text, context }) = columns(row, delimiter) else {
                // A title or a header.
                if clauses.is_empty() {
                    continue;
                }
                return Err(fault("expected a column of pinyin beside one of Chinese text"));
            };
            let reading = parse_reading_of(text, pinyin, is_known)
                .ok_or_else(|| fault("the pinyin must have one syllable for each character"))?;
            clauses.push(Clause { line: *line, reading, text: text.to_owned(), context });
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
    context: String,
}

/// The first column of Latin letters that has one of Chinese beside it, and the column after both.
fn columns(row: &str, delimiter: char) -> Option<Columns<'_>> {
    let fields: Vec<_> = row.split(delimiter).collect();
    let is_latin = |field: &str| field.contains(char::is_alphabetic) && !field.contains(is_han);
    (1..fields.len()).find_map(|index| {
        let [left, right] = [index - 1, index].map(|index| fields[index].trim().trim_matches('"'));
        let (pinyin, text) = if is_latin(left) { (left, right) } else { (right, left) };
        (is_latin(pinyin) && text.contains(is_han)).then(|| {
            let rest = &fields[index + 1..];
            let rest = match rest.first() {
                // A quoted field may hold the delimiter.
                Some(first) if delimiter != '\t' && first.starts_with('"') => {
                    rest.join(&delimiter.to_string())
                }
                first => first.copied().unwrap_or_default().to_owned(),
            };
            let quoted = rest.trim_end_matches(delimiter).strip_prefix('"');
            let quoted = quoted.and_then(|inner| inner.strip_suffix('"'));
            let context = quoted.map(|inner| inner.replace("\"\"", "\"")).unwrap_or(rest);
            Columns { pinyin, text, context }
        })
    })
}

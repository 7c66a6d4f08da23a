//! Reading one file of training text: raw, with pinyin beside it, or in CRF++'s columns.

use crate::lexicon::{PieceKind, is_han};
use crate::spelling::{Syllable, parse_reading};
use crate::text::{Encoding, Lines, Splitter};
use crate::{Error, ErrorKind, Result, memory};
use std::path::Path;

/// How many rows that hold Chinese decide a file's form.
const SAMPLE_ROWS: usize = 50;
/// No more of a file than this is read to decide its form.
const SAMPLE_BYTES: usize = 1 << 20;
/// The most memory that a byte of a row takes while the row is parsed and copied.
const PARSING_BYTES: usize = 32;

/// Longer text is cut into several passages, so that no line is too long to split into words.
const MAX_PASSAGE_BYTES: usize = 64 << 10;

/// A line of raw text, or a sentence with its pinyin.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Passage {
    /// The text.
    pub text: String,
    /// If the file gives them, a syllable for each Chinese character.
    pub reading: Option<Vec<Syllable>>,
    /// The text before, if the file gives it in a third column.
    pub context: String,
    /// Where it starts in its file.
    pub line: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Raw,
    /// A sentence and its pinyin, in either order, on each line.
    Pairs,
    /// A syllable and its character on each line, and a blank line after each sentence.
    Columns,
}

fn has_han(text: &str) -> bool {
    text.chars().any(is_han)
}

/// A row's pinyin, text and context.
fn split_pair<'a>(splitter: &'a mut Splitter, line: &'a str) -> Option<(&'a str, &'a str, String)> {
    // Full-width punctuation belongs to the sentence.
    let (first, second, context) = match splitter.separator_of(line).filter(char::is_ascii) {
        Some(separator) => {
            let cells = splitter.split(line, separator);
            let rest =
                Vec::from_iter(cells.iter().skip(2).copied().filter(|cell| !cell.is_empty()));
            (*cells.first()?, *cells.get(1)?, rest.join(&separator.to_string()))
        }
        None => {
            let starts_with_han = line.trim_start().starts_with(is_han);
            let is_other =
                |c: char| if starts_with_han { c.is_ascii_alphabetic() } else { is_han(c) };
            let (first, second) = line.split_at(line.find(is_other)?);
            (first.trim(), second.trim(), String::new())
        }
    };
    match (has_han(first), has_han(second)) {
        (false, true) => Some((first, second, context)),
        (true, false) => Some((second, first, context)),
        _ => None,
    }
}

/// A row's syllable and its one Chinese character. Other columns are skipped.
fn split_columns<'a>(splitter: &'a mut Splitter, line: &str) -> Option<(&'a str, char)> {
    let mut characters = line.chars().filter(|&character| is_han(character));
    let character = characters.next().filter(|_| characters.next().is_none())?;
    let mut fields = splitter.cells(line).into_iter().flat_map(str::split_whitespace);
    let is_alone = fields.clone().any(|field| field.chars().eq([character]));
    let pinyin = fields.find(|field| field.starts_with(char::is_alphabetic) && !has_han(field))?;
    is_alone.then_some((pinyin, character))
}

/// The reading of the Chinese characters of `text`.
fn read_pinyin(pinyin: &str, text: &str) -> Option<Vec<Syllable>> {
    let is_part = |c: char| c.is_alphanumeric() || c == ':' || ('\u{300}'..='\u{36F}').contains(&c);
    let pinyin = String::from_iter(pinyin.chars().map(|c| if is_part(c) { c } else { ' ' }));
    let count = text.chars().filter(|&character| is_han(character)).count();
    parse_reading(&pinyin, Some(count)).filter(|reading| !reading.iter().any(|s| s.is_letter()))
}

impl Form {
    /// The form of most of `rows`. The others are then faults to report.
    fn of(splitter: &mut Splitter, rows: &[&str]) -> Self {
        let mut most = |test: &dyn Fn(&mut Splitter, &str) -> bool| {
            let short = rows.iter().filter(|row| row.len() <= MAX_PASSAGE_BYTES);
            2 * short.filter(|row| test(splitter, row)).count() >= rows.len().max(1)
        };
        let is_pinyin = |pinyin: &str| {
            parse_reading(pinyin, None).is_some_and(|found| !found.iter().any(|s| s.is_letter()))
        };
        let is_pair = |splitter: &mut Splitter, row: &str| {
            split_pair(splitter, row).is_some_and(|(pinyin, text, _)| {
                read_pinyin(pinyin, text).is_some() || (row.contains('\t') && is_pinyin(pinyin))
            })
        };
        if most(&|splitter, row| split_columns(splitter, row).is_some()) {
            Self::Columns
        } else if most(&is_pair) {
            Self::Pairs
        } else {
            Self::Raw
        }
    }
}

/// The first passage of a long line. It ends with a clause, if any ends early enough.
fn first_passage(line: &str) -> &str {
    let most = &line[..line.floor_char_boundary(MAX_PASSAGE_BYTES)];
    // A point, a comma or a colon may be inside a number.
    let ends_clause = |c: char| PieceKind::of(c) == PieceKind::Break && !".,:".contains(c);
    let end = most.rmatch_indices(ends_clause).next().map(|(at, mark)| at + mark.len());
    &most[..end.unwrap_or(most.len())]
}

/// Visits the passages of a file.
pub fn read_passages(
    path: &Path,
    encoding: Option<&'static Encoding>,
    visit: &mut dyn FnMut(&Passage) -> Result<()>,
) -> Result<()> {
    let (mut lines, mut splitter) = (Lines::open_as(path, encoding)?, Splitter::default());
    // The sample is kept and not read twice, so that a pipe works too.
    let (mut sample, mut sample_bytes, mut rows) = (Vec::new(), 0, 0);
    while rows < SAMPLE_ROWS
        && sample_bytes < SAMPLE_BYTES
        && let Some(line) = lines.next_line()?
    {
        (sample_bytes, rows) = (sample_bytes + line.len() + 1, rows + usize::from(has_han(line)));
        memory::ensure(line.len() + (line.len() + 1).min(MAX_PASSAGE_BYTES) * PARSING_BYTES)?;
        memory::push(&mut sample, line.to_owned())?;
    }
    let form = Form::of(
        &mut splitter,
        &Vec::from_iter(sample.iter().map(String::as_str).filter(|row| has_han(row))),
    );

    let (mut sample, mut passage) = (sample.iter(), Passage::default());
    let mut is_first = true;
    for number in 1.. {
        let next = match sample.next() {
            Some(line) => Some(line.as_str()),
            None => lines.next_line()?,
        };
        let mut line = next.unwrap_or_default();
        if passage.text.is_empty() {
            passage.line = number;
        }
        while form == Form::Raw && line.len() > MAX_PASSAGE_BYTES {
            memory::ensure(MAX_PASSAGE_BYTES * PARSING_BYTES)?;
            let text = first_passage(line).to_owned();
            line = &line[text.len()..];
            if has_han(&text) {
                visit(&Passage { text, line: number, ..Passage::default() })?;
            }
        }
        memory::ensure(line.len().saturating_mul(PARSING_BYTES))?;
        let mismatch = || {
            Error::new(ErrorKind::Parse, "the pinyin doesn't match the characters")
                .at_line(path, number)
        };
        match form {
            Form::Raw => passage.text.push_str(line),
            Form::Pairs => match split_pair(&mut splitter, line) {
                Some((pinyin, text, context)) => {
                    passage.reading = Some(read_pinyin(pinyin, text).ok_or_else(mismatch)?);
                    (passage.text, passage.context) = (text.to_owned(), context);
                }
                // A title, a header or a comment.
                None if is_first || !has_han(line) || line.starts_with('#') => {}
                None => return Err(mismatch()),
            },
            Form::Columns
                if line
                    .trim_matches(|c: char| c.is_whitespace() || ",;\"".contains(c))
                    .is_empty() => {}
            Form::Columns => {
                match split_columns(&mut splitter, line) {
                    Some((pinyin, character)) => {
                        let reading = read_pinyin(pinyin, character.encode_utf8(&mut [0; 4]));
                        passage
                            .reading
                            .get_or_insert_default()
                            .extend(reading.ok_or_else(mismatch)?);
                        passage.text.push(character);
                    }
                    // Punctuation, or a number: either way the clause is cut.
                    None if !line.contains(char::is_alphabetic) => passage.text.push('，'),
                    _ if (is_first && passage.text.is_empty()) || line.starts_with('#') => {}
                    _ => return Err(mismatch()),
                }
                // A file may have no blank rows at all.
                let room = MAX_PASSAGE_BYTES / if passage.text.ends_with('，') { 2 } else { 1 };
                if passage.text.len() < room {
                    continue;
                }
            }
        }
        if has_han(&passage.text) {
            is_first = false;
            visit(&passage)?;
        }
        passage.text.clear();
        passage.reading = None;
        if next.is_none() {
            break;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passages_of(text: &str) -> Vec<Passage> {
        let (file, mut passages) = (tempfile::NamedTempFile::new().unwrap(), Vec::new());
        std::fs::write(&file, text).unwrap();
        read_passages(file.path(), None, &mut |passage| {
            memory::push(&mut passages, passage.clone())
        })
        .unwrap();
        assert!(
            passages.len() > 1 && passages.iter().all(|it| it.text.len() < 2 * MAX_PASSAGE_BYTES)
        );
        passages
    }

    #[test]
    fn a_long_line_is_cut_between_clauses_and_loses_nothing() {
        for (part, ending) in [("一共1,000.5元，对吧。", &['，', '。'][..]), ("没有标点", &[])]
        {
            let line = part.repeat(20_000);
            let passages = passages_of(&line);
            assert!(String::from_iter(passages.iter().map(|it| &it.text[..])) == line);
            assert!(passages.iter().all(|it| it.line == 1));
            assert!(ending.is_empty() || passages.iter().all(|it| it.text.ends_with(ending)));
        }
    }

    #[test]
    fn columns_with_no_blank_row_are_cut_at_punctuation() {
        let passages = passages_of(&"ni\t你\nhao\t好\n.\t。\n".repeat(10_000));
        assert!(passages.iter().all(|it| it.text.ends_with("好，")));
        assert_eq!(passages.iter().flat_map(|it| it.reading.iter().flatten()).count(), 20_000);
    }
}

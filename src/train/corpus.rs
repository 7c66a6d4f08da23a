//! Reading training text: raw, with pinyin beside it, or in CRF++'s columns.

use crate::lexicon::is_han;
use crate::spelling::{Syllable, parse_reading};
use crate::text::Lines;
use crate::{Error, ErrorKind, Result};
use std::path::{Path, PathBuf};

/// How many rows that hold Chinese decide a file's form.
const SAMPLE_ROWS: usize = 50;
/// The most text that is held in memory, for adapting and for fitting.
const MAX_LOADED_BYTES: usize = 256 << 20;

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

/// The files that `paths` name, with each folder replaced by the files in and below it, in order.
pub fn files_in(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let list = || std::fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect();
        let listed: std::io::Result<Vec<PathBuf>> = list();
        let mut inside = listed.map_err(|error| Error::io(path, error))?;
        let is_hidden = |path: &Path| {
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        };
        // A link to a folder could lead in a circle.
        inside.retain(|path| !(is_hidden(path) || path.is_symlink() && path.is_dir()));
        inside.sort();
        files.extend(files_in(&inside)?);
    }
    Ok(files)
}

fn has_han(text: &str) -> bool {
    text.chars().any(is_han)
}

/// A row's pinyin, text and context.
fn split_pair(line: &str) -> Option<(&str, &str, &str)> {
    let separator = ['\t', '|', ';', ','].into_iter().find(|&separator| line.contains(separator));
    let mut fields = match separator {
        Some(separator) => Vec::from_iter(line.splitn(3, separator)),
        None => {
            let starts_with_han = line.trim_start().starts_with(is_han);
            let is_other =
                |c: char| if starts_with_han { c.is_ascii_alphabetic() } else { is_han(c) };
            let (first, second) = line.split_at(line.find(is_other)?);
            vec![first, second]
        }
    };
    fields.iter_mut().for_each(|field| *field = field.trim().trim_matches('"'));
    fields.resize(3, "");
    match (has_han(fields[0]), has_han(fields[1])) {
        (false, true) => Some((fields[0], fields[1], fields[2])),
        (true, false) => Some((fields[1], fields[0], fields[2])),
        _ => None,
    }
}

/// A row's syllable and its one Chinese character. Other columns are skipped.
fn split_columns(line: &str) -> Option<(&str, char)> {
    let mut characters = line.chars().filter(|&character| is_han(character));
    let character = characters.next().filter(|_| characters.next().is_none())?;
    let mut fields = line.split(|c: char| c.is_whitespace() || ",;|\"".contains(c));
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
    fn of(rows: &[&str]) -> Self {
        let most = |test: &dyn Fn(&str) -> bool| {
            2 * rows.iter().filter(|row| test(row)).count() >= rows.len().max(1)
        };
        let is_pinyin = |pinyin: &str| {
            parse_reading(pinyin, None).is_some_and(|found| !found.iter().any(|s| s.is_letter()))
        };
        let is_pair = |row: &str| {
            split_pair(row).is_some_and(|(pinyin, text, _)| {
                read_pinyin(pinyin, text).is_some() || (row.contains('\t') && is_pinyin(pinyin))
            })
        };
        if most(&|row| split_columns(row).is_some()) {
            Self::Columns
        } else if most(&is_pair) {
            Self::Pairs
        } else {
            Self::Raw
        }
    }
}

/// Visits the passages of a file, until `visit` fails or returns `false`.
pub fn read_passages(path: &Path, mut visit: impl FnMut(&Passage) -> Result<bool>) -> Result<()> {
    let mut lines = Lines::open(path)?;
    // The sample is kept and not read twice, so that a pipe works too.
    let (mut sample, mut sample_bytes, mut rows) = (Vec::new(), 0, 0);
    while rows < SAMPLE_ROWS
        && sample_bytes < 1 << 20
        && let Some(line) = lines.next_line()?
    {
        (sample_bytes, rows) = (sample_bytes + line.len() + 1, rows + usize::from(has_han(line)));
        sample.push(line.to_owned());
    }
    let form =
        Form::of(&Vec::from_iter(sample.iter().map(String::as_str).filter(|row| has_han(row))));

    let (mut sample, mut passage) = (sample.iter(), Passage::default());
    let mut is_first = true;
    for number in 1.. {
        let next = match sample.next() {
            Some(line) => Some(line.as_str()),
            None => lines.next_line()?,
        };
        let line = next.unwrap_or_default();
        let mismatch = || {
            Error::new(ErrorKind::Parse, "the pinyin doesn't match the characters")
                .at_line(path, number)
        };
        if passage.text.is_empty() {
            passage.line = number;
        }
        match form {
            Form::Raw => passage.text.push_str(line),
            Form::Pairs => match split_pair(line) {
                Some((pinyin, text, context)) => {
                    passage.reading = Some(read_pinyin(pinyin, text).ok_or_else(mismatch)?);
                    (passage.text, passage.context) = (text.to_owned(), context.to_owned());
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
                match split_columns(line) {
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
                continue;
            }
        }
        if has_han(&passage.text) {
            is_first = false;
            if !visit(&passage)? {
                break;
            }
        }
        passage.text.clear();
        passage.reading = None;
        if next.is_none() {
            break;
        }
    }
    Ok(())
}

/// Every passage of some files and folders, each with its file. Finding none is an error.
pub(super) fn load(paths: &[PathBuf]) -> Result<Vec<(PathBuf, Vec<Passage>)>> {
    let (mut files, mut bytes) = (Vec::new(), 0);
    for path in files_in(paths)? {
        let mut passages = Vec::new();
        read_passages(&path, |passage| {
            bytes += passage.text.len() + passage.context.len() + size_of::<Passage>();
            if bytes > MAX_LOADED_BYTES {
                let message = format!(
                    "more than {} MiB of text; train from it instead",
                    MAX_LOADED_BYTES >> 20
                );
                return Err(Error::new(ErrorKind::LimitExceeded, message).in_file(&path));
            }
            passages.push(passage.clone());
            Ok(true)
        })?;
        files.push((path, passages));
    }
    if bytes == 0 { Err(no_text(paths)) } else { Ok(files) }
}

pub(super) fn no_text(paths: &[PathBuf]) -> Error {
    let names = Vec::from_iter(paths.iter().map(|path| path.display().to_string())).join(", ");
    Error::new(ErrorKind::Parse, format!("no Chinese text in: {names}"))
}

//! Rows of a word, its pinyin and a weight: plain lists, spreadsheets, and the text exports of
//! libime, libpinyin, QQ Pinyin, Pinyin Jiajia, Sogou and Baidu.

use super::cells::{Columns, Fields, without_note};
use super::jiajia::Annotated;
use super::limits::{HEAD_ROWS, MAX_ROW_BYTES};
use super::options::Format;
use super::rime;
use super::rows::{LineReader, Rows};
use super::weights::Weight;
use crate::Result;
use crate::lexicon::is_han;
use crate::text::{SEPARATORS, Splitter, Sums};
use std::borrow::Cow;

#[derive(Default)]
pub struct Reader {
    splitter: Splitter,
    header: Option<(char, Columns)>,
    seen: usize,
    sums: Sums,
    /// The lines since one that left a quoted cell open, with their numbers.
    unclosed: Vec<(usize, String)>,
    synced: rime::UserWords,
    clues: Clues,
}

/// What the rows so far say of the format.
#[derive(Default)]
struct Clues {
    format: Option<Format>,
    has_apostrophes: bool,
    is_pinyin_first: bool,
    /// The least and the greatest weight.
    range: Option<(f32, f32)>,
}

impl Reader {
    pub fn new(format: Option<Format>) -> Self {
        Self { clues: Clues { format, ..Clues::default() }, ..Self::default() }
    }

    fn read_row(&mut self, row: &str, number: usize, rows: &mut Rows) -> Result<()> {
        if self.header.is_none() && rime::is_synced_row(row) {
            self.clues.format.get_or_insert(Format::RimeUser);
            return self.synced.read(row, number, rows);
        }
        let row = match self.header {
            Some(_) => Cow::from(row),
            None => without_brackets(without_note(row)),
        };
        let separator = self.header.map(|it| it.0).or_else(|| self.splitter.separator_of(&row));
        let cells = self.splitter.split(&row, separator.unwrap_or(' '));
        if cells.iter().all(|cell| cell.is_empty()) {
            return Ok(());
        }
        if self.sums.is_total(&cells) {
            return rows.skip(number, "the row is a total");
        }
        self.seen += 1;
        let may_be_header = self.seen <= HEAD_ROWS || self.header.is_some();
        let header = may_be_header.then(|| Columns::of_header(&cells)).flatten();
        if header.is_none() {
            self.sums.add(&cells);
        }
        match (header, self.header) {
            (Some(columns), earlier) => {
                if earlier.is_none() && (columns.has_several() || self.seen == 1) {
                    rows.skip_title()?;
                    // Spaces separate syllables too, so they don't tell columns apart.
                    self.header = separator.map(|separator| (separator, columns));
                }
                rows.skip(number, "the row is a header")
            }
            (None, Some((_, columns))) => {
                let [word, pinyin, weight] = columns.of(&cells).map(without_note);
                let weight = if weight.starts_with('#') { "" } else { weight };
                self.clues.note(weight);
                rows.take(number, word, pinyin, weight)
            }
            (None, None) => {
                // With no separator, the whole row is one cell, so that pinyin stays together.
                let cells =
                    if separator.is_none() && !row.contains('"') { vec![&*row] } else { cells };
                match Fields::find(&cells, rows.readings) {
                    Ok(fields) => self.clues.take(&fields, number, rows),
                    Err(reason) => rows.skip(number, reason),
                }
            }
        }
    }

    /// The quote was a stray one, so each line is a row.
    fn read_unclosed(&mut self, rows: &mut Rows) -> Result<()> {
        let lines = std::mem::take(&mut self.unclosed);
        lines.iter().try_for_each(|(number, line)| self.read_row(line, *number, rows))
    }
}

impl LineReader for Reader {
    /// A spreadsheet's note may have line breaks inside its quotes. Such a row is read as one.
    fn read(&mut self, line: &str, number: usize, rows: &mut Rows) -> Result<()> {
        let is_unpaired = !line.matches('"').count().is_multiple_of(2);
        let is_edge = |beside: Option<char>| beside.is_none_or(|it| SEPARATORS.contains(&it));
        let quotes = || line.match_indices('"').map(|(at, _)| at);
        let opens = is_unpaired && quotes().any(|at| is_edge(line[..at].chars().next_back()));
        let closes = is_unpaired && quotes().any(|at| is_edge(line[at + 1..].chars().next()));
        if self.unclosed.is_empty() && !opens {
            return self.read_row(line, number, rows);
        }
        self.unclosed.push((number, line.to_owned()));
        if self.unclosed.len() > 1 && closes {
            let (numbers, lines): (Vec<_>, Vec<_>) = self.unclosed.drain(..).unzip();
            self.read_row(&lines.join(" "), numbers[0], rows)
        } else if self.unclosed.iter().map(|(_, line)| line.len()).sum::<usize>() > MAX_ROW_BYTES
            || self.unclosed.len() > 1 && opens
        {
            self.read_unclosed(rows)
        } else {
            Ok(())
        }
    }

    fn finish(&mut self, rows: &mut Rows) -> Result<Format> {
        self.read_unclosed(rows)?;
        Ok(self.clues.format())
    }
}

impl Clues {
    fn take(&mut self, fields: &Fields, line: usize, rows: &mut Rows) -> Result<()> {
        let Fields { word, pinyin, weight, is_pinyin_first } = fields;
        self.has_apostrophes |= pinyin.contains('\'') && !pinyin.contains(' ');
        self.is_pinyin_first |= is_pinyin_first;
        self.note(weight);
        if pinyin.is_empty()
            && let Some(annotated) = Annotated::parse(word)
            && (self.format == Some(Format::Jiajia) || annotated.is_certain(rows.readings))
        {
            self.format.get_or_insert(Format::Jiajia);
            return rows.take_with(line, &annotated.word, weight, |it, _| annotated.reading(it));
        }
        rows.take(line, word, pinyin, weight)
    }

    fn note(&mut self, weight: &str) {
        if let Some(Weight::Number(weight)) = Weight::parse(weight) {
            let (least, most) = self.range.unwrap_or((weight, weight));
            self.range = Some((least.min(weight), most.max(weight)));
        }
    }

    /// libime's offsets lie around 0. libpinyin's counts are whole, with -1 for its default. Both
    /// put the word first, and QQ the pinyin.
    fn format(&self) -> Format {
        self.format.unwrap_or(match self.range {
            Some((0.0.., _)) if self.has_apostrophes && self.is_pinyin_first => Format::Qq,
            Some((-1.0, 5.0..)) if self.has_apostrophes => Format::Libpinyin,
            Some((..0.0, _)) => Format::Libime,
            Some((0.0, ..5.0) | (_, ..1.0)) if self.has_apostrophes => Format::Libime,
            Some(_) if self.has_apostrophes => Format::Libpinyin,
            _ => Format::Plain,
        })
    }
}

/// Baidu's phone keyboard writes `词库(ci|ku) 2`.
fn without_brackets(row: &str) -> Cow<'_, str> {
    let parts = row.split_once('(').and_then(|(word, rest)| Some((word, rest.split_once(')')?)));
    match parts {
        Some((word, (pinyin, rest))) if word.chars().all(is_han) && !pinyin.contains(is_han) => {
            format!("{word} {} {rest}", pinyin.replace('|', " ")).into()
        }
        _ => row.into(),
    }
}

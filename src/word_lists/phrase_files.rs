//! The custom phrases of Sogou and fcitx5: `code,place=text`. With nothing after the `=`, the text
//! is the lines up to the next phrase.

use super::escapes::unquote;
use super::limits::MAX_PHRASE_ROW_BYTES;
use super::options::Format;
use super::readings::OrReason;
use super::rows::{LineReader, Rows};
use crate::Result;
use crate::learning::template::{self, Piece, Quantity, Style};
use crate::learning::{MAX_CODE_KEYS, MAX_PHRASE_BYTES, MAX_PLACE, Phrase, PhraseKind};
use std::path::Path;

const NO_PHRASE: &str = "the row is not of the form code,place=text";

/// The format of a file whose first `lines` show it to be one of these. Sogou's is known by its
/// name or its opening comment.
pub fn recognise<'a>(lines: impl Iterator<Item = &'a str> + Clone, path: &Path) -> Option<Format> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let is_sogous = ["sogou", "搜狗", "phraseedit", ".ini"].iter().any(|it| name.contains(it))
        || lines.clone().any(|line| line.starts_with(';') && line.contains("搜狗"));
    let mut rows = lines.filter(|line| !is_comment(line));
    (name == "customphrase" || rows.any(|row| Row::parse(row).is_some())).then_some(if is_sogous {
        Format::SogouPhrases
    } else {
        Format::FcitxPhrases
    })
}

pub fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with([';', '#'])
}

struct Row<'a> {
    code: &'a str,
    place: &'a str,
    value: &'a str,
}

impl<'a> Row<'a> {
    /// People who edit these files type Chinese, and so full-width marks too.
    fn parse(line: &'a str) -> Option<Self> {
        let (head, value) = line.split_once(['=', '＝'])?;
        let (code, place) = head.split_once([',', '，'])?;
        let (code, place) = (code.trim(), place.trim());
        let digits = place.strip_prefix('-').unwrap_or(place);
        let is_number = !digits.is_empty() && digits.bytes().all(|it| it.is_ascii_digit());
        (is_number && !code.contains(char::is_whitespace)).then_some(Self { code, place, value })
    }

    /// Inside a text of several lines, only a row in the strict form begins another phrase.
    fn ends_text(&self, line: &str) -> bool {
        !self.code.is_empty()
            && line.starts_with(self.code)
            && self.code.bytes().all(|key| key.is_ascii_alphanumeric())
    }

    fn place(&self) -> OrReason<u32> {
        match self.place.starts_with('-') {
            true => Err("the phrase is turned off in this file"),
            false => Ok(self.place.parse().map_or(MAX_PLACE, |place: u32| place.min(MAX_PLACE))),
        }
    }
}

/// A phrase whose lines are still being read.
struct Open {
    line: usize,
    code: String,
    place: OrReason<u32>,
    text: String,
    /// They are part of the text only if more of it follows.
    blank_lines: usize,
}

impl Open {
    fn push(&mut self, line: &str) {
        if line.trim().is_empty() {
            self.blank_lines += 1;
        } else if self.text.len() <= MAX_PHRASE_BYTES {
            let breaks = std::mem::take(&mut self.blank_lines) + usize::from(!self.text.is_empty());
            self.text += &"\n".repeat(breaks.min(MAX_PHRASE_BYTES));
            self.text.extend(line.trim_end().chars().take(MAX_PHRASE_BYTES + 1));
        }
    }
}

pub struct Reader {
    format: Format,
    open: Option<Open>,
}

impl Reader {
    pub fn new(format: Format) -> Self {
        Self { format, open: None }
    }

    fn close(&mut self, rows: &mut Rows) -> Result<()> {
        let Some(Open { line, code, place, text, .. }) = self.open.take() else { return Ok(()) };
        rows.take_phrase(line, place.map(|place| self.phrase(&code, place, &text)))
    }

    /// A `#` before the text marks it as dynamic. One with no `$` after it can only be meant as text,
    /// unless it is doubled, which is how those programs let a text begin with it.
    fn phrase(&self, code: &str, place: u32, text: &str) -> Phrase {
        let (kind, text) = match text.strip_prefix('#') {
            Some(rest) if rest.contains('$') => (PhraseKind::Dynamic, self.template(rest)),
            Some(rest) if rest.starts_with('#') => (PhraseKind::Plain, rest.to_owned()),
            _ => (PhraseKind::Plain, text.to_owned()),
        };
        Phrase { code: code.to_owned(), text, place, kind }
    }

    /// fcitx5's hours always have two digits, for which Sogou has other names.
    fn template(&self, text: &str) -> String {
        let pads_hours = self.format == Format::FcitxPhrases;
        String::from_iter(template::pieces(text).map(|(piece, source)| match piece {
            Piece::Variable(Quantity::Hour, Style::Plain) if pads_hours => "${fullhour_hh}",
            Piece::Variable(Quantity::ClockHour, Style::Plain) if pads_hours => "${halfhour_hh}",
            _ => source,
        }))
    }
}

impl LineReader for Reader {
    fn reads_every_line(&self) -> bool {
        true
    }

    /// A long line must fail the phrase that it is in, and not merely be left out of it.
    fn max_row_bytes(&self) -> usize {
        usize::MAX
    }

    fn read(&mut self, line: &str, number: usize, rows: &mut Rows) -> Result<()> {
        let row = Row::parse(line).filter(|_| !is_comment(line));
        if let Some(open) = &mut self.open
            && row.as_ref().is_none_or(|row| !row.ends_text(line))
        {
            if !(self.format == Format::SogouPhrases && line.starts_with(';')) {
                open.push(line);
            }
            return Ok(());
        }
        self.close(rows)?;
        match row {
            None if line.trim().is_empty() || is_comment(line) => Ok(()),
            None => rows.skip(number, NO_PHRASE),
            Some(row) if row.value.trim().is_empty() => {
                let (code, place, text) = (
                    row.code.chars().take(MAX_CODE_KEYS + 1).collect(),
                    row.place(),
                    String::new(),
                );
                self.open = Some(Open { line: number, code, place, text, blank_lines: 0 });
                Ok(())
            }
            Some(_) if line.len() > MAX_PHRASE_ROW_BYTES => {
                rows.skip(number, "the row is too long")
            }
            Some(row) => {
                let quoted =
                    unquote(row.value.trim()).filter(|_| self.format == Format::FcitxPhrases);
                let text = quoted.as_deref().unwrap_or(row.value.trim_end());
                rows.take_phrase(number, row.place().map(|it| self.phrase(row.code, it, text)))
            }
        }
    }

    fn finish(&mut self, rows: &mut Rows) -> Result<Format> {
        self.close(rows).map(|()| self.format)
    }
}

//! Rime's `.dict.yaml` and its user dictionary, as exported and as synced, and how its files are known.

use super::cells::{Columns, without_note};
use super::options::Format;
use super::rows::{LineReader, Rows};
use crate::lexicon::is_han;
use crate::text::Splitter;
use crate::{Error, ErrorKind, Result};
use std::path::Path;

const MAX_COLUMNS: usize = 64;

/// The format that a comment at the top of a file names.
pub fn announced(comment: &str) -> Option<Format> {
    let kind = comment.strip_prefix("#@/db_type").map(str::trim);
    if comment.starts_with("# Rime user dictionary") || kind == Some("userdb") {
        return Some(Format::RimeUser);
    }
    (comment == "# Rime table" || kind == Some("tabledb")).then_some(Format::RimePhrases)
}

/// The format that a file's name stands for. Rime needs no header in `custom_phrase.txt`.
pub fn named(path: &Path) -> Option<Format> {
    let name = path.file_name()?.to_str()?.to_ascii_lowercase();
    if name.contains(".userdb.") {
        return Some(Format::RimeUser);
    }
    name.starts_with("custom_phrase").then_some(Format::RimePhrases)
}

pub fn begins_header(line: &str) -> bool {
    let starts = ["%YAML", "name:", "version:", "sort:", "columns:", "import_tables:"];
    without_note(line) == "---" || starts.iter().any(|start| line.starts_with(start))
}

/// A YAML header, of which only two lists matter here, then rows of tab-separated fields.
#[derive(Default)]
pub struct Table {
    /// The header's top-level key that is being read.
    key: String,
    labels: Vec<String>,
    /// Known once the header has ended.
    columns: Option<Columns>,
    splitter: Splitter,
}

impl Table {
    fn read_header(&mut self, line: &str, number: usize, rows: &mut Rows) -> Result<()> {
        let mut value = line.split('#').next().unwrap_or_default();
        // Rime's own files end the header with `...`, and some generated ones with a second `---`.
        if value.trim() == "..." || value.trim() == "---" && !self.key.is_empty() {
            let find = |label| self.labels.iter().position(|found| found == label);
            self.columns = Some(Columns(match self.labels.is_empty() {
                true => [0, 1, 2].map(Some),
                false => ["text", "code", "weight"].map(find),
            }));
            return Ok(());
        }
        if !line.starts_with([' ', '\t', '-'])
            && let Some((key, rest)) = value.split_once(':')
        {
            (self.key, value) = (key.trim().to_owned(), rest);
        }
        let items =
            value.split(',').map(|item| item.trim_matches([' ', '\t', '-', '[', ']', '"', '\'']));
        for item in items.filter(|item| !item.is_empty()) {
            match self.key.as_str() {
                "columns" if self.labels.len() < MAX_COLUMNS => self.labels.push(item.to_owned()),
                "import_tables" => {
                    rows.skip(number, "the header names another table; import that file too")?;
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl LineReader for Table {
    fn read(&mut self, line: &str, number: usize, rows: &mut Rows) -> Result<()> {
        let Some(columns) = self.columns else { return self.read_header(line, number, rows) };
        let [text, code, weight] = columns.of(&self.splitter.split(without_note(line), '\t'));
        // Rime gives no weight to a row with text in that column.
        let is_note = !weight.starts_with(|it: char| it.is_numeric() || "+-.".contains(it));
        rows.take(number, text, code, if is_note { "" } else { weight })
    }

    fn finish(&mut self, _: &mut Rows) -> Result<Format> {
        let unended =
            || Error::new(ErrorKind::Parse, "the YAML header has no `...` line to end it");
        self.columns.map(|_| Format::Rime).ok_or_else(unended)
    }
}

/// Whether `line` is a row of a synced user dictionary, which needs no header to be known by.
pub fn is_synced_row(line: &str) -> bool {
    line.split_once("c=").is_some_and(|(_, rest)| rest.contains(" d=") && rest.contains(" t="))
}

/// An export has the word, its code and its commits. A sync file has the code, the word and
/// `c=commits d=... t=...`. Negative commits mark a deleted word.
#[derive(Default)]
pub struct UserWords(Splitter);

impl LineReader for UserWords {
    fn read(&mut self, line: &str, number: usize, rows: &mut Rows) -> Result<()> {
        let cells = self.0.cells(without_note(line).trim());
        let [mut text, mut code, value] = Columns([0, 1, 2].map(Some)).of(&cells);
        if !text.contains(is_han) && (code.contains(is_han) || is_synced_row(line)) {
            std::mem::swap(&mut text, &mut code);
        }
        let commits = value.split(' ').find_map(|item| item.strip_prefix("c=")).unwrap_or(value);
        if commits.starts_with('-') {
            rows.skip(number, "the word was deleted in Rime")
        } else {
            rows.take(number, text, code, commits)
        }
    }

    fn finish(&mut self, _: &mut Rows) -> Result<Format> {
        Ok(Format::RimeUser)
    }
}

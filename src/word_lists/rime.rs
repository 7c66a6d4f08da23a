//! Rime's `.dict.yaml`, and its user dictionary as exported and as synced.

use super::rows::Rows;
use super::table::{Columns, separator_of, split};
use super::{Format, LineReader};
use crate::lexicon::is_han;
use crate::{Error, ErrorKind, Result};

const MAX_COLUMNS: usize = 64;

/// The format that a comment at the top of a file names.
pub fn announced(comment: &str) -> Option<Format> {
    let is_user = comment.starts_with("# Rime user dictionary")
        || comment.starts_with("#@/db_type") && comment.ends_with("userdb");
    is_user.then_some(Format::RimeUser)
}

pub fn begins_header(line: &str) -> bool {
    let starts = ["%YAML", "name:", "version:", "sort:", "columns:", "import_tables:"];
    line == "---" || starts.iter().any(|start| line.starts_with(start))
}

/// A YAML header, of which only two lists matter here, then `...` and rows of tab-separated
/// fields.
#[derive(Default)]
pub struct Table {
    /// The header's top-level key that is being read.
    key: String,
    labels: Vec<String>,
    /// Known once the header has ended.
    columns: Option<Columns>,
}

impl Table {
    fn read_header(&mut self, line: &str, number: usize, rows: &mut Rows) {
        let mut value = line.split('#').next().unwrap_or_default();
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
                    rows.skip(number, "the header names another table; import that file too")
                }
                _ => {}
            }
        }
    }
}

impl LineReader for Table {
    fn read(&mut self, line: &str, number: usize, rows: &mut Rows) -> Result<()> {
        if let Some(columns) = self.columns {
            columns.take(&line.split('\t').collect::<Vec<_>>(), number, rows);
        } else if line.trim() != "..." {
            self.read_header(line, number, rows);
        } else if self.labels.is_empty() {
            self.columns = Some(Columns([0, 1, 2].map(Some)));
        } else {
            let find = |label| self.labels.iter().position(|found| found == label);
            self.columns = Some(Columns(["text", "code", "weight"].map(find)));
        }
        Ok(())
    }

    fn finish(&self) -> Result<Format> {
        let unended =
            || Error::new(ErrorKind::Parse, "the YAML header has no `...` line to end it");
        self.columns.map(|_| Format::Rime).ok_or_else(unended)
    }
}

/// An export has the word, its code and its commits. A sync file has the code, the word and
/// `c=commits d=... t=...`. Negative commits mark a deleted word.
pub struct UserWords;

impl LineReader for UserWords {
    fn read(&mut self, line: &str, number: usize, rows: &mut Rows) -> Result<()> {
        let mut fields = split(line.trim(), separator_of(line).unwrap_or('\t')).into_iter();
        let [mut text, mut code, value] =
            std::array::from_fn(|_| fields.next().unwrap_or_default());
        if code.contains(is_han) {
            std::mem::swap(&mut text, &mut code);
        }
        let commits = value.split(' ').find_map(|item| item.strip_prefix("c=")).unwrap_or(value);
        if commits.starts_with('-') {
            rows.skip(number, "the word was deleted in Rime");
        } else {
            rows.take(number, text, code, commits);
        }
        Ok(())
    }

    fn finish(&self) -> Result<Format> {
        Ok(Format::RimeUser)
    }
}

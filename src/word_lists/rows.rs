//! Collects the rows of any format, and accounts for each one.

use super::{ENCODING_ADVICE, Format, Import, ImportOptions, weights};
use crate::learning::{Entry, MAX_WORDS};
use crate::learning::{MAX_LEARNED_WORDS, MAX_PAIRS, Record};
use crate::lexicon::{Lexicon, MAX_WORD_CHARS, is_han};
use crate::spelling::{Syllable, parse_reading, parse_reading_of};
use crate::{Error, ErrorKind, Result, script};
use std::fmt::Write;
use std::path::Path;
use unicode_normalization::UnicodeNormalization;

const MAX_CHARACTERS: usize = 16_000_000;
/// An export holds no more than a store does, and this leaves room for its hidden words.
const MAX_RECORDS: usize = 2 * (MAX_LEARNED_WORDS + MAX_PAIRS);
const NO_CHINESE: &str = "the word has no Chinese character";

/// A row that was not taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skipped {
    /// The row's line, from 1. In a binary file, the word's number.
    pub line: usize,
    /// Why. It never quotes the row.
    pub reason: &'static str,
}

/// What became of a file's rows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ImportReport {
    /// How the file was read.
    pub format: Format,
    /// How many rows were taken.
    pub taken: usize,
    /// Every other row but comments and blank ones, in order.
    pub skipped: Vec<Skipped>,
    /// Whether the words were converted from Traditional characters.
    pub simplified: bool,
}

impl Entry {
    /// An entry with the [default score](Self::DEFAULT_SCORE). `pinyin` may be written in any
    /// usual way; without it, `lexicon` gives the reading.
    pub fn parse(text: &str, pinyin: Option<&str>, lexicon: Option<&Lexicon>) -> Result<Self> {
        let reading = read(text, pinyin.unwrap_or_default(), lexicon).map_err(Error::invalid)?;
        Ok(Self { text: text.to_owned(), reading, score: Self::DEFAULT_SCORE })
    }
}

fn read(
    text: &str,
    pinyin: &str,
    lexicon: Option<&Lexicon>,
) -> std::result::Result<Vec<Syllable>, &'static str> {
    let length = text.chars().count();
    if text.contains(char::REPLACEMENT_CHARACTER) {
        return Err("the word is not valid in the file's encoding");
    } else if !text.contains(is_han) {
        return Err(NO_CHINESE);
    } else if length > MAX_WORD_CHARS {
        return Err("the word has more than 32 characters");
    } else if text.contains(|it: char| it.is_control() || it.is_whitespace()) {
        return Err("the word holds a space or a control character");
    }
    let has_signs = || text.contains(|it: char| !is_han(it) && !it.is_ascii_alphabetic());
    let signs = "the word holds a digit or a sign that has no syllable";
    if pinyin.is_empty() {
        let lexicon = lexicon.ok_or("there is no pinyin, and no model to read the word with")?;
        let unknown =
            || if has_signs() { signs } else { "the model cannot read the word; give its pinyin" };
        return lexicon.read_text(text).filter(|it| it.len() == length).ok_or_else(unknown);
    }
    // Most files separate plain syllables, which needs no search.
    let plain: Option<Vec<_>> = pinyin.split([' ', '\'']).map(Syllable::parse).collect();
    let is_exact = |plain: &Vec<Syllable>| {
        plain.len() == length && text.chars().all(is_han) && !plain.iter().any(|it| it.is_letter())
    };
    let is_known = |character, syllable| {
        lexicon.is_none_or(|it| it.labels().find(character, syllable).is_some())
    };
    let mismatch =
        || if has_signs() { signs } else { "the pinyin is not one syllable for each character" };
    // A split that only the count calls for must fit the characters: `xian` is 西安, but `cuo` is
    // a syllable short for 错行, not cu o.
    let is_sensible = |reading: &Vec<Syllable>| {
        text.chars().zip(reading).all(|(character, &it)| it.is_letter() || is_known(character, it))
            || parse_reading(pinyin, None).is_some_and(|natural| natural.len() == length)
    };
    let fitted = || parse_reading_of(text, pinyin, is_known).filter(is_sensible);
    plain.filter(is_exact).or_else(fitted).ok_or_else(mismatch)
}

/// A weight as the file gives it. What it means depends on the format.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weight {
    Absent,
    Number(f32),
    /// The share of a word's uses that have this reading.
    Share(f32),
}

impl Weight {
    pub fn parse(field: &str) -> Option<Self> {
        if field.starts_with(char::is_alphabetic) {
            return None;
        }
        let field = ungrouped(field.nfkc().collect());
        let number = |text: &str| text.parse().ok().filter(|number: &f32| number.is_finite());
        match field.strip_suffix('%') {
            _ if field.is_empty() => Some(Self::Absent),
            Some(percent) => number(percent).map(|percent| Self::Share(percent / 100.0)),
            None => number(&field).map(Self::Number),
        }
    }
}

/// Takes the separators out of a count such as `1,250`.
fn ungrouped(number: String) -> String {
    let groups = || number.split([',', ' ']);
    let is_count = !number.starts_with('0') && groups().all(|it| it.parse::<u16>().is_ok());
    if is_count && groups().skip(1).all(|it| it.len() == 3) { groups().collect() } else { number }
}

pub struct Row {
    pub line: usize,
    pub weight: Weight,
    pub entry: Entry,
}

pub struct Rows<'a> {
    lexicon: Option<&'a Lexicon>,
    words: Vec<Row>,
    characters: usize,
    records: Vec<Record>,
    skipped: Vec<Skipped>,
}

impl<'a> Rows<'a> {
    pub fn new(lexicon: Option<&'a Lexicon>) -> Self {
        Self { lexicon, words: Vec::new(), characters: 0, records: Vec::new(), skipped: Vec::new() }
    }

    /// Takes a row from its fields, of which the last two may be empty.
    pub fn take(&mut self, line: usize, text: &str, pinyin: &str, weight: &str) {
        match (read(text, pinyin, self.lexicon), Weight::parse(weight)) {
            (Err(reason), _) => self.skip(line, reason),
            (_, None) => self.skip(line, "the weight is not a plain number"),
            (Ok(reading), Some(weight)) => {
                self.push(Row {
                    line,
                    weight,
                    entry: Entry { text: text.to_owned(), reading, score: 0.0 },
                });
            }
        }
    }

    /// Takes a word that has its score already.
    pub fn take_entry(&mut self, line: usize, entry: Entry) {
        match entry.check() {
            Ok(()) => self.push(Row { line, weight: Weight::Number(entry.score), entry }),
            Err(_) => self.skip(line, "the word or its score is out of range"),
        }
    }

    fn push(&mut self, row: Row) {
        self.characters += row.entry.reading.len();
        self.words.push(row);
    }

    pub fn take_record(&mut self, record: Record) {
        self.records.push(record);
    }

    pub fn skip(&mut self, line: usize, reason: &'static str) {
        self.skipped.push(Skipped { line, reason });
    }

    /// Gives back the rows that were taken so far.
    pub fn skip_taken(&mut self, reason: &'static str) {
        self.skipped.extend(self.words.drain(..).map(|row| Skipped { line: row.line, reason }));
    }

    pub fn check_size(&self) -> Result<()> {
        let message = if self.words.len() + self.skipped.len() > MAX_WORDS {
            format!("a word list has at most {MAX_WORDS} rows")
        } else if self.characters > MAX_CHARACTERS {
            format!("a word list has at most {MAX_CHARACTERS} characters")
        } else if self.records.len() > MAX_RECORDS {
            format!("an export has at most {MAX_RECORDS} rows beside its added words")
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorKind::LimitExceeded, message))
    }

    pub fn finish(
        mut self,
        format: Format,
        options: &ImportOptions,
        path: &Path,
    ) -> Result<Import> {
        let is_rime = matches!(format, Format::Rime | Format::RimeUser);
        let simplified = options.simplify.unwrap_or_else(|| is_rime && self.is_traditional());
        if simplified {
            for Row { entry, .. } in &mut self.words {
                let text = script::to_simplified(&entry.text);
                if text.chars().count() == entry.reading.len() {
                    entry.text = text;
                }
            }
        }
        weights::score(&mut self.words, format);
        self.skip_repeats();
        self.skipped.sort_by_key(|skipped| skipped.line);
        let taken = self.words.len() + self.records.len();
        if taken == 0 {
            return Err(self.nothing_taken(path));
        }
        let entries = self.words.into_iter().map(|row| row.entry).collect();
        let report = ImportReport { format, taken, skipped: self.skipped, simplified };
        Ok(Import { entries, records: self.records, report })
    }

    /// Rime's standard dictionaries are Traditional even for people who see Simplified, so their
    /// user dictionaries are too. A few such characters, as in names, don't make a file so.
    fn is_traditional(&self) -> bool {
        let sample =
            self.words.iter().step_by(self.words.len() / 1000 + 1).map(|row| &row.entry.text);
        let changed = sample.clone().filter(|text| script::to_simplified(text) != **text).count();
        let simple = sample.filter(|text| script::to_traditional(text) != **text).count();
        changed > simple
    }

    /// Of the rows with one word and reading, the one with the best score stays.
    fn skip_repeats(&mut self) {
        fn word(row: &Row) -> (&[Syllable], &str) {
            (&row.entry.reading, &row.entry.text)
        }
        self.words.sort_unstable_by(|a, b| {
            let better = || b.entry.score.total_cmp(&a.entry.score).then(a.line.cmp(&b.line));
            word(a).cmp(&word(b)).then_with(better)
        });
        self.words.dedup_by(|row, kept| {
            let is_repeat = word(row) == word(kept);
            if is_repeat {
                self.skipped.push(Skipped {
                    line: row.line,
                    reason: "another row has this word and reading",
                });
            }
            is_repeat
        });
    }

    fn nothing_taken(&self, path: &Path) -> Error {
        const SHOWN: usize = 10;
        let mut message = String::from("there is no word to take");
        for Skipped { line, reason } in self.skipped.iter().take(SHOWN) {
            let _ = write!(message, "; line {line}: {reason}");
        }
        if self.skipped.len() > SHOWN {
            let _ = write!(message, "; and {} more rows", self.skipped.len() - SHOWN);
        }
        // A little GBK can happen to be valid UTF-8.
        if !self.skipped.is_empty() && self.skipped.iter().all(|it| it.reason == NO_CHINESE) {
            let _ = write!(message, "; {ENCODING_ADVICE}");
        }
        Error::new(ErrorKind::Parse, message).in_file(path)
    }
}

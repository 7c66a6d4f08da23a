//! Collects the rows of any format, and accounts for each one.

use super::limits::MAX_ROW_BYTES;
use super::options::Format;
use super::readings::{MISMATCH, NO_CHINESE, OrReason, Readings, checked_word};
use super::report::{ImportReport, Skipped};
use super::scripts;
use super::weights::{self, Mark, Row, Weight};
use crate::learning::{
    Entry, MAX_LEARNED_WORDS, MAX_PAIRS, MAX_WORDS, Phrase, PhraseKind, Record, check_totals,
};
use crate::lexicon::Lexicon;
use crate::script::to_simplified;
use crate::spelling::Syllable;
use crate::text::ENCODING_ADVICE;
use crate::{Error, ErrorKind, Result, memory};
use std::fmt::Write;

const MAX_CHARACTERS: usize = 16_000_000;
/// An export holds no more than a store does, and this leaves room for its hidden words.
const MAX_RECORDS: usize = 2 * (MAX_LEARNED_WORDS + MAX_PAIRS);
/// The most that the text and the reading of one row take in memory.
const ROW_BYTES: usize = 320;

/// Reads the rows of one text format.
pub trait LineReader {
    /// Whether, after its first row, it also takes blank lines and those that begin with `#`.
    fn reads_every_line(&self) -> bool {
        false
    }

    /// A longer line is skipped.
    fn max_row_bytes(&self) -> usize {
        MAX_ROW_BYTES
    }

    /// Takes a line that is neither blank nor a comment.
    fn read(&mut self, line: &str, number: usize, rows: &mut Rows) -> Result<()>;

    /// The format, now that every line has been seen.
    fn finish(&mut self, rows: &mut Rows) -> Result<Format>;
}

/// What a file gave.
pub struct Taken {
    pub entries: Vec<Entry>,
    /// What an export holds beside words and phrases, with the present as era 0.
    pub records: Vec<Record>,
    pub phrases: Vec<Phrase>,
    /// The lines that gave a phrase and no word.
    pub phrase_lines: Vec<usize>,
    pub report: ImportReport,
}

#[derive(Default)]
pub struct Rows<'a> {
    pub readings: Readings<'a>,
    words: Vec<Row>,
    characters: usize,
    records: Vec<Record>,
    /// Each with its line, which may have given a word too.
    phrases: Vec<(usize, Phrase)>,
    phrase_bytes: usize,
    skipped: Vec<Skipped>,
}

impl<'a> Rows<'a> {
    pub fn new(lexicon: Option<&'a Lexicon>) -> Self {
        Self { readings: Readings(lexicon), ..Self::default() }
    }

    /// Takes a row from its fields, of which the last two may be empty.
    pub fn take(&mut self, line: usize, text: &str, pinyin: &str, weight: &str) -> Result<()> {
        self.take_with(line, text, weight, |readings, word| readings.of_pinyin(word, pinyin))
    }

    /// Takes a word, to which `read` gives its syllables.
    pub fn take_with(
        &mut self,
        line: usize,
        text: &str,
        weight: &str,
        read: impl FnOnce(Readings, &str) -> OrReason<Vec<Syllable>>,
    ) -> Result<()> {
        let row = checked_word(text).and_then(|text| {
            let reading = read(self.readings, &text)?;
            let mark = Mark::of(weight);
            let weight = Weight::parse(weight).ok_or("the weight is not a plain number")?;
            Ok(Row { line, weight, mark, entry: Entry { text, reading, score: 0.0 } })
        });
        match row {
            Ok(row) => self.push(row),
            Err(reason) => self.skip(line, reason),
        }
    }

    /// Takes a word that has its score already.
    pub fn take_entry(&mut self, line: usize, entry: Entry) -> Result<()> {
        match entry.check() {
            Ok(()) => self.push(Row { line, weight: Weight::Scored, mark: None, entry }),
            Err(_) => self.skip(line, "the word or its score is out of range"),
        }
    }

    fn push(&mut self, row: Row) -> Result<()> {
        self.characters += row.entry.reading.len();
        memory::push(&mut self.words, row)?;
        self.check_room()
    }

    pub fn take_record(&mut self, record: Record) -> Result<()> {
        memory::push(&mut self.records, record)?;
        self.check_room()
    }

    pub fn take_phrase(&mut self, line: usize, phrase: OrReason<Phrase>) -> Result<()> {
        let phrase = match phrase.and_then(|phrase| phrase.check().map(|()| phrase)) {
            Ok(phrase) => phrase,
            Err(reason) => return self.skip(line, reason),
        };
        self.phrase_bytes += phrase.text.len();
        check_totals(self.phrases.len() + 1, self.phrase_bytes)?;
        memory::ensure(ROW_BYTES + phrase.text.capacity())?;
        memory::push(&mut self.phrases, (line, phrase))
    }

    pub fn skip(&mut self, line: usize, reason: &'static str) -> Result<()> {
        memory::push(&mut self.skipped, Skipped { line, reason })?;
        self.check_room()
    }

    /// Gives back those of the rows taken so far that are `unwanted`.
    fn skip_taken(
        &mut self,
        reason: &'static str,
        mut unwanted: impl FnMut(&Entry) -> bool,
    ) -> Result<()> {
        let mut rows = self.words.extract_if(.., |row| unwanted(&row.entry));
        rows.try_for_each(|row| memory::push(&mut self.skipped, Skipped { line: row.line, reason }))
    }

    /// The rows taken so far have turned out to be a title.
    pub fn skip_title(&mut self) -> Result<()> {
        self.skip_taken("the row is above the header", |_| true)
    }

    fn check_room(&self) -> Result<()> {
        let message = if self.words.len() + self.skipped.len() > MAX_WORDS {
            format!("a word list has at most {MAX_WORDS} rows")
        } else if self.characters > MAX_CHARACTERS {
            format!("a word list has at most {MAX_CHARACTERS} characters")
        } else if self.records.len() > MAX_RECORDS {
            format!("an export has at most {MAX_RECORDS} rows beside its added words")
        } else {
            return memory::ensure(ROW_BYTES);
        };
        Err(Error::new(ErrorKind::LimitExceeded, message))
    }

    /// Gives the words their scores, and each row its place in the report.
    pub fn finish(mut self, format: Format, simplify: Option<bool>) -> Result<Taken> {
        self.skip_accidental_pinyin()?;
        let is_rime = matches!(format, Format::Rime | Format::RimeUser | Format::RimePhrases);
        let simplified = match simplify {
            Some(chosen) => chosen,
            None => is_rime && scripts::is_traditional(&self.words)?,
        };
        if simplified {
            scripts::simplify(&mut self.words, simplify.is_none())?;
        }
        // A phrase is shown as it is stored, so only the user can say that it should change.
        if simplify == Some(true) {
            self.phrases.iter_mut().for_each(|(_, it)| it.text = to_simplified(&it.text));
        }
        weights::score(&mut self.words, format)?;
        self.skip_repeats()?;
        let phrase_lines = self.settle_phrases()?;
        self.skipped.sort_unstable_by_key(|skipped| skipped.line);
        let taken = self.words.len() + self.records.len() + phrase_lines.len();
        if taken == 0 {
            return Err(self.nothing_taken());
        }
        let entries = memory::collect(self.words.into_iter().map(|row| row.entry))?;
        let phrases = memory::collect(self.phrases.into_iter().map(|(_, phrase)| phrase))?;
        let report = ImportReport { format, taken, skipped: self.skipped, simplified };
        Ok(Taken { entries, records: self.records, phrases, phrase_lines, report })
    }

    /// Drops the repeats among the phrases, and returns the lines that gave a phrase and no word.
    fn settle_phrases(&mut self) -> Result<Vec<usize>> {
        fn identity((_, phrase): &(usize, Phrase)) -> (&str, bool, &str) {
            (&phrase.code, phrase.kind == PhraseKind::Pin, &phrase.text)
        }
        if self.phrases.is_empty() {
            return Ok(Vec::new());
        }
        let mut word_lines = memory::collect(self.words.iter().map(|row| row.line))?;
        word_lines.sort_unstable();
        let has_no_word = |line: &usize| word_lines.binary_search(line).is_err();
        // It is no fault in a phrase that it is no word.
        self.phrases.sort_unstable_by_key(|&(line, _)| line);
        self.skipped.retain(|row| self.phrases.binary_search_by_key(&row.line, |it| it.0).is_err());

        self.phrases.sort_unstable_by(|a, b| {
            (identity(a), a.1.place, a.0).cmp(&(identity(b), b.1.place, b.0))
        });
        let repeats = self.phrases.windows(2).filter(|two| identity(&two[0]) == identity(&two[1]));
        for line in repeats.map(|two| two[1].0).filter(has_no_word) {
            let reason = "another row has this code and text";
            memory::push(&mut self.skipped, Skipped { line, reason })?;
        }
        self.phrases.dedup_by(|row, kept| identity(row) == identity(kept));
        // Of two phrases with one place, the earlier gets it.
        self.phrases.sort_unstable_by_key(|&(line, _)| line);
        memory::collect(self.phrases.iter().map(|&(line, _)| line).filter(has_no_word))
    }

    /// Where most codes are not pinyin, as in a Wubi table, the rest only happen to look like it.
    fn skip_accidental_pinyin(&mut self) -> Result<()> {
        if self.skipped.iter().filter(|it| it.reason == MISMATCH).count() <= self.words.len() {
            return Ok(());
        }
        let (readings, reason) = (self.readings, "like most codes here, this is not the pinyin");
        self.skip_taken(reason, |entry| !readings.fits(&entry.text, &entry.reading))
    }

    /// Of the rows with one word and reading, the one with the best score stays.
    fn skip_repeats(&mut self) -> Result<()> {
        fn word(row: &Row) -> (&[Syllable], &str) {
            (&row.entry.reading, &row.entry.text)
        }
        self.words.sort_unstable_by(|a, b| {
            let better = || b.entry.score.total_cmp(&a.entry.score).then(a.line.cmp(&b.line));
            word(a).cmp(&word(b)).then_with(better)
        });
        for pair in self.words.windows(2).filter(|pair| word(&pair[0]) == word(&pair[1])) {
            let reason = "another row has this word and reading";
            memory::push(&mut self.skipped, Skipped { line: pair[1].line, reason })?;
        }
        self.words.dedup_by(|row, kept| word(row) == word(kept));
        Ok(())
    }

    fn nothing_taken(&self) -> Error {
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
            let _ = write!(message, "; the file has no Chinese text, but {ENCODING_ADVICE}");
        }
        Error::new(ErrorKind::Parse, message)
    }
}

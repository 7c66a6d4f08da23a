//! Word lists compiled for the search, and used in place from a file.

use crate::file::{Array, Container, ContainerWriter, Kind};
use crate::lexicon::{MAX_WORD_CHARS, SyllableTrie, WordSource};
use crate::pinyin::{Syllable, SyllableRange};
use crate::{Error, ErrorKind, Result};
use std::path::Path;

/// The most words in a dictionary, and the most added words in a store.
pub const MAX_WORDS: usize = 3_000_000;

/// A word with one of its readings.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The word, with one character per syllable.
    pub text: String,
    /// Its syllables.
    pub reading: Vec<Syllable>,
    /// Its log10 frequency: about -3 for a common word and -7 for a rare one.
    pub score: f32,
}

impl Entry {
    /// The score of a word that is added by itself: ahead of all but common words.
    pub const DEFAULT_SCORE: f32 = -4.0;

    /// The reading as spellings with spaces between.
    pub fn pinyin(&self) -> String {
        spell(&self.reading)
    }

    pub(super) fn check(&self) -> Result<()> {
        check_text(&self.text)?;
        if self.text.chars().count() != self.reading.len() {
            return Err(Error::invalid("a word needs one syllable for each character"));
        }
        if !(-12.0..=0.0).contains(&self.score) {
            return Err(Error::invalid("a word's score is a log10 frequency from -12 to 0"));
        }
        Ok(())
    }
}

pub(super) fn check_text(text: &str) -> Result<()> {
    if !(1..=MAX_WORD_CHARS).contains(&text.chars().count()) {
        return Err(Error::invalid(format!("a word has 1 to {MAX_WORD_CHARS} characters")));
    }
    if text.contains(char::is_control) {
        return Err(Error::invalid("a word cannot hold control characters"));
    }
    Ok(())
}

/// A reading as it is stored.
pub(super) fn spell(reading: &[Syllable]) -> String {
    reading.iter().map(|syllable| syllable.as_str()).collect::<Vec<_>>().join(" ")
}

/// Reads back what [`spell`] wrote for `word`.
pub(super) fn parse_spellings(spellings: &str, word: &str) -> Option<Vec<Syllable>> {
    let reading: Vec<_> = spellings.split(' ').map(Syllable::parse).collect::<Option<_>>()?;
    (reading.len() == word.chars().count() && reading.len() <= MAX_WORD_CHARS).then_some(reading)
}

/// The words in plain arrays, which mean the same whatever becomes of the trie's layout or the
/// syllable table.
#[derive(Clone)]
struct WordList {
    text: Array<u8>,
    /// Where each word starts in `text`, and where the last ends.
    starts: Array<u32>,
    /// One for each character, as places in the file's own syllable table.
    readings: Array<u16>,
    scores: Array<f32>,
}

impl WordList {
    fn read(file: &Container) -> Result<Self> {
        Ok(Self {
            text: file.array("words.text")?,
            starts: file.array("words.starts")?,
            readings: file.array("words.readings")?,
            scores: file.array("words.scores")?,
        })
    }

    fn bytes(&self, word: usize) -> Option<&[u8]> {
        self.text.get(*self.starts.get(word)? as usize..*self.starts.get(word + 1)? as usize)
    }

    fn text(&self, word: usize) -> Option<&str> {
        str::from_utf8(self.bytes(word)?).ok()
    }

    fn entries(&self, table: Vec<Option<Syllable>>) -> impl Iterator<Item = Entry> {
        let mut ids = self.readings.iter();
        self.scores.iter().enumerate().filter_map(move |(word, &score)| {
            let text = self.text(word).filter(|text| text.len() <= 4 * MAX_WORD_CHARS)?;
            let own = ids.by_ref().take(text.chars().count());
            let reading = own.filter_map(|&id| *table.get(usize::from(id))?).collect();
            Some(Entry { text: text.to_owned(), reading, score }).filter(|it| it.check().is_ok())
        })
    }
}

/// A read-only set of words that joins the search. Clones share their memory.
#[derive(Clone)]
pub struct Dictionary {
    file: Container,
    trie: SyllableTrie,
    list: WordList,
}

impl Dictionary {
    /// Compiles `entries` in memory. Of those with one text and reading, the last counts.
    pub fn compile(mut entries: Vec<Entry>) -> Result<Self> {
        entries.iter().try_for_each(Entry::check)?;
        entries.reverse();
        entries.sort_by(|a, b| (&a.reading, &a.text).cmp(&(&b.reading, &b.text)));
        entries.dedup_by(|a, b| a.reading == b.reading && a.text == b.text);
        if entries.len() > MAX_WORDS {
            let message = format!("a dictionary or user store holds at most {MAX_WORDS} words");
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        let words: Vec<_> = entries.iter().map(|entry| (&entry.reading[..], entry.score)).collect();
        let (trie, order) = SyllableTrie::build(&words)?;
        let (mut text, mut starts) = (String::new(), vec![0]);
        let (mut readings, mut scores) = (Vec::new(), Vec::new());
        for entry in order.iter().map(|&at| &entries[at as usize]) {
            text.push_str(&entry.text);
            starts.push(text.len() as u32);
            readings.extend_from_slice(&entry.reading);
            scores.push(entry.score);
        }
        drop(entries);
        let mut writer = ContainerWriter::default();
        trie.write(&mut writer);
        writer.add("words.text", text.as_bytes());
        writer.add("words.starts", &starts);
        writer.add("words.readings", &readings);
        writer.add("words.scores", &scores);
        Self::from_container(writer.finish(Kind::Dictionary))
    }

    /// Maps a file that [`save`](Self::save) wrote.
    pub fn open(path: &Path) -> Result<Self> {
        let file = Container::open(path, Kind::Dictionary)?;
        Self::from_container(file).map_err(|error| error.in_file(path))
    }

    /// Uses an opened file, whose contents need not be trusted.
    pub fn from_container(file: Container) -> Result<Self> {
        let list = WordList::read(&file)?;
        let table = file.text("syllables")?;
        if table != Syllable::table() {
            return Self::compile(list.entries(table.split(' ').map(Syllable::parse).collect()).collect());
        }
        let trie = SyllableTrie::read(&file)?;
        trie.validate(list.readings.len())?;
        if list.scores.len() != trie.word_count() {
            return Err(Error::corrupt("the word list"));
        }
        Ok(Self { file, trie, list })
    }

    /// Writes the dictionary, all or nothing. It may hold names, so only its owner can read it.
    pub fn save(&self, path: &Path) -> Result<()> {
        self.file.save(path, true)
    }

    /// How many words there are.
    pub fn len(&self) -> usize {
        self.trie.word_count()
    }

    /// Whether there are no words.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every word: the short ones first, and then by reading.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.list.entries((0..Syllable::COUNT).map(Syllable::from_id).collect())
    }

    /// Whether `text` is a word here, under any reading. This looks at every word.
    pub fn contains(&self, text: &str) -> bool {
        (0..self.len()).any(|word| self.list.bytes(word) == Some(text.as_bytes()))
    }

    /// The score of `text` read as `reading`.
    pub fn score(&self, text: &str, reading: &[Syllable]) -> Option<f32> {
        let node = self.trie.find(reading.iter().copied())?;
        let mut words = self.trie.words(node..node + 1).map(|word| word as usize);
        Some(self.list.scores[words.find(|&word| self.list.text(word) == Some(text))?])
    }

    pub(super) fn bytes(&self) -> &[u8] {
        self.file.bytes()
    }
}

impl WordSource for Dictionary {
    fn children(&self, node: u32, range: SyllableRange, visit: &mut dyn FnMut(Syllable, u32, f32)) {
        for child in self.trie.children(node, range) {
            let (here, below) = self.trie.best(child..child + 1);
            visit(self.trie.syllable(child), child, here.max(below));
        }
    }

    fn words(&self, node: u32, visit: &mut dyn FnMut(&str, f32) -> bool) {
        for word in self.trie.words(node..node + 1) {
            // The search relies on a character per syllable, whatever the file says.
            let fits = |text: &&str| text.chars().count() == self.trie.span(word).len();
            if let Some(text) = self.list.text(word as usize).filter(fits)
                && !visit(text, self.trie.score(word))
            {
                break;
            }
        }
    }
}

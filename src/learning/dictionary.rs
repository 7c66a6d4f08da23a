//! Word lists compiled for the search, and used in place from a file.

use crate::file::{Container, ContainerWriter, Kind};
use crate::lexicon::{MAX_WORD_CHARS, ROOT, WordList, WordSource, spoken_chars};
use crate::spelling::Syllable;
use crate::{Error, ErrorKind, Result, memory};
use std::path::Path;

/// The most words in a dictionary, and the most added words in a store.
pub const MAX_WORDS: usize = 3_000_000;
/// Generous estimates of the memory that building the trie takes, for each word and each syllable.
const BUILD_BYTES_PER_WORD: usize = 100;
const BUILD_BYTES_PER_SYLLABLE: usize = 80;
/// What the allocator takes beside the contents of an [`Entry`]'s two buffers, at most.
const ENTRY_OVERHEAD: usize = 64;

/// A word with one of its readings.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The word, with one character per syllable. The `·` in a name has none.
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

    pub(crate) fn check(&self) -> Result<()> {
        check_text(&self.text)?;
        if !is_reading_of(&self.reading, &self.text) {
            return Err(Error::invalid("a word needs one syllable for each character"));
        }
        if !(-12.0..=0.0).contains(&self.score) {
            return Err(Error::invalid("a word's score is a log10 frequency from -12 to 0"));
        }
        Ok(())
    }
}

pub(crate) fn check_text(text: &str) -> Result<()> {
    if !(1..=MAX_WORD_CHARS).contains(&text.chars().count()) {
        return Err(Error::invalid(format!("a word has 1 to {MAX_WORD_CHARS} characters")));
    }
    if text.contains(char::is_control) {
        return Err(Error::invalid("a word cannot hold control characters"));
    }
    Ok(())
}

/// A reading as it is stored.
pub(crate) fn spell(reading: &[Syllable]) -> String {
    reading.iter().map(|syllable| syllable.as_str()).collect::<Vec<_>>().join(" ")
}

/// Reads back what [`spell`] wrote for `word`.
pub(crate) fn parse_spellings(spellings: &str, word: &str) -> Option<Vec<Syllable>> {
    let reading: Vec<_> = spellings.split(' ').map(Syllable::parse).collect::<Option<_>>()?;
    is_reading_of(&reading, word).then_some(reading)
}

/// Whether `reading` has a syllable for each character of `word` that is spoken.
pub(super) fn is_reading_of(reading: &[Syllable], word: &str) -> bool {
    (1..=MAX_WORD_CHARS).contains(&reading.len()) && spoken_chars(word).count() == reading.len()
}

/// A read-only set of words that joins the search. Clones share their memory.
#[derive(Clone)]
pub struct Dictionary {
    file: Container,
    list: WordList,
}

impl Dictionary {
    /// Compiles `entries` in memory. Of those with one text and reading, the last counts.
    /// Scores are kept to 0.05.
    pub fn compile(mut entries: Vec<Entry>) -> Result<Self> {
        entries.iter().try_for_each(Entry::check)?;
        entries.reverse();
        // A stable sort takes a buffer.
        memory::ensure(size_of_val(entries.as_slice()))?;
        entries.sort_by(|a, b| (&a.reading, &a.text).cmp(&(&b.reading, &b.text)));
        entries.dedup_by(|a, b| a.reading == b.reading && a.text == b.text);
        if entries.len() > MAX_WORDS {
            let message = format!("a dictionary or user store holds at most {MAX_WORDS} words");
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        let syllables: usize = entries.iter().map(|entry| entry.reading.len()).sum();
        memory::ensure(
            entries.len() * BUILD_BYTES_PER_WORD + syllables * BUILD_BYTES_PER_SYLLABLE,
        )?;
        let list = WordList::build(entries.iter().map(|it| (&*it.text, &*it.reading, it.score)))?;
        drop(entries);
        let mut writer = ContainerWriter::default();
        list.write(&mut writer);
        Self::from_container(writer.finish(Kind::Dictionary)?)
    }

    /// Like [`compile`](Self::compile), for words that are made as they are asked for.
    pub(crate) fn collect(words: impl IntoIterator<Item = Entry>) -> Result<Self> {
        let mut entries = Vec::new();
        for entry in words {
            memory::ensure(ENTRY_OVERHEAD + 2 * entry.text.len())?;
            memory::push(&mut entries, entry)?;
        }
        Self::compile(entries)
    }

    /// Opens a file that [`save`](Self::save) wrote.
    pub fn open(path: &Path) -> Result<Self> {
        let file = Container::open(path, Kind::Dictionary)?;
        Self::from_container(file).map_err(|error| error.in_file(path))
    }

    /// Uses an opened file, whose contents need not be trusted.
    #[doc(hidden)]
    pub fn from_container(file: Container) -> Result<Self> {
        Ok(Self { list: WordList::read(&file)?, file })
    }

    /// Writes the dictionary, all or nothing. It may hold names, so only its owner can read it.
    pub fn save(&self, path: &Path) -> Result<()> {
        self.file.save(path, true)
    }

    /// How many words there are.
    pub fn len(&self) -> usize {
        self.list.trie().word_count()
    }

    /// Whether there are no words.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every word, in the order of the readings.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        let trie = self.list.trie();
        // The nodes yet to visit at each depth, and the words left at the present node.
        let mut levels = vec![trie.children_of(ROOT)];
        let (mut reading, mut words) = (Vec::new(), 0..0);
        std::iter::from_fn(move || {
            loop {
                if let Some(word) = words.next() {
                    let score = (trie.score(word) * 20.0).round() / 20.0;
                    let text = self.list.text(word).collect();
                    return Some(Entry { text, reading: reading.clone(), score });
                }
                let Some(node) = levels.last_mut()?.next() else {
                    levels.pop();
                    continue;
                };
                reading.truncate(levels.len() - 1);
                reading.push(trie.syllable(node));
                words = trie.words(node..node + 1);
                levels.push(trie.children_of(node));
            }
        })
    }

    /// Whether `text` is a word here, under any reading. This looks at every word.
    pub fn contains(&self, text: &str) -> bool {
        (0..self.len() as u32).any(|word| self.list.text(word).eq(text.chars()))
    }

    /// The score of `text` read as `reading`.
    pub fn score(&self, text: &str, reading: &[Syllable]) -> Option<f32> {
        self.list.score(text, reading)
    }

    /// The words, as the search walks them.
    pub(crate) fn source(&self) -> &dyn WordSource {
        &self.list
    }

    /// Whether `other` is a clone of this one.
    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self.bytes(), other.bytes())
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        self.file.bytes()
    }
}

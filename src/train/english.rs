//! Building the English table from word lists and from the Latin words in Chinese text.

use super::checked::WORD_BYTES;
use super::passages::read_passages;
use super::rows::{Cells, ListFile, RowResult, Verdict, read_rows};
use crate::lexicon::{English, MAX_WORD_CHARS, is_han};
use crate::text::Encoding;
use crate::{Result, memory, sort};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

/// Each file's counts are raised to this power, so that a word in many kinds of text counts most.
const SPREAD_POWER: f32 = 0.6;
/// A word that no list has needs this many uses in one file.
const MIN_USES: f32 = 5.0;
/// The text decides a word's capitals if it has so many uses, and this share of them agree.
const MIN_CAPITALS_USES: f32 = 3.0;
const MIN_CAPITALS_SHARE: f32 = 0.6;

/// The text makes a compound of what it has this often, with at least this lift in log10 units.
const MIN_COMPOUND_USES: f32 = 4.0;
const MIN_LIFT: f32 = 0.7;
/// That of a listed compound, which the text never exceeds.
const LISTED_LIFT: f32 = 2.5;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EnglishRecipe {
    words: Vec<CountedList>,
    /// Chinese text, whose Latin words are counted.
    #[serde(default)]
    text: Vec<PathBuf>,
    #[serde(default)]
    text_weight: f32,
    /// Rows that hold a word in its usual capitals, alone or after its small letters.
    #[serde(default)]
    capitals: Vec<PathBuf>,
    /// Rows that begin with a term such as A4纸.
    #[serde(default)]
    compounds: Vec<PathBuf>,
    /// Words that are never offered.
    #[serde(default)]
    excluded: Vec<PathBuf>,
    max_words: Option<NonZeroUsize>,
}

/// Rows of a word and its count.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct CountedList {
    file: PathBuf,
    weight: f32,
    /// With this, the rows name one of these classes in place of a count.
    #[serde(default)]
    classes: BTreeMap<String, f32>,
}

type Counts = BTreeMap<String, f32>;

fn add(counts: &mut Counts, word: String, count: f32) -> Result<()> {
    memory::ensure(WORD_BYTES)?;
    *counts.entry(word).or_default() += count;
    Ok(())
}

fn is_word(text: &str) -> bool {
    (2..=MAX_WORD_CHARS).contains(&text.len()) && text.bytes().all(|it| it.is_ascii_alphabetic())
}

/// Visits the rows whose first cell `is_wanted`.
fn read_terms(
    path: &Path,
    encoding: Option<&'static Encoding>,
    is_wanted: impl Fn(&str) -> bool,
    mut visit: impl FnMut(&[&str]) -> RowResult,
) -> Result<()> {
    read_rows(&ListFile::whole(path), encoding, Cells::Single, "a word", &mut |cells, _| {
        if !is_wanted(cells[0]) {
            return Verdict::Skipped;
        }
        // No header has a number for a column's name.
        let has_count = cells.get(1).is_some_and(|cell| cell.chars().all(char::is_numeric));
        match visit(cells) {
            Ok(()) => Verdict::Taken,
            Err(why) if has_count => Verdict::Wrong(why),
            Err(why) => Verdict::Unexpected(why),
        }
    })
}

/// A term up to its first Chinese character, in small letters, if letters and digits lead to that.
fn compound_of(term: &str) -> Option<String> {
    let (latin, rest) = term.split_at(term.find(|it: char| !it.is_ascii_alphanumeric())?);
    let character = rest.chars().next().filter(|&it| is_han(it))?;
    latin.contains(char::is_alphabetic).then(|| format!("{}{character}", latin.to_lowercase()))
}

/// Visits each run of letters and digits that stands by itself next to a Chinese character, with
/// the character after it if that is one.
fn latin_runs(text: &str, mut visit: impl FnMut(&str, Option<char>) -> Result<()>) -> Result<()> {
    let mut at = 0;
    while let Some(gap) = text[at..].find(|it: char| it.is_ascii_graphic()) {
        let start = at + gap;
        at = text[start..].find(|it: char| !it.is_ascii()).map_or(text.len(), |end| start + end);
        let run = text[start..at].trim_end();
        let next = text[at..].chars().next().filter(|&it| is_han(it));
        if (next.is_some() || text[..start].trim_end().ends_with(is_han))
            && run.bytes().all(|it| it.is_ascii_alphanumeric())
            && run.len() > 1
            && run.contains(char::is_alphabetic)
        {
            visit(run, next)?;
        }
    }
    Ok(())
}

/// What the text says.
#[derive(Default)]
struct Borrowings {
    /// By small letters, flattened file by file.
    words: Counts,
    /// By the letters as written.
    spellings: Counts,
    compounds: Counts,
}

impl Borrowings {
    fn count(&mut self, path: &Path, encoding: Option<&'static Encoding>) -> Result<()> {
        let mut words = Counts::new();
        read_passages(path, encoding, &mut |passage| {
            latin_runs(&passage.text, |run, next| {
                if is_word(run) {
                    add(&mut words, run.to_lowercase(), 1.0)?;
                    add(&mut self.spellings, run.to_owned(), 1.0)?;
                }
                next.map_or(Ok(()), |next| {
                    add(&mut self.compounds, format!("{}{next}", run.to_lowercase()), 1.0)
                })
            })
        })?;
        words.into_iter().try_for_each(|(word, n)| add(&mut self.words, word, n.powf(SPREAD_POWER)))
    }

    /// Each word's commonest spelling, where the text is clear about it.
    fn usual_spellings(&self) -> FxHashMap<String, String> {
        let mut uses = Counts::new();
        for (spelling, count) in &self.spellings {
            *uses.entry(spelling.to_lowercase()).or_default() += count;
        }
        let usual = self.spellings.iter().filter_map(|(spelling, &count)| {
            let word = spelling.to_lowercase();
            (count >= MIN_CAPITALS_USES.max(MIN_CAPITALS_SHARE * uses[&word]))
                .then(|| (word, spelling.clone()))
        });
        usual.collect()
    }

    fn lifts(&self) -> Counts {
        fn split(compound: &str) -> (&str, &str) {
            compound.split_at(compound.trim_end_matches(is_han).len())
        }
        // A run of letters and a character never share a key.
        let (mut parts, mut total) = (FxHashMap::<&str, f32>::default(), 0.0);
        for (compound, count) in &self.compounds {
            let (latin, character) = split(compound);
            [latin, character].into_iter().for_each(|it| *parts.entry(it).or_default() += count);
            total += count;
        }
        let common = self.compounds.iter().filter(|(_, count)| **count >= MIN_COMPOUND_USES);
        let lifts = common.map(|(compound, count)| {
            let (latin, character) = split(compound);
            let share = count / (parts[latin] + 2.0 * MIN_COMPOUND_USES);
            (compound.clone(), (share * total / parts[character]).log10().min(LISTED_LIFT))
        });
        lifts.filter(|(_, lift)| *lift >= MIN_LIFT).collect()
    }
}

impl CountedList {
    /// The words as they are written.
    fn read(&self, encoding: Option<&'static Encoding>) -> Result<Counts> {
        let mut counts = Counts::new();
        read_terms(&self.file, encoding, is_word, |cells| {
            let count = cells.get(1).and_then(|&cell| match self.classes.is_empty() {
                true => cell.parse().ok(),
                false => self.classes.get(cell).copied(),
            });
            let count = count.filter(|count: &f32| count.is_finite() && *count >= 0.0);
            *counts.entry(cells[0].to_owned()).or_default() +=
                count.ok_or("expected a word, and its count or one of the list's classes")?;
            Ok(())
        })?;
        Ok(counts)
    }
}

impl EnglishRecipe {
    pub fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let lists = [&mut self.text, &mut self.capitals, &mut self.compounds, &mut self.excluded];
        self.words.iter_mut().map(|list| &mut list.file).chain(lists.into_iter().flatten())
    }

    pub fn build(&self, encoding: Option<&'static Encoding>) -> Result<English> {
        let mut text = Borrowings::default();
        self.text.iter().try_for_each(|path| text.count(path, encoding))?;
        let (mut spellings, mut lifts) = (text.usual_spellings(), text.lifts());
        for path in &self.capitals {
            read_terms(path, encoding, is_word, |cells| {
                let usual = cells.iter().take(2).rfind(|it| it.eq_ignore_ascii_case(cells[0]));
                spellings.extend(usual.map(|&usual| (usual.to_lowercase(), usual.to_owned())));
                Ok(())
            })?;
        }
        for path in &self.compounds {
            read_terms(
                path,
                encoding,
                |cell| compound_of(cell).is_some(),
                |cells| {
                    lifts.extend(compound_of(cells[0]).map(|compound| (compound, LISTED_LIFT)));
                    Ok(())
                },
            )?;
        }

        let mut shares = Counts::new();
        for list in &self.words {
            let counts = list.read(encoding)?;
            let total: f32 = counts.values().sum();
            for (word, count) in counts {
                add(&mut shares, word.to_lowercase(), list.weight * count / total)?;
            }
        }
        let total: f32 = text.words.values().sum();
        for (word, count) in text.words {
            if count >= MIN_USES.powf(SPREAD_POWER) || shares.contains_key(&word) {
                add(&mut shares, word, self.text_weight * count / total)?;
            }
        }
        for path in &self.excluded {
            read_terms(path, encoding, is_word, |cells| {
                shares.remove(&cells[0].to_lowercase());
                Ok(())
            })?;
        }

        shares.retain(|_, share| *share > 0.0);
        let total: f32 = shares.values().sum();
        let mut words = Vec::from_iter(shares.into_iter().map(|(word, share)| {
            (spellings.remove(&word).unwrap_or(word), (share / total).log10())
        }));
        sort::by(&mut words, |a, b| b.1.total_cmp(&a.1));
        words.truncate(self.max_words.map_or(usize::MAX, NonZeroUsize::get));
        memory::ensure(words.len() * 2 * WORD_BYTES)?;
        English::new(&words, &lifts)
    }
}

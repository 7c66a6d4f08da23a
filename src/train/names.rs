//! Building the model of people's names, and finding names in training text.

use super::checked::WORD_BYTES;
use super::rows::ListFile;
use super::word_lists::read_list;
use crate::lexicon::{Lexicon, Names, Piece, PieceKind, WordList};
use crate::spelling::Syllable;
use crate::text::Encoding;
use crate::{Result, memory, sort};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Of the given names that share a reading, only so many are ever offered.
const NAMES_PER_READING: usize = 5;
/// How much likelier, in log10 units, some words must be as a name to be counted as one.
const MIN_GAIN: f32 = 1.0;

/// Lists of word, reading and weight.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NamesRecipe {
    surnames: ListFile,
    given: Vec<GivenNames>,
    /// Rarer given names than this, in log10 units, are left out.
    min_frequency: f32,
}

/// One kind of word after a surname.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct GivenNames {
    first: ListFile,
    /// With this, the names are any word of `first` followed by any of `second`.
    second: Option<ListFile>,
    /// Their share of all names.
    weight: f32,
}

/// A reading, a text and its probability.
type Scored = (Vec<Syllable>, String, f32);

/// A list's words, likeliest first.
fn distribution(list: &ListFile, encoding: Option<&'static Encoding>) -> Result<Vec<Scored>> {
    let mut words = Vec::new();
    for (text, readings) in read_list(list, encoding)? {
        for (reading, weight) in readings {
            memory::ensure(WORD_BYTES)?;
            memory::push(&mut words, (reading, text.clone(), weight))?;
        }
    }
    let total: f32 = words.iter().map(|word| word.2).sum();
    words.iter_mut().for_each(|word| word.2 /= total);
    sort::by(&mut words, |a, b| b.2.total_cmp(&a.2));
    Ok(words)
}

fn word_list(words: &[Scored]) -> Result<WordList> {
    WordList::build(
        words.iter().map(|(reading, text, share)| (&text[..], &reading[..], share.log10())),
    )
}

impl NamesRecipe {
    pub fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let given =
            self.given.iter_mut().flat_map(|it| [&mut it.first].into_iter().chain(&mut it.second));
        given.chain([&mut self.surnames]).map(|list| &mut list.file)
    }

    pub fn build(&self, encoding: Option<&'static Encoding>) -> Result<Names> {
        let least = 10f32.powf(self.min_frequency);
        let mut all: BTreeMap<(Vec<Syllable>, String), f32> = BTreeMap::new();
        for kind in &self.given {
            let nothing = || Ok(vec![(Vec::new(), String::new(), 1.0)]);
            let seconds =
                kind.second.as_ref().map_or_else(nothing, |list| distribution(list, encoding))?;
            for first in distribution(&kind.first, encoding)? {
                let pairs = seconds.iter().map(|second| (second, kind.weight * first.2 * second.2));
                for (second, share) in pairs.take_while(|pair| pair.1 >= least) {
                    memory::ensure(WORD_BYTES)?;
                    let name = ([&first.0[..], &second.0].concat(), first.1.clone() + &second.1);
                    *all.entry(name).or_default() += share;
                }
            }
        }
        let mut given = memory::collect(
            all.into_iter().map(|((reading, text), share)| (reading, text, share)),
        )?;
        sort::by(&mut given, |a, b| a.0.cmp(&b.0).then(b.2.total_cmp(&a.2)));
        let homophones = given.chunk_by(|a, b| a.0 == b.0);
        memory::ensure(given.len() * WORD_BYTES)?;
        let kept = Vec::from_iter(
            homophones.flat_map(|names| names.iter().take(NAMES_PER_READING).cloned()),
        );
        Names::new(word_list(&distribution(&self.surnames, encoding)?)?, word_list(&kept)?)
    }
}

/// Finds the names that a lexicon has split into pieces. The word n-gram and the network count
/// each as the unknown word, and so learn where names stand.
pub(super) struct NameFinder {
    surnames: FxHashMap<String, f32>,
    given: FxHashMap<String, f32>,
}

impl NameFinder {
    pub fn new(names: &Names) -> Result<Self> {
        let [surnames, given] = names.lists().map(|list| {
            memory::ensure(list.trie().word_count() * WORD_BYTES)?;
            let words = 0..list.trie().word_count() as u32;
            Result::Ok(
                words.map(|word| (list.text(word).collect(), list.trie().score(word))).collect(),
            )
        });
        Ok(Self { surnames: surnames?, given: given? })
    }

    /// How many of `pieces`, from the first on, are a name.
    pub fn length(&self, lexicon: &Lexicon, text: &str, pieces: &[Piece]) -> Option<usize> {
        let frequency = |piece: &Piece| match piece.kind {
            PieceKind::Word(entry) => Some(lexicon.frequency(entry)),
            _ => None,
        };
        let (first, rest) = pieces.split_first()?;
        let mut gain =
            Names::FREQUENCY + self.surnames.get(&text[first.bytes.clone()])? - frequency(first)?;
        let mut best = (MIN_GAIN, None);
        for (length, piece) in (2..).zip(rest.iter().take(2)) {
            let Some(frequency) = frequency(piece) else { break };
            gain -= frequency;
            if let Some(score) = self.given.get(&text[first.bytes.end..piece.bytes.end])
                && gain + score > best.0
            {
                best = (gain + score, Some(length));
            }
        }
        best.1
    }
}

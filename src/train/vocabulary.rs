//! Choosing a lexicon's words from the lists, and weighing them.

use super::arpa_source::ArpaSource;
use super::checked::{self, WORD_BYTES, append};
use super::recipe::LexiconRecipe;
use super::usage::Replacements;
use super::variants::COMMONEST_OTHER;
use super::word_lists::{Frequencies, Readings, add_frequencies, read_readings, read_wanted};
use crate::lexicon::{Lexicon, PieceKind, Segmenter, WordEntry};
use crate::script::{check_traditional, to_simplified};
use crate::text::Encoding;
use crate::{Result, memory};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// The probability of a standard character that nothing counts, and of any other character.
const RAREST_STANDARD: f32 = 1e-9;
const RAREST_OTHER: f32 = 1e-11;
/// Being in a dictionary is worth this much probability.
const LISTED: f32 = 2e-8;
/// A reading with a smaller share than this is an error in some list, for a word of several
/// characters.
const MIN_WORD_SHARE: f32 = 0.02;
/// What the tables of Traditional characters take when they are opened.
const SCRIPT_TABLES_BYTES: usize = 16 << 20;

/// A spelling that is replaced keeps this share of its frequency, so that it can still be typed.
const REPLACED_SHARE: f32 = 0.01;
/// The share of a reading that a list of words gives, where the lists of readings give others.
const DISPUTED_SHARE: f32 = 0.3;

fn entries(word: &str, readings: &Readings, probability: f32) -> impl Iterator<Item = WordEntry> {
    let found = readings.get(word).into_iter().flatten();
    found.filter(|(reading, share)| reading.len() == 1 || *share >= MIN_WORD_SHARE).map(
        move |(reading, share)| WordEntry {
            text: word.to_owned(),
            reading: reading.clone(),
            frequency: probability.log10(),
            share: share.log10(),
        },
    )
}

/// Every clean word of the lists, with the lists' frequencies.
pub(super) fn from_lists(
    recipe: &LexiconRecipe,
    encoding: Option<&'static Encoding>,
    replacements: &Replacements,
    arpas: &[&ArpaSource],
) -> Result<Vec<WordEntry>> {
    check_traditional()?;
    let (standard, mut readings) = read_readings(recipe, encoding)?;
    let mut frequencies = Frequencies::new();
    recipe
        .frequencies
        .iter()
        .try_for_each(|list| add_frequencies(list, encoding, &mut frequencies))?;
    let mut total: f32 = recipe.frequencies.iter().map(|list| list.weight).sum();
    for arpa in arpas {
        arpa.add_frequencies(&mut frequencies)?;
        total += arpa.weight;
    }
    frequencies.values_mut().for_each(|probability| *probability /= total.max(1e-30));
    let replaced = frequencies.iter_mut().filter_map(|(word, probability)| {
        let usual = replacements.apply(word);
        (usual != *word).then(|| {
            let moved = *probability * (1.0 - REPLACED_SHARE);
            *probability -= moved;
            (usual.into_owned(), moved)
        })
    });
    for (word, probability) in memory::collect(replaced)? {
        *frequencies.entry(word).or_default() += probability;
    }
    let mut wanted = FxHashSet::default();
    for list in &recipe.words {
        for (word, reading, frequency) in read_wanted(list, encoding)? {
            memory::ensure(3 * WORD_BYTES)?;
            if let Some(reading) = reading {
                let known = readings.entry(word.clone()).or_default();
                if known.iter().all(|known| known.0 != reading) {
                    known.push((reading, if known.is_empty() { 1.0 } else { DISPUTED_SHARE }));
                }
                wanted.insert(word.clone());
            }
            let probability = frequencies.entry(word).or_default();
            *probability = probability.max(10f32.powf(frequency));
        }
    }
    // Only such characters make a word of a syllable like biang.
    let of_standard =
        readings.iter().filter(|(word, _)| word.chars().all(|it| standard.contains(&it)));
    let spelled =
        FxHashSet::from_iter(of_standard.flat_map(|(_, found)| found).map(|found| found.0[0]));
    let has_own_syllable =
        |word: &String| readings.get(word).is_some_and(|found| !spelled.contains(&found[0].0[0]));
    for word in readings.keys() {
        let mut characters = word.chars();
        memory::ensure(WORD_BYTES)?;
        let least = match (characters.next(), characters.next()) {
            (Some(only), None) if standard.contains(&only) => RAREST_STANDARD,
            (_, None) => RAREST_OTHER,
            _ => LISTED,
        };
        *frequencies.entry(word.clone()).or_default() += least;
    }
    memory::ensure(SCRIPT_TABLES_BYTES)?;
    frequencies.retain(|word, probability| {
        let is_standard = word.chars().all(|character| standard.contains(&character));
        match word.chars().count() {
            1 if is_standard => true,
            1 => {
                *probability = probability.min(COMMONEST_OTHER);
                to_simplified(word) == *word
            }
            _ if wanted.contains(word) => true,
            _ => {
                (is_standard || has_own_syllable(word))
                    && *probability > 0.0
                    && to_simplified(word) == *word
            }
        }
    });
    readings.retain(|word, _| frequencies.contains_key(word));

    let listed = readings.keys().flat_map(|word| entries(word, &readings, frequencies[word]));
    let mut words = Vec::new();
    append(&mut words, listed)?;
    let lexicon = checked::lexicon(&words)?;
    let mut segmenter = checked::indexed_segmenter(&lexicon)?;
    let unlisted = frequencies.iter().filter(|(word, _)| !readings.contains_key(*word));
    for (word, probability) in unlisted {
        append(&mut words, read_by_pieces(&lexicon, &mut segmenter, word, probability.log10()))?;
    }
    for arpa in arpas {
        arpa.drop_explained(&mut words, recipe.min_gain)?;
    }
    for (word, &frequency) in &recipe.extra_words {
        let reading = lexicon.read_text(word);
        let unreadable = || crate::Error::invalid(format!("extra_words: no reading for {word}"));
        let reading = reading.filter(|reading| !reading.is_empty()).ok_or_else(unreadable)?;
        words.retain(|known| known.text != *word);
        append(&mut words, [WordEntry { text: word.clone(), reading, frequency, share: 0.0 }])?;
    }
    Ok(words)
}

/// An entry for a word that no list reads.
fn read_by_pieces(
    lexicon: &Lexicon,
    segmenter: &mut Segmenter,
    word: &str,
    frequency: f32,
) -> Option<WordEntry> {
    let mut reading = Vec::new();
    for piece in segmenter.split(word) {
        let PieceKind::Word(entry) = piece.kind else { return None };
        reading.extend(lexicon.reading(entry));
    }
    Some(WordEntry { text: word.to_owned(), reading, frequency, share: 0.0 })
}

/// A lexicon's entries, with frequencies moved by `weight` toward `observed`: each token's
/// probability in some text.
pub(super) fn reweigh(lexicon: &Lexicon, observed: &[f32], weight: f32) -> Result<Vec<WordEntry>> {
    let entry = |entry| {
        let word = lexicon.describe(entry);
        let observed = observed[lexicon.token(entry) as usize];
        WordEntry {
            frequency: ((1.0 - weight) * 10f32.powf(word.frequency) + weight * observed).log10(),
            ..word
        }
    };
    let mut words = memory::with_capacity(lexicon.entries().len())?;
    append(&mut words, lexicon.entries().map(entry))?;
    Ok(words)
}

/// Keeps all characters, and the most frequent longer words up to `limit` in all.
pub(super) fn keep_most_frequent(words: &mut Vec<WordEntry>, limit: usize) -> Result<()> {
    let rank =
        |word: &WordEntry| if word.reading.len() == 1 { f32::INFINITY } else { word.frequency };
    let mut ranks = BTreeMap::new();
    for word in words.iter() {
        memory::ensure(WORD_BYTES)?;
        ranks.insert(word.text.clone(), rank(word));
    }
    let mut sorted = memory::collect(ranks.values().copied())?;
    sorted.sort_unstable_by(|a, b| b.total_cmp(a));
    if let Some(&cut) = sorted.get(limit) {
        words.retain(|word| word.reading.len() == 1 || ranks[&word.text] > cut);
    }
    Ok(())
}

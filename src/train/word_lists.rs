//! Reading lists of readings and of frequencies.

use super::checked::WORD_BYTES;
use super::recipe::{FrequencyList, LexiconRecipe, WordsList};
use super::rows::{ListFile, read_words};
use crate::spelling::{Syllable, parse_reading};
use crate::text::Encoding;
use crate::{Result, memory};
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, LinkedList};

/// How much of its weight a list keeps for a character whose readings it doesn't count.
const UNCOUNTED_WEIGHT: f32 = 0.001;

/// Each word's readings, with weights.
pub(super) type Readings = BTreeMap<String, Vec<(Vec<Syllable>, f32)>>;
/// Each word's probability.
pub(super) type Frequencies = BTreeMap<String, f32>;

fn parse_weight(field: &str) -> Option<f32> {
    field.parse().ok().filter(|weight: &f32| weight.is_finite() && *weight >= 0.0)
}

pub(super) fn read_list(list: &ListFile, encoding: Option<&'static Encoding>) -> Result<Readings> {
    let mut readings = Readings::new();
    read_words(list, encoding, &mut |word, fields| {
        let weight = fields.last().and_then(|field| parse_weight(field));
        let spellings = &fields[..fields.len() - usize::from(weight.is_some())];
        let count = word.chars().count();
        let plain: Option<Vec<_>> =
            spellings.iter().map(|spelling| Syllable::parse(spelling)).collect();
        let reading = plain.filter(|reading| reading.len() == count);
        match reading.or_else(|| parse_reading(&spellings.join(" "), Some(count))) {
            // A count of 0 only means rare.
            Some(reading) => readings
                .entry(word.to_owned())
                .or_default()
                .push((reading, weight.unwrap_or(1.0).max(0.01))),
            // Lists of characters hold a few syllables that nobody types.
            None if spellings.len() == count => {}
            // A list may lack the readings of some words.
            None if spellings.is_empty() && !list.columns.is_empty() => {}
            None => {
                return Err("expected a word, a syllable for each character, and perhaps a weight");
            }
        }
        Ok(())
    })?;
    Ok(readings)
}

/// Whether each character of `word` that `known` reads at all is read there as in `reading`.
fn fits_characters(known: &Readings, word: &str, reading: &[Syllable]) -> bool {
    word.chars().zip(reading).all(|(character, syllable)| {
        let readings = known.get(&*character.encode_utf8(&mut [0; 4]));
        readings.is_none_or(|readings| readings.iter().any(|it| it.0 == [*syllable]))
    })
}

/// The standard characters, and every listed word's readings with their shares of its use.
pub(super) fn read_readings(
    recipe: &LexiconRecipe,
    encoding: Option<&'static Encoding>,
) -> Result<(FxHashSet<char>, Readings)> {
    let standard = read_list(&ListFile::whole(&recipe.standard), encoding)?;
    memory::ensure(standard.len() * 2 * WORD_BYTES)?;
    let characters = standard.keys().flat_map(|word| word.chars()).collect();
    let mut all = Readings::new();
    let add = |all: &mut Readings, word: &str, found: &[(Vec<Syllable>, f32)], list_weight: f32| {
        let total: f32 = found.iter().map(|reading| reading.1).sum();
        for (reading, weight) in found.iter().filter(|_| list_weight > 0.0) {
            let known = all.entry(word.to_owned()).or_default();
            match known.iter_mut().find(|known| known.0 == *reading) {
                Some(known) => known.1 += list_weight * weight / total,
                None => known.push((reading.clone(), list_weight * weight / total)),
            }
        }
    };
    standard.iter().for_each(|(word, found)| add(&mut all, word, found, 1e-6));
    for list in &recipe.readings {
        let taken = FxHashSet::from_iter(all.values().flatten().map(|reading| reading.0[0]));
        for (word, mut found) in read_list(&ListFile::new(&list.file, &list.columns), encoding)? {
            memory::ensure(2 * WORD_BYTES)?;
            found.retain(|(reading, _)| !list.checked || fits_characters(&all, &word, reading));
            if found.is_empty() {
                continue;
            }
            let list_weight = if found[0].0.len() == 1 { list.characters } else { list.words };
            // Readings that a list only names, with no counts, would share a character's uses evenly.
            let is_uncounted = found[0].0.len() == 1
                && found.len() > 1
                && found.iter().all(|it| it.1 == found[0].1);
            let list_weight = if is_uncounted && !list.fallback {
                list_weight * UNCOUNTED_WEIGHT
            } else {
                list_weight
            };
            if !list.fallback {
                add(&mut all, &word, &found, list_weight);
            } else if all.contains_key(&word) || !taken.contains(&found[0].0[0]) {
                add(&mut all, &word, &found[..1], list_weight);
            }
        }
    }
    for readings in all.values_mut() {
        let total: f32 = readings.iter().map(|reading| reading.1).sum();
        readings.iter_mut().for_each(|reading| reading.1 /= total);
    }
    Ok((characters, all))
}

/// Adds a list's share to each word's probability.
pub(super) fn add_frequencies(
    list: &FrequencyList,
    encoding: Option<&'static Encoding>,
    all: &mut Frequencies,
) -> Result<()> {
    // Unlike a vector, it grows by no more than `read_words` checks for.
    let mut counts = LinkedList::new();
    read_words(&ListFile::new(&list.file, &list.columns), encoding, &mut |word, fields| {
        if fields.is_empty() && !list.columns.is_empty() {
            return Ok(());
        }
        let numbers = fields.iter().filter(|field| field.starts_with(char::is_numeric));
        let [count] = Vec::from_iter(numbers)[..] else {
            return Err("expected a word and one count");
        };
        if count.split_once('.').is_some_and(|(whole, part)| whole != "0" && part.len() == 3) {
            return Err("the point may be a decimal one or part thousands; write a plain number");
        }
        let count = parse_weight(count).ok_or("write the count in plain digits, with no commas")?;
        counts.push_back((word.to_owned(), f64::from(count).powf(list.power.into())));
        Ok(())
    })?;
    let total = counts.iter().map(|count| count.1).sum::<f64>().max(1e-30);
    for (word, count) in counts {
        memory::ensure(WORD_BYTES)?;
        *all.entry(word).or_default() += list.weight * (count / total) as f32;
    }
    Ok(())
}

/// A word that must be in the lexicon, perhaps with its reading, and its least log10 frequency.
pub(super) type Wanted = (String, Option<Vec<Syllable>>, f32);

/// The words of a list, or of each list in a folder.
pub(super) fn read_wanted(
    list: &WordsList,
    encoding: Option<&'static Encoding>,
) -> Result<LinkedList<Wanted>> {
    let mut wanted = LinkedList::new();
    let paths = std::slice::from_ref(&list.file);
    for file in (super::corpus::Corpus { paths, encoding }).files(&mut crate::progress::Silent)? {
        read_words(&ListFile::new(&file, &list.columns), encoding, &mut |word, mut fields| {
            let own = if list.classes.is_empty() {
                fields
                    .last()
                    .and_then(|field| field.parse().ok())
                    .filter(|log: &f32| (-12.0..0.0).contains(log))
            } else {
                let Some(&own) = fields.last().and_then(|&class| list.classes.get(class)) else {
                    return Ok(());
                };
                Some(own)
            };
            fields = &fields[..fields.len() - usize::from(own.is_some())];
            let frequency = own
                .or(list.frequency)
                .ok_or("expected a log10 frequency from -12 to 0 at the row's end")?;
            let reading = parse_reading(&fields.join(" "), Some(word.chars().count()));
            if reading.is_none() && !fields.is_empty() {
                return Err("expected a syllable for each character");
            }
            wanted.push_back((word.to_owned(), reading, frequency + list.weight.log10()));
            Ok(())
        })?;
    }
    Ok(wanted)
}

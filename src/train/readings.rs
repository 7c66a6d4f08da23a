//! The last changes to a lexicon's readings: those that people also use, and those that must not lead.

use super::checked::{WORD_BYTES, append};
use super::recipe::SecondReadings;
use super::rows::{ListFile, read_words};
use super::word_lists::read_list;
use crate::lexicon::WordEntry;
use crate::spelling::Syllable;
use crate::text::Encoding;
use crate::{Result, memory};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::Path;

/// No second reading has more than this share of a word's uses.
const MAX_SECOND_SHARE: f32 = 0.5;
/// A word rarer than this, in log10 units, gets only the second readings that name it.
const MIN_FREQUENCY_FOR_CHARACTERS: f32 = -7.5;
/// A harmless word must be this common to go ahead of a vulgar one, and then leads by this much.
const COMMON: f32 = -6.5;
const HARMLESS_LEAD: f32 = 2.5;

/// Gives words their second readings. A character's row applies to every word that holds it.
pub(super) fn add_second_readings(
    words: &mut Vec<WordEntry>,
    list: &SecondReadings,
    encoding: Option<&'static Encoding>,
) -> Result<()> {
    let seconds = read_list(&ListFile::new(&list.file, &list.columns), encoding)?;
    let of = |text: &str| seconds.get(text).into_iter().flatten();
    memory::ensure(words.len() * WORD_BYTES / 4)?;
    let mut places: FxHashMap<(String, Vec<Syllable>), f32> = FxHashMap::default();
    let usual_of = |word: &&WordEntry| word.share >= MAX_SECOND_SHARE.log10();
    let mut usual: FxHashMap<&str, Syllable> = FxHashMap::default();
    usual.extend(
        words
            .iter()
            .filter(usual_of)
            .filter(|word| word.reading.len() == 1)
            .map(|word| (&word.text[..], word.reading[0])),
    );
    let mut added = Vec::new();
    for word in words.iter().filter(usual_of) {
        let mut found = Vec::from_iter(of(&word.text).cloned());
        let in_words = list.spreads && word.frequency >= MIN_FREQUENCY_FOR_CHARACTERS;
        for (at, character) in word.text.chars().enumerate().filter(|_| in_words) {
            let character = &*character.encode_utf8(&mut [0; 4]).to_owned();
            for (second, share) in
                of(character).filter(|_| usual.get(character) == Some(&word.reading[at]))
            {
                let mut reading = word.reading.clone();
                reading[at] = second[0];
                found.push((reading, *share));
            }
        }
        for (reading, share) in found {
            let share = list.share.unwrap_or(share).min(MAX_SECOND_SHARE).log10();
            if places.insert((word.text.clone(), reading.clone()), share).is_none() {
                append(&mut added, [WordEntry { reading, share, ..word.clone() }])?;
            }
        }
    }
    for word in words.iter_mut() {
        if let Some(share) = places.remove(&(word.text.clone(), word.reading.clone())) {
            word.share = word.share.max(share);
        }
    }
    added.retain(|word| places.contains_key(&(word.text.clone(), word.reading.clone())));
    append(words, added)
}

/// Lowers the readings of vulgar words below the common, harmless words that share them.
pub(super) fn demote_vulgar(
    words: &mut [WordEntry],
    list: &Path,
    encoding: Option<&'static Encoding>,
) -> Result<()> {
    let mut vulgar = FxHashSet::default();
    read_words(&ListFile::whole(list), encoding, &mut |word, _| {
        vulgar.insert(word.to_owned());
        Ok(())
    })?;
    let listed = words.iter().filter(|word| vulgar.contains(&word.text));
    let mut harmless = FxHashMap::from_iter(listed.map(|word| (word.reading.clone(), f32::MIN)));
    for word in words.iter().filter(|word| !vulgar.contains(&word.text)) {
        if let Some(best) = harmless.get_mut(&word.reading) {
            *best = best.max(word.frequency + word.share);
        }
    }
    for word in words.iter_mut().filter(|word| vulgar.contains(&word.text)) {
        if harmless[&word.reading] >= COMMON {
            word.share = word.share.min(harmless[&word.reading] - HARMLESS_LEAD - word.frequency);
        }
    }
    Ok(())
}

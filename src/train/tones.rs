//! Building the table of tones.

use super::checked::WORD_BYTES;
use super::rows::{ListFile, read_words};
use crate::lexicon::{Spoken, Tones};
use crate::spelling::{Syllable, Tone};
use crate::text::Encoding;
use crate::{Error, ErrorKind, Result, memory, sort};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Lists of word, syllables with tone digits, and perhaps a weight. Of a word's tones, those with
/// most weight in the first list that has it are its own.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TonesRecipe {
    lists: Vec<ListFile>,
}

pub(super) fn toned_syllable(field: &str) -> Option<(Syllable, Tone)> {
    let (at, digit) = field.char_indices().next_back()?;
    Syllable::parse(&field[..at].to_lowercase()).zip(Tone::of_digit(digit))
}

impl TonesRecipe {
    pub fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.lists.iter_mut().map(|list| &mut list.file)
    }

    pub fn build(&self, encoding: Option<&'static Encoding>) -> Result<Tones> {
        // Each word's tones, with the number of their list and their weight.
        type Listed = (usize, f32, Vec<Tone>);
        let mut all: BTreeMap<Vec<Spoken>, Vec<Listed>> = BTreeMap::new();
        for (number, list) in self.lists.iter().enumerate() {
            let mut has_tones = false;
            read_words(list, encoding, &mut |word, fields| {
                let (spellings, rest) = fields.split_at_checked(word.chars().count()).ok_or(
                    "expected a word, and a syllable with a tone digit for each character",
                )?;
                let weight = rest.first().and_then(|field| field.parse().ok()).unwrap_or(0.0);
                // Lists hold a few syllables that nobody types.
                if let Some((syllables, tones)) = spellings
                    .iter()
                    .map(|field| toned_syllable(field))
                    .collect::<Option<(Vec<_>, Vec<_>)>>()
                {
                    has_tones = true;
                    all.entry(word.chars().zip(syllables).collect())
                        .or_default()
                        .push((number, weight, tones));
                }
                Ok(())
            })?;
            if !has_tones {
                let why = "found no syllable with a tone digit, such as shi4";
                return Err(Error::new(ErrorKind::Parse, why).in_file(&list.file));
            }
        }
        memory::ensure(all.len() * WORD_BYTES)?;
        let (mut characters, mut words) = (Vec::new(), Vec::new());
        for (word, mut listed) in all {
            sort::by(&mut listed, |a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
            if let [character] = word[..] {
                let mut tones: Vec<(Tone, f32)> = Vec::new();
                for (number, weight, found) in &listed {
                    // Weights compare only within one list.
                    let weight = if *number == listed[0].0 { *weight } else { 0.0 };
                    if tones.iter().all(|known| known.0 != found[0]) {
                        tones.push((found[0], weight.max(f32::MIN_POSITIVE)));
                    }
                }
                characters.push((character, tones));
            } else {
                words.push((word, listed.swap_remove(0).2));
            }
        }
        Ok(Tones::new(characters, &words))
    }
}

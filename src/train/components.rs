//! Building the table of components.

use super::rows::{ListFile, read_cells, read_words};
use super::tones::toned_syllable;
use crate::lexicon::{Components, Composition, Lexicon, MAX_NAME_SYLLABLES, is_han};
use crate::script::to_simplified;
use crate::spelling::{Syllable, Tone, parse_reading};
use crate::text::Encoding;
use crate::{Error, ErrorKind, Result, sort};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// A reading with less than this share of a character's commonest is left out.
const MIN_READING_SHARE: f32 = 0.02;
/// How common a Traditional character is taken to be, against its Simplified form.
const TRADITIONAL_SHARE: f32 = 1e-3;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ComponentsRecipe {
    /// Lists of a character and its splits, a cell for each.
    splits: Vec<PathBuf>,
    /// Lists of character, syllable with a tone digit, and perhaps a weight. The first that has a
    /// character decides.
    readings: Vec<ListFile>,
    /// Lists of components and their names in pinyin.
    #[serde(default)]
    names: Vec<PathBuf>,
}

/// What the lists say about a character.
#[derive(Default)]
struct Listed {
    /// Commonest first.
    readings: Vec<(Syllable, Tone)>,
    /// Of the commonest reading.
    weight: f32,
    names: BTreeSet<Vec<Syllable>>,
}

type Splits = FxHashMap<char, Vec<Vec<char>>>;

/// Cells of single characters, with spaces between them.
fn characters_of(cell: &str) -> Option<Vec<char>> {
    cell.split_whitespace().map(|part| part.parse().ok()).collect()
}

impl ComponentsRecipe {
    pub fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let readings = self.readings.iter_mut().map(|list| &mut list.file);
        self.splits.iter_mut().chain(readings).chain(&mut self.names)
    }

    pub fn build(
        &self,
        lexicon: &Lexicon,
        encoding: Option<&'static Encoding>,
    ) -> Result<Components> {
        let mut listed = self.read_readings(encoding)?;
        self.read_names(encoding, &mut listed)?;
        let mut splits = self.read_splits(encoding)?;
        splits.retain(|character, _| listed.get(character).is_some_and(|it| it.weight > 0.0));
        splits.values_mut().for_each(|splits| drop_variants(splits, &listed));

        let parts = splits.values().flatten().flatten();
        let characters = BTreeSet::from_iter(splits.keys().chain(parts).copied());
        let characters = commonest_first(characters, lexicon, &listed);
        let ids = FxHashMap::from_iter(characters.iter().zip(0..=u16::MAX));
        let compositions = characters.iter().map(|&character| {
            let Listed { readings, names, .. } = listed.remove(&character).unwrap_or_default();
            let splits = splits.get(&character).into_iter().flatten();
            let splits = splits.map(|split| split.iter().map(|it| ids.get(it).copied()).collect());
            let (names, splits) = (names.into_iter().collect(), splits.collect::<Option<_>>()?);
            Some(Composition { character, readings, names, splits })
        });
        let table = compositions.collect::<Option<Vec<_>>>().and_then(|all| Components::new(&all));
        let message = "the table of components holds at most 32,768 characters";
        table.ok_or_else(|| Error::new(ErrorKind::LimitExceeded, message))
    }

    fn read_readings(
        &self,
        encoding: Option<&'static Encoding>,
    ) -> Result<FxHashMap<char, Listed>> {
        let mut all = FxHashMap::default();
        for list in &self.readings {
            let mut found: FxHashMap<char, Vec<_>> = FxHashMap::default();
            read_words(list, encoding, &mut |word, fields| {
                let spelling = fields.first().ok_or("expected a character and its syllable")?;
                let weight = fields.get(1).and_then(|field| field.parse().ok()).unwrap_or(0f32);
                // Lists hold a few syllables that nobody types.
                if let (Ok(character), Some(reading)) = (word.parse(), toned_syllable(spelling)) {
                    let weight = weight.max(f32::MIN_POSITIVE);
                    found.entry(character).or_default().push((reading, weight));
                }
                Ok(())
            })?;
            if found.is_empty() {
                let why = "found no character with a tone digit, such as mu4";
                return Err(Error::new(ErrorKind::Parse, why).in_file(&list.file));
            }
            for (character, mut readings) in found {
                sort::by(&mut readings, |a, b| b.1.total_cmp(&a.1));
                let weight = readings[0].1;
                readings.retain(|reading| reading.1 >= MIN_READING_SHARE * weight);
                let readings = readings.into_iter().map(|reading| reading.0).collect();
                all.entry(character).or_insert(Listed { readings, weight, ..Listed::default() });
            }
        }
        Ok(all)
    }

    fn read_names(
        &self,
        encoding: Option<&'static Encoding>,
        listed: &mut FxHashMap<char, Listed>,
    ) -> Result<()> {
        let expected =
            format!("components, and their names of up to {MAX_NAME_SYLLABLES} syllables");
        self.names.iter().try_for_each(|path| {
            read_cells(path, encoding, &expected, &mut |cells, _| {
                let [components, names] = cells else { return false };
                let names = names.split_whitespace().map(|name| {
                    parse_reading(name, None).filter(|name| name.len() <= MAX_NAME_SYLLABLES)
                });
                let row = characters_of(components).zip(names.collect::<Option<Vec<_>>>());
                let Some((components, names)) = row else { return false };
                for component in components {
                    listed.entry(component).or_default().names.extend(names.iter().cloned());
                }
                true
            })
        })
    }

    fn read_splits(&self, encoding: Option<&'static Encoding>) -> Result<Splits> {
        let mut all = Splits::default();
        for path in &self.splits {
            read_cells(path, encoding, "a character, and then its splits", &mut |cells, _| {
                let (Ok(character), [_, splits @ ..]) = (cells[0].parse(), cells) else {
                    return false;
                };
                // Components may also stand with no spaces between them.
                let splits =
                    splits.iter().map(|cell| cell.chars().filter(|it| !it.is_whitespace()));
                let splits = Vec::from_iter(splits.map(Vec::from_iter));
                let is_row = !splits.is_empty() && !splits.iter().flatten().any(char::is_ascii);
                if is_row && is_han(character) {
                    all.entry(character).or_default().extend(splits);
                }
                is_row
            })?;
        }
        Ok(all)
    }
}

/// Drops each split that no keys would find but those that find another, as 水胡 is beside 氵胡.
fn drop_variants(splits: &mut Vec<Vec<char>>, listed: &FxHashMap<char, Listed>) {
    let names = |part: &char| {
        let it = listed.get(part).into_iter();
        let readings = it.clone().flat_map(|it| it.readings.first()).map(|it| vec![it.0]);
        BTreeSet::from_iter(readings.chain(it.flat_map(|it| it.names.iter().cloned())))
    };
    let covers = |wide: &[char], narrow: &[char]| {
        let mut pairs = wide.iter().zip(narrow);
        wide.len() == narrow.len() && pairs.all(|(a, b)| a == b || names(a).is_superset(&names(b)))
    };
    let mut kept: Vec<Vec<char>> = Vec::new();
    for split in splits.drain(..).filter(|split| split.len() > 1) {
        if !kept.iter().any(|other| covers(other, &split)) {
            kept.retain(|other| !covers(&split, other));
            let parts = split.len() + kept.iter().map(Vec::len).sum::<usize>();
            kept.extend((parts <= Components::MAX_PARTS).then_some(split));
        }
    }
    *splits = kept;
}

/// By use in the lexicon's words, and then by weight in the lists.
fn commonest_first(
    characters: BTreeSet<char>,
    lexicon: &Lexicon,
    listed: &FxHashMap<char, Listed>,
) -> Vec<char> {
    let mut uses: FxHashMap<char, f32> = FxHashMap::default();
    for entry in lexicon.entries() {
        let probability = 10f32.powf(lexicon.trie().score(entry));
        lexicon.text(entry).for_each(|it| *uses.entry(it).or_default() += probability);
    }
    let used = |character: char| uses.get(&character).copied().unwrap_or_default();
    let mut ranked = Vec::from_iter(characters.into_iter().map(|character| {
        let simplified: f32 = to_simplified(&character.to_string()).chars().map(used).sum();
        let weight = listed.get(&character).map_or(0.0, |it| it.weight);
        (used(character).max(TRADITIONAL_SHARE * simplified), weight, character)
    }));
    sort::by(&mut ranked, |a, b| b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1)));
    ranked.into_iter().map(|row| row.2).collect()
}

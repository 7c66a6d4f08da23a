//! A backtick and a component's name, which narrow the homophones of the syllable before them.

use super::component_names::{NameKeys, UNFINISHED};
use crate::decoder::is_separator;
use crate::lexicon::{CharacterId, Components, Lexicon, ROOT};
use crate::sort;
use crate::spelling::{Deviation, Extent, Speller, Syllable, pack_keys};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The key that begins a narrowing.
pub(crate) const NARROWING_KEY: u8 = b'`';

/// Whether a narrowing may follow `keys`: it is text after a capital, a digit or a mark.
pub(crate) fn may_narrow(keys: &[u8], speller: &Speller) -> bool {
    let before = keys.split(|&key| key == NARROWING_KEY).next().unwrap_or_default();
    before.first().is_some_and(|&key| speller.takes(key))
        && before.iter().all(|&key| speller.takes(key) || key == b'\'')
}

/// The keys of each backtick with the name after it, which may be empty.
pub(crate) fn find_narrowings(
    table: &Components,
    speller: &Speller,
    keys: &[u8],
) -> Vec<Range<usize>> {
    if !keys.contains(&NARROWING_KEY) || !may_narrow(keys, speller) {
        return Vec::new();
    }
    let starts = (0..keys.len()).filter(|&at| keys[at] == NARROWING_KEY);
    starts.map(|at| at..at + 1 + name_length(table, speller, &keys[at + 1..])).collect()
}

/// How many of `keys` are one name. More pinyin may follow it.
fn name_length(table: &Components, speller: &Speller, keys: &[u8]) -> usize {
    let run = keys.split(|&key| !speller.takes(key) || is_separator(key)).next().unwrap_or(keys);
    let spelled = NameKeys::new(table, speller, run);
    let names = table.all_names().map(|name| spelled.name(name, 1));
    let ends = names.fold(spelled.any_syllable(1), |all, ends| all | ends);
    if ends & UNFINISHED != 0 && run.len() == keys.len() {
        return run.len();
    }
    // As in written pinyin, a syllable begins with a consonant if it can: jin ge, not jing e.
    let is_full_pinyin = speller.rules().layout.is_none();
    let precedes_vowel =
        |end: usize| is_full_pinyin && run.get(end).is_some_and(|key| b"aeiouv".contains(key));
    let lengths = (1..UNFINISHED.ilog2() as usize).filter(|end| ends >> end & 1 == 1);
    lengths.max_by_key(|&end| (!precedes_vowel(end), end)).unwrap_or(0)
}

/// How well a character has a component, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Direct,
    /// As a component of one of its components.
    Nested,
    /// The keys are only the beginning of the component's name.
    Unfinished,
}

fn fit(table: &Components, name: &NameKeys, id: CharacterId) -> Option<Fit> {
    let ends = |id| table.splits(id).flatten().fold(0, |all, part| all | name.component(part, 1));
    // Nobody takes a radical apart: 钅 has no 王.
    let compounds =
        || table.splits(id).flatten().filter(|&part| table.names(part).next().is_none());
    let nested = || compounds().any(|part| ends(part) & name.whole() != 0);
    match ends(id) {
        direct if direct & name.whole() != 0 => Some(Fit::Direct),
        _ if nested() => Some(Fit::Nested),
        direct => (direct & UNFINISHED != 0).then_some(Fit::Unfinished),
    }
}

/// The characters that `keys` can spell, or that are read as `read`, and that have a component for
/// each of `names`. The best come first.
pub(super) fn homophones_with(
    (table, lexicon, speller): (&Components, &Lexicon, &Speller),
    (keys, read): (&[u8], Syllable),
    names: &[&[u8]],
) -> Vec<(char, Syllable, Fit)> {
    let exact = speller.meanings(pack_keys(keys)).iter().filter(|spelling| {
        matches!(spelling.deviation, Deviation::None | Deviation::Fuzzy)
            && matches!(spelling.extent, Extent::Whole | Extent::Initial)
    });
    // Keys that are a whole syllable abbreviate no other, as a does ai.
    let ranges = match exact.clone().any(|spelling| spelling.extent == Extent::Whole) {
        true => Vec::from_iter(exact.filter(|it| it.extent == Extent::Whole)),
        false => exact.collect(),
    };
    let mut syllables = Vec::from_iter(ranges.iter().flat_map(|it| it.syllables.iter()));
    if syllables.is_empty() {
        syllables.push(read);
    }

    let (trie, mut known) = (lexicon.trie(), FxHashMap::default());
    for &syllable in &syllables {
        for entry in trie.words(trie.children(ROOT, syllable.into())) {
            let found = (syllable, trie.score(entry));
            for character in lexicon.text(entry) {
                let best = known.entry(character).or_insert(found);
                *best = if found.1 > best.1 { found } else { *best };
            }
        }
    }
    let names = Vec::from_iter(names.iter().map(|name| NameKeys::new(table, speller, name)));
    let mut found = Vec::from_iter(table.ids().filter_map(|id| {
        let character = table.character(id);
        let rare = || table.readings(id).find(|it| syllables.contains(&it.0));
        let known = known.get(&character).copied();
        let (syllable, score) = known.or_else(|| Some((rare()?.0, f32::NEG_INFINITY)))?;
        let worst = |worst: Fit, name| Some(worst.max(fit(table, name, id)?));
        Some((character, syllable, names.iter().try_fold(Fit::Direct, worst)?, score))
    }));
    sort::by(&mut found, |a, b| a.2.cmp(&b.2).then(b.3.total_cmp(&a.3)));
    found.into_iter().map(|(character, syllable, fit, _)| (character, syllable, fit)).collect()
}

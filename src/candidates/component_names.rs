//! Matching keys against the names of components.

use super::past_separators;
use crate::lexicon::{CharacterId, Components};
use crate::spelling::{Deviation, Extent, MAX_SYLLABLE_KEYS, Speller, Syllable, pack_keys};
use rustc_hash::FxHashMap;

/// A set of offsets in the keys, a bit for each.
pub(super) type Ends = u64;
/// In [`Ends`], that the keys ran out before the name did.
pub(super) const UNFINISHED: Ends = 1 << 63;
/// The most keys that are matched.
pub(super) const MAX_KEYS: usize = 62;

/// The syllables that some keys spell, from each offset.
pub(super) struct NameKeys<'a> {
    table: &'a Components,
    count: usize,
    /// For each offset and each syllable, where the keys that spell it end.
    ends: Vec<[Ends; Syllable::COUNT]>,
    /// What [`part`](Self::part) gave for its arguments. Many characters share a component.
    known_parts: FxHashMap<(CharacterId, Ends, u32), Ends>,
}

impl<'a> NameKeys<'a> {
    /// Keys after the first [`MAX_KEYS`] are ignored.
    pub fn new(table: &'a Components, speller: &Speller, keys: &[u8]) -> Self {
        let keys = &keys[..keys.len().min(MAX_KEYS)];
        let mut ends = vec![[0; Syllable::COUNT]; keys.len()];
        for (start, ends) in ends.iter_mut().enumerate() {
            for end in start + 1..=keys.len().min(start + MAX_SYLLABLE_KEYS) {
                let next = past_separators(keys, end);
                for spelling in speller.meanings(pack_keys(&keys[start..end])) {
                    let bit = match (spelling.deviation, spelling.extent) {
                        (Deviation::None | Deviation::Fuzzy, Extent::Whole) => 1 << next,
                        (Deviation::None | Deviation::Fuzzy, _) if end == keys.len() => UNFINISHED,
                        _ => continue,
                    };
                    spelling.syllables.iter().for_each(|syllable| ends[syllable.id()] |= bit);
                }
            }
        }
        Self { table, count: keys.len(), ends, known_parts: FxHashMap::default() }
    }

    /// The end of all the keys.
    pub fn whole(&self) -> Ends {
        1 << self.count
    }

    /// Where `next` leads from each of `starts`.
    #[inline]
    fn follow(&self, starts: Ends, next: impl Fn(usize) -> Ends) -> Ends {
        let mut ends = if starts >= self.whole() { UNFINISHED } else { 0 };
        let mut inside = starts % self.whole();
        while inside != 0 {
            ends |= next(inside.trailing_zeros() as usize);
            inside &= inside - 1;
        }
        ends
    }

    /// Where one syllable of any kind ends, from each of `starts`.
    pub fn any_syllable(&self, starts: Ends) -> Ends {
        self.follow(starts, |start| self.ends[start].iter().fold(0, |all, ends| all | ends))
    }

    /// Whether the keys are syllables from first to last, though the last may be unfinished.
    pub fn are_pinyin(&self) -> bool {
        let steps = std::iter::successors(Some(1), |&starts| Some(self.any_syllable(starts)));
        steps.take_while(|&ends| ends != 0).any(|ends| ends >= self.whole())
    }

    /// Where `name` ends, from each of `starts`.
    #[inline]
    pub fn name(&self, name: &[Syllable], starts: Ends) -> Ends {
        name.iter().fold(starts, |starts, syllable| {
            self.follow(starts, |start| self.ends[start].get(syllable.id()).copied().unwrap_or(0))
        })
    }

    /// Where any name of the component `id` ends, from each of `starts`.
    #[inline]
    pub fn component(&self, id: CharacterId, starts: Ends) -> Ends {
        let read = self.table.readings(id).map(|reading| self.name(&[reading.0], starts));
        let named = self.table.names(id).map(|name| self.name(name, starts));
        read.chain(named).fold(0, |all, ends| all | ends)
    }

    /// Where the names of all the components of `id` end, from each of `starts`. A component may be
    /// given by its own components, down to `depth` more levels.
    pub fn split(&mut self, id: CharacterId, starts: Ends, depth: u32) -> Ends {
        let mut all = 0;
        for split in self.table.splits(id) {
            let mut ends = starts;
            for part in split {
                ends = self.part(part, ends, depth);
                if ends == 0 || ends == UNFINISHED {
                    break;
                }
            }
            all |= ends;
        }
        all
    }

    /// Like [`component`](Self::component), where `id` may also be given by its own components.
    fn part(&mut self, id: CharacterId, starts: Ends, depth: u32) -> Ends {
        if let Some(&ends) = self.known_parts.get(&(id, starts, depth)) {
            return ends;
        }
        let by_parts = if depth > 0 { self.split(id, starts, depth - 1) } else { 0 };
        let ends = self.component(id, starts) | by_parts;
        self.known_parts.insert((id, starts, depth), ends);
        ends
    }
}

//! What a run of keys can mean as one syllable: the edges of the syllable graph.

use super::slips::{FingerSlips, accent_pairs, misspellings};
use super::{Layout, Syllable, SyllableRange, keypad, zhuyin};
use crate::{Error, Result};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex};

/// The most keys that spell one syllable.
pub const MAX_SYLLABLE_KEYS: usize = 7;

#[rustfmt::skip]
const FUZZY_PAIRS: [(&str, &str); 12] = [
    ("z", "zh"), ("c", "ch"), ("s", "sh"), ("l", "n"), ("f", "h"), ("l", "r"), ("g", "k"),
    ("an", "ang"), ("en", "eng"), ("in", "ing"), ("ian", "iang"), ("uan", "uang"),
];

/// How much of the syllable was typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    /// All of it.
    Whole,
    /// Only its initial, or its first key.
    Initial,
    /// Its beginning, at the end of the input: `zho`.
    Unfinished,
    /// Its beginning, which is also a whole syllable: `xian` for xiang.
    Longer,
}

/// How the keys differ from the standard spelling, mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Deviation {
    /// Not at all.
    None,
    /// `r` for 儿.
    Erhua,
    /// A syllable with no vowel, such as `ng`, which is far more often something else.
    Interjection,
    /// A small letter for the capital in a word like T恤.
    Letter,
    /// One of the user's fuzzy pairs.
    Fuzzy,
    /// A common misspelling, such as `gn` for ng.
    Misspelling,
    /// Sounds that many people confuse, such as z and zh, when they are no fuzzy pair.
    Accent,
    /// A key typed twice.
    Doubled,
    /// Two keys in the wrong order.
    Swap,
    /// The last key came after the first key of the next syllable.
    SwapOut,
    /// The syllable after a [`SwapOut`](Self::SwapOut).
    SwapIn,
    /// A key left out.
    Dropped,
    /// A key beside the right one.
    Neighbour,
}

impl Deviation {
    /// Whether reading the keys this way corrects a typing mistake.
    pub fn is_typo(self) -> bool {
        self >= Self::Misspelling
    }
}

/// One way to read some keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spelling {
    /// How the keys differ from the standard spelling.
    pub deviation: Deviation,
    /// How much of the syllable they are.
    pub extent: Extent,
    /// The syllables that they can mean.
    pub syllables: SyllableRange,
}

/// The sounds that a user doesn't tell apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fuzzy(u16);

impl Fuzzy {
    /// Every pair.
    pub const ALL: Self = Self((1 << FUZZY_PAIRS.len()) - 1);

    /// Reads a list such as `z-zh,in-ing`, or `none`.
    pub fn parse(list: &str) -> Result<Self> {
        let list = list.to_ascii_lowercase();
        let names = list.split([',', ' ']).filter(|name| !matches!(*name, "" | "none"));
        let bit = |name: &str| {
            let sides = name.split_once('-').unwrap_or_default();
            let found = FUZZY_PAIRS.iter().position(|&(a, b)| sides == (a, b) || sides == (b, a));
            found
                .ok_or_else(|| Error::invalid(format!("fuzzy takes none, or any of {}", Self::ALL)))
        };
        names.map(bit).try_fold(Self(0), |all, bit| Ok(Self(all.0 | 1 << bit?)))
    }

    fn pairs(self) -> impl Iterator<Item = (&'static str, &'static str)> + Clone {
        (0..FUZZY_PAIRS.len()).filter(move |bit| self.0 >> bit & 1 != 0).map(|bit| FUZZY_PAIRS[bit])
    }

    /// `part` (an initial or a final), then whatever it is confused with.
    pub fn confusions(self, part: &'static str) -> impl Iterator<Item = &'static str> + Clone {
        let other = move |(a, b)| (a == part).then_some(b).or((b == part).then_some(a));
        [part].into_iter().chain(self.pairs().filter_map(other))
    }
}

impl std::fmt::Display for Fuzzy {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let names = Vec::from_iter(self.pairs().map(|(a, b)| format!("{a}-{b}"))).join(",");
        formatter.write_str(if names.is_empty() { "none" } else { &names })
    }
}

/// Which spellings a [`Speller`] knows.
#[derive(Clone, PartialEq)]
pub struct SpellingRules {
    /// A layout, or `None` for full pinyin.
    pub layout: Option<Layout>,
    /// The fuzzy pairs.
    pub fuzzy: Fuzzy,
    /// Whether to correct slips.
    pub typos: bool,
    /// Whether part of a syllable can stand for it.
    pub abbreviations: bool,
}

impl SpellingRules {
    /// Whether digits spell syllables.
    #[inline]
    pub fn has_digits(&self) -> bool {
        self.layout.as_ref().is_some_and(Layout::has_digits)
    }

    /// Whether slips are corrected. On the keypad and in zhuyin, nearly any slip spells something.
    #[inline]
    pub fn corrects_slips(&self) -> bool {
        self.typos && !self.has_digits()
    }
}

impl Default for SpellingRules {
    fn default() -> Self {
        Self { layout: None, fuzzy: Fuzzy::default(), typos: true, abbreviations: true }
    }
}

/// Up to eight keys in one number, the last key lowest.
#[inline]
pub fn pack_keys(keys: &[u8]) -> u64 {
    keys.iter().fold(0, |packed, &key| packed << 8 | u64::from(key))
}

/// About how many runs of keys have a meaning in full pinyin with slips.
const USUAL_SPELLINGS: usize = 7000;

/// A table from keys to their meanings.
pub struct Speller {
    rules: SpellingRules,
    index: FxHashMap<u64, [u32; 2]>,
    spellings: Vec<Spelling>,
    /// The few [exact](Self::exact_meanings) ones again, where they stay in the processor's cache.
    exact: FxHashMap<u64, [u32; 2]>,
}

impl Speller {
    /// Builds the table for `rules`. Every host's start-up waits for this.
    pub fn new(rules: SpellingRules) -> Self {
        let builder = Builder::new(&rules);
        let room = if rules.corrects_slips() { USUAL_SPELLINGS } else { builder.rows.len() };
        let mut index = FxHashMap::with_capacity_and_hasher(room, Default::default());
        // A counting sort: count each run's meanings, give them their room, and put them there.
        builder.visit(|keys, _| index.entry(keys).or_insert([0u32; 2])[1] += 1);
        let mut total = 0;
        for range in index.values_mut() {
            (*range, total) = ([total; 2], total + range[1]);
        }
        let mut spellings = vec![builder.rows[0].1; total as usize];
        builder.visit(|keys, spelling| {
            if let Some([_, end]) = index.get_mut(&keys) {
                spellings[*end as usize] = spelling;
                *end += 1;
            }
        });

        let (mut exact, mut scratch) = (FxHashMap::default(), Vec::new());
        for (&keys, [start, end]) in &mut index {
            let ways = &mut spellings[*start as usize..*end as usize];
            let count = if ways.len() > 1 { reduce(ways, &mut scratch) } else { 1 };
            *end = *start + count as u32;
            if let count @ 1.. = ways[..count].iter().take_while(|way| way.is_exact()).count() {
                exact.insert(keys, [*start, *start + count as u32]);
            }
        }
        Self { rules, index, spellings, exact }
    }

    /// Like [`new`](Self::new), but a table that was built lately is used again. A host gives each
    /// of its text fields the same options.
    pub fn shared(rules: SpellingRules) -> Arc<Self> {
        const KEPT: usize = 6;
        // Nobody waits for it, since a fork may have left its holder behind.
        static RECENT: Mutex<Vec<Arc<Speller>>> = Mutex::new(Vec::new());
        let known = RECENT.try_lock().ok().and_then(|mut recent| {
            let place = recent.iter().position(|it| it.rules == rules)?;
            recent[..=place].rotate_right(1);
            recent.first().cloned()
        });
        known.unwrap_or_else(|| {
            let speller = Arc::new(Self::new(rules));
            if let Ok(mut recent) = RECENT.try_lock() {
                recent.truncate(KEPT - 1);
                recent.insert(0, speller.clone());
            }
            speller
        })
    }

    /// The rules that the table was built for.
    pub fn rules(&self) -> &SpellingRules {
        &self.rules
    }

    /// The meanings of keys from [`pack_keys`], mildest deviation first.
    #[inline]
    pub fn meanings(&self, keys: u64) -> &[Spelling] {
        self.slice(self.index.get(&keys))
    }

    /// Those of the [`meanings`](Self::meanings) that are [exact](Spelling::is_exact).
    #[inline]
    pub fn exact_meanings(&self, keys: u64) -> &[Spelling] {
        self.slice(self.exact.get(&keys))
    }

    #[inline]
    fn slice(&self, found: Option<&[u32; 2]>) -> &[Spelling] {
        found.map_or(&[], |&[start, end]| &self.spellings[start as usize..end as usize])
    }

    /// Whether `key` can be part of a syllable.
    pub fn takes(&self, key: u8) -> bool {
        key.is_ascii_lowercase()
            || self.rules.layout.as_ref().is_some_and(|layout| layout.uses(key))
    }
}

impl Spelling {
    /// Whether the keys are a whole syllable, spelled as it should be.
    #[inline]
    pub fn is_exact(&self) -> bool {
        (self.extent, self.deviation) == (Extent::Whole, Deviation::None)
            && !self.syllables.first.is_letter()
    }

    fn is_continued_by(&self, next: &Self) -> bool {
        (self.deviation, self.extent) == (next.deviation, next.extent)
            && self.syllables.last.id() + 1 == next.syllables.first.id()
    }
}

/// Leaves the mildest way to each syllable, sorted and with neighbours joined, at the beginning of
/// `ways`. Returns how many there are.
fn reduce(ways: &mut [Spelling], scratch: &mut Vec<Spelling>) -> usize {
    (*ways).clone_into(scratch);
    scratch.sort_unstable_by_key(|way| (way.syllables, way.extent, way.deviation));
    scratch.dedup_by_key(|way| (way.syllables, way.extent));
    scratch.sort_unstable();
    scratch.dedup_by(|next, last| {
        let is_joined = last.is_continued_by(next);
        last.syllables.last = if is_joined { next.syllables.last } else { last.syllables.last };
        is_joined
    });
    ways[..scratch.len()].copy_from_slice(scratch);
    scratch.len()
}

struct Builder<'a> {
    rules: &'a SpellingRules,
    rows: Vec<(u64, Spelling)>,
    /// The spellings that get every slip of a finger. Those are too many to keep as rows.
    with_slips: Vec<(u64, Syllable)>,
    slips: FingerSlips,
}

impl<'a> Builder<'a> {
    fn new(rules: &'a SpellingRules) -> Self {
        let slips = FingerSlips::new(rules.layout.is_none());
        let mut builder = Self { rules, rows: Vec::new(), with_slips: Vec::new(), slips };
        builder.add_all();
        builder
    }

    /// Visits all keys with each of their meanings.
    fn visit(&self, mut visit: impl FnMut(u64, Spelling)) {
        self.rows.iter().for_each(|&(keys, spelling)| visit(keys, spelling));
        for &(keys, syllable) in &self.with_slips {
            let (syllables, extent) = (syllable.into(), Extent::Whole);
            self.slips.visit(keys, |keys, deviation| {
                visit(keys, Spelling { deviation, extent, syllables })
            });
        }
    }

    fn add(&mut self, keys: &[u8], syllable: Syllable, extent: Extent, deviation: Deviation) {
        let spelling = Spelling { syllables: syllable.into(), extent, deviation };
        self.rows.push((pack_keys(keys), spelling));
        // The keypad keeps the letters too, for the syllables that the user has fixed.
        if self.rules.layout == Some(Layout::Keypad) {
            let digits = Vec::from_iter(keys.iter().copied().map(keypad::digit));
            self.rows.push((pack_keys(&digits), spelling));
        }
    }

    fn add_all(&mut self) {
        for syllable in Syllable::all() {
            let (initial, rhyme) = syllable.split();
            for typed_initial in self.rules.fuzzy.confusions(initial) {
                for typed_rhyme in self.rules.fuzzy.confusions(rhyme) {
                    let is_exact = (typed_initial, typed_rhyme) == (initial, rhyme);
                    for keys in self.keys_for(typed_initial, typed_rhyme) {
                        let deviation = if is_exact { Deviation::None } else { Deviation::Fuzzy };
                        self.add_spelling(&keys, syllable, deviation);
                    }
                }
            }
        }
        if self.rules.corrects_slips() {
            let pairs = accent_pairs();
            Syllable::all().for_each(|syllable| self.add_accents(syllable, pairs));
        }
        for letter in b'a'..=b'z' {
            if let Some(syllable) = Syllable::of_letter(letter.into()) {
                self.add(&[letter.to_ascii_uppercase()], syllable, Extent::Whole, Deviation::None);
                if !self.rules.has_digits() {
                    self.add(&[letter], syllable, Extent::Whole, Deviation::Letter);
                }
            }
        }
        if let Some(er) = Syllable::parse("er").filter(|_| self.rules.layout.is_none()) {
            self.add(b"r", er, Extent::Whole, Deviation::Erhua);
        }
    }

    /// How an initial and a final are typed, whether or not they make a syllable.
    fn keys_for(&self, initial: &str, rhyme: &str) -> Vec<Vec<u8>> {
        if self.rules.layout == Some(Layout::Zhuyin) {
            return Vec::from_iter(zhuyin::keys(initial, rhyme));
        }
        let Some(Layout::Double(layout)) = &self.rules.layout else {
            let other = match (initial, rhyme.strip_prefix('u')) {
                ("j" | "q" | "x" | "y", Some(rest)) => Some(format!("{initial}v{rest}")),
                _ => (rhyme == "ve").then(|| format!("{initial}ue")),
            };
            let spellings = [format!("{initial}{rhyme}")].into_iter().chain(other);
            return spellings.map(String::into_bytes).collect();
        };
        let spellings = layout.spellings();
        let syllable = Syllable::parse(&[initial, rhyme].concat());
        let syllable = syllable.filter(|it| it.split() == (initial, rhyme));
        let exact = spellings.iter().filter(|it| Some(it.1) == syllable);
        let exact = Vec::from_iter(exact.map(|(keys, _)| keys.to_vec()));
        if !exact.is_empty() || initial.is_empty() {
            return exact;
        }
        let first = spellings.iter().find(|it| it.1.split().0 == initial);
        let is_rhyme = |(initial, found): (&str, &str)| !initial.is_empty() && found == rhyme;
        let second = spellings.iter().find(|it| is_rhyme(it.1.split()));
        Vec::from_iter(first.zip(second).map(|(first, second)| vec![first.0[0], second.0[1]]))
    }

    fn add_spelling(&mut self, keys: &[u8], syllable: Syllable, deviation: Deviation) {
        let is_full = self.rules.layout.is_none();
        let text = str::from_utf8(keys).unwrap_or_default();
        if !syllable.has_vowel() && (is_full || self.rules.has_digits()) {
            return self.add(keys, syllable, Extent::Whole, Deviation::Interjection);
        }
        self.add(keys, syllable, Extent::Whole, deviation);
        if self.rules.abbreviations {
            for length in 1..keys.len() {
                let extent = match &text[..length] {
                    _ if length == 1 => Extent::Initial,
                    // An initial and a medial are nearly always a syllable too.
                    _ if self.rules.layout == Some(Layout::Zhuyin) => Extent::Longer,
                    "zh" | "ch" | "sh" => Extent::Initial,
                    beginning if Syllable::parse(beginning).is_some() => Extent::Longer,
                    _ => Extent::Unfinished,
                };
                self.add(&keys[..length], syllable, extent, deviation);
            }
        }
        if self.rules.corrects_slips() && deviation == Deviation::None {
            self.with_slips.push((pack_keys(keys), syllable));
            for wrong in misspellings(text).filter(|_| is_full) {
                self.add(wrong.as_bytes(), syllable, Extent::Whole, Deviation::Misspelling);
            }
        }
    }

    /// Adds the syllable as it is typed with one of its sounds confused.
    fn add_accents(&mut self, syllable: Syllable, pairs: Fuzzy) {
        let (initial, rhyme) = syllable.split();
        let initials = pairs.confusions(initial).skip(1).map(|typed| (typed, rhyme));
        let rhymes = pairs.confusions(rhyme).skip(1).map(|typed| (initial, typed));
        for (initial, rhyme) in initials.chain(rhymes) {
            for keys in self.keys_for(initial, rhyme) {
                self.add(&keys, syllable, Extent::Whole, Deviation::Accent);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn way(speller: &Speller, keys: &str, syllable: &str) -> Option<(Extent, Deviation)> {
        let syllable = Syllable::parse(syllable).unwrap();
        let meanings = speller.meanings(pack_keys(keys.as_bytes()));
        let found = meanings.iter().find(|way| way.syllables.contains(syllable))?;
        Some((found.extent, found.deviation))
    }

    #[test]
    fn keys_have_their_mildest_meaning() {
        let fuzzy = Fuzzy::parse("zh-z, f-h").unwrap();
        let speller = Speller::new(SpellingRules { fuzzy, ..Default::default() });
        for (keys, syllable, extent, deviation) in [
            ("lue", "lve", Extent::Whole, Deviation::None),
            ("xvan", "xuan", Extent::Whole, Deviation::None),
            ("z", "zhong", Extent::Initial, Deviation::None),
            ("zho", "zhou", Extent::Unfinished, Deviation::None),
            ("xian", "xiang", Extent::Longer, Deviation::None),
            ("fui", "hui", Extent::Whole, Deviation::Fuzzy),
            ("ng", "ng", Extent::Whole, Deviation::Interjection),
            ("liou", "liu", Extent::Whole, Deviation::Misspelling),
            ("hoa", "hao", Extent::Whole, Deviation::Swap),
            ("xoe", "xie", Extent::Whole, Deviation::Neighbour),
            ("san", "shan", Extent::Whole, Deviation::Accent),
            ("zhuaang", "zhuang", Extent::Whole, Deviation::Doubled),
            ("jan", "jian", Extent::Whole, Deviation::Dropped),
        ] {
            assert_eq!(way(&speller, keys, syllable), Some((extent, deviation)), "{keys}");
        }
        assert_eq!(way(&speller, "ran", "lan"), None);
    }

    #[test]
    fn fuzzy_pairs_apply_to_double_pinyin() {
        let (layout, fuzzy) = (Layout::named("xiaohe").ok(), Fuzzy::parse("z-zh").unwrap());
        let speller = Speller::new(SpellingRules { layout, fuzzy, ..Default::default() });
        assert_eq!(way(&speller, "zl", "zhuang"), Some((Extent::Whole, Deviation::Fuzzy)));
    }

    #[test]
    fn an_unknown_pair_lists_the_valid_ones() {
        assert!(Fuzzy::parse("b-p").unwrap_err().to_string().contains("uan-uang"));
    }
}

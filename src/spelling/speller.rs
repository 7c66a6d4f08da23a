//! What a run of keys can mean as one syllable: the edges of the syllable graph.

use super::slips::{accent_pairs, finger_slips, misspellings};
use super::{Layout, Syllable, SyllableRange, keypad, zhuyin};
use crate::{Error, Result};
use rustc_hash::FxHashMap;

/// The most keys that spell one syllable.
pub const MAX_SYLLABLE_KEYS: usize = 7;

const FUZZY_PAIRS: [&str; 12] = [
    "z-zh", "c-ch", "s-sh", "l-n", "f-h", "l-r", "g-k", "an-ang", "en-eng", "in-ing", "ian-iang",
    "uan-uang",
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
            let sides = name.split_once('-').map(|(a, b)| format!("{b}-{a}"));
            let found =
                FUZZY_PAIRS.iter().position(|&pair| pair == name || sides == Some(pair.into()));
            found.ok_or_else(|| {
                Error::invalid(format!("fuzzy takes none, or any of {}", FUZZY_PAIRS.join(",")))
            })
        };
        names.map(bit).try_fold(Self(0), |all, bit| Ok(Self(all.0 | 1 << bit?)))
    }

    fn names(self) -> impl Iterator<Item = &'static str> + Clone {
        (0..FUZZY_PAIRS.len()).filter(move |bit| self.0 >> bit & 1 != 0).map(|bit| FUZZY_PAIRS[bit])
    }

    /// `part` (an initial or a final), then whatever it is confused with.
    pub fn confusions(self, part: &'static str) -> impl Iterator<Item = &'static str> + Clone {
        let pairs = self.names().filter_map(|name| name.split_once('-'));
        let others = pairs.flat_map(|(a, b)| [(a, b), (b, a)]).filter(move |pair| pair.0 == part);
        [part].into_iter().chain(others.map(|pair| pair.1))
    }
}

impl std::fmt::Display for Fuzzy {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let names = Vec::from_iter(self.names()).join(",");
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

/// A table from keys to their meanings.
pub struct Speller {
    rules: SpellingRules,
    index: FxHashMap<u64, [u32; 2]>,
    spellings: Vec<Spelling>,
    /// The few [exact](Self::exact_meanings) ones again, where they stay in the processor's cache.
    exact: FxHashMap<u64, [u32; 2]>,
}

impl Speller {
    /// Builds the table for `rules`.
    pub fn new(rules: SpellingRules) -> Self {
        let mut builder = Builder { rules: &rules, rows: Vec::with_capacity(1 << 14) };
        builder.add_all();
        let mut rows = builder.rows;
        rows.sort_unstable_by_key(|row| row.0);
        let count = rows.chunk_by(|a, b| a.0 == b.0).count();
        let mut index = FxHashMap::with_capacity_and_hasher(count, Default::default());
        let mut spellings: Vec<Spelling> = Vec::with_capacity(rows.len());
        let (mut exact, mut ways) = (FxHashMap::default(), Vec::new());
        for group in rows.chunk_by(|a, b| a.0 == b.0) {
            ways.clear();
            ways.extend(group.iter().map(|row| row.1));
            // The mildest way to each syllable is the only one that counts.
            ways.sort_unstable_by_key(|way| (way.syllables, way.extent, way.deviation));
            ways.dedup_by_key(|way| (way.syllables, way.extent));
            ways.sort_unstable();
            let start = spellings.len();
            for way in &ways {
                match spellings[start..].last_mut() {
                    Some(last) if last.is_continued_by(way) => {
                        last.syllables.last = way.syllables.last
                    }
                    _ => spellings.push(*way),
                }
            }
            index.insert(group[0].0, [start as u32, spellings.len() as u32]);
            let is_exact = |way: &&Spelling| {
                (way.deviation, way.extent) == (Deviation::None, Extent::Whole)
                    && !way.syllables.first.is_letter()
            };
            if let count @ 1.. = spellings[start..].iter().take_while(is_exact).count() {
                exact.insert(group[0].0, [start as u32, (start + count) as u32]);
            }
        }
        Self { rules, index, spellings, exact }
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

    /// Those of the [`meanings`](Self::meanings) that are whole syllables with no deviation.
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
    fn is_continued_by(&self, next: &Self) -> bool {
        (self.deviation, self.extent) == (next.deviation, next.extent)
            && self.syllables.last.id() + 1 == next.syllables.first.id()
    }
}

struct Builder<'a> {
    rules: &'a SpellingRules,
    rows: Vec<(u64, Spelling)>,
}

impl Builder<'_> {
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
        let matching = |test: &dyn Fn((&str, &str)) -> bool| {
            let found = layout.spellings().iter().filter(|(_, syllable)| test(syllable.split()));
            Vec::from_iter(found.map(|(keys, _)| keys.to_vec()))
        };
        let exact = matching(&|parts| parts == (initial, rhyme));
        if !exact.is_empty() || initial.is_empty() {
            return exact;
        }
        let first = matching(&|parts| parts.0 == initial).into_iter().take(1);
        let second = matching(&|parts| !parts.0.is_empty() && parts.1 == rhyme);
        first.zip(second).map(|(first, second)| vec![first[0], second[1]]).collect()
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
            finger_slips(keys, is_full, |wrong, slip| {
                self.add(wrong, syllable, Extent::Whole, slip)
            });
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

//! The syllable graph: every way that the latest keys can end a syllable.

use crate::crf::{Dense, Sink};
use crate::file::prefetch;
use crate::spelling::{Deviation, Extent, MAX_SYLLABLE_KEYS, Speller, Spelling};
use std::ops::Range;

/// Whether `key` only forces a split between syllables.
#[inline]
pub fn is_separator(key: u8) -> bool {
    key == b'\'' || key == b' '
}

/// The offset after any separators that begin at `offset`.
#[inline]
pub(crate) fn past_separators(keys: &[u8], offset: usize) -> usize {
    offset + keys[offset..].iter().take_while(|&&key| is_separator(key)).count()
}

/// Some keys read as a syllable.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub start: u16,
    pub end: u16,
    pub spelling: Spelling,
    /// It starts with a vowel, straight after another syllable.
    pub is_bare: bool,
}

impl Edge {
    #[inline]
    pub fn features(&self, sink: &mut impl Sink) {
        let features = [
            Dense::of_extent(self.spelling.extent),
            Dense::of_deviation(self.spelling.deviation),
            self.is_bare.then_some(Dense::BareVowel),
        ];
        features.into_iter().flatten().for_each(|feature| sink.dense(feature, 1.0));
    }

    /// Whether it leaves the `fixed` stretches of keys whole, each as one syllable.
    #[inline]
    pub fn respects(&self, fixed: &[Range<usize>]) -> bool {
        let keys = usize::from(self.start)..usize::from(self.end);
        let is_apart = |it: &Range<usize>| it.end <= keys.start || keys.end <= it.start;
        fixed.iter().all(|it| is_apart(it) || (*it == keys && !self.is_open()))
    }

    /// Whether the keys are a whole syllable, spelled as it should be.
    #[inline]
    pub fn is_exact(&self) -> bool {
        self.spelling.is_exact() && !self.is_bare
    }

    /// Whether the keys are a whole syllable, exactly or by one of the user's fuzzy pairs.
    #[inline]
    pub fn is_spelled_out(&self) -> bool {
        self.spelling.extent == Extent::Whole
            && matches!(self.spelling.deviation, Deviation::None | Deviation::Fuzzy)
    }

    /// Whether the syllable can only be the last.
    #[inline]
    pub fn is_open(&self) -> bool {
        matches!(self.spelling.extent, Extent::Unfinished | Extent::Longer)
    }
}

/// Visits the edges that end with the last of `keys`.
#[inline]
pub(crate) fn edges_ending(speller: &Speller, keys: &[u8], mut visit: impl FnMut(Edge)) {
    let end = keys.len();
    let run = keys.iter().rev().take(8).take_while(|&&key| !is_separator(key)).count();
    let latest = crate::spelling::pack_keys(&keys[end - run..]);
    let is_full = speller.rules().layout.is_none();
    let packed = |length: usize| latest & ((1 << (8 * length)) - 1);
    // All the look-ups come first, so that their waits for memory overlap.
    let mut meanings = [&[][..]; MAX_SYLLABLE_KEYS];
    for (length, found) in (1..=run).zip(&mut meanings) {
        *found = speller.meanings(packed(length));
        prefetch(found, 0);
    }
    for length in (1..=run.min(MAX_SYLLABLE_KEYS)).rev() {
        let start = end - length;
        let is_joined = length < run && keys[start - 1].is_ascii_lowercase();
        let is_bare = is_full && is_joined && matches!(keys[start], b'a' | b'e' | b'o');
        let edge = |spelling| Edge { start: start as u16, end: end as u16, spelling, is_bare };
        let packed = packed(length);
        for &spelling in meanings[length - 1] {
            if spelling.deviation != Deviation::Erhua || start > 0 {
                visit(edge(spelling));
            }
        }
        if speller.rules().corrects_slips() {
            let mut exactly = |packed: u64, deviation| {
                for spelling in speller.exact_meanings(packed) {
                    visit(Edge { is_bare: false, ..edge(Spelling { deviation, ..*spelling }) });
                }
            };
            // In `nhiao`, `nhi` is ni with the h of hao inside it, and `ao` takes that h back.
            if length >= 2 {
                exactly(packed >> 16 << 8 | packed & 0xFF, Deviation::SwapOut);
            }
            if length + 2 <= run {
                exactly(u64::from(keys[start - 2]) << (8 * length) | packed, Deviation::SwapIn);
            }
        }
    }
}

//! The columns that need no Chinese words. After `zh`, any word that begins so must be offered. Once
//! `zho` shows that the syllable goes on, none of them matters, and they are a third of the search.

use super::PathScorer;
use super::lattice::{Last, Lattice};
use super::margins::SHORT_KEYS;
use crate::spelling::{Deviation, Extent, pack_keys};

/// About the log10 probability of the likeliest word with a given initial, and its cost.
const INITIAL_SCORE: f32 = -4.0;

/// How many of the last `keys` are an initial, if they end in one that ends no syllable.
fn initial_length(keys: &[u8]) -> Option<usize> {
    match keys {
        [.., b'z' | b'c' | b's', b'h'] => Some(2),
        [.., last] if b"aeiouvngr".contains(last) => None,
        [.., b'a'..=b'z'] => Some(1),
        _ => None,
    }
}

impl Lattice {
    /// Whether the first `end` of `keys` stop between an initial and its vowel, in full pinyin and
    /// straight after a whole syllable. The columns before that one must be built.
    #[inline]
    pub(super) fn can_skip(&self, scorer: &PathScorer, keys: &[u8], end: usize) -> bool {
        let is_plain = scorer.speller.rules().layout.is_none() && scorer.target.is_none();
        if !is_plain || end <= SHORT_KEYS || !keys.get(end).is_some_and(|it| b"aeiouv".contains(it))
        {
            return false;
        }
        let Some(start) = initial_length(&keys[..end]).map(|length| end - length) else {
            return false;
        };
        let best = self.states_of(&self.columns[start]).first();
        best.is_some_and(|best| best.memory.marks.last == Last::Syllable)
            && scorer
                .speller
                .meanings(pack_keys(&keys[start..=end]))
                .first()
                .is_some_and(|it| it.deviation == Deviation::None && it.extent != Extent::Initial)
    }

    /// What an English word must be estimated at, to end in the skipped column after `end` keys.
    pub(super) fn least_in_skipped_column(&self, scorer: &PathScorer, end: usize) -> f32 {
        let start = end - initial_length(&self.keys[..end]).unwrap_or(1);
        self.columns[start].best + INITIAL_SCORE - scorer.beam.margin
    }
}

//! Whether a short input is sound as it stands. A slip in one is rarer than a rare word or an
//! abbreviation, however common the word that it would give.

use super::PathScorer;
use super::lattice::{Lattice, Prefix, Trie, indices};
use crate::spelling::Extent;

/// Any whole syllables are sound up to the first of these lengths in keys, and less and less so up
/// to the second.
const SOUND_KEYS: f32 = 7.0;
const UNSOUND_KEYS: f32 = 12.0;

impl Lattice {
    /// 1 if the keys are one word or a string of initials; otherwise less.
    pub(super) fn judge_soundness(&self, scorer: &PathScorer) -> f32 {
        let shortness = (UNSOUND_KEYS - self.keys.len() as f32) / (UNSOUND_KEYS - SOUND_KEYS);
        let is_vowel = |key: &u8| b"aeiouv".contains(key);
        let Some(column) = self.columns.last().filter(|_| scorer.speller.rules().typos) else {
            return 0.0;
        };
        let is_initials = shortness > 0.0 && !self.keys.iter().any(is_vowel);
        if is_initials || self.prefixes[indices(&column.prefixes)].iter().any(is_whole_word) {
            1.0
        } else if column.is_exact {
            shortness.clamp(0.0, 1.0)
        } else {
            0.0
        }
    }
}

/// Whether a prefix from the first key is a word in full, or all but its last syllable.
fn is_whole_word(prefix: &Prefix) -> bool {
    let last_initials = u8::from(prefix.edge.spelling.extent == Extent::Initial);
    (prefix.start, prefix.trie, prefix.has_typo) == (0, Trie::Model, false)
        && prefix.ending > f32::NEG_INFINITY
        && prefix.initials == last_initials
}

//! Whether a short input is sound as it stands. A slip in one is rarer than a rare word or an
//! abbreviation, however common the word that it would give.

use super::PathScorer;
use super::lattice::{Lattice, Prefix, Step, Trie, Word, indices};
use super::shortlist::{Hypothesis, origins};
use crate::spelling::Extent;
use std::ops::Range;

/// Any whole syllables are sound up to the first of these lengths in keys, and less and less so up
/// to the second.
const SOUND_KEYS: f32 = 4.0;
const UNSOUND_KEYS: f32 = 11.0;

/// From 1 for a short input down to 0.
fn soundness_by_length(keys: usize) -> f32 {
    ((UNSOUND_KEYS - keys as f32) / (UNSOUND_KEYS - SOUND_KEYS)).clamp(0.0, 1.0)
}

impl Lattice {
    /// 1 if the first `end` keys are one word or a string of initials; otherwise less.
    pub(super) fn judge_soundness(&self, scorer: &PathScorer, end: usize) -> f32 {
        if !scorer.speller.rules().corrects_slips() {
            return 0.0;
        }
        let (keys, column) = (&self.keys[..end], &self.columns[end]);
        let by_length = soundness_by_length(end);
        let is_initials = by_length > 0.0 && !keys.iter().any(|key| b"aeiouv".contains(key));
        if is_initials || self.prefixes[indices(&column.prefixes)].iter().any(is_whole_word) {
            1.0
        } else if column.is_exact {
            by_length
        } else {
            0.0
        }
    }

    /// The best step among `prefixes` that leaves a short input of `end` keys uncorrected. A far
    /// commoner correction must not push it out of the search.
    pub(super) fn best_exact_step(
        &self,
        scorer: &PathScorer,
        prefixes: Range<u32>,
        end: usize,
    ) -> Option<Hypothesis> {
        let prefixes = prefixes.filter(|_| soundness_by_length(end) > 0.0).filter_map(|index| {
            let prefix = &self.prefixes[index as usize];
            let is_exact = prefix.trie == Trie::Model
                && self.columns[usize::from(prefix.start)].is_exact
                && self.chain(index).all(|prefix| prefix.edge.is_exact());
            let trie = scorer.lexicon().trie();
            let entry = is_exact.then(|| trie.words(prefix.nodes.clone()).next())??;
            let (from, _, base) =
                origins(scorer, self, prefix).find(|it| it.1.memory.marks.is_plain())?;
            let estimate = base + scorer.weights.language() * trie.score(entry);
            Some(Hypothesis::new(estimate, from, Step { word: Word::Entry(entry), prefix: index }))
        });
        prefixes.max_by(|a, b| a.estimate.total_cmp(&b.estimate))
    }
}

/// Whether a prefix from the first key is a word in full, or all but its last syllable.
fn is_whole_word(prefix: &Prefix) -> bool {
    let last_initials = u8::from(prefix.edge.spelling.extent == Extent::Initial);
    (prefix.start, prefix.trie, prefix.has_typo) == (0, Trie::Model, false)
        && prefix.ending > f32::NEG_INFINITY
        && prefix.initials == last_initials
}

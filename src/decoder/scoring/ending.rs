//! The features of a clause's end, and of the input's.

use super::PathScorer;
use crate::crf::{Dense, Sink};
use crate::decoder::lattice::{Last, Lattice, Memory};

/// An input of this many keys is taken for a whole clause; shorter ones less and less so.
const CLAUSE_KEYS: f32 = 16.0;

/// From 1 for no keys down to 0 for a whole clause.
#[inline]
fn shortness(keys: usize) -> f32 {
    (1.0 - keys as f32 / CLAUSE_KEYS).max(0.0)
}

impl PathScorer<'_> {
    #[inline]
    pub(super) fn end_clause(&self, memory: &Memory, shortness: f32, sink: &mut impl Sink) {
        let by_words = self.parts.words.as_ref().map_or(0.0, |words| words.end(&memory.words));
        let by_characters = self.characters.map_or(0.0, |ngram| ngram.end(&memory.characters));
        sink.dense(Dense::WordEnd, by_words);
        sink.dense(Dense::CharacterEnd, by_characters);
        sink.dense(Dense::ShortEnd, shortness * (by_words + by_characters));
        self.flush_sparse(memory, sink);
    }

    /// The features of the input ending after `memory`. The next key voids them, so they are
    /// never stored in the lattice.
    #[inline]
    pub(crate) fn end(&self, lattice: &Lattice, state: u32, sink: &mut impl Sink) {
        self.end_after(lattice, state, (lattice.keys.len(), lattice.soundness), sink);
    }

    /// Like [`end`](Self::end), as if the input had only so many keys, and their soundness.
    #[inline]
    pub(in crate::decoder) fn end_after(
        &self,
        lattice: &Lattice,
        state: u32,
        (keys, soundness): (usize, f32),
        sink: &mut impl Sink,
    ) {
        let memory = &lattice.states[state as usize].memory;
        self.end_spelling(memory, sink);
        let gives_up = memory.marks.last == Last::Latin && lattice.columns[keys].is_exact;
        if memory.marks.has_correction || gives_up {
            sink.dense(Dense::NeedlessCorrection, soundness);
        }
        if memory.marks.last != Last::Symbol {
            self.end_clause(memory, shortness(keys), sink);
        }
    }

    #[inline]
    fn end_spelling(&self, memory: &Memory, sink: &mut impl Sink) {
        if memory.marks.last == Last::Initial {
            // It may be no abbreviation, only the syllable that is being typed.
            sink.dense(Dense::LastInitial, 1.0);
            sink.dense(Dense::Initial, -1.0);
            sink.dense(Dense::FirstInitial, -f32::from(memory.marks.initials == 1));
        }
    }

    /// No less than [`end_score`](Self::end_score), with no look-up in an n-gram.
    #[inline]
    pub(crate) fn end_bound(&self, memory: &Memory) -> f32 {
        let mut sum = self.sum();
        self.end_spelling(memory, &mut sum);
        self.flush_sparse(memory, &mut sum);
        let only_costs = self.weights[Dense::WordEnd].min(self.weights[Dense::CharacterEnd])
            + self.weights[Dense::ShortEnd].min(0.0)
            >= 0.0
            && self.weights[Dense::NeedlessCorrection] <= 0.0;
        if only_costs { sum.total } else { f32::INFINITY }
    }

    #[inline]
    pub(crate) fn end_score(&self, lattice: &Lattice, state: u32) -> f32 {
        let mut sum = self.sum();
        self.end(lattice, state, &mut sum);
        sum.total
    }
}

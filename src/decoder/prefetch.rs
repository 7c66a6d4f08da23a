//! Asking early for the parts of the model that a column is about to read. Results don't depend
//! on any of it.

use super::PathScorer;
use super::lattice::State;
use crate::file::prefetch;
use crate::lexicon::{Entry, FIRST_ENTRY};

/// States further below their column's best than this are seldom looked at again.
const LIKELY_MARGIN: f32 = 1.5;

impl PathScorer<'_> {
    /// As a word is shortlisted.
    #[inline]
    pub(crate) fn prefetch_entry(&self, entry: Entry) {
        let (Some(words), Some(network)) = (&self.parts.words, self.network) else { return };
        self.lexicon().prefetch(entry);
        words.prefetch_token(entry + FIRST_ENTRY);
        prefetch(&network.ranks.words, (entry + FIRST_ENTRY) as usize);
    }

    /// As states are made.
    #[inline]
    pub(crate) fn prefetch_contexts(&self, states: &[State]) {
        let (Some(words), Some(characters)) = (&self.parts.words, self.characters) else { return };
        for State { memory, .. } in states {
            words.prefetch_contexts(&memory.words);
            characters.prefetch_contexts(&memory.characters);
        }
    }

    /// A while later, before they are ended or words follow them.
    #[inline]
    pub(crate) fn prefetch_continuations(&self, states: &[State]) {
        let (Some(words), Some(characters)) = (&self.parts.words, self.characters) else { return };
        let least = states.first().map_or(0.0, |best| best.score) - LIKELY_MARGIN;
        for State { memory, .. } in states.iter().take_while(|state| state.score > least) {
            words.prefetch_continuations(&memory.words);
            characters.prefetch_continuations(&memory.characters);
        }
    }
}

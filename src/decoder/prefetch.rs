//! Asking early for the parts of the model that a column is about to read. Each pass starts the
//! loads that the next depends on, so that their waits overlap. Results don't depend on any of it.

use super::PathScorer;
use super::lattice::{Lattice, State, Word};
use super::shortlist::Hypothesis;
use crate::file::prefetch;
use crate::lexicon::FIRST_ENTRY;

impl PathScorer<'_> {
    /// Before hypotheses get their features.
    #[inline]
    pub(crate) fn prefetch_steps(&self, lattice: &Lattice, hypotheses: &[Hypothesis]) {
        let (Some(words), Some(network)) = (&self.parts.words, self.network) else { return };
        let lexicon = self.lexicon();
        let entries = hypotheses.iter().filter_map(|hypothesis| {
            let Word::Entry(entry) = hypothesis.step.word else { return None };
            let state = lattice.states[hypothesis.from as usize].serial;
            (!lattice.language.has(state, entry)).then_some(entry)
        });
        for entry in entries.clone() {
            lexicon.prefetch(entry);
            words.prefetch_token(entry + FIRST_ENTRY);
            prefetch(&network.ranks.words, (entry + FIRST_ENTRY) as usize);
        }
        for hypothesis in hypotheses {
            if lattice.expectations[hypothesis.from as usize].get().is_none() {
                network.prefetch_window(&lattice.states[hypothesis.from as usize].memory.window);
            }
        }
        for entry in entries {
            network.prefetch_word(&self.shape(entry + FIRST_ENTRY, lexicon.labels_of(entry)));
        }
    }

    /// Before new states are ended, or words follow them.
    #[inline]
    pub(crate) fn prefetch_states(&self, states: &[State]) {
        let (Some(words), Some(characters)) = (&self.parts.words, self.characters) else { return };
        for State { memory, .. } in states {
            words.prefetch_contexts(&memory.words);
            characters.prefetch_contexts(&memory.characters);
        }
        for State { memory, .. } in states {
            words.prefetch_continuations(&memory.words);
            characters.prefetch_continuations(&memory.characters);
        }
    }
}

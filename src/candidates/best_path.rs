//! The lattice's best path, read off its states, for sources that come before any conversion.

use super::Query;
use crate::decoder::{Arc, Glyph, Lattice};
use crate::lexicon::WordKey;
use crate::spelling::Syllable;

/// More syllables are a clause, and no name of anything.
const MAX_SYLLABLES: usize = 7;

/// The arcs of the best path to any of `states`, last first. It lacks only the features of the end
/// of the input, which seldom change how the keys are read.
pub(super) fn best_arcs(
    lattice: &Lattice,
    states: impl Iterator<Item = u32>,
) -> impl Iterator<Item = Arc> {
    let score = |state: u32| lattice.states[state as usize].score;
    let last = states.max_by(|&a, &b| score(a).total_cmp(&score(b)));
    last.into_iter().flat_map(|state| lattice.best_arcs_to(state))
}

/// The best path whose last syllable is not unfinished.
#[derive(Default)]
pub(super) struct ExactReading {
    pub arcs: Vec<Arc>,
    /// Empty unless they are few, and each is typed in full with no slip.
    pub syllables: Vec<Syllable>,
    glyphs: Vec<Glyph>,
}

impl ExactReading {
    pub fn read(&mut self, query: &Query) {
        let lattice = query.search.lattice();
        let states = lattice.columns.last().into_iter().flat_map(|column| column.states.clone());
        self.arcs.clear();
        self.syllables.clear();
        self.glyphs.clear();
        self.arcs.extend(best_arcs(lattice, states));
        // Last first, since the last syllable is the one that is most often unfinished.
        let spellings = self.arcs.iter().flat_map(|arc| lattice.chain(arc.step.prefix));
        let is_exact = spellings
            .enumerate()
            .all(|(count, prefix)| count < MAX_SYLLABLES && prefix.edge.is_spelled_out());
        self.arcs.reverse();
        for arc in self.arcs.iter().filter(|_| is_exact) {
            lattice.push_glyphs(query.scorer.lexicon(), arc.step, &mut self.glyphs);
        }
        if self.glyphs.iter().all(|glyph| glyph.syllable.is_some()) {
            self.syllables.extend(self.glyphs.iter().filter_map(|glyph| glyph.syllable));
        }
    }

    /// The path's text, if it is exact.
    pub fn word(&self) -> Option<WordKey> {
        let text = self.glyphs.iter().map(|glyph| glyph.character);
        (!self.syllables.is_empty()).then(|| WordKey::of(text))
    }
}

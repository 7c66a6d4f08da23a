//! How the paths of a lattice read the keys at one place.

use super::PathScorer;
use super::lattice::{Glyph, Lattice};

impl Lattice {
    /// Visits each character that begins at the key `start` on some path, with the score of the
    /// best conversion that has it.
    pub(crate) fn glyphs_at(
        &self,
        scorer: &PathScorer,
        start: usize,
        mut visit: impl FnMut(&Glyph, f32),
    ) {
        // For each state, the score of the best way from it to the end.
        let mut rest = vec![f32::NEG_INFINITY; self.states.len()];
        for state in self.final_states() {
            rest[state as usize] = scorer.end_score(self, state);
        }
        let mut glyphs = Vec::new();
        for arc in self.arcs.iter().rev() {
            let (from, score) = (arc.from as usize, arc.score + rest[arc.to as usize]);
            rest[from] = rest[from].max(score);
            if score.is_finite() && self.keys_of(arc.step).contains(&start) {
                glyphs.clear();
                self.push_glyphs(scorer.lexicon(), arc.step, &mut glyphs);
                let here = glyphs.iter().filter(|glyph| glyph.keys.start == start);
                here.for_each(|glyph| visit(glyph, self.states[from].score + score));
            }
        }
    }
}

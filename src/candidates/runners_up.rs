//! Other readings of the keys that the leading conversions lack: the best one that corrects a slip,
//! and the best with an English word.

use super::{Candidate, END_OF_FIRST_PAGE, Query, Source};
use crate::crf::Dense;
use crate::decoder::Marks;
use crate::sort;

/// A reading that is this close to the best, in log10 units, is offered at the first page's end.
const CORRECTION_MARGIN: f32 = 1.5;
const ENGLISH_MARGIN: f32 = 2.5;
/// One that is closer by this much comes straight after the leading conversions.
const CLOSER: f32 = 1.5;

type IsOfKind = fn(Marks) -> bool;

#[derive(Default)]
pub(super) struct RunnersUp {
    has_started: bool,
    /// Each one's first place, final state and score. The next is last.
    waiting: Vec<(usize, u32, f32)>,
}

impl Source for RunnersUp {
    fn restart(&mut self) {
        self.has_started = false;
        self.waiting.clear();
    }

    fn propose(&mut self, query: &mut Query, listed: &[Candidate], draft: &mut Candidate) -> bool {
        let Some(best) = listed.first() else { return false };
        if !std::mem::replace(&mut self.has_started, true) {
            self.start(query, best, listed);
        }
        self.waiting.last().is_some_and(|next| next.0 <= listed.len())
            && self.propose_last(query, draft)
    }

    fn propose_last(&mut self, query: &mut Query, draft: &mut Candidate) -> bool {
        let Some((_, state, score)) = self.waiting.pop() else { return false };
        draft.arcs.clear();
        draft.arcs.extend(query.search.lattice().best_arcs_to(state));
        draft.arcs.reverse();
        draft.set_sentence(query, score);
        true
    }
}

impl RunnersUp {
    fn start(&mut self, query: &Query, best: &Candidate, listed: &[Candidate]) {
        let (scorer, lattice) = (&query.scorer, query.search.lattice());
        let marks = |state: u32| lattice.states[state as usize].memory.marks;
        // What keeps a correction from first place says nothing of whether it is worth offering.
        let needless = scorer.weights[Dense::NeedlessCorrection] * lattice.soundness;
        let kinds: [(IsOfKind, f32, f32); 2] = [
            (|marks| marks.has_correction, CORRECTION_MARGIN, needless),
            (|marks| marks.has_english && !marks.has_correction, ENGLISH_MARGIN, 0.0),
        ];
        for (is_of_kind, margin, penalty) in kinds {
            if listed.iter().filter_map(|it| it.arcs.last()).any(|arc| is_of_kind(marks(arc.to))) {
                continue;
            }
            let least = best.score() + penalty - margin;
            let states = lattice.final_states().filter(|&state| is_of_kind(marks(state)));
            let scored = states.filter_map(|state| {
                let found = &lattice.states[state as usize];
                (found.score + scorer.end_bound(&found.memory) >= least)
                    .then(|| (state, found.score + scorer.end_score(lattice, state)))
            });
            if let Some((state, score)) = scored.max_by(|a, b| a.1.total_cmp(&b.1))
                && score >= least
            {
                let place = if score >= least + CLOSER { 0 } else { END_OF_FIRST_PAGE };
                self.waiting.push((place, state, score));
            }
        }
        sort::by_key(&mut self.waiting, |waiting| std::cmp::Reverse(waiting.0));
    }
}

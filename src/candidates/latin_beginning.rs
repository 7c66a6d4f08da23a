//! The letters and digits that the best conversion begins with, so that the user can select them
//! and choose among the words after.

use super::{Candidate, CandidateKind, Query, Source, past_separators};

#[derive(Default)]
pub(super) struct LatinBeginning {
    was_asked: bool,
}

impl Source for LatinBeginning {
    fn restart(&mut self) {
        self.was_asked = false;
    }

    fn propose(&mut self, query: &mut Query, listed: &[Candidate], draft: &mut Candidate) -> bool {
        let Some(best) = listed.iter().find(|it| it.kind == CandidateKind::Sentence) else {
            return false;
        };
        let lattice = query.search.lattice();
        let count = best.arcs.iter().take_while(|arc| lattice.is_literal(arc.step)).count();
        if std::mem::replace(&mut self.was_asked, true) || count == 0 || count == best.arcs.len() {
            return false;
        }
        let steps = best.steps().take(count);
        let text = String::from_iter(steps.flat_map(|it| lattice.text(query.scorer.lexicon(), it)));
        let end = lattice.keys_of(best.arcs[count - 1].step).end;
        draft.set_text(query, CandidateKind::Word, &text, past_separators(lattice.keys(), end));
        true
    }
}

//! After a character in a Traditional script, its other forms: 髮 after 發.

use super::{Candidate, CandidateKind, Origin, Query, Source};

#[derive(Default)]
pub(super) struct OtherForms {
    /// The place in the list of the character at hand, and how many of its forms were proposed.
    place: usize,
    proposed: usize,
}

impl Source for OtherForms {
    fn restart(&mut self) {
        *self = Self::default();
    }

    fn propose(&mut self, query: &mut Query, listed: &[Candidate], draft: &mut Candidate) -> bool {
        let Some(forms) = query.forms() else { return false };
        while let Some(original) = listed.get(self.place) {
            let lattice = query.search.lattice();
            let mut text =
                original.steps().flat_map(|step| lattice.text(query.scorer.lexicon(), step));
            if let (Some(character), None) = (text.next(), text.next())
                && original.kind() != CandidateKind::Form
                && original.origin == Origin::Lattice
                && let Some(form) = forms.of(character).nth(self.proposed)
            {
                self.proposed += 1;
                draft.set_form(original, query.options.script.localise(character, form));
                return true;
            }
            (self.place, self.proposed) = (self.place + 1, 0);
        }
        false
    }
}

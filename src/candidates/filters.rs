//! The list of filters, and the small ones.

use super::in_script::InScript;
use super::{Candidate, CandidateKind, Filter, Query};
use crate::lexicon::WordKey;
use rustc_hash::FxHashSet;

/// The filters, in the order that candidates meet them.
pub(super) fn all() -> Vec<Box<dyn Filter>> {
    vec![Box::new(InScript), Box::new(Hidden), Box::<Duplicates>::default(), Box::new(Corrections)]
}

/// Drops what the user has hidden.
struct Hidden;

impl Filter for Hidden {
    fn pass(&mut self, query: &Query, candidate: &mut Candidate) -> bool {
        let personal = query.scorer.personal.filter(|_| candidate.kind != CandidateKind::Keys);
        personal.is_none_or(|personal| !personal.hides(WordKey::of(candidate.text.chars())))
    }
}

/// Drops a text that is listed already.
#[derive(Default)]
struct Duplicates(FxHashSet<WordKey>);

impl Filter for Duplicates {
    fn restart(&mut self) {
        self.0.clear();
    }

    fn pass(&mut self, _: &Query, candidate: &mut Candidate) -> bool {
        self.0.insert(WordKey::of(candidate.text.chars()))
    }
}

/// Gives a candidate that corrects a typing mistake the corrected pinyin as its comment.
struct Corrections;

impl Filter for Corrections {
    fn pass(&mut self, query: &Query, candidate: &mut Candidate) -> bool {
        let lattice = query.search.lattice();
        if candidate.steps().any(|step| lattice.corrects_typo(step)) {
            candidate.comment = candidate.details(query.scorer.lexicon(), lattice).pinyin.clone();
        }
        true
    }
}

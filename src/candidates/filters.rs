//! What every candidate passes through, whatever its source.

use super::{Candidate, CandidateKind, Query};
use crate::lexicon::WordKey;
use rustc_hash::FxHashSet;

pub(super) trait Filter: Send {
    /// Forgets the last input.
    fn restart(&mut self) {}

    /// Whether the candidate is listed. It may be changed on the way.
    fn pass(&mut self, query: &Query, candidate: &mut Candidate) -> bool;
}

/// The filters, in the order that candidates meet them.
pub(super) fn all() -> Vec<Box<dyn Filter>> {
    vec![Box::new(Hidden), Box::new(Script), Box::<Duplicates>::default(), Box::new(Corrections)]
}

/// Drops what the user has hidden.
struct Hidden;

impl Filter for Hidden {
    fn pass(&mut self, query: &Query, candidate: &mut Candidate) -> bool {
        let personal = query.scorer.personal.filter(|_| candidate.kind != CandidateKind::Keys);
        personal.is_none_or(|personal| !personal.hides(WordKey::of(candidate.text.chars())))
    }
}

/// Writes the text in the script that the user reads.
struct Script;

impl Filter for Script {
    fn pass(&mut self, query: &Query, candidate: &mut Candidate) -> bool {
        if query.options.is_traditional {
            candidate.text = crate::script::to_traditional(&candidate.text).into();
        }
        true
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

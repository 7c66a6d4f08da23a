//! Conversions of the whole input, which lead the list.

use super::as_typed::is_address;
use super::{Candidate, CandidateKind, Query, Source};
use crate::crf::Beam;
use crate::decoder::{Arc, End, Paths, Stretches};
use std::num::NonZeroU32;

/// By default there are at most this many, all within this of the best, in log10 units.
const AUTO_COUNT: usize = 3;
const AUTO_MARGIN: f32 = 1.0;

/// What each sentence that is asked for adds to the beam.
const STATES_PER_SENTENCE: u32 = 4;
const SHORTLIST_PER_SENTENCE: u32 = 12;
/// What ten times as many sentences add to its margin.
const MARGIN_PER_DECADE: f32 = 2.0;

/// How many conversions of the whole input lead the list.
#[derive(Clone, Copy, Default)]
pub(crate) enum SentenceCount {
    /// The best, and a rival or two if they are close.
    #[default]
    Auto,
    Exactly(NonZeroU32),
}

impl SentenceCount {
    /// How many to give at most, and how far below the best they may score.
    fn limits(self) -> (usize, f32) {
        match self {
            Self::Auto => (AUTO_COUNT, AUTO_MARGIN),
            Self::Exactly(NonZeroU32::MIN) => (1, 0.0),
            Self::Exactly(count) => (count.get() as usize, f32::INFINITY),
        }
    }

    /// More sentences need more paths to choose from.
    #[inline]
    pub fn widen(self, beam: Beam) -> Beam {
        match self {
            Self::Exactly(count) if count.get() > 2 => Beam {
                states: beam.states.max(STATES_PER_SENTENCE * count.get()),
                shortlist: beam.shortlist.max(SHORTLIST_PER_SENTENCE * count.get()),
                margin: beam.margin + (count.get() as f32).log10() * MARGIN_PER_DECADE,
                ..beam
            },
            _ => beam,
        }
    }
}

#[derive(Default)]
pub(super) struct Sentences {
    paths: Paths,
    /// In place of `paths`, after a second pass.
    rescored: Stretches,
    /// How many the list should have; `None` until the search for paths has started.
    wanted: Option<usize>,
}

impl Sentences {
    fn start(&mut self, query: &Query, (count, margin): (usize, f32)) -> usize {
        let (scorer, lattice) = (&query.scorer, query.search.lattice());
        match query.rescored {
            Some(scores) => self.rescored.start(scorer, (lattice, scores), (0, End::Input), margin),
            None => self.paths.start(scorer, lattice, margin),
        }
        *self.wanted.insert(count)
    }

    fn has_margin(&self, query: &Query) -> bool {
        query.rescored.map_or_else(|| self.paths.has_margin(), |_| self.rescored.has_margin())
    }

    fn next(&mut self, query: &Query, path: &mut Vec<Arc>) -> Option<f32> {
        let (scorer, lattice) = (&query.scorer, query.search.lattice());
        path.clear();
        match query.rescored {
            Some(scores) => self.rescored.next(scorer, (lattice, scores), path),
            None => self.paths.next(scorer, lattice, path),
        }
    }
}

impl Source for Sentences {
    fn restart(&mut self) {
        self.wanted = None;
    }

    fn propose(&mut self, query: &mut Query, listed: &[Candidate], draft: &mut Candidate) -> bool {
        if self.wanted.is_none() && is_address(query) {
            self.start(query, query.options.sentences.limits());
            draft.set_keys(query, 0.0);
            return true;
        }
        let wanted =
            self.wanted.unwrap_or_else(|| self.start(query, query.options.sentences.limits()));
        let is_whole = |it: &&Candidate| match it.kind {
            CandidateKind::Phrase => !it.arcs.is_empty(),
            kind => matches!(kind, CandidateKind::Sentence | CandidateKind::Keys),
        };
        let found = if wanted == 0 { 0 } else { listed.iter().filter(is_whole).count() };
        if found < wanted {
            if let Some(score) = self.next(query, &mut draft.arcs) {
                draft.set_sentence(query, score);
                return true;
            }
            if found == 0 && self.has_margin(query) {
                // The user hid every close conversion.
                self.start(query, (1, f32::INFINITY));
                return self.propose(query, listed, draft);
            }
        }
        self.wanted = Some(0);
        false
    }
}

//! Conversions of the whole input, which lead the list.

use super::{Candidate, CandidateKind, Query, Source};
use crate::crf::Beam;
use crate::decoder::Paths;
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
    /// How many the list should have; `None` until the search for paths has started.
    wanted: Option<usize>,
}

impl Source for Sentences {
    fn restart(&mut self) {
        self.wanted = None;
    }

    fn propose(&mut self, query: &mut Query, listed: &[Candidate], draft: &mut Candidate) -> bool {
        let (scorer, lattice) = (&query.scorer, query.search.lattice());
        let wanted = *self.wanted.get_or_insert_with(|| {
            let (count, margin) = query.options.sentences.limits();
            self.paths.start(scorer, lattice, margin);
            count
        });
        let is_whole =
            |it: &&Candidate| matches!(it.kind, CandidateKind::Sentence | CandidateKind::Keys);
        let found = if wanted == 0 { 0 } else { listed.iter().filter(is_whole).count() };
        if found < wanted {
            draft.arcs.clear();
            if let Some(score) = self.paths.next(scorer, lattice, &mut draft.arcs) {
                draft.set_sentence(query, score);
                return true;
            }
            if found == 0 && self.paths.has_margin() {
                // The user hid every close conversion.
                self.paths.start(scorer, lattice, f32::INFINITY);
                self.wanted = Some(1);
                return self.propose(query, listed, draft);
            }
        }
        self.wanted = Some(0);
        false
    }
}

//! The best conversions with distinct texts, found one at a time.
//!
//! An A* search runs from the end of the lattice to its start. The states' scores are exact
//! estimates, so each path is followed straight home while its branches are queued.

use super::PathScorer;
use super::lattice::{Arc, Lattice, NONE, indices};
use rustc_hash::FxHashSet;
use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// The most steps taken for one input, however many paths share a text.
const MAX_LINKS: usize = 200_000;

/// An item of a max-heap, ordered by its score.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ranked<T>(pub f32, pub T);

impl<T> Ord for Ranked<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl<T> PartialOrd for Ranked<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Ranked<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T> Eq for Ranked<T> {}

/// A way from a state to the end of the input.
#[derive(Clone, Copy)]
struct Suffix {
    state: u32,
    /// An arc into the state that the path must take, or `NONE` for the best.
    arc: u32,
    /// The link of the arc out of the state.
    link: u32,
    /// A hash of the text after the state.
    text: u64,
}

/// The enumeration of one lattice's conversions.
#[derive(Default)]
pub struct Paths {
    queue: BinaryHeap<Ranked<Suffix>>,
    /// Each arc taken, and the link of the arc after it.
    links: Vec<(u32, u32)>,
    /// A path that meets a better one's state with the same text behind it has nothing new.
    visited: FxHashSet<(u32, u64)>,
    threshold: f32,
}

impl Paths {
    /// Starts over, to give the conversions that are within `margin` of the best.
    pub fn start(&mut self, scorer: &PathScorer, lattice: &Lattice, margin: f32) {
        self.queue.clear();
        self.links.clear();
        self.visited.clear();
        self.threshold = f32::NEG_INFINITY;
        for state in lattice.final_states() {
            let found = &lattice.states[state as usize];
            if found.score + scorer.end_bound(&found.memory) >= self.threshold {
                let score = found.score + scorer.end_score(lattice, state);
                self.threshold = self.threshold.max(score - margin);
                self.queue.push(Ranked(score, Suffix { state, arc: NONE, link: NONE, text: 0 }));
            }
        }
    }

    /// Whether a margin may have left conversions out.
    pub fn has_margin(&self) -> bool {
        self.threshold.is_finite()
    }

    /// Appends the arcs of the next conversion to `path`, and returns its score.
    pub fn next(
        &mut self,
        scorer: &PathScorer,
        lattice: &Lattice,
        path: &mut Vec<Arc>,
    ) -> Option<f32> {
        loop {
            let Ranked(score, suffix) = self.queue.pop()?;
            if score < self.threshold || self.links.len() > MAX_LINKS {
                return None;
            }
            if let Some(link) = self.follow(scorer, lattice, score, suffix) {
                let get = |link: u32| self.links.get(link as usize);
                let links = std::iter::successors(get(link), |link| get(link.1));
                path.extend(links.map(|link| lattice.arcs[link.0 as usize]));
                return Some(score);
            }
        }
    }

    /// Goes to the start by the best arcs, and returns the first link if the text is new.
    fn follow(
        &mut self,
        scorer: &PathScorer,
        lattice: &Lattice,
        score: f32,
        mut at: Suffix,
    ) -> Option<u32> {
        loop {
            if at.arc == NONE {
                let state = &lattice.states[at.state as usize];
                let is_start = state.arcs.is_empty();
                if !self.visited.insert((if is_start { NONE } else { at.state }, at.text)) {
                    return None;
                }
                if is_start {
                    return Some(at.link);
                }
                for (arc, found) in
                    state.arcs.clone().zip(&lattice.arcs[indices(&state.arcs)]).skip(1)
                {
                    let loss =
                        state.score - (lattice.states[found.from as usize].score + found.score);
                    if score - loss >= self.threshold {
                        self.queue.push(Ranked(score - loss, Suffix { arc, ..at }));
                    }
                }
                at.arc = state.arcs.start;
            }
            let arc = &lattice.arcs[at.arc as usize];
            let text =
                lattice.text(scorer.lexicon(), arc.step).rfold(at.text, |text, character| {
                    (text.rotate_left(23) ^ u64::from(character))
                        .wrapping_mul(0x9E37_79B9_7F4A_7C15)
                });
            self.links.push((at.arc, at.link));
            at = Suffix { state: arc.from, arc: NONE, link: self.links.len() as u32 - 1, text };
        }
    }
}

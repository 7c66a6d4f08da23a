//! A second opinion on a lattice: a bonus for each word, and the best paths under the sums.

use super::lattice::{Arc, Last, Lattice, NONE, Step, Trie, Word, indices};
use super::{Marginals, PathScorer, Ranked};
use crate::crf::Dense;
use crate::lexicon::WordKey;
use crate::spelling::Extent;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::collections::BinaryHeap;
use std::hash::BuildHasher;

/// The most steps of one search, however many paths share a text.
const MAX_STEPS: usize = 100_000;
/// A user's word that scores this much above the model's own entry owes it to the user.
const MIN_USER_GAIN: f32 = 0.05;

/// Scores for a lattice's arcs and states, in place of its own. Empty, it leaves those as they are.
#[derive(Default)]
pub(crate) struct Rescored {
    arcs: Vec<f32>,
    states: Vec<f32>,
}

impl Rescored {
    pub const NONE: &Self = &Self { arcs: Vec::new(), states: Vec::new() };

    pub fn clear(&mut self) {
        self.arcs.clear();
        self.states.clear();
    }

    /// Adds `bonus` to every arc. The words within the first `kept` keys, and their bonuses, are
    /// as they were in the last call.
    pub fn update(&mut self, lattice: &Lattice, kept: usize, mut bonus: impl FnMut(Step) -> f32) {
        self.states.truncate(lattice.columns[kept].states.end as usize);
        let (known, new) = lattice.states.split_at(self.states.len());
        self.arcs.truncate(known.last().map_or(0, |state| state.arcs.end as usize));
        for state in new {
            let mut best = if state.arcs.is_empty() { state.score } else { f32::NEG_INFINITY };
            for arc in &lattice.arcs[indices(&state.arcs)] {
                let score = arc.score + bonus(arc.step);
                best = best.max(self.states[arc.from as usize] + score);
                self.arcs.push(score);
            }
            self.states.push(best);
        }
    }

    fn state(&self, lattice: &Lattice, state: u32) -> f32 {
        let own = || lattice.states[state as usize].score;
        self.states.get(state as usize).copied().unwrap_or_else(own)
    }

    /// The score of the best path that ends with an arc.
    fn through(&self, lattice: &Lattice, index: u32) -> f32 {
        let arc = &lattice.arcs[index as usize];
        self.state(lattice, arc.from) + self.arcs.get(index as usize).copied().unwrap_or(arc.score)
    }

    /// Computes the posteriors under these scores, all multiplied by `sharpness`.
    pub fn marginals(
        &self,
        scorer: &PathScorer,
        lattice: &mut Lattice,
        sharpness: f32,
        marginals: &mut Marginals,
    ) {
        let scaled = |scores: &[f32]| Vec::from_iter(scores.iter().map(|score| score * sharpness));
        let mut other = Self { arcs: scaled(&self.arcs), states: scaled(&self.states) };
        let mut scorer = *scorer;
        Dense::ALL.into_iter().for_each(|feature| scorer.weights[feature] *= sharpness);
        other.swap(lattice);
        marginals.compute(&scorer, lattice);
        other.swap(lattice);
    }

    fn swap(&mut self, lattice: &mut Lattice) {
        let arcs = lattice.arcs.iter_mut().map(|arc| &mut arc.score).zip(&mut self.arcs);
        let states = lattice.states.iter_mut().map(|state| &mut state.score).zip(&mut self.states);
        arcs.chain(states).for_each(|(own, other)| std::mem::swap(own, other));
    }
}

/// Where the paths of a search end.
#[derive(Clone, Copy)]
pub(crate) enum End {
    /// With all the keys, perhaps inside a syllable.
    Input,
    /// With a syllable that ends after so many keys. Later keys make no difference to them.
    Column(usize),
}

/// A path's end, which is still to be followed back from `state`.
#[derive(Clone, Copy)]
struct Branch {
    state: u32,
    /// The last of `taken` so far.
    taken: u32,
    text: u64,
}

/// The best ways to read a stretch of the keys, with distinct texts. Like [`Paths`](super::Paths),
/// but under other scores, and between any two columns.
#[derive(Default)]
pub(crate) struct Stretches {
    branches: BinaryHeap<Ranked<Branch>>,
    /// Each arc taken, and the place here of the one after it.
    taken: Vec<(u32, u32)>,
    seen: FxHashSet<(u32, u64)>,
    lowest: f32,
    /// States below this one are before the stretch.
    first_state: u32,
}

impl Stretches {
    /// Starts over, for the words from the one that holds key `start` to `end`, and for paths
    /// within `margin` of the best.
    pub fn start(
        &mut self,
        scorer: &PathScorer,
        (lattice, scores): (&Lattice, &Rescored),
        (start, end): (usize, End),
        margin: f32,
    ) {
        self.branches.clear();
        self.taken.clear();
        self.seen.clear();
        self.first_state = lattice.columns[start].states.end;
        let input = match end {
            End::Input => (lattice.keys.len(), lattice.soundness),
            End::Column(end) => (end, lattice.judge_soundness(scorer, end)),
        };
        let ending = |state| {
            let mut sum = scorer.sum();
            scorer.end_after(lattice, state, input, &mut sum);
            let score = scores.state(lattice, state) + sum.total;
            Ranked(score, Branch { state, taken: NONE, text: 0 })
        };
        match end {
            End::Input => self.branches.extend(lattice.final_states().map(ending)),
            End::Column(end) => self.branches.extend(lattice.states_after(end).map(ending)),
        }
        self.lowest = self.branches.peek().map_or(0.0, |best| best.0) - margin;
    }

    /// Whether a margin may have left stretches out.
    pub fn has_margin(&self) -> bool {
        self.lowest.is_finite()
    }

    /// Puts the arcs of the next stretch in `path`, and returns the score of its best whole path.
    pub fn next(
        &mut self,
        scorer: &PathScorer,
        (lattice, scores): (&Lattice, &Rescored),
        path: &mut Vec<Arc>,
    ) -> Option<f32> {
        let mut following = None;
        loop {
            let Ranked(score, branch) = following.take().or_else(|| self.branches.pop())?;
            if score < self.lowest || self.taken.len() > MAX_STEPS {
                return None;
            }
            let is_done = branch.state < self.first_state;
            if !self.seen.insert((if is_done { NONE } else { branch.state }, branch.text)) {
                continue;
            } else if is_done {
                let step = |at: u32| self.taken.get(at as usize);
                let steps = std::iter::successors(step(branch.taken), |taken| step(taken.1));
                path.clear();
                path.extend(steps.map(|taken| lattice.arcs[taken.0 as usize]));
                return Some(score);
            }
            let arcs = lattice.states[branch.state as usize].arcs.clone();
            let best = arcs.clone().map(|arc| scores.through(lattice, arc)).reduce(f32::max)?;
            for index in arcs {
                let loss = best - scores.through(lattice, index);
                if score - loss < self.lowest {
                    continue;
                }
                let arc = &lattice.arcs[index as usize];
                let text = lattice.text(scorer.lexicon(), arc.step);
                let text = text.rfold(branch.text, |text, it| FxBuildHasher.hash_one((text, it)));
                let taken = self.taken.len() as u32;
                self.taken.push((index, branch.taken));
                let next = Ranked(score - loss, Branch { state: arc.from, taken, text });
                // Going straight on keeps ties from multiplying before any path is whole.
                match following {
                    None if loss == 0.0 => following = Some(next),
                    _ => self.branches.push(next),
                }
            }
        }
    }
}

impl Lattice {
    fn states_after(&self, keys: usize) -> impl Iterator<Item = u32> {
        let is_whole =
            |state: &u32| self.states[*state as usize].memory.marks.last != Last::SwapOut;
        self.columns[keys].states.clone().filter(is_whole)
    }

    /// How many keys of a path come before a syllable that is still being typed.
    pub(crate) fn finished_keys(&self, path: &[Arc]) -> usize {
        let mut edges = path.iter().rev().flat_map(|arc| self.chain(arc.step.prefix));
        let ends_in_syllable = path.last().is_some_and(|arc| !self.is_literal(arc.step));
        let last = edges.next().filter(|_| ends_in_syllable).map(|prefix| prefix.edge);
        let Some(last) = last else { return self.keys.len() };
        let is_unfinished = match last.spelling.extent {
            Extent::Whole | Extent::Longer => false,
            Extent::Unfinished => true,
            // Someone who has abbreviated once may well be doing so again.
            Extent::Initial => edges.all(|prefix| prefix.edge.spelling.extent != Extent::Initial),
        };
        if is_unfinished { last.start.into() } else { last.end.into() }
    }

    /// Whether the user has typed an arc's word after the one before it or, if it `is_alone`, has
    /// picked it as the whole input.
    pub(crate) fn is_habit(&self, scorer: &PathScorer, arc: &Arc, is_alone: bool) -> bool {
        scorer.personal.is_some_and(|personal| {
            let word = WordKey::of(self.text(scorer.lexicon(), arc.step));
            let (previous, none) = (self.states[arc.from as usize].memory.word, WordKey::default());
            (previous != none && personal.pair(previous, word).is_some())
                || (is_alone && personal.pair(none, word).is_some())
        })
    }

    /// Whether an arc's word is one that the user added, or scores better for what they taught.
    pub(crate) fn is_favoured_by_user(&self, scorer: &PathScorer, arc: &Arc) -> bool {
        let Word::External(number) = arc.step.word else { return false };
        matches!(self.prefixes[arc.step.prefix as usize].trie, Trie::Personal(_))
            && self.externals[number as usize].entry.is_none_or(|entry| {
                let mut own = scorer.sum();
                scorer.step(
                    self,
                    arc.from,
                    Step { word: Word::Entry(entry), ..arc.step },
                    &mut own,
                );
                arc.score > own.total + MIN_USER_GAIN
            })
    }
}

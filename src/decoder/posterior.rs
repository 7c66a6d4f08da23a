//! Forward-backward over the lattice: posteriors for hosts, and gradients for training.

use super::PathScorer;
use super::lattice::{Arc, Glyph, Lattice};
use crate::crf::{Dense, Sink};
use rustc_hash::FxHashMap;

/// Arcs whose two posteriors differ by less than this are left out of a gradient.
const NEGLIGIBLE: f64 = 1e-5;

fn power(score: f32) -> f64 {
    (f64::from(score) * std::f64::consts::LN_10).exp()
}

/// Sums over the paths of one lattice. Each state's sums are relative to its best path, which
/// keeps them in range with no logarithms.
#[derive(Default)]
pub struct Marginals {
    /// For each arc, its weight relative to the best path into its state.
    arcs: Vec<f64>,
    forward: Vec<f64>,
    /// The sum over the ways from each state to the end, divided by the partition function.
    backward: Vec<f64>,
    /// Each final state, and the score of its best whole path.
    endings: Vec<(u32, f32)>,
}

/// Passes features on, as gradient terms.
struct Scaled<'a, F> {
    scale: f32,
    dense: &'a mut crate::crf::Weights,
    sparse: &'a mut F,
}

impl<F: FnMut(u32, f32)> Sink for Scaled<'_, F> {
    fn dense(&mut self, feature: Dense, value: f32) {
        self.dense[feature] += self.scale * value;
    }

    fn sparse(&mut self, id: u32) {
        (self.sparse)(id, self.scale);
    }
}

impl Marginals {
    /// Computes the posteriors, and returns log10 of the partition function.
    pub fn compute(&mut self, scorer: &PathScorer, lattice: &Lattice) -> f64 {
        self.go_forward(scorer, lattice);
        let total = self.add_endings(1.0, |_| true);
        self.go_back(lattice);
        total
    }

    /// Adds the gradient of −log10 P(the target's text | keys) to `dense`, and gives `sparse` its
    /// terms by feature id. Returns that loss, or `None` if no path spells the text.
    pub fn gradient(
        &mut self,
        scorer: &PathScorer,
        lattice: &Lattice,
        dense: &mut crate::crf::Weights,
        mut sparse: impl FnMut(u32, f32),
    ) -> Option<f64> {
        let length = scorer.target?.text.len();
        let is_right =
            |state: u32| usize::from(lattice.states[state as usize].memory.on_target) == length;
        self.go_forward(scorer, lattice);
        if !self.endings.iter().any(|ending| is_right(ending.0)) {
            return None;
        }
        // Expected features over all paths less those over the right ones, in one backward pass.
        let loss = self.add_endings(1.0, |_| true) - self.add_endings(-1.0, is_right);
        let mut sink = Scaled { scale: 0.0, dense, sparse: &mut sparse };
        for &(state, _) in &self.endings {
            sink.scale = (self.forward[state as usize] * self.backward[state as usize]) as f32;
            scorer.end(lattice, state, &mut sink);
        }
        self.go_back(lattice);
        for (index, arc) in lattice.arcs.iter().enumerate() {
            let share = self.of_arc(index, arc);
            if share.abs() > NEGLIGIBLE {
                sink.scale = share as f32;
                scorer.arc_features(lattice, arc, &mut sink);
            }
        }
        Some(loss)
    }

    fn go_forward(&mut self, scorer: &PathScorer, lattice: &Lattice) {
        let states = &lattice.states;
        self.forward.clear();
        self.forward.extend(states.iter().map(|state| f64::from(state.arcs.is_empty())));
        self.backward.clear();
        self.backward.resize(states.len(), 0.0);
        self.arcs.clear();
        for arc in &lattice.arcs {
            let (from, to) = (arc.from as usize, arc.to as usize);
            let weight = power(states[from].score + arc.score - states[to].score);
            self.forward[to] += self.forward[from] * weight;
            self.arcs.push(weight);
        }
        self.endings.clear();
        self.endings.extend(lattice.final_states().map(|index| {
            let state = &states[index as usize];
            (index, state.score + scorer.end_score(lattice, index))
        }));
    }

    /// Seeds the backward pass with a distribution over some final states, and returns log10 of
    /// their total weight.
    fn add_endings(&mut self, sign: f64, counts: impl Fn(u32) -> bool) -> f64 {
        let endings = || self.endings.iter().filter(|ending| counts(ending.0));
        let best = endings().fold(f32::NEG_INFINITY, |best, ending| best.max(ending.1));
        let weighted =
            |&(state, score): &(u32, f32)| self.forward[state as usize] * power(score - best);
        let total: f64 = endings().map(weighted).sum();
        for &(state, score) in endings() {
            self.backward[state as usize] += sign * power(score - best) / total;
        }
        f64::from(best) + total.log10()
    }

    fn go_back(&mut self, lattice: &Lattice) {
        for (arc, weight) in lattice.arcs.iter().zip(&self.arcs).rev() {
            self.backward[arc.from as usize] += self.backward[arc.to as usize] * weight;
        }
    }

    fn of_arc(&self, index: usize, arc: &Arc) -> f64 {
        self.forward[arc.from as usize] * self.arcs[index] * self.backward[arc.to as usize]
    }

    /// The probability that the keys up to `end` mean `text`, however it is split into words.
    pub fn of_beginning(
        &self,
        scorer: &PathScorer,
        lattice: &Lattice,
        text: &[char],
        end: usize,
    ) -> f64 {
        let starts = lattice.columns.first().map_or(0..0, |column| column.states.clone());
        // For each state, the weight of the paths that spell so many characters of the text.
        let mut reached: FxHashMap<u32, Vec<(usize, f64)>> =
            starts.map(|state| (state, vec![(0, 1.0)])).collect();
        let (mut total, mut glyphs) = (0.0, Vec::new());
        for (arc, weight) in lattice.arcs.iter().zip(&self.arcs) {
            let Some(prefixes) = reached.get(&arc.from).cloned() else { continue };
            glyphs.clear();
            lattice.push_glyphs(scorer.lexicon(), arc.step, &mut glyphs);
            for (spelled, forward) in prefixes {
                let rest = &text[spelled..];
                if !glyphs.iter().zip(rest).all(|(glyph, &wanted)| glyph.character == wanted) {
                    continue;
                }
                match rest.len().checked_sub(1).and_then(|last| glyphs.get(last)) {
                    Some(last) if last.keys.end == end => {
                        total += forward * weight * self.backward[arc.to as usize];
                    }
                    Some(_) => {}
                    None => {
                        let (sums, spelled) =
                            (reached.entry(arc.to).or_default(), spelled + glyphs.len());
                        match sums.iter_mut().find(|sum| sum.0 == spelled) {
                            Some(sum) => sum.1 += forward * weight,
                            None => sums.push((spelled, forward * weight)),
                        }
                    }
                }
            }
        }
        total.clamp(0.0, 1.0)
    }

    /// For each of `wanted`, the probability that its keys mean its character.
    pub fn of_glyphs(&self, scorer: &PathScorer, lattice: &Lattice, wanted: &[Glyph]) -> Vec<f64> {
        let (mut totals, mut glyphs) = (vec![0.0; wanted.len()], Vec::new());
        for (index, arc) in lattice.arcs.iter().enumerate() {
            lattice.push_glyphs(scorer.lexicon(), arc.step, &mut glyphs);
            for glyph in glyphs.drain(..) {
                let found =
                    wanted.binary_search_by_key(&glyph.keys.start, |wanted| wanted.keys.start);
                if let Some(at) = found.ok().filter(|&at| wanted[at].character == glyph.character) {
                    totals[at] = (totals[at] + self.of_arc(index, arc)).min(1.0);
                }
            }
        }
        totals
    }
}

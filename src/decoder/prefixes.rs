//! Walking the word tries along the syllable graph.

use super::PathScorer;
use super::graph::Edge;
use super::lattice::{Lattice, NONE, Prefix, Trie, indices};
use crate::lexicon::{MAX_WORD_CHARS, NameNode, Names, ROOT};
use crate::spelling::{Deviation, Extent};
use std::ops::Range;

/// Words for the beginning of the input are all offered, so more of their readings are kept.
const FIRST_WORD_READINGS: usize = 128;

impl Prefix {
    #[inline]
    fn estimate(&self) -> f32 {
        self.ending.max(self.going_on)
    }

    /// Exact readings are few and never pruned: every word can be typed in full.
    #[inline]
    fn is_exact(&self) -> bool {
        let is_hum = self.depth == 1 && self.edge.spelling.deviation == Deviation::Interjection;
        (self.cost == 0.0 && self.initials == 0 && self.trie != Trie::Names) || is_hum
    }

    /// The prefix for `edge` after `parent`, with no nodes yet.
    #[inline]
    pub fn following(parent: Option<(u32, &Prefix)>, trie: Trie, edge: Edge, cost: f32) -> Self {
        let deviation = edge.spelling.deviation;
        let mut prefix = Self {
            trie,
            nodes: ROOT..ROOT + 1,
            parent: NONE,
            edge,
            start: edge.start,
            depth: 1,
            initials: u8::from(edge.spelling.extent == Extent::Initial),
            has_typo: deviation.is_typo(),
            completes_swap: deviation == Deviation::SwapIn,
            cost,
            ending: f32::NEG_INFINITY,
            going_on: f32::NEG_INFINITY,
        };
        if let Some((index, parent)) = parent {
            prefix.nodes = parent.nodes.clone();
            prefix.parent = index;
            prefix.start = parent.start;
            prefix.depth += parent.depth;
            prefix.initials += parent.initials;
            prefix.has_typo |= parent.has_typo;
            prefix.completes_swap = parent.completes_swap;
            prefix.cost += parent.cost;
        }
        prefix
    }
}

/// Finds the prefixes of one column.
#[derive(Default)]
pub(crate) struct Walker {
    found: Vec<Prefix>,
    /// Each found prefix's estimate and index.
    ranked: Vec<(f32, u32)>,
    /// The children that the prefix at hand has along its edge.
    children: Vec<Range<u32>>,
    threshold: f32,
    margin: f32,
    /// How much of the beam's margin the column does without. The user's words keep it.
    narrowing: f32,
}

impl Walker {
    /// Moves the prefixes and the tries' roots along `edges`, which come with their scores, and
    /// appends the most likely results to the lattice, best first. They are within `margin` of
    /// the best word, and of a `best` score that is known already.
    pub fn walk(
        &mut self,
        scorer: &PathScorer,
        lattice: &mut Lattice,
        edges: &[(Edge, f32)],
        (best, margin): (f32, f32),
    ) {
        self.found.clear();
        (self.threshold, self.margin) = (best - margin, margin);
        self.narrowing = scorer.personal.map_or(0.0, |_| scorer.beam.reading_margin - margin);
        for &(edge, cost) in edges {
            let column = &lattice.columns[usize::from(edge.start)];
            let deviation = edge.spelling.deviation;
            let completes_swap = deviation == Deviation::SwapIn;
            if cost != 0.0 && column.best.max(column.going_on) + cost < self.lowest() {
                continue;
            }
            if !completes_swap || column.has_swap_out {
                let context = scorer.context.phrases.is_some().then_some(Trie::Context);
                let names = edge.is_spelled_out().then_some(Trie::Names);
                let tries = [Some(Trie::Model), context, names].into_iter().flatten();
                for trie in tries.chain(scorer.personal_tries()) {
                    self.descend(scorer, lattice, Prefix::following(None, trie, edge, cost));
                }
            }
            let parents = column.prefixes.clone().zip(&lattice.prefixes[indices(&column.prefixes)]);
            for (index, parent) in parents {
                // They come best first.
                if cost != 0.0 && parent.estimate() + cost < self.lowest() {
                    break;
                }
                let is_exact = cost == 0.0 && parent.is_exact();
                let can_follow = parent.going_on > f32::NEG_INFINITY
                    && (parent.going_on + cost >= self.least(parent.trie) || is_exact)
                    && completes_swap == (parent.edge.spelling.deviation == Deviation::SwapOut)
                    && (completes_swap || !(parent.has_typo && deviation.is_typo()))
                    && usize::from(parent.depth) < MAX_WORD_CHARS;
                if can_follow {
                    let prefix = Prefix::following(Some((index, parent)), parent.trie, edge, cost);
                    self.descend(scorer, lattice, prefix);
                }
            }
        }
        self.keep_best(scorer, lattice);
    }

    /// The lowest estimate that any prefix may have.
    #[inline]
    fn lowest(&self) -> f32 {
        self.threshold - self.narrowing
    }

    /// The lowest that one in `trie` may have.
    #[inline]
    fn least(&self, trie: Trie) -> f32 {
        if matches!(trie, Trie::Personal(_)) { self.lowest() } else { self.threshold }
    }

    #[inline]
    fn keeps(&self, prefix: &Prefix) -> bool {
        prefix.estimate() >= self.least(prefix.trie) || prefix.is_exact()
    }

    /// Replaces the prefix's nodes by their children along its edge.
    #[inline]
    fn descend(&mut self, scorer: &PathScorer, lattice: &Lattice, prefix: Prefix) {
        let language = scorer.weights.language();
        let column = &lattice.columns[usize::from(prefix.start)];
        let marks = lattice.states[column.states.start as usize].memory.marks;
        let base = column.best + prefix.cost + scorer.first_initial_score(marks, prefix.initials);
        let syllables = prefix.edge.spelling.syllables;
        let threshold_applies = !prefix.is_exact();
        if threshold_applies && base < self.least(prefix.trie) {
            return;
        }
        if prefix.trie == Trie::Model {
            let trie = scorer.lexicon().trie();
            let least = if threshold_applies { self.threshold } else { f32::NEG_INFINITY };
            let parents =
                prefix.nodes.clone().filter(|&it| base + language * trie.best_below(it) >= least);
            // An initial has many nodes. With a pass for each step, their waits overlap.
            self.children.clear();
            for node in parents {
                trie.prefetch_children(node, syllables);
                self.children.push(node..node + 1);
            }
            for nodes in &mut self.children {
                *nodes = trie.children(nodes.start, syllables);
            }
            for index in 0..self.children.len() {
                let nodes = self.children[index].clone();
                if !nodes.is_empty() {
                    let (here, below) = trie.best(nodes.clone());
                    let (ending, going_on) = (base + language * here, base + language * below);
                    self.offer(Prefix { nodes, ending, going_on, ..prefix });
                }
            }
        } else if prefix.trie == Trie::Names {
            let is_spelled_out = prefix.edge.is_spelled_out();
            let Some(names) = scorer.parts.tables.names.as_ref().filter(|_| is_spelled_out) else {
                return;
            };
            let base = base + scorer.origin_score(Trie::Names) + language * Names::FREQUENCY;
            for syllable in syllables.iter() {
                for NameNode { id, here, below } in
                    names.children(prefix.nodes.start, syllable).into_iter().flatten()
                {
                    let (ending, going_on) = (base + language * here, base + language * below);
                    let mut child = Prefix { nodes: id..id + 1, ending, going_on, ..prefix };
                    child.edge.spelling.syllables = syllable.into();
                    self.offer(child);
                }
            }
        } else if let Some(source) = scorer.other_trie(prefix.trie) {
            source.children(prefix.nodes.start, syllables, &mut |syllable, node, best| {
                let (ending, going_on) = (base + language * best, base + language * best);
                let mut child = Prefix { nodes: node..node + 1, ending, going_on, ..prefix };
                child.edge.spelling.syllables = syllable.into();
                self.offer(child);
            });
        }
    }

    #[inline]
    fn offer(&mut self, prefix: Prefix) {
        if self.keeps(&prefix) {
            // Other tries don't tell whether their best word ends here.
            if prefix.trie == Trie::Model {
                self.threshold = self.threshold.max(prefix.ending - self.margin);
            }
            self.found.push(prefix);
        }
    }

    fn keep_best(&mut self, scorer: &PathScorer, lattice: &mut Lattice) {
        self.ranked.clear();
        for (index, prefix) in (0..).zip(&self.found) {
            if self.keeps(prefix) {
                self.ranked.push((prefix.estimate(), index));
            }
        }
        self.ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let limit = scorer.beam.readings as usize;
        let mut spare = FIRST_WORD_READINGS;
        for (rank, &(_, index)) in self.ranked.iter().enumerate() {
            let prefix = &self.found[index as usize];
            if rank >= limit {
                if spare == 0 || !(prefix.is_exact() || prefix.start == 0) {
                    continue;
                }
                spare -= 1;
            }
            lattice.prefixes.push(prefix.clone());
        }
    }
}

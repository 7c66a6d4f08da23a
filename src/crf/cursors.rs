//! Walking the word tries along the syllable graph.

use super::graph::Edge;
use super::lattice::{Cursor, Lattice, NONE, Source, indices};
use super::{Dense, Scorer};
use crate::lexicon::{MAX_WORD_CHARS, ROOT};
use crate::spelling::{Deviation, Extent};

/// Words for the beginning of the input are all offered, so more of their readings are kept.
const FIRST_WORD_READINGS: usize = 128;

impl Cursor {
    #[inline]
    fn promise(&self) -> f32 {
        self.ending.max(self.going_on)
    }

    /// Exact readings are few and never pruned: every word can be typed in full.
    #[inline]
    fn is_exact(&self) -> bool {
        let is_hum = self.depth == 1 && self.edge.spelling.deviation == Deviation::Interjection;
        (self.cost == 0.0 && self.initials == 0) || is_hum
    }

    /// The cursor for `edge` after `parent`, with no nodes yet.
    #[inline]
    pub fn following(
        parent: Option<(u32, &Cursor)>,
        source: Source,
        edge: Edge,
        cost: f32,
    ) -> Self {
        let deviation = edge.spelling.deviation;
        let mut cursor = Self {
            source,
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
            cursor.nodes = parent.nodes.clone();
            cursor.parent = index;
            cursor.start = parent.start;
            cursor.depth += parent.depth;
            cursor.initials += parent.initials;
            cursor.has_typo |= parent.has_typo;
            cursor.completes_swap = parent.completes_swap;
            cursor.cost += parent.cost;
        }
        cursor
    }
}

/// Finds the cursors of one column.
#[derive(Default)]
pub(super) struct Walker {
    found: Vec<Cursor>,
    /// Each found cursor's promise and index.
    ranked: Vec<(f32, u32)>,
    floor: f32,
}

impl Walker {
    /// Moves the cursors and the tries' roots along `edges`, which come with their scores, and
    /// appends the most promising results to the lattice, best first.
    pub fn walk(
        &mut self,
        scorer: &Scorer,
        lattice: &mut Lattice,
        edges: &[(Edge, f32)],
        best: f32,
    ) {
        self.found.clear();
        self.floor = best - scorer.beam.reading_margin;
        for &(edge, cost) in edges {
            let column = &lattice.columns[usize::from(edge.start)];
            let deviation = edge.spelling.deviation;
            let completes_swap = deviation == Deviation::SwapIn;
            if !completes_swap || column.has_swap_out {
                let personal = (0..=u8::MAX).map(Source::Personal);
                let others = personal.take_while(|&source| scorer.source(source).is_some());
                for source in [Source::Model, Source::Context].into_iter().chain(others) {
                    self.descend(scorer, lattice, Cursor::following(None, source, edge, cost));
                }
            }
            let parents = column.cursors.clone().zip(&lattice.cursors[indices(&column.cursors)]);
            for (index, parent) in parents {
                let is_exact = cost == 0.0 && parent.is_exact();
                let can_follow = parent.going_on > f32::NEG_INFINITY
                    && (parent.going_on + cost >= self.floor || is_exact)
                    && completes_swap == (parent.edge.spelling.deviation == Deviation::SwapOut)
                    && (completes_swap || !(parent.has_typo && deviation.is_typo()))
                    && usize::from(parent.depth) < MAX_WORD_CHARS;
                if can_follow {
                    let cursor =
                        Cursor::following(Some((index, parent)), parent.source, edge, cost);
                    self.descend(scorer, lattice, cursor);
                }
            }
        }
        self.keep_best(scorer, lattice);
    }

    /// Replaces the cursor's nodes by their children along its edge.
    #[inline]
    fn descend(&mut self, scorer: &Scorer, lattice: &Lattice, cursor: Cursor) {
        let weights = &scorer.weights;
        let language = weights.language();
        let column = &lattice.columns[usize::from(cursor.start)];
        let abbreviates = cursor.initials > 0;
        let never_has = lattice.states[column.states.start as usize].memory.marks.initials == 0;
        let first_initial = f32::from(abbreviates && never_has) * weights[Dense::FirstInitial];
        let base = column.best + cursor.cost + first_initial;
        let margin = scorer.beam.reading_margin;
        let syllables = cursor.edge.spelling.syllables;
        let floor_applies = !cursor.is_exact();
        if floor_applies && base < self.floor {
            return;
        }
        if cursor.source == Source::Model {
            let trie = scorer.lexicon().trie();
            for node in cursor.nodes.clone() {
                if floor_applies && base + language * trie.best(node..node + 1).1 < self.floor {
                    continue;
                }
                let nodes = trie.children(node, syllables);
                if !nodes.is_empty() {
                    let (here, below) = trie.best(nodes.clone());
                    let (ending, going_on) = (base + language * here, base + language * below);
                    self.offer(Cursor { nodes, ending, going_on, ..cursor }, margin);
                }
            }
        } else if let Some(source) = scorer.source(cursor.source) {
            source.children(cursor.nodes.start, syllables, &mut |syllable, node, best| {
                let (ending, going_on) = (base + language * best, base + language * best);
                let mut child = Cursor { nodes: node..node + 1, ending, going_on, ..cursor };
                child.edge.spelling.syllables = syllable.into();
                self.offer(child, margin);
            });
        }
    }

    #[inline]
    fn offer(&mut self, cursor: Cursor, margin: f32) {
        if cursor.promise() >= self.floor || cursor.is_exact() {
            // Other tries don't tell whether their best word ends here.
            if cursor.source == Source::Model {
                self.floor = self.floor.max(cursor.ending - margin);
            }
            self.found.push(cursor);
        }
    }

    fn keep_best(&mut self, scorer: &Scorer, lattice: &mut Lattice) {
        self.ranked.clear();
        for (index, cursor) in (0..).zip(&self.found) {
            if cursor.promise() >= self.floor || cursor.is_exact() {
                self.ranked.push((cursor.promise(), index));
            }
        }
        self.ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let limit = scorer.beam.readings as usize;
        let mut spare = FIRST_WORD_READINGS;
        for (rank, &(_, index)) in self.ranked.iter().enumerate() {
            let cursor = &self.found[index as usize];
            if rank >= limit {
                if spare == 0 || !(cursor.is_exact() || cursor.start == 0) {
                    continue;
                }
                spare -= 1;
            }
            lattice.cursors.push(cursor.clone());
        }
    }
}

//! The beam search: each key adds one column to the lattice.

use super::batch::Batch;
use super::english::EnglishSteps;
use super::graph::{Edge, edges_ending, is_separator, past_separators};
use super::language::LanguageKey;
use super::lattice::{
    Arc, Column, FirstWords, Last, Lattice, NONE, OFF_TARGET, Prefix, State, Step, Trie, Word,
    indices,
};
use super::margins::Margins;
use super::prefixes::Walker;
use super::shortlist::{Hypothesis, Shortlist, origins};
use super::{Example, PathScorer};
use crate::lexicon::{Label, MAX_WORD_CHARS, ROOT};
use crate::spelling::{Deviation, Extent, MAX_SYLLABLE_KEYS};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// With more hypotheses than this, finding a state by hash beats comparing with each.
const LINEAR_MERGE_LIMIT: usize = 64;

/// A lattice, and the buffers that extending it needs.
#[derive(Default)]
pub struct Search {
    pub(crate) lattice: Lattice,
    edges: Vec<(Edge, f32)>,
    /// The unfinished syllables that end at the same key, for the tail.
    open_edges: Vec<(Edge, f32)>,
    walker: Walker,
    shortlist: Shortlist,
    batch: Batch,
    /// The states of the column being built, with their identities, and the arcs into them.
    states: Vec<State>,
    identities: Vec<u64>,
    by_identity: FxHashMap<u64, usize>,
    arcs: Vec<Arc>,
    ranking: Vec<(f32, u32)>,
    /// In training, the edge that spells each character of the right text so far.
    target_edges: Vec<Option<(Edge, f32)>>,
}

impl Search {
    /// The lattice of the keys last given to [`update`](Self::update).
    pub fn lattice(&self) -> &Lattice {
        &self.lattice
    }

    /// Forgets the lattice. Needed whenever anything in the [`PathScorer`] changes.
    pub fn reset(&mut self) {
        self.lattice.truncate(0);
        self.target_edges.clear();
    }

    /// Forgets the key at `offset` and those after it, since their tones have changed.
    pub(crate) fn forget_from(&mut self, offset: usize) {
        self.lattice.truncate(offset + 1);
    }

    /// Makes the lattice that of `keys`, keeping the columns of the beginning that is unchanged.
    /// Returns how many keys those columns are for.
    pub fn update(&mut self, scorer: &PathScorer, keys: &[u8]) -> usize {
        let known = &self.lattice.keys;
        let mut same = match keys.starts_with(known) {
            true => known.len(),
            false => known.iter().zip(keys).take_while(|(a, b)| a == b).count(),
        };
        // A column depends on the key after it too.
        if let Some(column) = self.lattice.columns.get(same)
            && column.is_skipped != self.lattice.can_skip(scorer, keys, same)
        {
            same -= 1;
        }
        self.lattice.truncate(same + 1);
        if self.lattice.columns.is_empty() {
            self.lattice.spells_with_digits = scorer.speller.rules().has_digits();
            self.lattice.language.clear();
            let start = |memory| State {
                score: 0.0,
                memory,
                language: LanguageKey::of(&memory),
                arcs: 0..0,
            };
            self.lattice.states.extend(scorer.starts().map(start));
            let column = Column { is_exact: true, ..self.column(0, 0..0) };
            self.lattice.columns.push(column);
        }
        for (at, &key) in keys.iter().enumerate().skip(same) {
            self.lattice.keys.push(key);
            self.lattice.language.make_room(keys.len());
            let column = match is_separator(key) {
                true => self.lattice.columns[at].clone(),
                false if self.lattice.can_skip(scorer, keys, at + 1) => {
                    self.skip_column(scorer, at + 1)
                }
                false => {
                    self.find_edges(scorer, at + 1);
                    self.build_column(scorer, at + 1, false)
                }
            };
            self.lattice.columns.push(column);
        }
        if let Some(last) = keys.iter().rposition(|&key| !is_separator(key)) {
            if last < same {
                self.find_edges(scorer, last + 1);
            }
            self.lattice.tail = Some(self.build_column(scorer, last + 1, true));
        }
        self.lattice.soundness = self.lattice.judge_soundness(scorer, keys.len());
        same
    }

    /// Lists the edges that end after `end` keys, with their scores.
    fn find_edges(&mut self, scorer: &PathScorer, end: usize) {
        self.edges.clear();
        self.open_edges.clear();
        edges_ending(scorer.speller, &self.lattice.keys[..end], |edge| {
            if edge.respects(scorer.fixed) {
                let mut sum = scorer.sum();
                edge.features(&mut sum);
                let edges = if edge.is_open() { &mut self.open_edges } else { &mut self.edges };
                edges.push((edge, sum.total));
            }
        });
    }

    /// In the middle of a syllable, other readings must keep up with finishing it.
    fn best_unfinished(&self, scorer: &PathScorer) -> f32 {
        let trie = scorer.lexicon().trie();
        let edges = self.open_edges.iter().filter(|it| it.0.spelling.extent == Extent::Unfinished);
        edges.fold(f32::NEG_INFINITY, |best, (edge, cost)| {
            let word = trie.best(trie.children(ROOT, edge.spelling.syllables)).0;
            let before = self.lattice.columns[usize::from(edge.start)].best;
            best.max(before + cost + scorer.weights.language() * word)
        })
    }

    /// Builds the column after `end` keys from the edges just found: the whole syllables, or the
    /// unfinished ones.
    fn build_column(&mut self, scorer: &PathScorer, end: usize, is_tail: bool) -> Column {
        let rival = if is_tail {
            std::mem::swap(&mut self.edges, &mut self.open_edges);
            self.lattice.columns[end].best
        } else {
            self.best_unfinished(scorer)
        };
        // The likeliest go first, so that the threshold rises early.
        let columns = &self.lattice.columns;
        let estimate = |(edge, cost): &(Edge, f32)| columns[usize::from(edge.start)].best + cost;
        self.edges.sort_unstable_by(|a, b| estimate(b).total_cmp(&estimate(a)));

        let margins = Margins::new(scorer, end, is_tail || self.is_inside_syllable());
        let first_prefix = self.lattice.prefixes.len() as u32;
        self.walker.walk(scorer, &mut self.lattice, &self.edges, (rival, margins.readings));
        if is_tail {
            scorer.prefetch_continuations(self.lattice.states_of(&self.lattice.columns[end]));
        }
        let prefixes = first_prefix..self.lattice.prefixes.len() as u32;
        self.shortlist.fill(
            scorer,
            &mut self.lattice,
            prefixes.clone(),
            (rival, margins.shortlist),
        );
        self.batch.narrow(
            scorer,
            &self.lattice,
            &mut self.shortlist.hypotheses,
            (rival, margins.batch),
        );
        let letters = if is_tail { 0..0 } else { self.lattice.walk_letters(scorer, end - 1) };
        let Shortlist { ref mut hypotheses, threshold, .. } = self.shortlist;
        let mut english =
            EnglishSteps { scorer, lattice: &mut self.lattice, hypotheses, end, threshold };
        english.add(letters.clone());
        if is_tail {
            english.add_whole_inputs();
            let prefixes = self.lattice.columns[end].prefixes.clone().chain(prefixes.clone());
            self.shortlist.add_whole_inputs(scorer, &mut self.lattice, prefixes);
        } else {
            self.add_literals(end - 1);
        }
        let columns = &self.lattice.columns;
        let is_exact = self
            .edges
            .iter()
            .any(|(edge, _)| edge.is_exact() && columns[usize::from(edge.start)].is_exact);
        let exact =
            is_exact.then(|| self.lattice.best_exact_step(scorer, prefixes.clone(), end)).flatten();
        if let Some(exact) = exact {
            self.shortlist.insist_on(exact);
        }
        if let Some(target) = scorer.target.filter(|_| scorer.forces_target) {
            self.add_target(scorer, target, end);
        }
        let first_state = self.add_states(scorer, exact.is_some());

        let mut column = Column { letters, is_exact, ..self.column(first_state, prefixes) };
        for &(edge, cost) in &self.edges {
            let best = &mut column.spelling[usize::from(edge.end - edge.start) - 1];
            if edge.spelling.deviation != Deviation::SwapIn
                && !edge.spelling.syllables.first.is_letter()
            {
                *best = best.max(cost);
            }
        }
        column
    }

    /// The column after `end` keys where no Chinese word ends or goes on.
    fn skip_column(&mut self, scorer: &PathScorer, end: usize) -> Column {
        let letters = self.lattice.walk_letters(scorer, end - 1);
        let hypotheses = &mut self.shortlist.hypotheses;
        hypotheses.clear();
        let threshold = self.lattice.least_in_skipped_column(scorer, end);
        EnglishSteps { scorer, lattice: &mut self.lattice, hypotheses, end, threshold }
            .add(letters.clone());
        self.add_literals(end - 1);
        let first_state = self.add_states(scorer, false);
        Column { letters, is_skipped: true, ..self.column(first_state, 0..0) }
    }

    /// Turns the shortlist into states of the lattice, and returns the first of them.
    fn add_states(&mut self, scorer: &PathScorer, needs_plain: bool) -> u32 {
        self.score_shortlist(scorer);
        let first = self.lattice.states.len();
        self.keep_best_states(scorer, needs_plain);
        scorer.prefetch_contexts(&self.lattice.states[first..]);
        first as u32
    }

    /// Whether no syllable ends here as it should, and the one before was no abbreviation.
    fn is_inside_syllable(&self) -> bool {
        let Some((likeliest, _)) = self.edges.first() else { return false };
        let before = self.lattice.states_of(&self.lattice.columns[usize::from(likeliest.start)]);
        before.first().is_some_and(|best| best.memory.marks.last != Last::Initial)
            && !self.edges.iter().any(|(edge, _)| edge.is_spelled_out() && !edge.is_bare)
    }

    fn column(&mut self, first_state: u32, prefixes: Range<u32>) -> Column {
        let Lattice { states, expectations, lookaheads, .. } = &mut self.lattice;
        expectations.resize_with(states.len(), Default::default);
        lookaheads.resize_with(states.len(), Default::default);
        let states = &self.lattice.states[first_state as usize..];
        let first_key = self.lattice.first_key();
        let mut first_words = FirstWords { ending: f32::NEG_INFINITY, depth: 0 };
        let mut going_on = f32::NEG_INFINITY;
        for prefix in &self.lattice.prefixes[indices(&prefixes)] {
            going_on = going_on.max(prefix.going_on);
            if usize::from(prefix.start) == first_key {
                first_words.ending = first_words.ending.max(prefix.ending);
                first_words.depth = first_words.depth.max(prefix.depth);
            }
        }
        Column {
            states: first_state..self.lattice.states.len() as u32,
            going_on,
            first_words,
            prefixes,
            letters: 0..0,
            is_exact: false,
            is_skipped: false,
            best: states.first().map_or(f32::NEG_INFINITY, |state| state.score),
            has_swap_out: states.iter().any(|state| state.memory.marks.last == Last::SwapOut),
            spelling: [f32::NEG_INFINITY; MAX_SYLLABLE_KEYS],
            lengths: self.lattice.lengths(),
        }
    }

    /// Any key can stay as typed, so no input is a dead end. A run of small letters is costly and
    /// needs only its best path; before any other key, every path goes on.
    fn add_literals(&mut self, at: usize) {
        let step = Step { word: Word::Literal(at as u16), prefix: NONE };
        let states = &self.lattice.columns[at].states;
        let mut may_start = true;
        for (from, state) in states.clone().zip(&self.lattice.states[indices(states)]) {
            let goes_on = match state.memory.marks.last {
                Last::SwapOut => false,
                Last::Latin => true,
                _ => std::mem::take(&mut may_start) || !self.lattice.keys[at].is_ascii_lowercase(),
            };
            if goes_on {
                self.shortlist.hypotheses.push(Hypothesis::new(0.0, from, step));
            }
        }
    }

    /// Adds every word of the right text that ends here, after every path that is right so far.
    fn add_target(&mut self, scorer: &PathScorer, target: &Example, end: usize) {
        let Ok(last) = target.ends.binary_search(&(end as u16)) else { return };
        let lexicon = scorer.lexicon();
        let previous_end = last.checked_sub(1).map_or(0, |before| usize::from(target.ends[before]));
        let start = past_separators(&target.keys, previous_end);
        let spells_it = |(edge, _): &&(Edge, f32)| {
            usize::from(edge.start) == start
                && edge.spelling.syllables.contains(lexicon.labels().syllable(target.labels[last]))
        };
        let edge = self.edges.iter().filter(spells_it).max_by(|a, b| a.1.total_cmp(&b.1)).copied();
        self.target_edges.resize(last + 1, None);
        self.target_edges[last] = edge;

        let lattice = &mut self.lattice;
        let mut force = |lattice: &Lattice, from: u32, step: Step, spelled: usize| {
            let is_known = |known: &Hypothesis| known.from == from && known.step.word == step.word;
            if usize::from(lattice.states[from as usize].memory.on_target) == spelled
                && !self.shortlist.hypotheses.iter().any(is_known)
            {
                self.shortlist.hypotheses.push(Hypothesis::new(0.0, from, step));
            }
        };
        if target.labels[last] == Label::NONE {
            let step = Step { word: Word::Literal(end as u16 - 1), prefix: NONE };
            // The tail comes after this key's column, and has no literals.
            for from in
                lattice.columns[end - 1].states.clone().filter(|_| lattice.columns.len() == end)
            {
                force(lattice, from, step, last);
            }
            return;
        }
        for first in (last.saturating_sub(MAX_WORD_CHARS - 1)..=last).rev() {
            if self.target_edges[first].is_none() {
                break;
            }
            let Some(entry) = lexicon.find(&target.labels[first..=last]) else { continue };
            let mut prefix = NONE;
            for &(edge, cost) in self.target_edges[first..].iter().flatten() {
                let parent = lattice.prefixes.get(prefix as usize).map(|parent| (prefix, parent));
                let next = Prefix::following(parent, Trie::Model, edge, cost);
                prefix = lattice.prefixes.len() as u32;
                lattice.prefixes.push(next);
            }
            for (from, ..) in origins(scorer, lattice, &lattice.prefixes[prefix as usize]) {
                force(lattice, from, Step { word: Word::Entry(entry), prefix }, first);
            }
        }
    }

    /// The last pass: gives each hypothesis all its features, and merges equal states.
    fn score_shortlist(&mut self, scorer: &PathScorer) {
        self.states.clear();
        self.identities.clear();
        self.arcs.clear();
        let is_long = self.shortlist.hypotheses.len() > LINEAR_MERGE_LIMIT;
        if is_long {
            self.by_identity.clear();
        }
        for &Hypothesis { from, step, .. } in &self.shortlist.hypotheses {
            if !self.lattice.prepare(scorer, step) {
                continue;
            }
            let origin = &self.lattice.states[from as usize];
            if scorer.completes_hidden(&self.lattice, &origin.memory, step) {
                continue;
            }
            let mut sum = scorer.sum();
            let memory = scorer.step(&self.lattice, from, step, &mut sum);
            let language = LanguageKey::of(&memory);
            let (score, identity) = (origin.score + sum.total, memory.identity(language));
            let new = self.states.len();
            let to = match is_long {
                true => *self.by_identity.entry(identity).or_insert(new),
                false => self.identities.iter().position(|&known| known == identity).unwrap_or(new),
            };
            if to == new {
                self.identities.push(identity);
                self.states.push(State { score, memory, language, arcs: 0..0 });
            }
            let state = &mut self.states[to];
            if score > state.score {
                (state.score, state.memory.marks) = (score, memory.marks);
            }
            // Until the states are placed, this counts the arcs.
            state.arcs.end += 1;
            self.arcs.push(Arc { from, to: to as u32, step, score: sum.total });
        }
    }

    /// Moves the best states, and the arcs into them, to the lattice. One that leaves the key as
    /// typed is always among them, and a plain one if the column `needs_plain`.
    fn keep_best_states(&mut self, scorer: &PathScorer, mut needs_plain: bool) {
        let lattice = &mut self.lattice;
        self.ranking.clear();
        self.ranking.extend(self.states.iter().map(|state| state.score).zip(0..));
        self.ranking.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let threshold = self.ranking.first().map_or(0.0, |best| best.0) - scorer.beam.margin;
        let mut has_literal = false;
        let mut next_arc = lattice.arcs.len() as u32;
        for (rank, &(score, index)) in self.ranking.iter().enumerate() {
            let state = &mut self.states[index as usize];
            let is_literal =
                matches!(state.memory.marks.last, Last::Latin | Last::Digit | Last::Symbol);
            let is_kept = (rank < scorer.beam.states as usize && score >= threshold)
                || (is_literal && !has_literal)
                || (needs_plain && state.memory.marks.is_plain())
                || (scorer.forces_target && state.memory.on_target != OFF_TARGET);
            has_literal |= is_literal;
            needs_plain &= !state.memory.marks.is_plain();
            let count = state.arcs.end;
            // From here the scratch state's range holds where the state went.
            state.arcs.start = if is_kept { lattice.states.len() as u32 } else { NONE };
            if is_kept {
                lattice.states.push(State { arcs: next_arc..next_arc, ..state.clone() });
                next_arc += count;
            }
        }
        let Some(&filler) = self.arcs.first() else { return };
        lattice.arcs.resize(next_arc as usize, filler);
        for arc in &self.arcs {
            let to = self.states[arc.to as usize].arcs.start;
            if to == NONE {
                continue;
            }
            let is_best = lattice.states[arc.from as usize].score + arc.score
                >= lattice.states[to as usize].score;
            let arcs = &mut lattice.states[to as usize].arcs;
            lattice.arcs[arcs.end as usize] = Arc { to, ..*arc };
            if is_best {
                lattice.arcs.swap(arcs.start as usize, arcs.end as usize);
            }
            arcs.end += 1;
        }
    }
}

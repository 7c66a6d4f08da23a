//! The search's first pass: pairing paths with words, and keeping the pairs that the word n-gram
//! alone finds promising.

use super::lattice::{Cursor, Guest, Last, Lattice, Source, State, Step, Word, indices};
use super::{Dense, Scorer};
use crate::lexicon::{Entry, FIRST_ENTRY, Label, WordKey};
use crate::spelling::Deviation;
use std::ops::Range;

/// How far, in log10 units, context is assumed to lift a word above its frequency at most.
const CONTEXT_GAIN: f32 = 3.0;
/// How many homophones are taken from one node of a trie outside the model.
const GUESTS_PER_NODE: usize = 16;

/// A step that may follow a state.
#[derive(Clone, Copy)]
pub(super) struct Hypothesis {
    pub estimate: f32,
    pub from: u32,
    pub step: Step,
}

#[derive(Default)]
pub(super) struct Shortlist {
    pub hypotheses: Vec<Hypothesis>,
    floor: f32,
    limit: usize,
    margin: f32,
    /// The entries that the n-gram has seen after the state at hand.
    seen: Vec<Entry>,
    /// The aliases of the cursor at hand: entry, main entry, frequency and weighted reading.
    aliases: Vec<(Entry, Entry, f32, f32)>,
}

impl Shortlist {
    /// Finds the best hypotheses for the words of `cursors`, and sorts them best first.
    pub fn fill(&mut self, scorer: &Scorer, lattice: &mut Lattice, cursors: Range<u32>, best: f32) {
        self.hypotheses.clear();
        self.limit = scorer.beam.shortlist as usize;
        self.margin = scorer.beam.margin;
        self.floor = best - self.margin;
        let gain = scorer.weights.language() * CONTEXT_GAIN;
        for index in cursors.take(scorer.beam.readings as usize) {
            let cursor = &lattice.cursors[index as usize];
            if cursor.ending == f32::NEG_INFINITY || cursor.ending + gain < self.floor {
                continue;
            }
            match cursor.source {
                Source::Model => self.add_entries(scorer, lattice, index),
                _ => self.add_guests(scorer, lattice, index),
            }
        }
        self.trim();
        self.hypotheses.sort_unstable_by(|a, b| b.estimate.total_cmp(&a.estimate));
    }

    /// Adds the user's words that span the whole input, scored as the user has typed them alone.
    /// They go in the tail, so that they don't pull at a longer input.
    pub fn add_whole_inputs(
        &mut self,
        scorer: &Scorer,
        lattice: &mut Lattice,
        cursors: impl Iterator<Item = u32>,
    ) {
        let Some(personal) = scorer.personal else { return };
        for index in cursors {
            let Cursor { source, start, has_typo, .. } = lattice.cursors[index as usize];
            let is_first = lattice.columns[usize::from(start)].states.start == 0;
            if !is_first || has_typo || !matches!(source, Source::Personal(_)) {
                continue;
            }
            for number in lattice.admit_guests(scorer, index, GUESTS_PER_NODE) {
                let guest = &mut lattice.guests[number as usize];
                let Some(alone) = personal.pair(WordKey::default(), guest.key) else { continue };
                guest.score = guest.score.max(alone);
                let step = Step { word: Word::Guest(number), cursor: index };
                let starts = origins(scorer, lattice, &lattice.cursors[index as usize]);
                self.hypotheses.extend(starts.map(|(from, ..)| Hypothesis {
                    estimate: 0.0,
                    from,
                    step,
                }));
            }
        }
    }

    #[inline]
    fn offer(&mut self, estimate: f32, from: u32, word: Word, cursor: u32) {
        if estimate > self.floor {
            self.floor = self.floor.max(estimate - self.margin);
            self.hypotheses.push(Hypothesis { estimate, from, step: Step { word, cursor } });
            if self.hypotheses.len() >= self.limit + self.limit.div_ceil(2) {
                self.trim();
            }
        }
    }

    fn trim(&mut self) {
        if self.hypotheses.len() > self.limit {
            let by_estimate = |a: &Hypothesis, b: &Hypothesis| b.estimate.total_cmp(&a.estimate);
            let (_, first_out, _) = self.hypotheses.select_nth_unstable_by(self.limit, by_estimate);
            self.floor = self.floor.max(first_out.estimate);
            self.hypotheses.truncate(self.limit);
        }
        let floor = self.floor;
        self.hypotheses.retain(|hypothesis| hypothesis.estimate >= floor);
    }

    fn add_entries(&mut self, scorer: &Scorer, lattice: &Lattice, index: u32) {
        let (lexicon, weights) = (scorer.lexicon(), &scorer.weights);
        let (trie, language) = (lexicon.trie(), weights.language());
        let cursor = &lattice.cursors[index as usize];
        let entries = trie.words(cursor.nodes.clone());
        let best = trie.best(cursor.nodes.clone()).0;
        let mut aliases = std::mem::take(&mut self.aliases);
        aliases.clear();
        for &[entry, main] in lexicon.aliases(entries.clone()) {
            let (score, reading) =
                (trie.score(entry), weights[Dense::Reading] * lexicon.share(entry));
            if cursor.ending + language * (score - best + CONTEXT_GAIN) > self.floor {
                aliases.push((entry, main, score, reading));
            }
        }
        for (from, state, base) in origins(scorer, lattice, cursor) {
            if base + language * (best + CONTEXT_GAIN).min(0.0) < self.floor {
                continue;
            }
            self.seen.clear();
            let mut unseen = base;
            if let Some(words) = &scorer.parts.words {
                let look = || words.lookahead(&state.memory.words);
                let lookahead = lattice.lookaheads[from as usize].get_or_init(look);
                unseen += language * lookahead.backoff;
                let tokens = entries.start + FIRST_ENTRY..entries.end + FIRST_ENTRY;
                words.seen_after(lookahead, tokens, |token, log_prob| {
                    let (entry, estimate) = (token - FIRST_ENTRY, base + language * log_prob);
                    self.seen.push(entry);
                    if estimate > self.floor {
                        let reading = weights[Dense::Reading] * lexicon.share(entry);
                        self.offer(estimate + reading, from, Word::Entry(entry), index);
                    }
                });
                for &(entry, main, score, reading) in &aliases {
                    let hope = (language * (score + CONTEXT_GAIN)).min(reading);
                    if base + hope > self.floor {
                        let log_prob = words.advance(&state.memory.words, main + FIRST_ENTRY).0;
                        let estimate = base + language * log_prob + reading;
                        self.offer(estimate, from, Word::Entry(entry), index);
                    }
                }
            }
            if unseen + language * best < self.floor {
                continue;
            }
            for node in cursor.nodes.clone() {
                if unseen + language * trie.best(node..node + 1).0 <= self.floor {
                    continue;
                }
                for entry in trie.words(node..node + 1) {
                    let estimate = unseen + language * trie.score(entry);
                    if estimate <= self.floor {
                        break;
                    }
                    let is_done = scorer.parts.words.is_some()
                        && (lexicon.is_alias(entry) || self.seen.binary_search(&entry).is_ok());
                    if !is_done {
                        self.offer(estimate, from, Word::Entry(entry), index);
                    }
                }
            }
        }
        self.aliases = aliases;
    }

    fn add_guests(&mut self, scorer: &Scorer, lattice: &mut Lattice, index: u32) {
        let guests = lattice.admit_guests(scorer, index, GUESTS_PER_NODE);
        let cursor = &lattice.cursors[index as usize];
        let repeat = f32::from(cursor.source == Source::Context) * scorer.weights[Dense::Repeat];
        for number in guests {
            let guest = &lattice.guests[number as usize];
            for (from, state, base) in origins(scorer, lattice, cursor) {
                let score = scorer.guest_score(&state.memory, guest.key, guest.score);
                let estimate = base + scorer.weights.language() * score + repeat;
                self.offer(estimate, from, Word::Guest(number), index);
            }
        }
    }
}

/// The states that a cursor's words can follow, each with its score plus the words' spelling.
#[inline]
pub(super) fn origins<'a>(
    scorer: &Scorer,
    lattice: &'a Lattice,
    cursor: &Cursor,
) -> impl Iterator<Item = (u32, &'a State, f32)> {
    let weights = &scorer.weights;
    let cost =
        cursor.cost + weights[Dense::Word] + weights[Dense::Character] * f32::from(cursor.depth);
    let first_initial = f32::from(cursor.initials > 0) * weights[Dense::FirstInitial];
    let (completes_swap, states) =
        (cursor.completes_swap, &lattice.columns[usize::from(cursor.start)].states);
    let states = states.clone().zip(&lattice.states[indices(states)]);
    let fitting = states
        .filter(move |(_, state)| (state.memory.marks.last == Last::SwapOut) == completes_swap);
    fitting.map(move |(index, state)| {
        (
            index,
            state,
            state.score + cost + f32::from(state.memory.marks.initials == 0) * first_initial,
        )
    })
}

impl Lattice {
    /// Copies in up to `limit` words of a cursor outside the model.
    pub(super) fn admit_guests(
        &mut self,
        scorer: &Scorer,
        cursor: u32,
        limit: usize,
    ) -> Range<u32> {
        let Cursor { source, ref nodes, depth, .. } = self.cursors[cursor as usize];
        let first = self.guests.len();
        let Some(trie) = scorer.source(source) else { return 0..0 };
        trie.words(nodes.start, &mut |text, score| {
            if text.chars().count() == usize::from(depth) && !text.contains('\0') {
                let start = self.guest_characters.len() as u32;
                self.guest_characters.extend(text.chars());
                self.guest_labels.resize(self.guest_characters.len(), Label::NONE);
                self.guests.push(Guest {
                    glyphs: start..start + u32::from(depth),
                    key: WordKey::of(text.chars()),
                    score,
                    is_repeat: source == Source::Context,
                    token: None,
                    entry: None,
                });
            }
            self.guests.len() - first < limit
        });
        first as u32..self.guests.len() as u32
    }

    /// Gets a step ready to be scored, and tells whether it is allowed at all.
    #[inline]
    pub(super) fn prepare(&mut self, scorer: &Scorer, step: Step) -> bool {
        let lexicon = scorer.lexicon();
        let Some(cursor) = self.cursors.get(step.cursor as usize) else { return true };
        let is_erhua = cursor.edge.spelling.deviation == Deviation::Erhua;
        if is_erhua && self.text(lexicon, step).next_back() != Some('儿') {
            return false;
        }
        if let Word::Guest(number) = step.word
            && self.guests[number as usize].token.is_none()
        {
            let glyphs = indices(&self.guests[number as usize].glyphs);
            let mut cursor = step.cursor;
            for at in glyphs.clone().rev() {
                let Cursor { edge, parent, .. } = self.cursors[cursor as usize];
                let label =
                    lexicon.labels().find(self.guest_characters[at], edge.spelling.syllables.first);
                self.guest_labels[at] = label.unwrap_or_default();
                cursor = parent;
            }
            let entry = lexicon.find(&self.guest_labels[glyphs]);
            let token = entry.map_or(crate::ngram::UNKNOWN, |entry| lexicon.token(entry));
            let guest = &mut self.guests[number as usize];
            (guest.token, guest.entry) = (Some(token), entry);
        }
        scorer
            .personal
            .is_none_or(|personal| !personal.hides(WordKey::of(self.text(lexicon, step))))
    }
}

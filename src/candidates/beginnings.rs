//! Words for the beginning of the input, best first, found one at a time.

use super::{Candidate, Query, Source};
use crate::decoder::{
    Arc, Column, Edge, FirstWords, Lattice, PathScorer, Prefix, Ranked, Step, Trie, Word, indices,
    is_separator, origins,
};
use crate::spelling::{Deviation, Extent, MAX_SYLLABLE_KEYS};
use std::collections::BinaryHeap;

/// People would rather pick a longer word, so each key and each syllable raises a word's rank.
const KEY_BONUS: f32 = 0.5;
const SYLLABLE_BONUS: f32 = 1.0;
/// A word that leaves keys which are hard to read as pinyin drops by this much of their cost.
const LEFTOVER_WEIGHT: f32 = 2.0;
/// The spelling score of leaving a key as typed.
const UNREADABLE: f32 = -6.0;
/// For a word that ends inside a syllable of the best conversion, or that corrects keys
/// which need no correction, or only part of the input.
const UNLIKELY_SPLIT: f32 = -3.0;
/// Puts the first word of a lone syllable ahead of all others.
const LONE_SYLLABLE_BONUS: f32 = 1000.0;
const MAX_EXTERNALS_PER_NODE: usize = 1000;

#[derive(Clone, Copy)]
enum Item {
    /// A column whose prefixes have not been listed.
    Column(u16),
    /// A prefix whose words have not been listed.
    Prefix(u32),
    /// A prefix that is the whole input as one syllable. However rare that is, its first word leads.
    LoneSyllable(u32),
    /// The next of a node's entries, up to `end`, ranked by frequency.
    Entries { prefix: u32, entry: u32, end: u32 },
    /// A word with its true score.
    Scored(Step, f32),
}

/// The enumeration of one lattice's first words.
#[derive(Default)]
pub(super) struct Beginnings {
    has_started: bool,
    /// Items come with what their prefix adds to a score to make a rank.
    queue: BinaryHeap<Ranked<(Item, f32)>>,
    /// For each position, the best spelling score of the keys that come soon after.
    leftovers: Vec<f32>,
    /// For each position, whether a syllable of the best conversion ends there.
    is_boundary: Vec<bool>,
    /// Whether the best conversion begins with a correction, or with letters left as typed.
    best_is_irregular: bool,
}

impl Source for Beginnings {
    fn restart(&mut self) {
        self.has_started = false;
    }

    fn propose(&mut self, query: &mut Query, listed: &[Candidate], draft: &mut Candidate) -> bool {
        if !std::mem::replace(&mut self.has_started, true) {
            self.start(query.search.lattice(), listed.iter().take(1).flat_map(Candidate::steps));
        }
        let found = self.next(&query.scorer, &mut query.search.lattice);
        found.map(|(step, score)| draft.set_word(query, step, score)).is_some()
    }
}

impl Beginnings {
    /// Starts over, given the steps of the best conversion.
    fn start(&mut self, lattice: &Lattice, best: impl Iterator<Item = Step>) {
        self.queue.clear();
        let first = lattice.first_key();
        let reach = lattice.first_word_reach(first);
        self.score_leftovers(lattice, (reach + 2 * MAX_SYLLABLE_KEYS).min(lattice.keys.len()));
        self.is_boundary.clear();
        self.is_boundary.resize(reach + 1, false);
        self.best_is_irregular = false;
        for step in best.take_while(|&step| lattice.keys_of(step).start < reach) {
            self.best_is_irregular |= lattice.is_irregular(step);
            let ends =
                lattice.syllable_keys(step).chain([lattice.keys_of(step)]).map(|keys| keys.end);
            ends.filter(|&end| end <= reach).for_each(|end| self.is_boundary[end] = true);
        }
        for end in (first + 1..=reach).filter(|&end| !is_separator(lattice.keys[end - 1])) {
            let column = &lattice.columns[end];
            if lattice.ends_input(end) {
                self.list(lattice, column);
                continue;
            }
            // Most columns end inside a syllable, and the first page needs none of their words.
            let FirstWords { ending, depth, .. } = column.first_words;
            let most = (ending - column.best).max(0.0) + self.length_bonus(end, depth, false);
            self.queue.push(Ranked(most, (Item::Column(end as u16), 0.0)));
        }
        lattice.tail.iter().for_each(|tail| self.list(lattice, tail));
    }

    /// What a word of `syllables` that ends after `end` keys gains or loses by where it ends.
    fn length_bonus(&self, end: usize, syllables: u8, is_corrected: bool) -> f32 {
        let length = KEY_BONUS * end as f32 + SYLLABLE_BONUS * f32::from(syllables);
        let leftover = LEFTOVER_WEIGHT * self.leftovers.get(end).copied().unwrap_or(0.0);
        let is_aligned = self.is_boundary.get(end).is_none_or(|&is_boundary| is_boundary);
        length + leftover + f32::from(!is_aligned || is_corrected) * UNLIKELY_SPLIT
    }

    /// What a prefix adds to its words' scores to make their ranks, if they begin the input.
    fn bonus(&self, lattice: &Lattice, prefix: &Prefix) -> Option<f32> {
        if usize::from(prefix.start) != lattice.first_key()
            || prefix.edge.spelling.deviation == Deviation::SwapOut
            || prefix.ending == f32::NEG_INFINITY
        {
            return None;
        }
        // A word is measured against the best conversion of the same keys.
        let end = usize::from(prefix.edge.end);
        let tail = lattice.tail.as_ref().filter(|_| lattice.ends_input(end));
        let best = lattice.best_beginning(end).max(tail.map_or(f32::MIN, |tail| tail.best));
        let is_corrected = prefix.has_typo && (tail.is_none() || !self.best_is_irregular);
        Some(self.length_bonus(end, prefix.depth, is_corrected) - best)
    }

    /// Queues the first words that end in `column`.
    fn list(&mut self, lattice: &Lattice, column: &Column) {
        if column.first_words.depth == 0 {
            return;
        }
        for prefix in column.prefixes.clone() {
            let found = &lattice.prefixes[prefix as usize];
            // Listing all that the keys might have been meant as would bury their own rare
            // words. Of such readings, only those that the search kept are offered.
            let is_speculative = found.edge.spelling.extent == Extent::Longer
                || found.trie == Trie::Names
                || (found.has_typo && !self.best_is_irregular);
            if !is_speculative && let Some(bonus) = self.bonus(lattice, found) {
                // Digits spell several syllables, and a tone rules some words out.
                let is_lone = !lattice.spells_with_digits && found.is_plain_syllable();
                if is_lone && lattice.ends_input(found.edge.end.into()) {
                    self.queue.push(Ranked(f32::MAX, (Item::LoneSyllable(prefix), bonus)));
                }
                self.queue.push(Ranked(found.ending + bonus, (Item::Prefix(prefix), bonus)));
            }
        }
        // The search has already scored the words that the context favours.
        for state in lattice.states_of(column) {
            for &Arc { from, step, score, .. } in &lattice.arcs[indices(&state.arcs)] {
                if lattice.columns[0].states.contains(&from)
                    && let Some(prefix) = lattice.prefixes.get(step.prefix as usize)
                    && let Some(bonus) = self.bonus(lattice, prefix)
                {
                    self.queue.push(Ranked(score + bonus, (Item::Scored(step, score), bonus)));
                }
            }
        }
    }

    fn score_leftovers(&mut self, lattice: &Lattice, horizon: usize) {
        let leftovers = &mut self.leftovers;
        leftovers.clear();
        leftovers.resize(horizon + 1, f32::NEG_INFINITY);
        leftovers[horizon] = 0.0;
        let is_cut = horizon < lattice.keys.len();
        for end in (1..=horizon).rev() {
            if is_cut && end + MAX_SYLLABLE_KEYS > horizon {
                leftovers[end] = 0.0;
            }
            let (rest, key) = (leftovers[end], lattice.keys[end - 1]);
            let spells =
                key.is_ascii_lowercase() || (lattice.spells_with_digits && !is_separator(key));
            let alone = if spells { UNREADABLE } else { 0.0 };
            leftovers[end - 1] = leftovers[end - 1].max(rest + alone);
            let tail = lattice.tail.iter().filter(|_| end == lattice.keys.len());
            for column in tail.chain([&lattice.columns[end]]).filter(|_| !is_separator(key)) {
                for (start, score) in (0..end).rev().zip(column.spelling) {
                    leftovers[start] = leftovers[start].max(rest + score);
                }
            }
        }
    }

    /// The next word and its score. A word can come more than once.
    fn next(&mut self, scorer: &PathScorer, lattice: &mut Lattice) -> Option<(Step, f32)> {
        let (trie, language) = (scorer.lexicon().trie(), scorer.weights.language());
        loop {
            let Ranked(rank, (item, bonus)) = self.queue.pop()?;
            match item {
                Item::Column(end) => self.list(lattice, &lattice.columns[usize::from(end)]),
                Item::Scored(step, score) => return Some((step, score)),
                Item::LoneSyllable(prefix) => {
                    let entry = trie.words(lattice.prefixes[prefix as usize].nodes.clone()).start;
                    self.score(
                        scorer,
                        lattice,
                        Step { word: Word::Entry(entry), prefix },
                        LONE_SYLLABLE_BONUS,
                    );
                }
                Item::Prefix(prefix) if lattice.prefixes[prefix as usize].trie == Trie::Model => {
                    let nodes = lattice.prefixes[prefix as usize].nodes.clone();
                    let best = trie.best(nodes.clone()).0;
                    for entries in nodes.map(|node| trie.words(node..node + 1)) {
                        if let Some(entry) = entries.clone().next() {
                            let item = Item::Entries { prefix, entry, end: entries.end };
                            let rank = rank + language * (trie.score(entry) - best);
                            self.queue.push(Ranked(rank, (item, bonus)));
                        }
                    }
                }
                Item::Prefix(prefix) => {
                    for external in lattice.admit_externals(scorer, prefix, MAX_EXTERNALS_PER_NODE)
                    {
                        self.score(
                            scorer,
                            lattice,
                            Step { word: Word::External(external), prefix },
                            bonus,
                        );
                    }
                }
                Item::Entries { prefix, entry, end } => {
                    self.score(scorer, lattice, Step { word: Word::Entry(entry), prefix }, bonus);
                    if entry + 1 < end {
                        let rank = rank + language * (trie.score(entry + 1) - trie.score(entry));
                        let item = Item::Entries { prefix, entry: entry + 1, end };
                        self.queue.push(Ranked(rank, (item, bonus)));
                    }
                }
            }
        }
    }

    fn score(&mut self, scorer: &PathScorer, lattice: &mut Lattice, step: Step, bonus: f32) {
        if lattice.prepare(scorer, step) {
            let starts = origins(scorer, lattice, &lattice.prefixes[step.prefix as usize]);
            let scores = starts.map(|(from, ..)| {
                let mut sum = scorer.sum();
                scorer.step(lattice, from, step, &mut sum);
                sum.total
            });
            if let Some(score) = scores.reduce(f32::max) {
                self.queue.push(Ranked(score + bonus, (Item::Scored(step, score), bonus)));
            }
        }
    }
}

impl Prefix {
    fn is_plain_syllable(&self) -> bool {
        let Edge { start, end, spelling, .. } = self.edge;
        // A lone `m` or `n` is an initial far more often than a hum.
        let is_hum = spelling.deviation == Deviation::Interjection && end - start > 1;
        (self.trie, self.depth, spelling.extent) == (Trie::Model, 1, Extent::Whole)
            && (spelling.deviation == Deviation::None || is_hum)
    }
}

impl Lattice {
    /// Whether only separators come after `end` keys.
    fn ends_input(&self, end: usize) -> bool {
        self.keys[end..].iter().all(|&key| is_separator(key))
    }

    /// The score of the best conversion of the first `end` keys. Where the search kept no Chinese one,
    /// the letters' own low score would make every word look good, so an estimate stands in.
    fn best_beginning(&self, end: usize) -> f32 {
        let column = &self.columns[end];
        let is_latin =
            self.states_of(column).first().is_some_and(|it| it.memory.marks.last.is_latin());
        if is_latin { column.best.max(column.first_words.ending) } else { column.best }
    }

    /// The last position where a word that starts at `first` can end.
    fn first_word_reach(&self, first: usize) -> usize {
        let mut reach = first;
        for (end, column) in self.columns.iter().enumerate().skip(first + 1) {
            if end > reach + MAX_SYLLABLE_KEYS {
                break;
            }
            if column.first_words.depth > 0 {
                reach = end;
            }
        }
        reach
    }
}

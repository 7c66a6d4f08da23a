//! The search's first pass: pairing paths with words, and keeping the pairs that the word n-gram
//! alone finds promising.

use super::PathScorer;
use super::lattice::{External, Last, Lattice, Prefix, State, Step, Trie, Word, indices};
use crate::crf::Dense;
use crate::lexicon::{Entry, FIRST_ENTRY, Label, NAME_DOT, Names, WordKey, spoken_chars};
use crate::spelling::Deviation;
use std::ops::Range;

/// The n-gram is asked only about words that a gain of this much, in log10 units, would bring
/// within the margin: those typed exactly, and the others.
const EXACT_GAIN: f32 = 1.5;
const OTHER_GAIN: f32 = 1.0;
/// The share of a word's gain in the n-gram that the network is expected to give it too.
pub(super) const NETWORK_AGREEMENT: f32 = 0.3;

/// How many homophones are taken from one node of a trie outside the model.
const EXTERNALS_PER_NODE: usize = 16;

/// The same for names, and how far below the best word they may be.
const NAMES_PER_NODE: usize = 4;
const NAME_MARGIN: f32 = 2.0;

/// A step that may follow a state.
#[derive(Clone, Copy)]
pub(crate) struct Hypothesis {
    pub estimate: f32,
    pub from: u32,
    pub step: Step,
    /// How much likelier the word n-gram finds the word here than anywhere, in log10 units.
    pub gain: f32,
}

impl Hypothesis {
    #[inline]
    pub fn new(estimate: f32, from: u32, step: Step) -> Self {
        Self { estimate, from, step, gain: 0.0 }
    }
}

#[derive(Default)]
pub(crate) struct Shortlist {
    pub hypotheses: Vec<Hypothesis>,
    pub threshold: f32,
    best: f32,
    limit: usize,
    margin: f32,
    /// The entries that the n-gram has seen after the state at hand.
    seen: Vec<Entry>,
}

impl Shortlist {
    /// Finds the best hypotheses for the words of `prefixes`, and sorts them best first. They
    /// are within `margin` of each other, and of a `best` score that is known already.
    pub fn fill(
        &mut self,
        scorer: &PathScorer,
        lattice: &mut Lattice,
        prefixes: Range<u32>,
        (best, margin): (f32, f32),
    ) {
        self.hypotheses.clear();
        self.limit = scorer.beam.shortlist as usize;
        self.margin = margin;
        (self.best, self.threshold) = (best, best - self.margin);
        let gain = scorer.weights.language() * EXACT_GAIN;
        let prefixes = prefixes.take(scorer.beam.readings as usize);
        for index in prefixes.clone() {
            let prefix = &lattice.prefixes[index as usize];
            if prefix.ending == f32::NEG_INFINITY || prefix.ending + gain < self.threshold {
                continue;
            }
            match prefix.trie {
                Trie::Model => self.add_entries(scorer, lattice, index),
                Trie::Names => {}
                _ => self.add_externals(scorer, lattice, index, EXTERNALS_PER_NODE),
            }
        }
        // Almost any keys spell some name, so names come last and must be nearly as good as the rest.
        for index in prefixes {
            let Prefix { trie, ending, .. } = lattice.prefixes[index as usize];
            if trie == Trie::Names && ending > self.best - NAME_MARGIN {
                self.add_externals(scorer, lattice, index, NAMES_PER_NODE);
            }
        }
        let kept = self.hypotheses.partition_point(|it| it.estimate >= self.threshold);
        self.hypotheses.truncate(kept);
    }

    /// Adds a hypothesis however bad it is, unless it is there.
    pub fn insist_on(&mut self, new: Hypothesis) {
        if !self.hypotheses.iter().any(|known| (known.from, known.step) == (new.from, new.step)) {
            self.hypotheses.push(new);
        }
    }

    /// Adds the user's words that span the whole input, scored as the user has typed them alone.
    /// They go in the tail, so that they don't pull at a longer input.
    pub fn add_whole_inputs(
        &mut self,
        scorer: &PathScorer,
        lattice: &mut Lattice,
        prefixes: impl Iterator<Item = u32>,
    ) {
        let Some(personal) = scorer.personal else { return };
        let mut steps = Vec::new();
        for index in prefixes {
            let Prefix { trie, start, has_typo, .. } = lattice.prefixes[index as usize];
            let is_first = lattice.columns[usize::from(start)].states.start == 0;
            if is_first && !has_typo && matches!(trie, Trie::Personal(_)) {
                let numbers = lattice.admit_externals(scorer, index, EXTERNALS_PER_NODE);
                steps.extend(numbers.map(|number| {
                    (number as usize, Step { word: Word::External(number), prefix: index })
                }));
            }
        }
        let strength = |lattice: &Lattice, step: Step| {
            let mut reading = Vec::from_iter(
                lattice.chain(step.prefix).map(|it| it.edge.spelling.syllables.first),
            );
            reading.reverse();
            personal.strength(&String::from_iter(lattice.text(scorer.lexicon(), step)), &reading)
        };
        let alone = |lattice: &Lattice, number: usize| {
            personal.pair(WordKey::default(), lattice.externals[number].key)
        };
        let (initials, full): (Vec<_>, Vec<_>) = steps
            .into_iter()
            .partition(|(_, step)| lattice.prefixes[step.prefix as usize].initials > 0);
        let mut claims = Vec::from_iter(
            full.into_iter()
                .filter_map(|(number, step)| Some((number, step, alone(lattice, number)?))),
        );
        // Initials stand for many words, so the claim of any goes to the one that is typed most.
        if let Some(best) =
            initials.iter().filter_map(|&(number, _)| alone(lattice, number)).reduce(f32::max)
        {
            let ranked = initials
                .into_iter()
                .rev()
                .map(|(number, step)| (strength(lattice, step), number, step));
            claims.extend(
                ranked
                    .max_by(|a, b| a.0.total_cmp(&b.0))
                    .map(|(_, number, step)| (number, step, best)),
            );
        }
        for (number, step, score) in claims {
            lattice.externals[number].score = lattice.externals[number].score.max(score);
            let starts = origins(scorer, lattice, &lattice.prefixes[step.prefix as usize]);
            self.hypotheses.extend(starts.map(|(from, ..)| Hypothesis::new(0.0, from, step)));
        }
    }

    #[inline]
    fn offer(&mut self, scorer: &PathScorer, lattice: &Lattice, mut new: Hypothesis) {
        new.estimate += scorer.tone_score(lattice, new.step);
        if new.estimate <= self.threshold {
            return;
        }
        if let Word::Entry(entry) = new.step.word {
            scorer.prefetch_entry(entry);
        }
        self.best = self.best.max(new.estimate);
        self.threshold = self.threshold.max(new.estimate - self.margin);
        let mut place = self.hypotheses.len();
        self.hypotheses.push(new);
        while place > 0 && self.hypotheses[place - 1].estimate < new.estimate {
            self.hypotheses[place] = self.hypotheses[place - 1];
            place -= 1;
        }
        self.hypotheses[place] = new;
        if let Some(first_out) = self.hypotheses.get(self.limit) {
            self.threshold = self.threshold.max(first_out.estimate);
            self.hypotheses.truncate(self.limit);
        }
    }

    fn add_entries(&mut self, scorer: &PathScorer, lattice: &Lattice, index: u32) {
        let lexicon = scorer.lexicon();
        let (trie, language) = (lexicon.trie(), scorer.weights.language());
        let prefix = &lattice.prefixes[index as usize];
        let most = if prefix.cost == 0.0 { EXACT_GAIN } else { OTHER_GAIN };
        if prefix.ending + language * most < self.threshold {
            return;
        }
        let entries = trie.words(prefix.nodes.clone());
        let best = trie.best(prefix.nodes.clone()).0;
        let aliases = lexicon.common_aliases(entries.clone());
        let context = scorer.weights[Dense::WordNgram]
            + scorer.weights[Dense::CharacterNgram]
            + NETWORK_AGREEMENT * scorer.weights[Dense::Network];
        for (from, state, base) in origins(scorer, lattice, prefix) {
            if base + language * (best + most).min(0.0) < self.threshold {
                continue;
            }
            let hypothesis = |entry, estimate, gain| Hypothesis {
                estimate,
                from,
                step: Step { word: Word::Entry(entry), prefix: index },
                gain,
            };
            let scored = |entry, log_prob: f32| {
                let frequency = lexicon.frequency(entry);
                let anywhere = base + language * frequency + scorer.reading_score(entry);
                hypothesis(entry, anywhere + context * (log_prob - frequency), log_prob - frequency)
            };
            self.seen.clear();
            let mut backoff = 0.0;
            if let Some(words) = &scorer.parts.words {
                let look = || words.lookahead(&state.memory.words);
                let lookahead = lattice.lookaheads[from as usize].get_or_init(look);
                backoff = lookahead.backoff;
                let tokens = entries.start + FIRST_ENTRY..entries.end + FIRST_ENTRY;
                let at_best = base + (language - context) * best;
                words.seen_after(lookahead, tokens, |token, log_prob| {
                    self.seen.push(token - FIRST_ENTRY);
                    if at_best + context * log_prob > self.threshold {
                        self.offer(scorer, lattice, scored(token - FIRST_ENTRY, log_prob));
                    }
                });
                for &[entry, main] in aliases {
                    if base + language * (trie.score(entry) + OTHER_GAIN) > self.threshold {
                        let log_prob = words.advance(&state.memory.words, main + FIRST_ENTRY).0;
                        self.offer(scorer, lattice, scored(entry, log_prob));
                    }
                }
            }
            let unseen = base + context * backoff;
            if unseen + language * best < self.threshold {
                continue;
            }
            for node in prefix.nodes.clone() {
                if unseen + language * trie.best(node..node + 1).0 <= self.threshold {
                    continue;
                }
                for entry in trie.words(node..node + 1) {
                    let estimate = unseen + language * trie.score(entry);
                    if estimate <= self.threshold {
                        break;
                    }
                    let is_done = scorer.parts.words.is_some()
                        && (lexicon.is_common_alias(entry)
                            || self.seen.binary_search(&entry).is_ok());
                    if !is_done {
                        self.offer(scorer, lattice, hypothesis(entry, estimate, backoff));
                    }
                }
            }
        }
    }

    fn add_externals(
        &mut self,
        scorer: &PathScorer,
        lattice: &mut Lattice,
        index: u32,
        limit: usize,
    ) {
        let externals = lattice.admit_externals(scorer, index, limit);
        let prefix = &lattice.prefixes[index as usize];
        let origin = scorer.origin_score(prefix.trie);
        for number in externals {
            let external = &lattice.externals[number as usize];
            for (from, state, base) in origins(scorer, lattice, prefix) {
                let score = scorer.external_score(&state.memory, external.key, external.score);
                let estimate = base + scorer.weights.language() * score + origin;
                let step = Step { word: Word::External(number), prefix: index };
                self.offer(scorer, lattice, Hypothesis::new(estimate, from, step));
            }
        }
    }
}

/// The states that a prefix's words can follow, each with its score plus the words' spelling.
#[inline]
pub(crate) fn origins<'a>(
    scorer: &'a PathScorer,
    lattice: &'a Lattice,
    prefix: &Prefix,
) -> impl Iterator<Item = (u32, &'a State, f32)> {
    let cost = scorer.plus_length_score(prefix.cost, prefix.depth);
    let initials = prefix.initials;
    let (completes_swap, states) =
        (prefix.completes_swap, &lattice.columns[usize::from(prefix.start)].states);
    let states = states.clone().zip(&lattice.states[indices(states)]);
    let fitting = states
        .filter(move |(_, state)| (state.memory.marks.last == Last::SwapOut) == completes_swap);
    fitting.map(move |(index, state)| {
        (
            index,
            state,
            state.score + cost + scorer.first_initial_score(state.memory.marks, initials),
        )
    })
}

impl Lattice {
    /// Copies in up to `limit` words of a prefix outside the model.
    pub(crate) fn admit_externals(
        &mut self,
        scorer: &PathScorer,
        prefix: u32,
        limit: usize,
    ) -> Range<u32> {
        let Prefix { trie, ref nodes, depth, .. } = self.prefixes[prefix as usize];
        let (node, first) = (nodes.start, self.externals.len());
        if let Some(source) = scorer.other_trie(trie) {
            source.words(node, &mut |text, score| {
                let is_english = text.is_ascii();
                if spoken_chars(text).count() == usize::from(depth)
                    && !text.contains('\0')
                    && !is_english
                {
                    self.add_external(trie, text.chars(), depth, score);
                }
                self.externals.len() - first < limit
            });
        } else if let Some(names) =
            scorer.parts.tables.names.as_ref().filter(|_| trie == Trie::Names)
        {
            names.best(node, limit, |text, score| {
                self.add_external(trie, text, depth, Names::FREQUENCY + score)
            });
        }
        first as u32..self.externals.len() as u32
    }

    fn add_external(
        &mut self,
        trie: Trie,
        text: impl Iterator<Item = char>,
        syllables: u8,
        score: f32,
    ) {
        let (start, first_label) =
            (self.external_characters.len(), self.external_labels.len() as u32);
        self.external_characters.extend(text);
        self.external_labels.extend(std::iter::repeat_n(Label::NONE, syllables.into()));
        self.externals.push(External {
            characters: start as u32..self.external_characters.len() as u32,
            labels: first_label..first_label + u32::from(syllables),
            key: WordKey::of(self.external_characters[start..].iter().copied()),
            score,
            trie,
            token: None,
            entry: None,
        });
    }

    /// Gets a step ready to be scored, and tells whether it is allowed at all.
    #[inline]
    pub(crate) fn prepare(&mut self, scorer: &PathScorer, step: Step) -> bool {
        let lexicon = scorer.lexicon();
        let Some(prefix) = self.prefixes.get(step.prefix as usize) else { return true };
        let is_erhua = prefix.edge.spelling.deviation == Deviation::Erhua;
        if is_erhua && self.text(lexicon, step).next_back() != Some('儿') {
            return false;
        }
        if let Word::External(number) = step.word
            && self.externals[number as usize].token.is_none()
        {
            let External { characters, labels, trie, .. } = &self.externals[number as usize];
            let spoken =
                self.external_characters[indices(characters)].iter().filter(|&&it| it != NAME_DOT);
            let labels = &mut self.external_labels[indices(labels)];
            let mut prefix = step.prefix;
            for (label, &character) in labels.iter_mut().rev().zip(spoken.rev()) {
                let Prefix { edge, parent, .. } = self.prefixes[prefix as usize];
                let found = lexicon.labels().find(character, edge.spelling.syllables.first);
                (*label, prefix) = (found.unwrap_or_default(), parent);
            }
            let entry = if *trie == Trie::Names { None } else { lexicon.find(labels) };
            let token = entry.map_or(crate::ngram::UNKNOWN, |entry| lexicon.token(entry));
            let external = &mut self.externals[number as usize];
            (external.token, external.entry) = (Some(token), entry);
        }
        scorer
            .personal
            .is_none_or(|personal| !personal.hides(WordKey::of(self.text(lexicon, step))))
    }
}

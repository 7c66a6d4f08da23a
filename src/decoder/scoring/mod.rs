//! The features of a step. Conversion, training and inspection all get them from here.

mod ending;
mod history;
mod latin;
mod tones;

use super::language::Language;
use super::lattice::{Arc, Last, Lattice, Marks, Memory, OFF_TARGET, Step, Trie, Word, indices};
use super::{Context, Example};
use crate::crf::network::Network;
use crate::crf::{Beam, Dense, FeatureSet, Parts, Sink, Weights};
use crate::lexicon::{
    English, Entry, GivenTone, Label, Lexicon, Names, Personal, WordKey, WordSource,
};
use crate::ngram::{PackedModel, UNKNOWN};
use crate::spelling::{Deviation, Extent, Speller};
use latin::latin_run;
use std::ops::Range;

/// The log10 probability of a word that nothing is known about.
const UNSEEN: f32 = -9.0;

/// A rare word may be new to the character n-gram, which then scores it at most this far below
/// its frequency.
const CHARACTER_SLACK: f32 = 1.5;

/// The sink that adds up a score.
pub(crate) struct Sum<'a> {
    weights: &'a Weights,
    sparse_weights: &'a [f32],
    pub total: f32,
}

impl Sink for Sum<'_> {
    #[inline]
    fn dense(&mut self, feature: Dense, value: f32) {
        self.total += self.weights[feature] * value;
    }

    #[inline]
    fn sparse(&mut self, id: u32) {
        self.total += self.sparse_weights[id as usize];
    }
}

/// Everything that scores depend on but the keys.
#[derive(Clone, Copy)]
pub struct PathScorer<'a> {
    /// The model.
    pub parts: &'a Parts,
    /// The dense weights to use.
    pub weights: Weights,
    /// The sparse weights to use, by id. Empty to leave sparse features out.
    pub sparse_weights: &'a [f32],
    /// The limits of the search.
    pub beam: Beam,
    /// What keys mean.
    pub speller: &'a Speller,
    /// The text before the keys.
    pub context: &'a Context,
    /// For each key, the tone of its syllable if it was written there. Empty if none was.
    pub tones: &'a [Option<GivenTone>],
    /// The stretches of keys that are each one syllable, since the user said so.
    pub fixed: &'a [Range<usize>],
    /// What the user has taught.
    pub personal: Option<&'a dyn Personal>,
    /// Whether letters can be English words.
    pub reads_english: bool,
    /// In training, the right text.
    pub target: Option<&'a Example>,
    /// Whether all the paths of the right text are in the lattice, however badly they score.
    pub forces_target: bool,
    pub(crate) characters: Option<&'a PackedModel>,
    pub(crate) network: Option<&'a Network>,
}

#[inline]
fn length(characters: usize, sink: &mut impl Sink) {
    sink.dense(Dense::Word, 1.0);
    sink.dense(Dense::Character, characters as f32);
}

#[inline]
fn first_initial(before: Marks, initials: u8, sink: &mut impl Sink) {
    if before.initials == 0 && initials > 0 {
        sink.dense(Dense::FirstInitial, 1.0);
    }
}

#[inline]
fn origin(trie: Trie, sink: &mut impl Sink) {
    match trie {
        Trie::Context => sink.dense(Dense::Repeat, 1.0),
        Trie::Names => sink.dense(Dense::Name, 1.0),
        Trie::Model | Trie::Personal(_) => {}
    }
}

/// The features that pruning knows before it scores a whole step, weighted.
impl PathScorer<'_> {
    #[inline]
    fn plus(&self, total: f32, features: impl FnOnce(&mut Sum)) -> f32 {
        let mut sum = Sum { total, ..self.sum() };
        features(&mut sum);
        sum.total
    }

    #[inline]
    pub(crate) fn plus_length_score(&self, score: f32, characters: u8) -> f32 {
        self.plus(score, |sum| length(characters.into(), sum))
    }

    #[inline]
    pub(crate) fn first_initial_score(&self, before: Marks, initials: u8) -> f32 {
        self.plus(0.0, |sum| first_initial(before, initials, sum))
    }

    #[inline]
    pub(crate) fn origin_score(&self, trie: Trie) -> f32 {
        self.plus(0.0, |sum| origin(trie, sum))
    }

    #[inline]
    pub(crate) fn tone_score(&self, lattice: &Lattice, step: Step) -> f32 {
        self.plus(0.0, |sum| self.tone(lattice, step, sum))
    }

    #[inline]
    pub(crate) fn reading_score(&self, entry: Entry) -> f32 {
        self.plus(0.0, |sum| self.reading(entry, sum))
    }
}

impl<'a> PathScorer<'a> {
    /// A scorer with the model's own weights and limits.
    pub fn new(
        parts: &'a Parts,
        speller: &'a Speller,
        context: &'a Context,
        features: FeatureSet,
    ) -> Self {
        let (mut weights, mut characters) = (parts.weights, parts.characters.as_ref());
        if features == FeatureSet::Words {
            characters = None;
            // The word n-gram takes over the weight of the others, to stay level with spelling.
            weights[Dense::WordNgram] = weights.language();
            weights[Dense::WordEnd] += weights[Dense::CharacterEnd];
            for unused in [Dense::CharacterNgram, Dense::Frequency, Dense::Word, Dense::Character] {
                weights[unused] = 0.0;
            }
        }
        let sparse_weights = if features == FeatureSet::All { parts.sparse.weights() } else { &[] };
        let (beam, personal, target) = (parts.beam, None, None);
        let network = parts.network.as_ref().filter(|_| features != FeatureSet::Words);
        Self {
            parts,
            weights,
            sparse_weights,
            beam,
            speller,
            context,
            personal,
            tones: &[],
            fixed: &[],
            reads_english: false,
            target,
            forces_target: false,
            characters,
            network,
        }
    }

    #[inline]
    pub(crate) fn lexicon(&self) -> &'a Lexicon {
        &self.parts.lexicon
    }

    #[inline]
    pub(crate) fn sum(&self) -> Sum<'_> {
        Sum { weights: &self.weights, sparse_weights: self.sparse_weights, total: 0.0 }
    }

    /// A trie of the context or of the user.
    pub(crate) fn other_trie(&self, trie: Trie) -> Option<&'a dyn WordSource> {
        match trie {
            Trie::Model | Trie::Names => None,
            Trie::Context => self.context.phrases.as_ref().map(|list| list as &dyn WordSource),
            Trie::Personal(index) => self.personal?.source(index.into()),
        }
    }

    #[inline]
    pub(crate) fn personal_tries(&self) -> impl Iterator<Item = Trie> {
        (0..=u8::MAX).map(Trie::Personal).take_while(|&trie| self.other_trie(trie).is_some())
    }

    #[inline]
    pub(crate) fn english(&self) -> Option<&'a English> {
        self.parts.tables.english.as_ref()
    }

    /// Sends the features of `step` after `from` to `sink`, and returns the memory after it.
    #[inline]
    pub(crate) fn step(
        &self,
        lattice: &Lattice,
        state: u32,
        step: Step,
        sink: &mut impl Sink,
    ) -> Memory {
        let lexicon = self.lexicon();
        let from = &lattice.states[state as usize].memory;
        let mut memory = *from;
        if from.marks.last == Last::FragmentStart {
            sink.dense(Dense::Fragment, 1.0);
        }
        if let Some(target) = self.target.filter(|_| from.on_target != OFF_TARGET) {
            let mut rest = target.text[from.on_target.into()..].iter();
            let matches = lattice.text(lexicon, step).all(|found| rest.next() == Some(&found));
            let spelled = (target.text.len() - rest.len()) as u16;
            memory.on_target = if matches { spelled } else { OFF_TARGET };
        }
        if !lattice.is_literal(step) {
            self.compound(lattice, from, step, sink);
            let word = self.personal.map(|_| WordKey::of(lattice.text(lexicon, step)));
            memory.word = word.unwrap_or_default();
        }
        self.tone(lattice, step, sink);
        let mut is_unknown = false;
        let (labels, token, frequency, minimum) = match step.word {
            Word::Literal(at) => {
                self.literal(&mut memory, &lattice.keys[..=usize::from(at)], sink);
                return memory;
            }
            Word::Latin(number) => {
                let origin = lattice.latin_words[number as usize].origin;
                self.english_word(lattice, state, &mut memory, origin, sink);
                memory.word = latin_run(from, lattice.text(lexicon, step));
                return memory;
            }
            Word::Entry(entry) => {
                self.reading(entry, sink);
                let (labels, token) = (lexicon.labels_of(entry), lexicon.token(entry));
                (labels, token, lexicon.frequency(entry), f32::NEG_INFINITY)
            }
            Word::External(external) => {
                let external = &lattice.externals[external as usize];
                origin(external.trie, sink);
                let labels = &lattice.external_labels[indices(&external.labels)];
                if external.trie == Trie::Names {
                    self.spelling(lattice, &mut memory.marks, step.prefix, sink);
                    self.name(lattice, state, &mut memory, labels, external.score, sink);
                    return memory;
                }
                let minimum = self.external_score(from, external.key, external.score);
                match external.entry.filter(|_| external.trie != Trie::Context) {
                    // A word that the model also has keeps the model's scores, if they are higher.
                    Some(entry) => {
                        let share = lexicon.share(entry);
                        self.reading(entry, sink);
                        (
                            labels,
                            lexicon.token(entry),
                            lexicon.frequency(entry),
                            (minimum - share).min(0.0),
                        )
                    }
                    None => {
                        is_unknown = true;
                        (labels, external.token.unwrap_or(UNKNOWN), UNSEEN, minimum)
                    }
                }
            }
        };
        self.spelling(lattice, &mut memory.marks, step.prefix, sink);

        let compute = || self.language(lattice, state, token, labels);
        let Language { mut by_words, by_characters, fit, words, characters, window } =
            match step.word {
                Word::Entry(entry) => {
                    lattice.language.get_or(lattice.states[state as usize].language, entry, compute)
                }
                _ => compute(),
            };
        (memory.words, memory.characters, memory.window) = (words, characters, window);
        // Kneser-Ney's unigrams count contexts, not uses, so with no history they mislead.
        if token == UNKNOWN || from.marks.last == Last::FragmentStart {
            by_words = frequency;
        }
        sink.dense(Dense::WordNgram, by_words.max(minimum));
        self.push_sparse(&mut memory, labels, sink);
        sink.dense(
            Dense::CharacterNgram,
            by_characters.max(minimum).max(frequency - CHARACTER_SLACK),
        );
        // What the network makes of an unknown word is a guess from its characters, so it can only
        // help. A known word's penalty shrinks by as much as its minimum raised the n-gram's score.
        let bonus = if is_unknown { f32::INFINITY } else { minimum - by_words };
        sink.dense(Dense::Network, fit.max((fit + bonus).min(0.0)));
        sink.dense(Dense::Frequency, frequency.max(minimum));
        length(labels.len(), sink);
        memory
    }

    /// The word n-gram and the network know every name as the unknown word. They say how likely one
    /// is here, and `frequency` how likely this one is anywhere.
    fn name(
        &self,
        lattice: &Lattice,
        state: u32,
        memory: &mut Memory,
        labels: &[Label],
        frequency: f32,
        sink: &mut impl Sink,
    ) {
        let any_name = self.push_word(memory, UNKNOWN);
        let has_history = lattice.states[state as usize].memory.marks.last != Last::FragmentStart;
        let gain = if has_history && self.parts.words.is_some() {
            any_name - Names::FREQUENCY
        } else {
            0.0
        };
        sink.dense(Dense::WordNgram, frequency + gain);
        let by_characters = self.push_labels(memory, labels, sink);
        sink.dense(Dense::CharacterNgram, by_characters.max(frequency));
        let shape = self.shape(UNKNOWN, &[]);
        sink.dense(Dense::Network, self.fit(lattice, state, &shape));
        memory.window.push(&shape);
        sink.dense(Dense::Frequency, frequency);
        length(labels.len(), sink);
    }

    #[inline]
    fn reading(&self, entry: Entry, sink: &mut impl Sink) {
        sink.dense(Dense::Reading, self.lexicon().share(entry));
    }

    /// The log probability that a word from outside the model has at least.
    #[inline]
    pub(crate) fn external_score(&self, from: &Memory, word: WordKey, score: f32) -> f32 {
        let personal = self.personal.filter(|_| from.word != WordKey::default());
        personal.and_then(|it| it.pair(from.word, word)).map_or(score, |pair| pair.max(score))
    }

    /// Whether `step` would finish a hidden word that the word before it began. The context doesn't
    /// count, so that the word can still be put together by selection.
    #[inline]
    pub(crate) fn completes_hidden(&self, lattice: &Lattice, from: &Memory, step: Step) -> bool {
        self.personal.is_some_and(|personal| {
            matches!(from.marks.last, Last::Syllable | Last::Initial | Last::SwapOut)
                && personal.hides(from.word.followed_by(lattice.text(self.lexicon(), step)))
        })
    }

    #[inline]
    fn spelling(&self, lattice: &Lattice, marks: &mut Marks, prefix: u32, sink: &mut impl Sink) {
        lattice.chain(prefix).for_each(|prefix| prefix.edge.features(sink));
        let prefix = &lattice.prefixes[prefix as usize];
        first_initial(*marks, prefix.initials, sink);
        marks.initials = (marks.initials + prefix.initials).min(2);
        marks.has_correction |= prefix.has_typo;
        marks.last = match (prefix.edge.spelling.extent, prefix.edge.spelling.deviation) {
            (_, Deviation::SwapOut) => Last::SwapOut,
            (Extent::Initial, _) => Last::Initial,
            _ => Last::Syllable,
        };
    }

    /// Sends the features of an arc to `sink`.
    pub fn arc_features(&self, lattice: &Lattice, arc: &Arc, sink: &mut impl Sink) {
        self.step(lattice, arc.from, arc.step, sink);
    }

    /// Sends the features of a whole conversion to `sink`.
    pub fn path_features(&self, lattice: &Lattice, path: &[Arc], sink: &mut impl Sink) {
        path.iter().for_each(|arc| self.arc_features(lattice, arc, sink));
        if let Some(last) = path.last() {
            self.end(lattice, last.to, sink);
        }
    }
}

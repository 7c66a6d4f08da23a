//! The features of a step. Conversion, training and inspection all get them from here.

use super::english::Origin;
use super::language::Language;
use super::lattice::{Arc, Last, Lattice, Marks, Memory, OFF_TARGET, Step, Trie, Word, indices};
use super::{Context, Example, Glyph};
use crate::crf::network::{Network, Shape, Window};
use crate::crf::{Beam, Dense, FeatureSet, Parts, Sink, Weights};
use crate::lexicon::{
    English, Entry, GivenTone, LATIN, Label, Lexicon, NUMBER, Names, Personal, PieceKind, WordKey,
    WordSource,
};
use crate::ngram::{BEGIN, History, PackedModel, Token, UNKNOWN};
use crate::spelling::{Deviation, Extent, Speller, zhuyin};
use std::ops::Range;

/// The log10 probability of a word that nothing is known about.
const UNSEEN: f32 = -9.0;

/// A rare word may be new to the character n-gram, which then scores it at most this far below
/// its frequency.
const CHARACTER_SLACK: f32 = 1.5;

/// The n-grams know Latin words from technical prose, where these seldom follow one as they do in
/// speech. The lift is in log10 units.
const PARTICLES: &str = "吧吗呢啦啊呀嘛哦了";
const PARTICLE_LIFT: f32 = 0.8;

/// An input of this many keys is taken for a whole clause; shorter ones less and less so.
const CLAUSE_KEYS: f32 = 16.0;

/// From 1 for no keys down to 0 for a whole clause.
#[inline]
fn shortness(keys: usize) -> f32 {
    (1.0 - keys as f32 / CLAUSE_KEYS).max(0.0)
}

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

/// The key of the run of letters and digits that `text` goes on or begins, in small letters.
fn latin_run(before: &Memory, text: impl Iterator<Item = char>) -> WordKey {
    let run = if before.marks.last.is_alphanumeric() { before.word } else { WordKey::default() };
    run.followed_by(text.map(|character| character.to_ascii_lowercase()))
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

    /// The memories that a path can start with.
    pub(crate) fn starts(&self) -> impl Iterator<Item = Memory> {
        let mut memory = Memory {
            words: History::EMPTY,
            characters: History::EMPTY,
            recent: 0,
            window: Window::default(),
            word: self.personal.map(|_| self.context.last_word).unwrap_or_default(),
            marks: Marks::default(),
            on_target: if self.target.is_some() { 0 } else { OFF_TARGET },
        };
        let fragment =
            Memory { marks: Marks { last: Last::FragmentStart, ..memory.marks }, ..memory };
        self.begin_clause(&mut memory);
        for &piece in self.context.clause.iter().flatten() {
            let token = piece.token(self.lexicon()).unwrap_or(UNKNOWN);
            match piece {
                PieceKind::Word(entry) => {
                    self.push_word(&mut memory, token);
                    memory.window.push(&self.shape(token, self.lexicon().labels_of(entry)));
                    self.push_labels(&mut memory, self.lexicon().labels_of(entry), &mut self.sum());
                }
                _ => self.push_foreign(&mut memory, token, &mut self.sum()),
            }
        }
        let may_be_fragment = self.context.clause.is_none() && self.parts.words.is_some();
        [memory].into_iter().chain(may_be_fragment.then_some(fragment))
    }

    fn begin_clause(&self, memory: &mut Memory) {
        let begin = |ngram: Option<&PackedModel>| ngram.map_or(History::EMPTY, |n| n.after(BEGIN));
        memory.words = begin(self.parts.words.as_ref());
        memory.characters = begin(self.characters);
        memory.recent = 0;
        memory.window = Window::default();
        memory.window.push(&self.shape(BEGIN, &[]));
    }

    /// A word as the network sees it. One with no labels is a marker, or a run of other text.
    #[inline]
    pub(crate) fn shape(&self, token: Token, labels: &[Label]) -> Shape {
        let Some(network) = self.network else { return Shape::default() };
        let characters = labels.iter().map(|&label| self.lexicon().labels().token(label));
        let word = if token == UNKNOWN && !labels.is_empty() { Token::MAX } else { token };
        network.ranks.shape(word, characters.chain(labels.is_empty().then_some(token)))
    }

    /// What the network makes of a word after a state.
    #[inline]
    pub(super) fn fit(&self, lattice: &Lattice, state: u32, shape: &Shape) -> f32 {
        let Some(network) = self.network else { return 0.0 };
        let expect = || network.expect(&lattice.states[state as usize].memory.window);
        network.score(lattice.expectations[state as usize].get_or_init(expect), shape)
    }

    #[inline]
    fn push_word(&self, memory: &mut Memory, token: Token) -> f32 {
        let Some(words) = &self.parts.words else { return 0.0 };
        let log_prob;
        (log_prob, memory.words) = words.advance(&memory.words, token);
        log_prob
    }

    #[inline]
    fn push_character(&self, memory: &mut Memory, token: Token) -> f32 {
        let Some(characters) = self.characters else { return 0.0 };
        let log_prob;
        (log_prob, memory.characters) = characters.advance(&memory.characters, token);
        log_prob
    }

    /// Fires the labels' sparse features, and returns their log probability as characters.
    #[inline]
    fn push_labels(&self, memory: &mut Memory, labels: &[Label], sink: &mut impl Sink) -> f32 {
        self.push_sparse(memory, labels, sink);
        self.push_characters(memory, labels)
    }

    #[inline]
    fn push_sparse(&self, memory: &mut Memory, labels: &[Label], sink: &mut impl Sink) {
        let (table, sparse) = (self.lexicon().labels(), &self.parts.sparse);
        if !self.sparse_weights.is_empty() {
            for &label in labels {
                let fire = |key| sparse.find(key).into_iter().for_each(|id| sink.sparse(id));
                sparse.templates().push(table, &mut memory.recent, label, fire);
            }
            memory.recent &= sparse.templates().memory();
        }
    }

    #[inline]
    fn push_characters(&self, memory: &mut Memory, labels: &[Label]) -> f32 {
        let table = self.lexicon().labels();
        labels.iter().map(|&label| self.push_character(memory, table.token(label))).sum()
    }

    fn language(&self, lattice: &Lattice, state: u32, token: Token, labels: &[Label]) -> Language {
        let mut memory = lattice.states[state as usize].memory;
        let by_words = self.push_word(&mut memory, token);
        let by_characters = self.push_characters(&mut memory, labels);
        let shape = self.shape(token, labels);
        let Memory { words, characters, mut window, .. } = memory;
        window.push(&shape);
        let fit = self.fit(lattice, state, &shape);
        Language { by_words, by_characters, fit, words, characters, window }
    }

    /// Adds a token that has no label, and means the same to both n-grams.
    fn push_foreign(&self, memory: &mut Memory, token: Token, sink: &mut impl Sink) {
        sink.dense(Dense::WordNgram, self.push_word(memory, token));
        sink.dense(Dense::CharacterNgram, self.push_character(memory, token));
        self.flush_sparse(memory, sink);
        memory.recent = 0;
        memory.window.push(&self.shape(token, &[]));
    }

    #[inline]
    fn flush_sparse(&self, memory: &Memory, sink: &mut impl Sink) {
        let sparse = &self.parts.sparse;
        if !self.sparse_weights.is_empty() {
            let fire = |key| sparse.find(key).into_iter().for_each(|id| sink.sparse(id));
            sparse.templates().finish(self.lexicon().labels(), memory.recent, fire);
        }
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

    /// The log10 probability of a word after `memory` by the character n-gram and the network, in
    /// the mean. Its first `skipped` characters are in the memory already.
    pub(crate) fn second_opinion(
        &self,
        memory: &Memory,
        entry: Entry,
        skipped: usize,
    ) -> Option<f32> {
        let (lexicon, labels) = (self.lexicon(), self.lexicon().labels_of(entry));
        let by_characters = self
            .characters
            .map(|_| self.push_labels(&mut { *memory }, &labels[skipped..], &mut self.sum()))?;
        let Some(network) = self.network.filter(|_| skipped == 0) else {
            return Some(by_characters);
        };
        let fit = network
            .score(&network.expect(&memory.window), &self.shape(lexicon.token(entry), labels));
        Some(by_characters.midpoint(lexicon.frequency(entry) + fit))
    }

    #[inline]
    fn tone(&self, lattice: &Lattice, step: Step, sink: &mut impl Sink) {
        if !self.tones.is_empty() {
            sink.dense(Dense::Tone, self.tone_mismatch(lattice, step));
        }
    }

    #[cold]
    fn tone_mismatch(&self, lattice: &Lattice, step: Step) -> f32 {
        let Some(table) = &self.parts.tables.tones else { return 0.0 };
        let has_tone =
            |keys| self.tones.get::<Range<usize>>(keys).into_iter().flatten().any(Option::is_some);
        // In zhuyin, each syllable has a tone or not by itself.
        let is_zhuyin = lattice.spells_with_digits;
        if is_zhuyin && !has_tone(lattice.keys_of(step)) {
            return 0.0;
        }
        let mut glyphs = Vec::new();
        lattice.push_glyphs(self.lexicon(), step, &mut glyphs);
        let given = |glyph: &Glyph| {
            let given = self.tones.get(glyph.keys.clone())?.iter().find_map(|&tone| tone);
            given.filter(|it| !(is_zhuyin && zhuyin::is_taiwan_tone(glyph.character, it.tone)))
        };
        // Whoever writes tones writes whole syllables, and leaves none of them as letters.
        let cut_short = lattice
            .chain(step.prefix)
            .filter(|prefix| prefix.edge.spelling.extent != Extent::Whole)
            .filter(|it| !is_zhuyin || has_tone(it.edge.start.into()..it.edge.end.into()))
            .count();
        let unread =
            glyphs.iter().filter(|glyph| glyph.syllable.is_none()).filter_map(given).count();
        glyphs.retain(|glyph| glyph.syllable.is_some());
        let word = Vec::from_iter(
            glyphs.iter().filter_map(|glyph| Some((glyph.character, glyph.syllable?))),
        );
        table.mismatch(&word, glyphs.iter().map(given)) + (cut_short + unread) as f32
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

    /// The last of `keys`, left as typed.
    fn literal(&self, memory: &mut Memory, keys: &[u8], sink: &mut impl Sink) {
        let [before @ .., key] = keys else { return };
        let (last, token) = match PieceKind::of((*key).into()) {
            PieceKind::Latin => (Last::Latin, LATIN),
            PieceKind::Number => (Last::Digit, NUMBER),
            _ => (Last::Symbol, BEGIN),
        };
        let previous = memory.marks.last;
        let starts_run = previous != last && !(previous.is_latin() && last.is_latin());
        if self.speller.takes(*key) {
            // After an acronym or a whole word, small letters are as likely pinyin as anywhere.
            let follows_acronym = matches!(before, [.., b'A'..=b'Z', b'A'..=b'Z']);
            sink.dense(Dense::LatinKey, 1.0);
            sink.dense(Dense::LatinStart, f32::from(previous != last || follows_acronym));
        } else if starts_run && last == Last::Latin {
            sink.dense(Dense::Capital, 1.0);
        }
        if starts_run && last == Last::Symbol {
            self.end_clause(memory, 0.0, sink);
            self.begin_clause(memory);
        } else if starts_run {
            self.push_foreign(memory, token, sink);
        }
        memory.word = match last {
            Last::Symbol => WordKey::default(),
            _ => latin_run(memory, [char::from(*key)].into_iter()),
        };
        memory.marks.last = last;
    }

    /// The n-grams and the network know every English word as one token. They say how likely one is
    /// here, and `origin` how likely it is this one.
    fn english_word(
        &self,
        lattice: &Lattice,
        state: u32,
        memory: &mut Memory,
        origin: Origin,
        sink: &mut impl Sink,
    ) {
        let starts_run = !memory.marks.last.is_latin();
        match origin {
            Origin::Model { frequency, is_typed_small, .. } => {
                sink.dense(if is_typed_small { Dense::English } else { Dense::Capital }, 1.0);
                sink.dense(Dense::EnglishFrequency, frequency);
                if starts_run {
                    sink.dense(Dense::Network, self.fit(lattice, state, &self.shape(LATIN, &[])));
                    self.push_foreign(memory, LATIN, sink);
                }
            }
            Origin::User { score } => {
                for feature in [Dense::WordNgram, Dense::CharacterNgram, Dense::Frequency] {
                    sink.dense(feature, score);
                }
                if starts_run {
                    self.push_foreign(memory, LATIN, &mut self.sum());
                }
            }
        }
        (memory.marks.last, memory.marks.has_english) = (Last::English, true);
    }

    /// A Chinese word after letters and digits.
    #[inline]
    fn compound(&self, lattice: &Lattice, from: &Memory, step: Step, sink: &mut impl Sink) {
        if from.marks.last.is_alphanumeric()
            && lattice.prefixes[step.prefix as usize].cost == 0.0
            && let Some((table, first)) =
                self.english().zip(lattice.text(self.lexicon(), step).next())
        {
            let is_particle = from.marks.last.is_latin() && PARTICLES.contains(first);
            let least = if is_particle { PARTICLE_LIFT } else { 0.0 };
            sink.dense(Dense::Compound, table.lift(from.word, first).max(least));
        }
    }

    #[inline]
    fn end_clause(&self, memory: &Memory, shortness: f32, sink: &mut impl Sink) {
        let by_words = self.parts.words.as_ref().map_or(0.0, |words| words.end(&memory.words));
        let by_characters = self.characters.map_or(0.0, |ngram| ngram.end(&memory.characters));
        sink.dense(Dense::WordEnd, by_words);
        sink.dense(Dense::CharacterEnd, by_characters);
        sink.dense(Dense::ShortEnd, shortness * (by_words + by_characters));
        self.flush_sparse(memory, sink);
    }

    /// The features of the input ending after `memory`. The next key voids them, so they are
    /// never stored in the lattice.
    #[inline]
    pub(crate) fn end(&self, lattice: &Lattice, state: u32, sink: &mut impl Sink) {
        self.end_after(lattice, state, (lattice.keys.len(), lattice.soundness), sink);
    }

    /// Like [`end`](Self::end), as if the input had only so many keys, and their soundness.
    #[inline]
    pub(super) fn end_after(
        &self,
        lattice: &Lattice,
        state: u32,
        (keys, soundness): (usize, f32),
        sink: &mut impl Sink,
    ) {
        let memory = &lattice.states[state as usize].memory;
        self.end_spelling(memory, sink);
        let gives_up = memory.marks.last == Last::Latin && lattice.columns[keys].is_exact;
        if memory.marks.has_correction || gives_up {
            sink.dense(Dense::NeedlessCorrection, soundness);
        }
        if memory.marks.last != Last::Symbol {
            self.end_clause(memory, shortness(keys), sink);
        }
    }

    #[inline]
    fn end_spelling(&self, memory: &Memory, sink: &mut impl Sink) {
        if memory.marks.last == Last::Initial {
            // It may be no abbreviation, only the syllable that is being typed.
            sink.dense(Dense::LastInitial, 1.0);
            sink.dense(Dense::Initial, -1.0);
            sink.dense(Dense::FirstInitial, -f32::from(memory.marks.initials == 1));
        }
    }

    /// No less than [`end_score`](Self::end_score), with no look-up in an n-gram.
    #[inline]
    pub(crate) fn end_bound(&self, memory: &Memory) -> f32 {
        let mut sum = self.sum();
        self.end_spelling(memory, &mut sum);
        self.flush_sparse(memory, &mut sum);
        let only_costs = self.weights[Dense::WordEnd].min(self.weights[Dense::CharacterEnd])
            + self.weights[Dense::ShortEnd].min(0.0)
            >= 0.0
            && self.weights[Dense::NeedlessCorrection] <= 0.0;
        if only_costs { sum.total } else { f32::INFINITY }
    }

    #[inline]
    pub(crate) fn end_score(&self, lattice: &Lattice, state: u32) -> f32 {
        let mut sum = self.sum();
        self.end(lattice, state, &mut sum);
        sum.total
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

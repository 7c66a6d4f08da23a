//! Moving the n-grams, the network and the sparse templates past a word, and what they say of it.

use super::PathScorer;
use crate::crf::network::{Shape, Window};
use crate::crf::{Dense, Sink};
use crate::decoder::language::Language;
use crate::decoder::lattice::{Last, Lattice, Marks, Memory, OFF_TARGET};
use crate::lexicon::{Entry, Label, PieceKind};
use crate::ngram::{BEGIN, History, PackedModel, Token, UNKNOWN};

impl PathScorer<'_> {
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

    pub(super) fn begin_clause(&self, memory: &mut Memory) {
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
    pub(in crate::decoder) fn fit(&self, lattice: &Lattice, state: u32, shape: &Shape) -> f32 {
        let Some(network) = self.network else { return 0.0 };
        let expect = || network.expect(&lattice.states[state as usize].memory.window);
        network.score(lattice.expectations[state as usize].get_or_init(expect), shape)
    }

    #[inline]
    pub(super) fn push_word(&self, memory: &mut Memory, token: Token) -> f32 {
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
    pub(super) fn push_labels(
        &self,
        memory: &mut Memory,
        labels: &[Label],
        sink: &mut impl Sink,
    ) -> f32 {
        self.push_sparse(memory, labels, sink);
        self.push_characters(memory, labels)
    }

    #[inline]
    pub(super) fn push_sparse(&self, memory: &mut Memory, labels: &[Label], sink: &mut impl Sink) {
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

    pub(super) fn language(
        &self,
        lattice: &Lattice,
        state: u32,
        token: Token,
        labels: &[Label],
    ) -> Language {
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
    pub(super) fn push_foreign(&self, memory: &mut Memory, token: Token, sink: &mut impl Sink) {
        sink.dense(Dense::WordNgram, self.push_word(memory, token));
        sink.dense(Dense::CharacterNgram, self.push_character(memory, token));
        self.flush_sparse(memory, sink);
        memory.recent = 0;
        memory.window.push(&self.shape(token, &[]));
    }

    #[inline]
    pub(super) fn flush_sparse(&self, memory: &Memory, sink: &mut impl Sink) {
        let sparse = &self.parts.sparse;
        if !self.sparse_weights.is_empty() {
            let fire = |key| sparse.find(key).into_iter().for_each(|id| sink.sparse(id));
            sparse.templates().finish(self.lexicon().labels(), memory.recent, fire);
        }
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
}

//! A back-off n-gram model in plain arrays: the form in which models are built and changed.

use std::ops::Range;

/// A word's or a character's id.
pub type Token = u32;

/// Any word outside the vocabulary.
pub const UNKNOWN: Token = 0;
/// The marker before a sentence.
pub const BEGIN: Token = 1;
/// The marker after a sentence.
pub const END: Token = 2;
/// The lowest token that is text.
pub const FIRST_WORD: Token = 3;
/// The longest n-gram.
pub const MAX_ORDER: usize = 5;

/// All n-grams of one length, in lexicographic order of their tokens.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Level {
    /// Each n-gram's last token.
    pub tokens: Vec<Token>,
    /// log10 P(last token | the others).
    pub log_probs: Vec<f32>,
    /// log10 back-off weight of each n-gram as a context. Empty at the highest order.
    pub backoffs: Vec<f32>,
    /// N-gram `i` is continued by `children[i]..children[i + 1]` of the next level.
    /// Empty at the highest order.
    pub children: Vec<u32>,
}

impl Level {
    /// Where the continuations of n-gram `index` are in the next level.
    pub fn continuations(&self, index: usize) -> Range<usize> {
        self.children[index] as usize..self.children[index + 1] as usize
    }
}

/// A forward trie of n-grams, with ARPA's meaning. The first level has a row for every token, in
/// order; a token that the model never saw has a log probability of negative infinity there.
/// Every n-gram's prefix is present; its suffix need not be.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BackoffModel {
    /// Unigrams first.
    pub levels: Vec<Level>,
}

impl BackoffModel {
    /// The length of the longest n-grams.
    pub fn order(&self) -> usize {
        self.levels.len()
    }

    /// How many tokens there are, markers included.
    pub fn vocabulary_size(&self) -> usize {
        self.levels[0].tokens.len()
    }

    /// The row of `ngram` in its level.
    pub fn find(&self, ngram: &[Token]) -> Option<usize> {
        let (&first, rest) = ngram.split_first()?;
        let mut index = Some(first as usize).filter(|&index| index < self.vocabulary_size())?;
        for (depth, token) in rest.iter().enumerate() {
            let next = self.levels.get(depth + 1)?;
            let range = self.levels[depth].continuations(index);
            index = range.start + next.tokens[range].binary_search(token).ok()?;
        }
        Some(index)
    }

    /// log10 P(last token of `ngram` | those before it), backing off as needed.
    pub fn log_prob(&self, ngram: &[Token]) -> f32 {
        let mut ngram = &ngram[ngram.len().saturating_sub(self.order())..];
        let mut backoff = 0.0;
        while let Some((_, context)) = ngram.split_last() {
            if let Some(index) = self.find(ngram) {
                return backoff + self.levels[context.len()].log_probs[index];
            }
            if let Some(index) = self.find(context) {
                backoff += self.levels[context.len() - 1].backoffs[index];
            }
            ngram = &ngram[1..];
        }
        f32::NEG_INFINITY
    }
}

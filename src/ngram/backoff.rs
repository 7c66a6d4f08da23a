//! A back-off n-gram model in plain arrays: the form in which models are built and changed.

use super::chunks;
use super::search::{LANES, Search, find_all};
use crate::{Result, memory, parallel};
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
/// The most tokens in a vocabulary, so that the longest n-gram fits in 128 bits.
pub const MAX_VOCABULARY: usize = 1 << 25;

/// In place of a row, for an n-gram that a level lacks.
pub(super) const ABSENT: u32 = u32::MAX;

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
    /// An empty level with room for some n-grams, and for the weights and links of `contexts`.
    pub(super) fn with_capacity(ngrams: usize, contexts: usize) -> Result<Self> {
        Ok(Self {
            tokens: memory::with_capacity(ngrams)?,
            log_probs: memory::with_capacity(ngrams)?,
            backoffs: memory::with_capacity(contexts)?,
            children: memory::with_capacity(contexts + 1)?,
        })
    }

    /// Where the continuations of n-gram `index` are in the next level.
    pub fn continuations(&self, index: usize) -> Range<usize> {
        self.children[index] as usize..self.children[index + 1] as usize
    }

    /// The log probability of each whole n-gram of the next level, from those of this level's
    /// (`chains`) and those of the next level's last tokens.
    pub(super) fn extend_chains(&self, chains: &[f32], log_probs: &[f32]) -> Result<Vec<f32>> {
        chunks::per_continuation(self, |context, longer| {
            for (longer, row) in longer.iter_mut().zip(self.continuations(context)) {
                *longer = chains[context] + log_probs[row];
            }
        })
    }
}

/// A forward trie of n-grams, with ARPA's meaning. The first level has a row for every token, in
/// order; a token that the model never saw has a log probability of negative infinity there.
/// Every n-gram's prefix is present. So is its suffix, in every model that this module builds.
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

    /// How many n-grams there are, of all lengths.
    pub fn ngram_count(&self) -> usize {
        self.levels.iter().map(|level| level.tokens.len()).sum()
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

    /// Visits the n-grams of `length` tokens in order, each with its log probability and its
    /// back-off weight (0 at the highest order).
    pub fn for_each_ngram(&self, length: usize, mut visit: impl FnMut(&[Token], f32, f32)) {
        let level = &self.levels[length - 1];
        let mut rows = [0; MAX_ORDER];
        let mut tokens = [0; MAX_ORDER];
        for (row, &log_prob) in level.log_probs.iter().enumerate() {
            (rows[length - 1], tokens[length - 1]) = (row, level.tokens[row]);
            for (depth, prefixes) in self.levels[..length - 1].iter().enumerate().rev() {
                while prefixes.continuations(rows[depth]).end <= rows[depth + 1] {
                    rows[depth] += 1;
                }
                tokens[depth] = prefixes.tokens[rows[depth]];
            }
            visit(&tokens[..length], log_prob, level.backoffs.get(row).copied().unwrap_or(0.0));
        }
    }

    /// For each level, the row of each n-gram's suffix in the level below; `None` if one is absent.
    pub(super) fn suffix_rows(&self) -> Result<Option<Vec<Vec<u32>>>> {
        let mut rows = vec![Vec::new()];
        if let Some(bigrams) = self.levels.get(1) {
            rows.push(memory::collect(bigrams.tokens.iter().copied())?);
        }
        for depth in 2..self.order() {
            let [shorter, contexts, level] = &self.levels[depth - 2..=depth] else {
                return Ok(None);
            };
            // Each row first names the suffix of its context, among whose continuations it looks.
            let mut found = chunks::per_continuation(contexts, |context, found| {
                found.fill(rows[depth - 1][context]);
            })?;
            let jobs =
                found.chunks_mut(chunks::JOB_SIZE).zip(level.tokens.chunks(chunks::JOB_SIZE));
            parallel::for_each(jobs, |(found, tokens)| {
                let mut searches = Vec::with_capacity(LANES);
                for (found, tokens) in found.chunks_mut(LANES).zip(tokens.chunks(LANES)) {
                    searches.clear();
                    searches.extend(found.iter().zip(tokens).map(|(&context, &token)| {
                        let bounds = &shorter.children[context as usize..];
                        Search::new(bounds[0]..bounds[1], token)
                    }));
                    let results = find_all(&mut searches, |row| contexts.tokens[row as usize]);
                    for (found, row) in found.iter_mut().zip(results) {
                        *found = row.unwrap_or(ABSENT);
                    }
                }
            });
            if found.contains(&ABSENT) {
                return Ok(None);
            }
            rows.push(found);
        }
        Ok(Some(rows))
    }
}

/// [`Level::children`] of `contexts`, from the `prefixes` of the next level. Both are in order.
pub(super) fn child_starts<T: PartialEq>(
    contexts: impl Iterator<Item = T>,
    prefixes: impl Iterator<Item = T>,
) -> Result<Vec<u32>> {
    let mut prefixes = prefixes.peekable();
    let mut row = 0;
    let ends = contexts.map(|context| {
        while prefixes.next_if_eq(&context).is_some() {
            row += 1;
        }
        row
    });
    memory::collect(std::iter::once(0).chain(ends))
}

/// The probability whose log10 is given.
#[inline]
pub(super) fn probability(log_prob: f32) -> f32 {
    (log_prob * std::f32::consts::LOG2_10).exp2()
}

//! Building a trie from loose n-grams.

use super::backoff::child_starts;
use super::{BackoffModel, Level, MAX_ORDER, Token};
use crate::{Error, Result, memory};

/// One n-gram and its weights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ngram {
    /// Its tokens, then zeros.
    pub(super) tokens: [Token; MAX_ORDER],
    /// Not a number in an n-gram that is there only because a longer one needs it.
    log_prob: f32,
    pub(super) backoff: f32,
}

impl Ngram {
    /// An n-gram of at most [`MAX_ORDER`] tokens, with its log10 probability and back-off weight.
    pub fn new(tokens: &[Token], log_prob: f32, backoff: f32) -> Self {
        let tokens = std::array::from_fn(|index| tokens.get(index).copied().unwrap_or(0));
        Self { tokens, log_prob, backoff }
    }
}

impl BackoffModel {
    /// The model of `lists`: the unigrams, the bigrams and so on, each in any order. A missing
    /// prefix or suffix is added with the probability that backing off gives it, which changes no
    /// score. Of an n-gram that is listed twice, the more probable entry is kept.
    pub fn from_ngrams(vocabulary_size: usize, mut lists: Vec<Vec<Ngram>>) -> Result<Self> {
        if !(1..=MAX_ORDER).contains(&lists.len()) {
            return Err(Error::invalid(format!("the order must be from 1 to {MAX_ORDER}")));
        }
        let mut tokens = lists.iter().flatten().flat_map(|ngram| ngram.tokens);
        if tokens.any(|token| token as usize >= vocabulary_size) {
            return Err(Error::invalid("an n-gram has a token outside the vocabulary"));
        }
        let unseen = |token| Ngram::new(&[token], f32::NEG_INFINITY, 0.0);
        let mut unigrams = memory::collect((0..vocabulary_size as Token).map(unseen))?;
        lists.iter_mut().for_each(sort_distinct);
        for unigram in &lists[0] {
            unigrams[unigram.tokens[0] as usize] = *unigram;
        }
        lists[0] = unigrams;
        for depth in (2..lists.len()).rev() {
            let (lower, upper) = lists.split_at_mut(depth);
            add_missing_parts(&mut lower[depth - 1], &upper[0], depth)?;
        }

        let mut model = Self::default();
        let mut contexts: Vec<Ngram> = Vec::new();
        for (depth, list) in lists.into_iter().enumerate() {
            if let Some(level) = model.levels.last_mut() {
                level.backoffs = memory::collect(contexts.iter().map(|ngram| ngram.backoff))?;
                level.children = child_starts(
                    contexts.iter().map(|ngram| &ngram.tokens[..depth]),
                    list.iter().map(|ngram| &ngram.tokens[..depth]),
                )?;
            }
            let log_prob = |ngram: &Ngram| {
                if !ngram.log_prob.is_nan() {
                    return ngram.log_prob;
                }
                model.find(&ngram.tokens[..depth]).map_or(f32::NEG_INFINITY, |context| {
                    contexts[context].backoff + model.log_prob(&ngram.tokens[1..=depth])
                })
            };
            let log_probs = memory::collect(list.iter().map(log_prob))?;
            let tokens = memory::collect(list.iter().map(|ngram| ngram.tokens[depth]))?;
            model.levels.push(Level { tokens, log_probs, ..Level::default() });
            contexts = list;
        }
        Ok(model)
    }

    /// Adds any missing suffix, and returns the [`suffix_rows`](Self::suffix_rows).
    pub(super) fn complete_suffixes(&mut self) -> Result<Vec<Vec<u32>>> {
        if let Some(rows) = self.suffix_rows()? {
            return Ok(rows);
        }
        let mut lists = vec![Vec::new(); self.order()];
        for (length, list) in (1..).zip(&mut lists) {
            memory::reserve(list, self.levels[length - 1].tokens.len())?;
            self.for_each_ngram(length, |tokens, log_prob, backoff| {
                list.push(Ngram::new(tokens, log_prob, backoff));
            });
        }
        *self = Self::from_ngrams(self.vocabulary_size(), lists)?;
        Ok(self.suffix_rows()?.expect("the suffixes were just added"))
    }
}

fn sort_distinct(list: &mut Vec<Ngram>) {
    list.sort_unstable_by(|a, b| {
        a.tokens.cmp(&b.tokens).then_with(|| b.log_prob.total_cmp(&a.log_prob))
    });
    list.dedup_by_key(|ngram| ngram.tokens);
}

/// Adds to `lower`, whose n-grams have `length` tokens, the prefixes and suffixes of `upper`.
fn add_missing_parts(lower: &mut Vec<Ngram>, upper: &[Ngram], length: usize) -> Result<()> {
    let listed = lower.len();
    for start in [0, 1] {
        let part = |ngram: &Ngram| Ngram::new(&ngram.tokens[start..][..length], f32::NAN, 0.0);
        let mut parts = memory::collect(upper.iter().map(part))?;
        sort_distinct(&mut parts);
        let mut present = lower[..listed].iter().map(|ngram| ngram.tokens).peekable();
        parts.retain(|part| {
            while present.next_if(|tokens| *tokens < part.tokens).is_some() {}
            present.peek() != Some(&part.tokens)
        });
        memory::reserve(lower, parts.len())?;
        lower.append(&mut parts);
    }
    if lower.len() > listed {
        sort_distinct(lower);
    }
    Ok(())
}

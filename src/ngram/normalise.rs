//! Back-off weights that make every context's probabilities sum to one.

use super::backoff::probability;
use super::{BackoffModel, chunks};
use crate::{Result, memory};

/// Single-precision logarithms cannot tell a smaller remainder of one from nothing.
const LEAST_REMAINDER: f64 = 1e-6;

/// The probability of the tokens that a context does not list.
pub(super) struct Remainders {
    /// What its own continuations leave.
    pub own: f64,
    /// What the order below gives those tokens.
    pub lower: f64,
}

impl Remainders {
    /// From each continuation's probability in the context and in the order below, where all
    /// tokens together have `lower_total`.
    pub fn of(continuations: impl Iterator<Item = (f32, f32)>, lower_total: f64) -> Self {
        let (own, lower) = continuations.fold((1.0, lower_total), |left, (own, lower)| {
            (left.0 - f64::from(own), left.1 - f64::from(lower))
        });
        Self { own: own.max(LEAST_REMAINDER), lower: lower.max(LEAST_REMAINDER) }
    }
}

impl BackoffModel {
    /// Recomputes every back-off weight so that each context's probabilities sum to one, even if
    /// the unigrams' do not. A context whose continuations use up everything keeps a millionth.
    pub fn normalise_backoffs(&mut self) -> Result<()> {
        let suffixes = self.complete_suffixes()?;
        self.normalise_with(&suffixes)
    }

    pub(super) fn normalise_with(&mut self, suffixes: &[Vec<u32>]) -> Result<()> {
        for (depth, suffixes) in suffixes.iter().enumerate().skip(1) {
            let (contexts, level) = (&self.levels[depth - 1], &self.levels[depth]);
            let lower_total = self.total_below(depth);
            let lower = chunks::gather(&contexts.log_probs, suffixes)?;
            let mut backoffs = memory::filled(0.0, contexts.tokens.len())?;
            chunks::each_item(&mut backoffs, |context, backoff| {
                let rows = contexts.continuations(context);
                // Exactly 0 tells a search that it can forget this context.
                if rows.is_empty() && (lower_total - 1.0).abs() < 1e-4 {
                    return;
                }
                let pair =
                    |row: usize| (probability(level.log_probs[row]), probability(lower[row]));
                let left = Remainders::of(rows.map(pair), lower_total);
                *backoff = ((left.own / left.lower) as f32).log10();
            });
            self.levels[depth - 1].backoffs = backoffs;
        }
        Ok(())
    }

    /// The sum of a distribution that level `depth` backs off to.
    pub(super) fn total_below(&self, depth: usize) -> f64 {
        let unigrams = self.levels[0].log_probs.iter();
        if depth == 1 { unigrams.map(|&value| f64::from(probability(value))).sum() } else { 1.0 }
    }
}

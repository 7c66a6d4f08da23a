//! From counts to probabilities.

use super::backoff::child_starts;
use super::key::{Counts, Key, Packing};
use super::{BEGIN, BackoffModel, Level, Token, UNKNOWN, chunks};
use crate::{Error, Result, memory};
use std::str::FromStr;

/// How probability is kept back for what the text lacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Smoothing {
    /// Relative frequencies: an unseen n-gram has probability 0.
    None,
    /// Interpolated modified Kneser-Ney, as KenLM's `lmplz` estimates it.
    #[default]
    KneserNey,
}

impl FromStr for Smoothing {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_ascii_lowercase().as_str() {
            "none" => Ok(Self::None),
            "kneser-ney" => Ok(Self::KneserNey),
            _ => Err(Error::invalid("the smoothing must be none or kneser-ney")),
        }
    }
}

/// How many n-grams have each count, up to the last, which stands for all higher ones.
#[derive(Clone, Copy, Default)]
pub(super) struct CountsOfCounts([u64; 6]);

impl CountsOfCounts {
    #[inline]
    pub fn add(&mut self, count: u32) {
        self.0[count.min(5) as usize] += 1;
    }
}

/// What the probabilities of one level come from.
pub(super) struct LevelCounts {
    pub counts: Vec<u32>,
    /// For each context, the counts of its continuations that are left out. Empty if none is.
    pub dropped: Vec<u32>,
    pub discounts: Discounts,
}

/// What is taken from a count of 0, 1, 2, and 3 or more.
#[derive(Clone, Copy)]
pub(super) struct Discounts([f64; 4]);

impl Discounts {
    const NONE: Self = Self([0.0; 4]);
    /// For text too small or too odd to estimate from.
    const FALLBACK: Self = Self([0.0, 0.5, 1.0, 1.5]);

    /// Chen and Goodman's estimate.
    pub fn estimate(times: CountsOfCounts) -> Self {
        let times = times.0.map(|times| times as f64);
        let ratio = times[1] / (times[1] + 2.0 * times[2]);
        let discount = |count: usize| {
            count as f64 - (count + 1) as f64 * ratio * times[count + 1] / times[count]
        };
        let found = [0.0, discount(1), discount(2), discount(3)];
        if found[1..].iter().all(|&discount| discount > 0.0) { Self(found) } else { Self::FALLBACK }
    }

    fn of(self, count: u32) -> f64 {
        self.0[count.min(3) as usize]
    }

    /// The share of probability that a context with these `counts` leaves to the order below, and
    /// the function from a count and that order's probability to the interpolated probability.
    fn interpolation(self, counts: &[u32], dropped: u32) -> (f64, impl Fn(u32, f32) -> f32) {
        let dropped = f64::from(dropped);
        let total = counts.iter().map(|&count| u64::from(count)).sum::<u64>() as f64 + dropped;
        let left = (counts.iter().map(|&count| self.of(count)).sum::<f64>() + dropped) / total;
        let own = move |count| (f64::from(count) - self.of(count)) / total;
        (left, move |count, lower| (own(count) + left * f64::from(lower)) as f32)
    }
}

/// Estimates a model from the counts of its longest n-grams, which are padded with `BEGIN`.
pub(super) fn estimate<K: Key>(
    longest: Counts<K>,
    packing: Packing,
    vocabulary_size: usize,
    smoothing: Smoothing,
) -> Result<BackoffModel> {
    let (model, mut counts) = adjusted_counts(longest, packing, vocabulary_size)?;
    let suffixes = model.suffix_rows()?.expect("text holds the suffixes of its n-grams");
    if smoothing == Smoothing::None {
        restore_raw_counts(&mut counts, &suffixes);
    }
    let level = |counts: Vec<u32>| {
        let mut times = CountsOfCounts::default();
        counts.iter().for_each(|&count| times.add(count));
        let discounts = match smoothing {
            Smoothing::None => Discounts::NONE,
            Smoothing::KneserNey => Discounts::estimate(times),
        };
        LevelCounts { counts, dropped: Vec::new(), discounts }
    };
    smooth(model, counts.into_iter().map(level).collect(), suffixes)
}

/// Gives a trie its probabilities and back-off weights.
pub(super) fn smooth(
    mut model: BackoffModel,
    counts: Vec<LevelCounts>,
    suffixes: Vec<Vec<u32>>,
) -> Result<BackoffModel> {
    // A probability and a back-off weight for each n-gram.
    memory::ensure(model.ngram_count() * 2 * size_of::<f32>())?;
    // `log_probs` holds plain probabilities until the next level has used them.
    for (depth, (level, suffixes)) in counts.into_iter().zip(suffixes).enumerate() {
        model.levels[depth].log_probs = match depth.checked_sub(1) {
            None => unigram_probabilities(&level.counts, level.discounts),
            Some(below) => interpolate(&mut model.levels[below], &level, &suffixes)?,
        };
    }
    for level in &mut model.levels {
        chunks::each_item(&mut level.log_probs, |_, value| *value = value.log10().min(0.0));
    }
    Ok(model)
}

/// The trie without its probabilities, and Kneser-Ney's count for each n-gram: below the highest
/// order that is how many different tokens precede it, unless it begins a sentence.
fn adjusted_counts<K: Key>(
    mut upper: Counts<K>,
    mut packing: Packing,
    vocabulary_size: usize,
) -> Result<(BackoffModel, Vec<Vec<u32>>)> {
    let mut levels = vec![Level::default(); packing.length];
    let mut counts = vec![Vec::new(); packing.length];
    levels[0].tokens = memory::collect(0..vocabulary_size as Token)?;
    for depth in (1..packing.length).rev() {
        let opening = |key: &K| (packing.token(*key, 0), packing.token(*key, 1));
        let padded = upper.keys.partition_point(|key| opening(key) < (BEGIN, BEGIN))
            ..upper.keys.partition_point(|key| opening(key) <= (BEGIN, BEGIN));
        let suffixes = upper.keys.iter().map(|&key| packing.suffix(key));
        let mut lower = Counts::of_sorted(packing.shorter().sorted(suffixes)?)?;
        // Padded n-grams are really shorter ones, and move down with the counts that they have.
        if let Some(&first) = upper.keys[padded.clone()].first() {
            let at = lower.keys.partition_point(|&key| key < packing.suffix(first));
            lower.counts[at..at + padded.len()].copy_from_slice(&upper.counts[padded.clone()]);
        }
        upper.keys.drain(padded.clone());
        upper.counts.drain(padded);

        let prefixes = upper.keys.iter().map(|&key| packing.prefix(key));
        levels[depth - 1].children = if depth == 1 {
            child_starts(levels[0].tokens.iter().map(|&token| K::from(token)), prefixes)?
        } else {
            let is_real = |key: &K| packing.shorter().token(*key, 1) != BEGIN;
            child_starts(lower.keys.iter().copied().filter(is_real), prefixes)?
        };
        levels[depth].tokens =
            memory::collect(upper.keys.iter().map(|&key| packing.token(key, depth)))?;
        counts[depth] = upper.counts;
        (upper, packing) = (lower, packing.shorter());
    }
    counts[0] = memory::filled(0, vocabulary_size)?;
    for (key, count) in upper.keys.into_iter().zip(upper.counts) {
        counts[0][key.low_bits() as usize] = count;
    }
    Ok((BackoffModel { levels }, counts))
}

/// Each n-gram has given its suffix a count of one, and now gives it the rest.
fn restore_raw_counts(counts: &mut [Vec<u32>], suffixes: &[Vec<u32>]) {
    for depth in (1..counts.len()).rev() {
        let (lower, upper) = counts.split_at_mut(depth);
        for (&suffix, count) in suffixes[depth].iter().zip(&upper[0]) {
            lower[depth - 1][suffix as usize] += count - 1;
        }
    }
}

fn unigram_probabilities(counts: &[u32], discounts: Discounts) -> Vec<f32> {
    let is_possible = |token: usize| counts[token] > 0 || token == UNKNOWN as usize;
    let uniform = 1.0 / (0..counts.len()).filter(|&token| is_possible(token)).count() as f32;
    let (_, probability) = discounts.interpolation(counts, 0);
    (0..counts.len())
        .map(|token| if is_possible(token) { probability(counts[token], uniform) } else { 0.0 })
        .collect()
}

/// Sets the back-off weights of `contexts`, and returns the probabilities of their continuations.
fn interpolate(contexts: &mut Level, level: &LevelCounts, suffixes: &[u32]) -> Result<Vec<f32>> {
    let LevelCounts { counts, dropped, discounts } = level;
    let dropped = |context: usize| dropped.get(context).copied().unwrap_or(0);
    let mut backoffs = memory::filled(0.0, contexts.tokens.len())?;
    chunks::each_item(&mut backoffs, |context, backoff| {
        let counts = &counts[contexts.continuations(context)];
        if !counts.is_empty() {
            *backoff = (discounts.interpolation(counts, dropped(context)).0 as f32).log10();
        }
    });
    contexts.backoffs = backoffs;
    let mut values = chunks::gather(&contexts.log_probs, suffixes)?;
    chunks::each_group(&contexts.children, &mut values, |context, values| {
        let counts = &counts[contexts.continuations(context)];
        let (_, probability) = discounts.interpolation(counts, dropped(context));
        for (value, &count) in values.iter_mut().zip(counts) {
            *value = probability(count, *value);
        }
    });
    Ok(values)
}

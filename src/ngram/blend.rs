//! Interpolating a small model into a large, packed one.
//!
//! The result is what [`mix`](super::mix) gives, in a third of the memory: the large model is
//! unpacked once, straight into the result, whose probabilities are then changed a level at a time.

use super::backoff::{ABSENT, probability};
use super::{BackoffModel, Level, PackedModel, Token};
use crate::{Error, Result, memory};

/// A packed model, seen over a vocabulary that may be larger or in another order.
pub struct Renumbered<'a> {
    /// The model.
    pub model: &'a PackedModel,
    /// What each of its tokens becomes. An n-gram with a token that becomes none is left out.
    pub tokens: &'a [Option<Token>],
    /// A log10 probability for each new token, which counts where no old token becomes it.
    pub unigrams: &'a [f32],
}

/// An n-gram's row in the base model and in the other one. Either may be `ABSENT`.
type Origin = [u32; 2];

impl Renumbered<'_> {
    /// The linear interpolation of this model with `other`, which has the share `weight`.
    pub fn blend(&self, other: Option<&BackoffModel>, weight: f32) -> Result<BackoffModel> {
        let mut blended = self.with_ngrams_of(other)?;
        blended.levels.iter_mut().for_each(|level| level.backoffs = Vec::new());
        let other = other.filter(|_| weight > 0.0);
        let total = 1.0 - weight + other.map_or(0.0, |_| weight);
        let shares = [(1.0 - weight) / total, other.map_or(0.0, |_| weight / total)];
        // Rounded as `mix` rounds, so that both give the same bits.
        let sum = f64::from(shares[0]) + f64::from(shares[1]);
        let parts = shares.map(|share| (f64::from(share) / sum) as f32);
        for length in 1..=blended.order() {
            let mut log_probs = memory::with_capacity(blended.levels[length - 1].tokens.len())?;
            blended.for_each_ngram(length, |ngram, log_prob, _| {
                let own = probability(log_prob);
                let others = other.map_or(0.0, |other| probability(backed_off(other, ngram)));
                let mixed = match length {
                    1 => shares[0] * own + shares[1] * others,
                    _ => (shares[0] + shares[1]) * (parts[0] * own + parts[1] * others),
                };
                log_probs.push(mixed.log10().min(0.0));
            });
            blended.levels[length - 1].log_probs = log_probs;
        }
        blended.normalise_backoffs()?;
        Ok(blended)
    }

    /// This model in plain arrays, with `other`'s n-grams added in a way that changes no score.
    fn with_ngrams_of(&self, other: Option<&BackoffModel>) -> Result<BackoffModel> {
        let others = other.map_or(&[][..], |other| &other.levels);
        let order = self.model.order().max(others.len());
        let (unigrams, mut origins) = self.first_level()?;
        let mut merged = BackoffModel { levels: vec![unigrams] };
        let mut continuations: Vec<(Token, Origin)> = Vec::new();
        for depth in 1..order {
            let most = self.model.counts().nth(depth).unwrap_or(0)
                + others.get(depth).map_or(0, |level| level.tokens.len());
            let is_last = depth + 1 == order;
            let mut level = Level::with_capacity(most, 0)?;
            let mut next_origins = memory::with_capacity(if is_last { 0 } else { most })?;
            let contexts = &mut merged.levels[depth - 1];
            contexts.backoffs = memory::with_capacity(origins.len())?;
            contexts.children = memory::with_capacity(origins.len() + 1)?;
            contexts.children.push(0);
            for origin in origins {
                let backoff = self.continuations(others, depth, origin, &mut continuations)?;
                if level.tokens.len() + continuations.len() > most {
                    return Err(Error::corrupt("an n-gram's continuations"));
                }
                for &(token, origin) in &continuations {
                    level.tokens.push(token);
                    level.log_probs.push(match origin[0] {
                        ABSENT => f32::NAN,
                        row => self.model.ngram(depth, row).1,
                    });
                    next_origins.extend((!is_last).then_some(origin));
                }
                contexts.backoffs.push(backoff);
                contexts.children.push(level.tokens.len() as u32);
            }
            origins = next_origins;
            merged.levels.push(level);
            back_off_where_unknown(&mut merged)?;
        }
        merged.complete_suffixes()?;
        Ok(merged)
    }

    fn first_level(&self) -> Result<(Level, Vec<Origin>)> {
        let tokens = memory::collect(0..self.unigrams.len() as Token)?;
        let mut log_probs = memory::collect(self.unigrams.iter().copied())?;
        let mut origins = memory::collect(tokens.iter().map(|&token| [ABSENT, token]))?;
        for (old, new) in (0..).zip(self.tokens).filter_map(|(old, new)| Some((old, (*new)?))) {
            log_probs[new as usize] = self.model.unigram(old);
            origins[new as usize][0] = old;
        }
        Ok((Level { tokens, log_probs, ..Level::default() }, origins))
    }

    /// Sets `found` to the n-grams at `depth` that continue `context` in either model, in order.
    /// Returns the context's back-off weight in this model.
    fn continuations(
        &self,
        others: &[Level],
        depth: usize,
        context: Origin,
        found: &mut Vec<(Token, Origin)>,
    ) -> Result<f32> {
        found.clear();
        let (rows, backoff) = self.model.context(depth - 1, context[0]);
        for row in rows {
            let token = self.tokens.get(self.model.ngram(depth, row).0 as usize);
            if let Some(token) = *token.ok_or_else(|| Error::corrupt("an n-gram's token"))? {
                memory::push(found, (token, [row, ABSENT]))?;
            }
        }
        if let Some(level) = others.get(depth).filter(|_| context[1] != ABSENT) {
            for row in others[depth - 1].continuations(context[1] as usize) {
                memory::push(found, (level.tokens[row], [ABSENT, row as u32]))?;
            }
        }
        found.sort_unstable();
        found.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            earlier.1[1] = if is_same { later.1[1] } else { earlier.1[1] };
            is_same
        });
        Ok(backoff)
    }
}

/// Gives each of the longest n-grams that has no probability yet the one that backing off would.
fn back_off_where_unknown(model: &mut BackoffModel) -> Result<()> {
    let depth = model.order() - 1;
    let unknown = model.levels[depth].log_probs.iter().filter(|value| value.is_nan()).count();
    let mut found = memory::with_capacity(unknown)?;
    model.for_each_ngram(depth + 1, |ngram, log_prob, _| {
        if log_prob.is_nan() {
            found.push(backed_off(model, &ngram[1..]) + backoff(model, &ngram[..depth]));
        }
    });
    let unknown = model.levels[depth].log_probs.iter_mut().filter(|value| value.is_nan());
    unknown.zip(found).for_each(|(value, found)| *value = found);
    Ok(())
}

/// [`BackoffModel::log_prob`], summed from the shortest context up, as `mix` sums it.
fn backed_off(model: &BackoffModel, ngram: &[Token]) -> f32 {
    let Some((_, context)) = ngram.split_last() else { return f32::NEG_INFINITY };
    match model.find(ngram) {
        Some(row) => model.levels[context.len()].log_probs[row],
        None => backed_off(model, &ngram[1..]) + backoff(model, context),
    }
}

fn backoff(model: &BackoffModel, context: &[Token]) -> f32 {
    let weight = |row| model.levels[context.len() - 1].backoffs.get(row).copied();
    model.find(context).and_then(weight).unwrap_or(0.0)
}

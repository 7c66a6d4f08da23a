//! Interpolating several models into one.

use super::backoff::{ABSENT, probability};
use super::union::union;
use super::{BEGIN, BackoffModel, Level, chunks};
use crate::{Result, memory};

/// The log10 weight of a component that finds a history impossible: nothing beside any other
/// weight, but enough to share by when all are like it.
const LEAST_LOG_WEIGHT: f32 = -250.0;
/// The most that an n-gram takes in [`Average`]s and [`Scores`] at once, and what it takes beside
/// that if it can be a context.
const NGRAM_BYTES: usize = 8;
const CONTEXT_BYTES: usize = 24;

/// One model with the n-grams of all `components`, each with its interpolated probability.
///
/// The components may differ in order. After history `h`, a component's share is proportional to
/// its weight times `P(h)` to the `history_power`: 0 is linear interpolation, and 1 is Bayesian.
/// A component of order 1 keeps its plain share after every history, and one of weight 0 is left
/// out.
///
/// # Panics
/// Unless the components have one vocabulary size, and one of them has a positive weight.
pub fn mix(components: &[(&BackoffModel, f32)], history_power: f32) -> Result<BackoffModel> {
    let components: Vec<_> = components.iter().filter(|(_, weight)| *weight > 0.0).collect();
    let models: Vec<_> = components.iter().map(|(model, _)| *model).collect();
    let size = models.first().expect("there is something to mix").vocabulary_size();
    assert!(models.iter().all(|model| model.vocabulary_size() == size));
    let mut mixed = union(&models)?;
    for level in &mut mixed.levels {
        level.log_probs = memory::filled(0.0, level.tokens.len())?;
    }
    let suffixes = mixed.complete_suffixes()?;
    let contexts: usize = mixed.levels.iter().map(|level| level.children.len()).sum();
    memory::ensure(mixed.ngram_count() * NGRAM_BYTES + (contexts + size) * CONTEXT_BYTES)?;

    let total_weight: f32 = components.iter().map(|(_, weight)| weight).sum();
    let mut averages: Vec<_> = mixed.levels.windows(2).map(Average::new).collect::<Result<_>>()?;
    let (mut unigrams, mut fixed, mut varying_share) = (vec![0.0; size], vec![0.0; size], 0.0);
    for &(model, weight) in components {
        let share = weight / total_weight;
        let add_unigrams = |sums: &mut [f32]| {
            let terms = sums.iter_mut().zip(&model.levels[0].log_probs);
            terms.for_each(|(sum, &log_prob)| *sum += share * probability(log_prob));
        };
        add_unigrams(&mut unigrams);
        if model.order() == 1 {
            add_unigrams(&mut fixed);
            continue;
        }
        varying_share += share;
        let mut contexts = Scores::of_unigrams(model);
        for (depth, average) in (1..).zip(&mut averages) {
            let levels = &mixed.levels[depth - 1..];
            let scores = contexts.extend(model, depth, levels, &suffixes[depth])?;
            average.add(&levels[0], &contexts.chains, &scores.log_probs, share, history_power)?;
            contexts = scores;
        }
    }

    let logarithm = |probability: f32| probability.log10().min(0.0);
    mixed.levels[0].log_probs = unigrams.into_iter().map(logarithm).collect();
    for (level, mut average) in mixed.levels[1..].iter_mut().zip(averages) {
        chunks::each_item(&mut average.probabilities, |row, value| {
            *value = logarithm(varying_share * *value + fixed[level.tokens[row] as usize]);
        });
        level.log_probs = average.probabilities;
    }
    mixed.normalise_with(&suffixes)?;
    Ok(mixed)
}

/// What one component makes of each n-gram in one level of the mixture.
struct Scores {
    log_probs: Vec<f32>,
    /// The log probability of the whole n-gram as a history. Empty at the highest order.
    chains: Vec<f32>,
    /// The n-gram's row in the component, or `ABSENT`. Empty at the highest order.
    rows: Vec<u32>,
}

impl Scores {
    fn of_unigrams(component: &BackoffModel) -> Self {
        let Level { tokens, log_probs, .. } = &component.levels[0];
        let mut chains = log_probs.clone();
        chains[BEGIN as usize] = 0.0;
        Self { log_probs: log_probs.clone(), chains, rows: tokens.clone() }
    }

    /// The scores of level `depth`, from these of the level below, with which `levels` begin.
    fn extend(
        &self,
        component: &BackoffModel,
        depth: usize,
        levels: &[Level],
        suffixes: &[u32],
    ) -> Result<Self> {
        let (contexts, level) = (&levels[0], &levels[1]);
        // A context's back-off weight, and the component's row for each continuation in turn.
        let own_context = |context: usize| {
            let own = component.levels.get(depth).filter(|_| self.rows[context] != ABSENT)?;
            let (row, own_contexts) = (self.rows[context] as usize, &component.levels[depth - 1]);
            let mut rows = own_contexts.continuations(row).peekable();
            let tokens = level.tokens[contexts.continuations(context)].iter();
            let rows = tokens.map(move |&token| rows.next_if(|&row| own.tokens[row] == token));
            Some((own_contexts.backoffs[row], rows))
        };
        let mut log_probs = chunks::gather(&self.log_probs, suffixes)?;
        chunks::each_group(&contexts.children, &mut log_probs, |context, values| {
            let Some((backoff, rows)) = own_context(context) else { return };
            for (value, row) in values.iter_mut().zip(rows) {
                *value = row.map_or(*value + backoff, |row| component.levels[depth].log_probs[row]);
            }
        });
        if levels.len() == 2 {
            return Ok(Self { log_probs, chains: Vec::new(), rows: Vec::new() });
        }
        let rows = chunks::per_continuation(contexts, |context, found| {
            found.fill(ABSENT);
            let Some((_, rows)) = own_context(context) else { return };
            for (found, row) in found.iter_mut().zip(rows) {
                *found = row.map_or(ABSENT, |row| row as u32);
            }
        })?;
        Ok(Self { chains: contexts.extend_chains(&self.chains, &log_probs)?, log_probs, rows })
    }
}

/// One level's weighted average over the components added so far.
struct Average {
    probabilities: Vec<f32>,
    /// For each context, the sum of the weights.
    weights: Vec<f64>,
}

impl Average {
    fn new(levels: &[Level]) -> Result<Self> {
        let (contexts, ngrams) = (levels[0].tokens.len(), levels[1].tokens.len());
        Ok(Self {
            probabilities: memory::filled(0.0, ngrams)?,
            weights: memory::filled(0.0, contexts)?,
        })
    }

    fn add(
        &mut self,
        contexts: &Level,
        chains: &[f32],
        log_probs: &[f32],
        share: f32,
        power: f32,
    ) -> Result<()> {
        let weight = |context: usize| {
            let exponent =
                if power == 0.0 { 0.0 } else { (chains[context] * power).max(LEAST_LOG_WEIGHT) };
            f64::from(share) * (f64::from(exponent) * std::f64::consts::LOG2_10).exp2()
        };
        let mut weights = memory::filled(0.0, self.weights.len())?;
        chunks::each_item(&mut weights, |context, value| *value = weight(context));
        chunks::each_group(&contexts.children, &mut self.probabilities, |context, averages| {
            let (old, new) = (self.weights[context], weights[context]);
            let (old, new) = ((old / (old + new)) as f32, (new / (old + new)) as f32);
            let log_probs = &log_probs[contexts.continuations(context)];
            for (average, &log_prob) in averages.iter_mut().zip(log_probs) {
                *average = old * *average + new * probability(log_prob);
            }
        });
        self.weights.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight);
        Ok(())
    }
}

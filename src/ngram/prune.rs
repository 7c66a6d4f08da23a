//! Stolcke's pruning: dropping the n-grams whose loss changes the model least.

use super::backoff::probability;
use super::normalise::Remainders;
use super::{BEGIN, BackoffModel, END, Level, chunks};
use crate::{Result, memory};

/// The most that an n-gram takes while it is ranked: its loss twice, and its history's probability.
const WORKING_BYTES: usize = 4 * size_of::<f32>();

/// The model with all its unigrams and at most `max_ngrams` longer n-grams, chosen by relative
/// entropy. An n-gram that stays keeps its prefix and its suffix.
///
/// `unigram_weights` gives each token's log10 frequency, `BEGIN`'s too, for judging how often a
/// history occurs. Without it the model's unigrams are used, which under Kneser-Ney underrate
/// words that follow few others.
pub fn prune(
    model: &BackoffModel,
    max_ngrams: usize,
    unigram_weights: Option<&[f32]>,
) -> Result<BackoffModel> {
    let Some(suffixes) = model.suffix_rows()? else {
        memory::ensure(model.ngram_count() * WORKING_BYTES)?;
        let mut completed = model.clone();
        completed.complete_suffixes()?;
        return prune(&completed, max_ngrams, unigram_weights);
    };
    memory::ensure(model.ngram_count() * WORKING_BYTES)?;
    let mut losses = losses(model, &suffixes, unigram_weights)?;
    protect_parts(model, suffixes, &mut losses);
    let mut pruned = retain(model, &choose(losses, max_ngrams)?)?;
    pruned.normalise_backoffs()?;
    Ok(pruned)
}

/// For each level above the first, the relative entropy that dropping each n-gram alone would add.
fn losses(
    model: &BackoffModel,
    suffixes: &[Vec<u32>],
    weights: Option<&[f32]>,
) -> Result<Vec<Vec<f32>>> {
    let mut histories = weights.unwrap_or(&model.levels[0].log_probs).to_vec();
    if weights.is_none() {
        // As many sentences begin as end.
        histories[BEGIN as usize] = histories[END as usize];
    }
    let mut losses = vec![Vec::new()];
    for (depth, suffixes) in suffixes.iter().enumerate().skip(1) {
        let (contexts, level) = (&model.levels[depth - 1], &model.levels[depth]);
        let lower_total = model.total_below(depth);
        // Each value is its n-gram's lower-order log probability until it becomes the loss.
        let mut values = chunks::gather(&contexts.log_probs, suffixes)?;
        chunks::each_group(&contexts.children, &mut values, |context, values| {
            let log_probs = &level.log_probs[contexts.continuations(context)];
            let pairs = log_probs.iter().zip(&*values);
            let pairs = pairs.map(|(&own, &lower)| (probability(own), probability(lower)));
            let left = Remainders::of(pairs, lower_total);
            let history = f64::from(probability(histories[context]));
            let old_backoff = (left.own / left.lower).ln();
            for (value, &log_prob) in values.iter_mut().zip(log_probs) {
                let (own, lower) =
                    (f64::from(probability(log_prob)), f64::from(probability(*value)));
                let new_backoff = ((left.own + own) / (left.lower + lower)).ln();
                let gain = f64::from(log_prob - *value) * std::f64::consts::LN_10;
                let loss = own * (gain - new_backoff) + left.own * (old_backoff - new_backoff);
                // `max` also turns what is not a number, from impossible n-grams, into 0.
                *value = ((history * loss) as f32).max(0.0).abs();
            }
        });
        losses.push(values);
        if depth + 1 < model.order() {
            histories = contexts.extend_chains(&histories, &level.log_probs)?;
        }
    }
    Ok(losses)
}

/// Makes each n-gram as costly to drop as any that it is the prefix or the suffix of.
fn protect_parts(model: &BackoffModel, suffixes: Vec<Vec<u32>>, losses: &mut [Vec<f32>]) {
    for depth in (2..model.order()).rev() {
        let (lower, upper) = losses.split_at_mut(depth);
        let (lower, upper) = (&mut lower[depth - 1], &upper[0]);
        chunks::each_item(lower, |context, loss| {
            let longer = &upper[model.levels[depth - 1].continuations(context)];
            *loss = longer.iter().copied().fold(*loss, f32::max);
        });
        for (&suffix, &loss) in suffixes[depth].iter().zip(upper) {
            lower[suffix as usize] = lower[suffix as usize].max(loss);
        }
    }
}

/// Marks the `count` greatest losses. Ties go to shorter n-grams, so parts are never left out.
fn choose(losses: Vec<Vec<f32>>, count: usize) -> Result<Vec<Vec<bool>>> {
    let mut ranked = memory::with_capacity(losses.iter().map(Vec::len).sum())?;
    losses.iter().for_each(|level| ranked.extend_from_slice(level));
    let (mut threshold, mut ties) = (f32::NEG_INFINITY, 0);
    if count < ranked.len() {
        let (kept, first_dropped, _) = ranked.select_nth_unstable_by(count, |a, b| b.total_cmp(a));
        threshold = *first_dropped;
        ties = kept.iter().filter(|&&loss| loss == threshold).count();
    }
    drop(ranked);
    let mut keeps = |loss: f32| {
        let wins_tie = loss == threshold && ties > 0;
        ties -= usize::from(wins_tie);
        wins_tie || loss > threshold
    };
    losses.into_iter().map(|level| memory::collect(level.into_iter().map(&mut keeps))).collect()
}

fn retain(model: &BackoffModel, kept: &[Vec<bool>]) -> Result<BackoffModel> {
    let level = |(depth, level): (usize, &Level)| {
        let rows = (0..level.tokens.len()).filter(|&row| depth == 0 || kept[depth][row]);
        let count = rows.clone().count();
        let mut retained = Level::with_capacity(count, kept.get(depth + 1).map_or(0, |_| count))?;
        let mut continuations = 0;
        retained.children.extend(kept.get(depth + 1).map(|_| 0));
        for row in rows {
            retained.tokens.push(level.tokens[row]);
            retained.log_probs.push(level.log_probs[row]);
            if let Some(longer) = kept.get(depth + 1) {
                continuations += longer[level.continuations(row)].iter().filter(|&&is| is).count();
                retained.children.push(continuations as u32);
                retained.backoffs.push(0.0);
            }
        }
        Ok(retained)
    };
    Ok(BackoffModel { levels: model.levels.iter().enumerate().map(level).collect::<Result<_>>()? })
}

//! Interpolating several models into one.

use super::backoff::{probability, seek};
use super::{BEGIN, BackoffModel, Level, MAX_ORDER, Token, parallel};
use std::ops::Range;

/// One model with the n-grams of all `components`, each with its interpolated probability.
///
/// The components may differ in order. After history `h`, a component's share is proportional to
/// its weight times `P(h)` to the `history_power`: 0 is linear interpolation, and 1 is Bayesian.
/// A component of order 1 keeps its plain share after every history.
///
/// # Panics
/// Unless the components have one vocabulary size and weights whose sum is positive.
pub fn mix(components: &[(&BackoffModel, f32)], history_power: f32) -> BackoffModel {
    let total_weight: f32 = components.iter().map(|(_, weight)| weight).sum();
    assert!(total_weight > 0.0, "nothing to mix");
    let size = components[0].0.vocabulary_size();
    assert!(components.iter().all(|(model, _)| model.vocabulary_size() == size));
    let order = components.iter().map(|(model, _)| model.order()).fold(1, usize::max);
    let roots: Vec<_> = components
        .iter()
        .map(|&(model, weight)| View::root(model, weight / total_weight))
        .collect();

    let mut parts: Vec<_> = split_vocabulary(components, size)
        .map(|first_tokens| (first_tokens, vec![Level::default(); order]))
        .collect();
    parallel::run(parts.iter_mut().collect(), |(first_tokens, levels)| {
        let mut views = vec![roots.clone(); order];
        views[0].iter_mut().for_each(|view| view.ranges[0] = first_tokens.clone());
        mix_continuations(0, &mut views, levels, history_power);
    });

    let mut model = BackoffModel { levels: vec![Level::default(); order] };
    model.levels[..order - 1].iter_mut().for_each(|level| level.children.push(0));
    for (_, part) in parts {
        for (level, part) in model.levels.iter_mut().zip(part) {
            let base = level.children.last().copied().unwrap_or(0);
            level.children.extend(part.children.iter().map(|end| base + end));
            level.backoffs.resize(level.children.len().saturating_sub(1), 0.0);
            level.tokens.extend(part.tokens);
            level.log_probs.extend(part.log_probs);
        }
    }
    model.normalise_backoffs();
    model
}

/// Ranges of first tokens that each make a job.
fn split_vocabulary(
    components: &[(&BackoffModel, f32)],
    size: usize,
) -> impl Iterator<Item = Range<usize>> {
    let work_before = |token: usize| -> usize {
        let bigrams =
            components.iter().filter_map(|(model, _)| model.levels[0].children.get(token));
        bigrams.map(|&start| start as usize).sum()
    };
    let mut start = 0;
    (1..=size).filter_map(move |end| {
        let is_full = end == size || work_before(end) - work_before(start) >= parallel::JOB_SIZE;
        is_full.then(|| std::mem::replace(&mut start, end)..end)
    })
}

/// A history as one component sees it. Its continuations are asked for in rising order.
#[derive(Clone)]
struct View<'a> {
    levels: &'a [Level],
    plain_share: f32,
    share: f32,
    history_log_prob: f32,
    /// By length, the continuations of each suffix of the history that are not yet passed.
    ranges: [Range<usize>; MAX_ORDER],
    backoffs: [f32; MAX_ORDER],
    /// The length of the longest suffix that the component has.
    known: usize,
}

impl<'a> View<'a> {
    fn root(model: &'a BackoffModel, share: f32) -> Self {
        Self {
            levels: &model.levels,
            plain_share: share,
            share,
            history_log_prob: 0.0,
            ranges: Default::default(),
            backoffs: [0.0; MAX_ORDER],
            known: 0,
        }
    }

    /// The next token that continues the whole history, which has `length` tokens.
    fn next_token(&self, length: usize) -> Option<Token> {
        let range = &self.ranges[length];
        (self.known == length && !range.is_empty()).then(|| self.levels[length].tokens[range.start])
    }

    fn log_prob(&mut self, token: Token) -> f32 {
        let mut backoff = 0.0;
        for length in (1..=self.known).rev() {
            let level = &self.levels[length];
            if let Some(row) = seek(&level.tokens, &mut self.ranges[length], token) {
                return backoff + level.log_probs[row];
            }
            backoff += self.backoffs[length];
        }
        backoff + self.levels[0].log_probs[token as usize]
    }

    /// Like `log_prob`, and makes `longer` the view of the history followed by `token`.
    fn extend(&mut self, token: Token, longer: &mut Self) -> f32 {
        let mut log_prob = 0.0;
        longer.known = 0;
        for (length, level) in self.levels[..=self.known].iter().enumerate() {
            let row = if length == 0 {
                self.ranges[0].start = token as usize + 1;
                Some(token as usize)
            } else {
                seek(&level.tokens, &mut self.ranges[length], token)
            };
            log_prob = row.map_or(log_prob + self.backoffs[length], |row| level.log_probs[row]);
            if length + 1 < self.levels.len() {
                longer.ranges[length + 1] = row.map_or(0..0, |row| level.continuations(row));
                longer.backoffs[length + 1] = row.map_or(0.0, |row| level.backoffs[row]);
                longer.known = if row.is_some() { length + 1 } else { longer.known };
            }
        }
        longer.history_log_prob = self.history_log_prob + log_prob;
        log_prob
    }
}

/// Appends the continuations of a history of `length` tokens to `levels[0]`, and theirs to the
/// levels after it. `views[0]` is that history, and the rest is room for longer ones.
fn mix_continuations(length: usize, views: &mut [Vec<View>], levels: &mut [Level], power: f32) {
    let ([views, longer_views @ ..], [level, longer_levels @ ..]) = (views, levels) else { return };
    if length > 0 && power != 0.0 && views.iter().any(|view| view.next_token(length).is_some()) {
        share_by_history(views, power);
    }
    while let Some(token) = views.iter().filter_map(|view| view.next_token(length)).min() {
        let mut mixed = 0.0;
        if let Some(longer) = longer_views.first_mut() {
            for (view, longer) in views.iter_mut().zip(longer) {
                mixed += view.share * probability(view.extend(token, longer));
                if length == 0 && token == BEGIN {
                    longer.history_log_prob = 0.0;
                }
            }
            mix_continuations(length + 1, longer_views, longer_levels, power);
            level.children.push(longer_levels[0].tokens.len() as u32);
        } else {
            for view in views.iter_mut() {
                mixed += view.share * probability(view.log_prob(token));
                view.ranges[0].start = token as usize + 1;
            }
        }
        level.tokens.push(token);
        level.log_probs.push(mixed.log10().min(0.0));
    }
}

fn share_by_history(views: &mut [View], power: f32) {
    let competes = |view: &&mut View| view.levels.len() > 1 && view.plain_share > 0.0;
    let histories = views.iter_mut().filter(competes).map(|view| view.history_log_prob);
    let best = histories.fold(f32::NEG_INFINITY, f32::max);
    let (mut available, mut claimed) = (0.0, 0.0);
    for view in views.iter_mut().filter(competes) {
        let relative = if best.is_finite() { view.history_log_prob - best } else { 0.0 };
        view.share = view.plain_share * probability(relative * power);
        available += view.plain_share;
        claimed += view.share;
    }
    views.iter_mut().filter(competes).for_each(|view| view.share *= available / claimed);
}

//! The trie of the n-grams that any of several models has.

use super::{BackoffModel, Level, chunks};
use crate::{Result, memory, parallel};
use std::ops::Range;

/// Each thread gets this many jobs before their results are joined. The allocator keeps what small
/// vectors have taken, so they must not all exist at once.
const JOBS_PER_WAVE: usize = 4;

/// The n-grams of all `models`, which share a vocabulary. The weights are left empty.
pub(super) fn union(models: &[&BackoffModel]) -> Result<BackoffModel> {
    let order = models.iter().map(|model| model.order()).fold(1, usize::max);
    let empty = vec![Level::default(); order];
    let mut levels = empty.clone();
    levels[..order - 1].iter_mut().for_each(|level| level.children.push(0));
    let ranges = Vec::from_iter(split_vocabulary(models));
    for wave in ranges.chunks(JOBS_PER_WAVE * parallel::threads()) {
        // A token and a link for each n-gram, in vectors that double as they grow.
        let first_tokens = wave[0].start..wave[wave.len() - 1].end;
        let most: usize = models.iter().map(|model| count_from(model, first_tokens.clone())).sum();
        memory::ensure(most * 4 * size_of::<u32>())?;
        let parts = parallel::map(wave, |first_tokens| {
            let (mut sources, mut part) = (vec![Vec::new(); order], empty.clone());
            sources[0].extend(models.iter().map(|model| (&model.levels[..], first_tokens.clone())));
            merge(&mut sources, &mut part);
            part
        });
        for part in parts {
            for (level, part) in levels.iter_mut().zip(part) {
                let base = level.children.last().copied().unwrap_or(0);
                memory::reserve(&mut level.children, part.children.len())?;
                memory::reserve(&mut level.tokens, part.tokens.len())?;
                level.children.extend(part.children.iter().map(|end| base + end));
                level.tokens.extend(part.tokens);
            }
        }
    }
    Ok(BackoffModel { levels })
}

/// How many n-grams begin with some tokens.
fn count_from(model: &BackoffModel, mut rows: Range<usize>) -> usize {
    let count = |level: &Level| {
        let start = |row: usize| level.children.get(row).map_or(0, |&start| start as usize);
        let next_rows = start(rows.start)..start(rows.end);
        std::mem::replace(&mut rows, next_rows).len()
    };
    model.levels.iter().map(count).sum()
}

/// Ranges of first tokens that each make a job.
fn split_vocabulary(models: &[&BackoffModel]) -> impl Iterator<Item = Range<usize>> {
    let size = models[0].vocabulary_size();
    let work_before = |token: usize| -> usize {
        let bigrams = models.iter().filter_map(|model| model.levels[0].children.get(token));
        bigrams.map(|&start| start as usize).sum()
    };
    let mut start = 0;
    (1..=size).filter_map(move |end| {
        let is_full = end == size || work_before(end) - work_before(start) >= chunks::JOB_SIZE;
        is_full.then(|| std::mem::replace(&mut start, end)..end)
    })
}

/// A model's levels from some depth on, and the rows of the first that are still to be merged.
type Source<'a> = (&'a [Level], Range<usize>);

/// Appends the rows of `sources[0]` to `levels[0]`, and their continuations to the later levels.
/// The rest of `sources` is room to work in.
fn merge(sources: &mut [Vec<Source>], levels: &mut [Level]) {
    let ([sources, deeper_sources @ ..], [level, deeper_levels @ ..]) = (sources, levels) else {
        return;
    };
    let head = |(levels, rows): &Source| levels[0].tokens[rows.start];
    while let Some(token) = sources.iter().map(head).min() {
        level.tokens.push(token);
        sources.retain_mut(|source| {
            if head(source) == token {
                if let [level, deeper @ ..] = source.0
                    && !deeper.is_empty()
                    && let rows = level.continuations(source.1.start)
                    && !rows.is_empty()
                {
                    deeper_sources[0].push((deeper, rows));
                }
                source.1.start += 1;
            }
            !source.1.is_empty()
        });
        if !deeper_levels.is_empty() {
            merge(deeper_sources, deeper_levels);
            level.children.push(deeper_levels[0].tokens.len() as u32);
        }
    }
}

//! Dividing a level's rows into jobs for all cores.

use super::Level;
use crate::{Result, memory, parallel};

/// About how many n-grams make a job that is worth a thread's while.
pub(super) const JOB_SIZE: usize = 1 << 16;

/// Visits each item with its index.
pub(super) fn each_item<T: Send>(items: &mut [T], visit: impl Fn(usize, &mut T) + Sync) {
    parallel::for_each(items.chunks_mut(JOB_SIZE).enumerate(), |(number, chunk)| {
        for (index, item) in (number * JOB_SIZE..).zip(chunk) {
            visit(index, item);
        }
    });
}

/// Visits each non-empty group `items[starts[i]..starts[i + 1]]` with its `i`.
pub(super) fn each_group<T: Send>(
    starts: &[u32],
    mut items: &mut [T],
    visit: impl Fn(usize, &mut [T]) + Sync,
) {
    let mut jobs = Vec::new();
    let mut first = 0;
    while !items.is_empty() {
        let size = |end: u32| (end - starts[first]) as usize;
        let count = starts[first..].partition_point(|&end| size(end) < JOB_SIZE);
        let end = (first + count).min(starts.len() - 1);
        let (chunk, rest) = items.split_at_mut(size(starts[end]));
        jobs.push((first..end, chunk));
        (first, items) = (end, rest);
    }
    parallel::for_each(jobs, |(groups, chunk)| {
        let base = starts[groups.start];
        for group in groups.filter(|&group| starts[group] < starts[group + 1]) {
            let range = (starts[group] - base) as usize..(starts[group + 1] - base) as usize;
            visit(group, &mut chunk[range]);
        }
    });
}

/// A value for each continuation of `contexts`, which `fill` sets a context at a time.
pub(super) fn per_continuation<T: Copy + Default + Send>(
    contexts: &Level,
    fill: impl Fn(usize, &mut [T]) + Sync,
) -> Result<Vec<T>> {
    let mut values =
        memory::filled(T::default(), contexts.children.last().map_or(0, |&end| end as usize))?;
    each_group(&contexts.children, &mut values, fill);
    Ok(values)
}

/// The `values` at `rows`. In a loop of their own, the cache misses overlap.
pub(super) fn gather(values: &[f32], rows: &[u32]) -> Result<Vec<f32>> {
    let mut gathered = memory::filled(0.0, rows.len())?;
    each_item(&mut gathered, |index, value| *value = values[rows[index] as usize]);
    Ok(gathered)
}

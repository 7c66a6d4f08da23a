//! Spreading independent pieces of work over the cores. Results never depend on how many there are.

use super::Level;
use std::sync::Mutex;
use std::thread;

/// About how many n-grams make a job that is worth a thread's while.
pub(super) const JOB_SIZE: usize = 1 << 16;

/// Does every job, on this thread and as many others as are useful and can be had.
pub(crate) fn run<Job: Send>(jobs: Vec<Job>, work: impl Fn(Job) + Sync) {
    let threads = match jobs.len() {
        0 | 1 => 1,
        count => thread::available_parallelism().map_or(1, usize::from).min(count),
    };
    let queue = Mutex::new(jobs.into_iter());
    let next = || queue.lock().ok()?.next();
    let drain = || std::iter::from_fn(next).for_each(&work);
    thread::scope(|scope| {
        for _ in 1..threads {
            // A thread that cannot start leaves its share to the others.
            let _ = thread::Builder::new().spawn_scoped(scope, drain);
        }
        drain();
    });
}

/// Visits each item with its index.
pub(super) fn each_item<T: Send>(items: &mut [T], visit: impl Fn(usize, &mut T) + Sync) {
    run(items.chunks_mut(JOB_SIZE).enumerate().collect(), |(number, chunk)| {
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
    run(jobs, |(groups, chunk)| {
        let base = starts[groups.start];
        for group in groups.filter(|&group| starts[group] < starts[group + 1]) {
            let range = (starts[group] - base) as usize..(starts[group + 1] - base) as usize;
            visit(group, &mut chunk[range]);
        }
    });
}

/// A value for each continuation of `contexts`, which `fill` sets a context at a time.
pub(super) fn per_continuation<T: Clone + Default + Send>(
    contexts: &Level,
    fill: impl Fn(usize, &mut [T]) + Sync,
) -> Vec<T> {
    let mut values = vec![T::default(); contexts.children.last().map_or(0, |&end| end as usize)];
    each_group(&contexts.children, &mut values, fill);
    values
}

/// The `values` at `rows`. In a loop of their own, the cache misses overlap.
pub(super) fn gather(values: &[f32], rows: &[u32]) -> Vec<f32> {
    let mut gathered = vec![0.0; rows.len()];
    each_item(&mut gathered, |index, value| *value = values[rows[index] as usize]);
    gathered
}

//! Count cut-offs: which n-grams to leave out, so that the rest can be mixed and pruned in memory.

use super::MAX_ORDER;

/// Counts from this up are not told apart.
const MAX_COUNT: usize = 1 << 10;
/// The most that an n-gram takes from its estimation to its pruning: one of the highest order, and
/// one that can also be a context.
const LONGEST_BYTES: usize = 40;
const CONTEXT_BYTES: usize = 72;
/// A token's row among the unigrams of one model, and its count while they are estimated.
const UNIGRAM_BYTES: usize = 24;

/// What a model takes while it is mixed and pruned, from the number of its n-grams of each length.
pub fn mixing_bytes(sizes: impl ExactSizeIterator<Item = usize>) -> usize {
    let order = sizes.len();
    let bytes = (1..).zip(sizes).map(|(length, size)| size.saturating_mul(bytes(length, order)));
    bytes.fold(0, usize::saturating_add)
}

fn bytes(length: usize, order: usize) -> usize {
    match length {
        1 => UNIGRAM_BYTES,
        _ if length == order => LONGEST_BYTES,
        _ => CONTEXT_BYTES,
    }
}

/// The least count that an n-gram of each length needs, and how many n-grams that leaves.
///
/// It never falls with the length, so an n-gram that stays keeps its prefix and its suffix.
#[derive(Clone)]
pub struct Cutoff {
    least_counts: [u32; MAX_ORDER],
    /// For each length, how many n-grams have each count. Those that are cut off count as none.
    times: Vec<Vec<usize>>,
    vocabulary_size: usize,
    /// How many tokens the text has.
    total: u64,
}

impl Cutoff {
    /// One that keeps every n-gram.
    pub(super) fn new(order: usize, vocabulary_size: usize) -> Self {
        let times = vec![vec![0; MAX_COUNT + 1]; order];
        Self { least_counts: [1; MAX_ORDER], times, vocabulary_size, total: 0 }
    }

    #[inline]
    pub(super) fn add_ngram(&mut self, length: usize, count: u32) {
        self.times[length - 1][MAX_COUNT.min(count as usize)] += 1;
        self.total += if length == 1 { count.into() } else { 0 };
    }

    pub(super) fn least_count(&self, length: usize) -> u32 {
        self.least_counts[length - 1]
    }

    /// The least count that the longest n-grams need; 1 if none is left out.
    pub fn highest(&self) -> u32 {
        self.least_count(self.times.len())
    }

    /// How many n-grams of each length stay.
    pub fn sizes(&self) -> impl ExactSizeIterator<Item = usize> {
        let size = |(depth, times): (usize, &Vec<usize>)| match depth {
            0 => self.vocabulary_size,
            _ => times.iter().sum(),
        };
        self.times.iter().enumerate().map(size)
    }

    /// The length whose least count rises next: the longest of those that have the lowest.
    fn next_length(&self) -> Option<usize> {
        let length = (2..=self.times.len()).rev().min_by_key(|&length| self.least_count(length));
        length.filter(|&length| (self.least_count(length) as usize) < MAX_COUNT)
    }

    /// Raises `cutoffs`, each with its model's weight in a mixture, until the models can be mixed
    /// in `room` bytes. The n-grams that are rarest by weight go first. Returns the bytes that the
    /// models then take, which are more than `room` if it is too small for any cut-off.
    pub fn fit(cutoffs: &mut [(&mut Self, f32)], room: usize) -> usize {
        let sizes = cutoffs.iter().map(|(cutoff, _)| mixing_bytes(cutoff.sizes()));
        let mut taken = sizes.fold(0, usize::saturating_add);
        while taken > room {
            let steps = cutoffs.iter_mut().filter_map(|(cutoff, weight)| {
                let length = cutoff.next_length()?;
                let frequency = f64::from(cutoff.least_count(length)) / cutoff.total as f64;
                Some((f64::from(*weight) * frequency, cutoff, length))
            });
            let Some((_, cutoff, length)) = steps.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            let least = &mut cutoff.least_counts[length - 1];
            let dropped = std::mem::take(&mut cutoff.times[length - 1][*least as usize]);
            *least += 1;
            taken = taken.saturating_sub(dropped * bytes(length, cutoff.times.len()));
        }
        taken
    }
}

//! Many binary searches in step. Each step of one waits for memory; together their waits overlap.

use super::Token;
use std::hint::select_unpredictable;
use std::ops::Range;

/// How many searches go in step.
pub(super) const LANES: usize = 64;

/// A search for `token` among sorted rows.
#[derive(Clone, Copy, Default)]
pub(super) struct Search {
    start: u32,
    length: u32,
    token: Token,
}

impl Search {
    #[inline]
    pub fn new(rows: Range<u32>, token: Token) -> Self {
        Self { start: rows.start, length: rows.end.saturating_sub(rows.start), token }
    }
}

/// The row that each of at most [`LANES`] searches finds.
#[inline]
pub(super) fn find_all(
    searches: &mut [Search],
    token_at: impl Fn(u32) -> Token,
) -> impl Iterator<Item = Option<u32>> {
    let (mut open, mut count) = ([0u8; LANES], 0);
    for (lane, search) in searches.iter().enumerate() {
        open[count] = lane as u8;
        count += usize::from(search.length > 1);
    }
    while count > 0 {
        for index in 0..std::mem::take(&mut count) {
            let lane = open[index];
            let Search { start, length, token } = &mut searches[usize::from(lane)];
            // Three probes at once halve the number of waits.
            let (half, quarter) = (*length / 2, (*length - *length / 2) / 2);
            let is_past = |offset| token_at(*start + offset) <= *token;
            let upper = half + select_unpredictable(is_past(half + quarter), quarter, 0);
            let lower = select_unpredictable(is_past(quarter), quarter, 0);
            *start += select_unpredictable(is_past(half), upper, lower);
            *length -= half + quarter;
            open[count] = lane;
            count += usize::from(*length > 1);
        }
    }
    searches.iter().map(move |&Search { start, length, token }| {
        (length == 1 && token_at(start) == token).then_some(start)
    })
}

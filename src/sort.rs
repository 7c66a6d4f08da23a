//! One stable sort for every type of item.
//!
//! Each use of the standard sorts compiles about 7 kB of code for itself, which lengthens the
//! build. They are faster, so the search and lists of millions still use them.

use std::cmp::Ordering;
use std::mem::replace;

/// Like [`slice::sort_by`].
pub fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() > 1 {
        let sources = sorted_places(items.len(), &|a, b| compare(&items[a], &items[b]));
        permute(sources, &mut |a, b| items.swap(a, b));
    }
}

/// Like [`slice::sort_by_key`].
pub fn by_key<T, Key: Ord>(items: &mut [T], key: impl Fn(&T) -> Key) {
    by(items, |a, b| key(a).cmp(&key(b)));
}

#[inline(never)]
fn sorted_places(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places = Vec::from_iter(0..count);
    places.sort_by(|&a, &b| compare(a, b));
    places
}

/// Brings to each place the item that was at its source, one cycle of the permutation at a time.
#[inline(never)]
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        while sources[place] != start {
            let source = replace(&mut sources[place], place);
            swap(place, source);
            place = source;
        }
        sources[place] = place;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded::seeded(256))]

        #[test]
        fn it_sorts_as_the_standard_stable_sort_does(keys in prop::collection::vec(0..20, 0..100)) {
            let mut ours = Vec::from_iter(keys.into_iter().enumerate());
            let mut standard = ours.clone();
            super::by_key(&mut ours, |item| item.1);
            standard.sort_by_key(|item| item.1);
            prop_assert_eq!(ours, standard);
        }
    }
}

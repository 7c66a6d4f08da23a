//! The mistakes that people make in typing one syllable.

use super::{Deviation, Fuzzy};

/// Endings, and how people misspell them.
const MISSPELLINGS: [(&str, &str); 6] =
    [("ng", "gn"), ("ng", "mg"), ("iu", "iou"), ("ui", "uei"), ("un", "uen"), ("ong", "on")];

/// The sounds that people confuse most, whether or not they have set them as fuzzy pairs.
const ACCENT_PAIRS: &str = "z-zh,c-ch,s-sh,l-n,en-eng,in-ing";

const QWERTY: [&[u8]; 3] = [b"qwertyuiop", b"asdfghjkl", b"zxcvbnm"];

/// The keys that touch `key` on a QWERTY keyboard.
pub fn neighbours(key: u8) -> impl Iterator<Item = u8> {
    let place = |(row, keys): (usize, &&[u8])| Some((row, keys.iter().position(|&k| k == key)?));
    let around = [(0, -1), (0, 1), (-1, 0), (-1, 1), (1, -1), (1, 0)];
    QWERTY.iter().enumerate().find_map(place).into_iter().flat_map(move |(row, column)| {
        around.into_iter().filter_map(move |(down, right)| {
            let keys = QWERTY.get(row.checked_add_signed(down)?)?;
            keys.get(column.checked_add_signed(right)?).copied()
        })
    })
}

/// Whether `keys` run along a row of the keyboard, either way.
pub fn is_keyboard_run(keys: &[u8]) -> bool {
    let mut runs = QWERTY.iter().flat_map(|row| row.windows(keys.len().max(1)));
    runs.any(|run| run == keys || run.iter().rev().eq(keys))
}

/// The common misspellings of a syllable in full pinyin.
pub fn misspellings(spelling: &str) -> impl Iterator<Item = String> {
    MISSPELLINGS.iter().filter_map(move |(right, wrong)| {
        Some(spelling.strip_suffix(right).filter(|stem| !stem.is_empty())?.to_owned() + wrong)
    })
}

/// The pairs that count as [`Deviation::Accent`].
pub(super) fn accent_pairs() -> Fuzzy {
    Fuzzy::parse(ACCENT_PAIRS).unwrap_or_default()
}

/// Visits what one slip of a finger makes of a syllable's `keys`.
pub(super) fn finger_slips(keys: &[u8], can_drop: bool, mut visit: impl FnMut(&[u8], Deviation)) {
    let mut wrong = Vec::with_capacity(keys.len() + 1);
    let mut slip = |deviation, change: &dyn Fn(&mut Vec<u8>)| {
        keys.clone_into(&mut wrong);
        change(&mut wrong);
        visit(&wrong, deviation);
    };
    for at in 0..keys.len() {
        slip(Deviation::Doubled, &|wrong| wrong.insert(at, keys[at]));
        // With its only key wrong, nothing is left to know a syllable by.
        for key in neighbours(keys[at]).filter(|_| keys.len() > 1) {
            slip(Deviation::Neighbour, &|wrong| wrong[at] = key);
        }
        if at > 0 {
            slip(Deviation::Swap, &|wrong| wrong.swap(at - 1, at));
        }
        // A first key alone is an abbreviation.
        if can_drop && (keys.len() > 2 || (keys.len(), at) == (2, 0)) {
            slip(Deviation::Dropped, &|wrong| _ = wrong.remove(at));
        }
    }
}

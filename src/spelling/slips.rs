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

/// What one slip of a finger makes of syllables.
pub(super) struct FingerSlips {
    /// For each small letter.
    neighbours: [Vec<u8>; 26],
    can_drop: bool,
}

impl FingerSlips {
    pub fn new(can_drop: bool) -> Self {
        Self {
            neighbours: std::array::from_fn(|at| neighbours(b'a' + at as u8).collect()),
            can_drop,
        }
    }

    /// Visits each slip in a syllable's `keys`. All keys are [packed](super::pack_keys).
    #[inline]
    pub fn visit(&self, keys: u64, mut visit: impl FnMut(u64, Deviation)) {
        let length = (u64::BITS - keys.leading_zeros()).div_ceil(8);
        for later in 0..length {
            let shift = 8 * later;
            let (before, key, after) =
                (keys >> shift >> 8, (keys >> shift) as u8, keys % (1 << shift));
            let replaced = |by: u64, count: u32| (before << (8 * count) | by) << shift | after;
            visit(replaced(u64::from(key) * 0x101, 2), Deviation::Doubled);
            // With its only key wrong, nothing is left to know a syllable by.
            let others = self.neighbours.get(usize::from(key.wrapping_sub(b'a')));
            for &other in others.filter(|_| length > 1).into_iter().flatten() {
                visit(replaced(other.into(), 1), Deviation::Neighbour);
            }
            if before != 0 {
                let difference = u64::from(key ^ before as u8);
                visit(keys ^ ((difference * 0x101) << shift), Deviation::Swap);
            }
            // A first key alone is an abbreviation.
            if self.can_drop && (length > 2 || (length, later) == (2, 1)) {
                visit(replaced(0, 0), Deviation::Dropped);
            }
        }
    }
}

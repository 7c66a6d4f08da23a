//! Characters outside the standard list, which can be typed but are not learned from text.

use crate::lexicon::{Entry, Lexicon};

/// A character outside the standard is at most this probable. Most of its count is Traditional or
/// Japanese text, so it is not counted in the sources either.
pub(super) const COMMONEST_OTHER: f32 = 2e-10;

/// Whether training leaves an entry's uses out: it is a variant character.
pub(super) fn is_uncounted(lexicon: &Lexicon, entry: Entry) -> bool {
    lexicon.frequency(entry) < (2.0 * COMMONEST_OTHER).log10()
        && lexicon.labels_of(entry).len() == 1
}

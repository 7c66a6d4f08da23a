//! How far below the best each pass of the search still looks, in log10 units. The model's beam
//! gives the widest margins, which most columns don't need.

use super::PathScorer;

/// In a longer input than this many keys, only the best few conversions are shown. In a shorter
/// one, the search also ranks the words of the list.
pub(super) const SHORT_KEYS: usize = 8;

/// What the beam's margins lose with one reason to narrow them, and with two.
const WORD_NARROWING: [f32; 3] = [0.0, 0.5, 1.0];
const READING_NARROWING: [f32; 3] = [0.0, 1.1, 1.7];

/// An estimate that knows the network's opinion is good enough for a margin narrower by this.
const NETWORK_NARROWING: f32 = 0.5;

/// The margins of one column.
#[derive(Clone, Copy)]
pub(super) struct Margins {
    pub readings: f32,
    pub shortlist: f32,
    /// For the words that get all their features; `None` if the whole shortlist does.
    pub batch: Option<f32>,
}

impl Margins {
    /// For the column after `keys` keys. One that is `inside_syllable` seldom has words after it.
    #[inline]
    pub fn new(scorer: &PathScorer, keys: usize, inside_syllable: bool) -> Self {
        let (words, readings) = (scorer.beam.margin, scorer.beam.reading_margin);
        // Sparse features can overturn any estimate.
        if !scorer.sparse_weights.is_empty() {
            return Self { readings, shortlist: words, batch: None };
        }
        let reasons = usize::from(keys > SHORT_KEYS) + usize::from(inside_syllable);
        let narrow = |margin: f32, by: f32| (margin - by).max(margin / 2.0);
        Self {
            readings: narrow(readings, READING_NARROWING[reasons]),
            shortlist: narrow(words, WORD_NARROWING[reasons]),
            batch: Some(narrow(words, WORD_NARROWING[reasons] + NETWORK_NARROWING)),
        }
    }
}

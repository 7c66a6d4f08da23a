//! ARPA, the text format in which n-gram toolkits exchange models.

mod read;

pub use read::{MAX_ARPA_NGRAMS, MAX_WORD_BYTES, parse_arpa, read_arpa};

/// How `UNKNOWN`, `BEGIN` and `END` are written.
pub const MARKERS: [&str; 3] = ["<unk>", "<s>", "</s>"];

/// The format's stand-in for the logarithm of zero.
const LOG_ZERO: f32 = -99.0;

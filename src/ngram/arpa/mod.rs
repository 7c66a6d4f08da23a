//! ARPA, the text format in which n-gram toolkits exchange models.

mod read;
mod write;

pub use read::parse_arpa;
pub use write::write_arpa;

use super::{MARKERS, Token, UNKNOWN};

/// The format's stand-in for the logarithm of zero.
const LOG_ZERO: f32 = -99.0;

fn marker(word: &str) -> Option<Token> {
    let position = MARKERS.iter().position(|&marker| marker == word);
    position.map(|token| token as Token).or((word == "<UNK>").then_some(UNKNOWN))
}

/// The format has no way to say that `<s>` is a mere word, so such a word gets a backslash before
/// it, as does one that would be taken for the result.
fn needs_escape(word: &str) -> bool {
    word.ends_with('>') && marker(word.trim_start_matches('\\')).is_some()
}

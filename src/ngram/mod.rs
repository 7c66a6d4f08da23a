//! N-gram language models: counting, estimating, mixing, pruning, storing and scoring.

mod arpa;
mod assemble;
mod backoff;
mod blend;
mod chunks;
mod count;
#[cfg(feature = "train")]
mod cutoff;
#[cfg(feature = "train")]
mod disk_count;
mod estimate;
mod key;
mod mix;
mod normalise;
mod packed;
mod packed_bits;
mod prune;
mod search;
mod spill;
mod spool;
#[cfg(feature = "train")]
mod tally;
#[cfg(test)]
mod tests;
mod union;
mod vocabulary;

pub use arpa::{parse_arpa, write_arpa};
pub use assemble::Ngram;
pub use backoff::{
    BEGIN, BackoffModel, END, FIRST_WORD, Level, MAX_ORDER, MAX_VOCABULARY, Token, UNKNOWN,
};
pub use blend::Renumbered;
pub use count::Counter;
#[cfg(feature = "train")]
pub use cutoff::{Cutoff, mixing_bytes};
#[cfg(feature = "train")]
pub use disk_count::{DiskCounter, DiskCounts};
pub use estimate::Smoothing;
pub use mix::mix;
pub use packed::{History, Lane, Lookahead, PackedModel};
pub use prune::prune;
#[cfg(feature = "train")]
pub use spool::Spool;
#[cfg(feature = "train")]
pub use tally::Tally;
pub(crate) use vocabulary::VocabularyBuilder;
pub use vocabulary::{MARKERS, MAX_WORD_BYTES, Vocabulary};

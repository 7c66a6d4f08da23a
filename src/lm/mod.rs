//! N-gram language models: counting, estimating, mixing, pruning, storing and scoring.

mod backoff;

pub use backoff::{BEGIN, BackoffModel, END, FIRST_WORD, Level, MAX_ORDER, Token, UNKNOWN};

//! The sentence scorer.

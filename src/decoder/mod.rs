//! The search: a word lattice that grows key by key, its best paths and its posteriors.

mod batch;
mod context;
mod english;
mod example;
mod graph;
mod language;
mod lattice;
mod margins;
mod paths;
mod posterior;
mod prefetch;
mod prefixes;
mod readings;
mod rescored;
mod scoring;
mod search;
mod shortlist;
mod skipping;
mod soundness;
#[cfg(test)]
mod tests;

pub use context::Context;
pub(crate) use english::Letters;
pub use example::Example;
pub use graph::is_separator;
pub(crate) use graph::{Edge, past_separators};
pub use lattice::{Arc, Glyph, Lattice, Step};
pub(crate) use lattice::{Column, FirstWords, Marks, Prefix, Trie, Word, indices};
pub use paths::Paths;
pub(crate) use paths::Ranked;
pub use posterior::Marginals;
pub(crate) use rescored::{End, Rescored, Stretches};
pub use scoring::PathScorer;
pub use search::Search;
pub(crate) use shortlist::origins;

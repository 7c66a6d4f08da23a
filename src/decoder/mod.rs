//! The search: a word lattice that grows key by key, its best paths and its posteriors.

mod beginnings;
mod context;
mod example;
mod graph;
mod lattice;
mod paths;
mod posterior;
mod prediction;
mod prefetch;
mod prefixes;
mod scoring;
mod search;
mod shortlist;
#[cfg(test)]
mod tests;

pub use beginnings::Beginnings;
pub use context::Context;
pub use example::Example;
pub use graph::is_separator;
pub use lattice::{Arc, Glyph, Lattice, Step};
pub use paths::Paths;
pub use posterior::Marginals;
pub use scoring::PathScorer;
pub use search::Search;

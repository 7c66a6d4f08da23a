//! The converter: a conditional random field over a word lattice that grows key by key.
//!
//! Scores are in log10 units: a path's probability is proportional to 10 to the power of its score.

mod beginnings;
mod context;
mod cursors;
mod dense;
mod example;
mod features;
mod graph;
mod lattice;
mod model;
mod paths;
mod posterior;
mod prediction;
mod prefetch;
mod search;
mod shortlist;
mod sparse;
mod templates;
#[cfg(test)]
mod tests;

pub use beginnings::Beginnings;
pub use context::Context;
pub use dense::{Dense, Weights};
pub use example::Example;
pub use features::{FeatureSet, Scorer, Sink};
pub use graph::is_separator;
pub use lattice::{Arc, Glyph, Lattice, Step};
pub use model::{Beam, Model, Parts};
pub use paths::Paths;
pub use posterior::Marginals;
pub use search::Search;
pub use sparse::{SparseFeature, SparseTable};
pub use templates::{FeatureKey, Templates};

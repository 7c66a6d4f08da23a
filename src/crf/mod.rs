//! The converter's model: a conditional random field's features and weights, and its file.
//!
//! Scores are in log10 units: a path's probability is proportional to 10 to the power of its score.

mod dense;
mod features;
mod kernels;
mod model;
pub mod network;
mod side_tables;
mod sparse;
mod templates;

pub use dense::{Dense, Weights};
pub use features::{FeatureSet, Sink};
pub use model::{Beam, Model, Parts};
pub use side_tables::SideTables;
pub use sparse::{SparseFeature, SparseTable};
pub(crate) use templates::Recent;
pub use templates::{FeatureKey, Templates};

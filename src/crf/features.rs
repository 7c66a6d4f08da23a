//! What dense and sparse features have in common.

use super::Dense;

/// Receives features.
pub trait Sink {
    /// A dense feature has this value.
    fn dense(&mut self, feature: Dense, value: f32);
    /// The sparse feature with this id fired.
    fn sparse(&mut self, id: u32);
}

/// Which features count, for measuring what each part adds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FeatureSet {
    /// Every feature.
    #[default]
    All,
    /// No sparse features.
    Dense,
    /// The word n-gram, the readings and the spelling alone.
    Words,
}

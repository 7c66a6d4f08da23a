//! The index of sparse features while training: feature string, then syllable, then id and count.

use super::checked;
use super::clauses::Clause;
use crate::crf::{FeatureKey, SparseFeature, SparseTable, Templates};
use crate::lexicon::{Label, Labels};
use crate::spelling::Syllable;
use crate::{Result, memory};
use std::collections::BTreeMap;

/// The most that a feature takes in the index's maps.
const INDEXED_BYTES: usize = 256;

/// What a template saw, and the character: `U00:227:会`.
type FeatureString = (u64, char);

pub(super) struct FeatureIndex<'a> {
    labels: &'a Labels,
    templates: Templates,
    /// Values are ids in `features`.
    strings: BTreeMap<FeatureString, BTreeMap<Syllable, usize>>,
    features: Vec<SparseFeature>,
}

impl<'a> FeatureIndex<'a> {
    /// An index that starts with the features of `table`, and uses its templates.
    pub fn new(labels: &'a Labels, table: &SparseTable) -> Result<Self> {
        let templates = table.templates().clone();
        let mut index = Self { labels, templates, strings: BTreeMap::new(), features: Vec::new() };
        for feature in table.features() {
            *index.feature(feature.key)? = feature;
        }
        Ok(index)
    }

    fn feature(&mut self, key: FeatureKey) -> Result<&mut SparseFeature> {
        let label = key.label();
        let syllables =
            self.strings.entry((key.observation(), self.labels.character(label))).or_default();
        let id = *syllables.entry(self.labels.syllable(label)).or_insert(self.features.len());
        if id == self.features.len() {
            memory::ensure(INDEXED_BYTES)?;
            memory::push(&mut self.features, SparseFeature { key, count: 0, weight: 0.0 })?;
        }
        Ok(&mut self.features[id])
    }

    /// Counts the features of a clause's right labels.
    pub fn count(&mut self, clause: &Clause) -> Result<()> {
        let mut keys = Vec::new();
        for run in clause.labels.split(|&label| label == Label::NONE) {
            self.templates.features(self.labels, run, |key| keys.push(key));
        }
        for key in keys {
            let count = &mut self.feature(key)?.count;
            *count = count.saturating_add(1);
        }
        Ok(())
    }

    /// The features that occurred at least `min_count` times or have a weight, ready for look-up.
    pub fn compile(mut self, min_count: u32) -> Result<SparseTable> {
        self.features.retain(|feature| feature.count >= min_count || feature.weight != 0.0);
        checked::sparse_table(&self.templates, self.features)
    }
}

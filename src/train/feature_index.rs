//! The index of sparse features while training: feature string, then syllable, then id and count.

use super::clauses::Clause;
use crate::crf::{FeatureKey, SparseFeature, SparseTable, Templates};
use crate::lexicon::{Label, Labels};
use crate::spelling::Syllable;
use std::collections::BTreeMap;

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
    pub fn new(labels: &'a Labels, table: &SparseTable) -> Self {
        let templates = table.templates().clone();
        let mut index = Self { labels, templates, strings: BTreeMap::new(), features: Vec::new() };
        table.features().for_each(|feature| *index.feature(feature.key) = feature);
        index
    }

    fn feature(&mut self, key: FeatureKey) -> &mut SparseFeature {
        let label = key.label();
        let syllables =
            self.strings.entry((key.observation(), self.labels.character(label))).or_default();
        let id = *syllables.entry(self.labels.syllable(label)).or_insert(self.features.len());
        if id == self.features.len() {
            self.features.push(SparseFeature { key, count: 0, weight: 0.0 });
        }
        &mut self.features[id]
    }

    /// Counts the features of a clause's right labels.
    pub fn count(&mut self, clause: &Clause) {
        let mut keys = Vec::new();
        for run in clause.labels.split(|&label| label == Label::NONE) {
            self.templates.features(self.labels, run, |key| keys.push(key));
        }
        for key in keys {
            let count = &mut self.feature(key).count;
            *count = count.saturating_add(1);
        }
    }

    /// The features that occurred at least `min_count` times or have a weight, ready for look-up.
    pub fn compile(mut self, min_count: u32) -> SparseTable {
        self.features.retain(|feature| feature.count >= min_count || feature.weight != 0.0);
        SparseTable::new(self.templates, self.features)
    }
}

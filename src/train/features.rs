//! Choosing a model's sparse features: those that the right labels of some text have.

use super::checked;
use super::clauses::Clause;
use crate::crf::{Parts, SparseFeature};
use crate::lexicon::Label;
use crate::{Result, memory};

/// Occurrences wait until there are this many, or as many as there are features, and are then sorted.
const MIN_SORTED: usize = 1 << 20;

/// Counts the features of `clauses` into the model's. New ones have no weight yet. Those that have
/// none and occur less than `min_count` times are left out.
pub(super) fn add_features(parts: &mut Parts, clauses: &[Clause], min_count: u32) -> Result<()> {
    let (labels, templates) = (parts.lexicon.labels(), parts.sparse.templates());
    let (mut features, mut keys) = (memory::collect(parts.sparse.features())?, Vec::new());
    let mut distinct = features.len();
    for run in clauses.iter().flat_map(|clause| clause.labels.split(|&it| it == Label::NONE)) {
        templates.features(labels, run, |key| keys.push(key));
        memory::reserve(&mut features, keys.len())?;
        features.extend(keys.drain(..).map(|key| SparseFeature { key, count: 1, weight: 0.0 }));
        if features.len() >= distinct + distinct.max(MIN_SORTED) {
            join_equal(&mut features);
            distinct = features.len();
        }
    }
    join_equal(&mut features);
    features.retain(|feature| feature.count >= min_count || feature.weight != 0.0);
    parts.sparse = checked::sparse_table(templates, features)?;
    Ok(())
}

fn join_equal(features: &mut Vec<SparseFeature>) {
    features.sort_unstable_by_key(|feature| feature.key);
    features.dedup_by(|later, first| {
        let is_same = later.key == first.key;
        if is_same {
            first.count = first.count.saturating_add(later.count);
            first.weight += later.weight;
        }
        is_same
    });
}

/// Drops the features that training left with no weight.
pub(super) fn drop_unused_features(parts: &mut Parts) -> Result<()> {
    let used = parts.sparse.features().filter(|feature| feature.weight != 0.0);
    parts.sparse = checked::sparse_table(parts.sparse.templates(), memory::collect(used)?)?;
    Ok(())
}

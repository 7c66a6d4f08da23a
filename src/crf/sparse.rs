//! The sparse features of a model, compiled for look-up.

use super::{FeatureKey, Templates};
use crate::file::{Array, Container, ContainerWriter};
use crate::{Error, Result};

const EMPTY: u32 = u32::MAX;
/// No feature lies further than this from its slot, which bounds a look-up in any file.
const MAX_PROBES: usize = 64;

/// One feature. Its id is its place in the table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SparseFeature {
    /// Which feature it is.
    pub key: FeatureKey,
    /// How often it occurred in the training text.
    pub count: u32,
    /// Its weight.
    pub weight: f32,
}

/// Features sorted by key: a run of equal feature strings is that string's table of syllables.
#[derive(Clone, Default)]
pub struct SparseTable {
    templates: Templates,
    keys: Array<FeatureKey>,
    counts: Array<u32>,
    weights: Array<f32>,
    /// Feature ids by hash, with linear probing.
    slots: Array<u32>,
}

#[inline]
fn first_slot(key: FeatureKey, slots: usize) -> usize {
    let hash = (key.0 ^ key.0 >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
    ((hash * slots.saturating_sub(MAX_PROBES) as u64) >> 32) as usize
}

impl SparseTable {
    /// Compiles features, which must have distinct keys.
    pub fn new(templates: Templates, mut features: Vec<SparseFeature>) -> Self {
        features.sort_unstable_by_key(|feature| feature.key);
        let place = |size: usize| {
            let mut slots = vec![EMPTY; size + MAX_PROBES];
            for (id, feature) in (0..).zip(&features) {
                let first = first_slot(feature.key, slots.len());
                *slots[first..first + MAX_PROBES].iter_mut().find(|slot| **slot == EMPTY)? = id;
            }
            Some(slots)
        };
        let slots = (3..).find_map(|factor| place(factor * features.len())).unwrap_or_default();
        Self {
            templates,
            keys: Vec::from_iter(features.iter().map(|feature| feature.key)).into(),
            counts: Vec::from_iter(features.iter().map(|feature| feature.count)).into(),
            weights: Vec::from_iter(features.iter().map(|feature| feature.weight)).into(),
            slots: slots.into(),
        }
    }

    pub(crate) fn write(&self, writer: &mut ContainerWriter) {
        writer.add("sparse.templates", self.templates.source().as_bytes());
        writer.add("sparse.keys", &self.keys);
        writer.add("sparse.counts", &self.counts);
        writer.add("sparse.weights", &self.weights);
        writer.add("sparse.slots", &self.slots);
    }

    pub(crate) fn read(file: &Container) -> Result<Self> {
        let table = Self {
            templates: Templates::parse(&file.text("sparse.templates")?).map_err(Error::corrupt)?,
            keys: file.array("sparse.keys")?,
            counts: file.array("sparse.counts")?,
            weights: file.array("sparse.weights")?,
            slots: file.array("sparse.slots")?,
        };
        let is_sound = [table.counts.len(), table.weights.len()] == [table.keys.len(); 2];
        if is_sound { Ok(table) } else { Err(Error::corrupt("the sparse features")) }
    }

    /// The templates that the features come from.
    pub fn templates(&self) -> &Templates {
        &self.templates
    }

    /// Each feature's weight, by id.
    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// The feature with this id.
    pub fn feature(&self, id: u32) -> SparseFeature {
        let id = id as usize;
        SparseFeature { key: self.keys[id], count: self.counts[id], weight: self.weights[id] }
    }

    /// Every feature, in order of id.
    pub fn features(&self) -> impl Iterator<Item = SparseFeature> {
        (0..self.keys.len() as u32).map(|id| self.feature(id))
    }

    /// The id of a feature.
    #[inline]
    pub fn find(&self, key: FeatureKey) -> Option<u32> {
        let slots = self.slots.get(first_slot(key, self.slots.len())..)?.iter().take(MAX_PROBES);
        let mut candidates = slots.map_while(|&id| Some((id, *self.keys.get(id as usize)?)));
        candidates.find(|candidate| candidate.1 == key).map(|candidate| candidate.0)
    }
}

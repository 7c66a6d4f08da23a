//! Importance sampling: spending less of a fit on the clauses that it has learned.
//!
//! A clause with a small loss has a small gradient. It is taken only by chance, and then counts for
//! as many times as it was likely to be passed over. The more text, the more such clauses.

use super::clauses::Clause;
use crate::lexicon::Label;
use crate::{Result, memory};
use fastrand::Rng;
use rustc_hash::FxHashMap;

/// A clause whose last loss was at least this, in log10 units, is always taken.
const FULL_LOSS: f32 = 0.2;
/// Any clause is taken this often, as the model may have unlearned it.
const MIN_CHANCE: f32 = 0.2;
/// The most that a clause takes in the map.
const CLAUSE_BYTES: usize = 64;

/// The chance of taking each clause that has been seen. Equal clauses share one.
pub(super) struct Sampler<'a> {
    chances: FxHashMap<&'a [Label], f32>,
    rng: Rng,
}

impl<'a> Sampler<'a> {
    pub fn new(clauses: usize) -> Result<Self> {
        memory::ensure(clauses.saturating_mul(CLAUSE_BYTES))?;
        let chances = FxHashMap::with_capacity_and_hasher(clauses, Default::default());
        Ok(Self { chances, rng: Rng::with_seed(2) })
    }

    /// The weight to learn a clause with, unless it is passed over.
    pub fn draw(&mut self, clause: &Clause) -> Option<f32> {
        let chance = self.chances.get(&clause.labels[..]).copied().unwrap_or(1.0);
        (self.rng.f32() < chance).then_some(1.0 / chance)
    }

    pub fn record(&mut self, clause: &'a Clause, loss: f32) {
        self.chances.insert(&clause.labels, (loss / FULL_LOSS).clamp(MIN_CHANCE, 1.0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_learned_clause_is_taken_less_often_and_weighs_the_same_in_all() {
        let clause = |label| Clause { labels: vec![Label(label)], ..Clause::default() };
        let (learned, hard, mut sampler) = (clause(1), clause(2), Sampler::new(2).unwrap());
        sampler.record(&learned, FULL_LOSS / 4.0);
        sampler.record(&hard, FULL_LOSS);
        assert_eq!([sampler.draw(&hard), sampler.draw(&clause(3))], [Some(1.0); 2]);
        let weights = Vec::from_iter((0..4000).filter_map(|_| sampler.draw(&clause(1))));
        assert!((900..1100).contains(&weights.len()) && weights.iter().all(|&it| it == 4.0));
    }
}

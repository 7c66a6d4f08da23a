//! Fitting the CRF's weights by conditional likelihood: AdaGrad on small batches, with the
//! penalties as proximal steps. Each lattice is built with the weights of the moment.

use super::checked;
use super::clauses::Clause;
use super::examples::{Keyboard, syllable_keys};
use super::sampling::Sampler;
use crate::crf::{Dense, FeatureSet, Parts, SparseFeature, Weights};
use crate::decoder::{Context, Marginals, PathScorer, Paths, Search};
use crate::progress::Progress;
use crate::{Error, Result, memory, parallel};
use serde::Deserialize;

const BATCH: usize = 32;
/// The penalties touch every weight, so they are applied in this many parts per epoch.
const PENALTY_STEPS: usize = 8;
const DENSE_RATE: f32 = 0.05;
/// Keeps the first, tiny gradients of a weight from moving it by a whole step.
const INITIAL_SQUARES: f32 = 0.1;
/// One clause in this many, up to [`MAX_CHECKED`], is kept out to report accuracy on.
const CHECK_EVERY: usize = 50;
const MAX_CHECKED: usize = 1000;
/// The most that a clause's lattice takes for each place in the beam's shortlist.
const LATTICE_BYTES: usize = 32 << 10;
/// The beam that a pure CRF is trained with, and how much frequency counts in its shortlist.
const PURE_SHORTLIST: u32 = 128;
const PURE_MARGIN: f32 = 2.5;
const PURE_FREQUENCY_WEIGHT: f32 = 0.35;

/// How the sparse features are trained.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FitOptions {
    /// Passes over the text.
    pub epochs: u32,
    /// The L1 penalty, which drops features.
    pub l1: f32,
    /// The L2 penalty, which shrinks them.
    pub l2: f32,
    /// A feature that occurs less often than this is left out.
    pub min_count: u32,
    /// The size of the first steps.
    pub rate: f32,
}

impl Default for FitOptions {
    /// For features beside n-grams, which must earn their place.
    fn default() -> Self {
        Self { epochs: 1, l1: 1.0, l2: 5.0, min_count: 2, rate: 0.05 }
    }
}

impl FitOptions {
    /// No sparse features. Beside n-grams they help a little on text like theirs, and cost as much on any other.
    pub const NONE: Self = Self { epochs: 0, l1: 0.0, l2: 0.0, min_count: u32::MAX, rate: 0.0 };

    /// For a model that has nothing but sparse features.
    pub const PURE: Self = Self { epochs: 3, l1: 0.0, l2: 0.2, min_count: 1, rate: 0.2 };

    pub(super) fn check(&self) -> Result<()> {
        let is_valid = [self.l1, self.l2].iter().all(|penalty| (0.0..=1e6).contains(penalty))
            && (0.0..=10.0).contains(&self.rate)
            && self.epochs <= 1000;
        let message = "l1 and l2 take 0 to 1000000, rate 0 to 10, and epochs 0 to 1000";
        if is_valid { Ok(()) } else { Err(Error::invalid(message)) }
    }
}

/// The [`FitOptions`] that a user has named.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the fields are those of `FitOptions`")]
pub struct FitSettings {
    pub epochs: Option<u32>,
    pub l1: Option<f32>,
    pub l2: Option<f32>,
    pub min_count: Option<u32>,
    pub rate: Option<f32>,
}

impl FitSettings {
    /// Whether none is named.
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// The options for a pure CRF.
    pub fn for_pure(self) -> FitOptions {
        self.over(FitOptions::PURE)
    }

    /// The options for adapting, which trains sparse features only if some option is named.
    pub fn for_adapting(self) -> FitOptions {
        if self.is_empty() { FitOptions::NONE } else { self.over(FitOptions::default()) }
    }

    fn over(self, defaults: FitOptions) -> FitOptions {
        FitOptions {
            epochs: self.epochs.unwrap_or(defaults.epochs),
            l1: self.l1.unwrap_or(defaults.l1),
            l2: self.l2.unwrap_or(defaults.l2),
            min_count: self.min_count.unwrap_or(defaults.min_count),
            rate: self.rate.unwrap_or(defaults.rate),
        }
    }
}

/// What one run fits.
pub(super) struct Fit<'a> {
    pub stage: &'a str,
    pub options: &'a FitOptions,
    /// The dense features to fit. With any, typing is simulated.
    pub dense: &'a [Dense],
    pub fits_sparse: bool,
}

/// A clause in a batch.
struct Lesson<'a> {
    clause: &'a Clause,
    /// For typing it.
    seed: u64,
    /// How many clauses it counts for.
    weight: f32,
}

/// One thread's buffers, and the gradients of its share of a batch.
#[derive(Default)]
struct Worker {
    search: Search,
    marginals: Marginals,
    paths: Paths,
    /// Each clause's loss, if a path spells it, and its dense gradient.
    outcomes: Vec<(Option<f64>, Weights)>,
    sparse: Vec<(u32, f32)>,
    /// Clauses right, and characters right.
    right: [usize; 2],
}

#[derive(Clone, Copy)]
struct Sums {
    /// Over the batch.
    gradient: f32,
    /// Of the batches' gradients.
    squares: f32,
}

/// Weights with AdaGrad's running sums.
struct Learner {
    weights: Vec<f32>,
    /// Side by side, so that a weight's two sums cost one cache miss.
    sums: Vec<Sums>,
    touched: Vec<u32>,
    rate: f32,
}

impl Learner {
    fn new(weights: &[f32], rate: f32) -> Result<Self> {
        Ok(Self {
            weights: memory::collect(weights.iter().copied())?,
            sums: memory::filled(Sums { gradient: 0.0, squares: INITIAL_SQUARES }, weights.len())?,
            touched: Vec::new(),
            rate,
        })
    }

    fn add(&mut self, id: u32, term: f32) -> Result<()> {
        let gradient = &mut self.sums[id as usize].gradient;
        if *gradient == 0.0 {
            memory::push(&mut self.touched, id)?;
        }
        *gradient += term;
        Ok(())
    }

    fn descend(&mut self) {
        for id in self.touched.drain(..).map(|id| id as usize) {
            let Sums { gradient, squares } = &mut self.sums[id];
            let gradient = std::mem::take(gradient);
            *squares += gradient * gradient;
            self.weights[id] -= self.rate * gradient / squares.sqrt();
        }
    }

    fn penalise(&mut self, l1: f32, l2: f32) {
        for (weight, sums) in self.weights.iter_mut().zip(&self.sums) {
            let rate = self.rate / sums.squares.sqrt();
            *weight = (weight.abs() - rate * l1).max(0.0).copysign(*weight) / (1.0 + rate * l2);
        }
    }
}

/// Gives each worker its share of `items`. Results don't depend on how many workers there are.
fn share<T: Sync>(
    workers: &mut [Worker],
    items: &[T],
    work: impl Fn(&mut Worker, &T) -> Result<()> + Sync,
) -> Result<()> {
    let size = items.len().div_ceil(workers.len()).max(1);
    let shares = workers.iter_mut().zip(items.chunks(size));
    let outcomes = parallel::map(shares, |(worker, items)| {
        items.iter().try_for_each(|item| work(worker, item))
    });
    outcomes.into_iter().collect()
}

fn is_pure(parts: &Parts) -> bool {
    parts.words.is_none()
}

/// Keeps a lattice from growing with the homophones that more text brings.
///
/// Unlikely paths are dropped, but the best must still meet every homophone, or nothing would hold
/// a rare one's features down. So the shortlist heeds frequency less. It weighs that by the sum of
/// the language weights, of which the word n-gram's changes no score in a model that has none.
fn narrow_for_pure(scorer: &mut PathScorer) {
    scorer.beam.shortlist = scorer.beam.shortlist.min(PURE_SHORTLIST);
    scorer.beam.margin = scorer.beam.margin.min(PURE_MARGIN);
    scorer.weights[Dense::WordNgram] += PURE_FREQUENCY_WEIGHT - scorer.weights.language();
}

impl Fit<'_> {
    pub fn run(
        &self,
        parts: &mut Parts,
        clauses: &[Clause],
        progress: &mut dyn Progress,
    ) -> Result<()> {
        let keyboard = Keyboard::new(!self.dense.is_empty());
        let mut rng = fastrand::Rng::with_seed(1);
        let mut order = memory::collect(clauses)?;
        rng.shuffle(&mut order);
        let checked = order.split_off(order.len() - (order.len() / CHECK_EVERY).min(MAX_CHECKED));
        let mut workers = Vec::from_iter((0..parallel::threads()).map(|_| Worker::default()));
        let mut dense = Learner::new(&parts.weights.0, DENSE_RATE)?;
        let mut sparse = Learner::new(parts.sparse.weights(), self.options.rate)?;
        // Beside n-grams, a fit has too little text and too few epochs to learn any clause.
        let mut sampler = is_pure(parts).then(|| Sampler::new(order.len())).transpose()?;
        let batches = order.len().div_ceil(BATCH);
        let total = batches as u64 * u64::from(self.options.epochs);

        for epoch in 0..self.options.epochs {
            rng.shuffle(&mut order);
            let (mut loss, mut used, mut unpenalised) = (0.0, 0f64, 0);
            for (number, batch) in order.chunks(BATCH).enumerate() {
                progress.step(
                    self.stage,
                    u64::from(epoch) * batches as u64 + number as u64,
                    total,
                )?;
                memory::ensure(parts.beam.shortlist as usize * LATTICE_BYTES)?;
                let lessons = Vec::from_iter(batch.iter().filter_map(|&clause| {
                    let weight = sampler.as_mut().map_or(Some(1.0), |it| it.draw(clause))?;
                    Some(Lesson { clause, seed: rng.u64(..), weight })
                }));
                share(&mut workers, &lessons, |worker, lesson| {
                    worker.learn(parts, &sparse.weights, &keyboard, lesson)
                })?;
                let outcomes = workers.iter_mut().flat_map(|worker| worker.outcomes.drain(..));
                for ((own_loss, gradient), lesson) in outcomes.zip(&lessons) {
                    let Some(own_loss) = own_loss else { continue };
                    loss += f64::from(lesson.weight) * own_loss;
                    used += f64::from(lesson.weight);
                    if let Some(sampler) = &mut sampler {
                        sampler.record(lesson.clause, own_loss as f32);
                    }
                    for &feature in self.dense {
                        dense.add(feature as u32, lesson.weight * gradient[feature])?;
                    }
                }
                for worker in &mut workers {
                    let mut terms = worker.sparse.drain(..).filter(|_| self.fits_sparse);
                    terms.try_for_each(|(id, term)| sparse.add(id, term))?;
                }
                dense.descend();
                sparse.descend();
                parts.weights.0.copy_from_slice(&dense.weights);
                unpenalised += 1;
                if self.fits_sparse
                    && (unpenalised * PENALTY_STEPS >= batches || number + 1 == batches)
                {
                    let part = std::mem::take(&mut unpenalised) as f32 / batches as f32;
                    sparse.penalise(self.options.l1 * part, self.options.l2 * part);
                }
            }
            let mut report =
                format!("{}, epoch {}: loss {:.4}", self.stage, epoch + 1, loss / used.max(1.0));
            if !checked.is_empty() {
                share(&mut workers, &checked, |worker, clause| {
                    worker.check(parts, &sparse.weights, &keyboard, clause);
                    Ok(())
                })?;
                let totals = [checked.len(), checked.iter().map(|clause| clause.text.len()).sum()];
                let [whole, characters] = [0, 1].map(|kind| {
                    let right: usize =
                        workers.iter_mut().map(|w| std::mem::take(&mut w.right[kind])).sum();
                    100.0 * right as f64 / totals[kind] as f64
                });
                report += &format!(
                    "; held out, {whole:.1}% of clauses and {characters:.1}% of characters right"
                );
            }
            progress.note(&report);
        }
        let features = parts.sparse.features().zip(sparse.weights);
        let features =
            memory::collect(features.map(|(feature, weight)| SparseFeature { weight, ..feature }))?;
        parts.sparse = checked::sparse_table(parts.sparse.templates(), features)?;
        progress.step(self.stage, total, total)
    }
}

impl Worker {
    fn learn(
        &mut self,
        parts: &Parts,
        sparse: &[f32],
        keyboard: &Keyboard,
        &Lesson { clause, seed, weight }: &Lesson,
    ) -> Result<()> {
        let (example, speller) = keyboard.example(parts.lexicon.labels(), clause, seed);
        let context = Context::new(&parts.lexicon, &example.context);
        let mut scorer = PathScorer::new(parts, speller, &context, FeatureSet::All);
        (scorer.sparse_weights, scorer.target) = (sparse, Some(&example));
        // Forcing keeps every split of the right text but few of its rivals'. Free dense weights
        // would shrink the n-grams to profit from that, so they learn from the search's own paths.
        scorer.forces_target = !keyboard.simulates();
        let syllables;
        if is_pure(parts) && !keyboard.simulates() {
            syllables = syllable_keys(&example);
            scorer.fixed = &syllables;
            narrow_for_pure(&mut scorer);
        }
        self.search.reset();
        self.search.update(&scorer, &example.keys);
        let mut dense = Weights::ZERO;
        let mut outcome = Ok(());
        let add = |id, term: f32| {
            if outcome.is_ok() {
                outcome = memory::push(&mut self.sparse, (id, weight * term));
            }
        };
        let loss = self.marginals.gradient(&scorer, self.search.lattice(), &mut dense, add);
        self.outcomes.push((loss, dense));
        outcome
    }

    fn check(&mut self, parts: &Parts, sparse: &[f32], keyboard: &Keyboard, clause: &Clause) {
        let (example, speller) = keyboard.clean_example(parts.lexicon.labels(), clause);
        let context = Context::default();
        let mut scorer = PathScorer::new(parts, speller, &context, FeatureSet::All);
        scorer.sparse_weights = sparse;
        self.search.reset();
        self.search.update(&scorer, &example.keys);
        let (lattice, mut path) = (self.search.lattice(), Vec::new());
        self.paths.start(&scorer, lattice, 0.0);
        self.paths.next(&scorer, lattice, &mut path);
        let text =
            Vec::from_iter(path.iter().flat_map(|arc| lattice.text(&parts.lexicon, arc.step)));
        self.right[0] += usize::from(text == clause.text);
        self.right[1] += text.iter().zip(&clause.text).filter(|(a, b)| a == b).count();
    }
}

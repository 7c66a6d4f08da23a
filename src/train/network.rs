//! Training the network by noise-contrastive estimation: each word of a batch must be told from
//! the batch's other words. A score then estimates how much likelier a word is in its place than
//! anywhere, with no sum over the vocabulary.
//!
//! It goes in rounds. First the threads find the gradients of the round's batches, all from the same
//! weights. Then each changes its own shards of the weights, by the sums of those gradients, taken
//! in order. So the result is the same on any number of threads.

use super::matrix::{Matrix, Vector, ZEROS, add_product, transpose, vectorised};
use super::recipe::NetworkRecipe;
use super::streams::{BatchSlot, ShuffledClauses};
use super::team::Team;
use crate::crf::network::{LAYER_UNIT, Network, Shape, Tables, WIDTH, Window};
use crate::progress::Progress;
use crate::{Result, memory};
use fastrand::Rng;
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

/// As large as a vector is long, so that every matrix is square.
const BATCH: usize = WIDTH;
/// The most batches in a round.
const MAX_ROUND: usize = 64;
/// A round has one batch for each this many in the root of the batches so far. AdaGrad's steps
/// shrink by that root, so the weights move as little within a late round as within an early one.
const ROUND_DIVISOR: u64 = 12;
/// Rows are dealt to this many shards in turn.
const SHARDS: usize = 32;
const ROW_SCHEDULE: Schedule = Schedule { rate: 0.25, decay: 0.002, limit: 2.0 };
const LAYER_SCHEDULE: Schedule = Schedule { rate: 0.01, decay: 0.0, limit: 8.0 };
/// The steps grow from nothing over this many batches, or a short text would leave noise.
const WARMING_BATCHES: f32 = 2000.0;
/// The steps shrink to nothing over this last share of the text.
const SLOWING_SHARE: f32 = 0.25;

struct Schedule {
    rate: f32,
    decay: f32,
    /// No value grows past this, so that it fits its integer.
    limit: f32,
}

/// Vectors that learn by AdaGrad, with one running sum each.
#[derive(Default)]
struct Rows {
    vectors: Vec<Vector>,
    squares: Vec<f32>,
    /// The rows that this round changes. A row's step is taken once, by its whole gradient: many
    /// small ones from the same weights would overshoot.
    changed: Vec<Change>,
    gradients: Vec<Vector>,
    /// Each row's place among those. One that is left from an earlier round fails to match.
    places: Vec<u32>,
}

struct Change {
    row: usize,
    /// How many gradients it has had.
    uses: f32,
}

/// Some rows of the tables, and some of the hidden layer.
#[derive(Default)]
struct Shard {
    rows: Rows,
    layer: Rows,
}

/// What one batch teaches.
struct Gradients {
    /// For each word's window, for each word itself, and for each row of the hidden layer.
    vectors: [Matrix; 3],
    /// For each shard, its rows to change, each with the number of its gradient.
    changes: [Vec<(u32, u32)>; SHARDS],
}

/// What the batches of a round read, beside the tables.
struct Round {
    words: Vec<(Window, Shape)>,
    layer: Matrix,
    transposed_layer: Matrix,
}

enum Job {
    /// Finds the gradients of the batch with this number.
    Gradients(usize),
    Descend {
        shard: usize,
        batches: usize,
        pace: f32,
    },
}

/// No lock is ever waited for, since the two halves of a round take turns.
struct Trainer {
    tables: Tables,
    shards: [RwLock<Shard>; SHARDS],
    round: RwLock<Round>,
    gradients: Vec<RwLock<Gradients>>,
}

fn read<T>(lock: &RwLock<T>) -> RwLockReadGuard<'_, T> {
    lock.read().unwrap_or_else(PoisonError::into_inner)
}

fn write<T>(lock: &RwLock<T>) -> RwLockWriteGuard<'_, T> {
    lock.write().unwrap_or_else(PoisonError::into_inner)
}

impl Rows {
    fn random(count: usize, rng: &mut Rng) -> Result<Self> {
        let vector = |_| Vector(std::array::from_fn(|_| 0.1 * (rng.f32() - 0.5)));
        let vectors = memory::collect((0..count).map(vector))?;
        let (squares, places) = (memory::filled(0.01, count)?, memory::filled(0, count)?);
        let (changed, gradients) = (memory::with_capacity(count)?, memory::with_capacity(count)?);
        Ok(Self { vectors, squares, changed, gradients, places })
    }

    #[inline(always)]
    fn add_gradient(&mut self, row: usize, Vector(gradient): &Vector) {
        let place = self.places[row] as usize;
        if let Some(change) = self.changed.get_mut(place).filter(|change| change.row == row) {
            change.uses += 1.0;
            let mut sum = self.gradients[place].0;
            for unit in 0..WIDTH {
                sum[unit] += gradient[unit];
            }
            self.gradients[place].0 = sum;
        } else {
            self.places[row] = self.changed.len() as u32;
            self.changed.push(Change { row, uses: 1.0 });
            self.gradients.push(Vector(*gradient));
        }
    }

    #[inline(always)]
    fn descend(&mut self, &Schedule { rate, decay, limit }: &Schedule, pace: f32) {
        for (&Change { row, uses }, gradient) in self.changed.iter().zip(&self.gradients) {
            self.squares[row] += mean_square(gradient);
            let step = pace * rate / self.squares[row].sqrt();
            let (mut values, kept) = (self.vectors[row].0, (1.0 - step * decay * uses).max(0.0));
            for (value, gradient) in values.iter_mut().zip(&gradient.0) {
                *value = (*value * kept - step * gradient).clamp(-limit, limit);
            }
            self.vectors[row].0 = values;
        }
        self.changed.clear();
        self.gradients.clear();
    }
}

/// The chance that a word with this score is the window's own, not one of the batch's others.
#[inline(always)]
fn chance(score: f32) -> f32 {
    // Close enough to `exp` for a gradient, vectorised, and the same on every machine.
    let mut odds = 1.0 + score.clamp(-12.0, 12.0) / 256.0;
    for _ in 0..8 {
        odds *= odds;
    }
    odds / (odds + (BATCH - 1) as f32)
}

#[inline(always)]
fn mean_square(vector: &Vector) -> f32 {
    // Eight sums side by side, as one would not be vectorised.
    let mut sums = [0.0; 8];
    for chunk in vector.0.as_chunks::<8>().0 {
        for at in 0..8 {
            sums[at] += chunk[at] * chunk[at];
        }
    }
    sums.iter().sum::<f32>() / WIDTH as f32
}

/// Sets each of `matrix`'s values from itself and from the same place in `other`.
#[inline(always)]
fn combine(matrix: &mut Matrix, other: &Matrix, combine: impl Fn(f32, f32) -> f32) {
    for (row, other) in matrix.iter_mut().zip(other) {
        for at in 0..WIDTH {
            row.0[at] = combine(row.0[at], other.0[at]);
        }
    }
}

impl Trainer {
    fn new(tables: Tables) -> Result<Self> {
        let (mut rng, shards) = (Rng::with_seed(1), <[RwLock<Shard>; SHARDS]>::default());
        for shard in &shards {
            let rows = Rows::random(row_count(&tables).div_ceil(SHARDS), &mut rng)?;
            *write(shard) = Shard { rows, layer: Rows::random(WIDTH / SHARDS, &mut rng)? };
        }
        let gradients = memory::collect((0..MAX_ROUND).map(|_| {
            let changes = Default::default();
            RwLock::new(Gradients { vectors: [ZEROS; 3], changes })
        }))?;
        let round = Round { words: Vec::new(), layer: ZEROS, transposed_layer: ZEROS };
        Ok(Self { tables, shards, round: round.into(), gradients })
    }

    fn layer(&self) -> Matrix {
        std::array::from_fn(|row| read(&self.shards[row % SHARDS]).layer.vectors[row / SHARDS])
    }

    fn work(&self, job: Job) {
        vectorised(
            #[inline(always)]
            || match job {
                Job::Gradients(batch) => self.find_gradients(batch),
                Job::Descend { shard, batches, pace } => self.descend(shard, batches, pace),
            },
        );
    }

    #[inline(always)]
    fn find_gradients(&self, batch: usize) {
        let (shards, round) = (self.shards.each_ref().map(read), read(&self.round));
        let Gradients { vectors, changes } = &mut *write(&self.gradients[batch]);
        changes.iter_mut().for_each(Vec::clear);
        // The windows' vectors, and the words'.
        let mut sums = [ZEROS; 2];
        for (at, (window, shape)) in round.words[batch * BATCH..][..BATCH].iter().enumerate() {
            let (inputs, outputs) = (self.tables.inputs(window), self.tables.outputs(shape));
            for (side, rows) in [&inputs[..], &outputs].into_iter().enumerate() {
                let mut sum = [0.0; WIDTH];
                for (shard, row) in rows.iter().map(|row| (row % SHARDS, row / SHARDS)) {
                    changes[shard].push((row as u32, (side * BATCH + at) as u32));
                    let terms = &shards[shard].rows.vectors[row].0;
                    for unit in 0..WIDTH {
                        sum[unit] += terms[unit];
                    }
                }
                sums[side][at].0 = sum;
            }
        }
        let [expected, next] = &mut sums;
        let mut active = ZEROS;
        combine(&mut active, expected, |_, value| if value > 0.0 { value } else { 0.0 });
        add_product(expected, |at, unit| active[at].0[unit], &round.transposed_layer);
        let mut errors = ZEROS;
        add_product(&mut errors, |at, unit| expected[at].0[unit], &transpose(next));
        combine(&mut errors, &ZEROS, |score, _| chance(score));
        (0..BATCH).for_each(|at| errors[at].0[at] -= 1.0);

        vectors.fill(ZEROS);
        let [to_expected, to_next, to_layer] = vectors;
        add_product(to_expected, |at, other| errors[at].0[other], next);
        add_product(to_next, |at, other| errors[other].0[at], expected);
        add_product(to_layer, |unit, at| to_expected[at].0[unit], &active);
        let mut to_active = ZEROS;
        add_product(&mut to_active, |at, unit| to_expected[at].0[unit], &round.layer);
        combine(
            &mut to_active,
            &active,
            |gradient, value| if value > 0.0 { gradient } else { 0.0 },
        );
        combine(to_expected, &to_active, |direct, through_layer| direct + through_layer);
    }

    #[inline(always)]
    fn descend(&self, shard: usize, batches: usize, pace: f32) {
        let Shard { rows, layer } = &mut *write(&self.shards[shard]);
        for gradients in &self.gradients[..batches] {
            let Gradients { vectors, changes } = &*read(gradients);
            for &(row, number) in &changes[shard] {
                rows.add_gradient(row as usize, &vectors.as_flattened()[number as usize]);
            }
            for (row, gradient) in vectors[2].iter().skip(shard).step_by(SHARDS).enumerate() {
                layer.add_gradient(row, gradient);
            }
        }
        rows.descend(&ROW_SCHEDULE, pace);
        layer.descend(&LAYER_SCHEDULE, pace);
    }

    fn run(&self, clauses: &mut ShuffledClauses, progress: &mut dyn Progress) -> Result<()> {
        let (total, mut slots) = (clauses.total / BATCH as u64, vec![BatchSlot::default(); BATCH]);
        // Reads the words of the round that follows some batches, and tells how many batches it has.
        let mut read_round = |done: u64| {
            let words = &mut write(&self.round).words;
            words.clear();
            for at in 0..BATCH * ((done.isqrt() / ROUND_DIVISOR) as usize).clamp(1, MAX_ROUND) {
                let Some(word) = clauses.next_word(&mut slots[at % BATCH])? else { break };
                words.push(word);
            }
            Result::Ok(words.len() / BATCH)
        };
        let lead = |team: &Team<Job, _>| {
            let (mut done, mut batches) = (0, read_round(0)?);
            while batches > 0 {
                progress.step("training the network", done, total)?;
                let mut round = write(&self.round);
                round.layer = self.layer();
                round.transposed_layer = transpose(&round.layer);
                drop(round);
                team.run((0..batches).map(Job::Gradients), || ());
                let slowing = (total - done) as f32 / total as f32 / SLOWING_SHARE;
                let pace = slowing.min(done as f32 / WARMING_BATCHES).min(1.0);
                done += batches as u64;
                let jobs = (0..SHARDS).map(|shard| Job::Descend { shard, batches, pace });
                batches = team.run(jobs, || read_round(done))?;
            }
            Ok(())
        };
        Team::lead(MAX_ROUND, |job| self.work(job), lead)
    }
}

fn row_count(tables: &Tables) -> usize {
    tables.starts[tables.starts.len() - 1] as usize
}

pub(super) fn train(
    mut clauses: ShuffledClauses,
    recipe: &NetworkRecipe,
    progress: &mut dyn Progress,
) -> Result<Network> {
    let NetworkRecipe { words, characters } = *recipe;
    // What lies further back matters less, and gets fewer vectors.
    let sizes =
        [words, words / 3, characters, characters, characters / 2, words, characters, characters];
    let tables = Tables { starts: std::array::from_fn(|table| sizes[..table].iter().sum()) };
    let trainer = Trainer::new(tables)?;
    trainer.run(&mut clauses, progress)?;

    let (step, shards) =
        (ROW_SCHEDULE.limit / f32::from(i8::MAX), trainer.shards.each_ref().map(read));
    let rows = (0..row_count(&tables)).map(|row| &shards[row % SHARDS].rows.vectors[row / SHARDS]);
    let rows = rows.map(|row| row.0.map(|value| (value / step).round() as i8));
    let layer =
        trainer.layer().map(|row| row.0.map(|value| (value * LAYER_UNIT as f32).round() as i16));
    Ok(Network {
        ranks: clauses.ranks,
        tables,
        rows: memory::collect(rows)?.into(),
        layer: Vec::from(layer).into(),
        unit: step * step * std::f32::consts::LOG10_E,
    })
}

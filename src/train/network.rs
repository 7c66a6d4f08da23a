//! Training the network by noise-contrastive estimation: each word of a batch must be told from
//! the batch's other words. A score then estimates how much likelier a word is in its place than
//! anywhere, with no sum over the vocabulary.

use super::matrix::{add_product, transpose};
use super::recipe::NetworkRecipe;
use super::streams::{BatchSlot, ShuffledClauses, Stream};
use crate::crf::network::{LAYER_UNIT, Network, Shape, Tables, WIDTH, Window};
use crate::lexicon::Lexicon;
use crate::progress::Progress;
use crate::{Result, memory};
use fastrand::Rng;

/// As large as a vector is long, so that every matrix is square.
const BATCH: usize = WIDTH;
const ROW_SCHEDULE: Schedule = Schedule { rate: 0.25, decay: 0.002, limit: 2.0 };
const LAYER_SCHEDULE: Schedule = Schedule { rate: 0.02, decay: 0.0, limit: 8.0 };
/// The steps grow from nothing over this many batches, or a short text would leave noise.
const WARMING_BATCHES: f32 = 2000.0;
/// The steps shrink to nothing over this last share of the text.
const SLOWING_SHARE: f32 = 0.25;

type Vector = [f32; WIDTH];
type Matrix = [Vector; BATCH];
const ZEROS: Matrix = [[0.0; WIDTH]; BATCH];

struct Schedule {
    rate: f32,
    decay: f32,
    /// No value grows past this, so that it fits its integer.
    limit: f32,
}

/// Vectors that learn by AdaGrad, with one running sum each.
struct Rows {
    vectors: Vec<Vector>,
    squares: Vec<f32>,
    schedule: Schedule,
}

impl Rows {
    fn random(count: usize, schedule: Schedule, rng: &mut Rng) -> Result<Self> {
        let vectors =
            memory::collect((0..count).map(|_| std::array::from_fn(|_| 0.1 * (rng.f32() - 0.5))))?;
        Ok(Self { vectors, squares: memory::filled(0.01, count)?, schedule })
    }

    fn sum(&self, rows: &[usize]) -> Vector {
        rows.iter().fold([0.0; WIDTH], |sum, &row| {
            std::array::from_fn(|at| sum[at] + self.vectors[row][at])
        })
    }

    fn descend(&mut self, rows: &[usize], gradient: &Vector, pace: f32) {
        // Eight sums side by side, as one would not be vectorised.
        let add = |sums: [f32; 8], chunk: &[f32; 8]| {
            std::array::from_fn(|at| sums[at] + chunk[at] * chunk[at])
        };
        let square =
            gradient.as_chunks().0.iter().fold([0.0; 8], add).iter().sum::<f32>() / WIDTH as f32;
        let Schedule { rate, decay, limit } = self.schedule;
        for &row in rows {
            self.squares[row] += square;
            let step = pace * rate / self.squares[row].sqrt();
            for (value, gradient) in self.vectors[row].iter_mut().zip(gradient) {
                *value = (*value * (1.0 - step * decay) - step * gradient).clamp(-limit, limit);
            }
        }
    }
}

/// The chance that a word with this score is the window's own, not one of the batch's others.
fn chance(score: f32) -> f32 {
    // Close enough to `exp` for a gradient, vectorised, and the same on every machine.
    let odds = (0..8).fold(1.0 + score.clamp(-12.0, 12.0) / 256.0, |power, _| power * power);
    odds / (odds + (BATCH - 1) as f32)
}

fn product(a: &[Vector], b: &[Vector]) -> Matrix {
    let mut out = ZEROS;
    add_product(&mut out, a, b);
    out
}

struct Trainer {
    tables: Tables,
    rows: Rows,
    layer: Rows,
}

impl Trainer {
    fn learn(&mut self, batch: &[(Window, Shape)], pace: f32) {
        let Self { tables, rows, layer } = self;
        let mut expected: Matrix = std::array::from_fn(|at| rows.sum(&tables.inputs(&batch[at].0)));
        let next: Matrix = std::array::from_fn(|at| rows.sum(&tables.outputs(&batch[at].1)));
        let active =
            expected.map(|vector| vector.map(|value| if value > 0.0 { value } else { 0.0 }));
        add_product(&mut expected, &active, &transpose(&layer.vectors));
        let mut errors = product(&expected, &transpose(&next));
        errors.as_flattened_mut().iter_mut().for_each(|score| *score = chance(*score));
        (0..BATCH).for_each(|at| errors[at][at] -= 1.0);

        let (to_expected, to_next) =
            (product(&errors, &next), product(&transpose(&errors), &expected));
        let to_active = product(&to_expected, &layer.vectors);
        for (at, (window, shape)) in batch.iter().enumerate() {
            let through =
                |unit: usize| if active[at][unit] > 0.0 { to_active[at][unit] } else { 0.0 };
            let to_input = std::array::from_fn(|unit| to_expected[at][unit] + through(unit));
            rows.descend(&tables.inputs(window), &to_input, pace);
            rows.descend(&tables.outputs(shape), &to_next[at], pace);
        }
        for (unit, gradient) in product(&transpose(&to_expected), &active).iter().enumerate() {
            layer.descend(&[unit], gradient, pace);
        }
    }
}

pub(super) fn train(
    lexicon: &Lexicon,
    streams: &[Stream],
    recipe: &NetworkRecipe,
    progress: &mut dyn Progress,
) -> Result<Network> {
    let NetworkRecipe { words, characters } = *recipe;
    // What lies further back matters less, and gets fewer vectors.
    let sizes =
        [words, words / 3, characters, characters, characters / 2, words, characters, characters];
    let tables = Tables { starts: std::array::from_fn(|table| sizes[..table].iter().sum()) };
    let mut rng = Rng::with_seed(1);
    let rows = Rows::random(sizes.iter().sum::<u32>() as usize, ROW_SCHEDULE, &mut rng)?;
    let mut trainer =
        Trainer { tables, rows, layer: Rows::random(WIDTH, LAYER_SCHEDULE, &mut rng)? };

    let mut clauses = ShuffledClauses::new(lexicon, streams)?;
    let (total, mut slots, mut batch) =
        (clauses.clauses_left(), vec![BatchSlot::default(); BATCH], Vec::new());
    for number in 0u64.. {
        if number % 1024 == 0 {
            progress.step(
                "training the network",
                (total - clauses.clauses_left()) as u64,
                total as u64,
            )?;
        }
        batch.clear();
        batch.extend(slots.iter_mut().map_while(|slot| clauses.next_word(slot)));
        if batch.len() < BATCH {
            break;
        }
        let slowing = clauses.clauses_left() as f32 / total as f32 / SLOWING_SHARE;
        trainer.learn(&batch, slowing.min(number as f32 / WARMING_BATCHES).min(1.0));
    }
    let step = ROW_SCHEDULE.limit / f32::from(i8::MAX);
    let rows = trainer.rows.vectors.iter().map(|row| row.map(|value| (value / step).round() as i8));
    let layer = trainer
        .layer
        .vectors
        .iter()
        .map(|row| row.map(|value| (value * LAYER_UNIT as f32).round() as i16));
    Ok(Network {
        ranks: clauses.ranks,
        tables,
        rows: memory::collect(rows)?.into(),
        layer: Vec::from_iter(layer).into(),
        unit: step * step * std::f32::consts::LOG10_E,
    })
}

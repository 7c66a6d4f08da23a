//! Training the network by noise-contrastive estimation: each word of a batch must be told from
//! the batch's other words, and from one of its own homophones. A score then estimates how much
//! likelier a word is in its place than anywhere, with no sum over the vocabulary.

use super::matrix::{Matrix, add_scaled, dot};
use super::recipe::NetworkRecipe;
use super::streams::{BatchSlot, Sample, ShuffledClauses, Stream};
use crate::crf::network::{BLOCK, LAYER_UNIT, Network, Tables};
use crate::file::prefetch;
use crate::lexicon::Lexicon;
use crate::progress::Progress;
use crate::{Result, memory};
use fastrand::Rng;

const BATCH: usize = BLOCK;
const ROW_SCHEDULE: Schedule = Schedule { rate: 0.25, decay: 0.002, limit: 2.0 };
const LAYER_SCHEDULE: Schedule = Schedule { rate: 0.02, decay: 0.0, limit: 8.0 };
/// The steps grow from nothing over this many batches, or a short text would leave noise.
const WARMING_BATCHES: f32 = 2000.0;
/// The steps shrink to nothing over this last share of the text.
const SLOWING_SHARE: f32 = 0.25;
const FLOATS_PER_CACHE_LINE: usize = 16;

struct Schedule {
    rate: f32,
    decay: f32,
    /// No value grows past this, so that it fits its integer.
    limit: f32,
}

/// Vectors that learn by AdaGrad, with one running sum each.
struct Rows {
    vectors: Matrix,
    squares: Vec<f32>,
    schedule: Schedule,
}

impl Rows {
    fn random(count: usize, width: usize, schedule: Schedule, rng: &mut Rng) -> Result<Self> {
        let mut vectors = Matrix::zeros(count, width)?;
        vectors.values.fill_with(|| 0.1 * (rng.f32() - 0.5));
        Ok(Self { vectors, squares: memory::filled(0.01, count)?, schedule })
    }

    #[inline(always)]
    fn prefetch(&self, rows: &[usize]) {
        for &row in rows {
            for at in (0..self.vectors.columns).step_by(FLOATS_PER_CACHE_LINE) {
                prefetch(&self.vectors.values, row * self.vectors.columns + at);
            }
        }
    }

    #[inline(always)]
    fn sum(&self, rows: &[usize], sum: &mut [f32]) {
        sum.fill(0.0);
        for &row in rows {
            add_scaled(sum, 1.0, self.vectors.row(row));
        }
    }

    #[inline(always)]
    fn descend(&mut self, rows: &[usize], gradient: &[f32], pace: f32) {
        let square = dot(gradient, gradient) / gradient.len() as f32;
        let Schedule { rate, decay, limit } = self.schedule;
        for &row in rows {
            self.squares[row] += square;
            let step = pace * rate / self.squares[row].sqrt();
            for (value, gradient) in self.vectors.row_mut(row).iter_mut().zip(gradient) {
                *value = (*value * (1.0 - step * decay) - step * gradient).clamp(-limit, limit);
            }
        }
    }
}

/// The chance that a word with this score is the right one, beside `rivals` whose score is 0.
#[inline(always)]
fn chance(score: f32, rivals: usize) -> f32 {
    // Close enough to `exp` for a gradient, vectorised, and the same on every machine.
    let mut odds = 1.0 + score.clamp(-12.0, 12.0) / 256.0;
    for _ in 0..8 {
        odds *= odds;
    }
    odds / (odds + rivals as f32)
}

/// The weights, and a batch's values. A name with `to_` is the gradient of the loss to that value.
struct Trainer {
    tables: Tables,
    rows: Rows,
    layer: Rows,
    homophone_weight: f32,
    /// Dropout: what each input is multiplied by, and the random numbers that a batch takes a run of.
    kept: Matrix,
    masks: Vec<f32>,
    rng: Rng,
    word_dropout: f32,
    active: Matrix,
    expected: Matrix,
    next: Matrix,
    errors: Matrix,
    to_expected: Matrix,
    to_next: Matrix,
    to_active: Matrix,
    /// Room for the layer's transpose, and then for its gradient.
    square: Matrix,
    next_transposed: Matrix,
    vector: Vec<f32>,
}

impl Trainer {
    fn new(recipe: &NetworkRecipe) -> Result<Self> {
        let NetworkRecipe { words, characters, width, homophone_weight } = *recipe;
        // What lies further back matters less, and gets fewer vectors.
        let sizes = [
            words,
            words / 3,
            characters,
            characters,
            characters / 2,
            words,
            characters,
            characters,
        ];
        let (mut rng, batch) = (Rng::with_seed(1), || Matrix::zeros(BATCH, width));
        let mut schedule = ROW_SCHEDULE;
        let knob = |name: &str, default: f32| {
            std::env::var(name).map_or(default, |it| it.parse().unwrap())
        };
        schedule.rate = knob("RATE", schedule.rate);
        schedule.decay = knob("DECAY", schedule.decay);
        let dropout = knob("DROP", 0.0);
        let masks = (0..1 << 12)
            .map(|_| if rng.f32() < dropout { 0.0 } else { 1.0 / (1.0 - dropout) })
            .collect();
        Ok(Self {
            masks,
            kept: batch()?,
            rng: Rng::with_seed(3),
            word_dropout: knob("WDROP", 0.0),
            tables: Tables { starts: std::array::from_fn(|table| sizes[..table].iter().sum()) },
            rows: Rows::random(sizes.iter().sum::<u32>() as usize, width, schedule, &mut rng)?,
            layer: Rows::random(width, width, LAYER_SCHEDULE, &mut rng)?,
            homophone_weight,
            active: batch()?,
            expected: batch()?,
            next: batch()?,
            errors: Matrix::zeros(BATCH, BATCH)?,
            to_expected: batch()?,
            to_next: batch()?,
            to_active: batch()?,
            square: Matrix::zeros(width, width)?,
            next_transposed: Matrix::zeros(width, BATCH)?,
            vector: vec![0.0; width],
        })
    }

    #[inline(always)]
    fn learn(&mut self, batch: &[Sample], pace: f32) {
        self.predict(batch);
        self.contrast_with_batch();
        self.contrast_with_homophones(batch, pace);
        self.descend(batch, pace);
    }

    #[inline(always)]
    fn predict(&mut self, batch: &[Sample]) {
        let Self { tables, rows, .. } = self;
        for sample in batch {
            rows.prefetch(&tables.inputs(&sample.window));
            rows.prefetch(&tables.outputs(&sample.word));
        }
        for (at, sample) in batch.iter().enumerate() {
            rows.sum(&tables.inputs(&sample.window), self.expected.row_mut(at));
            rows.sum(&tables.outputs(&sample.word), self.next.row_mut(at));
            sample.homophone.iter().for_each(|rival| rows.prefetch(&tables.outputs(rival)));
        }
        for at in 0..BATCH {
            let width = self.kept.columns;
            let start = self.rng.usize(..self.masks.len() - width);
            self.kept.row_mut(at).copy_from_slice(&self.masks[start..start + width]);
        }
        for (input, kept) in self.expected.values.iter_mut().zip(self.kept.values.iter()) {
            *input *= kept;
        }
        for (active, &input) in self.active.values.iter_mut().zip(self.expected.values.iter()) {
            *active = if input > 0.0 { input } else { 0.0 };
        }
        self.square.transpose(&self.layer.vectors);
        self.expected.add_product(&self.active, &self.square);
    }

    #[inline(always)]
    fn contrast_with_batch(&mut self) {
        self.next_transposed.transpose(&self.next);
        self.errors.values.fill(0.0);
        self.errors.add_product(&self.expected, &self.next_transposed);
        for score in self.errors.values.iter_mut() {
            *score = chance(*score, BATCH - 1);
        }
        (0..BATCH).for_each(|at| self.errors.row_mut(at)[at] -= 1.0);
        self.to_expected.values.fill(0.0);
        self.to_expected.add_product(&self.errors, &self.next);
        self.to_next.values.fill(0.0);
        self.to_next.add_transposed_product(&self.errors, &self.expected);
    }

    /// Typing only ever chooses among homophones, and a batch seldom holds one by chance.
    #[inline(always)]
    fn contrast_with_homophones(&mut self, batch: &[Sample], pace: f32) {
        for (at, sample) in batch.iter().enumerate() {
            let Some(rival) = sample.homophone.filter(|_| self.homophone_weight > 0.0) else {
                continue;
            };
            let (rival, expected) = (self.tables.outputs(&rival), self.expected.row(at));
            self.rows.sum(&rival, &mut self.vector);
            add_scaled(&mut self.vector, -1.0, self.next.row(at));
            let error = self.homophone_weight * chance(dot(expected, &self.vector), 1);
            add_scaled(self.to_expected.row_mut(at), error, &self.vector);
            add_scaled(self.to_next.row_mut(at), -error, expected);
            self.vector.fill(0.0);
            add_scaled(&mut self.vector, error, expected);
            self.rows.descend(&rival, &self.vector, pace);
        }
    }

    #[inline(always)]
    fn descend(&mut self, batch: &[Sample], pace: f32) {
        self.to_active.values.fill(0.0);
        self.to_active.add_product(&self.to_expected, &self.layer.vectors);
        let inputs = self.active.values.iter().zip(self.to_expected.values.iter());
        for (to_input, (&active, &direct)) in self.to_active.values.iter_mut().zip(inputs) {
            *to_input = direct + if active > 0.0 { *to_input } else { 0.0 };
        }
        for (to_input, kept) in self.to_active.values.iter_mut().zip(self.kept.values.iter()) {
            *to_input *= kept;
        }
        for (at, sample) in batch.iter().enumerate() {
            self.rows.descend(&self.tables.inputs(&sample.window), self.to_active.row(at), pace);
            self.rows.descend(&self.tables.outputs(&sample.word), self.to_next.row(at), pace);
        }
        self.square.values.fill(0.0);
        self.square.add_transposed_product(&self.to_expected, &self.active);
        for unit in 0..self.square.columns {
            self.layer.descend(&[unit], self.square.row(unit), pace);
        }
    }
}

pub(super) fn train(
    lexicon: &Lexicon,
    streams: &[Stream],
    recipe: &NetworkRecipe,
    progress: &mut dyn Progress,
) -> Result<Network> {
    let (mut trainer, mut clauses) =
        (Trainer::new(recipe)?, ShuffledClauses::new(lexicon, streams)?);
    let (total, mut slots, mut batch) =
        (clauses.clauses_left(), vec![BatchSlot::default(); BATCH], Vec::new());
    let slow = std::env::var("SLOW").map_or(SLOWING_SHARE, |it| it.parse().unwrap());
    for number in 0u64.. {
        if number % 1024 == 0 {
            let done = total - clauses.clauses_left();
            progress.step("training the network", done as u64, total as u64)?;
        }
        batch.clear();
        batch.extend(slots.iter_mut().map_while(|slot| clauses.next_word(slot)));
        if batch.len() < BATCH {
            break;
        }
        for sample in &mut batch {
            for word in sample.window.words.iter_mut().filter(|word| **word > 5) {
                if trainer.rng.f32() < trainer.word_dropout {
                    *word = u16::MAX;
                }
            }
        }
        let slowing = clauses.clauses_left() as f32 / total as f32 / slow;
        let pace = slowing.min(number as f32 / WARMING_BATCHES).min(1.0);
        crate::simd::vectorised(
            #[inline(always)]
            || trainer.learn(&batch, pace),
        );
    }
    let step = ROW_SCHEDULE.limit / f32::from(i8::MAX);
    let [rows, layer] =
        [&trainer.rows, &trainer.layer].map(|it| it.vectors.values.as_chunks().0.iter());
    let rows = rows.map(|block| block.map(|value| (value / step).round() as i8));
    let layer = layer.map(|block| block.map(|value| (value * LAYER_UNIT as f32).round() as i16));
    Ok(Network {
        ranks: clauses.ranks,
        tables: trainer.tables,
        rows: memory::collect(rows)?.into(),
        layer: Vec::from_iter(layer).into(),
        unit: step * step * std::f32::consts::LOG10_E,
    })
}

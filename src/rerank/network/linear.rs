//! A linear layer in eight bits. Each output's weights have a scale, and so has each row of input.

use super::floats::section;
use super::kernels::{Block, GROUP, Kernel, PANEL, ROW_STEP};
use crate::Result;
use crate::file::{Array, Container, ContainerWriter};
use rten_simd::{Isa, SimdOp};
use rten_vecmath::MinMax;

const LIMIT: f32 = i8::MAX as f32;
/// Adding this to a small float leaves it, rounded, in the lowest bits. Unlike a cast, it vectorises.
const ROUNDER: f32 = (3 << 22) as f32;

/// `values` as multiples of a scale.
pub fn quantise(values: &[f32]) -> (f32, impl Iterator<Item = i8>) {
    let scale = values.iter().fold(f32::MIN_POSITIVE, |most, it| most.max(it.abs() / LIMIT));
    (scale, values.iter().map(move |value| (value / scale + ROUNDER).to_bits() as i8))
}

pub struct Linear {
    /// Panel by panel.
    blocks: Array<Block>,
    /// For each output, its scale; then the sum of its weights; then its bias.
    columns: Array<f32>,
    inputs: usize,
    kernel: Kernel,
}

/// A row of input stands for `middle + scale * q`, where the `q` add up to `total`.
struct Row {
    middle: f32,
    scale: f32,
    total: i32,
}

impl Linear {
    /// `weights` has a row for each output.
    pub fn write(file: &mut ContainerWriter, name: &str, weights: &[f32], bias: &[f32]) {
        let inputs = weights.len() / bias.len();
        let mut blocks = vec![[[0; GROUP]; PANEL]; weights.len() / size_of::<Block>()];
        let (mut scales, mut sums) = (Vec::new(), Vec::new());
        for (output, row) in weights.chunks_exact(inputs).enumerate() {
            let (scale, values) = quantise(row);
            let panel = &mut blocks[output / PANEL * (inputs / GROUP)..];
            let mut sum = 0;
            for (input, value) in values.enumerate() {
                sum += i32::from(value);
                panel[input / GROUP][output % PANEL][input % GROUP] = value;
            }
            scales.push(scale);
            // Of the rounded weights, or their errors would be multiplied by each row's middle.
            sums.push(scale * sum as f32);
        }
        file.add(&format!("{name}.weights"), &blocks);
        file.add(&format!("{name}.columns"), &[&scales, &sums, bias].concat());
    }

    pub fn load(file: &Container, name: &str, inputs: usize, outputs: usize) -> Result<Self> {
        let blocks = inputs * outputs / size_of::<Block>();
        Ok(Self {
            blocks: section(file, &format!("{name}.weights"), blocks)?,
            columns: section(file, &format!("{name}.columns"), 3 * outputs)?,
            inputs,
            kernel: Kernel::fastest(),
        })
    }

    pub fn apply(&self, rows: &[f32]) -> Vec<f32> {
        Product { layer: self, input: rows }.dispatch()
    }
}

/// Its plain loops are compiled for each instruction set.
struct Product<'a> {
    layer: &'a Linear,
    input: &'a [f32],
}

impl SimdOp for Product<'_> {
    type Output = Vec<f32>;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> Vec<f32> {
        let Linear { ref blocks, ref columns, inputs, kernel } = *self.layer;
        let height = (self.input.len() / inputs).next_multiple_of(ROW_STEP);
        let mut groups = vec![[0; GROUP]; height * inputs / GROUP];
        let (mut rows, mut quantised) = (Vec::new(), vec![0; inputs]);
        for (at, values) in self.input.chunks_exact(inputs).enumerate() {
            let (least, most) = MinMax::new(values).eval(isa);
            // Many values are near 0, so it is kept exact. That costs a step at each end.
            let (least, most) = (least.min(0.0), most.max(0.0));
            let scale = ((most - least) / (2.0 * (LIMIT - 1.0))).max(f32::MIN_POSITIVE);
            let middle = scale * (least.midpoint(most) / scale).round();
            let (inverse, mut total) = (scale.recip(), 0);
            for (quantised, value) in quantised.iter_mut().zip(values) {
                *quantised = ((value - middle) * inverse + ROUNDER).to_bits() as i8;
                total = i32::from(*quantised).wrapping_add(total);
            }
            for (groups, group) in groups.chunks_exact_mut(height).zip(quantised.as_chunks().0) {
                groups[at] = *group;
            }
            rows.push(Row { middle, scale, total });
        }

        let (columns, _) = columns.as_chunks::<PANEL>();
        let panels = columns.len() / 3;
        let mut output = vec![[0.0; PANEL]; rows.len() * panels];
        let mut sums = vec![[0; PANEL]; height];
        for (at, panel) in blocks.chunks_exact(inputs / GROUP).enumerate() {
            kernel.multiply(panel, &groups, &mut sums);
            let (scales, weights, biases) =
                (&columns[at], &columns[panels + at], &columns[2 * panels + at]);
            for ((row, sums), output) in rows.iter().zip(&sums).zip(output.chunks_exact_mut(panels))
            {
                let (excess, output) = (kernel.offset * row.total, &mut output[at]);
                for lane in 0..PANEL {
                    let product = sums[lane].wrapping_sub(excess) as f32 * row.scale * scales[lane];
                    output[lane] = product + row.middle * weights[lane] + biases[lane];
                }
            }
        }
        output.into_flattened()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outlier_in_the_input_costs_little_precision() {
        let (inputs, mut rng) = (1024, fastrand::Rng::with_seed(0));
        let weights = Vec::from_iter((0..PANEL * inputs).map(|_| rng.f32() - 0.5));
        let mut row = vec![0.0; inputs];
        (row[3], row[40]) = (50.0, 2.0);
        let mut file = ContainerWriter::default();
        Linear::write(&mut file, "layer", &weights, &[1.0; PANEL]);
        let file = file.finish(crate::file::Kind::Reranker).unwrap();
        let found = Linear::load(&file, "layer", inputs, PANEL).unwrap().apply(&row);
        for (found, weights) in found.iter().zip(weights.chunks(inputs)) {
            assert!((found - (1.0 + 50.0 * weights[3] + 2.0 * weights[40])).abs() < 0.25);
        }
    }
}

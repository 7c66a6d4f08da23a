//! The parts of the network that stay in floating point.
//!
//! Every sum is taken in the same order on all processors. Rounding to eight bits magnifies a
//! difference in the last bit, layer by layer, until it reorders close conversions.

use crate::file::{Array, Container};
use crate::{Error, Result};
use bytemuck::Pod;
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp, SimdUnaryOp};
use rten_vecmath::{Exp, Normalize, NormalizeOptions};

pub(super) const HEAD_WIDTH: usize = 64;
const NORM_EPSILON: f32 = 1e-12;
/// How many floats the widest vector holds.
const LANES: usize = 16;

/// A section of exactly `count` items.
pub(super) fn section<T: Pod>(file: &Container, name: &str, count: usize) -> Result<Array<T>> {
    let items = Some(file.array(name)?).filter(|items| items.len() == count);
    items.ok_or_else(|| Error::corrupt(format_args!("section {name}")))
}

/// Adds up `length` terms, a multiple of [`LANES`], as if vectors had that many lanes.
/// `add_terms` adds a vector of them, from an index on, to the sums so far.
#[inline(always)]
fn total<I: Isa>(isa: I, length: usize, add_terms: impl Fn(usize, I::F32) -> I::F32) -> f32 {
    let (ops, mut lanes) = (isa.f32(), [0.0; LANES]);
    for part in 0..LANES / ops.len() {
        let (first, mut sums) = (part * ops.len(), ops.zero());
        for step in 0..length / LANES {
            sums = add_terms(step * LANES + first, sums);
        }
        ops.store(sums, &mut lanes[first..]);
    }
    let quarter = |at: usize| (lanes[at] + lanes[at + 4]) + (lanes[at + 8] + lanes[at + 12]);
    (quarter(0) + quarter(2)) + (quarter(1) + quarter(3))
}

/// The mean and the variance of a row.
struct Moments<'a>(&'a [f32]);

impl SimdOp for Moments<'_> {
    type Output = (f32, f32);

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> (f32, f32) {
        let (ops, Self(row)) = (isa.f32(), self);
        let sum = total(
            isa,
            row.len(),
            #[inline(always)]
            |at, sums| ops.add(sums, ops.load(&row[at..])),
        );
        let mean = sum / row.len() as f32;
        let squares = total(
            isa,
            row.len(),
            #[inline(always)]
            |at, sums| {
                let distance = ops.sub(ops.load(&row[at..]), ops.splat(mean));
                ops.mul_add(distance, distance, sums)
            },
        );
        (mean, squares / row.len() as f32)
    }
}

fn softmax(values: &mut [f32]) {
    let most = values.iter().fold(f32::MIN, |most, &it| if it > most { it } else { most });
    values.iter_mut().for_each(|value| *value -= most);
    Exp {}.map_mut(values);
    let inverse = values.iter().sum::<f32>().recip();
    values.iter_mut().for_each(|value| *value *= inverse);
}

/// Layer normalisation.
pub(super) struct Norm {
    gain: Array<f32>,
    bias: Array<f32>,
}

impl Norm {
    pub fn load(file: &Container, name: &str, width: usize) -> Result<Self> {
        let part = |part| section(file, &format!("{name}.{part}"), width);
        Ok(Self { gain: part("gain")?, bias: part("bias")? })
    }

    pub fn apply(&self, rows: &mut [f32]) {
        for row in rows.chunks_exact_mut(self.gain.len()) {
            let (mean, variance) = Moments(row).dispatch();
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + NORM_EPSILON).sqrt().recip(),
                element_scale: Some(&self.gain),
                element_bias: Some(&self.bias),
                bias: 0.0,
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

/// What the slots in `asking` take from all the slots, by multi-head attention.
pub(super) struct Attention<'a> {
    /// For each slot, its queries, keys and values.
    pub parts: &'a [f32],
    pub width: usize,
    pub asking: &'a [usize],
}

impl SimdOp for Attention<'_> {
    type Output = Vec<f32>;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> Vec<f32> {
        let (ops, heads) = (isa.f32(), self.width / HEAD_WIDTH);
        let (parts, _) = self.parts.as_chunks::<HEAD_WIDTH>();
        let mut weights = vec![0.0; parts.len() / (3 * heads)];
        let mut output = vec![[0.0; HEAD_WIDTH]; self.asking.len() * heads];
        for head in 0..heads {
            let part = |slot: usize, part: usize| &parts[(3 * slot + part) * heads + head];
            for (row, &asker) in self.asking.iter().enumerate() {
                let query = part(asker, 0);
                for (slot, weight) in weights.iter_mut().enumerate() {
                    let key = part(slot, 1);
                    let product = total(
                        isa,
                        HEAD_WIDTH,
                        #[inline(always)]
                        |at, sums| ops.mul_add(ops.load(&query[at..]), ops.load(&key[at..]), sums),
                    );
                    *weight = product / (HEAD_WIDTH as f32).sqrt();
                }
                softmax(&mut weights);
                let mut heard = [0.0; HEAD_WIDTH];
                for (slot, weight) in weights.iter().enumerate() {
                    for (sum, value) in heard.iter_mut().zip(part(slot, 2)) {
                        *sum += weight * value;
                    }
                }
                output[row * heads + head] = heard;
            }
        }
        output.into_flattened()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rten_simd::isa::GenericIsa;

    #[test]
    fn a_sum_does_not_depend_on_the_width_of_vectors() {
        let mut rng = fastrand::Rng::with_seed(0);
        for _ in 0..20 {
            let row = Vec::from_iter((0..12 * HEAD_WIDTH).map(|_| rng.f32() - 0.4));
            let (mean, variance) = Moments(&row).dispatch();
            assert_eq!(mean, Moments(&row).eval(GenericIsa::new()).0);
            assert!((mean - 0.1).abs() < 0.05 && (variance - 1.0 / 12.0).abs() < 0.02);
        }
    }
}

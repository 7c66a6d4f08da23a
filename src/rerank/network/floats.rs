//! The parts of the network that stay in floating point.

use crate::file::{Array, Container};
use crate::{Error, Result};
use bytemuck::Pod;
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};
use rten_vecmath::{Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

pub(super) const HEAD_WIDTH: usize = 64;
const NORM_EPSILON: f32 = 1e-12;

/// A section of exactly `count` items.
pub(super) fn section<T: Pod>(file: &Container, name: &str, count: usize) -> Result<Array<T>> {
    let items = Some(file.array(name)?).filter(|items| items.len() == count);
    items.ok_or_else(|| Error::corrupt(format_args!("section {name}")))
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
            let mean = Sum::new(row).dispatch() / row.len() as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / row.len() as f32;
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
                    let (key, mut sum) = (part(slot, 1), ops.zero());
                    for at in (0..HEAD_WIDTH).step_by(ops.len()) {
                        sum = ops.mul_add(ops.load(&query[at..]), ops.load(&key[at..]), sum);
                    }
                    *weight = ops.sum(sum) / (HEAD_WIDTH as f32).sqrt();
                }
                Softmax::new_mut(&mut weights).eval(isa);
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

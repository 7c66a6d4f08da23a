//! The one matrix product that training the network spends its time in.

use crate::crf::network::BLOCK;
use crate::{Result, memory};
use bytemuck::{Pod, Zeroable};
use std::ops::{Deref, DerefMut};

/// The rows of the result that are worked out together, which keeps the multipliers busy.
const TILE_ROWS: usize = 4;

/// Starts on a cache line, so that no vector instruction reads from two.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
struct Block([f32; BLOCK]);

/// A matrix's numbers.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Values(Vec<Block>);

impl Deref for Values {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Values {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// A matrix, row by row. Both sides are multiples of [`BLOCK`].
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Matrix {
    pub values: Values,
    pub columns: usize,
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Result<Self> {
        let blocks = memory::filled(Block([0.0; BLOCK]), rows * columns / BLOCK)?;
        Ok(Self { values: Values(blocks), columns })
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.columns..][..self.columns]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.columns..][..self.columns]
    }

    /// Becomes the transpose of `other`.
    #[inline(always)]
    pub fn transpose(&mut self, other: &Self) {
        for row in 0..other.columns {
            let sources = other.values.chunks_exact(other.columns);
            self.row_mut(row).iter_mut().zip(sources).for_each(|(to, from)| *to = from[row]);
        }
    }

    /// Adds `a` times `b`. Every processor adds in the same order, so all give the same bits.
    #[inline(always)]
    pub fn add_product(&mut self, a: &Self, b: &Self) {
        let (values, columns) = (&*a.values, a.columns);
        self.add_product_by(
            #[inline(always)]
            |row, inner| values[row * columns + inner],
            b,
        );
    }

    /// Adds the transpose of `a` times `b`.
    #[inline(always)]
    pub fn add_transposed_product(&mut self, a: &Self, b: &Self) {
        let (values, columns) = (&*a.values, a.columns);
        self.add_product_by(
            #[inline(always)]
            |row, inner| values[inner * columns + row],
            b,
        );
    }

    #[inline(always)]
    fn add_product_by(&mut self, a: impl Fn(usize, usize) -> f32, b: &Self) {
        let blocks = self.columns / BLOCK;
        let (out, b) = (self.values.as_chunks_mut::<BLOCK>().0, b.values.as_chunks::<BLOCK>().0);
        for (tile, out) in out.chunks_exact_mut(TILE_ROWS * blocks).enumerate() {
            for block in 0..blocks {
                let [mut first, mut second, mut third, mut fourth]: [_; TILE_ROWS] = [
                    out[block],
                    out[blocks + block],
                    out[2 * blocks + block],
                    out[3 * blocks + block],
                ];
                for (inner, b) in b.chunks_exact(blocks).enumerate() {
                    let (row, b) = (tile * TILE_ROWS, &b[block]);
                    add_scaled(&mut first, a(row, inner), b);
                    add_scaled(&mut second, a(row + 1, inner), b);
                    add_scaled(&mut third, a(row + 2, inner), b);
                    add_scaled(&mut fourth, a(row + 3, inner), b);
                }
                (out[block], out[blocks + block]) = (first, second);
                (out[2 * blocks + block], out[3 * blocks + block]) = (third, fourth);
            }
        }
    }
}

/// Adds `factor` times `terms` to `sums`.
#[inline(always)]
pub(super) fn add_scaled(sums: &mut [f32], factor: f32, terms: &[f32]) {
    for at in 0..sums.len().min(terms.len()) {
        sums[at] = factor.mul_add(terms[at], sums[at]);
    }
}

#[inline(always)]
pub(super) fn dot(a: &[f32], b: &[f32]) -> f32 {
    // Several sums side by side, as one would not be vectorised.
    const LANES: usize = 16;
    let mut sums = [0.0f32; LANES];
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            sums[lane] = a[lane].mul_add(b[lane], sums[lane]);
        }
    }
    sums.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_are_right_and_have_the_same_bits_when_vectorised() {
        let mut rng = fastrand::Rng::with_seed(1);
        let zeros = |rows, columns| Matrix::zeros(rows, columns).unwrap();
        let mut random = |rows, columns| {
            let mut matrix = zeros(rows, columns);
            matrix.values.fill_with(|| rng.f32() - 0.5);
            matrix
        };
        let (a, b) = (random(BLOCK, 2 * BLOCK), random(2 * BLOCK, 2 * BLOCK));
        let (mut fast, mut plain) = (zeros(BLOCK, 2 * BLOCK), zeros(BLOCK, 2 * BLOCK));
        crate::simd::vectorised(
            #[inline(always)]
            || fast.add_product(&a, &b),
        );
        let mut transposed = zeros(2 * BLOCK, BLOCK);
        transposed.transpose(&a);
        plain.add_transposed_product(&transposed, &b);
        assert_eq!(fast, plain);
        let expected: f32 = (0..2 * BLOCK).map(|inner| a.row(5)[inner] * b.row(inner)[99]).sum();
        assert!((fast.row(5)[99] - expected).abs() < 1e-4);
    }
}

//! The arithmetic that training the network spends its time in.
#![allow(unsafe_code)]

use crate::crf::network::WIDTH;

/// It starts a cache line, or every wide load would straddle two.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(super) struct Vector(pub [f32; WIDTH]);

pub(super) type Matrix = [Vector; WIDTH];

pub(super) const ZEROS: Matrix = [Vector([0.0; WIDTH]); WIDTH];

/// Runs `work` with the widest vector instructions that the processor has, as far as it is inlined.
/// The compiler never reorders or fuses arithmetic, so all processors give the same bits.
#[inline(always)]
pub(super) fn vectorised(work: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512f")]
        fn avx512(work: impl FnOnce()) {
            work();
        }
        #[target_feature(enable = "avx2")]
        fn avx2(work: impl FnOnce()) {
            work();
        }
        if is_x86_feature_detected!("avx512f") {
            // SAFETY: the processor has the instructions.
            return unsafe { avx512(work) };
        }
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has the instructions.
            return unsafe { avx2(work) };
        }
    }
    work();
}

/// Adds to `out` the product of two matrices, the first of which is given by row and column.
#[inline(always)]
pub(super) fn add_product(out: &mut Matrix, a: impl Fn(usize, usize) -> f32, b: &Matrix) {
    for (row, out) in out.iter_mut().enumerate() {
        let mut sums = out.0;
        for (inner, Vector(terms)) in b.iter().enumerate() {
            let factor = a(row, inner);
            for column in 0..WIDTH {
                sums[column] += factor * terms[column];
            }
        }
        out.0 = sums;
    }
}

pub(super) fn transpose(matrix: &Matrix) -> Matrix {
    std::array::from_fn(|column| Vector(std::array::from_fn(|row| matrix[row].0[column])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fast_path_gives_the_portable_bits() {
        let mut rng = fastrand::Rng::with_seed(1);
        let [a, b, mut fast]: [Matrix; 3] = std::array::from_fn(|_| {
            std::array::from_fn(|_| Vector(std::array::from_fn(|_| rng.f32() - 0.5)))
        });
        let mut plain = fast;
        vectorised(
            #[inline(always)]
            || add_product(&mut fast, |row, column| a[row].0[column], &b),
        );
        add_product(&mut plain, |row, column| a[row].0[column], &b);
        assert_eq!(fast, plain);
    }
}

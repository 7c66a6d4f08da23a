//! The one matrix product that training the network spends its time in.
#![allow(unsafe_code)]

use crate::crf::network::WIDTH;

type Vector = [f32; WIDTH];

/// Adds `a` times `b` to `out`. Every path adds in the same order, so all give the same bits.
pub(super) fn add_product(out: &mut [Vector], a: &[Vector], b: &[Vector]) {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512f")]
        fn avx512(out: &mut [Vector], a: &[Vector], b: &[Vector]) {
            portable(out, a, b);
        }
        #[target_feature(enable = "avx2")]
        fn avx2(out: &mut [Vector], a: &[Vector], b: &[Vector]) {
            portable(out, a, b);
        }
        if is_x86_feature_detected!("avx512f") {
            // SAFETY: the processor has the instructions.
            return unsafe { avx512(out, a, b) };
        }
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has the instructions.
            return unsafe { avx2(out, a, b) };
        }
    }
    portable(out, a, b);
}

#[inline(always)]
fn portable(out: &mut [Vector], a: &[Vector], b: &[Vector]) {
    for (out, factors) in out.iter_mut().zip(a) {
        let mut sums = *out;
        for (&factor, row) in factors.iter().zip(b) {
            for column in 0..WIDTH {
                sums[column] += factor * row[column];
            }
        }
        *out = sums;
    }
}

pub(super) fn transpose(matrix: &[Vector]) -> [Vector; WIDTH] {
    let matrix = &matrix[..WIDTH];
    std::array::from_fn(|column| std::array::from_fn(|row| matrix[row][column]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fast_path_gives_the_portable_bits() {
        let mut rng = fastrand::Rng::with_seed(1);
        let [a, b, mut fast]: [[Vector; WIDTH]; 3] = std::array::from_fn(|_| {
            std::array::from_fn(|_| std::array::from_fn(|_| rng.f32() - 0.5))
        });
        let mut plain = fast;
        add_product(&mut fast, &a, &b);
        portable(&mut plain, &a, &b);
        assert_eq!(fast, plain);
    }
}

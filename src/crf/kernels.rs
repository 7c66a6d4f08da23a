//! The network's arithmetic, with AVX2 where the processor has it. It is all in integers, so both
//! ways give the same results.

/// The length of every vector.
pub const WIDTH: usize = 64;

/// The hidden layer's weight 1.
pub const LAYER_UNIT: i32 = 1 << 10;

/// A vector as stored.
pub type Row = [i8; WIDTH];

/// A vector as computed.
pub(super) type Vector = [i16; WIDTH];

#[inline(always)]
fn sum<const COUNT: usize>(rows: [&Row; COUNT]) -> Vector {
    let mut sum = [0; WIDTH];
    for row in rows {
        sum.iter_mut().zip(row).for_each(|(sum, &value)| *sum += i16::from(value));
    }
    sum
}

#[inline(always)]
fn dot(a: &Vector, b: &Vector) -> i32 {
    a.iter().zip(b).fold(0, |sum: i32, (&a, &b)| sum.wrapping_add(i32::from(a) * i32::from(b)))
}

#[inline(always)]
fn add_layer(
    mut vector: Vector,
    layer: &[Vector],
    dot: impl Fn(&Vector, &Vector) -> i32,
) -> Vector {
    let active = vector.map(|value| value.max(0));
    for (value, weights) in vector.iter_mut().zip(layer) {
        *value = value.wrapping_add((dot(&active, weights) / LAYER_UNIT) as i16);
    }
    vector
}

/// The sum of `rows`, plus what the hidden layer makes of its positive part.
#[inline]
#[allow(unsafe_code)]
pub(super) fn hidden<const COUNT: usize>(rows: [&Row; COUNT], layer: &[Vector]) -> Vector {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has AVX2.
        return unsafe { avx2::hidden(rows, layer) };
    }
    add_layer(sum(rows), layer, dot)
}

/// The dot product of `vector` and the sum of `rows`.
#[inline]
#[allow(unsafe_code)]
pub(super) fn meet<const COUNT: usize>(vector: &Vector, rows: [&Row; COUNT]) -> i32 {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has AVX2.
        return unsafe { avx2::meet(vector, rows) };
    }
    dot(vector, &sum(rows))
}

/// The compiler doesn't find the instruction that multiplies and adds pairs by itself.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use super::{Row, Vector, add_layer, sum};
    use std::arch::x86_64::{__m256i, _mm256_add_epi32, _mm256_madd_epi16, _mm256_setzero_si256};

    #[inline]
    #[target_feature(enable = "avx2")]
    fn dot(a: &Vector, b: &Vector) -> i32 {
        let (a, b): ([__m256i; 4], [__m256i; 4]) = (bytemuck::cast(*a), bytemuck::cast(*b));
        let mut sums = _mm256_setzero_si256();
        for (a, b) in a.into_iter().zip(b) {
            sums = _mm256_add_epi32(sums, _mm256_madd_epi16(a, b));
        }
        bytemuck::cast::<_, [i32; 8]>(sums).into_iter().fold(0, i32::wrapping_add)
    }

    #[target_feature(enable = "avx2")]
    pub fn hidden<const COUNT: usize>(rows: [&Row; COUNT], layer: &[Vector]) -> Vector {
        add_layer(sum(rows), layer, |a, b| dot(a, b))
    }

    #[target_feature(enable = "avx2")]
    pub fn meet<const COUNT: usize>(vector: &Vector, rows: [&Row; COUNT]) -> i32 {
        dot(vector, &sum(rows))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::array::from_fn;

    #[test]
    fn every_processor_gives_the_same_numbers() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..50 {
            let rows: [Row; 5] = from_fn(|_| from_fn(|_| rng.i8(..)));
            let layer: [Vector; WIDTH] = from_fn(|_| from_fn(|_| rng.i16(..)));
            let rows = rows.each_ref();
            assert_eq!(hidden(rows, &layer), add_layer(sum(rows), &layer, dot));
            assert_eq!(meet(&layer[0], rows), dot(&layer[0], &sum(rows)));
        }
    }
}

//! Products of eight-bit matrices, with the processor's vector instructions chosen at run time.
//!
//! The inference crates' own products start a thread pool, and copy the weights into a layout of
//! their own. These read the file in place, and all give exactly the same sums.
#![allow(unsafe_code)]

use crate::file::prefetch;
use bytemuck::{Pod, cast_slice, cast_slice_mut, pod_read_unaligned};
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

/// Weights are stored in panels of this many outputs.
pub const PANEL: usize = 32;
/// One instruction multiplies this many neighbouring inputs.
pub(super) const GROUP: usize = 4;
/// The number of rows of input is a multiple of this.
pub(super) const ROW_STEP: usize = 2;

/// The weights of one panel for one group of inputs. None is −128.
pub(super) type Block = [[i8; GROUP]; PANEL];
/// One group of one row's inputs. None is −128.
pub(super) type Group = [i8; GROUP];
/// One row's outputs in one panel.
pub(super) type Sums = [i32; PANEL];

/// Weights come from memory, not the cache, so they are asked for this many blocks early.
const PREFETCH_BLOCKS: usize = 48;
const CACHE_LINE: usize = 64;

/// The way to multiply on one kind of processor.
#[derive(Clone, Copy)]
pub(super) struct Kernel {
    multiply: unsafe fn(&[Block], &[Group], &mut [Sums]),
    /// What it adds to every weight, where the instruction wants one side unsigned.
    pub offset: i32,
}

impl Kernel {
    /// Those that this processor can run, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let fast: [(bool, Self); _] = [
            #[cfg(target_arch = "x86_64")]
            (
                is_x86_feature_detected!("avx512vnni") && is_x86_feature_detected!("avx512bw"),
                Self { multiply: avx512_vnni, offset: 128 },
            ),
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("avxvnni"), Self { multiply: avx_vnni, offset: 128 }),
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("avx2"), Self { multiply: avx2, offset: 0 }),
            #[cfg(target_arch = "aarch64")]
            (
                std::arch::is_aarch64_feature_detected!("dotprod"),
                Self { multiply: arm_dot, offset: 0 },
            ),
        ];
        fast.into_iter().filter(|found| found.0).map(|found| found.1).chain([Self::PORTABLE])
    }

    pub fn fastest() -> Self {
        Self::available().next().unwrap_or(Self::PORTABLE)
    }

    const PORTABLE: Self = Self { multiply: portable, offset: 0 };

    /// Multiplies one panel by every row. `groups` has each row's first group, then each row's
    /// second, and so on.
    #[inline]
    pub fn multiply(self, panel: &[Block], groups: &[Group], sums: &mut [Sums]) {
        // SAFETY: only `available` makes kernels, and it checks for their instructions.
        unsafe { (self.multiply)(panel, groups, sums) }
    }
}

/// One instruction set's step: each lane of `sums` gains the product of its four weights and `group`.
trait Dot {
    type Vector: Pod;

    /// # Safety
    /// The processor must have the instructions.
    unsafe fn dot(sums: Self::Vector, weights: Self::Vector, group: i32) -> Self::Vector;
}

/// Takes `ROWS` rows at a time from `first` on, while there are so many, and returns where it
/// stopped. Their sums for two vectors of outputs stay in registers.
#[inline(always)]
unsafe fn tiles<D: Dot, const ROWS: usize>(
    panel: &[Block],
    groups: &[Group],
    sums: &mut [Sums],
    mut first: usize,
) -> usize {
    let (rows, bytes) = (sums.len(), size_of::<[D::Vector; 2]>());
    while first + ROWS <= rows {
        for part in (0..size_of::<Block>()).step_by(bytes) {
            let mut tile = [[bytemuck::Zeroable::zeroed(); 2]; ROWS];
            for (block, groups) in panel.iter().zip(groups.chunks_exact(rows)) {
                let block: &[u8] = cast_slice(block);
                if part == 0 {
                    prefetch(block, PREFETCH_BLOCKS * size_of::<Block>());
                    prefetch(block, PREFETCH_BLOCKS * size_of::<Block>() + CACHE_LINE);
                }
                let [left, right]: [D::Vector; 2] = pod_read_unaligned(&block[part..part + bytes]);
                let groups = &groups[first..first + ROWS];
                for row in 0..ROWS {
                    let group = bytemuck::cast(groups[row]);
                    // SAFETY: the caller has the instructions.
                    tile[row] = unsafe {
                        [D::dot(tile[row][0], left, group), D::dot(tile[row][1], right, group)]
                    };
                }
            }
            for row in 0..ROWS {
                let out: &mut [u8] = cast_slice_mut(&mut sums[first + row]);
                out[part..part + bytes].copy_from_slice(cast_slice(&{ tile[row] }));
            }
        }
        first += ROWS;
    }
    first
}

/// Defines a kernel from its instructions, the heights of tile that fit its registers, and its step.
macro_rules! kernel {
    ($name:ident, $features:literal, $vector:ty, [$($rows:literal),+],
        |$sums:ident, $weights:ident, $group:ident| $step:expr) => {
        #[target_feature(enable = $features)]
        fn $name(panel: &[Block], groups: &[Group], sums: &mut [Sums]) {
            struct Step;
            impl Dot for Step {
                type Vector = $vector;

                #[inline(always)]
                unsafe fn dot($sums: $vector, $weights: $vector, $group: i32) -> $vector {
                    // SAFETY: the caller has the instructions, and they touch no memory.
                    unsafe { $step }
                }
            }
            let mut done = 0;
            // SAFETY: this function runs only where its target features are present.
            $(done = unsafe { tiles::<Step, $rows>(panel, groups, sums, done) };)+
            debug_assert_eq!(done, sums.len());
        }
    };
}

#[cfg(target_arch = "x86_64")]
kernel!(avx512_vnni, "avx512bw,avx512vnni", __m512i, [12, 8, 4, 2], |sums, weights, group| {
    let unsigned = _mm512_xor_si512(weights, _mm512_set1_epi8(i8::MIN));
    _mm512_dpbusd_epi32(sums, unsigned, _mm512_set1_epi32(group))
});

#[cfg(target_arch = "x86_64")]
kernel!(avx_vnni, "avxvnni", __m256i, [4, 2], |sums, weights, group| {
    let unsigned = _mm256_xor_si256(weights, _mm256_set1_epi8(i8::MIN));
    _mm256_dpbusd_avx_epi32(sums, unsigned, _mm256_set1_epi32(group))
});

#[cfg(target_arch = "x86_64")]
kernel!(avx2, "avx2", __m256i, [4, 2], |sums, weights, group| {
    // Moving the weights' signs to the inputs keeps each pair of products within sixteen bits.
    let signed = _mm256_sign_epi8(_mm256_set1_epi32(group), weights);
    let pairs = _mm256_maddubs_epi16(_mm256_abs_epi8(weights), signed);
    _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
});

#[cfg(target_arch = "aarch64")]
kernel!(
    arm_dot,
    "dotprod",
    std::arch::aarch64::int32x4_t,
    [12, 8, 4, 2],
    |sums, weights, group| {
        #[target_feature(enable = "dotprod")]
        #[inline]
        fn sdot(mut sums: int32x4_t, weights: int32x4_t, groups: int32x4_t) -> int32x4_t {
            // SAFETY: it touches only these registers. The intrinsic is not stable yet.
            unsafe {
                std::arch::asm!("sdot {0:v}.4s, {1:v}.16b, {2:v}.16b", inout(vreg) sums,
                in(vreg) weights, in(vreg) groups, options(pure, nomem, nostack));
            }
            sums
        }
        use std::arch::aarch64::{int32x4_t, vdupq_n_s32};
        sdot(sums, weights, vdupq_n_s32(group))
    }
);

fn portable(panel: &[Block], groups: &[Group], sums: &mut [Sums]) {
    sums.fill([0; PANEL]);
    for (block, groups) in panel.iter().zip(groups.chunks_exact(sums.len())) {
        for (sums, group) in sums.iter_mut().zip(groups) {
            for (sum, weights) in sums.iter_mut().zip(block) {
                let products =
                    weights.iter().zip(group).map(|(&a, &b)| i32::from(a) * i32::from(b));
                *sum += products.sum::<i32>();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_gives_the_same_sums() {
        let mut rng = fastrand::Rng::with_seed(1);
        for rows in (ROW_STEP..=40).step_by(ROW_STEP) {
            // The extremes would overflow a careless sum of pairs.
            let mut value =
                || if rng.bool() { rng.i8(-127..) } else { [-127, 127][rng.usize(..2)] };
            let mut group = || [value(), value(), value(), value()];
            let panel = Vec::from_iter((0..24).map(|_| std::array::from_fn(|_| group())));
            let groups = Vec::from_iter((0..24 * rows).map(|_| group()));
            let results = Vec::from_iter(Kernel::available().map(|kernel| {
                let mut sums = vec![[7; PANEL]; rows];
                kernel.multiply(&panel, &groups, &mut sums);
                for (row, sums) in sums.iter_mut().enumerate() {
                    let inputs = groups[row..].iter().step_by(rows).flatten();
                    let total: i32 = inputs.map(|&input| i32::from(input)).sum();
                    sums.iter_mut().for_each(|sum| *sum -= kernel.offset * total);
                }
                sums
            }));
            assert!(results.iter().all(|sums| *sums == results[results.len() - 1]), "{rows} rows");
        }
    }
}

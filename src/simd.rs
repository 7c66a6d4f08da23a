//! Running plain loops with the widest vector instructions that the processor has.
#![allow(unsafe_code)]

/// Runs `kernel`, which must be an `#[inline(always)]` closure over inlined functions. It is
/// compiled once for each instruction set, and gives the same result in all of them.
#[inline]
pub(crate) fn vectorised<T>(kernel: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512bw")]
        fn avx512<T>(kernel: impl FnOnce() -> T) -> T {
            kernel()
        }
        #[target_feature(enable = "avx2,fma")]
        fn avx2<T>(kernel: impl FnOnce() -> T) -> T {
            kernel()
        }
        if is_x86_feature_detected!("avx512bw") {
            // SAFETY: the processor has the instructions.
            return unsafe { avx512(kernel) };
        }
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            // SAFETY: the processor has the instructions.
            return unsafe { avx2(kernel) };
        }
    }
    kernel()
}

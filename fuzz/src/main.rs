//! Every fuzz target in one program. `YINZI_FUZZ_TARGET` chooses; `fuzz/run` sets it.
#![no_main]

mod readers;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use std::sync::LazyLock;
use yinzi::internal::Container;

unsafe extern "C" {
    fn fuzz_api(data: *const u8, size: usize);
}

static TARGET: LazyLock<String> =
    LazyLock::new(|| std::env::var("YINZI_FUZZ_TARGET").expect("run me with fuzz/run"));

fuzz_target!(|data: &[u8]| match TARGET.as_str() {
    // SAFETY: it reads only the bytes that it is given.
    "api" => unsafe { fuzz_api(data.as_ptr(), data.len()) },
    reader => drop(readers::run(reader, data)),
});

// A container that changes length is refused at once, so mostly change a window of it in place.
fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    const WINDOW: usize = 64;
    if !Container::recognises(&data[..size]) || seed.is_multiple_of(32) {
        return fuzzer_mutate(data, size, max_size);
    }
    let start = (seed as usize / 32 % size) / WINDOW * WINDOW;
    let length = WINDOW.min(size - start);
    fuzzer_mutate(&mut data[start..start + length], length, length);
    size
});

//! The settings of the property tests, in the library and outside it.

use proptest::test_runner::{Config, RngSeed};

/// Tries the same `cases` on every run, and writes no file.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

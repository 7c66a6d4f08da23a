//! Yinzi (音字) turns typed pinyin into Chinese sentences.
//!
//! A [`Model`] is immutable and shared. A [`Session`] is a whole input method for one field, and a
//! [`Composer`] is the typing under it.
//! [`scorer`] says how probable sentences are, [`user`] keeps what a user has taught, and `train`
//! builds and adapts models.
//!
//! ```
//! # #[cfg(feature = "builtin-model")] {
//! let mut composer = yinzi::Composer::new(&yinzi::Model::builtin()?);
//! composer.set_context("我买了一本");
//! composer.type_keys("shu")?;
//! assert_eq!(composer.candidate(0).map(|first| first.text().as_str()), Some("书"));
//! assert!(composer.probability(0)? > 0.5);
//! # }
//! # Ok::<(), yinzi::Error>(())
//! ```

#![cfg_attr(
    not(feature = "train"),
    allow(dead_code, unused_imports, reason = "each part of a model is built beside its reader")
)]

// Each stage imports only from those above it.
mod error;

mod memory;

mod sort;

mod panics;

mod progress;

mod parallel;

mod text;

mod script;

mod spelling;

mod file;

mod lexicon;

mod ngram;

mod crf;

mod decoder;

mod rerank;

mod candidates;

pub mod scorer;

mod learning;

mod word_lists;

mod store;

pub mod user;

pub mod composer;

pub mod session;

#[cfg(feature = "train")]
pub mod train;

// A module for the web has no C host, and would export all of it.
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
mod capi;

#[doc(hidden)]
pub mod internal;

#[cfg(test)]
#[path = "../tests/common/seeded.rs"]
mod seeded;

pub use composer::Composer;
pub use crf::Model;
pub use error::{Error, ErrorKind, Result};
pub use progress::{Progress, Silent};
pub use rerank::Reranker;
pub use session::Session;
pub use spelling::{Syllable, ToneStyle};
pub use text::Encoding;

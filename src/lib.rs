//! Yinzi (音字) turns typed pinyin into Chinese sentences.
//!
//! A [`Model`] is immutable and shared. A [`Composer`] holds one input field's typing.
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

// Each stage imports only from those above it.
pub mod error;

mod memory;

mod panics;

pub mod progress;

pub mod parallel;

pub mod text;

pub mod script;

pub mod spelling;

pub mod file;

pub mod lexicon;

pub mod ngram;

pub mod crf;

pub mod decoder;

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

mod capi;

pub use composer::Composer;
pub use crf::Model;
pub use error::{Error, ErrorKind, Result};
pub use spelling::ToneStyle;

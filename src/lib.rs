//! Yinzi (音字) turns typed pinyin into Chinese sentences.

// Each stage imports only from those above it.
pub mod error;

pub mod progress;

pub mod text;

pub mod script;

pub mod pinyin;

pub mod file;

pub mod lexicon;

pub mod lm;

pub mod crf;

pub mod scorer;

pub mod user;

pub mod composer;

#[cfg(feature = "train")]
pub mod train;

mod capi;

pub use composer::Composer;
pub use crf::Model;
pub use error::{Error, ErrorKind, Result};

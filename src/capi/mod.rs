//! The C ABI. The doc comments of its public items become `include/yinzi.h`.

#![allow(unsafe_code)]

// The header follows this order.
mod strings;

mod status;

mod version;

mod boundary;

mod model;

mod composer;

mod editing;

mod candidates;

mod clock;

mod session;

mod session_view;

mod words;

mod scorer;

mod user;

mod dictionary;

mod learning;

mod phrases;

/// cbindgen:ignore
#[cfg(windows)]
mod pin_dll;
mod reranker;

mod training;

//! The second pass.
#![cfg(all(feature = "cli", feature = "builtin-model", feature = "traditional"))]

mod command;
#[path = "../common/mod.rs"]
mod common;
mod real;
mod tiny;
mod typing;

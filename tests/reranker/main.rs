//! The second pass.
#![cfg(all(feature = "cli", feature = "builtin-model", feature = "traditional"))]

mod command;
mod real;
mod tiny;
mod typing;

//! The user store: edits wait in a queue in memory until the disk has them.
// Part of the queue and of the troubles is there for the disk alone.
#![cfg_attr(not(feature = "storage"), allow(dead_code))]

mod added;
#[cfg_attr(not(feature = "storage"), path = "no_disk.rs")]
mod disk;
mod handle;
mod phrases;
mod queue;
mod status;
mod transfer;

pub use handle::{Log, Receipt, UserStore};
pub use status::{Health, Status};

//! Files: the binary container that models are used from in place, and safe writing.

mod atomic;
mod container;
mod mapped;

pub use atomic::{check_output, write_atomically};
pub use container::{Container, ContainerWriter, Kind};
pub use mapped::{Aligned, Array, prefetch};

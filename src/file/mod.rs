//! Files: the binary container that models are used from in place, and safe writing.

mod array;
mod atomic;
mod container;
mod load;
mod replace;

pub use array::{Aligned, Array, prefetch};
pub use atomic::{check_output, write_atomically};
pub use container::{Container, ContainerWriter, Kind};

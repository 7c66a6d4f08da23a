//! The bindings of `libsqlite3-sys`, linked to the system's SQLite or to a prefixed copy.

// The upstream crate is compiled as a module here. Linking it would bring its unprefixed SQLite.
#[cfg(feature = "bundled")]
include!(concat!(env!("OUT_DIR"), "/upstream.rs"));

#[cfg(not(feature = "bundled"))]
pub use upstream::*;

//! The lock that a process holds while it uses the file.
//!
//! SQLite's locks are taken too, but they don't cover a repair, which replaces the file. And POSIX
//! drops them when any thread of the host closes the file, as a backup does. This lock belongs to
//! one descriptor of a file beside the store.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::Lock;
#[cfg(windows)]
pub use windows::Lock;

//! Text files as people save them: compressed or not, in any encoding, with any line endings.

#[cfg_attr(not(feature = "compression"), path = "no_codecs.rs")]
mod codecs;
mod compression;
mod lines;
mod table;
mod totals;

pub(crate) use codecs::{check_compression, compress};
pub(crate) use compression::Compression;
pub use encoding_rs::Encoding;
pub(crate) use lines::ENCODING_ADVICE;
pub use lines::{Lines, encoding_named};
pub use table::{SEPARATORS, Splitter};
pub(crate) use totals::Sums;

//! What the project's own command, tests and fuzz targets need beside the API. It is no part of the
//! API, and changes without notice.

pub use crate::crf::{Dense, Parts, Sink, SparseFeature, Templates};
pub use crate::decoder::{Context, Glyph};
pub use crate::file::{Array, Container, ContainerWriter, Kind, check_output};
pub use crate::learning::{Lesson, LessonWord};
pub use crate::lexicon::{Lexicon, Personal, Segmenter, WordEntry, WordKey, is_han, spoken_chars};
pub use crate::ngram::{Counter, MAX_ORDER, PackedModel, Vocabulary, write_arpa};
pub use crate::parallel::map as parallel_map;
pub use crate::rerank::Rival;
#[cfg(feature = "reranker")]
pub use crate::rerank::{Tensors, merge};
pub use crate::spelling::{
    Layout, Run, Tone, parse_reading, parse_reading_of, split_written, zhuyin,
};
pub use crate::text::{Lines, SEPARATORS, Splitter, encoding_named};
#[cfg(feature = "train")]
pub use crate::train::typist::{Style, type_reading};

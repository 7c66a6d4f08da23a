//! Building models: from a recipe, from a corpus alone, or by adapting one.
//!
//! Each entry point returns a [`Model`](crate::Model) in memory and writes nothing but spilt
//! counts, which have no name. So a cancelled or failed run leaves no file.

mod adapt;
mod arpa_source;
mod build;
mod checked;
mod clauses;
mod corpus;
mod examples;
mod feature_index;
mod fit;
mod matrix;
mod mixture;
mod names;
mod network;
mod new_words;
mod passages;
mod pure;
mod readings;
mod recipe;
mod side_tables;
mod sources;
mod streams;
mod tones;
mod traditional;
pub mod typist;
mod usage;
mod variants;
mod vocabulary;
mod word_lists;

pub use adapt::adapt;
pub use build::{Training, tune};
pub use corpus::Corpus;
pub use fit::FitOptions;
pub use passages::{Passage, read_passages};
pub use pure::train_pure;
pub use recipe::{
    FrequencyList, LexiconRecipe, NetworkRecipe, NgramRecipe, ReadingList, Recipe, Source,
    SparseRecipe,
};

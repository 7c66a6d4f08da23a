//! Building models: from a recipe, from a corpus alone, or by adapting one.
//!
//! Each entry point returns a [`Model`](crate::Model) in memory and writes nothing but
//! temporary files, which have no name. So a cancelled or failed run leaves no file.
//!
//! ```
//! # #[cfg(feature = "builtin-model")] {
//! use yinzi::train::{Corpus, FitOptions, Recipe, Training, adapt};
//!
//! let paths = ["tests/fixtures/training/text.txt".into()];
//! let recipe = Recipe::read("tests/fixtures/training/recipe.toml".as_ref(), "tests/fixtures/training".as_ref())?;
//! let spill_folder = &std::env::temp_dir();
//! let training = Training { recipe: &recipe, base: None, tuning: Corpus::new(&[]), spill_folder };
//! let model = training.run(&mut yinzi::Silent)?;
//! let adapted = adapt(&model, Corpus::new(&paths), &FitOptions::default(), &mut yinzi::Silent)?;
//! assert_eq!(yinzi::Composer::new(&adapted).convert_line("yinhang")?, "银行");
//! # }
//! # Ok::<(), yinzi::Error>(())
//! ```

mod adapt;
mod arpa_source;
mod budget;
mod build;
mod checked;
mod clauses;
mod components;
mod corpus;
mod english;
mod examples;
mod features;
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
mod recipe_file;
mod rows;
mod sampling;
mod side_tables;
mod source_text;
mod sources;
mod streams;
mod symbols;
mod team;
mod text_words;
mod tones;
mod traditional;
pub(crate) mod typist;
mod usage;
mod variants;
mod vocabulary;
mod word_lists;

pub use adapt::adapt;
pub use build::{Training, tune};
pub use corpus::Corpus;
pub use fit::{FitOptions, FitSettings};
pub use pure::train_pure;
pub use recipe::Recipe;

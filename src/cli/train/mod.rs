//! `yinzi train`.

pub mod adapt;

use crate::encoding::EncodingArgs;
use crate::progress::Bars;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use yinzi::Model;
use yinzi::internal::{Lines, Templates};
use yinzi::train::{Corpus, FitSettings, Recipe, Training, train_pure, tune};

/// Builds a model from a recipe, or from your own text
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("sources").args(["text", "recipe"]))]
pub struct Args {
    /// Files or folders of text: raw, with pinyin beside it, or in CRF++'s columns
    #[arg(required_unless_present_any = ["recipe", "tune"], conflicts_with = "recipe")]
    text: Vec<PathBuf>,
    /// Where to write the model
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// A TOML file of sources, weights and pruning
    #[arg(long, value_name = "FILE")]
    recipe: Option<PathBuf>,
    /// The folder that the recipe's paths are under [default: the recipe's own]
    #[arg(long, value_name = "FOLDER", requires = "recipe")]
    data: Option<PathBuf>,
    /// Fit the sources' and the dense weights to this text, and print them. With no recipe and no
    /// other text, refit only the dense weights of --model
    #[arg(long, value_name = "FILE", conflicts_with = "pure")]
    tune: Vec<PathBuf>,
    /// The model that lends its words and readings [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Train a character-level CRF, with no words and no n-grams
    #[arg(long, conflicts_with = "recipe")]
    pure: bool,
    /// Feature templates in CRF++'s notation [default: two syllables each way]
    #[arg(long, value_name = "FILE", requires = "pure")]
    templates: Option<PathBuf>,
    /// The most memory to use; the rest waits in temporary files beside --out [default: the
    /// recipe's, or 2048]
    #[arg(long, value_name = "MIB", requires = "sources", conflicts_with = "pure")]
    memory_mib: Option<usize>,
    /// How many threads to use; the model is the same with any [default: the recipe's, or one for
    /// each core]
    #[arg(long, value_name = "N", requires = "sources", conflicts_with = "pure")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    encoding: EncodingArgs,
    #[command(flatten)]
    fit: FitArgs,
}

/// The options of training sparse features.
#[derive(clap::Args)]
#[command(next_help_heading = "Sparse features")]
pub struct FitArgs {
    /// Passes over the text
    #[arg(long, value_name = "N")]
    epochs: Option<u32>,
    /// The L1 penalty, which drops features
    #[arg(long)]
    l1: Option<f32>,
    /// The L2 penalty, which shrinks them
    #[arg(long)]
    l2: Option<f32>,
    /// The size of the first steps
    #[arg(long)]
    rate: Option<f32>,
    /// Leave out features that occur less often than this
    #[arg(long, value_name = "N")]
    min_count: Option<u32>,
}

impl FitArgs {
    pub fn settings(&self) -> FitSettings {
        let Self { epochs, l1, l2, rate, min_count } = *self;
        FitSettings { epochs, l1, l2, rate, min_count }
    }
}

pub fn run(args: Args) -> crate::Result {
    if !args.fit.settings().is_empty() && !args.pure {
        return Err(
            "the options for sparse features go with --pure; a recipe has [sparse.fit]".into()
        );
    }
    let spill_folder = yinzi::internal::check_output(&args.out, &args.text)?;
    let base = args.model.as_deref().map(Model::open).transpose()?;
    let progress = &mut Bars::default();
    let encoding = args.encoding.encoding;
    let [text, tuning] = [&args.text, &args.tune].map(|paths| Corpus { paths, encoding });
    let model = if args.pure {
        let read = |path: &Path| Templates::read(Lines::open(path)?);
        let templates = args.templates.as_deref().map(read).transpose()?.unwrap_or_default();
        train_pure(text, templates, &args.fit.settings().for_pure(), base.as_ref(), progress)?
    } else if args.recipe.is_none() && args.text.is_empty() {
        tune(&base.map_or_else(Model::builtin, Ok)?, tuning, progress)?
    } else {
        let mut recipe = match &args.recipe {
            Some(path) => {
                Recipe::read(path, args.data.as_deref().or(path.parent()).unwrap_or(spill_folder))?
            }
            None => Recipe::for_text(text),
        };
        recipe.encoding = encoding.or(recipe.encoding);
        recipe.memory_mib = args.memory_mib.unwrap_or(recipe.memory_mib);
        recipe.threads = args.threads.or(recipe.threads);
        Training { recipe: &recipe, base: base.as_ref(), tuning, spill_folder }.run(progress)?
    };
    Ok(model.save(&args.out)?)
}

//! `yinzi train`.

use crate::encoding::EncodingArgs;
use crate::progress::Bars;
use std::path::{Path, PathBuf};
use yinzi::Model;
use yinzi::internal::{Lines, Templates};
use yinzi::train::{Corpus, FitOptions, Recipe, Training, train_pure, tune};

/// Build a model from a recipe, or from your own text
#[derive(clap::Args)]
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
    pub fn options(&self, defaults: FitOptions) -> FitOptions {
        FitOptions {
            epochs: self.epochs.unwrap_or(defaults.epochs),
            l1: self.l1.unwrap_or(defaults.l1),
            l2: self.l2.unwrap_or(defaults.l2),
            min_count: self.min_count.unwrap_or(defaults.min_count),
            rate: self.rate.unwrap_or(defaults.rate),
        }
    }

    pub fn is_given(&self) -> bool {
        self.epochs.or(self.min_count).is_some() || self.l1.or(self.l2).or(self.rate).is_some()
    }
}

pub fn run(args: Args) -> crate::Result {
    if args.fit.is_given() && !args.pure {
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
        train_pure(text, templates, &args.fit.options(FitOptions::PURE), base.as_ref(), progress)?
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
        Training { recipe: &recipe, base: base.as_ref(), tuning, spill_folder }.run(progress)?
    };
    Ok(model.save(&args.out)?)
}

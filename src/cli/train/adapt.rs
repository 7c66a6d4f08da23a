//! `yinzi adapt`.

use super::FitArgs;
use crate::encoding::EncodingArgs;
use crate::progress::Bars;
use std::path::PathBuf;
use yinzi::Model;
use yinzi::train::Corpus;

/// Writes a model for the kind of text that you give it
#[derive(clap::Args)]
pub struct Args {
    /// Files or folders of text: raw, with pinyin beside it, or in CRF++'s columns
    #[arg(required = true)]
    text: Vec<PathBuf>,
    /// The model to start from [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Where to write the new model
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    encoding: EncodingArgs,
    #[command(flatten)]
    fit: FitArgs,
}

pub fn run(args: Args) -> crate::Result {
    yinzi::internal::check_output(&args.out, &args.text)?;
    let base = Model::open_or_builtin(args.model.as_deref())?;
    let model = yinzi::train::adapt(
        &base,
        Corpus { paths: &args.text, encoding: args.encoding.encoding },
        &args.fit.settings().for_adapting(),
        &mut Bars::default(),
    )?;
    Ok(model.save(&args.out)?)
}

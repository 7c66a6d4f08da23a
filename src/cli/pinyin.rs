//! `yinzi pinyin`.

use crate::answer::answer_lines;
use crate::encoding::EncodingArgs;
use std::path::PathBuf;
use yinzi::{Model, ToneStyle};

/// Writes Chinese text in pinyin, with readings and tones chosen by word.
#[derive(clap::Args)]
pub struct Args {
    /// A model file [default: the built-in model]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// How to write tones
    #[arg(long, value_enum, default_value_t = Tones::Marks)]
    tones: Tones,
    #[command(flatten)]
    encoding: EncodingArgs,
    /// The text, Simplified or Traditional [default: each line of standard input]
    #[arg(value_name = "TEXT")]
    lines: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Tones {
    Marks,
    Digits,
    None,
}

pub fn run(args: Args) -> crate::Result {
    let model = Model::open_or_builtin(args.model.as_deref())?;
    let style = match args.tones {
        Tones::Marks => ToneStyle::Marks,
        Tones::Digits => ToneStyle::Digits,
        Tones::None => ToneStyle::None,
    };
    let answer = |(): &mut (), line: &str, out: &mut String| {
        out.push_str(&model.pinyin(line, style)?);
        Ok(())
    };
    answer_lines(&args.lines, args.encoding.encoding, || Ok(()), answer)
}

//! `yinzi convert`.

use crate::answer::answer_lines;
use crate::engine::EngineArgs;
use serde_json::{Value, json};
use yinzi::Composer;
use yinzi::composer::{Conversion, Conversions};
use yinzi::internal::parse_reading;

/// Converts pinyin to Chinese.
///
/// Each argument, or else each line of standard input, gets one line: its candidates, with tabs
/// between. Pinyin may have tones, capitals and spaces; digits and punctuation pass through.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    engine: EngineArgs,
    /// How many candidates to give: whole conversions, then words for the beginning. For N whole
    /// ones, add --set sentences=N
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    top: u32,
    /// The text before each input. A line may also end with a tab and its own
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    context: String,
    /// Give the words likely to follow the conversion, in its place. The input may be Chinese
    #[arg(long)]
    predict: bool,
    /// Print JSON, an object a line, with scores, spans, pinyin and posterior probabilities
    #[arg(long)]
    json: bool,
    /// What to convert [default: each line of standard input]
    #[arg(value_name = "PINYIN")]
    lines: Vec<String>,
}

pub fn run(args: Args) -> crate::Result {
    let (engine, top) = (args.engine.open()?, args.top as usize);
    let answer = |composer: &mut Composer, line: &str, out: &mut String| {
        // A tab between two pieces of pinyin is only white space.
        let own_context =
            line.split_once('\t').filter(|(_, rest)| parse_reading(rest, None).is_none());
        let (pinyin, context) = own_context.unwrap_or((line, &args.context));
        let pinyin = pinyin.replace(['\t', '\n', '\r'], " ");
        composer.set_context(context);
        if args.predict {
            let text = composer.convert_line(&pinyin)?;
            composer.append_context(&text);
            let words = composer.predictions().iter().take(top).map(|word| word.as_str());
            let words = Vec::from_iter(words);
            out.push_str(&match args.json {
                true => json!({ "input": pinyin, "text": text, "predictions": words }).to_string(),
                false => words.join("\t"),
            });
        } else if args.json {
            out.push_str(&to_json(&pinyin, &composer.conversions(&pinyin, top, true)?).to_string());
        } else {
            let candidates = composer.conversions(&pinyin, top, false)?.candidates;
            out.push_str(
                &Vec::from_iter(candidates.iter().map(|it| in_one_cell(&it.text))).join("\t"),
            );
        }
        Ok(())
    };
    answer_lines(&args.lines, engine.encoding, || engine.composer(), answer)
}

/// A custom phrase may have line breaks and tabs, which would shift every later answer.
fn in_one_cell(text: &str) -> String {
    text.replace('\n', "\\n").replace('\r', "\\r").replace('\t', "\\t")
}

fn to_json(input: &str, Conversions { keys, candidates }: &Conversions) -> Value {
    let candidate = |Conversion { text, score, consumed, analysis }: &Conversion| {
        let analysis = analysis.clone().unwrap_or_default();
        let characters = text.chars().zip(analysis.character_probabilities);
        let character = |(text, probability)| json!({ "text": text, "probability": probability });
        json!({
            "text": text,
            "score": (f64::from(*score) * 1e4).round() / 1e4,
            "span": [0, consumed],
            "pinyin": analysis.pinyin,
            "correction": analysis.is_correction,
            "probability": analysis.probability,
            "characters": characters.map(character).collect::<Value>(),
        })
    };
    json!({
        "input": input,
        "keys": keys,
        "text": candidates[0].text,
        "candidates": candidates.iter().map(candidate).collect::<Value>(),
    })
}

//! `yinzi score`.

use crate::answer::answer_lines;
use crate::encoding::EncodingArgs;
use crate::progress::Bars;
use serde_json::{Value, json};
use std::fmt::Write as _;
use std::io::{self, Write as _};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use yinzi::Model;
use yinzi::internal::{MAX_ORDER, check_output};
use yinzi::scorer::Smoothing;
use yinzi::scorer::{CorpusOptions, Form, Report, Score, Scorer, WordKind, WordScore};

/// Says how probable sentences are.
///
/// Each answer is one line: the probability, its log10, the perplexity and any unknown words.
#[derive(clap::Args)]
pub struct Args {
    /// A model, a saved scorer or an ARPA file [default: the built-in model]
    #[arg(long, value_name = "FILE", conflicts_with = "corpus")]
    model: Option<PathBuf>,
    /// Build the scorer from this text
    #[arg(long, value_name = "FILE")]
    corpus: Option<PathBuf>,
    #[command(flatten)]
    text: EncodingArgs,
    /// The longest n-gram to count [default: 2]
    #[arg(long, value_name = "N", requires = "corpus", conflicts_with = "model")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=MAX_ORDER as i64))]
    order: Option<u8>,
    /// none or kneser-ney [default: kneser-ney]
    #[arg(long, value_name = "NAME", requires = "corpus", conflicts_with = "model")]
    smoothing: Option<Smoothing>,
    /// Memory for counting; the rest spills to the temporary folder [default: 1024]
    #[arg(long, value_name = "MIB", requires = "corpus", conflicts_with = "model")]
    memory: Option<usize>,
    /// The corpus and the input have a sentence a line, with spaces between the words
    #[arg(long)]
    segmented: bool,
    /// Save the scorer, as ARPA if the name ends in .arpa, .gz, .bz2, .xz or .zst, and read no
    /// standard input
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Also print each word's share of the log10 probability
    #[arg(long)]
    words: bool,
    /// End with a line for all the input together
    #[arg(long)]
    total: bool,
    /// Print JSON, an object a line
    #[arg(long)]
    json: bool,
    /// What to score [default: each line of standard input]
    #[arg(value_name = "SENTENCE")]
    sentences: Vec<String>,
}

pub fn run(args: Args) -> crate::Result {
    let form = if args.segmented { Form::Segmented } else { Form::Raw };
    if let Some(path) = &args.save {
        check_output(path, &Vec::from_iter(args.corpus.iter().chain(&args.model).cloned()))?;
    }
    let scorer = open(&args, form)?;
    if let Some(path) = &args.save {
        scorer.save(path)?;
        if args.sentences.is_empty() {
            return Ok(());
        }
    }
    let total = Mutex::new(Score::default());
    let total = || total.lock().unwrap_or_else(PoisonError::into_inner);
    let answer = |(): &mut (), line: &str, out: &mut String| {
        let report = scorer.report(line, form)?;
        if args.total {
            *total() += report.score;
        }
        if args.json {
            out.push_str(&report_json(&report).to_string());
        } else {
            write_report(out, &report, args.words);
        }
        Ok(())
    };
    answer_lines(&args.sentences, args.text.encoding, || Ok(()), answer)?;
    if args.total {
        writeln!(io::stdout(), "{}", describe_total(*total(), args.json))?;
    }
    Ok(())
}

fn open(args: &Args, form: Form) -> crate::Result<Scorer> {
    let corpus = match (&args.corpus, &args.model) {
        (Some(corpus), _) => corpus,
        (None, Some(path)) => return Ok(Scorer::open_as(path, args.text.encoding)?),
        (None, None) => return Ok(Scorer::from_model(&Model::builtin()?)?),
    };
    let defaults = CorpusOptions::default();
    let options = CorpusOptions {
        order: args.order.map_or(defaults.order, usize::from),
        smoothing: args.smoothing.unwrap_or(defaults.smoothing),
        form,
        encoding: args.text.encoding,
        memory_budget: args
            .memory
            .map_or(defaults.memory_budget, |mib| mib.saturating_mul(1 << 20)),
        spill_folder: Some(std::env::temp_dir()),
    };
    Ok(Scorer::from_corpus(corpus, &options, &mut Bars::default())?)
}

fn describe_total(total: Score, as_json: bool) -> String {
    if as_json {
        let mut object = score_json(total);
        object["unknown_words"] = total.unknown_words.into();
        return json!({ "total": object }).to_string();
    }
    let mut out = String::from("total ");
    write_score(&mut out, total);
    format!("{out}\ttokens {}\tunknown words {}", total.tokens, total.unknown_words)
}

/// JSON has no infinity: an impossible text's `log10` and `perplexity` become null.
fn score_json(score: Score) -> Value {
    json!({
        "probability": score.probability(),
        "log10": score.log10,
        "perplexity": score.perplexity(),
        "tokens": score.tokens,
    })
}

fn report_json(report: &Report) -> Value {
    let word_json = |word: &WordScore| {
        let kind = match word.kind {
            WordKind::Known => "known",
            WordKind::Unknown => "unknown",
            WordKind::End => "end",
        };
        let probability = 10f64.powf(word.log10);
        json!({ "word": word.word, "kind": kind, "probability": probability, "log10": word.log10 })
    };
    let mut object = score_json(report.score);
    object["unknown"] = report.unknown_words().collect();
    object["words"] = report.words.iter().map(word_json).collect();
    object
}

fn write_score(out: &mut String, score: Score) {
    // Written from the logarithm, a probability never underflows.
    let exponent = (score.log10 + 1e-6).floor();
    let _ = match score.log10 {
        f64::NEG_INFINITY => write!(out, "0"),
        -4.0.. => write!(out, "{:.*}", (5.0 - exponent).max(0.0) as usize, score.probability()),
        _ => write!(out, "{:.5}e{}", 10f64.powf(score.log10 - exponent), exponent as i64),
    };
    let _ = write!(out, "\tlog10 {:.5}\tperplexity {:.3}", score.log10, score.perplexity());
}

fn write_report(out: &mut String, report: &Report, with_words: bool) {
    write_score(out, report.score);
    if report.score.unknown_words > 0 {
        out.push_str("\tunknown");
        out.extend(report.unknown_words().flat_map(|word| [" ", word]));
    }
    if with_words {
        out.push_str("\twords");
        for word in &report.words {
            let _ = write!(out, " {} {:.5}", word.word, word.log10);
        }
    }
}

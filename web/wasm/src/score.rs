//! The sentence scorer's report.

use crate::reply::{Reply, kind_name};
use serde::Serialize;
use yinzi::scorer::{Form, Report, Scorer, WordScore};
use yinzi::{Model, Result};

#[derive(Serialize)]
struct Score<'a> {
    log10: f64,
    probability: f64,
    perplexity: f64,
    words: Vec<Word<'a>>,
}

#[derive(Serialize)]
struct Word<'a> {
    word: &'a str,
    kind: String,
    log10: f64,
}

pub fn report(model: &Model, text: &str) -> Result<Reply> {
    let Report { score, words } = Scorer::from_model(model)?.report(text, Form::Raw)?;
    let describe = |WordScore { word, kind, log10 }| Word { word, kind: kind_name(kind), log10 };
    Reply::of(Score {
        log10: score.log10,
        probability: score.probability(),
        perplexity: score.perplexity(),
        words: words.into_iter().map(describe).collect(),
    })
}

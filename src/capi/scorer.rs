//! The sentence scorer.

use super::boundary::{Outcome, Text, free, guard, produce, required};
use super::model::YinziModel;
use super::status::YinziStatus;
use super::words::{YINZI_WORD_END, YINZI_WORD_KNOWN, YINZI_WORD_UNKNOWN, YinziWords};
use crate::progress::Silent;
use crate::scorer::{CorpusOptions, Form, Score, Scorer, WordKind};
use std::mem::MaybeUninit;
use std::path::Path;

/// An n-gram model that scores text. It is immutable, and any number of threads may share it.
pub struct YinziScorer(Scorer);

/// How text is divided.
pub type YinziTextForm = i32;

/// As people write it. Sentences end at 。！？ and line ends, and the scorer finds the words.
pub const YINZI_TEXT_RAW: YinziTextForm = 0;
/// A sentence a line, with spaces between its words.
pub const YINZI_TEXT_SEGMENTED: YinziTextForm = 1;

/// The score of a text.
#[repr(C)]
pub struct YinziScore {
    /// The product of its sentences' probabilities. It underflows to 0 on long text.
    pub probability: f64,
    /// Its log10, which doesn't underflow. Minus infinity means impossible.
    pub log10: f64,
    /// Per token; infinite for impossible text.
    pub perplexity: f64,
    /// How many words and sentence ends were scored.
    pub tokens: usize,
    /// How many of the words the model lacks.
    pub unknown_words: usize,
}

fn corpus_options(order: u32, smoothing: Text) -> Outcome<CorpusOptions> {
    let mut options = CorpusOptions::default();
    if order != 0 {
        options.order = order as usize;
    }
    if let Some(name) = smoothing.optional("smoothing")? {
        options.smoothing = name.parse()?;
    }
    Ok(options)
}

fn form_of(form: YinziTextForm) -> crate::Result<Form> {
    match form {
        YINZI_TEXT_RAW => Ok(Form::Raw),
        YINZI_TEXT_SEGMENTED => Ok(Form::Segmented),
        _ => Err(crate::Error::invalid("form is YINZI_TEXT_RAW or YINZI_TEXT_SEGMENTED")),
    }
}

fn score(scorer: Option<&YinziScorer>, text: Text, form: Form) -> Outcome<Score> {
    Ok(required(scorer, "scorer")?.0.score(text.get("the text")?, form)?)
}

fn build(make: impl FnOnce() -> crate::Result<Scorer>) -> Outcome<Box<YinziScorer>> {
    Ok(Box::new(YinziScorer(make()?)))
}

/// Builds a scorer from raw Chinese text.
///
/// `order` is 1 to 5, or 0 for the default, 2. `smoothing` is "none" or "kneser-ney", or NULL for
/// the default, Kneser-Ney. Free the result with yinzi_scorer_free(). Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_scorer_from_text(
    corpus: Text,
    order: u32,
    smoothing: Text,
    out: Option<&mut MaybeUninit<Box<YinziScorer>>>,
) -> YinziStatus {
    produce(out, || {
        let (corpus, options) = (corpus.get("corpus")?, corpus_options(order, smoothing)?);
        build(|| Scorer::from_text(corpus, &options))
    })
}

/// Like yinzi_scorer_from_text(), from a text file that may be compressed. Counts past 1 GiB spill
/// to temporary files beside it.
///
/// Free the result with yinzi_scorer_free(). Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_scorer_from_file(
    path: Text,
    order: u32,
    smoothing: Text,
    out: Option<&mut MaybeUninit<Box<YinziScorer>>>,
) -> YinziStatus {
    produce(out, || {
        let (path, mut options) = (path.path("path")?, corpus_options(order, smoothing)?);
        options.spill_folder = Path::new(".").join(path).parent().map(Path::to_owned);
        build(|| Scorer::from_corpus(path, &options, &mut Silent))
    })
}

/// A scorer that shares a model's word n-gram and lexicon.
///
/// Free the result with yinzi_scorer_free(). Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_scorer_from_model(
    model: Option<&YinziModel>,
    out: Option<&mut MaybeUninit<Box<YinziScorer>>>,
) -> YinziStatus {
    produce(out, || Ok(Box::new(YinziScorer(Scorer::from_model(&required(model, "model")?.0)?))))
}

/// Loads a saved scorer, or an ARPA file that may be compressed.
///
/// Free the result with yinzi_scorer_free(). Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_scorer_load(
    path: Text,
    out: Option<&mut MaybeUninit<Box<YinziScorer>>>,
) -> YinziStatus {
    produce(out, || {
        let path = path.path("path")?;
        build(|| Scorer::open(path))
    })
}

/// Saves a scorer, all or nothing: as ARPA if the name ends in .arpa, .gz, .bz2, .xz or .zst, and
/// else in Yinzi's own form, which is smaller and loads at once. Only its owner can read the file,
/// which holds n-grams of the text. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_scorer_save(scorer: Option<&YinziScorer>, path: Text) -> YinziStatus {
    guard(|| Ok(required(scorer, "scorer")?.0.save(path.path("path")?)?))
}

/// Frees a scorer. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_scorer_free(scorer: Option<Box<YinziScorer>>) {
    free(scorer);
}

/// The length of the scorer's longest n-grams. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_scorer_order(
    scorer: Option<&YinziScorer>,
    out: Option<&mut MaybeUninit<u32>>,
) -> YinziStatus {
    produce(out, || Ok(required(scorer, "scorer")?.0.order() as u32))
}

/// The probability of a sentence, or the product for several. Without smoothing, an unseen word or
/// n-gram gives 0. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_scorer_probability(
    scorer: Option<&YinziScorer>,
    sentence: Text,
    out: Option<&mut MaybeUninit<f64>>,
) -> YinziStatus {
    produce(out, || Ok(score(scorer, sentence, Form::Raw)?.probability()))
}

/// The log10 of that probability. It doesn't underflow; minus infinity means 0. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_scorer_log10(
    scorer: Option<&YinziScorer>,
    sentence: Text,
    out: Option<&mut MaybeUninit<f64>>,
) -> YinziStatus {
    produce(out, || Ok(score(scorer, sentence, Form::Raw)?.log10))
}

/// A text's probability, perplexity and count of unknown words. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_scorer_score(
    scorer: Option<&YinziScorer>,
    text: Text,
    form: YinziTextForm,
    out: Option<&mut MaybeUninit<YinziScore>>,
) -> YinziStatus {
    produce(out, || {
        let score = score(scorer, text, form_of(form)?)?;
        let Score { log10, tokens, unknown_words } = score;
        let (probability, perplexity) = (score.probability(), score.perplexity());
        Ok(YinziScore { probability, log10, perplexity, tokens, unknown_words })
    })
}

/// A text's words and sentence ends, each with its share of the score and whether it is known.
///
/// Free the result with yinzi_words_free(). Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_scorer_words(
    scorer: Option<&YinziScorer>,
    text: Text,
    form: YinziTextForm,
    out: Option<&mut MaybeUninit<Box<YinziWords>>>,
) -> YinziStatus {
    produce(out, || {
        let report = required(scorer, "scorer")?.0.report(text.get("text")?, form_of(form)?)?;
        let mut words = Box::<YinziWords>::default();
        for word in report.words {
            let kind = match word.kind {
                WordKind::Known => YINZI_WORD_KNOWN,
                WordKind::Unknown => YINZI_WORD_UNKNOWN,
                WordKind::End => YINZI_WORD_END,
            };
            words.push(kind, word.word, "", word.log10);
        }
        Ok(words)
    })
}

//! How probable a text is under a word n-gram model.
//!
//! ```
//! use yinzi::scorer::Smoothing;
//! use yinzi::scorer::{CorpusOptions, Form, Scorer};
//!
//! let form = Form::Segmented;
//! let options = CorpusOptions { smoothing: Smoothing::None, form, ..Default::default() };
//! let scorer = Scorer::from_text("我 喝 茶\n我 喝 水", &options)?;
//! assert!((scorer.score("我 喝 茶", form)?.probability() - 0.5).abs() < 1e-6);
//! # Ok::<(), yinzi::Error>(())
//! ```

mod corpus;
mod report;
mod split;
mod storage;
mod words;

pub use crate::ngram::Smoothing;
pub use corpus::CorpusOptions;
pub use report::{Report, Score, WordKind, WordScore};
pub use split::{Form, MAX_RUN_BYTES};

use crate::crf::Model;
use crate::ngram::{BEGIN, BackoffModel, END, PackedModel, UNKNOWN, Vocabulary};
use crate::{Error, Result, memory};
use words::{BATCH, Words};

/// Scores text. It is immutable, cheap to clone, and may be shared by threads.
#[derive(Clone)]
pub struct Scorer {
    words: Words,
    ngrams: PackedModel,
}

impl Scorer {
    /// Scores with a converter's word n-gram. Raw text is split as that model's training text
    /// was: into clauses at punctuation, and into words by its own lexicon.
    pub fn from_model(model: &Model) -> Result<Self> {
        let ngrams = model.parts().words.clone();
        let ngrams =
            ngrams.ok_or_else(|| Error::invalid("the model has no word n-gram to score with"))?;
        Ok(Self { words: Words::of_model(model.lexicon().clone()), ngrams })
    }

    fn pack(vocabulary: Vocabulary, model: &BackoffModel) -> Result<Self> {
        Ok(Self { words: Words::Listed(vocabulary), ngrams: PackedModel::pack(model, None)? })
    }

    /// The length of the longest n-grams.
    pub fn order(&self) -> usize {
        self.ngrams.order()
    }

    /// The score of `text`: the product of its sentences' probabilities, so 1 if it has none.
    pub fn score(&self, text: &str, form: Form) -> Result<Score> {
        self.score_words(text, form, |_| {})
    }

    /// The score of `text`, with each word's share of it.
    pub fn report<'a>(&self, text: &'a str, form: Form) -> Result<Report<'a>> {
        let (mut words, mut room) = (Vec::with_capacity(BATCH), Ok(()));
        let score = self.score_words(text, form, |word| {
            if room.is_ok() {
                room = memory::push(&mut words, word);
            }
        })?;
        room.map(|()| Report { score, words })
    }

    fn score_words<'a>(
        &self,
        text: &'a str,
        form: Form,
        mut visit: impl FnMut(WordScore<'a>),
    ) -> Result<Score> {
        // A model that knows no ends lacks the marker or, once written as ARPA, is certain of it.
        let end = self.ngrams.unigram(END);
        let scores_ends = end.is_finite() && end < 0.0;
        let mut score = Score::default();
        let mut history = self.ngrams.after(BEGIN);
        self.words.each_batch(text, form, |words, tokens| {
            let log_probs = &mut [0.0; BATCH][..tokens.len()];
            self.ngrams.advance_all(&mut history, tokens, log_probs);
            if tokens.last() == Some(&END) {
                history = self.ngrams.after(BEGIN);
            }
            for ((&word, &token), &mut log10) in words.iter().zip(tokens).zip(log_probs) {
                let (kind, log10) = match token {
                    END if !scores_ends => continue,
                    END => (WordKind::End, log10),
                    UNKNOWN => (WordKind::Unknown, log10 + self.words.unknown_share(form)),
                    _ => (WordKind::Known, log10),
                };
                let (log10, unknown_words) = (log10.into(), usize::from(token == UNKNOWN));
                score += Score { log10, tokens: 1, unknown_words };
                visit(WordScore { word, kind, log10 });
            }
        })?;
        Ok(score)
    }
}

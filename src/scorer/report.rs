//! What scoring finds.

use std::ops::AddAssign;

/// The score of a text. Scores add up to that of their texts together.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Score {
    /// log10 of the probability. It does not underflow: negative infinity means impossible.
    pub log10: f64,
    /// How many words and sentence ends were scored.
    pub tokens: usize,
    /// How many of the words the model lacks.
    pub unknown_words: usize,
}

impl Score {
    /// The probability, which underflows to 0 on long text.
    pub fn probability(&self) -> f64 {
        10f64.powf(self.log10)
    }

    /// The perplexity per token, unknown words included. It is infinite for impossible text.
    pub fn perplexity(&self) -> f64 {
        10f64.powf(-self.log10 / self.tokens.max(1) as f64)
    }
}

impl AddAssign for Score {
    fn add_assign(&mut self, other: Self) {
        self.log10 += other.log10;
        self.tokens += other.tokens;
        self.unknown_words += other.unknown_words;
    }
}

/// What a [`WordScore`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordKind {
    /// A word of the model's.
    Known,
    /// A word that the model lacks.
    Unknown,
    /// The end of a sentence.
    End,
}

/// One word's share of a score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WordScore<'a> {
    /// The word as the text has it, or `</s>` for the end of a sentence.
    pub word: &'a str,
    /// What it is.
    pub kind: WordKind,
    /// log10 of its probability after the words before it.
    pub log10: f64,
}

/// A score and its parts.
#[derive(Clone, Debug, PartialEq)]
pub struct Report<'a> {
    /// The whole text's score.
    pub score: Score,
    /// Each word and sentence end, in order.
    pub words: Vec<WordScore<'a>>,
}

impl<'a> Report<'a> {
    /// The words that the model lacks, in order.
    pub fn unknown_words(&self) -> impl Iterator<Item = &'a str> {
        self.words.iter().filter(|word| word.kind == WordKind::Unknown).map(|word| word.word)
    }
}

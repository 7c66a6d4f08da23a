//! The text before the input: n-gram history, and words that are likely to come again.

use crate::lexicon::{Lexicon, PieceKind, Segmenter, WordKey, WordList};
use crate::spelling::Syllable;

/// The log10 probability of repeating a phrase from the context, before [`Repeat`](crate::crf::Dense::Repeat).
const REPEAT_SCORE: f32 = -3.5;
/// Names that the lexicon lacks fall into pieces, so phrases of several pieces count too.
const REPEAT_CHARS: std::ops::RangeInclusive<usize> = 2..=6;

/// Left context, analysed for one lexicon.
#[derive(Clone, Default)]
pub struct Context {
    /// The pieces of the last clause, which may be empty; `None` if there is no context at all.
    pub(crate) clause: Option<Vec<PieceKind>>,
    pub(crate) last_word: WordKey,
    pub(crate) last_word_text: String,
    pub(crate) phrases: Option<WordList>,
}

impl Context {
    /// Only this many characters before the input count.
    pub const MAX_CHARS: usize = 200;

    /// The part of `text` that counts.
    pub fn tail(text: &str) -> &str {
        &text[text.char_indices().nth_back(Self::MAX_CHARS - 1).map_or(0, |found| found.0)..]
    }

    /// Analyses the text before the input.
    pub fn new(lexicon: &Lexicon, text: &str) -> Self {
        let text = Self::tail(text);
        if text.is_empty() {
            return Self::default();
        }
        let mut segmenter = Segmenter::new(lexicon);
        let pieces = segmenter.split(text);
        let clause = pieces.rsplit(|piece| piece.kind == PieceKind::Break).next().unwrap_or(&[]);
        let clause = clause.iter().filter(|piece| piece.kind != PieceKind::Ignored);
        let last_word = clause.clone().next_back().map(|piece| &text[piece.bytes.clone()]);
        let last_word = last_word.unwrap_or_default();

        let mut phrases: Vec<(&str, Vec<Syllable>)> = Vec::new();
        for (first, start) in pieces.iter().enumerate() {
            let mut reading = Vec::new();
            for piece in &pieces[first..] {
                let PieceKind::Word(entry) = piece.kind else { break };
                reading.extend(lexicon.reading(entry));
                if reading.len() > *REPEAT_CHARS.end() {
                    break;
                }
                if REPEAT_CHARS.contains(&reading.len()) {
                    phrases.push((&text[start.bytes.start..piece.bytes.end], reading.clone()));
                }
            }
        }
        phrases.sort_unstable();
        phrases.dedup();
        let scored = phrases.iter().map(|(text, reading)| (*text, &reading[..], REPEAT_SCORE));
        Self {
            clause: Some(clause.map(|piece| piece.kind).collect()),
            last_word: WordKey::of(last_word.chars()),
            last_word_text: last_word.to_owned(),
            phrases: WordList::build(scored).ok().filter(|_| !phrases.is_empty()),
        }
    }

    /// The word just before the input, if its clause goes on.
    pub fn last_word(&self) -> WordKey {
        self.last_word
    }
}

//! Counting the n-grams of a stream of sentences.

use super::estimate::{Smoothing, estimate};
use super::key::{Counts, Key, Packing};
use super::spill::Runs;
use super::{BEGIN, BackoffModel, END, MAX_ORDER, MAX_VOCABULARY, Token};
use crate::{Error, ErrorKind, Result, memory};
use std::path::Path;

/// The most tokens in a corpus, markers included. It lets counts be 32 bits wide.
pub const MAX_CORPUS_TOKENS: u64 = 4_000_000_000;

/// A waiting token, the slack of its growing buffer, and its key while that is sorted.
const BYTES_PER_TOKEN: usize = 2 * size_of::<Token>() + size_of::<u128>();
const MIN_BUFFER_TOKENS: usize = 1 << 10;

/// Fails if a text has too many tokens, or too many distinct ones.
pub(super) fn check_size(highest_token: Token, total_tokens: u64) -> Result<()> {
    if (highest_token as usize) < MAX_VOCABULARY && total_tokens <= MAX_CORPUS_TOKENS {
        return Ok(());
    }
    let message = format!(
        "the text has more than {MAX_CORPUS_TOKENS} words or {MAX_VOCABULARY} distinct ones"
    );
    Err(Error::new(ErrorKind::LimitExceeded, message))
}

/// Counts n-grams, and estimates a model from them.
///
/// The memory budget covers counting: the text that waits to be sorted, the sorting, and the
/// merging of spilt runs. It does not cover the model, which [`estimate`](Self::estimate) builds
/// in memory with about 30 bytes per distinct n-gram at the peak.
pub struct Counter {
    order: usize,
    max_waiting: usize,
    /// Whole sentences with their markers.
    waiting: Vec<Token>,
    runs: Runs,
    highest_token: Token,
    total_tokens: u64,
}

impl Counter {
    /// A counter of n-grams of up to `order` tokens. Past `memory_budget` bytes it spills to an
    /// anonymous file in `spill_folder`; without a folder it keeps everything in memory.
    pub fn new(order: usize, memory_budget: usize, spill_folder: Option<&Path>) -> Result<Self> {
        if !(1..=MAX_ORDER).contains(&order) {
            return Err(Error::invalid(format!("the order must be from 1 to {MAX_ORDER}")));
        }
        Ok(Self {
            order,
            max_waiting: match spill_folder {
                Some(_) => (memory_budget / BYTES_PER_TOKEN).max(MIN_BUFFER_TOKENS),
                None => usize::MAX,
            },
            waiting: Vec::new(),
            runs: Runs::new(spill_folder),
            highest_token: END,
            total_tokens: 0,
        })
    }

    /// Counts a sentence, given without markers. `UNKNOWN` is counted like any word.
    pub fn add_sentence(&mut self, sentence: &[Token]) -> Result<()> {
        if sentence.iter().any(|&token| token == BEGIN || token == END) {
            return Err(Error::invalid("a sentence to count holds a marker"));
        }
        let highest_token = sentence.iter().copied().fold(self.highest_token, Token::max);
        let length = sentence.len() + 2;
        let total_tokens = self.total_tokens + length as u64;
        check_size(highest_token, total_tokens)?;
        if self.waiting.len() + length > self.max_waiting {
            self.spill()?;
        }
        memory::reserve(&mut self.waiting, length)?;
        (self.highest_token, self.total_tokens) = (highest_token, total_tokens);
        self.waiting.push(BEGIN);
        self.waiting.extend_from_slice(sentence);
        self.waiting.push(END);
        Ok(())
    }

    /// Whether no sentence has been added.
    pub fn is_empty(&self) -> bool {
        self.total_tokens == 0
    }

    /// The model of the sentences added, over `vocabulary_size` tokens. `BEGIN` and the words that
    /// were never seen have no probability, and take none from the rest.
    pub fn estimate(self, vocabulary_size: usize, smoothing: Smoothing) -> Result<BackoffModel> {
        if self.is_empty() {
            return Err(Error::invalid("there is no text to count"));
        }
        if vocabulary_size <= self.highest_token as usize {
            return Err(Error::invalid("a counted token is outside the vocabulary"));
        }
        let packing = self.packing();
        if packing.fits_u64() {
            estimate(self.into_counts::<u64>()?, packing, vocabulary_size, smoothing)
        } else {
            estimate(self.into_counts::<u128>()?, packing, vocabulary_size, smoothing)
        }
    }

    fn packing(&self) -> Packing {
        Packing::new(self.order, self.highest_token)
    }

    /// The n-gram that ends at each waiting token, padded on the left with `BEGIN`.
    fn sorted<K: Key>(&self) -> Result<Vec<K>> {
        let packing = self.packing();
        let padding: K = packing.pack(std::iter::repeat_n(BEGIN, self.order));
        let mut key = padding;
        packing.sorted(self.waiting.iter().filter_map(move |&token| {
            key = if token == BEGIN { padding } else { packing.slide(key, token) };
            (token != BEGIN).then_some(key)
        }))
    }

    fn spill(&mut self) -> Result<()> {
        let packing = self.packing();
        match packing.fits_u64() {
            true => self.runs.add(packing, &self.sorted::<u64>()?)?,
            false => self.runs.add(packing, &self.sorted::<u128>()?)?,
        }
        self.waiting.clear();
        Ok(())
    }

    fn into_counts<K: Key>(mut self) -> Result<Counts<K>> {
        if self.runs.is_empty() {
            return Counts::of_sorted(self.sorted()?);
        }
        self.spill()?;
        self.waiting = Vec::new();
        let mut merged = Counts { keys: Vec::new(), counts: Vec::new() };
        self.runs.merge(self.packing(), |key, count| {
            memory::push(&mut merged.keys, K::narrowed(key))?;
            memory::push(&mut merged.counts, count)
        })?;
        Ok(merged)
    }
}

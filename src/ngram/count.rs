//! Counting the n-grams of a stream of sentences.

use super::estimate::{Smoothing, estimate};
use super::key::{Counts, Key, Packing};
use super::spill::Runs;
use super::{BEGIN, BackoffModel, END, MAX_ORDER, MAX_VOCABULARY, Token};
use crate::{Error, ErrorKind, Result, memory};
use std::path::{Path, PathBuf};

/// The most tokens in a corpus, markers included. It lets counts be 32 bits wide.
pub const MAX_CORPUS_TOKENS: u64 = 4_000_000_000;

/// A waiting token, the slack of its growing buffer, and its key while that is sorted.
const BYTES_PER_TOKEN: usize = 2 * size_of::<Token>() + size_of::<u128>();
const MIN_BUFFER_TOKENS: usize = 1 << 10;

/// Counts n-grams, and estimates a model from them.
///
/// The memory budget covers counting: the text that waits to be sorted, the sorting, and the
/// merging of spilt runs. It does not cover the model, which [`estimate`](Self::estimate) builds
/// in memory with about 30 bytes per distinct n-gram at the peak.
pub struct Counter {
    order: usize,
    memory_budget: usize,
    spill_folder: Option<PathBuf>,
    /// Whole sentences with their markers.
    waiting: Vec<Token>,
    runs: Option<Runs>,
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
            memory_budget,
            spill_folder: spill_folder.map(Path::to_owned),
            waiting: Vec::new(),
            runs: None,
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
        if highest_token as usize >= MAX_VOCABULARY || total_tokens > MAX_CORPUS_TOKENS {
            let message = format!(
                "the text has more than {MAX_CORPUS_TOKENS} words or {MAX_VOCABULARY} distinct ones"
            );
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        let room = (self.memory_budget / BYTES_PER_TOKEN).max(MIN_BUFFER_TOKENS);
        if self.waiting.len() + length > room {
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
        let Some(folder) = &self.spill_folder else { return Ok(()) };
        let failed = |error| Error::io(folder, error);
        let mut runs = self.runs.take().map_or_else(|| Runs::new(folder), Ok).map_err(failed)?;
        let packing = self.packing();
        let add = |runs: &mut Runs| match packing.fits_u64() {
            true => runs.add(packing, &self.sorted::<u64>()?).map_err(failed),
            false => runs.add(packing, &self.sorted::<u128>()?).map_err(failed),
        };
        let written = add(&mut runs);
        self.runs = Some(runs);
        written?;
        self.waiting.clear();
        Ok(())
    }

    fn into_counts<K: Key>(mut self) -> Result<Counts<K>> {
        if self.runs.is_none() {
            return Counts::of_sorted(self.sorted()?);
        }
        self.spill()?;
        self.waiting = Vec::new();
        let packing = self.packing();
        let (runs, folder) = self.runs.zip(self.spill_folder).expect("runs were spilt to a folder");
        runs.merge(packing, self.memory_budget).map_err(|error| Error::io(&folder, error))
    }
}

//! Going through a recipe's sources: counting words, then n-grams.

use super::arpa_source::{ArpaSource, draw_clauses};
use super::checked;
use super::clauses::Tokeniser;
use super::corpus::no_text;
use super::names::NameFinder;
use super::passages::{Passage, read_passages};
use super::recipe::{Recipe, Source};
use super::streams::Stream;
use super::usage::{Quota, Replacements};
use crate::lexicon::{FIRST_ENTRY, Lexicon};
use crate::ngram::{BackoffModel, Counter, Smoothing, Token};
use crate::parallel::{self, Checkpoint};
use crate::progress::Progress;
use crate::{Result, memory};
use std::path::Path;

pub(super) const WORD_ORDER: usize = 3;
pub(super) const CHARACTER_ORDER: usize = 4;
/// Word frequencies are estimated from this much of each file.
const SAMPLE_BYTES: usize = 12 << 20;
/// Text is held out in blocks, so that little of a held-out document is counted.
const BLOCK_BYTES: usize = 4 << 10;
const BLOCKS_PER_HELD_OUT: usize = 20;
/// The most text held out, shared among the sources by weight.
const HELD_OUT_BYTES: f32 = 1.5e6;

/// The two n-grams of some text.
pub(super) struct Ngrams {
    pub words: BackoffModel,
    pub characters: Option<BackoffModel>,
}

/// Counts both n-grams at once.
pub(super) struct Counters {
    words: Counter,
    characters: Counter,
}

impl Counters {
    pub fn new(orders: [usize; 2], budget: usize, spill_folder: Option<&Path>) -> Result<Self> {
        let counter = |order| Counter::new(order, budget / 2, spill_folder);
        Ok(Self { words: counter(orders[0])?, characters: counter(orders[1])? })
    }

    pub fn add(&mut self, words: &[Token], characters: &[Token]) -> Result<()> {
        self.words.add_sentence(words)?;
        self.characters.add_sentence(characters)
    }

    /// `None` if there was no clause.
    pub fn estimate(self, lexicon: &Lexicon) -> Result<Option<Ngrams>> {
        if self.words.is_empty() {
            return Ok(None);
        }
        let words = self.words.estimate(lexicon.token_count(), Smoothing::KneserNey)?;
        let characters =
            self.characters.estimate(lexicon.labels().token_count(), Smoothing::KneserNey)?;
        Ok(Some(Ngrams { words, characters: Some(characters) }))
    }
}

fn replacements(recipe: &Recipe, source: &Source) -> Result<Replacements> {
    Replacements::read(source.replacements.iter().chain(&recipe.replacements), recipe.encoding)
}

/// The beginning of each of a source's files.
pub(super) fn sample(
    recipe: &Recipe,
    source: &Source,
    checkpoint: Checkpoint,
    mut visit: impl FnMut(&str) -> Result<()>,
) -> Result<()> {
    let replacements = replacements(recipe, source)?;
    for path in &source.text {
        let mut bytes = 0;
        read_passages(path, recipe.encoding, |passage| {
            visit(&replacements.apply(&passage.text))?;
            bytes += passage.text.len();
            checkpoint().map(|()| bytes < SAMPLE_BYTES)
        })?;
    }
    Ok(())
}

/// Adds the words of `text` to the count of each token.
pub(super) fn count_words(tokeniser: &mut Tokeniser, text: &str, counts: &mut [f32]) -> Result<()> {
    tokeniser.visit(text, |words, _| {
        words
            .iter()
            .filter(|&&token| token >= FIRST_ENTRY)
            .for_each(|&token| counts[token as usize] += 1.0);
        Ok(())
    })
}

/// Each word token's probability in the sources' text, by their weights.
pub(super) fn observe_words(
    recipe: &Recipe,
    lexicon: &Lexicon,
    progress: &mut dyn Progress,
) -> Result<Vec<f32>> {
    let segmenter = checked::indexed_segmenter(lexicon)?;
    let sources = Vec::from_iter(recipe.sources.iter().filter(|source| source.arpa.is_none()));
    let counts =
        parallel::map_with_progress("counting words", &sources, progress, |source, checkpoint| {
            let (mut tokeniser, mut counts) =
                (Tokeniser::new(lexicon, &segmenter), memory::filled(0.0, lexicon.token_count())?);
            tokeniser.quota =
                source.max_excess.map(|excess| Quota::new(lexicon, excess)).transpose()?;
            sample(recipe, source, checkpoint, |text| {
                count_words(&mut tokeniser, text, &mut counts)
            })?;
            Ok(counts)
        })?;
    let all_weight: f32 = sources.iter().map(|source| source.weight).sum();
    let mut observed = memory::filled(0.0, lexicon.token_count())?;
    for (source, counts) in sources.iter().zip(counts) {
        let total = counts.iter().map(|&count| f64::from(count)).sum::<f64>().max(1.0) as f32;
        for (observed, count) in observed.iter_mut().zip(counts) {
            // One use in a small source says little.
            *observed += source.weight / all_weight * (count - 0.7).max(0.0) / total;
        }
    }
    Ok(observed)
}

/// What one source gives.
pub(super) struct SourceData {
    pub ngrams: Ngrams,
    pub stream: Stream,
    pub held_out: Vec<Passage>,
}

/// What the n-gram stage needs to know.
pub(super) struct Estimation<'a> {
    pub recipe: &'a Recipe,
    pub lexicon: &'a Lexicon,
    pub names: Option<&'a NameFinder>,
    pub spill_folder: &'a Path,
    /// Whether to keep some text out, for the CRF.
    pub holds_out: bool,
}

impl Estimation<'_> {
    pub fn run(
        &self,
        arpas: &[Option<ArpaSource>],
        progress: &mut dyn Progress,
    ) -> Result<Vec<SourceData>> {
        let segmenter = checked::indexed_segmenter(self.lexicon)?;
        let sources = Vec::from_iter(self.recipe.sources.iter().zip(arpas));
        parallel::map_with_progress(
            "counting n-grams",
            &sources,
            progress,
            |&(source, arpa), checkpoint| {
                let or_default = |order, default| if order == 0 { default } else { order };
                let Recipe { words, characters, memory_mib, .. } = self.recipe;
                let orders = [
                    or_default(words.order, WORD_ORDER),
                    or_default(characters.order, CHARACTER_ORDER),
                ];
                let budget =
                    memory_mib.saturating_mul(1 << 20) / parallel::threads().min(sources.len());
                let counters = Counters::new(orders, budget, Some(self.spill_folder))?;
                match arpa {
                    Some(arpa) => self.of_arpa(source, arpa, checkpoint),
                    None => self.of_text(
                        source,
                        Tokeniser::new(self.lexicon, &segmenter),
                        counters,
                        checkpoint,
                    ),
                }
            },
        )
    }

    fn of_text<'a>(
        &'a self,
        source: &Source,
        mut tokeniser: Tokeniser<'a>,
        mut counters: Counters,
        checkpoint: Checkpoint,
    ) -> Result<SourceData> {
        let texts = self.recipe.sources.iter().filter(|source| source.arpa.is_none());
        let share = source.weight / texts.map(|source| source.weight).sum::<f32>();
        let mut room = if self.holds_out { (HELD_OUT_BYTES * share) as usize } else { 0 };
        let (mut held_out, mut bytes, mut stream) = (Vec::new(), 0, self.stream(source));
        let replacements = replacements(self.recipe, source)?;
        tokeniser.names = self.names;
        tokeniser.quota =
            source.max_excess.map(|excess| Quota::new(self.lexicon, excess)).transpose()?;
        for path in &source.text {
            read_passages(path, self.recipe.encoding, |passage| {
                let is_held_out =
                    bytes / BLOCK_BYTES % BLOCKS_PER_HELD_OUT == BLOCKS_PER_HELD_OUT - 1;
                bytes += passage.text.len();
                if is_held_out && passage.text.len() <= room {
                    room -= passage.text.len();
                    memory::push(&mut held_out, passage.clone())?;
                } else {
                    tokeniser.visit(&replacements.apply(&passage.text), |words, characters| {
                        stream.add(words)?;
                        counters.add(words, characters)
                    })?;
                }
                checkpoint().map(|()| true)
            })?;
        }
        let ngrams = counters.estimate(self.lexicon)?.ok_or_else(|| no_text(&source.text))?;
        Ok(SourceData { ngrams, stream, held_out })
    }

    fn of_arpa(
        &self,
        source: &Source,
        arpa: &ArpaSource,
        checkpoint: Checkpoint,
    ) -> Result<SourceData> {
        let (words, mut stream) =
            (arpa.convert(self.lexicon, &replacements(self.recipe, source)?)?, self.stream(source));
        draw_clauses(&words, source.drawn_words, |clause| {
            stream.add(clause)?;
            checkpoint()
        })?;
        Ok(SourceData { ngrams: Ngrams { words, characters: None }, stream, held_out: Vec::new() })
    }

    fn stream(&self, source: &Source) -> Stream {
        Stream::new(if self.recipe.network.is_some() { source.passes } else { 0.0 })
    }
}

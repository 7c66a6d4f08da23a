//! Kneser-Ney estimation from more n-grams than memory holds.
//!
//! Each n-gram is sorted on disk by its context, latest token first. The contexts of all lengths are
//! then nested runs, so one pass finds each context's continuations with their counts. A first pass
//! gives the discounts and a [`Cutoff`]; a second brings only the n-grams above that into memory.
//! As in KenLM, those below it still count toward the discounts and the shorter n-grams, and their
//! probability goes to backing off.

use super::backoff::child_starts;
use super::cutoff::Cutoff;
use super::estimate::{CountsOfCounts, Discounts, LevelCounts, smooth};
use super::key::{Key, Packing};
use super::tally::{Tallied, Tally};
use super::{BEGIN, BackoffModel, END, Level, MAX_ORDER, Token};
use crate::parallel::{self, Checkpoint};
use crate::{Result, memory};
use std::path::Path;

/// Counts n-grams in bounded memory.
pub struct DiskCounter {
    order: usize,
    vocabulary_size: usize,
    tally: Tally,
}

/// The n-grams of a text, on disk.
pub struct DiskCounts {
    order: usize,
    vocabulary_size: usize,
    tallied: Tallied,
}

/// What the first pass over some [`DiskCounts`] finds.
pub struct Survey {
    /// Which n-grams to estimate; at first, all.
    pub cutoff: Cutoff,
    discounts: Vec<Discounts>,
}

/// A token after some context.
#[derive(Clone, Copy)]
struct Continuation {
    token: Token,
    count: u32,
    /// Kneser-Ney's count: below the highest order, how many different tokens precede the n-gram,
    /// unless it begins a sentence.
    adjusted: u32,
}

/// The continuations of one context so far.
#[derive(Default)]
struct Continuations {
    list: Vec<Continuation>,
    /// Each token's place in the list. One that is left from an earlier context fails to match.
    places: Vec<u32>,
}

/// An n-gram that is above the cut-off.
struct Kept<K> {
    key: K,
    adjusted: u32,
    /// The adjusted counts of those after the same context that are below it.
    dropped: u32,
}

impl DiskCounter {
    /// A counter of n-grams of up to `order` tokens, from 1 to [`MAX_ORDER`].
    pub fn new(
        order: usize,
        vocabulary_size: usize,
        memory_budget: usize,
        folder: &Path,
    ) -> Result<Self> {
        let tally = Tally::new(order, vocabulary_size, memory_budget, Some(folder))?;
        Ok(Self { order, vocabulary_size, tally })
    }

    /// Counts a sentence, given without markers.
    pub fn add_sentence(&mut self, sentence: &[Token]) -> Result<()> {
        let mut context = [BEGIN; MAX_ORDER];
        for &token in sentence.iter().chain([&END]) {
            let mut tuple = context;
            tuple[self.order - 1] = token;
            self.tally.add(&tuple[..self.order])?;
            context = std::array::from_fn(|at| if at == 0 { token } else { context[at - 1] });
        }
        Ok(())
    }

    /// `None` if there was no sentence.
    pub fn finish(self) -> Result<Option<DiskCounts>> {
        let Self { order, vocabulary_size, tally } = self;
        let tallied = tally.finish()?;
        Ok((!tallied.is_empty()).then_some(DiskCounts { order, vocabulary_size, tallied }))
    }
}

impl Continuations {
    #[inline]
    fn add(&mut self, new: Continuation) -> Result<()> {
        let place = &mut self.places[new.token as usize];
        match self.list.get_mut(*place as usize).filter(|known| known.token == new.token) {
            Some(known) => {
                known.count += new.count;
                known.adjusted += new.adjusted;
                Ok(())
            }
            None => {
                *place = self.list.len() as u32;
                memory::push(&mut self.list, new)
            }
        }
    }
}

impl DiskCounts {
    /// Visits each context of every length, latest token first, with its continuations.
    fn for_each_context(
        &self,
        checkpoint: Checkpoint,
        mut visit: impl FnMut(&[Token], &[Continuation]),
    ) -> Result<()> {
        let longest = self.order - 1;
        // By the length of the context, which begins the one that is being read.
        let mut open = Vec::from_iter((0..=longest).map(|_| Continuations::default()));
        for shorter in &mut open[..longest] {
            shorter.places = memory::filled(0, self.vocabulary_size)?;
        }
        let mut close = |open: &mut [Continuations], context: &[Token], from_length: usize| {
            for length in (from_length..=longest).rev() {
                let [rest @ .., own] = &mut open[..=length] else { break };
                // What is padded with more markers than one is really a shorter context.
                let is_padded = length > 1 && context[length - 2] == BEGIN;
                if !is_padded && !own.list.is_empty() {
                    visit(&context[..length], &own.list);
                }
                let Some(shorter) = rest.last_mut() else { break };
                for found in own.list.drain(..) {
                    let adjusted = if is_padded { found.adjusted } else { 1 };
                    shorter.add(Continuation { adjusted, ..found })?;
                }
            }
            Result::Ok(())
        };
        let mut context = [BEGIN; MAX_ORDER];
        self.tallied.for_each(checkpoint, |tuple, count| {
            if let Some(same) = (0..longest).position(|at| tuple[at] != context[at]) {
                close(&mut open, &context, same + 1)?;
                context[..longest].copy_from_slice(&tuple[..longest]);
            }
            let found = Continuation { token: tuple[longest], count, adjusted: count };
            memory::push(&mut open[longest].list, found)
        })?;
        close(&mut open, &context, 0)
    }

    /// The first pass.
    pub fn survey(&self, checkpoint: Checkpoint) -> Result<Survey> {
        let mut cutoff = Cutoff::new(self.order, self.vocabulary_size);
        let mut times = vec![CountsOfCounts::default(); self.order];
        self.for_each_context(checkpoint, |context, continuations| {
            for found in continuations {
                cutoff.add_ngram(context.len() + 1, found.count);
                times[context.len()].add(found.adjusted);
            }
        })?;
        Ok(Survey { cutoff, discounts: times.into_iter().map(Discounts::estimate).collect() })
    }

    /// The model of the n-grams above the survey's cut-off. If that keeps them all, it has the same
    /// bits as a [`Counter`](super::Counter)'s.
    pub fn estimate(&self, survey: &Survey, checkpoint: Checkpoint) -> Result<BackoffModel> {
        let packing = Packing::new(self.order, self.vocabulary_size as Token - 1);
        let (levels, counts) = match packing.fits_u64() {
            true => self.trie(self.kept::<u64>(survey, packing, checkpoint)?, survey, packing)?,
            false => self.trie(self.kept::<u128>(survey, packing, checkpoint)?, survey, packing)?,
        };
        checkpoint()?;
        let model = BackoffModel { levels };
        let suffixes = model.suffix_rows()?.expect("a cut-off keeps the suffixes of its n-grams");
        smooth(model, counts, suffixes)
    }

    /// The n-grams of each length that stay, in no order.
    fn kept<K: Key>(
        &self,
        Survey { cutoff, .. }: &Survey,
        packing: Packing,
        checkpoint: Checkpoint,
    ) -> Result<Vec<Vec<Kept<K>>>> {
        let mut kept: Vec<_> = cutoff.sizes().map(memory::with_capacity).collect::<Result<_>>()?;
        self.for_each_context(checkpoint, |context, continuations| {
            let least = cutoff.least_count(context.len() + 1);
            let below = continuations.iter().filter(|found| found.count < least);
            let dropped = below.map(|found| found.adjusted).sum();
            for found in continuations.iter().filter(|found| found.count >= least) {
                let key = packing.pack(context.iter().rev().copied().chain([found.token]));
                kept[context.len()].push(Kept { key, adjusted: found.adjusted, dropped });
            }
        })?;
        Ok(kept)
    }

    /// The levels of a model without their probabilities, and their counts.
    fn trie<K: Key>(
        &self,
        mut kept: Vec<Vec<Kept<K>>>,
        survey: &Survey,
        packing: Packing,
    ) -> Result<(Vec<Level>, Vec<LevelCounts>)> {
        // Every token has a row among the unigrams.
        let unseen = |token| Kept { key: K::from(token), adjusted: 0, dropped: 0 };
        let all = memory::collect((0..self.vocabulary_size as Token).map(unseen))?;
        for seen in std::mem::replace(&mut kept[0], all) {
            kept[0][seen.key.low_bits() as usize].adjusted = seen.adjusted;
        }
        parallel::for_each(&mut kept, |level| level.sort_unstable_by_key(|ngram| ngram.key));

        let (mut levels, mut counts, mut children) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(ngrams) = kept.pop() {
            let last_token = |ngram: &Kept<K>| packing.token(ngram.key, packing.length - 1);
            let tokens = memory::collect(ngrams.iter().map(last_token))?;
            levels.push(Level { tokens, children, ..Level::default() });
            let contexts = kept.last().into_iter().flatten().map(|context| context.key);
            children =
                child_starts(contexts, ngrams.iter().map(|ngram| packing.prefix(ngram.key)))?;
            let dropped = children.windows(2).map(|rows| match rows[0] < rows[1] {
                true => ngrams[rows[0] as usize].dropped,
                false => 0,
            });
            counts.push(LevelCounts {
                counts: memory::collect(ngrams.iter().map(|ngram| ngram.adjusted))?,
                dropped: memory::collect(dropped)?,
                discounts: survey.discounts[kept.len()],
            });
        }
        levels.reverse();
        counts.reverse();
        Ok((levels, counts))
    }
}

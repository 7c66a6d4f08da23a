//! A source's text, read once and kept on disk in blocks that the cores share.

use super::passages::{Passage, read_passages};
use super::recipe::{Recipe, Source};
use super::usage::Replacements;
use crate::ngram::Spool;
use crate::progress::Progress;
use crate::{Result, memory, parallel};
use std::ops::Range;
use std::path::Path;

/// How much text makes a job, and how many jobs each thread gets before their results are taken.
const BLOCK_BYTES: usize = 64 << 10;
const BLOCKS_PER_THREAD: usize = 16;
/// Text is held out in stretches, so that little of a held-out document is counted.
const STRETCH_BYTES: usize = 4 << 10;
const STRETCHES_PER_HELD_OUT: usize = 20;
/// The most text held out, shared among the sources by weight.
const HELD_OUT_BYTES: f32 = 1.5e6;

/// Which text a pass goes through.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    All,
    /// All but what is held out.
    Counted,
}

/// A source's passages after their replacements. An ARPA source has none.
pub(super) struct SourceText {
    spool: Spool,
    /// Each has one passage on a line, and is marked if it is held out.
    blocks: Vec<(Range<u64>, bool)>,
    /// Passages that the n-grams must not count, for fitting the CRF.
    pub held_out: Vec<Passage>,
}

/// A stage that goes through text, and reports its bytes.
pub(super) struct Pass<'a> {
    stage: &'a str,
    reach: Reach,
    done: u64,
    total: u64,
    pub progress: &'a mut dyn Progress,
}

/// The text of each of a recipe's sources.
pub(super) fn read_sources(
    recipe: &Recipe,
    holds_out: bool,
    folder: &Path,
    progress: &mut dyn Progress,
) -> Result<Vec<SourceText>> {
    let mut pass = Pass::new("reading the text", &[], Reach::All, progress)?;
    let read = |source: &Source| {
        let share = if holds_out { source.weight / recipe.text_sources_weight() } else { 0.0 };
        SourceText::read(recipe, source, (HELD_OUT_BYTES * share) as usize, folder, &mut pass)
    };
    recipe.sources.iter().map(read).collect()
}

impl SourceText {
    fn read(
        recipe: &Recipe,
        source: &Source,
        mut held_out_room: usize,
        folder: &Path,
        pass: &mut Pass,
    ) -> Result<Self> {
        let replacements = Replacements::of_source(recipe, source)?;
        let mut text =
            Self { spool: Spool::new(Some(folder)), blocks: Vec::new(), held_out: Vec::new() };
        let (mut block, mut was_held_out, mut bytes) = (String::new(), false, 0);
        for path in &source.text {
            read_passages(path, recipe.encoding, &mut |passage| {
                let length = passage.text.len();
                let is_held_out = length <= held_out_room
                    && (bytes / STRETCH_BYTES + 1).is_multiple_of(STRETCHES_PER_HELD_OUT);
                if is_held_out {
                    held_out_room -= length;
                    memory::push(&mut text.held_out, passage.clone())?;
                }
                bytes += length;
                if is_held_out != was_held_out || block.len() >= BLOCK_BYTES {
                    text.add_block(&mut block, was_held_out, pass)?;
                    was_held_out = is_held_out;
                }
                block.extend([&replacements.apply(&passage.text), "\n"]);
                Ok(())
            })?;
        }
        text.add_block(&mut block, was_held_out, pass)?;
        Ok(text)
    }

    fn add_block(&mut self, block: &mut String, is_held_out: bool, pass: &mut Pass) -> Result<()> {
        if !block.is_empty() {
            let place = self.spool.append(block.as_bytes())?;
            block.clear();
            pass.advance(place.end - place.start)?;
            memory::push(&mut self.blocks, (place, is_held_out))?;
        }
        Ok(())
    }

    fn places(&self, reach: Reach) -> impl Iterator<Item = &Range<u64>> {
        let blocks = self.blocks.iter();
        blocks.filter_map(move |(place, is_held_out)| {
            (reach == Reach::All || !is_held_out).then_some(place)
        })
    }
}

impl<'a> Pass<'a> {
    pub fn new(
        stage: &'a str,
        texts: &[SourceText],
        reach: Reach,
        progress: &'a mut dyn Progress,
    ) -> Result<Self> {
        let places = texts.iter().flat_map(|text| text.places(reach));
        let total = places.map(|place| place.end - place.start).sum();
        progress.step(stage, 0, total)?;
        Ok(Self { stage, reach, done: 0, total, progress })
    }

    /// Reports `bytes` more, and fails if the run is cancelled.
    pub fn advance(&mut self, bytes: u64) -> Result<()> {
        self.done += bytes;
        self.progress.step(self.stage, self.done, self.total)
    }

    /// Does `work` for the passages of each block, on all cores, and gives `take` the results in
    /// the order of the text.
    pub fn map<Output: Send>(
        &mut self,
        text: &SourceText,
        work: impl Fn(std::str::Lines) -> Result<Output> + Sync,
        mut take: impl FnMut(Output) -> Result<()>,
    ) -> Result<()> {
        let places = memory::collect(text.places(self.reach))?;
        for batch in places.chunks(BLOCKS_PER_THREAD * parallel::threads()) {
            let outputs = parallel::map(batch, |&place| {
                let mut bytes = Vec::new();
                text.spool.read(place.clone(), &mut bytes)?;
                work(String::from_utf8_lossy(&bytes).lines())
            });
            outputs.into_iter().try_for_each(|output| take(output?))?;
            self.advance(batch.iter().map(|place| place.end - place.start).sum())?;
        }
        Ok(())
    }
}

//! Finding the names and terms that a lexicon lacks, in any amount of text.
//!
//! A new word is a run of pieces that holds together, and that is no mere part of a longer one.
//! Sorting the text's runs on disk finds those that are common beside their first and last piece.
//! They are few, so a second pass counts their parts in memory.

use super::checked::WORD_BYTES;
use crate::lexicon::{Entry, Lexicon, Piece, PieceKind, WordEntry};
use crate::ngram::{Spool, Tally};
use crate::parallel::Checkpoint;
use crate::{Result, memory, sort};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::path::Path;

const MAX_PIECES: usize = 5;
const MAX_CHARS: usize = 8;
/// How much likelier than by chance, in log10 units, both halves of any cut must go together.
const MIN_COHESION: f32 = 3.5;
/// A half of several pieces is taken to be at most this much rarer than the text has it.
const MAX_HALF_COHESION: f32 = 2.5;
/// The least share that a word has of the uses of the rarer half of any cut, and of the commoner.
const MIN_SHARE_OF_RARER: f32 = 0.3;
const MIN_SHARE_OF_COMMONER: f32 = 0.02;
/// A run of pieces is part of something longer if more than this share of it has one neighbour.
const MAX_NEIGHBOUR_SHARE: f32 = 0.8;
/// Stands for what is no word, and after each passage.
const GAP: Entry = Entry::MAX;
/// The most that a run takes in a map that doubles as it grows.
const RUN_BYTES: usize = 96;

/// Pieces, and then gaps.
type Run = [Entry; MAX_PIECES];

fn run_of(pieces: &[Entry]) -> Run {
    std::array::from_fn(|at| pieces.get(at).copied().unwrap_or(GAP))
}

fn pieces_of(run: &Run) -> &[Entry] {
    &run[..run.partition_point(|&piece| piece != GAP)]
}

/// Appends the pieces of a passage to `entries`, as a [`WordFinder`] takes them.
pub(super) fn add_pieces(pieces: &[Piece], entries: &mut Vec<Entry>) -> Result<()> {
    let entry = |kind| if let PieceKind::Word(entry) = kind { entry } else { GAP };
    memory::reserve(entries, pieces.len() + 1)?;
    entries.extend(pieces.iter().map(|piece| entry(piece.kind)).chain([GAP]));
    Ok(())
}

/// Collects text, and finds the runs of pieces in it that behave as words.
pub(super) struct WordFinder<'a> {
    lexicon: &'a Lexicon,
    folder: Option<&'a Path>,
    spool: Spool,
    blocks: Vec<Range<u64>>,
    /// How many pieces there are, gaps included.
    total: u64,
}

/// One search through a finder's text.
struct Search<'a> {
    finder: &'a WordFinder<'a>,
    min_count: u32,
    sorting_bytes: usize,
    checkpoint: Checkpoint<'a>,
    /// How often each entry occurs.
    uses: Vec<u32>,
}

/// A run that is a candidate, or a part of one.
#[derive(Default)]
struct Part {
    count: u32,
    /// Its place among the candidates.
    candidate: Option<u32>,
}

impl<'a> WordFinder<'a> {
    /// It keeps the text in `folder` or, without one, in memory.
    pub fn new(lexicon: &'a Lexicon, folder: Option<&'a Path>) -> Self {
        Self { lexicon, folder, spool: Spool::new(folder), blocks: Vec::new(), total: 0 }
    }

    /// Adds whole passages, from [`add_pieces`].
    pub fn add(&mut self, entries: &[Entry]) -> Result<()> {
        self.total += entries.len() as u64;
        memory::push(&mut self.blocks, self.spool.append(entries)?)
    }

    /// The new words that occur at least `min_count` times, with their frequencies in the text
    /// times `weight`.
    pub fn find(
        &self,
        min_count: u32,
        weight: f32,
        sorting_bytes: usize,
        checkpoint: Checkpoint,
    ) -> Result<Vec<WordEntry>> {
        let mut uses = memory::filled(0u32, self.lexicon.entries().len())?;
        self.for_each_clause(checkpoint, |clause| {
            for &piece in clause {
                uses[piece as usize] = uses[piece as usize].saturating_add(1);
            }
            Ok(())
        })?;
        Search { finder: self, min_count, sorting_bytes, checkpoint, uses }.words(weight)
    }

    fn for_each_clause(
        &self,
        checkpoint: Checkpoint,
        mut visit: impl FnMut(&[Entry]) -> Result<()>,
    ) -> Result<()> {
        let mut entries = Vec::new();
        self.blocks.iter().try_for_each(|block| {
            entries.clear();
            self.spool.read(block.clone(), &mut entries)?;
            entries.split(|&entry| entry == GAP).try_for_each(&mut visit)?;
            checkpoint()
        })
    }
}

impl Search<'_> {
    fn characters(&self, piece: Entry) -> usize {
        self.finder.lexicon.labels_of(piece).len()
    }

    /// Whether a run with this count is common enough to begin or end with `piece`.
    fn can_border(&self, count: u32, piece: Entry) -> bool {
        count >= self.min_count
            && count as f32 >= MIN_SHARE_OF_COMMONER * self.uses[piece as usize] as f32
    }

    /// The longest beginning of `pieces` that might be a candidate, to judge by their counts alone.
    fn longest_hope<'p>(&self, pieces: &'p [Entry]) -> Option<&'p [Entry]> {
        let (mut most_count, mut characters, mut has_single) = (u32::MAX, 0, false);
        let mut longest = None;
        for (last, &piece) in pieces.iter().enumerate().take(MAX_PIECES) {
            most_count = most_count.min(self.uses[piece as usize]);
            if !self.can_border(most_count, pieces[0]) {
                break;
            }
            characters += self.characters(piece);
            has_single |= self.characters(piece) == 1;
            if last > 0
                && has_single
                && characters <= MAX_CHARS
                && self.can_border(most_count, piece)
            {
                longest = Some(&pieces[..=last]);
            }
        }
        longest
    }

    /// The runs that are common beside their first and last piece.
    fn candidates(&self) -> Result<Vec<Run>> {
        // The tally's tokens are small, so one past the entries stands for a gap.
        let gap = self.uses.len() as Entry;
        let mut tally =
            Tally::new(MAX_PIECES, self.uses.len() + 1, self.sorting_bytes, self.finder.folder)?;
        self.finder.for_each_clause(self.checkpoint, |clause| {
            let mut hopes = (0..clause.len()).filter_map(|at| self.longest_hope(&clause[at..]));
            hopes.try_for_each(|pieces| tally.add(&run_of(pieces).map(|piece| piece.min(gap))))
        })?;

        // The run that was read last, and how often each of its beginnings has occurred.
        let (mut run, mut counts) = ([GAP; MAX_PIECES], [0u32; MAX_PIECES]);
        let mut candidates = Vec::new();
        let mut next = |new: Run, count: u32| {
            let same = run.iter().zip(&new).take_while(|(old, new)| old == new).count();
            for last in same..pieces_of(&run).len() {
                let (pieces, count) = (&run[..=last], counts[last]);
                if [run[0], run[last]].into_iter().all(|piece| self.can_border(count, piece))
                    && self.longest_hope(pieces) == Some(pieces)
                {
                    memory::push(&mut candidates, run_of(pieces))?;
                }
            }
            counts[same..].fill(0);
            counts.iter_mut().for_each(|total| *total += count);
            run = new;
            Ok(())
        };
        tally.finish()?.for_each(self.checkpoint, |tuple, count| {
            next(run_of(tuple).map(|piece| if piece == gap { GAP } else { piece }), count)
        })?;
        next([GAP; MAX_PIECES], 0)?;
        Ok(candidates)
    }

    /// The count of each run of several pieces within a candidate, and for each candidate the count
    /// of its commonest neighbour.
    fn count_parts(&self, candidates: &[Run]) -> Result<(FxHashMap<Run, Part>, Vec<u32>)> {
        let (mut parts, mut begins_part) =
            (FxHashMap::<Run, Part>::default(), memory::filled(false, self.uses.len())?);
        for (number, candidate) in (0..).zip(candidates) {
            let pieces = pieces_of(candidate);
            for part in (2..=pieces.len()).flat_map(|length| pieces.windows(length)) {
                if parts.len() == parts.capacity() {
                    memory::ensure(parts.len() * RUN_BYTES)?;
                }
                parts.entry(run_of(part)).or_default();
                begins_part[part[0] as usize] = true;
            }
            parts.entry(*candidate).or_default().candidate = Some(number);
        }
        // Of a candidate's number, a side, and the piece on that side.
        let size = candidates.len().max(self.uses.len());
        let mut neighbours = Tally::new(3, size, self.sorting_bytes, self.finder.folder)?;
        self.finder.for_each_clause(self.checkpoint, |clause| {
            for start in (0..clause.len()).filter(|&start| begins_part[clause[start] as usize]) {
                for end in start + 2..=clause.len().min(start + MAX_PIECES) {
                    let Some(part) = parts.get_mut(&run_of(&clause[start..end])) else { break };
                    part.count += 1;
                    let Some(number) = part.candidate else { continue };
                    for (side, piece) in [(0, clause[..start].last()), (1, clause.get(end))] {
                        piece.map_or(Ok(()), |&piece| neighbours.add(&[number, side, piece]))?;
                    }
                }
            }
            Ok(())
        })?;
        let mut commonest = memory::filled(0, candidates.len())?;
        neighbours.finish()?.for_each(self.checkpoint, |tuple, count| {
            commonest[tuple[0] as usize] = count.max(commonest[tuple[0] as usize]);
            Ok(())
        })?;
        Ok((parts, commonest))
    }

    fn words(&self, weight: f32) -> Result<Vec<WordEntry>> {
        let WordFinder { lexicon, total, .. } = *self.finder;
        let candidates = self.candidates()?;
        let (parts, neighbours) = self.count_parts(&candidates)?;
        let count = |run: &[Entry]| match run {
            [piece] => self.uses[*piece as usize] as f32,
            _ => parts[&run_of(run)].count as f32,
        };
        let frequency = |run: &[Entry]| (count(run) / total as f32).log10();
        // In a short text every word looks rare, so chance is judged by the lexicon too.
        let chance = |run: &[Entry]| {
            let apart: f32 = run.iter().map(|&piece| lexicon.frequency(piece)).sum();
            if run.len() == 1 { apart } else { apart.max(frequency(run) - MAX_HALF_COHESION) }
        };
        let mut words = Vec::new();
        for (run, neighbour) in candidates.iter().map(pieces_of).zip(neighbours) {
            let holds_together = |cut| {
                let (left, right) = run.split_at(cut);
                frequency(run) - chance(left) - chance(right) >= MIN_COHESION
                    && count(run) >= MIN_SHARE_OF_RARER * count(left).min(count(right))
                    && count(run) >= MIN_SHARE_OF_COMMONER * count(left).max(count(right))
            };
            let is_free = neighbour as f32 <= MAX_NEIGHBOUR_SHARE * count(run);
            if is_free && (1..run.len()).all(holds_together) {
                memory::ensure(WORD_BYTES)?;
                let word = WordEntry {
                    text: run.iter().flat_map(|&piece| lexicon.text(piece)).collect(),
                    reading: run.iter().flat_map(|&piece| lexicon.reading(piece)).collect(),
                    frequency: frequency(run) + weight.log10(),
                    share: 0.0,
                };
                memory::push(&mut words, word)?;
            }
        }
        Ok(words)
    }
}

/// Adds those of `found` whose text is new.
pub(super) fn add_new(words: &mut Vec<WordEntry>, mut found: Vec<WordEntry>) -> Result<usize> {
    memory::reserve(words, found.len())?;
    memory::ensure((words.len() + found.len()) * size_of::<WordEntry>())?;
    sort::by(&mut found, |a, b| {
        a.text
            .cmp(&b.text)
            .then(b.frequency.total_cmp(&a.frequency))
            .then(a.reading.cmp(&b.reading))
    });
    found.dedup_by(|a, b| a.text == b.text);
    let known = FxHashSet::from_iter(words.iter().map(|word| word.text.as_str()));
    found.retain(|word| !known.contains(word.text.as_str()));
    let count = found.len();
    words.extend(found);
    Ok(count)
}

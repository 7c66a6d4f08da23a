//! Finding the names and terms that a lexicon lacks.

use super::checked::{self, WORD_BYTES};
use crate::lexicon::{Entry, Lexicon, PieceKind, Segmenter, WordEntry};
use crate::{Result, memory};
use rustc_hash::FxHashMap;

const MAX_PIECES: usize = 5;
const MAX_CHARS: usize = 8;
/// At most this many words of text are searched, which bounds the memory.
const MAX_TOKENS: usize = 3_000_000;
/// How much likelier than by chance, in log10 units, both halves of any cut must go together.
const MIN_COHESION: f32 = 2.5;
/// A run of pieces is part of something longer if more than this share of it has one neighbour.
const MAX_NEIGHBOUR_SHARE: f32 = 0.8;
/// Stands between clauses.
const GAP: Entry = Entry::MAX;

type RunCounts<'a> = FxHashMap<&'a [Entry], u32>;

fn count_of<'a, 'map>(counts: &'map mut RunCounts<'a>, run: &'a [Entry]) -> Result<&'map mut u32> {
    if counts.len() == counts.capacity() {
        // The new table has twice the slots, and some are always empty.
        memory::ensure(3 * counts.len() * size_of::<(&[Entry], u32)>())?;
    }
    Ok(counts.entry(run).or_default())
}

/// Collects text, and finds the runs of pieces in it that behave as words.
pub(super) struct WordFinder<'a> {
    lexicon: &'a Lexicon,
    segmenter: Segmenter<'a>,
    pieces: Vec<Entry>,
}

impl<'a> WordFinder<'a> {
    pub fn new(lexicon: &'a Lexicon, segmenter: &Segmenter<'a>) -> Self {
        Self { lexicon, segmenter: segmenter.clone(), pieces: Vec::new() }
    }

    pub fn add(&mut self, text: &str) -> Result<()> {
        if self.pieces.len() < MAX_TOKENS {
            let entry = |kind| if let PieceKind::Word(entry) = kind { entry } else { GAP };
            let pieces = checked::split(&mut self.segmenter, text)?;
            memory::reserve(&mut self.pieces, pieces.len() + 1)?;
            self.pieces.extend(pieces.iter().map(|piece| entry(piece.kind)).chain([GAP]));
            self.pieces.truncate(MAX_TOKENS);
        }
        Ok(())
    }

    /// The new words that occur at least `min_count` times, with their frequencies in the text
    /// times `weight`.
    pub fn finish(self, min_count: u32, weight: f32) -> Result<Vec<WordEntry>> {
        let lexicon = self.lexicon;
        let mut counts = RunCounts::default();
        for length in 1..=MAX_PIECES + 1 {
            for run in self.pieces.windows(length).filter(|run| !run.contains(&GAP)) {
                let is_common = |part| counts.get(part).is_some_and(|&count| count >= min_count);
                if length == 1 || (is_common(&run[1..]) && is_common(&run[..length - 1])) {
                    *count_of(&mut counts, run)? += 1;
                }
            }
        }
        let mut longest_extension = RunCounts::default();
        for (run, &count) in counts.iter().filter(|(run, _)| run.len() > 2) {
            for part in [&run[1..], &run[..run.len() - 1]] {
                let most = count_of(&mut longest_extension, part)?;
                *most = count.max(*most);
            }
        }
        let total = self.pieces.len().max(1) as f32;
        let frequency = |run: &[Entry]| (counts[run] as f32 / total).log10();
        // In a short text every word looks rare, so chance is judged by the lexicon too.
        let chance = |run: &[Entry]| match run {
            [entry] => lexicon.frequency(*entry),
            _ => run
                .iter()
                .map(|&entry| lexicon.frequency(entry))
                .sum::<f32>()
                .max(frequency(run) - MIN_COHESION),
        };
        let mut words = Vec::new();
        for (&run, &count) in &counts {
            let is_free = longest_extension
                .get(run)
                .is_none_or(|&most| most as f32 <= MAX_NEIGHBOUR_SHARE * count as f32);
            let holds_together = |cut| {
                let (left, right) = run.split_at(cut);
                let rarer = counts[left].min(counts[right]) as f32;
                let commoner = counts[left].max(counts[right]) as f32;
                frequency(run) - chance(left) - chance(right) >= MIN_COHESION + 1.0
                    && count as f32 >= 0.3 * rarer
                    && count as f32 >= 0.02 * commoner
            };
            let has_single = run.iter().any(|&entry| lexicon.labels_of(entry).len() == 1);
            if (2..=MAX_PIECES).contains(&run.len())
                && count >= min_count
                && has_single
                && is_free
                && (1..run.len()).all(holds_together)
            {
                let text = String::from_iter(run.iter().flat_map(|&entry| lexicon.text(entry)));
                let reading = Vec::from_iter(run.iter().flat_map(|&entry| lexicon.reading(entry)));
                if reading.len() <= MAX_CHARS {
                    memory::ensure(WORD_BYTES)?;
                    memory::push(
                        &mut words,
                        WordEntry {
                            text,
                            reading,
                            frequency: frequency(run) + weight.log10(),
                            share: 0.0,
                        },
                    )?;
                }
            }
        }
        Ok(words)
    }
}

/// Adds those of `found` whose text is new.
pub(super) fn add_new(words: &mut Vec<WordEntry>, mut found: Vec<WordEntry>) -> Result<usize> {
    memory::reserve(words, found.len())?;
    memory::ensure((words.len() + found.len()) * size_of::<WordEntry>())?;
    found.sort_by(|a, b| {
        a.text
            .cmp(&b.text)
            .then(b.frequency.total_cmp(&a.frequency))
            .then(a.reading.cmp(&b.reading))
    });
    found.dedup_by(|a, b| a.text == b.text);
    let known = rustc_hash::FxHashSet::from_iter(words.iter().map(|word| word.text.as_str()));
    found.retain(|word| !known.contains(word.text.as_str()));
    let count = found.len();
    words.extend(found);
    Ok(count)
}

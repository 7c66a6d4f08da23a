//! Finding the names and terms that a lexicon lacks.

use crate::lexicon::{Entry, Lexicon, PieceKind, Segmenter, WordEntry};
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

    pub fn add(&mut self, text: &str) {
        if self.pieces.len() < MAX_TOKENS {
            let entry = |kind| if let PieceKind::Word(entry) = kind { entry } else { GAP };
            self.pieces.extend(
                self.segmenter.split(text).iter().map(|piece| entry(piece.kind)).chain([GAP]),
            );
            self.pieces.truncate(MAX_TOKENS);
        }
    }

    /// The new words that occur at least `min_count` times, with their frequencies in the text
    /// times `weight`.
    pub fn finish(self, min_count: u32, weight: f32) -> Vec<WordEntry> {
        let lexicon = self.lexicon;
        let mut counts: FxHashMap<&[Entry], u32> = FxHashMap::default();
        for length in 1..=MAX_PIECES + 1 {
            for run in self.pieces.windows(length).filter(|run| !run.contains(&GAP)) {
                let is_common = |part| counts.get(part).is_some_and(|&count| count >= min_count);
                if length == 1 || (is_common(&run[1..]) && is_common(&run[..length - 1])) {
                    *counts.entry(run).or_default() += 1;
                }
            }
        }
        let mut longest_extension: FxHashMap<&[Entry], u32> = FxHashMap::default();
        for (run, &count) in counts.iter().filter(|(run, _)| run.len() > 2) {
            for part in [&run[1..], &run[..run.len() - 1]] {
                let most = longest_extension.entry(part).or_default();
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
                    words.push(WordEntry {
                        text,
                        reading,
                        frequency: frequency(run) + weight.log10(),
                        share: 0.0,
                    });
                }
            }
        }
        words
    }
}

/// Adds those of `found` whose text is new.
pub(super) fn add_new(words: &mut Vec<WordEntry>, mut found: Vec<WordEntry>) -> usize {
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
    count
}

//! What the sources' text says about the vocabulary: how often each word occurs, and which are new.

use super::budget::Budget;
use super::checked;
use super::clauses::{Tokeniser, Tokens};
use super::new_words::{WordFinder, add_pieces};
use super::recipe::Recipe;
use super::source_text::{Pass, Reach, SourceText};
use super::usage::Quota;
use crate::lexicon::{FIRST_ENTRY, Lexicon, WordEntry};
use crate::ngram::Token;
use crate::progress::Progress;
use crate::{Result, memory, parallel};

/// A source's new word must occur this often.
const MIN_NEW_WORD_COUNT: u32 = 4;
/// Taken from each word's count, as one use in a small source says little.
const DISCOUNT: f32 = 0.7;

pub(super) struct TextWords {
    /// Each word token's probability in the sources, by their weights.
    pub observed: Vec<f32>,
    /// The words that the lexicon lacks. Several sources may find the same one.
    pub found: Vec<WordEntry>,
}

/// Adds a clause's words to the count of each token.
pub(super) fn count_words(clause: &[Token], counts: &mut [u32]) {
    for &token in clause.iter().filter(|&&token| token >= FIRST_ENTRY) {
        counts[token as usize] = counts[token as usize].saturating_add(1);
    }
}

pub(super) fn total_of(counts: &[u32]) -> f32 {
    counts.iter().map(|&count| u64::from(count)).sum::<u64>().max(1) as f32
}

/// `text_weight` is the share that the text will have in the words' frequencies.
pub(super) fn observe(
    recipe: &Recipe,
    texts: &[SourceText],
    lexicon: &Lexicon,
    text_weight: f32,
    budget: Budget,
    progress: &mut dyn Progress,
) -> Result<TextWords> {
    let mut pass = Pass::new("counting words", texts, Reach::All, progress)?;
    let segmenter = checked::indexed_segmenter(lexicon)?;
    let (mut observed, mut finders) = (memory::filled(0.0, lexicon.token_count())?, Vec::new());
    let all_weight: f32 = recipe.sources.iter().map(|source| source.weight).sum();
    for (source, text) in recipe.sources.iter().zip(texts).filter(|it| it.0.arpa.is_none()) {
        let mut counts = memory::filled(0, lexicon.token_count())?;
        let mut quota = Quota::of_source(source, lexicon)?;
        let mut finder = WordFinder::new(lexicon, Some(budget.folder));
        let split = |passages: std::str::Lines| {
            let mut tokeniser = Tokeniser::new(lexicon, &segmenter);
            let (mut clauses, mut entries) = (Tokens::default(), Vec::new());
            for passage in passages {
                add_pieces(
                    tokeniser.visit(passage, |words, _| clauses.push(words))?,
                    &mut entries,
                )?;
            }
            Ok((clauses, entries))
        };
        pass.map(text, split, |(clauses, entries)| {
            let admitted = clauses.iter().filter(|clause| quota.admits(clause));
            admitted.for_each(|clause| count_words(clause, &mut counts));
            finder.add(&entries)
        })?;
        let (share, total) = (source.weight / recipe.text_sources_weight(), total_of(&counts));
        for (observed, count) in observed.iter_mut().zip(counts) {
            *observed += share * (count as f32 - DISCOUNT).max(0.0) / total;
        }
        finders.push((finder, text_weight.max(0.01) * source.weight / all_weight));
    }

    let sorting_bytes = budget.sorting_bytes() / parallel::threads().min(finders.len());
    let found = parallel::map_with_progress(
        "finding new words",
        &finders,
        progress,
        |(finder, weight), checkpoint| {
            finder.find(MIN_NEW_WORD_COUNT, *weight, sorting_bytes, checkpoint)
        },
    )?;
    Ok(TextWords { observed, found: memory::collect(found.into_iter().flatten())? })
}

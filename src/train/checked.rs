//! Steps of training that allocate in other modules, each started only if there is memory for it.

use crate::crf::{SparseFeature, SparseTable, Templates};
use crate::lexicon::{Lexicon, Piece, Segmenter, WordEntry};
use crate::{Result, memory};

/// The most that a word takes as a [`WordEntry`], or as a key of a map with its value.
pub(super) const WORD_BYTES: usize = 256;
/// The most that a character of a word takes in a trie or an index that is being built.
const INDEXED_CHARACTER_BYTES: usize = 72;
/// The most that a character of text takes in a segmenter's buffers, and then as tokens.
const SPLIT_CHARACTER_BYTES: usize = 160;
/// The most that a feature takes in a table.
const FEATURE_BYTES: usize = 48;

pub(super) fn append(
    words: &mut Vec<WordEntry>,
    more: impl IntoIterator<Item = WordEntry>,
) -> Result<()> {
    for word in more {
        memory::ensure(WORD_BYTES)?;
        memory::push(words, word)?;
    }
    Ok(())
}

pub(super) fn lexicon(words: &[WordEntry]) -> Result<Lexicon> {
    let characters: usize = words.iter().map(|word| word.reading.len()).sum();
    memory::ensure(words.len() * WORD_BYTES / 2 + characters * INDEXED_CHARACTER_BYTES)?;
    Lexicon::build(words)
}

pub(super) fn indexed_segmenter(lexicon: &Lexicon) -> Result<Segmenter<'_>> {
    let characters: usize = lexicon.entries().map(|entry| lexicon.labels_of(entry).len()).sum();
    memory::ensure(characters * INDEXED_CHARACTER_BYTES)?;
    Ok(Segmenter::indexed(lexicon))
}

pub(super) fn split<'a>(segmenter: &'a mut Segmenter, text: &str) -> Result<&'a [Piece]> {
    memory::ensure(text.chars().count().saturating_mul(SPLIT_CHARACTER_BYTES))?;
    Ok(segmenter.split(text))
}

pub(super) fn sparse_table(
    templates: &Templates,
    features: Vec<SparseFeature>,
) -> Result<SparseTable> {
    memory::ensure(features.len() * FEATURE_BYTES)?;
    Ok(SparseTable::new(templates.clone(), features))
}

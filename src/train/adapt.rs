//! Adapting a model to a user's text: new words, interpolated n-grams and sparse features.

use super::clauses::{self, Tokeniser};
use super::corpus::{Corpus, no_text};
use super::features::{add_features, drop_unused_features};
use super::fit::{Fit, FitOptions};
use super::new_words::{WordFinder, add_new, add_pieces};
use super::passages::Passage;
use super::sources::{CHARACTER_ORDER, WORD_ORDER};
use super::text_words::{count_words, total_of};
use super::{checked, vocabulary};
use crate::crf::network::Rank;
use crate::crf::{Model, Parts};
use crate::lexicon::{FIRST_ENTRY, Lexicon, Segmenter};
use crate::ngram::{BackoffModel, Counter, PackedModel, Renumbered, Smoothing, Token};
use crate::parallel::Checkpoint;
use crate::progress::Progress;
use crate::{Error, Result, memory, parallel};

/// The text's greatest weight, and the number of words at which it has half of that.
const MAX_WEIGHT: f32 = 0.24;
const HALF_WEIGHT_WORDS: f32 = 20_000.0;
/// Frequencies count in every context, and so in other kinds of text. They move less than n-grams.
const FREQUENCY_SHARE: f32 = 0.7;
const MIN_NEW_WORD_COUNT: u32 = 2;
/// What the search for new words sorts at once.
const SORTING_BYTES: usize = 64 << 20;
const BITS: u32 = 8;
/// A new word's unigram is this much rarer than its frequency, in log10 units.
const NEW_WORD_DISCOUNT: f32 = 2.0;
/// With less text than this, indexing the lexicon costs more than it saves.
const MIN_INDEXED_BYTES: usize = 1 << 20;

/// A model for the kind of text in `text`.
pub fn adapt(
    base: &Model,
    text: Corpus,
    options: &FitOptions,
    progress: &mut dyn Progress,
) -> Result<Model> {
    options.check()?;
    progress.step("reading the text", 0, 0)?;
    let files = text.load(progress)?;
    let passages = memory::collect(files.iter().flat_map(|file| &file.1))?;
    let mut parts = base.parts().clone();
    parts.about += "\nAdapted to a user's text.\n";
    let clauses = clauses::label_files(base.lexicon(), &files, progress)?;
    if clauses.is_empty() {
        return Err(no_text(text.paths));
    }
    // A pure CRF has no other way to learn.
    let default = FitOptions::default();
    let options = if options.epochs == 0 && parts.words.is_none() { &default } else { options };
    if options.epochs > 0 {
        add_features(&mut parts, &clauses, options.min_count)?;
    }
    let fit = Fit { stage: "fitting sparse features", options, dense: &[], fits_sparse: true };

    let (Some(words), Some(characters)) = (&base.parts().words, &base.parts().characters) else {
        fit.run(&mut parts, &clauses, progress)?;
        drop_unused_features(&mut parts)?;
        return Model::assemble(&parts);
    };
    drop(clauses);
    let (lexicon, weight, added) =
        parallel::run_with_progress("finding new words", progress, |checkpoint| {
            extend_lexicon(base.lexicon(), &passages, checkpoint)
        })?;
    progress.note(&format!("{added} new words"));
    let tokens = new_tokens(base.lexicon(), &lexicon)?;
    if let Some(network) = &mut parts.network {
        let mut ranks = memory::filled(Rank::MAX, lexicon.token_count())?;
        let kept = tokens
            .iter()
            .zip(network.ranks.words.iter())
            .filter_map(|(token, rank)| Some(((*token)?, *rank)));
        kept.for_each(|(token, rank)| ranks[token as usize] = rank);
        network.ranks.words = ranks.into();
    }
    let unigrams = new_unigrams(base.lexicon(), &lexicon)?;
    let words = Renumbered { model: words, tokens: &tokens, unigrams: &unigrams };
    let same_tokens = memory::collect((0..characters.vocabulary_size() as Token).map(Some))?;
    let unseen = memory::filled(f32::NEG_INFINITY, same_tokens.len())?;
    let characters = Renumbered { model: characters, tokens: &same_tokens, unigrams: &unseen };
    parts.lexicon = lexicon;
    let segmenter = segmenter_for(&parts.lexicon, &passages)?;
    let with_ngrams_of = |passages: &[&Passage], progress: &mut dyn Progress| -> Result<Parts> {
        let [own_words, own_characters] = ngrams_of(&parts.lexicon, &segmenter, passages)?;
        let mut blend = |stage, base: &Renumbered, own: Option<BackoffModel>| {
            let pack =
                |_: Checkpoint| PackedModel::pack(&base.blend(own.as_ref(), weight)?, Some(BITS));
            parallel::run_with_progress(stage, progress, pack).map(Some)
        };
        // One after the other, and the larger first, since each is unpacked while it is blended.
        let words = blend("interpolating word n-grams", &words, own_words)?;
        let characters = blend("interpolating character n-grams", &characters, own_characters)?;
        Ok(Parts { words, characters, ..parts.clone() })
    };

    // The features must learn what n-grams get wrong on text that they haven't counted, so each
    // half of the text is converted with the other half's n-grams.
    let halves = passages.split_at(passages.len() / 2);
    let mut sparse = parts.sparse.clone();
    for (counted, converted) in [(halves.0, halves.1), (halves.1, halves.0)] {
        if converted.is_empty() || options.epochs == 0 {
            continue;
        }
        let mut fold = Parts { sparse, ..with_ngrams_of(counted, progress)? };
        let (mut segmenter, mut clauses) = (segmenter.clone(), Vec::new());
        for passage in converted {
            clauses::label(&parts.lexicon, &mut segmenter, passage, &mut clauses)?;
        }
        fit.run(&mut fold, &clauses, progress)?;
        sparse = fold.sparse;
    }
    let mut adapted = Parts { sparse, ..with_ngrams_of(&passages, progress)? };
    drop_unused_features(&mut adapted)?;
    Model::assemble(&adapted)
}

/// The n-grams of the passages' words and of their characters, if they have a clause.
fn ngrams_of(
    lexicon: &Lexicon,
    segmenter: &Segmenter,
    passages: &[&Passage],
) -> Result<[Option<BackoffModel>; 2]> {
    let counter = |order| Counter::new(order, usize::MAX, None);
    let (mut words, mut characters) = (counter(WORD_ORDER)?, counter(CHARACTER_ORDER)?);
    let mut tokeniser = Tokeniser::new(lexicon, segmenter);
    for passage in passages {
        tokeniser.visit(&passage.text, |by_words, by_characters| {
            words.add_sentence(by_words)?;
            characters.add_sentence(by_characters)
        })?;
    }
    let estimate = |counter: Counter, size| {
        (!counter.is_empty()).then(|| counter.estimate(size, Smoothing::KneserNey)).transpose()
    };
    Ok([
        estimate(words, lexicon.token_count())?,
        estimate(characters, lexicon.labels().token_count())?,
    ])
}

fn segmenter_for<'a>(lexicon: &'a Lexicon, passages: &[&Passage]) -> Result<Segmenter<'a>> {
    let bytes: usize = passages.iter().map(|passage| passage.text.len()).sum();
    if bytes < MIN_INDEXED_BYTES {
        Ok(Segmenter::new(lexicon))
    } else {
        checked::indexed_segmenter(lexicon)
    }
}

/// The lexicon with the text's words, the weight that the text has earned, and how many words
/// are new. It has the same labels.
fn extend_lexicon(
    base: &Lexicon,
    passages: &[&Passage],
    checkpoint: Checkpoint,
) -> Result<(Lexicon, f32, usize)> {
    let mut tokeniser = Tokeniser::new(base, &segmenter_for(base, passages)?);
    let (mut finder, mut entries) = (WordFinder::new(base, None), Vec::new());
    let mut counts = memory::filled(0, base.token_count())?;
    for passage in passages {
        let pieces = tokeniser.visit(&passage.text, |words, _| {
            count_words(words, &mut counts);
            Ok(())
        })?;
        entries.clear();
        add_pieces(pieces, &mut entries)?;
        finder.add(&entries)?;
        checkpoint()?;
    }
    let total = total_of(&counts);
    let observed = memory::collect(counts.into_iter().map(|count| count as f32 / total))?;
    let weight = MAX_WEIGHT * total / (total + HALF_WEIGHT_WORDS);
    let mut words = vocabulary::reweigh(base, &observed, weight * FREQUENCY_SHARE)?;
    let found = finder.find(MIN_NEW_WORD_COUNT, weight, SORTING_BYTES, checkpoint)?;
    let added = add_new(&mut words, found)?;
    Ok((checked::lexicon(&words)?, weight, added))
}

/// What each word token becomes in a larger lexicon.
fn new_tokens(old: &Lexicon, new: &Lexicon) -> Result<Vec<Option<Token>>> {
    let mut tokens = memory::with_capacity(old.token_count())?;
    tokens.extend((0..FIRST_ENTRY).map(Some));
    for entry in old.entries() {
        let found =
            new.find(old.labels_of(entry)).ok_or_else(|| Error::corrupt("a word's labels"))?;
        tokens.push((!old.is_alias(entry)).then(|| new.token(found)));
    }
    Ok(tokens)
}

/// A log10 probability for the token of each new word, since the text may segment so that the word
/// is never counted.
fn new_unigrams(old: &Lexicon, new: &Lexicon) -> Result<Vec<f32>> {
    let mut unigrams = memory::filled(f32::NEG_INFINITY, new.token_count())?;
    for entry in new.entries().filter(|&entry| old.find(new.labels_of(entry)).is_none()) {
        unigrams[new.token(entry) as usize] = new.frequency(entry) - NEW_WORD_DISCOUNT;
    }
    Ok(unigrams)
}

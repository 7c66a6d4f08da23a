//! Adapting a model to a user's text: new words, interpolated n-grams and sparse features.

use super::clauses::{self, Tokeniser};
use super::corpus::{self, Passage};
use super::fit::{Fit, FitOptions, add_features, drop_unused_features};
use super::new_words::{WordFinder, add_new};
use super::sources::{CHARACTER_ORDER, Counters, WORD_ORDER, count_words};
use super::{jobs, vocabulary};
use crate::crf::network::Rank;
use crate::crf::{Model, Parts};
use crate::lexicon::{FIRST_ENTRY, Lexicon, Segmenter};
use crate::ngram::{BackoffModel, Ngram, PackedModel, Token, mix};
use crate::progress::Progress;
use crate::{Error, Result};
use std::path::PathBuf;

/// The text's greatest weight, and the number of words at which it has half of that.
const MAX_WEIGHT: f32 = 0.3;
const HALF_WEIGHT_WORDS: f32 = 20_000.0;
const MIN_NEW_WORD_COUNT: u32 = 2;
const BITS: u32 = 8;

/// A model for the kind of text in `text`: files or folders, raw or with pinyin.
pub fn adapt(
    base: &Model,
    text: &[PathBuf],
    options: &FitOptions,
    progress: &mut dyn Progress,
) -> Result<Model> {
    options.check()?;
    progress.step("reading the text", 0, 0)?;
    let files = corpus::load(text)?;
    let passages = Vec::from_iter(files.iter().flat_map(|file| &file.1));
    let mut parts = base.parts().clone();
    parts.about += "\nAdapted to a user's text.\n";
    let clauses = clauses::label_files(base.lexicon(), &files, progress);
    if clauses.is_empty() {
        return Err(corpus::no_text(text));
    }
    add_features(&mut parts, &clauses, options.min_count);
    let fit = Fit { stage: "fitting sparse features", options, dense: &[], fits_sparse: true };

    let (Some(words), Some(characters)) = (&base.parts().words, &base.parts().characters) else {
        fit.run(&mut parts, &clauses, progress)?;
        drop_unused_features(&mut parts);
        return Model::assemble(&parts);
    };
    let (lexicon, weight, added) =
        jobs::run_one("finding new words", progress, || extend_lexicon(base.lexicon(), &passages))?;
    progress.note(&format!("{added} new words"));
    let tokens = new_tokens(base.lexicon(), &lexicon)?;
    if let Some(network) = &mut parts.network {
        let mut ranks = vec![Rank::MAX; lexicon.token_count()];
        let kept = tokens
            .iter()
            .zip(network.ranks.words.iter())
            .filter_map(|(token, rank)| Some(((*token)?, *rank)));
        kept.for_each(|(token, rank)| ranks[token as usize] = rank);
        network.ranks.words = ranks.into();
    }
    let general =
        jobs::run("unpacking n-grams", &[true, false], progress, |&is_words, _| match is_words {
            true => renumber(&words.unpack()?, &tokens, base.lexicon(), &lexicon),
            false => characters.unpack(),
        })?;
    parts.lexicon = lexicon;
    let segmenter = Segmenter::indexed(&parts.lexicon);
    let with_ngrams_of = |passages: &[&Passage], progress: &mut dyn Progress| -> Result<Parts> {
        let mut counters = Counters::new([WORD_ORDER, CHARACTER_ORDER], usize::MAX, None)?;
        let mut tokeniser = Tokeniser::new(&parts.lexicon, &segmenter);
        passages.iter().try_for_each(|passage| {
            tokeniser.visit(&passage.text, |words, characters| counters.add(words, characters))
        })?;
        let own = counters.estimate(&parts.lexicon)?;
        let own = [
            own.as_ref().map(|own| &own.words),
            own.as_ref().and_then(|own| own.characters.as_ref()),
        ];
        let mut mixed = jobs::run("interpolating n-grams", &[0, 1], progress, |&which, _| {
            let own = own[which].map(|own| (own, weight));
            let components =
                Vec::from_iter([(&general[which], 1.0 - weight)].into_iter().chain(own));
            Ok(PackedModel::pack(&mix(&components, 0.0), Some(BITS)))
        })?;
        Ok(Parts { characters: mixed.pop(), words: mixed.pop(), ..parts.clone() })
    };

    // The features must learn what n-grams get wrong on text that they haven't counted, so each
    // half of the text is converted with the other half's n-grams.
    let halves = passages.split_at(passages.len() / 2);
    let mut sparse = parts.sparse.clone();
    for (counted, converted) in [(halves.0, halves.1), (halves.1, halves.0)] {
        let mut fold = Parts { sparse, ..with_ngrams_of(counted, progress)? };
        let (mut segmenter, mut clauses) = (segmenter.clone(), Vec::new());
        for passage in converted {
            clauses::label(&parts.lexicon, &mut segmenter, passage, &mut clauses);
        }
        fit.run(&mut fold, &clauses, progress)?;
        sparse = fold.sparse;
    }
    let mut adapted = Parts { sparse, ..with_ngrams_of(&passages, progress)? };
    drop_unused_features(&mut adapted);
    Model::assemble(&adapted)
}

/// The lexicon with the text's words, the weight that the text has earned, and how many words
/// are new. It has the same labels.
fn extend_lexicon(base: &Lexicon, passages: &[&Passage]) -> Result<(Lexicon, f32, usize)> {
    let segmenter = Segmenter::indexed(base);
    let (mut finder, mut tokeniser) =
        (WordFinder::new(base, &segmenter), Tokeniser::new(base, &segmenter));
    let mut observed = vec![0.0; base.token_count()];
    for passage in passages {
        finder.add(&passage.text);
        count_words(&mut tokeniser, &passage.text, &mut observed);
    }
    let total = observed.iter().map(|&count| f64::from(count)).sum::<f64>().max(1.0) as f32;
    observed.iter_mut().for_each(|count| *count /= total);
    let weight = MAX_WEIGHT * total / (total + HALF_WEIGHT_WORDS);
    let mut words = vocabulary::reweigh(base, &observed, weight);
    let added = add_new(&mut words, finder.finish(MIN_NEW_WORD_COUNT, weight));
    Ok((Lexicon::build(&words)?, weight, added))
}

/// What each word token becomes in a larger lexicon.
fn new_tokens(old: &Lexicon, new: &Lexicon) -> Result<Vec<Option<Token>>> {
    let mut tokens = Vec::from_iter((0..FIRST_ENTRY).map(Some));
    for entry in old.entries() {
        let found =
            new.find(old.labels_of(entry)).ok_or_else(|| Error::corrupt("a word's labels"))?;
        tokens.push((!old.is_alias(entry)).then(|| new.token(found)));
    }
    Ok(tokens)
}

/// A word n-gram over the tokens of a larger lexicon.
fn renumber(
    model: &BackoffModel,
    tokens: &[Option<Token>],
    old: &Lexicon,
    new: &Lexicon,
) -> Result<BackoffModel> {
    let mut lists = vec![Vec::new(); model.order()];
    for (length, list) in (1..).zip(&mut lists) {
        let mut mapped = Vec::new();
        model.for_each_ngram(length, |ngram, log_prob, backoff| {
            mapped.clear();
            mapped.extend(ngram.iter().map_while(|&token| tokens[token as usize]));
            if mapped.len() == length {
                list.push(Ngram::new(&mapped, log_prob, backoff));
            }
        });
    }
    // The text may segment so that a new word is never counted; it still needs a probability.
    let unigram = |entry| Ngram::new(&[new.token(entry)], new.frequency(entry) - 2.0, 0.0);
    let is_new = |&entry: &u32| old.find(new.labels_of(entry)).is_none();
    lists[0].extend(new.entries().filter(is_new).map(unigram));
    BackoffModel::from_ngrams(new.token_count(), lists)
}

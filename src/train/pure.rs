//! A character-level CRF from a corpus alone: no words and no n-grams.

use super::corpus::{Corpus, no_text};
use super::features::{add_features, drop_unused_features};
use super::fit::{Fit, FitOptions};
use super::passages::Passage;
use super::{checked, clauses};
use crate::crf::{Beam, Dense, Model, Parts, SparseTable, Templates, Weights};
use crate::lexicon::{Lexicon, PieceKind, Segmenter, WordEntry, is_han};
use crate::progress::Progress;
use crate::spelling::Syllable;
use crate::{Result, memory};
use std::collections::BTreeMap;

/// Only frequency ranks homophones before their features do, and some of those fire two syllables
/// late.
const BEAM: Beam =
    Beam { states: 20, shortlist: 160, readings: 24, margin: 4.5, reading_margin: 6.0 };
/// The penalties pull the model toward each label's frequency, raised to this, and not toward
/// all labels being equally likely.
const PRIOR_WEIGHT: f32 = 0.6;

/// Trains on text with pinyin. Raw text takes its readings from `base`, or else the built-in model.
pub fn train_pure(
    text: Corpus,
    templates: Templates,
    options: &FitOptions,
    base: Option<&Model>,
    progress: &mut dyn Progress,
) -> Result<Model> {
    options.check()?;
    if templates.source().is_empty() {
        return Err(crate::Error::invalid("there are no templates"));
    }
    let mut files = text.load(progress)?;
    let is_raw = |passage: &Passage| passage.reading.is_none();
    if files.iter().flat_map(|file| &file.1).any(is_raw) {
        let base = base.cloned().map_or_else(Model::builtin, Ok)?;
        let mut segmenter = checked::indexed_segmenter(base.lexicon())?;
        let passages = files.iter_mut().flat_map(|file| &mut file.1);
        passages
            .filter(|passage| is_raw(passage))
            .try_for_each(|passage| read(base.lexicon(), &mut segmenter, passage))?;
    }
    let mut counts: BTreeMap<(char, Syllable), f32> = BTreeMap::new();
    for passage in files.iter().flat_map(|file| &file.1) {
        let characters = passage.text.chars().filter(|&character| is_han(character));
        for pair in characters.zip(passage.reading.iter().flatten().copied()) {
            let known = counts.len();
            *counts.entry(pair).or_default() += 1.0;
            memory::ensure((counts.len() - known) * checked::WORD_BYTES)?;
        }
    }
    if counts.is_empty() {
        return Err(no_text(text.paths));
    }
    let total: f32 = counts.values().sum();
    let entry = |(&(character, syllable), count): (&(char, Syllable), &f32)| {
        let readings = counts
            .range((character, Syllable::default())..)
            .take_while(|pair| pair.0.0 == character);
        let uses: f32 = readings.map(|pair| pair.1).sum();
        let (frequency, share) = ((uses / total).log10(), (count / uses).log10());
        WordEntry { text: character.into(), reading: vec![syllable], frequency, share }
    };
    memory::ensure(counts.len() * checked::WORD_BYTES)?;
    let lexicon = checked::lexicon(&Vec::from_iter(counts.iter().map(entry)))?;
    let clauses = clauses::label_files(&lexicon, &files, progress)?;

    let mut weights = Weights::default();
    for unused in [Dense::WordNgram, Dense::CharacterNgram, Dense::Word] {
        weights[unused] = 0.0;
    }
    (weights[Dense::Frequency], weights[Dense::Reading]) = (PRIOR_WEIGHT, PRIOR_WEIGHT);
    weights[Dense::Character] = -2.0;
    let sparse = SparseTable::new(templates, Vec::new());
    let about = "A character-level CRF, with no words and no n-grams.".to_owned();
    let mut parts = Parts {
        tables: Default::default(),
        about,
        lexicon,
        words: None,
        characters: None,
        network: None,
        weights,
        sparse,
        beam: BEAM,
    };
    add_features(&mut parts, &clauses, options.min_count)?;
    Fit { stage: "fitting sparse features", options, dense: &[], fits_sparse: true }
        .run(&mut parts, &clauses, progress)?;
    drop_unused_features(&mut parts)?;
    // Features mostly add to a score. Unless that is taken back, abbreviating, which training never
    // sees, would pay, since it makes more characters of the same keys.
    let (mut gain, sparse) = (0.0, &parts.sparse);
    sparse
        .features()
        .for_each(|feature| gain += f64::from(feature.weight) * f64::from(feature.count));
    parts.weights[Dense::Character] -= (gain / f64::from(total)) as f32;
    for spelling in &Dense::ALL[Dense::Initial as usize..=Dense::LatinKey as usize] {
        parts.weights[*spelling] *= 2.0;
    }
    Model::assemble(&parts)
}

/// Gives raw text its readings by word. A character that has none becomes a break.
fn read(lexicon: &Lexicon, segmenter: &mut Segmenter, passage: &mut Passage) -> Result<()> {
    let (mut text, mut reading) = (String::new(), Vec::new());
    for piece in checked::split(segmenter, &passage.text)? {
        text += if piece.kind == PieceKind::Unknown {
            "，"
        } else {
            &passage.text[piece.bytes.clone()]
        };
        if let PieceKind::Word(entry) = piece.kind {
            reading.extend(lexicon.reading(entry).filter(|syllable| !syllable.is_letter()));
        }
    }
    (passage.text, passage.reading) = (text, Some(reading));
    Ok(())
}

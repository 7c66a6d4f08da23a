//! Building a whole model from a recipe.

use super::arpa_source::ArpaSource;
use super::budget::{self, Budget};
use super::clauses::{self, Clause, Tokeniser};
use super::corpus::Corpus;
use super::features::{add_features, drop_unused_features};
use super::fit::{Fit, FitOptions};
use super::mixture::{Mixture, character_frequencies, word_frequencies};
use super::names::NameFinder;
use super::new_words::add_new;
use super::recipe::{NgramRecipe, Recipe};
use super::source_text::{SourceText, read_sources};
use super::sources::{self, Component, Counted, Counting};
use super::text_words::{self, TextWords};
use super::usage::Replacements;
use super::{checked, network, readings, vocabulary};
use crate::crf::{Dense, Model, Parts, SideTables, SparseTable, Weights};
use crate::lexicon::{Lexicon, Segmenter, WordEntry};
use crate::ngram::{PackedModel, Token};
use crate::parallel::Checkpoint;
use crate::progress::Progress;
use crate::{Result, memory, parallel};
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};

/// With no word lists, the text's share in the words' frequencies.
const OWN_TEXT_WEIGHT: f32 = 0.7;
/// With fewer clauses than this, fitted dense weights would be worse than the defaults.
const MIN_FITTING_CLAUSES: usize = 1000;

/// A run of a recipe.
pub struct Training<'a> {
    /// What to build.
    pub recipe: &'a Recipe,
    /// Where the words come from if the recipe has no lists; by default, the built-in model.
    pub base: Option<&'a Model>,
    /// Text of the kind that will be typed. If there is any, the sources' weights and the dense
    /// weights are fitted to it, and reported as notes. Nothing else is learned from it.
    pub tuning: Corpus<'a>,
    /// Where the temporary files go.
    pub spill_folder: &'a Path,
}

impl Training<'_> {
    /// Builds the model. The same inputs give the same bytes.
    pub fn run(&self, progress: &mut dyn Progress) -> Result<Model> {
        self.recipe.check()?;
        budget::limits(self.recipe).apply(|| self.build(progress))
    }

    fn build(&self, progress: &mut dyn Progress) -> Result<Model> {
        let recipe = &self.recipe.with_folders_listed(progress)?;
        if recipe.sources.is_empty() {
            let mut parts = self.base()?.parts().clone();
            parts.tables = self.tables(&parts.lexicon, progress)?;
            parts.weights = recipe.weights_over(parts.weights)?;
            return Model::assemble(&parts);
        }
        let budget = Budget::new(recipe, self.spill_folder)?;
        if recipe.lexicon.is_none() {
            // Better now than after reading all the text.
            budget.less_words(self.base()?.lexicon().token_count())?;
        }
        let weights = recipe.weights_over(Weights::default())?;
        let unset = Vec::from_iter(
            Dense::ALL.into_iter().filter(|feature| !recipe.weights.contains_key(feature.name())),
        );
        let tuning =
            if self.tuning.paths.is_empty() { Vec::new() } else { self.tuning.load(progress)? };
        let holds_out = recipe.sparse.is_some() || (tuning.is_empty() && !unset.is_empty());
        let mut texts = read_sources(recipe, holds_out, budget.folder, progress)?;
        let held_out =
            Vec::from_iter(recipe.sources.iter().zip(&mut texts).map(|(source, text)| {
                (PathBuf::from(&source.name), std::mem::take(&mut text.held_out))
            }));
        let arpas = parallel::map_with_progress(
            "reading n-grams",
            &recipe.sources,
            progress,
            |source, _| {
                let read = |path| ArpaSource::read(path, recipe.encoding, source.weight);
                source.arpa.as_deref().map(read).transpose()
            },
        )?;
        let (lexicon, budget) = self.lexicon(recipe, &texts, &arpas, budget, progress)?;

        let tables = self.tables(&lexicon, progress)?;
        let names = tables.names.as_ref().map(NameFinder::new).transpose()?;
        let counting = Counting { recipe, lexicon: &lexicon, names: names.as_ref(), budget };
        let Counted { words, characters, streams } = counting.run(texts, arpas, progress)?;

        let (mut word_sentences, mut character_sentences) = (Vec::new(), Vec::new());
        let mut tokeniser = Tokeniser::new(&lexicon, &Segmenter::new(&lexicon));
        tokeniser.names = names.as_ref();
        for passage in tuning.iter().flat_map(|file| &file.1) {
            tokeniser.visit(&passage.text, |words, characters| {
                memory::push(&mut word_sentences, memory::collect(words.iter().copied())?)?;
                memory::push(&mut character_sentences, memory::collect(characters.iter().copied())?)
            })?;
        }
        let words = interpolate(
            "word",
            words,
            &word_frequencies(&lexicon)?,
            &recipe.words,
            &word_sentences,
            budget,
            progress,
        )?;
        let frequencies = character_frequencies(&lexicon)?;
        let characters = interpolate(
            "character",
            characters,
            &frequencies,
            &recipe.characters,
            &character_sentences,
            budget,
            progress,
        )?;
        let train = |recipe| {
            network::train(streams.shuffle(&lexicon, budget.folder, progress)?, recipe, progress)
        };
        let network = recipe.network.as_ref().map(train).transpose()?;
        let mut parts = Parts {
            about: recipe.about.clone(),
            lexicon: lexicon.clone(),
            words: Some(words),
            characters: Some(characters),
            network,
            tables,
            weights,
            sparse: SparseTable::default(),
            beam: recipe.beam,
        };

        let held_out = clauses::label_files(&lexicon, &held_out, progress)?;
        if tuning.is_empty() {
            fit_dense(&mut parts, &held_out, &unset, progress)?;
        } else {
            fit_dense(
                &mut parts,
                &clauses::label_files(&lexicon, &tuning, progress)?,
                &Dense::ALL,
                progress,
            )?;
        }
        if let Some(sparse) = &recipe.sparse {
            parts.sparse = SparseTable::new(sparse.templates()?, Vec::new());
            add_features(&mut parts, &held_out, sparse.fit.min_count)?;
            let fit = Fit {
                stage: "fitting sparse features",
                options: &sparse.fit,
                dense: &[],
                fits_sparse: true,
            };
            fit.run(&mut parts, &held_out, progress)?;
            drop_unused_features(&mut parts)?;
        }
        Model::assemble(&parts)
    }

    fn base(&self) -> Result<Model> {
        self.base.cloned().map_or_else(Model::builtin, Ok)
    }

    /// The recipe's tables, and the others of a model that lends its words.
    fn tables(&self, lexicon: &Lexicon, progress: &mut dyn Progress) -> Result<SideTables> {
        parallel::run_with_progress("building tables", progress, |_| {
            let mut tables = match self.recipe.lexicon {
                Some(_) => SideTables::default(),
                None => self.base()?.parts().tables.clone(),
            };
            self.recipe.tables.build(lexicon, self.recipe.encoding, &mut tables)?;
            Ok(tables)
        })
    }

    /// The lexicon, and what it leaves of the budget.
    fn lexicon<'b>(
        &self,
        recipe: &Recipe,
        texts: &[SourceText],
        arpas: &[Option<ArpaSource>],
        budget: Budget<'b>,
        progress: &mut dyn Progress,
    ) -> Result<(Lexicon, Budget<'b>)> {
        let (draft, text_weight) = match &recipe.lexicon {
            Some(lists) => {
                let arpas = Vec::from_iter(arpas.iter().flatten());
                let replacements = Replacements::read(&recipe.replacements, recipe.encoding)?;
                let read = |_: Checkpoint| {
                    checked::lexicon(&vocabulary::from_lists(
                        lists,
                        recipe.encoding,
                        &replacements,
                        &arpas,
                    )?)
                };
                (
                    parallel::run_with_progress("reading word lists", progress, read)?,
                    lists.text_weight.clamp(0.0, 0.99),
                )
            }
            None => (self.base()?.lexicon().clone(), OWN_TEXT_WEIGHT),
        };
        let budget = budget.less_words(draft.token_count())?;
        let beside_arpas =
            budget.less(arpas.iter().flatten().map(ArpaSource::working_bytes).sum())?;
        let TextWords { observed, found } =
            text_words::observe(recipe, texts, &draft, text_weight, beside_arpas, progress)?;
        let mut words = vocabulary::reweigh(&draft, &observed, text_weight)?;
        // What no listed word contains is a variant, or too rare to build words from.
        let longer = words.iter().filter(|word| word.reading.len() > 1);
        let usual = FxHashSet::from_iter(longer.flat_map(|word| word.text.chars()));
        let is_clean =
            |word: &WordEntry| word.text.chars().all(|character| usual.contains(&character));
        let found = memory::collect(found.into_iter().filter(is_clean))?;
        let added = add_new(&mut words, found)?;
        if let Some(lists) = &recipe.lexicon {
            vocabulary::keep_most_frequent(&mut words, lists.max_words)?;
            for list in &lists.second_readings {
                readings::add_second_readings(&mut words, list, recipe.encoding)?;
            }
            if let Some(list) = &lists.vulgar {
                readings::demote_vulgar(&mut words, list, recipe.encoding)?;
            }
        }
        progress.note(&format!(
            "lexicon: {} entries; {added} new words were found in the text",
            words.len()
        ));
        Ok((checked::lexicon(&words)?, budget.less_words(added)?))
    }
}

fn interpolate(
    unit: &str,
    components: Vec<Component>,
    frequencies: &[f32],
    recipe: &NgramRecipe,
    tuning: &[Vec<Token>],
    budget: Budget,
    progress: &mut dyn Progress,
) -> Result<PackedModel> {
    let (names, components): (Vec<_>, _) =
        sources::estimate(unit, components, budget, progress)?.into_iter().unzip();
    let mut mixture = Mixture::new(components, frequencies, recipe)?;
    if !tuning.is_empty() {
        let perplexity = mixture.fit(tuning, recipe.history_power)?;
        let fitted = names.iter().chain(&["lexicon"]).zip(&mixture.components);
        let fitted =
            Vec::from_iter(fitted.map(|(name, component)| format!("{name} {:.4}", component.1)));
        progress
            .note(&format!("{unit} weights, at perplexity {perplexity:.1}: {}", fitted.join(", ")));
    }
    parallel::run_with_progress(&format!("interpolating {unit} n-grams"), progress, |checkpoint| {
        mixture.finish(frequencies, recipe, checkpoint)
    })
}

fn fit_dense(
    parts: &mut Parts,
    clauses: &[Clause],
    dense: &[Dense],
    progress: &mut dyn Progress,
) -> Result<()> {
    if clauses.len() >= MIN_FITTING_CLAUSES && !dense.is_empty() {
        // Rare slips need many examples, and each epoch types the clauses anew.
        let epochs = (30_000 / clauses.len()).clamp(1, 8) as u32;
        let options = FitOptions { epochs, ..FitOptions::default() };
        // A wide search loses fewer of the right paths.
        let beam = parts.beam;
        parts.beam.shortlist = beam.shortlist.max(64);
        parts.beam.states = beam.states.max(24);
        parts.beam.margin = beam.margin.max(5.0);
        Fit { stage: "fitting dense weights", options: &options, dense, fits_sparse: false }
            .run(parts, clauses, progress)?;
        parts.beam = beam;
        let fitted = dense
            .iter()
            .map(|&feature| format!("{} = {:.3}", feature.name(), parts.weights[feature]));
        progress.note(&Vec::from_iter(fitted).join("\n"));
    }
    Ok(())
}

/// `base` with its dense weights fitted to text that its n-grams have not counted.
pub fn tune(base: &Model, text: Corpus, progress: &mut dyn Progress) -> Result<Model> {
    let mut parts = base.parts().clone();
    let clauses = clauses::label_files(base.lexicon(), &text.load(progress)?, progress)?;
    if clauses.len() < MIN_FITTING_CLAUSES {
        return Err(crate::Error::invalid(format!(
            "tuning needs at least {MIN_FITTING_CLAUSES} clauses"
        )));
    }
    fit_dense(&mut parts, &clauses, &Dense::ALL, progress)?;
    Model::assemble(&parts)
}

//! Interpolating the sources' n-grams into one, and fitting their weights.

use super::recipe::NgramRecipe;
use crate::lexicon::{FIRST_ENTRY, Lexicon};
use crate::ngram::{BEGIN, BackoffModel, END, Ngram, PackedModel, Token, mix, prune};
use crate::parallel::Checkpoint;
use crate::{Result, memory};

/// The share of tokens that are markers, and the probability of the other special tokens.
const MARKER_LOG_PROB: f32 = -0.8;
const SPECIAL_LOG_PROB: f32 = -3.0;
const FIT_ROUNDS: usize = 100;

/// N-grams over one vocabulary, with their weights. The last is the lexicon's frequencies.
pub(super) struct Mixture {
    pub components: Vec<(BackoffModel, f32)>,
}

/// The log10 frequency of each word token.
pub(super) fn word_frequencies(lexicon: &Lexicon) -> Result<Vec<f32>> {
    let of_entry =
        |entry| if lexicon.is_alias(entry) { f32::NEG_INFINITY } else { lexicon.frequency(entry) };
    with_specials(lexicon.entries().map(of_entry))
}

/// The log10 frequency of each character token.
pub(super) fn character_frequencies(lexicon: &Lexicon) -> Result<Vec<f32>> {
    let mut sums = vec![0.0f64; lexicon.labels().token_count()];
    for entry in lexicon.entries() {
        let probability = 10f64.powf(lexicon.trie().score(entry).into());
        lexicon
            .labels_of(entry)
            .iter()
            .for_each(|&label| sums[lexicon.labels().token(label) as usize] += probability);
    }
    let total: f64 = sums.iter().sum();
    with_specials(sums[FIRST_ENTRY as usize..].iter().map(|sum| (sum / total).log10() as f32))
}

fn with_specials(frequencies: impl Iterator<Item = f32>) -> Result<Vec<f32>> {
    let special =
        |token| if matches!(token, BEGIN | END) { MARKER_LOG_PROB } else { SPECIAL_LOG_PROB };
    memory::collect((0..FIRST_ENTRY).map(special).chain(frequencies))
}

impl Mixture {
    pub fn new(
        mut components: Vec<(BackoffModel, f32)>,
        frequencies: &[f32],
        recipe: &NgramRecipe,
    ) -> Result<Self> {
        let outcomes =
            || (0..).zip(frequencies).filter(|(token, log)| *token != BEGIN && log.is_finite());
        let total = outcomes().map(|(_, &log)| 10f64.powf(log.into())).sum::<f64>().log10() as f32;
        let unigrams =
            memory::collect(outcomes().map(|(token, log)| Ngram::new(&[token], log - total, 0.0)))?;
        components.push((
            BackoffModel::from_ngrams(frequencies.len(), vec![unigrams])?,
            recipe.lexicon_weight,
        ));
        Ok(Self { components })
    }

    /// Sets the weights to those under which `sentences` are likeliest, and returns the perplexity.
    pub fn fit(&mut self, sentences: &[Vec<Token>], history_power: f32) -> Result<f64> {
        let order = self.components.iter().map(|component| component.0.order()).max().unwrap_or(1);
        // For each token and component: the probability of the history, raised, and of the token.
        let mut rows: Vec<Vec<[f64; 2]>> = Vec::new();
        for sentence in sentences {
            let tokens = [&[BEGIN], &sentence[..], &[END]].concat();
            for end in 2..=tokens.len() {
                let ngram = &tokens[end.saturating_sub(order)..end];
                let row = self.components.iter().map(|(model, _)| {
                    let chain = (1..ngram.len()).filter(|&end| ngram[end - 1] != BEGIN);
                    let history: f32 = chain.map(|end| model.log_prob(&ngram[..end])).sum();
                    [
                        10f64.powf(history.into()).powf(history_power.into()),
                        10f64.powf(model.log_prob(ngram).into()),
                    ]
                });
                memory::push(&mut rows, memory::collect(row)?)?;
            }
        }
        let mut weights =
            Vec::from_iter(self.components.iter().map(|component| f64::from(component.1)));
        let (last, mut log_likelihood) = (weights.len() - 1, 0.0);
        for _ in 0..FIT_ROUNDS {
            // Each weight moves by how much it explains over how much it was expected to.
            let (mut explained, mut expected) = (vec![1e-9; last + 1], vec![1e-9; last + 1]);
            let mut priors = vec![0.0; last + 1];
            log_likelihood = 0.0;
            for row in &rows {
                let known: f64 = (0..last).map(|k| weights[k] * row[k][0]).sum();
                let scale = weights[..last].iter().sum::<f64>() / known;
                for k in 0..=last {
                    priors[k] = if k == last || known == 0.0 {
                        weights[k]
                    } else {
                        weights[k] * row[k][0] * scale
                    };
                }
                let prior_total: f64 = priors.iter().sum();
                let total = (0..=last).map(|k| priors[k] * row[k][1]).sum::<f64>().max(1e-30);
                log_likelihood += (total / prior_total).ln();
                for k in 0..=last {
                    explained[k] += priors[k] * row[k][1] / total;
                    expected[k] += priors[k] / prior_total;
                }
            }
            (0..=last)
                .for_each(|k| weights[k] = (weights[k] * explained[k] / expected[k]).max(1e-4));
            let total: f64 = weights.iter().sum();
            weights.iter_mut().for_each(|weight| *weight /= total);
        }
        self.components
            .iter_mut()
            .zip(weights)
            .for_each(|(component, weight)| component.1 = weight as f32);
        Ok((-log_likelihood / rows.len().max(1) as f64).exp())
    }

    /// Interpolates, prunes and quantises.
    pub fn finish(
        self,
        frequencies: &[f32],
        recipe: &NgramRecipe,
        checkpoint: Checkpoint,
    ) -> Result<PackedModel> {
        let components =
            Vec::from_iter(self.components.iter().map(|(model, weight)| (model, *weight)));
        let mixed = mix(&components, recipe.history_power)?;
        drop(self);
        checkpoint()?;
        let pruned = prune(&mixed, recipe.max_ngrams, Some(frequencies))?;
        drop(mixed);
        checkpoint()?;
        PackedModel::pack(&pruned, Some(recipe.bits))
    }
}

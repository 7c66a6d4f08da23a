//! The search's second pass: the network's opinion of the shortlist, and then the n-grams' scores
//! for the words that are still promising. Each stage is done for all the words before the next,
//! so that their waits for memory overlap.

use super::PathScorer;
use super::language::Language;
use super::lattice::{Lattice, Word};
use super::shortlist::{Hypothesis, NETWORK_AGREEMENT};
use crate::crf::Dense;
use crate::crf::network::Shape;
use crate::lexicon::Entry;
use crate::ngram::Lane;

/// A hypothesis whose scores are not in the cache.
struct Pending {
    hypothesis: usize,
    from: u32,
    entry: Entry,
    shape: Shape,
    language: Language,
}

#[derive(Default)]
pub(super) struct Batch {
    pending: Vec<Pending>,
    estimates: Vec<f32>,
    lanes: Vec<Lane>,
}

impl Batch {
    /// Drops the model's words that the network leaves more than `margin` below the best, or below
    /// a `best` score that is known already. The scores of the rest go to the lattice's cache.
    pub fn narrow(
        &mut self,
        scorer: &PathScorer,
        lattice: &Lattice,
        hypotheses: &mut Vec<Hypothesis>,
        (best, margin): (f32, Option<f32>),
    ) {
        if scorer.network.is_none() || hypotheses.is_empty() {
            return;
        }
        self.add_network(scorer, lattice, hypotheses);
        if let Some(margin) = margin {
            let threshold = self.threshold(scorer, hypotheses, best, margin);
            self.pending.retain(|it| hypotheses[it.hypothesis].estimate >= threshold);
            hypotheses
                .retain(|it| it.estimate >= threshold || !matches!(it.step.word, Word::Entry(_)));
        }
        self.add_words(scorer);
        self.add_characters(scorer);
        for Pending { from, entry, language, .. } in &self.pending {
            lattice.language.set(lattice.states[*from as usize].language, *entry, *language);
        }
    }

    fn add_network(&mut self, scorer: &PathScorer, lattice: &Lattice, all: &mut [Hypothesis]) {
        let Some(network) = scorer.network else { return };
        let lexicon = scorer.lexicon();
        let refine = |hypothesis: &mut Hypothesis, fit: f32| {
            let expected = NETWORK_AGREEMENT * hypothesis.gain;
            hypothesis.estimate += scorer.weights[Dense::Network] * (fit - expected);
        };
        self.pending.clear();
        for (index, hypothesis) in all.iter_mut().enumerate() {
            let (Word::Entry(entry), from) = (hypothesis.step.word, hypothesis.from) else {
                continue;
            };
            let state = &lattice.states[from as usize];
            if let Some(known) = lattice.language.get(state.language, entry) {
                refine(hypothesis, known.fit);
                continue;
            }
            if lattice.expectations[from as usize].get().is_none() {
                network.prefetch_window(&state.memory.window);
            }
            let (shape, language) = (Shape::default(), Language::before(&state.memory));
            self.pending.push(Pending { hypothesis: index, from, entry, shape, language });
        }
        for Pending { entry, shape, .. } in &mut self.pending {
            *shape = scorer.shape(lexicon.token(*entry), lexicon.labels_of(*entry));
            network.prefetch_word(shape);
        }
        for Pending { hypothesis, from, shape, language, .. } in &mut self.pending {
            language.fit = scorer.fit(lattice, *from, shape);
            language.window.push(shape);
            refine(&mut all[*hypothesis], language.fit);
        }
    }

    /// What a word's estimate must reach. At most half of a full shortlist does.
    fn threshold(
        &mut self,
        scorer: &PathScorer,
        all: &[Hypothesis],
        best: f32,
        margin: f32,
    ) -> f32 {
        let words = all.iter().filter(|it| matches!(it.step.word, Word::Entry(_)));
        let threshold = words.clone().fold(best, |best, it| best.max(it.estimate)) - margin;
        self.estimates.clear();
        self.estimates.extend(words.map(|it| it.estimate).filter(|&it| it >= threshold));
        let limit = scorer.beam.shortlist.div_ceil(2).max(scorer.beam.states) as usize;
        if self.estimates.len() <= limit {
            return threshold;
        }
        *self.estimates.select_nth_unstable_by(limit - 1, |a, b| b.total_cmp(a)).1
    }

    fn add_words(&mut self, scorer: &PathScorer) {
        let Some(words) = &scorer.parts.words else { return };
        let lane = |it: &Pending| Lane::new(it.language.words, scorer.lexicon().token(it.entry));
        self.lanes.clear();
        self.lanes.extend(self.pending.iter().map(lane));
        words.advance_each(&mut self.lanes);
        for (Pending { language, .. }, lane) in self.pending.iter_mut().zip(&self.lanes) {
            (language.by_words, language.words) = (lane.log_prob, lane.history);
        }
    }

    /// All the first characters, then all the second, and so on.
    fn add_characters(&mut self, scorer: &PathScorer) {
        let Some(characters) = scorer.characters else { return };
        let lexicon = scorer.lexicon();
        let mut unfinished = &mut self.pending[..];
        for place in 0.. {
            self.lanes.clear();
            for index in 0..unfinished.len() {
                let Pending { entry, ref language, .. } = unfinished[index];
                if let Some(&label) = lexicon.labels_of(entry).get(place) {
                    let lane = Lane::new(language.characters, lexicon.labels().token(label));
                    unfinished.swap(self.lanes.len(), index);
                    self.lanes.push(lane);
                }
            }
            unfinished = &mut unfinished[..self.lanes.len()];
            if unfinished.is_empty() {
                break;
            }
            characters.advance_each(&mut self.lanes);
            for (Pending { language, .. }, lane) in unfinished.iter_mut().zip(&self.lanes) {
                language.by_characters += lane.log_prob;
                language.characters = lane.history;
            }
        }
    }
}

//! Reading the candidates, and how probable they are.

use super::Composer;
use crate::candidates::{Candidate, CandidateKind, Details, Origin, Query};
use crate::crf::Sink;
use crate::decoder::Glyph;
use crate::{Error, ErrorKind, Result};

impl Composer {
    /// The candidate at `index`, or `None` past the end. The first always covers all the keys that
    /// are not selected. The list stays as it is until the input, an option or the context changes.
    #[inline]
    pub fn candidate(&mut self, index: usize) -> Option<&Candidate> {
        self.convert();
        if index >= self.candidates.listed().len() && !self.search.lattice().keys().is_empty() {
            let (offset, options) = (self.selected_keys(), self.setting.options.list);
            let phrases = self.setting.phrases(&self.keys[offset..self.converted_end()]);
            let typed = &self.keys.as_bytes()[offset..self.converted_end()];
            let (narrowings, clock) = (&self.narrowings[..], self.clock.as_ref());
            let (scorer, search) = (self.setting.scorer(), &mut self.search);
            let rescored = self.second_pass.scores();
            let query = &mut Query {
                scorer,
                search,
                rescored,
                options,
                offset,
                typed,
                narrowings,
                clock,
                phrases,
            };
            self.candidates.extend_to(query, index.saturating_add(1));
        }
        self.candidates.listed().get(index)
    }

    pub(super) fn existing_candidate(&mut self, index: usize) -> Result<&Candidate> {
        let missing =
            || Error::new(ErrorKind::OutOfRange, format!("there is no candidate {index}"));
        self.candidate(index).ok_or_else(missing)
    }

    /// How the candidate at `index` reads the keys.
    pub fn details(&mut self, index: usize) -> Result<&Details> {
        self.existing_candidate(index)?;
        let (lexicon, lattice) = (self.setting.model.lexicon(), self.search.lattice());
        Ok(self.candidates.listed_mut()[index].details(lexicon, lattice))
    }

    /// The candidate's characters as the lattice knows them, once the marginals are ready.
    fn prepare_posteriors(&mut self, index: usize) -> Result<Vec<Glyph>> {
        let (mut glyphs, offset) = (self.details(index)?.words.concat(), self.selected_keys());
        for glyph in &mut glyphs {
            glyph.keys = glyph.keys.start - offset..glyph.keys.end - offset;
        }
        if !std::mem::replace(&mut self.has_marginals, true) {
            self.compute_marginals();
        }
        Ok(glyphs)
    }

    /// The posterior probability that the candidate's keys mean its text. It is 0 for a word so
    /// unlikely that the search dropped it. What the search doesn't score, such as an emoji or a
    /// date, has 1 in first place and 0 elsewhere.
    pub fn probability(&mut self, index: usize) -> Result<f64> {
        if self.existing_candidate(index)?.origin != Origin::Lattice {
            return Ok(f64::from(index == 0));
        }
        let glyphs = self.prepare_posteriors(index)?;
        let is_certain = index == 0 && self.candidates.listed()[0].kind() == CandidateKind::Keys;
        let Some(last) = glyphs.last().filter(|_| !is_certain) else { return Ok(1.0) };
        let text = Vec::from_iter(glyphs.iter().map(|glyph| glyph.character));
        let (scorer, lattice) = (self.setting.scorer(), self.search.lattice());
        Ok(self.marginals.of_beginning(&scorer, lattice, &text, last.keys.end))
    }

    /// The posterior probability of each character of the candidate.
    pub fn character_probabilities(&mut self, index: usize) -> Result<Vec<f64>> {
        let whole = self.probability(index)?;
        let glyphs = match self.candidates.listed()[index].origin {
            Origin::Lattice => self.prepare_posteriors(index)?,
            _ => return Ok(vec![whole; self.candidates.listed()[index].text().chars().count()]),
        };
        let (scorer, lattice) = (self.setting.scorer(), self.search.lattice());
        let found = self.marginals.of_glyphs(&scorer, lattice, &glyphs);
        // The whole text also counts paths that split the keys differently.
        let found = found.into_iter().map(|probability| probability.max(whole));
        let count = self.candidates.listed()[index].text().chars().count();
        Ok(found.chain(std::iter::repeat(whole)).take(count).collect())
    }

    /// Sends each feature of the whole conversion at `index` to `sink`.
    #[doc(hidden)]
    pub fn explain(&mut self, index: usize, sink: &mut impl Sink) -> Result<()> {
        if self.existing_candidate(index)?.kind() != CandidateKind::Sentence {
            return Err(Error::invalid("only a conversion of the whole input can be explained"));
        }
        let path = self.candidates.listed()[index].arcs();
        self.setting.scorer().path_features(self.search.lattice(), path, sink);
        Ok(())
    }
}

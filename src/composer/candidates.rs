//! The candidate list: whole conversions, then words for the beginning, each made when asked for.

use super::options::Options;
use super::{Composer, Setting, Text};
use crate::crf::Sink;
use crate::decoder::{
    Arc, Beginnings, Glyph, Marginals, PathScorer, Paths, Search, Step, is_separator,
};
use crate::lexicon::WordKey;
use crate::{Error, ErrorKind, Result};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// The keys as typed have no score of their own; they get the last sentence's, less this.
const RAW_PENALTY: f32 = 1.0;

/// One way to convert the keys that are not selected, or the first of them.
#[derive(Default)]
pub struct Candidate {
    text: Text,
    score: f32,
    keys: Range<usize>,
    origin: Origin,
    details: Option<Details>,
}

#[derive(Default)]
enum Origin {
    /// A range of the list's arcs.
    Sentence(Range<usize>),
    Word(Step),
    /// All the keys, as typed.
    #[default]
    Keys,
}

/// How a candidate reads the keys.
pub struct Details {
    /// Its full, corrected pinyin, with spaces between syllables.
    pub pinyin: Text,
    /// Whether it corrects a typing mistake.
    pub is_correction: bool,
    /// Its words, with Simplified characters. A key left as typed is a word of its own.
    pub words: Vec<Vec<Glyph>>,
}

impl Candidate {
    /// The text.
    pub fn text(&self) -> &Text {
        &self.text
    }

    /// The model's score, in log10 units. It compares only candidates for the same keys.
    pub fn score(&self) -> f32 {
        self.score
    }

    /// The keys that it consumes, as offsets in [`Composer::keys`].
    pub fn keys(&self) -> Range<usize> {
        self.keys.clone()
    }
}

#[derive(Default)]
pub(super) struct Candidates {
    /// The first `count` are current. The rest are kept for their memory.
    items: Vec<Candidate>,
    count: usize,
    texts: FxHashSet<WordKey>,
    arcs: Vec<Arc>,
    /// How many keys come before the lattice's.
    offset: usize,
    paths: Paths,
    sentences_left: u32,
    beginnings: Beginnings,
    has_beginnings: bool,
    marginals: Marginals,
    has_marginals: bool,
}

impl Candidates {
    pub fn start(
        &mut self,
        scorer: &PathScorer,
        search: &Search,
        options: &Options,
        offset: usize,
    ) {
        let margin;
        (self.sentences_left, margin) = options.sentences.limits();
        self.paths.start(scorer, search.lattice(), margin);
        (self.count, self.offset) = (0, offset);
        (self.has_beginnings, self.has_marginals) = (false, false);
        self.texts.clear();
        self.arcs.clear();
    }

    /// Makes candidates up to `index`, and tells whether there are that many.
    #[inline]
    fn reach(&mut self, setting: &Setting, search: &mut Search, index: usize) -> bool {
        if index >= self.count && !search.lattice().keys().is_empty() {
            let scorer = setting.scorer();
            while index >= self.count && self.produce(&scorer, search, &setting.options) {}
        }
        index < self.count
    }

    /// Tries one more candidate. Returns `false` once there are none left.
    fn produce(&mut self, scorer: &PathScorer, search: &mut Search, options: &Options) -> bool {
        if self.sentences_left > 0 {
            let first = self.arcs.len();
            if let Some(score) = self.paths.next(scorer, search.lattice(), &mut self.arcs) {
                let arcs = first..self.arcs.len();
                let origin = if arcs.is_empty() { Origin::Keys } else { Origin::Sentence(arcs) };
                self.sentences_left -= u32::from(self.add(scorer, search, options, origin, score));
                return true;
            }
            if self.count == 0 && self.paths.has_margin() {
                // The user hid every close conversion.
                self.paths.start(scorer, search.lattice(), f32::INFINITY);
                self.sentences_left = 1;
                return true;
            }
            self.sentences_left = 0;
            if self.count == 0 {
                self.add(scorer, search, options, Origin::Keys, 0.0);
            }
        }
        if !std::mem::replace(&mut self.has_beginnings, true) {
            let (lattice, best) = (search.lattice(), steps(&self.items[0].origin, &self.arcs));
            self.beginnings.start(lattice, best.clone());
            // Keys that are no clean pinyin may be meant as they are: a name, an English word.
            if best.into_iter().any(|step| lattice.is_strained(step)) {
                let score = self.items[self.count - 1].score - RAW_PENALTY;
                self.add(scorer, search, options, Origin::Keys, score);
                return true;
            }
        }
        let Some((step, score)) = self.beginnings.next(scorer, search) else { return false };
        self.add(scorer, search, options, Origin::Word(step), score);
        true
    }

    /// Adds a candidate, unless its text is listed already or hidden.
    fn add(
        &mut self,
        scorer: &PathScorer,
        search: &Search,
        options: &Options,
        origin: Origin,
        score: f32,
    ) -> bool {
        let (lattice, lexicon) = (search.lattice(), &scorer.parts.lexicon);
        let keys = lattice.keys();
        if self.items.len() == self.count {
            self.items.push(Candidate::default());
        }
        let candidate = &mut self.items[self.count];
        let last = steps(&origin, &self.arcs).next_back();
        let read = last.map_or(0, |step| lattice.keys_of(step).end);
        let end = match origin {
            Origin::Word(_) => {
                read + keys[read..].iter().take_while(|&&key| is_separator(key)).count()
            }
            _ => keys.len(),
        };
        candidate.text.rewrite(|text| {
            steps(&origin, &self.arcs).for_each(|step| lattice.push_text(lexicon, step, text));
            if last.is_none_or(|step| lattice.is_literal(step)) {
                text.extend(keys[read..end].iter().map(|&key| char::from(key)));
            }
        });
        let key = WordKey::of(candidate.text.chars());
        let is_hidden =
            last.is_some() && scorer.personal.is_some_and(|personal| personal.hides(key));
        if is_hidden || !self.texts.insert(key) {
            return false;
        }
        if options.is_traditional {
            candidate.text = options.show(&candidate.text);
            let shown = WordKey::of(candidate.text.chars());
            if shown != key && !self.texts.insert(shown) {
                return false;
            }
        }
        (candidate.score, candidate.keys) = (score, self.offset..self.offset + end);
        (candidate.origin, candidate.details) = (origin, None);
        self.count += 1;
        true
    }

    /// The steps of the first candidate.
    pub fn best_steps(&self) -> impl Iterator<Item = Step> {
        self.items[..self.count]
            .first()
            .into_iter()
            .flat_map(|best| steps(&best.origin, &self.arcs))
    }

    fn describe(&self, setting: &Setting, search: &Search, index: usize) -> Details {
        let candidate = &self.items[index];
        let (mut words, mut pinyin) = (Vec::new(), String::new());
        let mut after_syllable = false;
        for step in steps(&candidate.origin, &self.arcs) {
            let mut glyphs = Vec::new();
            search.lattice().push_glyphs(setting.model.lexicon(), step, &mut glyphs);
            for glyph in &mut glyphs {
                glyph.keys = glyph.keys.start + self.offset..glyph.keys.end + self.offset;
                if !pinyin.is_empty() && (after_syllable || glyph.syllable.is_some()) {
                    pinyin.push(' ');
                }
                after_syllable = glyph.syllable.is_some();
                match glyph.syllable {
                    Some(syllable) => pinyin.push_str(syllable.as_str()),
                    None => pinyin.push(glyph.character),
                }
            }
            words.push(glyphs);
        }
        if matches!(candidate.origin, Origin::Keys) {
            let typed = search.lattice().keys().iter().zip(self.offset..);
            let glyph = |(&key, at)| Glyph {
                character: char::from(key),
                syllable: None,
                keys: at..at + 1,
                is_corrected: false,
            };
            words.extend(typed.map(|key| vec![glyph(key)]));
            pinyin.push_str(&candidate.text);
        }
        let is_correction = words.iter().flatten().any(|glyph| glyph.is_corrected);
        Details { pinyin: pinyin.into(), is_correction, words }
    }
}

#[inline]
fn steps<'a>(
    origin: &Origin,
    arcs: &'a [Arc],
) -> impl DoubleEndedIterator<Item = Step> + Clone + use<'a> {
    let (arcs, word) = match origin {
        Origin::Sentence(range) => (&arcs[range.clone()], None),
        Origin::Word(step) => (&[][..], Some(*step)),
        Origin::Keys => (&[][..], None),
    };
    arcs.iter().map(|arc| arc.step).chain(word)
}

impl Composer {
    /// The candidate at `index`, or `None` past the end. The first always covers all the keys that
    /// are not selected. The list stays as it is until the input, an option or the context changes.
    #[inline]
    pub fn candidate(&mut self, index: usize) -> Option<&Candidate> {
        self.convert();
        let exists = self.candidates.reach(&self.setting, &mut self.search, index);
        exists.then(|| &self.candidates.items[index])
    }

    pub(super) fn existing_candidate(&mut self, index: usize) -> Result<&Candidate> {
        let missing =
            || Error::new(ErrorKind::OutOfRange, format!("there is no candidate {index}"));
        self.candidate(index).ok_or_else(missing)
    }

    /// How the candidate at `index` reads the keys.
    pub fn details(&mut self, index: usize) -> Result<&Details> {
        self.existing_candidate(index)?;
        let known = self.candidates.items[index].details.take();
        let details =
            known.unwrap_or_else(|| self.candidates.describe(&self.setting, &self.search, index));
        Ok(self.candidates.items[index].details.insert(details))
    }

    /// The candidate's characters as the lattice knows them, once the marginals are ready.
    fn prepare_posteriors(&mut self, index: usize) -> Result<Vec<Glyph>> {
        let mut glyphs = self.details(index)?.words.concat();
        let list = &mut self.candidates;
        for glyph in &mut glyphs {
            glyph.keys = glyph.keys.start - list.offset..glyph.keys.end - list.offset;
        }
        if !std::mem::replace(&mut list.has_marginals, true) {
            list.marginals.compute(&self.setting.scorer(), self.search.lattice());
        }
        Ok(glyphs)
    }

    /// The posterior probability that the candidate's keys mean its text. It is 0 for a word so
    /// unlikely that the search dropped it.
    pub fn probability(&mut self, index: usize) -> Result<f64> {
        let glyphs = self.prepare_posteriors(index)?;
        let is_certain = index == 0 && matches!(self.candidates.items[0].origin, Origin::Keys);
        let Some(last) = glyphs.last().filter(|_| !is_certain) else { return Ok(1.0) };
        let text = Vec::from_iter(glyphs.iter().map(|glyph| glyph.character));
        let (scorer, lattice) = (self.setting.scorer(), self.search.lattice());
        Ok(self.candidates.marginals.of_beginning(&scorer, lattice, &text, last.keys.end))
    }

    /// The posterior probability of each character of the candidate.
    pub fn character_probabilities(&mut self, index: usize) -> Result<Vec<f64>> {
        let (whole, glyphs) = (self.probability(index)?, self.prepare_posteriors(index)?);
        let (scorer, lattice) = (self.setting.scorer(), self.search.lattice());
        let found = self.candidates.marginals.of_glyphs(&scorer, lattice, &glyphs);
        // The whole text also counts paths that split the keys differently.
        let found = found.into_iter().map(|probability| probability.max(whole));
        let count = self.candidates.items[index].text.chars().count();
        Ok(found.chain(std::iter::repeat(whole)).take(count).collect())
    }

    /// Sends each feature of the whole conversion at `index` to `sink`.
    pub fn explain(&mut self, index: usize, sink: &mut impl Sink) -> Result<()> {
        self.existing_candidate(index)?;
        let Origin::Sentence(arcs) = &self.candidates.items[index].origin else {
            return Err(Error::invalid("only a conversion of the whole input can be explained"));
        };
        let path = &self.candidates.arcs[arcs.clone()];
        self.setting.scorer().path_features(self.search.lattice(), path, sink);
        Ok(())
    }
}

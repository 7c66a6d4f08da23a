//! The candidate list. Sources propose candidates, one rule merges them, and filters drop or change
//! them. Each is made only when it is asked for.

mod as_typed;
mod beginnings;
mod candidate;
mod english;
mod filters;
mod in_script;
mod other_forms;
mod phrases;
mod prediction;
mod sentences;
mod text;

pub use candidate::{Candidate, CandidateKind, Details};
pub(crate) use phrases::PhraseLookup;
pub(crate) use prediction::predict;
pub(crate) use sentences::SentenceCount;
pub use text::Text;

use crate::decoder::{PathScorer, Rescored, Search};
use crate::script::{Forms, Script};

/// The options that shape the list.
#[derive(Clone, Copy)]
pub(crate) struct ListOptions {
    pub sentences: SentenceCount,
    pub script: Script,
    pub english: bool,
    pub emoji: bool,
    pub dates: bool,
    pub numbers: bool,
    pub components: bool,
    pub phrases: bool,
    pub latin_spaces: bool,
}

impl Default for ListOptions {
    fn default() -> Self {
        Self {
            sentences: SentenceCount::default(),
            script: Script::default(),
            english: true,
            emoji: true,
            dates: true,
            numbers: true,
            components: true,
            phrases: true,
            latin_spaces: false,
        }
    }
}

/// What candidates are made from.
pub(crate) struct Query<'a> {
    pub scorer: PathScorer<'a>,
    pub search: &'a mut Search,
    /// The lattice's scores after a second pass.
    pub rescored: Option<&'a Rescored>,
    pub options: ListOptions,
    /// How many of the composer's keys come before the lattice's.
    pub offset: usize,
    pub phrases: Option<PhraseLookup<'a>>,
}

impl<'a> Query<'a> {
    /// The model's Traditional forms, if the user reads such.
    fn forms(&self) -> Option<&'a Forms> {
        self.scorer
            .parts
            .tables
            .forms
            .as_ref()
            .filter(|_| self.options.script != Script::Simplified)
    }
}

/// One kind of candidate.
trait Source: Send {
    /// Forgets the last input.
    fn restart(&mut self);

    /// Whether it is shown the phrases that head the list. For others, the best conversion does.
    fn counts_phrases(&self) -> bool {
        false
    }

    /// Fills `draft` with a candidate for the place after `listed`, or returns `false` to pass.
    /// If a filter drops it, the source is asked again.
    fn propose(&mut self, query: &mut Query, listed: &[Candidate], draft: &mut Candidate) -> bool;
}

/// What every candidate passes through, whatever its source.
trait Filter: Send {
    /// Forgets the last input.
    fn restart(&mut self) {}

    /// Whether the candidate is listed. It may be changed on the way.
    fn pass(&mut self, query: &Query, candidate: &mut Candidate) -> bool;
}

/// The rule of merging: each place goes to the first of these that proposes a candidate for it.
fn sources() -> Vec<Box<dyn Source>> {
    vec![
        Box::<phrases::Phrases>::default(),
        Box::<other_forms::OtherForms>::default(),
        Box::<sentences::Sentences>::default(),
        Box::<english::English>::default(),
        Box::<as_typed::AsTyped>::default(),
        Box::<beginnings::Beginnings>::default(),
        Box::new(phrases::Phrases::last()),
    ]
}

/// The candidates of one input.
pub(crate) struct Candidates {
    sources: Vec<Box<dyn Source>>,
    filters: Vec<Box<dyn Filter>>,
    /// The first `count` are current. The rest are kept for their memory.
    items: Vec<Candidate>,
    count: usize,
}

impl Default for Candidates {
    fn default() -> Self {
        Self { sources: sources(), filters: filters::all(), items: Vec::new(), count: 0 }
    }
}

impl Candidates {
    /// Empties the list, for a new lattice.
    pub fn restart(&mut self) {
        self.count = 0;
        self.sources.iter_mut().for_each(|source| source.restart());
        self.filters.iter_mut().for_each(|filter| filter.restart());
    }

    /// The candidates made so far.
    #[inline]
    pub fn listed(&self) -> &[Candidate] {
        &self.items[..self.count]
    }

    /// See [`listed`](Self::listed).
    pub fn listed_mut(&mut self) -> &mut [Candidate] {
        &mut self.items[..self.count]
    }

    /// Makes candidates until there are `count`, or no more.
    pub fn extend_to(&mut self, query: &mut Query, count: usize) {
        while self.count < count {
            if self.items.len() == self.count {
                self.items.push(Candidate::default());
            }
            let (listed, [draft, ..]) = self.items.split_at_mut(self.count) else { return };
            let phrases = listed.iter().take_while(|it| it.is_bare_phrase()).count();
            if !self.sources.iter_mut().any(|source| {
                let first = if source.counts_phrases() { 0 } else { phrases };
                source.propose(query, &listed[first..], draft)
            }) {
                return;
            }
            if self.filters.iter_mut().all(|filter| filter.pass(query, draft)) {
                self.count += 1;
            }
        }
    }
}

//! The candidate list. Sources propose candidates, one rule merges them, and filters drop or change
//! them. Each is made only when it is asked for.

mod as_typed;
mod beginnings;
mod best_path;
mod candidate;
mod clock;
mod component_names;
mod composed;
mod dates;
mod dynamic_phrases;
mod english;
mod filters;
mod in_script;
mod latin_beginning;
mod narrowed;
mod narrowing;
mod numbers;
mod numerals;
mod other_forms;
mod phrases;
mod prediction;
mod runners_up;
mod sentences;
mod symbols;
mod text;

pub(crate) use candidate::Origin;
pub use candidate::{Candidate, CandidateKind, Details};
pub use clock::{Clock, LocalTime};
pub(crate) use narrowing::{NARROWING_KEY, find_narrowings, may_narrow};
pub(crate) use numbers::typed_number;
pub(crate) use phrases::PhraseLookup;
pub(crate) use prediction::predict;
pub(crate) use sentences::SentenceCount;
pub use text::Text;

use crate::decoder::{PathScorer, Rescored, Search, past_separators};
use crate::lexicon::Components;
use crate::script::{Forms, Script};
use crate::spelling::Speller;
use std::ops::Range;

/// The usual size of a page. Sources that add to the words share out each page's places with them.
const PAGE: usize = 5;
const END_OF_FIRST_PAGE: usize = PAGE - 1;
/// A text that the search did not score gets the score of the candidate before it, less this.
const UNSCORED_PENALTY: f32 = 1.0;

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
    /// The lattice's keys as they were typed.
    pub typed: &'a [u8],
    /// Those of them that are a backtick and a component's name. The lattice has separators there.
    pub narrowings: &'a [Range<usize>],
    /// The host's, if it gave one.
    pub clock: Option<&'a Clock>,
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

    /// The model's components, unless they are switched off.
    fn components(&self) -> Option<&'a Components> {
        self.scorer.parts.tables.components.as_ref().filter(|_| self.options.components)
    }
}

/// The keys after the letter that begins a shortcut. In double pinyin, where `u` and `v` spell
/// syllables, that is its capital. The keypad and zhuyin have no letters.
fn after_prefix<'a>(letter: u8, keys: &'a [u8], speller: &Speller) -> Option<&'a [u8]> {
    match &speller.rules().layout {
        None => keys.strip_prefix(&[letter]),
        Some(layout) if layout.has_digits() => None,
        Some(_) => keys.strip_prefix(&[letter.to_ascii_uppercase()]),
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

    /// Like [`propose`](Self::propose), once every source has passed: for what was waiting for a
    /// later place than the list reaches.
    fn propose_last(&mut self, _query: &mut Query, _draft: &mut Candidate) -> bool {
        false
    }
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
        Box::<numbers::Numbers>::default(),
        Box::<composed::Composed>::default(),
        Box::<symbols::HabitualSymbol>::default(),
        Box::<other_forms::OtherForms>::default(),
        Box::<sentences::Sentences>::default(),
        Box::<english::English>::default(),
        Box::<runners_up::RunnersUp>::default(),
        Box::<as_typed::AsTyped>::default(),
        Box::<dates::Dates>::default(),
        Box::<symbols::Symbols>::default(),
        Box::<latin_beginning::LatinBeginning>::default(),
        Box::<beginnings::Beginnings>::default(),
    ]
}

/// The candidates of one input.
pub(crate) struct Candidates {
    sources: Vec<Box<dyn Source>>,
    /// In place of all the others, for an input with narrowings.
    narrowed: [Box<dyn Source>; 1],
    filters: Vec<Box<dyn Filter>>,
    /// The first `count` are current. The rest are kept for their memory.
    items: Vec<Candidate>,
    count: usize,
}

impl Default for Candidates {
    fn default() -> Self {
        let narrowed = [Box::<narrowed::Narrowed>::default() as Box<dyn Source>];
        Self { sources: sources(), narrowed, filters: filters::all(), items: Vec::new(), count: 0 }
    }
}

impl Candidates {
    /// Empties the list, for a new lattice.
    pub fn restart(&mut self) {
        self.count = 0;
        self.sources.iter_mut().chain(&mut self.narrowed).for_each(|source| source.restart());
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
        let sources =
            if query.narrowings.is_empty() { &mut self.sources[..] } else { &mut self.narrowed };
        while self.count < count {
            if self.items.len() == self.count {
                self.items.push(Candidate::default());
            }
            let (listed, [draft, ..]) = self.items.split_at_mut(self.count) else { return };
            let phrases = listed.iter().take_while(|it| it.is_bare_phrase()).count();
            let is_proposed = sources.iter_mut().any(|source| {
                let first = if phrases == 0 || source.counts_phrases() { 0 } else { phrases };
                source.propose(query, &listed[first..], draft)
            });
            if !is_proposed && !sources.iter_mut().any(|it| it.propose_last(query, draft)) {
                return;
            }
            draft.score_after(listed.last());
            if self.filters.iter_mut().all(|filter| filter.pass(query, draft)) {
                self.count += 1;
            }
        }
    }
}

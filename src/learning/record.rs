//! One remembered fact, how it fades, and what it is worth in the search.

use crate::spelling::Syllable;

/// Time is counted in eras of this many commits. Nothing finer is kept, since pairs with exact
/// times could be chained back into messages.
pub const COMMITS_PER_ERA: i64 = 32;
/// Counts halve in this many eras: 4,096 commits.
const HALF_LIFE: f32 = 128.0;
/// What a score loses in each era without use.
const FADE_PER_ERA: f32 = 0.5 / HALF_LIFE;

// Scores are floors under the model's own. They were set by replaying texts, as high as they can
// be without costing accuracy on unrelated text.
/// What each use and each pick add to the probability of a word that the model has.
const PER_USE: f32 = 1.5e-6;
const PER_PICK: f32 = 2.5e-5;
/// The score of a phrase that the model lacks: at first, what a habit adds, and at most.
const NEW_PHRASE: f32 = -6.2;
const HABIT_LIFT: f32 = 3.1;
const MAX_PHRASE: f32 = -3.3;

/// What a record is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key {
    /// A word or phrase that was committed.
    Learned { text: Box<str>, reading: Box<[Syllable]> },
    /// A word that was added or imported. It neither fades nor is evicted.
    Added { text: Box<str>, reading: Box<[Syllable]> },
    /// A word committed after `previous`, or, if that is empty, as the whole input.
    Pair { text: Box<str>, previous: Box<str> },
    /// A word that is never to be offered.
    Hidden { text: Box<str> },
}

impl Key {
    pub fn text(&self) -> &str {
        let (Self::Learned { text, .. }
        | Self::Added { text, .. }
        | Self::Pair { text, .. }
        | Self::Hidden { text }) = self;
        text
    }

    pub fn reading(&self) -> &[Syllable] {
        match self {
            Self::Learned { reading, .. } | Self::Added { reading, .. } => reading,
            Self::Pair { .. } | Self::Hidden { .. } => &[],
        }
    }
}

/// How much something was used, as of `era`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    /// Commits that held it.
    pub uses: f32,
    /// Those of them in which the user chose it over what was offered.
    pub picks: f32,
    /// A log10 frequency: the model's for a learned word or for a pair's previous word, an
    /// added word's own, or a whole input's after one pick.
    pub base: Option<f32>,
    pub era: i64,
}

impl Usage {
    /// The same usage, faded until `era`.
    pub fn at(self, era: i64) -> Self {
        let left = (-self.age(era) / HALF_LIFE).exp2();
        Self { uses: self.uses * left, picks: self.picks * left, era, ..self }
    }

    fn age(self, era: i64) -> f32 {
        era.saturating_sub(self.era).max(0) as f32
    }

    /// A correction says more than accepting what was offered.
    pub fn strength(self) -> f32 {
        self.uses + 2.0 * self.picks
    }

    /// Whether the numbers could have come from Yinzi.
    pub fn is_plausible(self) -> bool {
        let is_count = |count| (0.0..1e9).contains(&count);
        is_count(self.uses)
            && is_count(self.picks)
            && self.base.is_none_or(|base| (-99.0..=0.0).contains(&base))
            && self.era.unsigned_abs() < 1 << 32
    }

    /// Rises from 0 towards 1 with the uses after the first: what tells a habit from a slip.
    fn habit(self) -> f32 {
        let repeats = (self.uses - 1.0).max(0.0);
        repeats / (repeats + 0.25)
    }

    /// The word's log10 probability at least, in any context.
    fn word_score(self) -> f32 {
        let Some(base) = self.base else {
            let score = NEW_PHRASE + HABIT_LIFT * self.habit() + 0.6 * log(self.strength());
            return score.min(MAX_PHRASE);
        };
        // The second bound keeps a slip from making a very rare word an ordinary one.
        log(PER_USE * self.uses + PER_PICK * self.picks).min(base - 0.5 + self.strength())
    }

    /// The word's log10 probability after the previous one, whose frequency is the `base`. The more
    /// common that word is, the less one follower says.
    fn pair_score(self) -> f32 {
        let evidence = (self.uses - 0.5).max(0.1 * self.uses) + 8.0 * self.picks;
        let chances = 400.0 + 300_000.0 * self.base.map_or(0.0, |base| 10f32.powf(base));
        log(evidence / chances).min(-0.5)
    }

    /// The word's log10 probability as the whole input: its `base` after one pick, and
    /// ahead of the commonest words once it is a habit.
    fn alone_score(self) -> f32 {
        let once = self.base.unwrap_or(-3.0);
        once + (-0.4 - once) * self.habit() + 0.3 * log(self.strength() / 3.0).min(0.5)
    }
}

fn log(count: f32) -> f32 {
    count.max(1e-12).log10()
}

/// A key with its usage.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub key: Key,
    pub usage: Usage,
}

impl Record {
    /// The record's log10 score plus the [`fade`] of the present era. Every score fades at one
    /// rate, so ranks keep their order as time passes and nothing is sorted again.
    pub fn rank(&self) -> f32 {
        match &self.key {
            Key::Learned { .. } => self.usage.word_score() + fade(self.usage.era),
            Key::Pair { previous, .. } if previous.is_empty() => {
                self.usage.alone_score() + fade(self.usage.era)
            }
            Key::Pair { .. } => self.usage.pair_score() + fade(self.usage.era),
            Key::Added { .. } | Key::Hidden { .. } => self.usage.base.unwrap_or_default(),
        }
    }
}

/// What to take from a rank in `era` to get a score.
pub fn fade(era: i64) -> f32 {
    era as f32 * FADE_PER_ERA
}

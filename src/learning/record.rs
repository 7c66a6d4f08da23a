//! One remembered fact, how it fades, and what it is worth in the search.

use super::dictionary::{check_text, parse_spellings, spell};
use super::phrase::{PhraseKind, check_parts};
use crate::spelling::Syllable;
use std::borrow::Cow;

/// Time is counted in eras of this many commits. Nothing finer is kept, since words with exact
/// times could be grouped back into messages.
pub const COMMITS_PER_ERA: i64 = 32;
/// Counts halve in this many eras: 4,096 commits.
const HALF_LIFE: f32 = 128.0;
/// What a score loses in each era without use.
const FADE_PER_ERA: f32 = 0.5 / HALF_LIFE;

// The search takes the higher of the model's score and the learned one. These were set by replaying
// texts, as high as they can be without costing accuracy on unrelated text.
/// What each use and each pick add to the probability of a word that the model has.
const PER_USE: f32 = 1.5e-6;
const PER_PICK: f32 = 2.5e-5;
/// A single pick may be a slip or a passing need, so it counts this much less.
const FIRST_PICK_DISCOUNT: f32 = 0.8;
/// The score of a phrase that the model lacks: at first, what a habit adds, what ten times the use
/// adds, and at most.
const NEW_PHRASE: f32 = -6.2;
const HABIT_BONUS: f32 = 3.1;
const PHRASE_SLOPE: f32 = 0.6;
const MAX_PHRASE: f32 = -3.3;
/// The repeats that make half a habit.
const HALF_HABIT: f32 = 0.25;
/// What is taken from a count, as n-gram models do, since small counts overstate.
const DISCOUNT: f32 = 0.5;
/// How many uses of a pair one pick is worth.
const PAIR_PICK_WEIGHT: f32 = 8.0;
/// How often a pair's previous word is taken to have been typed: a fixed count, plus its share of
/// a text of so many words.
const PRIOR_COUNT: f32 = 400.0;
const PRIOR_TEXT_WORDS: f32 = 300_000.0;
const MAX_PAIR: f32 = -0.5;
/// The score, as the whole input, of a phrase that was put together once, and of a habit.
pub const NEW_PHRASE_ALONE: f32 = -3.0;
const HABIT_ALONE: f32 = -0.4;
/// How many uses one pick adds to a record's strength.
const PICK_WEIGHT: f32 = 2.0;

/// The kinds of record, numbered as stores keep them.
///
/// A new kind takes the next number, a variant of [`Key`] and a place in the snapshot. The store's
/// file needs no change, and earlier versions refuse a store that has a kind that they don't know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Learned = 0,
    Added = 1,
    Pair = 2,
    Hidden = 3,
    Form = 4,
    Phrase = 5,
    DynamicPhrase = 6,
    Pin = 7,
}

impl Kind {
    pub fn numbered(number: u8) -> Option<Self> {
        let words = [Self::Learned, Self::Added, Self::Pair, Self::Hidden, Self::Form];
        let mut all = words.into_iter().chain(PhraseKind::ALL.map(Self::of_phrase));
        all.find(|&kind| kind as u8 == number)
    }

    fn of_phrase(kind: PhraseKind) -> Self {
        match kind {
            PhraseKind::Plain => Self::Phrase,
            PhraseKind::Dynamic => Self::DynamicPhrase,
            PhraseKind::Pin => Self::Pin,
        }
    }
}

/// What a record is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// A word or phrase that was committed.
    Learned { text: Box<str>, reading: Box<[Syllable]> },
    /// A word that was added or imported. It neither fades nor is evicted.
    Added { text: Box<str>, reading: Box<[Syllable]> },
    /// A word committed after `previous`, or, if that is empty, as the whole input.
    Pair { text: Box<str>, previous: Box<str> },
    /// A word that is never to be offered.
    Hidden { text: Box<str> },
    /// A Simplified word that the user wants `shown` so in a Traditional script.
    Form { text: Box<str>, shown: Box<str> },
    /// A custom phrase or a pin. It neither fades nor is evicted.
    Phrase { text: Box<str>, code: Box<str>, kind: PhraseKind },
}

impl Key {
    /// Whether a record with this usage may be written or exported. A pair that was merely accepted
    /// once may not, since such pairs chain back into messages. It lasts as long as the process.
    pub fn is_kept(&self, usage: Usage) -> bool {
        usage.is_repeated() || usage.picks > 0.0 || self.neighbours().is_none()
    }

    /// The key that has this [`kind`](Self::kind), [`text`](Self::text) and
    /// [`detail`](Self::detail), if there can be one.
    pub fn from_parts(kind: Kind, text: &str, detail: &str) -> Option<Self> {
        if let Some(kind) = PhraseKind::ALL.into_iter().find(|&it| Kind::of_phrase(it) == kind) {
            check_parts(kind, text, detail).ok()?;
            return Some(Self::Phrase { text: text.into(), code: detail.into(), kind });
        }
        check_text(text).ok()?;
        let reading = || parse_spellings(detail, text).map(Vec::into_boxed_slice);
        let text = text.into();
        match kind {
            Kind::Learned => Some(Self::Learned { text, reading: reading()? }),
            Kind::Added => Some(Self::Added { text, reading: reading()? }),
            Kind::Pair => (detail.is_empty() || check_text(detail).is_ok())
                .then(|| Self::Pair { text, previous: detail.into() }),
            Kind::Hidden => Some(Self::Hidden { text }),
            Kind::Form => (check_text(detail).is_ok()
                && detail.chars().count() == text.chars().count())
            .then(|| Self::Form { text, shown: detail.into() }),
            Kind::Phrase | Kind::DynamicPhrase | Kind::Pin => None,
        }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Learned { .. } => Kind::Learned,
            Self::Added { .. } => Kind::Added,
            Self::Pair { .. } => Kind::Pair,
            Self::Hidden { .. } => Kind::Hidden,
            Self::Form { .. } => Kind::Form,
            Self::Phrase { kind, .. } => Kind::of_phrase(*kind),
        }
    }

    /// What tells keys of one kind and text apart: a reading, a previous word, a form or a code.
    pub fn detail(&self) -> Cow<'_, str> {
        match self {
            Self::Learned { reading, .. } | Self::Added { reading, .. } => spell(reading).into(),
            Self::Pair { previous: detail, .. }
            | Self::Form { shown: detail, .. }
            | Self::Phrase { code: detail, .. } => Cow::Borrowed(detail),
            Self::Hidden { .. } => Cow::Borrowed(""),
        }
    }

    /// The previous word and the word, if this is a pair of two.
    pub fn neighbours(&self) -> Option<(&str, &str)> {
        match self {
            Self::Pair { text, previous } if !previous.is_empty() => Some((previous, text)),
            _ => None,
        }
    }

    pub fn text(&self) -> &str {
        let (Self::Learned { text, .. }
        | Self::Added { text, .. }
        | Self::Pair { text, .. }
        | Self::Form { text, .. }
        | Self::Phrase { text, .. }
        | Self::Hidden { text }) = self;
        text
    }

    pub fn reading(&self) -> &[Syllable] {
        match self {
            Self::Learned { reading, .. } | Self::Added { reading, .. } => reading,
            Self::Pair { .. } | Self::Hidden { .. } | Self::Form { .. } | Self::Phrase { .. } => {
                &[]
            }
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

    /// The same worth, as more than one use some time ago.
    pub fn backdated(self) -> Self {
        let halvings = (1.0 / self.uses.max(f32::MIN_POSITIVE)).log2().max(0.0);
        let eras = (halvings * HALF_LIFE).ceil() + 1.0;
        let gain = (eras / HALF_LIFE).exp2();
        let uses = (self.uses * gain).max(1f32.next_up());
        Self { uses, picks: self.picks * gain, era: self.era - eras as i64, ..self }
    }

    fn age(self, era: i64) -> f32 {
        era.saturating_sub(self.era).max(0) as f32
    }

    /// A correction says more than accepting what was offered.
    pub fn strength(self) -> f32 {
        self.uses + PICK_WEIGHT * self.picks
    }

    /// Whether more than one use shows in it.
    pub fn is_repeated(self) -> bool {
        self.uses > 1.0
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
        repeats / (repeats + HALF_HABIT)
    }

    /// The word's log10 probability at least, in any context.
    fn word_score(self) -> f32 {
        let Some(base) = self.base else {
            let score =
                NEW_PHRASE + HABIT_BONUS * self.habit() + PHRASE_SLOPE * log(self.strength());
            return score.min(MAX_PHRASE);
        };
        let picks = (self.picks - FIRST_PICK_DISCOUNT).max(0.1 * self.picks);
        // The second bound keeps a slip from making a very rare word an ordinary one.
        log(PER_USE * self.uses + PER_PICK * picks).min(base - DISCOUNT + self.strength())
    }

    /// The word's log10 probability after the previous one, whose frequency is the `base`. The more
    /// common that word is, the less one follower says.
    fn pair_score(self) -> f32 {
        let evidence = (self.uses - DISCOUNT).max(0.1 * self.uses) + PAIR_PICK_WEIGHT * self.picks;
        let chances =
            PRIOR_COUNT + PRIOR_TEXT_WORDS * self.base.map_or(0.0, |base| 10f32.powf(base));
        log(evidence / chances).min(MAX_PAIR)
    }

    /// The word's log10 probability as the whole input: its `base` after one pick, and
    /// ahead of the commonest words once it is a habit.
    fn alone_score(self) -> f32 {
        let once = self.base.unwrap_or(NEW_PHRASE_ALONE);
        // Among habits, the one with more picks is a little ahead.
        let margin = 0.3 * log(self.strength() / (1.0 + PICK_WEIGHT)).min(0.5);
        once + (HABIT_ALONE - once) * self.habit() + margin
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
            Key::Added { .. } | Key::Hidden { .. } | Key::Form { .. } | Key::Phrase { .. } => {
                self.usage.base.unwrap_or_default()
            }
        }
    }
}

/// What to take from a rank in `era` to get a score.
pub fn fade(era: i64) -> f32 {
    era as f32 * FADE_PER_ERA
}

/// Whether one message could have been typed in both eras.
pub fn are_adjacent(era: i64, other: i64) -> bool {
    era.abs_diff(other) <= 1
}

//! The dense features: those that every path has a value for.

use crate::spelling::{Deviation, Extent};
use crate::{Error, Result};
use std::ops::{Index, IndexMut};

macro_rules! dense_features {
    ($($(#[$doc:meta])* $variant:ident $name:literal $weight:literal,)*) => {
        /// A dense feature. Model files store weights in this order, so new ones go last.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Dense { $($(#[$doc])* $variant,)* }

        impl Dense {
            /// Every feature.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            /// The feature's name in recipes and reports.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }
        }

        impl Default for Weights {
            /// Where fitting starts.
            fn default() -> Self {
                Self([$($weight),*])
            }
        }
    };
}

dense_features! {
    /// log10 P(word | the words before).
    WordNgram "word_ngram" 0.6,
    /// log10 P(character | the characters before).
    CharacterNgram "character_ngram" 0.45,
    /// log10 P(reading | word).
    Reading "reading" 1.0,
    /// log10 P(word).
    Frequency "frequency" 0.0,
    /// A word.
    Word "word" -0.2,
    /// A character.
    Character "character" 0.0,
    /// log10 P(the clause ends | the words before).
    WordEnd "word_end" 0.35,
    /// log10 P(the clause ends | the characters before).
    CharacterEnd "character_end" 0.15,
    /// With no left context, taking the input for the middle of a clause.
    Fragment "fragment" -0.2,
    /// A word repeated from the left context.
    Repeat "repeat" 0.0,
    /// A syllable that starts with a vowel, with no apostrophe before it.
    BareVowel "bare_vowel" -0.8,
    /// A syllable typed as its initial.
    Initial "initial" -0.4,
    /// The first such syllable: most people abbreviate often or never.
    FirstInitial "first_initial" -1.5,
    /// A last syllable of which only the initial is typed so far.
    LastInitial "last_initial" -1.0,
    /// A last syllable that is unfinished.
    Unfinished "unfinished" -1.0,
    /// A last syllable that is unfinished, though its keys spell another one.
    Longer "longer" -3.0,
    /// `r` for 儿.
    Erhua "erhua" -0.5,
    /// A syllable with no vowel.
    Interjection "interjection" -1.5,
    /// A small letter for a capital inside a word.
    Letter "letter" -1.0,
    /// A fuzzy match.
    Fuzzy "fuzzy" -1.0,
    /// A common misspelling.
    Misspelling "misspelling" -2.5,
    /// Two keys in the wrong order.
    Swap "swap" -3.2,
    /// A neighbouring key.
    Neighbour "neighbour" -4.0,
    /// A small letter that starts a run of letters left as typed.
    LatinStart "latin_start" -5.0,
    /// A small letter left as typed.
    LatinKey "latin_key" -1.5,
    /// log10 of how much likelier the network finds a word in its place than anywhere.
    Network "network" 0.4,
    /// A capital that starts a run of letters left as typed.
    Capital "capital" -2.0,
    /// A name that is put together from a surname and a given name.
    Name "name" 0.0,
    /// The two ends again, as far as the input is short: a word or two is often no whole clause.
    ShortEnd "short_end" 0.0,
    /// A tone that is given, and is not the word's.
    Tone "tone" -5.0,
    /// Sounds confused that are no fuzzy pair of the user's.
    Accent "accent" -3.1,
    /// A key typed twice.
    Doubled "doubled" -3.0,
    /// A key left out.
    Dropped "dropped" -3.05,
    /// A correction of a short input that is sound as it stands.
    NeedlessCorrection "needless_correction" -3.5,
    /// An English word typed in small letters.
    English "english" -1.65,
    /// log10 P(an English word | that one comes).
    EnglishFrequency "english_frequency" 0.9,
    /// log10 of how much likelier a character is after these letters than after any: 纸 after A4.
    Compound "compound" 0.9,
}

impl Dense {
    /// The feature of this name.
    pub fn named(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|feature| feature.name() == name).ok_or_else(|| {
            let valid = Self::ALL.map(Self::name).join(", ");
            Error::invalid(format!("unknown dense feature {name}; the features are {valid}"))
        })
    }

    pub(crate) fn of_extent(extent: Extent) -> Option<Self> {
        match extent {
            Extent::Whole => None,
            Extent::Initial => Some(Self::Initial),
            Extent::Unfinished => Some(Self::Unfinished),
            Extent::Longer => Some(Self::Longer),
        }
    }

    pub(crate) fn of_deviation(deviation: Deviation) -> Option<Self> {
        match deviation {
            Deviation::None | Deviation::SwapIn => None,
            Deviation::Erhua => Some(Self::Erhua),
            Deviation::Interjection => Some(Self::Interjection),
            Deviation::Letter => Some(Self::Letter),
            Deviation::Fuzzy => Some(Self::Fuzzy),
            Deviation::Misspelling => Some(Self::Misspelling),
            Deviation::Accent => Some(Self::Accent),
            Deviation::Doubled => Some(Self::Doubled),
            Deviation::Dropped => Some(Self::Dropped),
            Deviation::Swap | Deviation::SwapOut => Some(Self::Swap),
            Deviation::Neighbour => Some(Self::Neighbour),
        }
    }
}

/// A number for each dense feature.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weights(pub [f32; Dense::ALL.len()]);

impl Weights {
    /// All zeros.
    pub const ZERO: Self = Self([0.0; Dense::ALL.len()]);

    /// The weights that a file stores. A feature that is newer than the file has its default.
    pub(crate) fn read(stored: &[f32]) -> Self {
        let Self(defaults) = Self::default();
        Self(std::array::from_fn(|feature| *stored.get(feature).unwrap_or(&defaults[feature])))
    }

    /// How much a word's log probability is worth over all the language features, for estimates.
    /// It is never 0, so that frequency breaks ties in a model that has no n-gram.
    pub(crate) fn language(&self) -> f32 {
        (self[Dense::WordNgram] + self[Dense::CharacterNgram] + self[Dense::Frequency]).max(0.01)
    }
}

impl Index<Dense> for Weights {
    type Output = f32;

    #[inline]
    fn index(&self, feature: Dense) -> &f32 {
        &self.0[feature as usize]
    }
}

impl IndexMut<Dense> for Weights {
    fn index_mut(&mut self, feature: Dense) -> &mut f32 {
        &mut self.0[feature as usize]
    }
}

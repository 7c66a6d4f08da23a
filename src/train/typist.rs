//! Simulated typing, for fitting the spelling features and for measuring them.

use crate::spelling::{Fuzzy, Syllable, misspellings, neighbours};
use crate::{Error, Result};
use fastrand::Rng;

/// How someone types a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Every syllable in full.
    Full,
    /// Three syllables in ten cut to their first letter.
    Mixed,
    /// Only first letters.
    Initials,
    /// In full, with one slip: a neighbouring key, two keys swapped, a key doubled or dropped, or
    /// a common misspelling.
    Slip,
    /// In full, but still in the middle of the last syllable.
    Unfinished,
    /// In full, confusing the fuzzy pairs one time in five.
    Fuzzy,
}

const STYLES: [(&str, Style); 6] = [
    ("full", Style::Full),
    ("mixed", Style::Mixed),
    ("initials", Style::Initials),
    ("slip", Style::Slip),
    ("unfinished", Style::Unfinished),
    ("fuzzy", Style::Fuzzy),
];

impl std::str::FromStr for Style {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = STYLES.iter().find(|style| style.0.eq_ignore_ascii_case(name));
        let valid = || format!("the styles are: {}", STYLES.map(|style| style.0).join(", "));
        found.map(|style| style.1).ok_or_else(|| Error::invalid(valid()))
    }
}

/// Someone who types in one style.
pub struct Typist {
    /// How they type.
    pub style: Style,
    /// Whether they put an apostrophe before a syllable that starts with a vowel.
    pub uses_apostrophes: bool,
    /// The source of their choices.
    pub rng: Rng,
}

/// The keys for a reading, with apostrophes before vowels. The same seed gives the same keys.
pub fn type_reading(reading: &[Syllable], style: Style, seed: u64) -> String {
    let mut typist = Typist { style, uses_apostrophes: true, rng: Rng::with_seed(seed) };
    let spellings = Vec::from_iter(reading.iter().map(|&syllable| Stroke::Syllable(syllable)));
    typist.type_strokes(&spellings).0.into_iter().map(char::from).collect()
}

/// What is typed for one character.
#[derive(Clone, Copy)]
pub(super) enum Stroke {
    Syllable(Syllable),
    /// Keys that no style changes.
    Key(u8),
}

impl Typist {
    /// The keys, and where each stroke's keys end.
    pub(super) fn type_strokes(&mut self, strokes: &[Stroke]) -> (Vec<u8>, Vec<u16>) {
        let mut spellings = Vec::from_iter(strokes.iter().map(|&stroke| self.spell(stroke)));
        let is_syllable =
            |at: &usize| matches!(strokes[*at], Stroke::Syllable(s) if !s.is_letter());
        let syllables = Vec::from_iter((0..strokes.len()).filter(is_syllable));
        let starts_with_vowel =
            Vec::from_iter(spellings.iter().map(|keys| b"aeo".contains(&keys[0])));
        if self.style == Style::Unfinished
            && let Some(last) = spellings.last_mut().filter(|last| last.len() > 1)
        {
            last.truncate(self.rng.usize(1..last.len()));
        }
        if self.style == Style::Slip && !syllables.is_empty() {
            let follows = |at: usize| syllables.contains(&(at + 1)) && !starts_with_vowel[at + 1];
            while !self.slip(&mut spellings, &syllables, follows) {}
        }
        let (mut keys, mut ends) = (Vec::new(), Vec::new());
        for (at, spelling) in spellings.iter().enumerate() {
            if self.uses_apostrophes && at > 0 && starts_with_vowel[at] && is_syllable(&at) {
                keys.push(b'\'');
            }
            keys.extend(spelling);
            ends.push(keys.len() as u16);
        }
        (keys, ends)
    }

    fn spell(&mut self, stroke: Stroke) -> Vec<u8> {
        let syllable = match stroke {
            Stroke::Key(key) => return vec![key],
            Stroke::Syllable(syllable) => syllable,
        };
        let keys = syllable.as_str().as_bytes();
        match self.style {
            Style::Initials => keys[..1].to_vec(),
            Style::Mixed if self.rng.f32() < 0.3 => keys[..1].to_vec(),
            Style::Fuzzy => {
                let (initial, rhyme) = syllable.split();
                let mut confuse = |part| match self.rng.f32() < 0.2 {
                    true => Fuzzy::ALL.confusions(part).last().unwrap_or(part),
                    false => part,
                };
                [confuse(initial), confuse(rhyme)].concat().into_bytes()
            }
            _ => keys.to_vec(),
        }
    }

    /// Tries one slip at a random key, and tells whether it changed anything.
    fn slip(
        &mut self,
        spellings: &mut [Vec<u8>],
        syllables: &[usize],
        follows: impl Fn(usize) -> bool,
    ) -> bool {
        let places =
            syllables.iter().flat_map(|&at| (0..spellings[at].len()).map(move |key| (at, key)));
        let Some((at, key)) = self.rng.choice(Vec::from_iter(places)) else { return true };
        let next_key = follows(at).then(|| spellings[at + 1][0]);
        let keys = &mut spellings[at];
        match self.rng.u8(..10) {
            0..3 => {
                let wrong = self.rng.choice(Vec::from_iter(neighbours(keys[key])));
                wrong.map(|wrong| keys[key] = wrong).is_some()
            }
            3..5 if key + 1 < keys.len() => {
                keys.swap(key, key + 1);
                true
            }
            3..5 if next_key.is_some_and(|next| next != keys[key]) => {
                let early = spellings[at + 1].remove(0);
                spellings[at].insert(key, early);
                true
            }
            3..5 => false,
            5..7 => {
                keys.insert(key, keys[key]);
                true
            }
            7..9 => (keys.len() > 1).then(|| keys.remove(key)).is_some(),
            _ => {
                let wrong = Vec::from_iter(misspellings(&String::from_utf8_lossy(keys)));
                self.rng.choice(wrong).map(|wrong| *keys = wrong.into_bytes()).is_some()
            }
        }
    }
}

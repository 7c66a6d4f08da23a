//! What the search is given under the keypad and zhuyin, whose keys do more than spell.

use super::Composer;
use crate::crf::{Beam, Dense};
use crate::decoder::{PathScorer, is_separator};
use crate::lexicon::GivenTone;
use crate::spelling::{Extent, Layout, MAX_SYLLABLE_KEYS, Spelling, Tone, pack_keys, zhuyin};
use std::ops::Range;

/// How the search differs for a keyboard.
struct Keyboard {
    /// The least that it keeps.
    beam: Beam,
    /// What is added to the model's weights, which were fitted on letters. On these keyboards, far
    /// more of the keys that could be part of a syllable are also a whole one.
    weights: &'static [(Dense, f32)],
    /// The tone that a key gives, if the keyboard has tones.
    tone: Option<fn(u8) -> Option<Tone>>,
}

const KEYPAD: Keyboard = Keyboard {
    // Digits have several times as many readings as letters.
    beam: Beam { states: 16, shortlist: 40, readings: 48, margin: 3.5, reading_margin: 4.5 },
    weights: &[(Dense::Initial, -0.25), (Dense::Unfinished, -1.0), (Dense::Interjection, -1.0)],
    tone: None,
};
const ZHUYIN: Keyboard = Keyboard {
    // Zhuyin has fewer keys and no slips to try, which leaves time for more paths.
    beam: Beam { states: 24, shortlist: 64, readings: 32, margin: 5.0, reading_margin: 5.0 },
    weights: &[
        (Dense::FirstInitial, -0.5),
        (Dense::LastInitial, -2.5),
        (Dense::Longer, -1.0),
        (Dense::Interjection, -1.5),
    ],
    tone: Some(|key| Some(zhuyin::tone(key)?.0)),
};

impl Keyboard {
    /// `None` for full and double pinyin, which the model is made for.
    #[inline]
    fn of(layout: Option<&Layout>) -> Option<&'static Self> {
        match layout? {
            Layout::Keypad => Some(&KEYPAD),
            Layout::Zhuyin => Some(&ZHUYIN),
            Layout::Double(_) => None,
        }
    }
}

/// Any of their keys can be read somehow, so none is left as typed while there is a word for it.
const UNREAD_KEY: f32 = -10.0;

/// The keys being converted, as the search takes them. Each stands where it was typed.
#[derive(Default)]
pub(super) struct SearchInput {
    /// With an apostrophe for a key that ends a syllable, and letters for a fixed syllable.
    pub keys: Vec<u8>,
    /// A tone is on the last key of its syllable. Empty if the keyboard has none.
    tones: Vec<Option<GivenTone>>,
    fixed: Vec<Range<usize>>,
}

impl SearchInput {
    /// Sets a scorer up for these keys, and for its layout.
    #[inline]
    pub fn guide<'a>(&'a self, scorer: &mut PathScorer<'a>) {
        let Some(keyboard) = Keyboard::of(scorer.speller.rules().layout.as_ref()) else { return };
        (scorer.tones, scorer.fixed) = (&self.tones, &self.fixed);
        scorer.beam = scorer.beam.at_least(keyboard.beam);
        keyboard.weights.iter().for_each(|&(feature, change)| scorer.weights[feature] += change);
        scorer.weights[Dense::LatinKey] = UNREAD_KEY;
    }
}

impl Composer {
    /// Whether the layout is the keypad or zhuyin.
    pub(crate) fn spells_with_digits(&self) -> bool {
        self.layout().is_some_and(Layout::has_digits)
    }

    /// Whether the key at `offset` is a tone or a split, after a syllable.
    pub(crate) fn ends_syllable(&self, offset: usize) -> bool {
        let Some(layout) = self.layout().filter(|layout| layout.has_digits()) else { return false };
        let Some(keys) = self.keys.as_bytes().get(..=offset) else { return false };
        let is_ending = |key: u8| layout.ends_syllable(key) || is_separator(key);
        let mut before = keys.iter().rev().skip_while(|&&key| is_ending(key));
        is_ending(keys[offset]) && before.next().is_some_and(|&key| self.spells(key))
    }

    /// Whether `keys` are all of one syllable, and no hum.
    pub(crate) fn is_whole_syllable(&self, keys: &[u8]) -> bool {
        let is_whole = |it: &Spelling| it.extent == Extent::Whole && it.syllables.first.has_vowel();
        let meanings = || self.setting.options.speller.meanings(pack_keys(keys));
        keys.len() <= MAX_SYLLABLE_KEYS && meanings().iter().any(is_whole)
    }

    fn spells(&self, key: u8) -> bool {
        self.setting.options.speller.takes(key)
    }

    /// [`takes_key`](Self::takes_key) under the keypad and zhuyin.
    pub(super) fn keyboard_takes(&self, layout: &Layout, key: u8) -> bool {
        let last = self.keys.as_bytes()[self.selected_keys()..self.cursor].last();
        let follows_spelling = last.is_some_and(|&last| self.spells(last));
        match layout.ends_syllable(key) {
            false if key != b'\'' => layout.uses(key),
            _ if is_separator(key) => follows_spelling,
            _ => last.is_some(),
        }
    }

    /// Makes the search's input that of the keys in `span`.
    pub(super) fn renew_input(&mut self, span: Range<usize>) {
        let mut input = std::mem::take(&mut self.setting.input);
        self.keys.as_bytes()[span.clone()].clone_into(&mut input.keys);
        self.syllables.forget_list();
        if let Some(keyboard) = Keyboard::of(self.layout()) {
            let known = std::mem::take(&mut input.tones);
            self.mark_endings(keyboard, span.start, &mut input);
            // A tone comes after its syllable, which was scored without it.
            if let Some(changed) = known.iter().zip(&input.tones).position(|(a, b)| a != b) {
                self.search.forget_from(changed);
            }
            input.fixed.clear();
            for (keys, letters) in self.fixed_syllables() {
                if span.start <= keys.start && keys.end <= span.end {
                    let keys = keys.start - span.start..keys.end - span.start;
                    input.keys[keys.clone()].copy_from_slice(letters.as_bytes());
                    input.fixed.push(keys);
                }
            }
        }
        self.setting.input = input;
    }

    /// Makes a separator of each key that ends a syllable, and notes the tone that it gives.
    fn mark_endings(&self, keyboard: &Keyboard, offset: usize, input: &mut SearchInput) {
        let SearchInput { keys, tones, .. } = input;
        tones.resize(if keyboard.tone.is_some() { keys.len() } else { 0 }, None);
        let mut last_spelling = None;
        for (at, key) in keys.iter_mut().enumerate() {
            if !self.ends_syllable(offset + at) {
                last_spelling = Some(at);
                continue;
            }
            let slot = last_spelling.and_then(|last| tones.get_mut(last));
            if let Some((slot, tone)) = slot.zip(keyboard.tone.and_then(|tone| tone(*key))) {
                // People type a word's own tones, not those that they say in a phrase.
                slot.get_or_insert(GivenTone { tone, precedes_third: false });
            }
            *key = b'\'';
        }
    }
}

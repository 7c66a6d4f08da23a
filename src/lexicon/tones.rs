//! The tones of characters and words. Readings are toneless, so these are kept apart from them.

use super::{Lexicon, PieceKind, Segmenter, WordKey};
use crate::Result;
use crate::file::{Array, Container, ContainerWriter};
use crate::spelling::{Syllable, Tone, ToneStyle};

/// A character's row: its code, the syllable, how rare the tone is for both, and the tone.
const SYLLABLE_BITS: u32 = 9;
const RARITY_BITS: u32 = 2;
const TONE_BITS: u32 = 3;
/// A word's row: a hash of its characters and syllables, then the tones of its first so many.
const WORD_TONES: usize = 8;
const WORD_TONE_BITS: u32 = WORD_TONES as u32 * TONE_BITS;

/// How far a tone that is given is from a word's own, where 1 is plainly wrong.
const SANDHI: f32 = 0.1;
/// For a lone character's other tones, by their rarity.
const OTHER_USE_OF_CHARACTER: [f32; 1 << RARITY_BITS] = [0.0, 0.1, 0.4, 0.6];
const STRESS: f32 = 0.3;
const OTHER_TONE_OF_CHARACTER: f32 = 0.6;

/// A character and its syllable.
pub type Spoken = (char, Syllable);

/// A tone that was written with some keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GivenTone {
    /// The tone.
    pub tone: Tone,
    /// Whether a third tone follows, before which a third sounds like a second.
    pub precedes_third: bool,
}

/// A model's table of tones.
#[derive(Clone, Default)]
pub struct Tones {
    /// Sorted rows.
    characters: Array<u32>,
    /// Sorted rows, for the words whose tones don't follow from their characters and shorter words.
    words: Array<u64>,
}

fn character_key((character, syllable): Spoken) -> u32 {
    u32::from(character) << SYLLABLE_BITS | syllable.id() as u32
}

fn word_key(word: &[Spoken]) -> u64 {
    let syllables = word.iter().filter_map(|spoken| char::from_u32(spoken.1.id() as u32));
    WordKey::of(word.iter().map(|spoken| spoken.0).chain(syllables)).bits() >> WORD_TONE_BITS
}

fn tone_in(bits: u64) -> Option<Tone> {
    Tone::new((bits % (1 << TONE_BITS)) as u8)
}

/// The tones of 一 and 不 depend on what follows them.
fn shifts_tone(spoken: Spoken) -> bool {
    matches!(spoken.0, '一' | '不')
}

impl Tones {
    /// A table of each character's tones with their weights, commonest first, and of the tones of `words`.
    pub fn new(
        characters: impl IntoIterator<Item = (Spoken, Vec<(Tone, f32)>)>,
        words: &[(Vec<Spoken>, Vec<Tone>)],
    ) -> Self {
        let mut rows = Vec::new();
        for (spoken, tones) in characters {
            // 0 for the commonest, and then 1 more for each tenth of its weight.
            let rarity = |weight: f32| {
                1 + ((tones[0].1 / weight).log10().max(0.0) as u32).min((1 << RARITY_BITS) - 2)
            };
            let ranked = tones
                .iter()
                .enumerate()
                .map(|(rank, &(tone, weight))| (if rank == 0 { 0 } else { rarity(weight) }, tone));
            rows.extend(ranked.map(|(rarity, tone)| {
                (character_key(spoken) << RARITY_BITS | rarity) << TONE_BITS
                    | u32::from(tone.number())
            }));
        }
        rows.sort_unstable();
        let mut table = Self { characters: rows.into(), words: Array::default() };
        // Words of two characters come first, since longer ones follow from them.
        for are_pairs in [true, false] {
            let mut rows = table.words.to_vec();
            for (word, tones) in words.iter().filter(|word| (word.0.len() == 2) == are_pairs) {
                let derived = table.of_word(word);
                let pairs = word.iter().zip(tones).zip(&derived);
                let tones = pairs.map(
                    |((&spoken, &tone), &derived)| {
                        if shifts_tone(spoken) { derived } else { Some(tone) }
                    },
                );
                if tones.clone().ne(derived.iter().copied()) {
                    let packed = (0..WORD_TONES as u32).zip(tones).map(|(at, tone)| {
                        u64::from(tone.map_or(0, Tone::number)) << (at * TONE_BITS)
                    });
                    rows.push(word_key(word) << WORD_TONE_BITS | packed.sum::<u64>());
                }
            }
            rows.sort_unstable();
            table.words = rows.into();
        }
        table
    }

    /// Adds the table to a model's file.
    pub fn write(&self, writer: &mut ContainerWriter) {
        writer.add("tones.characters", &self.characters);
        writer.add("tones.words", &self.words);
    }

    /// Uses a model's table in place, if it has one. Any contents are safe to use.
    pub fn read(file: &Container) -> Result<Option<Self>> {
        let read = || {
            Ok(Self {
                characters: file.array("tones.characters")?,
                words: file.array("tones.words")?,
            })
        };
        file.has("tones.characters").then(read).transpose()
    }

    /// The tones that a character can have with this syllable, commonest first, with their rarities.
    fn of_character(&self, spoken: Spoken) -> impl Iterator<Item = (Tone, usize)> {
        let (key, key_of) = (character_key(spoken), |row: &u32| row >> (RARITY_BITS + TONE_BITS));
        let rest = &self.characters[self.characters.partition_point(|row| key_of(row) < key)..];
        rest.iter().take_while(move |row| key_of(row) == key).filter_map(|&row| {
            Some((tone_in(row.into())?, (row >> TONE_BITS) as usize % (1 << RARITY_BITS)))
        })
    }

    /// Each character's tone in a word, as a dictionary gives it.
    pub fn of_word(&self, word: &[Spoken]) -> Vec<Option<Tone>> {
        let mut tones =
            Vec::from_iter(word.iter().map(|&spoken| Some(self.of_character(spoken).next()?.0)));
        let parts = word.windows(2).enumerate().chain((word.len() > 2).then_some((0, word)));
        for (start, part) in parts {
            if let Ok(found) =
                self.words.binary_search_by_key(&word_key(part), |row| row >> WORD_TONE_BITS)
            {
                for at in 0..part.len().min(WORD_TONES) {
                    tones[start + at] = tone_in(self.words[found] >> (at as u32 * TONE_BITS));
                }
            }
        }
        tones
    }

    /// How many of the tones `given` for a word's characters are wrong. Some count only in part.
    pub fn mismatch(&self, word: &[Spoken], given: impl Iterator<Item = Option<GivenTone>>) -> f32 {
        let distance = |spoken, own: Tone, GivenTone { tone, precedes_third }| {
            let rarity =
                self.of_character(spoken).find(|other| other.0 == tone).map(|found| found.1);
            let is_possible = rarity.is_some();
            match (own, tone) {
                _ if own == tone || (shifts_tone(spoken) && tone != Tone::THIRD) => 0.0,
                (Tone::THIRD, Tone::SECOND) if precedes_third => SANDHI,
                _ if let (Some(rarity), [_]) = (rarity, word) => OTHER_USE_OF_CHARACTER[rarity],
                (Tone::NEUTRAL, _) if is_possible => SANDHI,
                (_, Tone::NEUTRAL) => STRESS,
                _ if is_possible => OTHER_TONE_OF_CHARACTER,
                _ => 1.0,
            }
        };
        let places = word.iter().zip(self.of_word(word)).zip(given);
        let distances = places.filter_map(|((&spoken, own), given)| {
            given.map(|given| own.map_or(STRESS, |own| distance(spoken, own, given)))
        });
        distances.sum()
    }

    /// The pinyin of `text`, with spaces between syllables. What has no reading stays as it is.
    pub fn pinyin(&self, lexicon: &Lexicon, text: &str, style: ToneStyle) -> String {
        let simplified = crate::script::to_simplified(text);
        let mut originals = text.chars();
        let (mut pinyin, mut after_syllable) = (String::new(), false);
        for piece in Segmenter::new(lexicon).split(&simplified) {
            let word = match piece.kind {
                PieceKind::Word(entry) => {
                    Vec::from_iter(lexicon.text(entry).zip(lexicon.reading(entry)))
                }
                _ => Vec::new(),
            };
            let mut spoken = word.iter().zip(self.of_word(&word));
            for (_, original) in simplified[piece.bytes.clone()].chars().zip(&mut originals) {
                let syllable = spoken.next().filter(|((_, syllable), _)| !syllable.is_letter());
                let needs_space = match syllable {
                    Some(_) => pinyin.ends_with(char::is_alphanumeric) || after_syllable,
                    None => after_syllable && original.is_alphanumeric(),
                };
                pinyin.extend(needs_space.then_some(' '));
                after_syllable = syllable.is_some();
                match syllable {
                    Some((&(_, syllable), tone)) => pinyin += &style.write(syllable, tone),
                    None => pinyin.push(original),
                }
            }
        }
        pinyin
    }
}

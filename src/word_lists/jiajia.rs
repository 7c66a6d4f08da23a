//! Pinyin Jiajia's words, with a syllable after each character or after some: 冷血xue动物.

use super::readings::{OrReason, Readings, with_standard_dots};
use crate::lexicon::{NAME_DOT, is_han, spoken_chars};
use crate::spelling::{Syllable, parse_reading};

pub struct Annotated {
    pub word: String,
    /// What the file gives for each character that has a syllable.
    syllables: Vec<Option<Syllable>>,
}

impl Annotated {
    /// `None` unless `text` has letters, and each run of them is a syllable after a character.
    pub fn parse(text: &str) -> Option<Self> {
        if !text.contains(|it: char| it.is_ascii_lowercase()) {
            return None;
        }
        let mut text = &*with_standard_dots(text);
        let (mut word, mut syllables) = (String::new(), Vec::new());
        let is_written = |it: char| is_han(it) || it == NAME_DOT;
        while let Some(character) = text.chars().next() {
            let rest = text.strip_prefix(is_written)?;
            let letters;
            (letters, text) = rest.split_at(rest.find(is_written).unwrap_or(rest.len()));
            word.push(character);
            match (character, letters) {
                (NAME_DOT, "") => {}
                (NAME_DOT, _) => return None,
                (_, "") => syllables.push(None),
                _ => {
                    let syllable = parse_reading(letters, Some(1))?.pop();
                    syllables.push(Some(syllable.filter(|it| !it.is_letter())?));
                }
            }
        }
        Some(Self { word, syllables })
    }

    /// Whether the letters are surely pinyin, and not part of a word such as 维生素e or 很man.
    pub fn is_certain(&self, readings: Readings) -> bool {
        let given = spoken_chars(&self.word).zip(&self.syllables);
        let given = Vec::from_iter(given.filter_map(|(character, it)| Some((character, (*it)?))));
        match given[..] {
            [(character, syllable)] => {
                readings.0.is_some() && readings.fits(&character.to_string(), &[syllable])
            }
            _ => true,
        }
    }

    /// The model reads the characters that have no syllable, within the word if it can.
    pub fn reading(&self, readings: Readings) -> OrReason<Vec<Syllable>> {
        let likely = readings.by_model(&self.word);
        let read = |(index, character): (usize, char)| match (self.syllables[index], &likely) {
            (Some(given), _) => Ok(given),
            (None, Ok(likely)) => Ok(likely[index]),
            (None, Err(_)) => readings.by_model(&character.to_string()).map(|only| only[0]),
        };
        spoken_chars(&self.word).enumerate().map(read).collect()
    }
}

//! Tones, and how pinyin writes them.

use super::Syllable;
use unicode_normalization::UnicodeNormalization;

/// The combining marks of tones 1 to 4.
pub(super) const MARKS: [char; 4] = ['\u{304}', '\u{301}', '\u{30c}', '\u{300}'];

/// A tone: 1 to 4, or 5 for the neutral one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tone(u8);

/// How written pinyin shows tones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ToneStyle {
    /// `lǜ sè de`
    #[default]
    Marks,
    /// `lv4 se4 de5`
    Digits,
    /// `lv se de`
    None,
}

impl Tone {
    /// The rising tone.
    pub const SECOND: Self = Self(2);
    /// The dipping tone.
    pub const THIRD: Self = Self(3);
    /// The tone of an unstressed syllable.
    pub const NEUTRAL: Self = Self(5);

    /// The tone with this number.
    pub fn new(number: u8) -> Option<Self> {
        (1..=5).contains(&number).then_some(Self(number))
    }

    /// The tone that a digit stands for. 0 is the neutral one too.
    pub fn of_digit(digit: char) -> Option<Self> {
        Self::new(if digit == '0' { 5 } else { digit.to_digit(10)? as u8 })
    }

    /// Its number.
    pub fn number(self) -> u8 {
        self.0
    }
}

impl ToneStyle {
    /// A syllable as this style writes it.
    pub fn write(self, syllable: Syllable, tone: Option<Tone>) -> String {
        let spelling = syllable.as_str();
        match (self, tone) {
            (Self::Digits, Some(Tone(number))) => format!("{spelling}{number}"),
            (Self::Digits | Self::None, _) => spelling.to_owned(),
            (Self::Marks, _) => {
                // The mark goes on a or e, on the o of ou, or else on the last vowel, or on a hum.
                let place = (spelling.find(['a', 'e']).or(spelling.find("ou")))
                    .or(spelling.rfind(['i', 'o', 'u', 'v']))
                    .or(spelling.find(['m', 'n']));
                let (head, tail) = spelling.split_at(place.map_or(0, |at| at + 1));
                let mark = tone.and_then(|tone| MARKS.get(usize::from(tone.0) - 1));
                let head = head.replace('v', "ü");
                head.chars().chain(mark.copied()).chain(tail.chars()).nfc().collect()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spelling::{letter_tones, parse_reading};

    #[test]
    fn every_written_syllable_is_read_back_with_its_tone() {
        for (syllable, number) in
            Syllable::all().flat_map(|it| (1..=4).map(move |number| (it, number)))
        {
            for style in [ToneStyle::Marks, ToneStyle::Digits] {
                let written = style.write(syllable, Tone::new(number));
                assert_eq!(parse_reading(&written, Some(1)), Some(vec![syllable]), "{written}");
                assert_eq!(
                    letter_tones(&written).into_iter().flatten().collect::<Vec<_>>(),
                    [Tone(number)],
                    "{written}"
                );
            }
        }
        let marked = ["liu", "gui", "zhou", "lve", "xiao"]
            .map(|it| ToneStyle::Marks.write(Syllable::parse(it).unwrap(), Tone::new(4)));
        assert_eq!(marked, ["liù", "guì", "zhòu", "lüè", "xiào"]);
    }
}

//! Gives a word its syllables: from the pinyin beside it, from a shortcut, or from the model.

use crate::crf::Model;
use crate::learning::Entry;
use crate::lexicon::{Lexicon, MAX_WORD_CHARS, NAME_DOT, is_han, read_letters, spoken_chars};
use crate::spelling::{Syllable, parse_reading, parse_reading_of};
use crate::{Error, Result};

pub const NO_CHINESE: &str = "the word has no Chinese character, and is not all English letters";
const OTHER_CODE: &str = "an English word has only its own letters as its code";
pub const MISMATCH: &str = "the pinyin is not one syllable for each character";
const SIGNS: &str = "the word holds a digit or a sign that has no syllable";
/// What people and other encodings write for [`NAME_DOT`].
const OTHER_DOTS: [char; 6] = ['•', '‧', '∙', '・', '･', '．'];

/// A value, or why its row is skipped.
pub type OrReason<T> = std::result::Result<T, &'static str>;

impl Entry {
    /// An entry with the [default score](Self::DEFAULT_SCORE). `pinyin` may be written in any
    /// usual way; without it, `model` gives the reading. An English word is read by its letters.
    pub fn parse(text: &str, pinyin: Option<&str>, model: Option<&Model>) -> Result<Self> {
        let text = checked_word(text).map_err(Error::invalid)?;
        let reading =
            Readings(model.map(Model::lexicon)).of_pinyin(&text, pinyin.unwrap_or_default());
        Ok(Self { reading: reading.map_err(Error::invalid)?, text, score: Self::DEFAULT_SCORE })
    }
}

pub fn with_standard_dots(text: &str) -> String {
    text.replace(OTHER_DOTS, NAME_DOT.encode_utf8(&mut [0; 4]))
}

/// Whether `word` is all ASCII letters.
pub fn is_english(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic())
}

/// Whether `text` is whole syllables, with no letter that stands for itself.
pub fn is_pinyin(text: &str) -> bool {
    parse_reading(text, None).is_some_and(|reading| reading.iter().all(|it| !it.is_letter()))
}

/// An English word's reading, if `code` is empty or spells the word, in any case.
fn of_english(word: &str, code: &str) -> OrReason<Vec<Syllable>> {
    let is_own = code.is_empty() || code.replace([' ', '\''], "").eq_ignore_ascii_case(word);
    read_letters(word).filter(|_| is_own).ok_or(OTHER_CODE)
}

/// `text` as it is stored, if it can be a word.
pub fn checked_word(text: &str) -> OrReason<String> {
    let word = with_standard_dots(text);
    if word.contains(char::REPLACEMENT_CHARACTER) {
        Err("the word is not valid in the file's encoding")
    } else if !word.contains(is_han) && !is_english(&word) {
        Err(NO_CHINESE)
    } else if word.chars().count() > MAX_WORD_CHARS {
        Err("the word has more than 32 characters")
    } else if word.contains(|it: char| it.is_control() || it.is_whitespace()) {
        Err("the word holds a space or a control character")
    } else if word.split(NAME_DOT).any(str::is_empty) {
        Err("a dot must stand between the parts of a name")
    } else {
        Ok(word)
    }
}

/// Reads words with what a model knows, if there is one.
#[derive(Clone, Copy, Default)]
pub struct Readings<'a>(pub Option<&'a Lexicon>);

impl Readings<'_> {
    /// The reading that `pinyin` spells or, if that is empty, the model's.
    pub fn of_pinyin(self, word: &str, pinyin: &str) -> OrReason<Vec<Syllable>> {
        if is_english(word) {
            return of_english(word, pinyin);
        } else if pinyin.is_empty() {
            return self.by_model(word);
        }
        let spelt = self.spelt(word, pinyin);
        let spelt = spelt.or_else(|| self.spelt(word, &without_auxiliary_codes(pinyin)?));
        spelt.ok_or_else(|| if has_signs(word) { SIGNS } else { MISMATCH })
    }

    /// The reading of a word whose `code` is whatever its user chose to type: full pinyin, initials,
    /// or something else.
    pub fn of_shortcut(self, word: &str, code: &str) -> OrReason<Vec<Syllable>> {
        if is_english(word) {
            return of_english(word, "");
        } else if let Some(reading) = self.spelt(word, code).filter(|it| self.fits(word, it)) {
            return Ok(reading);
        }
        let reading = self.by_model(word)?;
        Ok(self.with_initials(word, &reading, code).unwrap_or(reading))
    }

    pub fn by_model(self, word: &str) -> OrReason<Vec<Syllable>> {
        let lexicon = self.0.ok_or("there is no pinyin, and no model to read the word with")?;
        let parts: Option<Vec<_>> = word.split(NAME_DOT).map(|it| lexicon.read_text(it)).collect();
        let reading = parts.map(|parts| parts.concat());
        reading.filter(|it| it.len() == spoken_chars(word).count()).ok_or_else(|| {
            if has_signs(word) { SIGNS } else { "the model cannot read the word; give its pinyin" }
        })
    }

    /// Whether no character is given a reading that the model knows it not to have.
    pub fn fits(self, word: &str, reading: &[Syllable]) -> bool {
        spoken_chars(word).zip(reading).all(|(character, &syllable)| {
            let is_new = |it: &Lexicon| it.labels().of(character).next().is_none();
            syllable.is_letter() || self.is_known(character, syllable) || self.0.is_some_and(is_new)
        })
    }

    fn is_known(self, character: char, syllable: Syllable) -> bool {
        self.0.is_none_or(|lexicon| lexicon.labels().find(character, syllable).is_some())
    }

    fn spelt(self, word: &str, pinyin: &str) -> Option<Vec<Syllable>> {
        let length = spoken_chars(word).count();
        // Most files separate plain syllables, which needs no search.
        let plain: Option<Vec<_>> = pinyin.split([' ', '\'']).map(Syllable::parse).collect();
        let is_exact = |plain: &Vec<Syllable>| {
            plain.len() == length
                && spoken_chars(word).all(is_han)
                && !plain.iter().any(|it| it.is_letter())
        };
        // A split that only the count calls for must fit the characters: `xian` is 西安, but `cuo`
        // is a syllable short for 错行, not cu o.
        let is_known = |character, syllable| self.is_known(character, syllable);
        let is_sensible = |reading: &Vec<Syllable>| {
            let mut pairs = spoken_chars(word).zip(reading);
            pairs.all(|(character, &it)| it.is_letter() || is_known(character, it))
                || parse_reading(pinyin, None).is_some_and(|natural| natural.len() == length)
        };
        plain.filter(is_exact).or_else(|| {
            let spoken = String::from_iter(spoken_chars(word));
            parse_reading_of(&spoken, pinyin, is_known).filter(is_sensible)
        })
    }

    /// Initials choose among a character's readings: `cq` makes 重 chong.
    fn with_initials(self, word: &str, likely: &[Syllable], code: &str) -> Option<Vec<Syllable>> {
        let labels = self.0.filter(|_| code.len() == likely.len())?.labels();
        let choose = |((character, &likely), initial): ((char, &Syllable), char)| {
            let others = labels.of(character).map(|label| labels.syllable(label));
            [likely].into_iter().chain(others).find(|it| it.as_str().starts_with(initial))
        };
        spoken_chars(word).zip(likely).zip(code.chars()).map(choose).collect()
    }
}

fn has_signs(word: &str) -> bool {
    spoken_chars(word).any(|it| !is_han(it) && !it.is_ascii_alphabetic())
}

/// Some Rime tables follow each syllable with codes for the character's shape: `lán;sf;uf`.
fn without_auxiliary_codes(pinyin: &str) -> Option<String> {
    const MARKS: [char; 3] = [';', '[', '`'];
    let syllables = pinyin.split_whitespace().filter_map(|it| it.split(MARKS).next());
    pinyin.contains(MARKS).then(|| Vec::from_iter(syllables).join(" "))
}

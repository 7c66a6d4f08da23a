//! The keyboards other than full pinyin.

use super::{DoublePinyin, Syllable, keypad, zhuyin};
use crate::{Error, Result};

/// How syllables are laid out on keys. Full pinyin is the absence of a layout.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Two keys for every syllable.
    Double(DoublePinyin),
    /// Pinyin on a telephone's digits.
    Keypad,
    /// Zhuyin on the standard keyboard.
    Zhuyin,
}

impl Layout {
    /// A built-in layout.
    pub fn named(name: &str) -> Result<Self> {
        match name {
            "t9" => Ok(Self::Keypad),
            "zhuyin" => Ok(Self::Zhuyin),
            _ => DoublePinyin::named(name)?.map(Self::Double).ok_or_else(|| {
                let names = Vec::from_iter(DoublePinyin::names()).join(", ");
                Error::invalid(format!("unknown layout; the layouts are full, {names}, t9, zhuyin"))
            }),
        }
    }

    /// Whether `key` spells part of some syllable.
    pub fn uses(&self, key: u8) -> bool {
        match self {
            Self::Double(table) => table.uses(key),
            Self::Keypad => keypad::has_letters(key),
            Self::Zhuyin => zhuyin::symbol(key).is_some(),
        }
    }

    /// Whether digits spell syllables. No key is then the letter that is printed on it.
    pub fn has_digits(&self) -> bool {
        !matches!(self, Self::Double(_))
    }

    /// Whether `key` ends a syllable, as an apostrophe does under any layout.
    pub fn ends_syllable(&self, key: u8) -> bool {
        match self {
            Self::Double(_) => false,
            Self::Keypad => key == keypad::SPLIT,
            Self::Zhuyin => zhuyin::tone(key).is_some(),
        }
    }

    /// The usual keys of a syllable. One that the layout lacks is spelled as in full pinyin.
    pub fn keys_of(&self, syllable: Syllable) -> Vec<u8> {
        let letters = syllable.as_str().bytes();
        let keys = match self {
            Self::Double(table) => {
                table.spellings().iter().find(|it| it.1 == syllable).map(|it| it.0.to_vec())
            }
            Self::Keypad => Some(letters.clone().map(keypad::digit).collect()),
            Self::Zhuyin => zhuyin::syllable_keys(syllable),
        };
        keys.unwrap_or_else(|| letters.collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_name_lists_the_known() {
        let message = Layout::named("dvorak").unwrap_err().to_string();
        assert!(message.contains("full, xiaohe, ziranma") && message.ends_with("t9, zhuyin"));
    }
}

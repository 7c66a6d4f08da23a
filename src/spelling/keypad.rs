//! A telephone's keypad, where each digit stands for three or four letters.

use super::{Fuzzy, Syllable};
use crate::sort;

/// The digit of each letter, from a to z.
const DIGITS: &[u8; 26] = b"22233344455566677778889999";

/// The digit that has no letters. It parts syllables, as an apostrophe does.
pub const SPLIT: u8 = b'1';

/// Whether `key` is a digit that has letters.
pub fn has_letters(key: u8) -> bool {
    matches!(key, b'2'..=b'9')
}

/// The digit that a small letter is on. Any other key is itself.
pub fn digit(key: u8) -> u8 {
    if key.is_ascii_lowercase() { DIGITS[usize::from(key - b'a')] } else { key }
}

/// The letters that `digits` stand for when they are read as `syllable`, or as its beginning.
pub fn letters(digits: &[u8], syllable: Syllable, fuzzy: Fuzzy) -> Option<String> {
    let (initial, rhyme) = syllable.split();
    let mut spellings = fuzzy
        .confusions(initial)
        .flat_map(|initial| fuzzy.confusions(rhyme).map(move |rhyme| [initial, rhyme].concat()));
    let is_typed =
        |it: &String| it.bytes().map(digit).take(digits.len()).eq(digits.iter().copied());
    let mut letters = spellings.find(is_typed)?;
    letters.truncate(digits.len());
    Some(letters)
}

/// What `digits` can begin with: whole syllables, and the initials that abbreviate them.
pub fn beginnings(digits: &[u8]) -> Vec<&'static str> {
    let fits = |it: &&str| it.bytes().map(digit).eq(digits.iter().copied().take(it.len()));
    let spellings = Syllable::all().flat_map(|it| [it.as_str(), it.split().0]);
    let mut found = Vec::from_iter(spellings.filter(|it| !it.is_empty()).filter(fits));
    sort::by(&mut found, Ord::cmp);
    found.dedup();
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_shown_as_the_letters_that_were_meant() {
        let fuzzy = Fuzzy::parse("z-zh,l-n").unwrap();
        for (digits, syllable, expected) in [
            ("94664", "zhong", Some("zhong")),
            ("946", "zhong", Some("zho")),
            ("9664", "zhong", Some("zong")),
            ("54", "ni", Some("li")),
            ("22", "ni", None),
        ] {
            let found = letters(digits.as_bytes(), Syllable::parse(syllable).unwrap(), fuzzy);
            assert_eq!(found.as_deref(), expected, "{digits}");
        }
    }

    #[test]
    fn digits_begin_with_syllables_and_initials() {
        assert_eq!(
            beginnings(b"9436"),
            ["w", "x", "xi", "xie", "y", "yi", "z", "zh", "zhe", "zhen", "zi"]
        );
        assert!(beginnings(b"").is_empty());
    }
}

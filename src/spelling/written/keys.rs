//! Cuts a line of the keypad's digits, or of zhuyin, into keys and text that passes through.

use super::Run;
use crate::spelling::{Syllable, keypad, zhuyin};

/// Each character, and the key that it is, if any.
type Keyed = Vec<(char, Option<u8>)>;

pub(super) fn split_digits(line: &str) -> Vec<Run> {
    let spells = |key: u8| keypad::has_letters(key) || key.is_ascii_lowercase();
    let splits = |key: u8| matches!(key, keypad::SPLIT | b'\'' | b' ');
    runs(line.trim().chars().map(|it| (it, u8::try_from(it).ok())).collect(), spells, splits)
}

/// The line has either the keyboard's keys, or symbols and marks with any other text between.
pub(super) fn split_zhuyin(line: &str) -> Vec<Run> {
    let is_symbol = |key: u8| zhuyin::symbol(key).is_some();
    let has_symbols = line.chars().filter_map(zhuyin::key_of).any(is_symbol);
    let key = |character: char| match character {
        ' ' | '\u{3000}' => Some(b' '),
        '\'' => Some(b'\''),
        _ if has_symbols => zhuyin::key_of(character),
        _ => u8::try_from(character).ok(),
    };
    let mut keyed = Keyed::from_iter(line.trim_start().chars().map(|it| (it, key(it))));
    move_leading_dots(&mut keyed);
    // With no other tone in the line, a space between syllables is only a space.
    let is_tone = |key: u8| zhuyin::tone(key).is_some();
    let has_tones = keyed.iter().any(|it| it.1.is_some_and(is_tone) && !it.0.is_whitespace());
    if !has_tones && !keyed.last().is_some_and(|last| last.0 == ' ' && !has_symbols) {
        keyed.iter_mut().filter(|it| it.0.is_whitespace()).for_each(|it| it.1 = Some(b'\''));
    }
    runs(keyed, is_symbol, |key| is_tone(key) || key == b'\'')
}

/// Print puts the neutral tone's dot before its syllable, and the keyboard after it.
fn move_leading_dots(keyed: &mut Keyed) {
    const LONGEST_SYLLABLE: usize = 3;
    let is_symbol = |it: &(char, Option<u8>)| it.1.and_then(zhuyin::symbol).is_some();
    for at in (0..keyed.len()).rev() {
        if keyed[at].0 != '˙' || keyed[..at].last().is_some_and(is_symbol) {
            continue;
        }
        let after = keyed[at + 1..].iter().take(LONGEST_SYLLABLE).map_while(|it| it.1);
        let after = Vec::from_iter(after);
        let syllables = Syllable::all().filter_map(zhuyin::syllable_keys);
        let length = syllables.filter(|keys| after.starts_with(keys)).map(|keys| keys.len()).max();
        keyed[at..=at + length.unwrap_or(0)].rotate_left(1);
    }
}

/// A run of keys begins with one that `spells`, and also takes those that `ends_syllable`.
fn runs(keyed: Keyed, spells: impl Fn(u8) -> bool, ends_syllable: impl Fn(u8) -> bool) -> Vec<Run> {
    let mut runs = Vec::new();
    for (character, key) in keyed {
        match (runs.last_mut(), key) {
            (Some(Run::Keys(keys)), Some(key)) if spells(key) || ends_syllable(key) => {
                keys.push(key.into())
            }
            (_, Some(key)) if spells(key) => runs.push(Run::Keys(char::from(key).into())),
            (Some(Run::Text(text)), _) => text.push(character),
            _ => runs.push(Run::Text(character.into())),
        }
    }
    runs
}

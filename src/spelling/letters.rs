//! Written pinyin, letter by letter: tone marks come off, and ü in any form becomes v.

use super::tone::{MARKS, Tone};
use unicode_normalization::char::decompose_compatible;

const DIAERESIS: char = '\u{308}';
/// The breve stands in for the third tone's caron, and the circumflex of ê is no tone.
const BREVE: char = '\u{306}';
const CIRCUMFLEX: char = '\u{302}';

/// A letter or any other character, with the text that it was written as.
#[derive(Clone, Copy)]
pub(super) struct Symbol<'a> {
    /// An ASCII letter in its own case, or else the character itself.
    pub plain: char,
    pub tone: Option<Tone>,
    pub written: &'a str,
}

impl Symbol<'_> {
    pub fn is_letter(&self) -> bool {
        self.plain.is_ascii_alphabetic()
    }

    pub fn is_capital(&self) -> bool {
        self.plain.is_ascii_uppercase()
    }

    pub fn is_tone_digit(&self) -> bool {
        matches!(self.plain, '0'..='5')
    }

    /// Whether this is written between the syllables of one word.
    pub fn is_joiner(&self) -> bool {
        matches!(self.plain, '\'' | '’' | '‘' | 'ʼ' | '-' | '‐')
    }

    fn is_vowel(&self) -> bool {
        "aeiouv".contains(self.plain.to_ascii_lowercase())
    }

    /// Takes in a combining mark, if it is one that pinyin puts on this letter.
    fn absorb(&mut self, mark: char) -> bool {
        match (self.plain, mark) {
            ('u', DIAERESIS) => self.plain = 'v',
            ('U', DIAERESIS) => self.plain = 'V',
            _ if !self.is_letter() => return false,
            (_, CIRCUMFLEX) => {}
            (_, BREVE) => self.tone = Some(Tone::THIRD),
            _ if MARKS.contains(&mark) => {
                self.tone = (1..).zip(MARKS).find(|it| it.1 == mark).and_then(|it| Tone::new(it.0))
            }
            _ => return false,
        }
        true
    }
}

pub(super) fn symbols(text: &str) -> Vec<Symbol<'_>> {
    let mut symbols: Vec<Symbol> = Vec::with_capacity(text.len());
    for (start, character) in text.char_indices() {
        let end = start + character.len_utf8();
        let mark = match symbols[..] {
            [.., initial, _] if character == ':' && "lnLN".contains(initial.plain) => DIAERESIS,
            _ => character,
        };
        if let Some(last) = symbols.last_mut()
            && last.absorb(mark)
        {
            last.written = &text[start - last.written.len()..end];
        } else {
            symbols.push(decompose(character, &text[start..end]));
        }
    }
    symbols
}

fn decompose(character: char, written: &str) -> Symbol<'_> {
    let symbol = |plain| Symbol { plain, tone: None, written };
    match character {
        '\0'..='\x7f' => return symbol(character),
        // Textbooks print these forms of a and g.
        'ɑ' => return symbol('a'),
        'ɡ' => return symbol('g'),
        _ => {}
    }
    let (mut base, mut is_pinyin) = (None::<Symbol>, true);
    decompose_compatible(character, |part| match &mut base {
        Some(base) => is_pinyin &= base.absorb(part),
        None => base = Some(symbol(part)),
    });
    base.filter(|base| is_pinyin && base.plain.is_ascii_alphanumeric()).unwrap_or(symbol(character))
}

/// Whether the letter at `index` begins a syllable because the vowels before it already have a
/// tone, as in Xīān.
pub(super) fn starts_second_tone(letters: &[Symbol], index: usize) -> bool {
    let vowels_before = letters[..index].iter().rev().take(3).take_while(|s| s.is_vowel());
    letters[index].tone.is_some() && vowels_before.into_iter().any(|vowel| vowel.tone.is_some())
}

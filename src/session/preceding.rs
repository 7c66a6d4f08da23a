//! The text before the input, as far as punctuation depends on it.

use crate::spelling::Punctuator;

/// A quotation that opened further back than this is taken to be closed.
const MAX_BYTES: usize = 2048;
const DIGIT: char = '0';
const LETTER: char = 'a';
const OTHER: char = ' ';

/// The text with only a few marks left readable, so that a private field can keep it too.
#[derive(Default)]
pub(super) struct Preceding(String);

impl Preceding {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn push(&mut self, text: &str) {
        let end = &text[text.ceil_char_boundary(text.len().saturating_sub(3 * MAX_BYTES))..];
        self.0.extend(end.chars().map(|character| match character {
            '“' | '”' | '‘' | '’' | '\n' | '@' | '.' | ':' | '/' => character,
            '0'..='9' | '０'..='９' => DIGIT,
            'a'..='z' | 'A'..='Z' => LETTER,
            _ => OTHER,
        }));
        self.0.drain(..self.0.ceil_char_boundary(self.0.len().saturating_sub(MAX_BYTES)));
    }

    pub fn pop(&mut self) {
        self.0.pop();
    }

    /// Notes that the cursor may have moved. It is most likely still in the same quotation.
    pub fn interrupt(&mut self) {
        if !self.0.ends_with([OTHER, '\n']) {
            self.0.push(OTHER);
        }
    }

    /// The Chinese mark for `key` here, or `None` where the key stands as it is.
    pub fn mark(&self, key: char) -> Option<&'static str> {
        // The digits of iPhone15 are no number that a comma could continue.
        let ends_word = key == ',' && self.0.trim_end_matches(DIGIT).ends_with(LETTER);
        Punctuator::after(&self.0).map(key, self.0.chars().next_back().filter(|_| !ends_word))
    }

    /// Whether the text stops in the middle of an address, as `10086@` and `10086@139.` do.
    pub fn is_unfinished_address(&self) -> bool {
        let last = self.0.rsplit([OTHER, '\n']).next().unwrap_or_default();
        let host = last.split_once('@').filter(|(user, _)| !user.is_empty()).map(|split| split.1);
        last.ends_with("://") || host.is_some_and(|host| host.is_empty() || host.ends_with('.'))
    }

    /// Whether the text ends as `12306.` does.
    pub fn ends_in_number_and_point(&self) -> bool {
        self.0.strip_suffix('.').is_some_and(|number| number.ends_with(DIGIT))
    }
}

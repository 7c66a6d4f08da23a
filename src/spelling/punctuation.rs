//! Chinese punctuation for ASCII keys.

use std::ffi::CStr;

/// Maps ASCII punctuation to Chinese, and remembers which quotations are open.
#[derive(Clone, Debug, Default)]
pub struct Punctuator {
    in_double_quotes: bool,
    in_single_quotes: bool,
}

impl Punctuator {
    /// A punctuator for what follows `text`. A line begins outside any quotation.
    pub fn after(text: &str) -> Self {
        let is_open = |opening: char, closing: char| {
            let last = text.chars().rfind(|&mark| mark == opening || mark == closing);
            last == Some(opening) && !text.ends_with('\n')
        };
        Self { in_double_quotes: is_open('“', '”'), in_single_quotes: is_open('‘', '’') }
    }

    /// The Chinese mark for `key`, or `None` where the key should stand as it is. `previous` is the
    /// character before it, which keeps `3.14`, `1,000` and `12:30` whole.
    pub fn map(&mut self, key: char, previous: Option<char>) -> Option<&'static str> {
        self.map_c(key, previous)?.to_str().ok()
    }

    /// Like [`map`](Self::map), NUL-terminated.
    pub fn map_c(&mut self, key: char, previous: Option<char>) -> Option<&'static CStr> {
        let toggle = |is_open: &mut bool, opening, closing| {
            if std::mem::replace(is_open, !*is_open) { closing } else { opening }
        };
        Some(match key {
            '.' | ',' | ':' if previous.is_some_and(|c| c.is_ascii_digit()) => return None,
            '"' => toggle(&mut self.in_double_quotes, c"“", c"”"),
            '\'' => toggle(&mut self.in_single_quotes, c"‘", c"’"),
            ',' => c"，",
            '.' => c"。",
            '?' => c"？",
            '!' => c"！",
            ':' => c"：",
            ';' => c"；",
            '\\' => c"、",
            '(' => c"（",
            ')' => c"）",
            '[' => c"【",
            ']' => c"】",
            '{' => c"「",
            '}' => c"」",
            '<' => c"《",
            '>' => c"》",
            '^' => c"……",
            '_' => c"——",
            '`' => c"·",
            '~' => c"～",
            '$' => c"￥",
            _ => return None,
        })
    }

    /// Forgets open quotations.
    pub fn reset(&mut self) {
        *self = Self::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_pair_and_numbers_stay_whole() {
        let (mut punctuator, mut text) = (Punctuator::default(), String::new());
        for key in "他说:\"是'3.14',对吗?\"@\"".chars() {
            match punctuator.map(key, text.chars().next_back()) {
                Some(mark) => text.push_str(mark),
                None => text.push(key),
            }
        }
        assert_eq!(text, "他说：“是‘3.14’，对吗？”@“");
        punctuator.reset();
        assert_eq!(punctuator.map('"', None), Some("“"));
    }
}

//! Backslash escapes, as exports and fcitx5's files have them.

/// `text` with its escapes resolved, or `None` if one is unknown.
pub fn unescape(text: &str) -> Option<String> {
    let (mut plain, mut characters) = (String::new(), text.chars());
    while let Some(character) = characters.next() {
        plain.push(match character {
            '\\' => match characters.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                itself @ ('\\' | '"') => itself,
                _ => return None,
            },
            _ => character,
        });
    }
    Some(plain)
}

/// The text in a value that is quoted and escaped.
pub fn unquote(value: &str) -> Option<String> {
    unescape(value.strip_prefix('"')?.strip_suffix('"')?)
}

//! The option `latin_spaces`.

use crate::lexicon::is_han;

/// `text` with a space wherever Chinese meets a Latin word, also after `before`. Yields whether
/// each character is such a space.
pub(super) fn spaced<'a>(
    before: &str,
    text: &'a str,
) -> impl Iterator<Item = (char, bool)> + use<'a> {
    let is_part = |it: char| it.is_ascii_alphanumeric();
    let has_letter = |run: &str| run.contains(|it: char| it.is_ascii_alphabetic());
    let mut last = before.chars().next_back();
    let mut is_after_word = has_letter(&before[before.trim_end_matches(is_part).len()..]);
    text.char_indices().flat_map(move |(at, character)| {
        let rest = &text[at..];
        let is_boundary = match is_han(character) {
            true => is_after_word,
            false => {
                last.is_some_and(is_han)
                    && has_letter(&rest[..rest.len() - rest.trim_start_matches(is_part).len()])
            }
        };
        is_after_word = character.is_ascii_alphabetic() || (is_after_word && is_part(character));
        last = Some(character);
        is_boundary.then_some((' ', true)).into_iter().chain([(character, false)])
    })
}

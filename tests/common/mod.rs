//! What several test programs share.
#![allow(dead_code, reason = "each program uses only some of it")]

#[cfg(feature = "cli")]
pub mod command;
pub mod seeded;

use yinzi::Composer;

/// The texts of the first `count` candidates.
pub fn texts(composer: &mut Composer, count: usize) -> Vec<String> {
    (0..count).map_while(|index| Some(composer.candidate(index)?.text().to_string())).collect()
}

/// Starts afresh, types `keys`, and gives the first `size` candidates.
pub fn page(composer: &mut Composer, keys: &str, size: usize) -> Vec<String> {
    composer.reset();
    composer.type_keys(keys).unwrap();
    texts(composer, size)
}

/// The index of the candidate with this text, which must be among the first 200.
pub fn position(composer: &mut Composer, text: &str) -> usize {
    texts(composer, 200).iter().position(|found| found == text).expect(text)
}

/// Selects the candidate with this text.
pub fn choose(composer: &mut Composer, text: &str) {
    let index = position(composer, text);
    composer.select(index).unwrap();
}

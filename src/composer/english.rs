//! The English words in a commit that are worth learning, and safe to keep.

use crate::learning::LessonWord;
use crate::lexicon::{Capitals, English, read_letters};
use crate::spelling::{is_keyboard_run, parse_reading};

/// A word that the model lacks is this long. Shorter ones are mostly initials, and longer ones
/// several words run together, as in a pass phrase.
const NEW_WORD_LETTERS: std::ops::RangeInclusive<usize> = 4..=11;
/// It has less than one unusual run of three letters for every so many letters.
const LETTERS_PER_UNUSUAL_TRIGRAM: usize = 3;
/// This many keys in a row of the keyboard, or of the alphabet, make a pattern.
const PATTERN_KEYS: usize = 4;
/// What people build passwords around.
const PASSWORD_PARTS: [&str; 7] = ["admin", "letmein", "login", "love", "pass", "root", "secret"];

/// The words of `text`, which was committed after `before`. Letters that touch a digit or a mark are
/// part of a code or an address, and so are no word.
pub(super) fn words_to_learn(table: &English, before: &str, text: &str) -> Vec<LessonWord> {
    let is_in_run = |it: char| it.is_ascii_graphic();
    let goes_on = before.ends_with(is_in_run) && text.starts_with(is_in_run);
    let runs = text.split(|it| !is_in_run(it)).skip(usize::from(goes_on));
    let mut words = Vec::new();
    for run in runs.filter(|run| run.len() > 1) {
        let Some(syllables) = read_letters(run) else { continue };
        let known = table.find(run);
        let capitals = Capitals::of(run.as_bytes());
        let is_safe = match known {
            Some(word) => {
                let is_plain = [Capitals::NONE, Capitals::FIRST, word.capitals].contains(&capitals);
                (is_plain || capitals.count() == run.len()) && !is_pattern(&run.to_lowercase())
            }
            None => is_like_a_word(table, run),
        };
        if is_safe {
            let model_score = known.map(|word| word.frequency + English::FREQUENCY);
            words.push(LessonWord {
                text: run.into(),
                syllables,
                model_score,
                ..Default::default()
            });
        }
    }
    words
}

fn is_pattern(keys: &str) -> bool {
    let keys = keys.as_bytes();
    let steps_by = |step| keys.windows(2).all(|two| two[0].abs_diff(two[1]) == step);
    keys.len() >= PATTERN_KEYS && (is_keyboard_run(keys) || steps_by(0) || steps_by(1))
}

/// Pinyin is not: in letters it is a name, an account or a password.
fn is_like_a_word(table: &English, run: &str) -> bool {
    let small = run.to_lowercase();
    let parts = (PATTERN_KEYS..=small.len()).map(|end| &small[end - PATTERN_KEYS..end]);
    NEW_WORD_LETTERS.contains(&run.len())
        && Capitals::of(run.as_bytes()).count() <= 2
        && table.unusual_trigrams(run) < run.len() / LETTERS_PER_UNUSUAL_TRIGRAM
        && parse_reading(&small, None).is_none()
        && !parts.into_iter().any(is_pattern)
        && !PASSWORD_PARTS.iter().any(|part| small.contains(part))
}

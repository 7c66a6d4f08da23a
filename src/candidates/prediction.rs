//! Likely next words.

use crate::decoder::PathScorer;
use crate::lexicon::{Entry, FIRST_ENTRY, Label, PieceKind, WordKey};
use rustc_hash::FxHashSet;

/// How many of the context's last words may be the beginning of a longer word.
const MAX_BEGINNING_WORDS: usize = 3;

/// A word, less its first so many characters, and its log10 probability.
type Guess = (f32, Entry, usize);

/// Up to `limit` words that are likely to follow the context, best first.
pub(crate) fn predict(scorer: &PathScorer, limit: usize) -> Vec<String> {
    let lexicon = scorer.lexicon();
    let Some(clause) = &scorer.context.clause else { return Vec::new() };
    let mut guesses = followers(scorer);
    let mut beginning = Vec::new();
    for piece in clause.iter().rev().take(MAX_BEGINNING_WORDS) {
        let &PieceKind::Word(entry) = piece else { break };
        beginning.splice(..0, lexicon.labels_of(entry).iter().copied());
        add_completions(scorer, &beginning, lexicon.frequency(entry), &mut guesses);
    }
    guesses.sort_by(|a, b| b.0.total_cmp(&a.0));

    let is_hidden =
        |entry| scorer.personal.is_some_and(|user| user.hides(WordKey::of(lexicon.text(entry))));
    let shown = guesses.into_iter().filter(|guess| !is_hidden(guess.1)).take(2 * limit);
    let mut found = Vec::from_iter(shown.map(|(score, entry, skipped)| {
        (score, String::from_iter(lexicon.text(entry).skip(skipped)))
    }));
    if let Some(personal) = scorer.personal {
        let mut add = |word: &str, score| found.push((score, word.to_owned()));
        personal.followers(scorer.context.last_word, &mut add);
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut seen = FxHashSet::default();
    found
        .into_iter()
        .map(|word| word.1)
        .filter(|word| seen.insert(word.clone()))
        .take(limit)
        .collect()
}

/// The words that the n-gram has seen after the context.
fn followers(scorer: &PathScorer) -> Vec<Guess> {
    let mut guesses = Vec::new();
    if let Some((words, start)) = scorer.parts.words.as_ref().zip(scorer.starts().next()) {
        let tokens = FIRST_ENTRY..scorer.lexicon().token_count() as u32;
        words.seen_after(&words.lookahead(&start.words), tokens, |token, log_prob| {
            guesses.push((log_prob, token - FIRST_ENTRY, 0));
        });
    }
    guesses
}

/// The n-gram never sees 快乐 after 生日, as 生日快乐 is a word. This adds such endings.
fn add_completions(
    scorer: &PathScorer,
    beginning: &[Label],
    frequency: f32,
    guesses: &mut Vec<Guess>,
) {
    let lexicon = scorer.lexicon();
    let (trie, reading) =
        (lexicon.trie(), beginning.iter().map(|&label| lexicon.labels().syllable(label)));
    let mut nodes = trie.find(reading).map_or(0..0, |node| trie.children_of(node));
    while !nodes.is_empty() {
        let words = trie
            .words(nodes.clone())
            .filter(|&entry| lexicon.labels_of(entry).starts_with(beginning));
        guesses.extend(words.map(|entry| {
            ((lexicon.frequency(entry) - frequency).min(0.0), entry, beginning.len())
        }));
        nodes = trie.children_of(nodes.start).start..trie.children_of(nodes.end - 1).end;
    }
}

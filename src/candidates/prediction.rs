//! Likely next words.

use crate::decoder::PathScorer;
use crate::lexicon::{Entry, FIRST_ENTRY, Label, PieceKind, WordKey};
use crate::sort;
use rustc_hash::FxHashSet;

/// How many of the context's last words may be the beginning of a longer word.
const MAX_BEGINNING_WORDS: usize = 3;
/// How many of the word n-gram's guesses the model's other parts are asked about.
const MAX_GUESSES: usize = 150;
/// Nothing is predicted unless the best word has this log10 probability, and no word below that.
const MIN_BEST: f32 = -1.6;
const MIN_SCORE: f32 = -2.7;

/// A word, less its first so many characters, and its log10 probability.
struct Guess {
    score: f32,
    entry: Entry,
    skipped: usize,
}

/// Up to `limit` words that are likely to follow the context, best first; none if none is likely.
pub(crate) fn predict(scorer: &PathScorer, limit: usize) -> Vec<String> {
    let lexicon = scorer.lexicon();
    let (Some(clause), Some(start)) = (&scorer.context.clause, scorer.starts().next()) else {
        return Vec::new();
    };
    let mut guesses = Vec::new();
    if let Some(words) = &scorer.parts.words {
        let tokens = FIRST_ENTRY..lexicon.token_count() as u32;
        words.seen_after(&words.lookahead(&start.words), tokens, |token, score| {
            guesses.push(Guess { score, entry: token - FIRST_ENTRY, skipped: 0 });
        });
    }
    let mut beginning = Vec::new();
    for piece in clause.iter().rev().take(MAX_BEGINNING_WORDS) {
        let &PieceKind::Word(entry) = piece else { break };
        beginning.splice(..0, lexicon.labels_of(entry).iter().copied());
        add_completions(scorer, &beginning, lexicon.frequency(entry), &mut guesses);
    }
    sort::by(&mut guesses, |a, b| b.score.total_cmp(&a.score));
    guesses.truncate(MAX_GUESSES);

    let is_hidden = |guess: &Guess| {
        scorer.personal.is_some_and(|user| user.hides(WordKey::of(lexicon.text(guess.entry))))
    };
    // The word n-gram has the habits of its largest source, an old forum's "thanks, poster". A word
    // must be likely by the model's other parts too.
    let mut found = Vec::from_iter(guesses.iter().filter(|guess| !is_hidden(guess)).map(
        |&Guess { score, entry, skipped }| {
            let others = scorer.second_opinion(&start, entry, skipped).unwrap_or(score);
            let score = score.min(others).midpoint(score.midpoint(others)) + lexicon.share(entry);
            (score, String::from_iter(lexicon.text(entry).skip(skipped)))
        },
    ));
    found.retain(|word| word.0 >= MIN_SCORE);
    if found.iter().all(|word| word.0 < MIN_BEST) {
        found.clear();
    }
    if let Some(personal) = scorer.personal {
        let mut add = |word: &str, score| found.push((score, word.to_owned()));
        personal.followers(scorer.context.last_word, &mut add);
    }
    sort::by(&mut found, |a, b| b.0.total_cmp(&a.0));
    let mut seen = FxHashSet::default();
    let words = found.into_iter().map(|word| word.1);
    words.filter(|word| seen.insert(word.clone())).take(limit).collect()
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
        guesses.extend(words.map(|entry| Guess {
            score: (lexicon.frequency(entry) - frequency).min(0.0),
            entry,
            skipped: beginning.len(),
        }));
        nodes = trie.children_of(nodes.start).start..trie.children_of(nodes.end - 1).end;
    }
}

//! Likely next words.

use super::Scorer;
use crate::lexicon::{FIRST_ENTRY, WordKey};

impl Scorer<'_> {
    /// Up to `limit` words that are likely to follow the context, best first.
    pub fn predict(&self, limit: usize) -> Vec<String> {
        let lexicon = self.lexicon();
        let mut found: Vec<(f32, String)> = Vec::new();
        if let Some(personal) = self.personal {
            let mut add = |word: &str, score| found.push((score, word.to_owned()));
            personal.followers(self.context.last_word, &mut add);
        }
        let start = self.starts().next().filter(|_| self.context.clause.is_some());
        if let Some((words, start)) = self.parts.words.as_ref().zip(start) {
            let mut entries = Vec::new();
            let tokens = FIRST_ENTRY..lexicon.token_count() as u32;
            words.seen_after(&words.lookahead(&start.words), tokens, |token, log_prob| {
                entries.push((log_prob, token - FIRST_ENTRY));
            });
            entries.sort_by(|a, b| b.0.total_cmp(&a.0));
            let texts = entries
                .iter()
                .map(|&(score, entry)| (score, String::from_iter(lexicon.text(entry))));
            let is_hidden = |text: &str| {
                self.personal.is_some_and(|user| user.hides(WordKey::of(text.chars())))
            };
            found.extend(texts.filter(|word| !is_hidden(&word.1)).take(limit));
        }
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut seen = rustc_hash::FxHashSet::default();
        found
            .into_iter()
            .map(|word| word.1)
            .filter(|word| seen.insert(word.clone()))
            .take(limit)
            .collect()
    }
}

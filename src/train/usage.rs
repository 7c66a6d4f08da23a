//! Bringing a source closer to the usage that the model is for, as the source is read.

use super::checked::WORD_BYTES;
use super::recipe::{Recipe, Source};
use super::rows::{ListFile, read_words};
use crate::lexicon::{FIRST_ENTRY, Lexicon};
use crate::ngram::Token;
use crate::text::Encoding;
use crate::{Error, Result, memory};
use aho_corasick::{AhoCorasick, MatchKind};
use std::borrow::Cow;
use std::path::PathBuf;

/// Any word may come this often before its quota applies.
const FREE_USES: f32 = 8.0;

/// Spellings and terms to replace. Where rules overlap, the leftmost and then the longest applies.
pub(super) struct Replacements {
    patterns: AhoCorasick,
    results: Vec<String>,
}

impl Replacements {
    /// Reads files of rows: the text to replace, and its replacement.
    pub fn read<'a>(
        paths: impl IntoIterator<Item = &'a PathBuf>,
        encoding: Option<&'static Encoding>,
    ) -> Result<Self> {
        let (mut patterns, mut results) = (Vec::new(), Vec::new());
        for path in paths {
            read_words(&ListFile::whole(path), encoding, &mut |word, fields| {
                let [result] = fields else { return Err("expected a word and its replacement") };
                patterns.push(word.to_owned());
                results.push((*result).to_owned());
                Ok(())
            })?;
        }
        memory::ensure(patterns.len() * 16 * WORD_BYTES)?;
        let patterns =
            AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(patterns);
        Ok(Self { patterns: patterns.map_err(|error| Error::invalid(error.to_string()))?, results })
    }

    /// A source's own replacements, and the recipe's.
    pub fn of_source(recipe: &Recipe, source: &Source) -> Result<Self> {
        Self::read(source.replacements.iter().chain(&recipe.replacements), recipe.encoding)
    }

    pub fn apply<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.results.is_empty() || !self.patterns.is_match(text) {
            return text.into();
        }
        self.patterns.replace_all(text, &self.results).into()
    }
}

/// Leaves out the clauses in which a source overuses a word: its jargon, its local affairs and its
/// invented names.
#[derive(Default)]
pub(super) struct Quota {
    /// For each token, the most that its share of the text may be, and its uses so far. Empty
    /// if there is no quota.
    tokens: Vec<(f32, u32)>,
    total: f64,
}

impl Quota {
    /// Lets each word be up to the source's `max_excess` times as frequent as the lexicon has it.
    pub fn of_source(source: &Source, lexicon: &Lexicon) -> Result<Self> {
        let Some(max_excess) = source.max_excess else { return Ok(Self::default()) };
        let share = |token: Token| {
            token
                .checked_sub(FIRST_ENTRY)
                .map_or(1.0, |entry| max_excess * 10f32.powf(lexicon.frequency(entry)))
        };
        let tokens = (0..lexicon.token_count() as Token).map(|token| (share(token), 0));
        Ok(Self { tokens: memory::collect(tokens)?, total: 0.0 })
    }

    /// Counts the clause, unless one of its words is over its quota.
    pub fn admits(&mut self, clause: &[Token]) -> bool {
        if self.tokens.is_empty() {
            return true;
        }
        self.total += clause.len() as f64;
        let has_room = |&token: &Token| {
            let (share, uses) = self.tokens[token as usize];
            (uses as f32) < FREE_USES + share * self.total as f32
        };
        let is_admitted = clause.iter().all(has_room);
        clause.iter().filter(|_| is_admitted).for_each(|&token| self.tokens[token as usize].1 += 1);
        is_admitted
    }
}

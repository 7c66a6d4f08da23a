//! Words and their tokens, in a hash table that can be used in place from a file.

use super::{FIRST_WORD, MAX_VOCABULARY, Token, UNKNOWN};
use crate::file::{Array, Container, ContainerWriter};
use crate::{Error, ErrorKind, Result, memory};
use std::ops::Deref;
use xxhash_rust::xxh3::xxh3_64;

/// How `UNKNOWN`, `BEGIN` and `END` are written.
pub const MARKERS: [&str; 3] = ["<unk>", "<s>", "</s>"];
/// The longest word in a vocabulary.
pub const MAX_WORD_BYTES: usize = 1024;

const TOKEN_MASK: u32 = MAX_VOCABULARY as u32 - 1;
const EMPTY: u32 = 0;

/// The words of a model. Markers are not text: a word that is spelt like one has its own token.
#[derive(Clone)]
pub struct Vocabulary<Bytes = Array<u8>, Numbers = Array<u32>> {
    text: Bytes,
    /// Where each token's word starts in `text`, and then where the last ends.
    starts: Numbers,
    /// Tokens, under some bits of their word's hash that spare most comparisons.
    slots: Numbers,
}

/// A vocabulary that is still growing.
pub(crate) type VocabularyBuilder = Vocabulary<Vec<u8>, Vec<u32>>;

impl<Bytes: Deref<Target = [u8]>, Numbers: Deref<Target = [u32]>> Vocabulary<Bytes, Numbers> {
    /// How many tokens there are, markers included.
    pub fn size(&self) -> usize {
        self.starts.len() - 1
    }

    /// The token's word. It is empty for a token that stands for none.
    pub fn word(&self, token: Token) -> &str {
        str::from_utf8(self.bytes(token)).unwrap_or_default()
    }

    /// The token of `word`, which is never a marker.
    #[inline]
    pub fn token(&self, word: &str) -> Option<Token> {
        let (first, tag) = self.place(word.as_bytes());
        let slots = self.slots[first..].iter().chain(&self.slots[..first]);
        let candidates = slots.take_while(|&&slot| slot != EMPTY).map(|slot| slot ^ tag);
        candidates.filter(|&token| token <= TOKEN_MASK).find(|&t| self.bytes(t) == word.as_bytes())
    }

    /// Sets `tokens` to those of `words`, `UNKNOWN` for any that has none. Most words are in the
    /// first slot that they try, and reading all those first lets the cache misses overlap.
    pub fn tokens(&self, words: &[&str], tokens: &mut [Token]) {
        for (token, word) in tokens.iter_mut().zip(words) {
            let (first, _) = self.place(word.as_bytes());
            *token = self.slots.get(first).map_or(UNKNOWN, |slot| slot & TOKEN_MASK);
        }
        for (token, word) in tokens.iter_mut().zip(words) {
            if self.bytes(*token) != word.as_bytes() {
                *token = self.token(word).unwrap_or(UNKNOWN);
            }
        }
    }

    #[inline]
    fn bytes(&self, token: Token) -> &[u8] {
        let bounds = self.starts.get(token as usize..token as usize + 2);
        bounds.and_then(|at| self.text.get(at[0] as usize..at[1] as usize)).unwrap_or_default()
    }

    /// The first slot to try for a word, and its tag.
    #[inline]
    fn place(&self, word: &[u8]) -> (usize, u32) {
        let hash = xxh3_64(word);
        ((((hash >> 32) * self.slots.len() as u64) >> 32) as usize, hash as u32 & !TOKEN_MASK)
    }
}

impl VocabularyBuilder {
    /// The markers alone.
    pub(crate) fn new() -> Self {
        let mut builder = Self { text: Vec::new(), starts: vec![0], slots: Vec::new() };
        for marker in MARKERS {
            builder.text.extend_from_slice(marker.as_bytes());
            builder.starts.push(builder.text.len() as u32);
        }
        builder
    }

    /// Gives the next token to `word`, which is new or empty.
    pub(crate) fn push(&mut self, word: &str) -> Result<Token> {
        let token = self.size();
        let end = u32::try_from(self.text.len() + word.len()).ok();
        let Some(end) = end.filter(|_| token < MAX_VOCABULARY) else {
            let message = format!("the limit is {MAX_VOCABULARY} distinct words, of 4 GiB in all");
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        };
        let is_crowded = 2 * token >= self.slots.len();
        memory::reserve(&mut self.text, word.len())?;
        memory::reserve(&mut self.starts, 1)?;
        memory::ensure(if is_crowded { 4 * token * size_of::<u32>() } else { 0 })?;
        self.text.extend_from_slice(word.as_bytes());
        self.starts.push(end);
        if is_crowded {
            self.reindex(4 * token);
        } else {
            self.index(token as Token);
        }
        Ok(token as Token)
    }

    pub(crate) fn finish(mut self) -> Vocabulary {
        self.reindex(self.size() * 3 / 2);
        Vocabulary { text: self.text.into(), starts: self.starts.into(), slots: self.slots.into() }
    }

    fn reindex(&mut self, slots: usize) {
        self.slots.clear();
        self.slots.resize(slots, EMPTY);
        self.slots.shrink_to_fit();
        (FIRST_WORD..self.size() as Token).for_each(|token| self.index(token));
    }

    fn index(&mut self, token: Token) {
        if self.bytes(token).is_empty() {
            return;
        }
        let (first, tag) = self.place(self.bytes(token));
        let (before, after) = self.slots.split_at_mut(first);
        let free = after.iter_mut().chain(before).find(|slot| **slot == EMPTY);
        *free.expect("there are more slots than words") = tag | token;
    }
}

impl Vocabulary {
    /// Adds the vocabulary to a file.
    pub fn write(&self, writer: &mut ContainerWriter) {
        writer.add("vocabulary.text", &self.text);
        writer.add("vocabulary.starts", &self.starts);
        writer.add("vocabulary.slots", &self.slots);
    }

    /// Whether `file` has a vocabulary.
    pub fn is_in(file: &Container) -> bool {
        file.has("vocabulary.text")
    }

    /// Uses a vocabulary in place. Look-ups check their bounds, so damage loses words at worst.
    pub fn read(file: &Container) -> Result<Self> {
        let vocabulary = Self {
            text: file.array("vocabulary.text")?,
            starts: file.array("vocabulary.starts")?,
            slots: file.array("vocabulary.slots")?,
        };
        let has_markers = vocabulary.starts.len() > MARKERS.len();
        if has_markers { Ok(vocabulary) } else { Err(Error::corrupt("the vocabulary")) }
    }
}

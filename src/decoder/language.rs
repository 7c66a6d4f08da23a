//! What the language models say of a word after a state, and a cache of it. Each key of a syllable
//! proposes the same words after the same states, and so does an edit far before them.

use super::lattice::Memory;
use crate::crf::network::Window;
use crate::lexicon::Entry;
use crate::ngram::History;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::RefCell;
use std::hash::BuildHasher;

/// The cache starts afresh when it holds this many words, so that it stays in the processor's.
const SMALL_LIMIT: usize = 400;
/// With more keys than this, an edit is slow enough to be worth keeping the words of all of them.
const LONG_KEYS: usize = 128;
const WORDS_PER_KEY: usize = 16;

/// The scores of a word, and what each model remembers after it.
#[derive(Clone, Copy)]
pub(super) struct Language {
    pub by_words: f32,
    pub by_characters: f32,
    pub fit: f32,
    pub words: History,
    pub characters: History,
    pub window: Window,
}

impl Language {
    /// Before the word.
    #[inline]
    pub fn before(&Memory { words, characters, window, .. }: &Memory) -> Self {
        Self { by_words: 0.0, by_characters: 0.0, fit: 0.0, words, characters, window }
    }
}

/// A hash of all that the language models remember of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct LanguageKey(u64);

impl LanguageKey {
    #[inline]
    pub fn of(memory: &Memory) -> Self {
        let ngrams = (memory.words.identity(), memory.characters.identity());
        Self(FxBuildHasher.hash_one((ngrams, memory.window.identity())))
    }
}

/// It holds for one model and one set of features.
#[derive(Default)]
pub(crate) struct LanguageCache(RefCell<FxHashMap<(LanguageKey, Entry), Language>>);

impl LanguageCache {
    pub(super) fn clear(&mut self) {
        self.0.get_mut().clear();
    }

    /// Before a column is added to an input of `keys` keys.
    #[inline]
    pub(super) fn make_room(&mut self, keys: usize) {
        let limit = if keys > LONG_KEYS { WORDS_PER_KEY * keys } else { SMALL_LIMIT };
        if self.0.get_mut().len() > limit {
            self.clear();
        }
    }

    #[inline]
    pub(super) fn get(&self, state: LanguageKey, entry: Entry) -> Option<Language> {
        self.0.borrow().get(&(state, entry)).copied()
    }

    #[inline]
    pub(super) fn set(&self, state: LanguageKey, entry: Entry, language: Language) {
        self.0.borrow_mut().insert((state, entry), language);
    }

    #[inline]
    pub(super) fn get_or(
        &self,
        state: LanguageKey,
        entry: Entry,
        compute: impl FnOnce() -> Language,
    ) -> Language {
        *self.0.borrow_mut().entry((state, entry)).or_insert_with(compute)
    }
}

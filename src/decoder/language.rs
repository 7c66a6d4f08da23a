//! What the language models say of a word after a state, and a cache of it. While a syllable is
//! typed, each of its keys proposes the same words after the same states.

use super::lattice::Memory;
use crate::crf::network::Window;
use crate::lexicon::Entry;
use crate::ngram::History;
use std::cell::Cell;

/// The cache has two to this power slots, which a syllable's few hundred steps seldom share.
const SLOT_BITS: u32 = 9;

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

/// A state's number among all that its lattice has ever had, so that no slot can go stale.
pub(super) type Serial = u64;

#[derive(Default)]
pub(crate) struct LanguageCache {
    /// Empty until it is [`enabled`](Self::enable).
    slots: Vec<Cell<Option<(u64, Language)>>>,
}

impl LanguageCache {
    pub(super) fn enable(&mut self) {
        self.slots.resize(1 << SLOT_BITS, Cell::new(None));
    }

    /// An entry has at most 24 bits.
    #[inline]
    fn locate(&self, state: Serial, entry: Entry) -> (u64, &Cell<Option<(u64, Language)>>) {
        let key = state << 24 | u64::from(entry);
        (key, &self.slots[(key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOT_BITS)) as usize])
    }

    #[inline]
    pub(super) fn get(&self, state: Serial, entry: Entry) -> Option<Language> {
        let (key, slot) = self.locate(state, entry);
        slot.get().filter(|known| known.0 == key).map(|known| known.1)
    }

    #[inline]
    pub(super) fn set(&self, state: Serial, entry: Entry, language: Language) {
        let (key, slot) = self.locate(state, entry);
        slot.set(Some((key, language)));
    }

    #[inline]
    pub(super) fn get_or(
        &self,
        state: Serial,
        entry: Entry,
        compute: impl FnOnce() -> Language,
    ) -> Language {
        self.get(state, entry).unwrap_or_else(|| {
            let language = compute();
            self.set(state, entry, language);
            language
        })
    }
}

//! What the language models say of a word after a state, and a cache of it. While a syllable is
//! typed, each of its keys proposes the same words after the same states.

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
    pub(super) fn has(&self, state: Serial, entry: Entry) -> bool {
        let (key, slot) = self.locate(state, entry);
        slot.get().is_some_and(|known| known.0 == key)
    }

    #[inline]
    pub(super) fn get_or(
        &self,
        state: Serial,
        entry: Entry,
        compute: impl FnOnce() -> Language,
    ) -> Language {
        let (key, slot) = self.locate(state, entry);
        slot.get().filter(|known| known.0 == key).map_or_else(
            || {
                let language = compute();
                slot.set(Some((key, language)));
                language
            },
            |known| known.1,
        )
    }
}

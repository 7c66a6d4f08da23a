//! Looking up custom phrases, and pinning candidates.

use super::learning::no_store;
use super::{CandidateKind, Composer, Setting, Stale};
use crate::candidates::PhraseLookup;
use crate::learning::{Phrase, PhraseKind};
use crate::spelling::Layout;
use crate::store::UserStore;
use crate::{Error, Result};

impl Setting {
    /// Where to look for the phrases of the `typed` keys, if there can be any.
    #[inline]
    pub(super) fn phrases<'a>(&'a self, typed: &'a str) -> Option<PhraseLookup<'a>> {
        self.lookup(typed).filter(|lookup| self.options.list.phrases && lookup.table.len() > 0)
    }

    fn lookup<'a>(&'a self, typed: &'a str) -> Option<PhraseLookup<'a>> {
        let (table, layout) =
            (&self.learning.snapshot()?.phrases, self.options.speller.rules().layout.as_ref());
        // On the keypad, the search's keys have the letters of the syllables that were fixed.
        let keys = match layout {
            Some(Layout::Keypad) => str::from_utf8(&self.input.keys).ok()?,
            _ => typed,
        };
        Some(PhraseLookup { table, keys, layout })
    }
}

impl Composer {
    /// Makes the candidate at `index` the first for the keys that it consumes, from now on, in
    /// place of any other that was pinned.
    ///
    /// It fails with no user store, with `private` on or `phrases` off, and for a date, a time or
    /// a number. Like a commit, it doesn't fail for trouble with the store's file.
    ///
    /// ```
    /// # #[cfg(feature = "builtin-model")] {
    /// let mut composer = yinzi::Composer::new(&yinzi::Model::builtin()?);
    /// composer.set_user(Some(&yinzi::user::UserStore::in_memory()));
    /// composer.type_keys("shi")?;
    /// let third = composer.candidate(2).map(|it| it.text().clone());
    /// composer.pin_candidate(2)?;
    /// assert_eq!(composer.candidate(0).map(|it| it.text().clone()), third);
    /// assert!(composer.unpin_candidate(0)?);
    /// # }
    /// # Ok::<(), yinzi::Error>(())
    /// ```
    pub fn pin_candidate(&mut self, index: usize) -> Result<()> {
        let pin = self.pin_for(index)?.ok_or_else(no_store)?;
        let changes = match self.existing_candidate(index)?.kind() {
            CandidateKind::Shortcut => true,
            CandidateKind::Phrase => {
                let phrases = self.open_phrases().map(|lookup| lookup.phrases());
                !phrases.iter().flatten().any(|it| it.text == pin.text)
            }
            _ => false,
        };
        if changes {
            return Err(Error::invalid("a date, a time or a number cannot be pinned"));
        } else if self.narrowings.iter().any(|keys| keys.start < pin.code.len()) {
            return Err(Error::invalid("keys that name a component cannot have a pin"));
        } else if !self.setting.options.list.phrases {
            return Err(Error::invalid("pins are not shown while the option `phrases` is off"));
        }
        self.set_pin(pin, true)
    }

    /// Lets the candidate at `index` take its own place again, and returns whether it was pinned.
    /// With `private` on, it fails for one that is.
    pub fn unpin_candidate(&mut self, index: usize) -> Result<bool> {
        let Some(pin) = self.existing_pin(index)? else { return Ok(false) };
        self.set_pin(pin, false).map(|()| true)
    }

    /// Whether the candidate at `index` is pinned for the keys that it consumes.
    pub fn is_pinned(&mut self, index: usize) -> Result<bool> {
        Ok(self.existing_pin(index)?.is_some())
    }

    /// Unpins the candidate at `index` if it is pinned, and otherwise pins it.
    pub(crate) fn toggle_pin(&mut self, index: usize) -> Result<()> {
        if self.unpin_candidate(index)? { Ok(()) } else { self.pin_candidate(index) }
    }

    /// The pin that would put the candidate at `index` first, if there is a store to hold it.
    fn pin_for(&mut self, index: usize) -> Result<Option<Phrase>> {
        let candidate = self.existing_candidate(index)?;
        let (text, keys) = (candidate.text().clone(), candidate.keys().len());
        let code = self.setting.lookup(self.converted_keys()).map(|it| it.pin_code(keys));
        Ok(code.map(|code| Phrase { kind: PhraseKind::Pin, ..Phrase::new(code, &text) }))
    }

    fn existing_pin(&mut self, index: usize) -> Result<Option<Phrase>> {
        let (pin, lookup) = (self.pin_for(index)?, self.open_phrases());
        Ok(pin.filter(|pin| lookup.is_some_and(|it| it.table.get(&pin.key()).is_some())))
    }

    fn set_pin(&mut self, pin: Phrase, is_on: bool) -> Result<()> {
        if self.is_private() {
            return Err(Error::invalid("pins cannot be changed while the option `private` is on"));
        }
        self.setting.learning.store()?.set_pin(pin, is_on)?;
        self.invalidate(Stale::Lattice);
        Ok(())
    }

    fn converted_keys(&self) -> &str {
        &self.keys[self.selected_keys()..self.converted_end()]
    }

    fn open_phrases(&self) -> Option<PhraseLookup<'_>> {
        self.setting.phrases(self.converted_keys())
    }

    /// Whether `key`, a digit or a mark, goes on a code that the open keys have begun.
    pub(super) fn phrase_takes(&self, key: char) -> bool {
        let begun = &self.keys[self.selected_keys()..self.cursor];
        // The list may not have been read since this input began, so the view may be old.
        let is_continued = |store: &UserStore| {
            let table = &store.snapshot().phrases;
            table.len() > 0 && table.has_code_beginning(&format!("{begun}{key}"))
        };
        self.setting.options.list.phrases
            && key.is_ascii_graphic()
            && !key.is_ascii_alphabetic()
            && !begun.is_empty()
            && self.user().is_some_and(is_continued)
    }

    /// The index of the best conversion, which phrases may have pushed down the list.
    pub(crate) fn best_conversion(&mut self) -> usize {
        let mut is_phrase =
            |&index: &usize| self.candidate(index).is_some_and(|it| it.is_bare_phrase());
        let past = (0..).take_while(&mut is_phrase).count();
        if self.candidate(past).is_some() { past } else { 0 }
    }
}

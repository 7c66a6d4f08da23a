//! Adding and removing custom phrases and pins.

use super::handle::UserStore;
use crate::learning::{Edit, Phrase, PhraseKind};
use crate::spelling::keypad;
use crate::{Error, Result};

impl UserStore {
    /// Adds custom phrases or pins, all or none. A phrase that has the place already moves down,
    /// one with the same code and text is replaced, and so is the code's pin by a new pin.
    pub fn add_phrases(&self, phrases: &[Phrase]) -> Result<()> {
        self.merge(&[], &[], phrases)
    }

    /// Removes the phrase of `code` that has this `text`, or all its phrases, pinned or not, and
    /// wipes them from the file. Returns whether there were any.
    ///
    /// If the file cannot be written this is an error, yet they are gone from memory and leave the
    /// file with the next write.
    pub fn remove_phrase(&self, code: &str, text: Option<&str>) -> Result<bool> {
        self.remove_phrases(code, |phrase| text.is_none_or(|text| text == phrase.text))
    }

    /// Removes the pin of `code`, and returns whether there was one. A custom phrase that was
    /// pinned goes back to its place.
    pub fn unpin(&self, code: &str) -> Result<bool> {
        self.remove_phrases(code, |phrase| phrase.kind == PhraseKind::Pin)
    }

    fn remove_phrases(&self, code: &str, is_unwanted: impl Fn(&Phrase) -> bool) -> Result<bool> {
        self.refresh();
        let digits = String::from_iter(code.bytes().map(keypad::digit).map(char::from));
        let mut keys = Vec::new();
        for phrase in self.snapshot().phrases.with_code(code).into_iter().filter(is_unwanted) {
            keys.push(phrase.key());
            // It may have been pinned on the keypad.
            if phrase.kind != PhraseKind::Pin {
                keys.push(Phrase { code: digits.clone(), kind: PhraseKind::Pin, ..phrase }.key());
            }
        }
        let changes = self.apply(Edit::Remove(keys));
        self.flush().map(|()| !changes.records.is_empty())
    }

    /// Sets or removes a pin for a key press, which waits for the file no longer than a commit.
    pub(crate) fn set_pin(&self, pin: Phrase, is_on: bool) -> Result<()> {
        let edit = if is_on {
            pin.check().map_err(Error::invalid)?;
            self.snapshot().phrases.check_room(std::slice::from_ref(&pin))?;
            Edit::AddPhrases(vec![pin])
        } else {
            Edit::Remove(vec![pin.key()])
        };
        self.edit(edit);
        Ok(())
    }
}

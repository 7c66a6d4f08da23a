//! Changing the keys and moving the cursor.

use super::{Composer, MAX_KEYS, SegmentKind, Stale};
use crate::{Error, ErrorKind, Result};

impl Composer {
    /// Inserts keys at the cursor: any printable ASCII. An apostrophe or a space forces a split,
    /// and what is not pinyin stays as typed. On an error nothing is inserted.
    pub fn type_keys(&mut self, keys: &str) -> Result<()> {
        if keys.len() > MAX_KEYS - self.keys.len() {
            let message = format!("the input holds at most {MAX_KEYS} keys; commit some first");
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        if !keys.bytes().all(|key| matches!(key, b' '..=b'~')) {
            return Err(Error::invalid("keys are printable ASCII; type v for ü"));
        }
        // A new input sees what the user has taught since the last one.
        self.invalidate(if self.keys.is_empty() { Stale::Lattice } else { Stale::Candidates });
        self.unfix_from(self.cursor);
        self.keys.insert_str(self.cursor, keys);
        self.cursor += keys.len();
        Ok(())
    }

    /// The layout in use, or `None` for full pinyin.
    #[doc(hidden)]
    pub fn layout(&self) -> Option<&crate::spelling::Layout> {
        self.setting.options.speller.rules().layout.as_ref()
    }

    /// Whether `key` is part of pinyin under the layout in use. A front end handles other keys
    /// itself, or types them to have them kept as they are.
    pub fn takes_key(&self, key: char) -> bool {
        if let Some(layout) = self.layout().filter(|layout| layout.has_digits()) {
            return u8::try_from(key).is_ok_and(|key| self.keyboard_takes(layout, key));
        }
        let spells = u8::try_from(key).is_ok_and(|key| self.setting.options.speller.takes(key));
        match key {
            _ if self.shortcut_takes(key) || self.phrase_takes(key) => true,
            'a'..='z' => true,
            // Neither an apostrophe nor a layout's `;` starts a syllable.
            _ => (spells || key == '\'') && !self.keys.is_empty(),
        }
    }

    /// All the keys, selected or not.
    pub fn keys(&self) -> &str {
        &self.keys
    }

    /// Deletes the key before the cursor. If that key is selected, undoes its selection instead.
    /// Straight after a syllable was fixed, takes that back. Returns whether anything changed.
    pub fn backspace(&mut self) -> bool {
        if self.follows_syllable() {
            return self.unselect_syllable();
        }
        if self.cursor == self.selected_keys() {
            return self.unselect();
        }
        self.cursor -= 1;
        self.delete()
    }

    /// Deletes the key after the cursor, and returns whether there was one.
    pub fn delete(&mut self) -> bool {
        let has_key = self.cursor < self.keys.len();
        if has_key {
            self.keys.remove(self.cursor);
            self.unfix_from(self.cursor);
            self.invalidate(Stale::Candidates);
        }
        has_key
    }

    /// How many keys are before the cursor.
    pub fn cursor(&self) -> usize {
        self.cursor
    }

    /// Puts the cursor after `position` keys, undoing the selections that reach past it.
    pub fn set_cursor(&mut self, position: usize) -> Result<()> {
        if position > self.keys.len() {
            return Err(Error::new(ErrorKind::OutOfRange, "the cursor is past the last key"));
        }
        self.place_cursor(position);
        Ok(())
    }

    fn place_cursor(&mut self, position: usize) {
        self.drop_selections(
            self.selections.partition_point(|selection| selection.end <= position),
        );
        self.cursor = position;
        self.invalidate(Stale::Preedit);
    }

    /// Moves the cursor by `keys`, leftwards if negative, within the keys that are not selected.
    /// Returns whether it moved.
    pub fn move_by_keys(&mut self, keys: isize) -> bool {
        let from = self.cursor;
        self.place_cursor(
            from.saturating_add_signed(keys).clamp(self.selected_keys(), self.keys.len()),
        );
        self.cursor != from
    }

    /// Like [`move_by_keys`](Self::move_by_keys), by the syllables of the preedit.
    pub fn move_by_syllables(&mut self, syllables: isize) -> bool {
        let (cursor, ends) = (self.cursor, [self.selected_keys(), self.keys.len()]);
        let open =
            self.preedit().segments().iter().filter(|part| part.kind != SegmentKind::Selected);
        let mut stops = Vec::from_iter(open.map(|segment| segment.keys.start).chain(ends));
        stops.sort_unstable();
        stops.dedup();
        let steps = syllables.unsigned_abs();
        let target = match syllables < 0 {
            true => stops.iter().rev().filter(|&&stop| stop < cursor).take(steps).last(),
            false => stops.iter().filter(|&&stop| stop > cursor).take(steps).last(),
        };
        target.map(|&target| self.place_cursor(target)).is_some()
    }
}

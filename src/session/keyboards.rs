//! What is different where digits and marks are input: on the keypad, and in zhuyin.

use super::choices::Choices;
use super::editor::Editor;
use super::key::Key;
use super::settings::Action;
use crate::Result;
use crate::spelling::{Layout, zhuyin};
use xkeysym::key;

/// What picks a candidate while the digits of a number are input.
const NUMBER_SELECTION_KEYS: [char; 10] = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'j'];
/// The keypad's space bar.
const KEYPAD_SPACE: char = '0';

/// Zhuyin's keyboard has symbols where the comma and others are, so it has these marks elsewhere.
const ZHUYIN_MARKS: [(char, &str); 8] = [
    ('<', "，"),
    ('>', "。"),
    ('"', "；"),
    ('\'', "、"),
    ('[', "「"),
    (']', "」"),
    ('{', "『"),
    ('}', "』"),
];

impl Editor<'_> {
    pub(super) fn is_zhuyin(&self) -> bool {
        self.composer.layout() == Some(&Layout::Zhuyin)
    }

    /// Whether `key` joins the input. In zhuyin, the keypad's digits and marks are themselves.
    pub(super) fn is_input_key(&self, key: Key) -> bool {
        key.character().is_some_and(|it| self.is_input(it))
            && !(self.is_zhuyin() && key.is_keypad())
    }

    /// The keys that pick a candidate just now, in the order of the page. In zhuyin they are input
    /// until the user turns to the list.
    pub(super) fn selection_keys(&self) -> &[char] {
        match self.composer.layout() {
            Some(Layout::Keypad) => &self.state.settings.t9_selection_keys,
            Some(Layout::Zhuyin) if !self.state.has_browsed => &[],
            _ if self.composer.is_typing_number() => {
                &NUMBER_SELECTION_KEYS
                    [..self.state.settings.page_size.min(NUMBER_SELECTION_KEYS.len())]
            }
            _ => &self.state.settings.selection_keys,
        }
    }

    /// Whether `character` is a letter that picks a form of the number being typed.
    pub(super) fn picks_number(&self, character: char) -> bool {
        self.composer.is_typing_number() && self.selection_keys().contains(&character)
    }

    /// The place on the page that `key` picks. The keypad's digits are always digits.
    pub(super) fn place_of(&self, key: Key) -> Option<usize> {
        let character = key.character().filter(|_| !key.is_keypad())?;
        self.selection_keys().iter().position(|&selecting| selecting == character)
    }

    /// Whether `key` is for the list, though it spells zhuyin at other times.
    pub(super) fn is_list_key(&self, key: Key) -> bool {
        self.is_zhuyin()
            && self.state.has_browsed
            && (self.place_of(key).is_some() || self.state.settings.action(key).is_some())
    }

    /// The layout's own mark for a key.
    pub(super) fn layout_mark(&self, key: char) -> Option<&'static str> {
        ZHUYIN_MARKS.iter().find(|mark| mark.0 == key && self.is_zhuyin()).map(|mark| mark.1)
    }

    pub fn select_syllable(&mut self, index: usize) -> Result<()> {
        self.convert_all();
        self.composer.select_syllable(index)?;
        self.close_list();
        Ok(())
    }

    pub fn unselect_syllable(&mut self) -> bool {
        let has_changed = self.composer.unselect_syllable();
        if has_changed {
            self.close_list();
        }
        has_changed
    }

    /// Acts on a key that the layout has a use of its own for during input, and returns whether it
    /// is one.
    pub(super) fn press_for_layout(&mut self, key: Key) -> bool {
        match self.composer.layout() {
            Some(Layout::Keypad) => self.press_on_keypad(key),
            Some(Layout::Zhuyin) => self.press_in_zhuyin(key),
            _ => false,
        }
    }

    fn press_on_keypad(&mut self, key: Key) -> bool {
        let Some(character) = key.character().filter(|&it| !self.is_input(it)) else {
            return false;
        };
        let fixing = self.state.settings.syllable_keys.iter().position(|&it| it == character);
        match fixing {
            _ if self.place_of(key).is_some() => return false,
            // As with candidates, a key past the end of the list does nothing.
            Some(index) => _ = self.select_syllable(index),
            None if character == KEYPAD_SPACE => self.on_list(Self::take_highlighted),
            None => return false,
        }
        true
    }

    fn press_in_zhuyin(&mut self, key: Key) -> bool {
        let (is_in_list, character) = (self.state.has_browsed, key.character());
        let is_plain = key.shortcut_modifiers() == 0;
        match key.keysym {
            key::space if is_plain && (is_in_list || !self.awaits_first_tone()) => {
                self.on_list(Self::take_highlighted)
            }
            _ if self.is_list_key(key) => {
                let choices = self.choices();
                return self.press_bound(&choices, key);
            }
            key::Return if is_plain && key.has(Key::SHIFT) => self.commit_as_typed(),
            key::Return if is_plain && is_in_list => self.on_list(Self::take_highlighted),
            key::Return if is_plain => self.commit(),
            key::Escape if is_plain && is_in_list => self.close_list(),
            _ => match character.filter(|_| !key.is_keypad()) {
                Some(tone) if self.is_input(tone) && self.corrects_tone(tone) => {
                    self.composer.backspace();
                    self.type_key(tone);
                }
                // The brackets are quotation marks here, until the user turns to the list.
                Some(mark)
                    if matches!(
                        self.state.settings.action(key),
                        Some(Action::TakeCharacter { .. })
                    ) && !self.is_input(mark) =>
                {
                    self.commit();
                    self.insert(key, mark);
                }
                _ => return false,
            },
        }
        true
    }

    fn on_list(&mut self, act: fn(&mut Self, &Choices)) {
        let choices = self.choices();
        act(self, &choices);
    }

    /// Whether `key` is a tone, straight after another one or a split.
    fn corrects_tone(&self, key: char) -> bool {
        let last = self.composer.cursor().checked_sub(1);
        u8::try_from(key).is_ok_and(|key| zhuyin::tone(key).is_some())
            && last.is_some_and(|last| self.composer.ends_syllable(last))
    }

    /// Whether the symbols between the last tone and the cursor are one whole syllable. After more,
    /// the user is leaving tones out, and means Space to pick.
    fn awaits_first_tone(&self) -> bool {
        let before = &self.composer.keys()[self.composer.selected_keys()..self.composer.cursor()];
        let last = before.as_bytes().rsplit(|&key| zhuyin::symbol(key).is_none()).next();
        last.is_some_and(|keys| self.composer.is_whole_syllable(keys))
    }

    /// Ends the input when the user turns to something else. Pinyin may have been the start of an
    /// English word, but zhuyin's keys are no text: what was shown is kept. Nothing is learned.
    pub(super) fn abandon_input(&mut self) {
        if self.is_zhuyin() && !self.open_keys().is_empty() {
            self.composer.move_by_keys(isize::MAX);
            let outcome = self.composer.select(0);
            debug_assert!(outcome.is_ok(), "any keys have a candidate");
        }
        self.commit_as_typed();
    }
}

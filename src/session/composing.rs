//! What each key does while there is input.

use super::choices::{Choices, Entry};
use super::editor::Editor;
use super::key::Key;
use super::settings::Action;
use crate::composer::MAX_KEYS;
use xkeysym::key;

impl Editor<'_> {
    /// Whether `character` joins the input. The composer decides, so a new kind of input needs no
    /// change here. Among letters, a capital begins a Latin word.
    pub(super) fn is_input(&self, character: char) -> bool {
        (self.composer.takes_key(character) && !self.picks_number(character))
            || (character.is_ascii_uppercase() && !self.composer.spells_with_digits())
    }

    pub(super) fn type_key(&mut self, character: char) {
        if self.composer.keys().len() == MAX_KEYS {
            self.state.continues_address = self.convert_all().is_address;
            self.commit();
        }
        let outcome = self.composer.type_keys(character.encode_utf8(&mut [0; 4]));
        debug_assert!(outcome.is_ok(), "only ASCII is input, and there is room");
        self.close_list();
    }

    /// Whether digits and marks are text, even those that would select or turn the page. They are
    /// in a Latin word, until the user shows interest in the list.
    pub(super) fn is_typing_latin(&self, choices: &Choices) -> bool {
        !self.state.has_browsed && choices.latin.is_before(self.composer.cursor())
    }

    pub(super) fn press_while_composing(&mut self, key: Key) -> bool {
        if self.press_for_layout(key) {
            return true;
        }
        let character = key.character();
        if let Some(character) = character.filter(|_| self.is_input_key(key)) {
            self.type_key(character);
            return true;
        }
        let choices = self.choices();
        match character {
            // Shift is often still down after a capital, so Shift+Space switches nothing here.
            Some(' ') if !key.is_keypad() => self.take_highlighted(&choices),
            Some(character) => self.press_character(&choices, key, character),
            None => return self.press_bound(&choices, key) || self.press_editing(&choices, key),
        }
        true
    }

    fn press_character(&mut self, choices: &Choices, key: Key, character: char) {
        let is_latin = self.is_typing_latin(choices);
        let may_be_input = !self.state.has_browsed
            && !self.composer.spells_with_digits()
            && (choices.latin.is_address || !key.is_keypad());
        if may_be_input && self.extends_latin(&choices.latin, character) {
            return self.type_key(character);
        }
        if may_be_input
            && !choices.latin.is_address
            && let Some(typed) = self.address_begun_by(&choices.latin, character)
        {
            self.commit_all_but(typed);
            return self.type_key(character);
        }
        // With no page to go back to, a key that does so is meant as its mark.
        let back = Action::TurnPage { forward: false };
        let is_mark = !self.state.has_browsed && self.state.settings.action(key) == Some(back);
        if is_latin || is_mark || !self.press_bound(choices, key) {
            self.commit();
            self.insert(key, character);
        }
    }

    /// Commits the pinyin before the last `count` keys, if there is any.
    fn commit_all_but(&mut self, count: usize) {
        let keys = self.open_keys();
        if count < keys.len() {
            let rest = keys[keys.len() - count..].to_owned();
            (0..count).for_each(|_| _ = self.composer.backspace());
            self.commit();
            rest.chars().for_each(|character| self.type_key(character));
        }
    }

    /// Acts on a key that the settings name, and returns whether it is one.
    pub(super) fn press_bound(&mut self, choices: &Choices, key: Key) -> bool {
        if let Some(place) = self.place_of(key) {
            if let Some(entry) = self.entry_on_page(choices, place) {
                self.take(choices, entry);
            }
            return true;
        }
        match self.state.settings.action(key) {
            None => return false,
            Some(Action::Toggle(switch)) => self.toggle(switch),
            Some(Action::TurnPage { forward }) => _ = self.turn_page(forward),
            Some(Action::MoveHighlight { forward }) => _ = self.move_highlight(forward),
            Some(Action::TakeCharacter { last }) => self.take_character(choices, last),
            Some(Action::Pin) => {
                // Where nothing can be pinned, as in a private field, the list stays as it is.
                if let Some(Entry::Candidate(index)) = self.highlighted(choices)
                    && self.composer.toggle_pin(index).is_ok()
                {
                    self.close_list();
                }
            }
            Some(Action::Forget) => {
                if let Some(Entry::Candidate(index)) = self.highlighted(choices) {
                    // With no store there is nothing to forget, and a store logs its own troubles.
                    _ = self.composer.forget_candidate(index);
                    self.close_list();
                }
            }
        }
        true
    }

    /// Acts on a key that types nothing, and returns whether it is the session's.
    fn press_editing(&mut self, choices: &Choices, key: Key) -> bool {
        match (key.keysym, key.shortcut_modifiers()) {
            (key::Tab, 0) => {
                self.take_highlighted(choices);
                return true;
            }
            (key::Return, 0) => self.commit_as_typed(),
            (key::Escape, 0) => self.composer.clear(),
            (key::BackSpace, 0) => self.backspace(),
            (key::BackSpace, Key::CONTROL) => self.delete_syllable(),
            (key::Delete, 0) => _ = self.composer.delete(),
            (key::Left, 0) => _ = self.composer.move_by_keys(-1) || self.composer.unselect(),
            (key::Right, 0) => _ = self.composer.move_by_keys(1),
            (key::Left, Key::CONTROL) => self.move_by_syllables(-1),
            (key::Right, Key::CONTROL) => self.move_by_syllables(1),
            (key::Home, 0) => _ = self.composer.move_by_keys(isize::MIN),
            (key::End, 0) => _ = self.composer.move_by_keys(isize::MAX),
            _ => {
                if key.starts_accent() {
                    self.commit();
                }
                return false;
            }
        }
        // Deleting the last unselected key would leave nothing to choose from.
        if self.composer.is_all_selected() {
            self.composer.unselect();
        }
        self.close_list();
        true
    }

    /// At the end of the input, takes back the last thing done: a key, a selection or a fixed
    /// syllable.
    fn backspace(&mut self) {
        let length = self.composer.keys().len();
        let follows_selection = self.composer.cursor() == length
            && length <= self.state.keys_at_selection
            && !self.composer.follows_syllable();
        if !(follows_selection && self.composer.unselect()) {
            self.composer.backspace();
        }
    }

    fn move_by_syllables(&mut self, count: isize) {
        self.convert_all();
        self.composer.move_by_syllables(count);
    }

    fn delete_syllable(&mut self) {
        let end = self.composer.cursor();
        self.move_by_syllables(-1);
        (self.composer.cursor()..end).for_each(|_| _ = self.composer.delete());
    }
}

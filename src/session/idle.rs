//! What each key does when there is no input.

use super::choices::Choices;
use super::editor::Editor;
use super::key::Key;
use super::settings::{Action, Prediction, Switch};
use xkeysym::key;

impl Editor<'_> {
    pub(super) fn press_while_idle(&mut self, key: Key, follows_commit: bool) -> bool {
        let character = key.character();
        let is_chinese = !self.state.settings.is_on(Switch::English) && !key.has(Key::CAPS_LOCK);
        let is_input = is_chinese && self.is_input_key(key) && !self.is_list_key(key);
        if let Some(character) = character.filter(|_| is_input) {
            self.state.continues_address = self.state.preceding.is_unfinished_address();
            self.type_key(character);
            return true;
        }
        // English has only Latin punctuation, so that switch's key is the application's there.
        if let Some(Action::Toggle(switch)) = self.state.settings.action(key)
            && !(switch == Switch::LatinPunctuation && self.state.settings.is_on(Switch::English))
        {
            self.toggle(switch);
            return true;
        }
        if self.state.is_predicting && self.press_among_predictions(key) {
            return true;
        }
        self.close_list();
        match character {
            Some(character) => self.insert(key, character),
            None => {
                self.follow_application(key, follows_commit);
                false
            }
        }
    }

    fn press_among_predictions(&mut self, key: Key) -> bool {
        let choices = Choices::default();
        let takes_characters = self.state.settings.prediction == Prediction::On;
        if let Some(character) = key.character() {
            let entry = match self.place_of(key) {
                _ if !takes_characters => None,
                Some(place) => self.entry_on_page(&choices, place),
                None => self.highlighted(&choices).filter(|_| character == ' '),
            };
            return entry.map(|entry| self.take(&choices, entry)).is_some();
        }
        match (self.state.settings.action(key), key.keysym, key.shortcut_modifiers()) {
            (Some(Action::TurnPage { forward }), ..) => _ = self.turn_page(forward),
            (Some(Action::MoveHighlight { forward }), ..) => _ = self.move_highlight(forward),
            (_, key::Tab, 0) => self.take_highlighted(&choices),
            (_, key::Escape, 0) => self.close_list(),
            _ => return false,
        }
        true
    }

    /// Guesses what the application does with a key that types nothing, for hosts that don't give
    /// their text.
    fn follow_application(&mut self, key: Key, follows_commit: bool) {
        match (key.keysym, key.shortcut_modifiers()) {
            (key::BackSpace, 0) => {
                // Deleting what was just committed says that it was a mistake.
                if follows_commit {
                    self.composer.undo_lesson();
                }
                self.state.preceding.pop();
                self.composer.shorten_context();
            }
            (key::Return, _) => {
                self.state.preceding.push("\n");
                self.composer.set_context("");
            }
            _ => {
                self.state.preceding.interrupt();
                self.composer.set_context("");
            }
        }
    }
}

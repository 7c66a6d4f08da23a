//! Where a key event goes first.

use super::editor::{Editor, Field};
use super::key::Key;
use super::settings::Action;

impl Editor<'_> {
    pub fn press(&mut self, key: Key) -> bool {
        if self.state.field == Field::Password {
            return false;
        }
        let key = key.normalised();
        // The application keeps track of modifiers and releases too, so it gets them all.
        if key.has(Key::RELEASE) {
            self.release(key);
            return false;
        }
        self.state.lone_modifier = Some(key).filter(|key| key.is_modifier());
        if key.is_modifier() {
            return false;
        }
        let follows_commit = std::mem::take(&mut self.state.follows_commit);
        match self.is_composing() {
            true => self.press_while_composing(key),
            false => self.press_while_idle(key, follows_commit),
        }
    }

    /// A modifier acts when it is tapped, since it may otherwise be the start of a capital.
    fn release(&mut self, key: Key) {
        if let Some(tapped) = self.state.lone_modifier.take_if(|it| it.keysym == key.keysym)
            && let Some(Action::Toggle(switch)) = self.state.settings.action(tapped)
        {
            self.toggle(switch);
        }
    }
}

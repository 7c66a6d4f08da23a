//! The application's side of typing: a text field whose cursor stays at the end.

use xkeysym::key;
use yinzi::session::{Key, Session, View};

pub struct TextField {
    session: Session,
    pub text: String,
    /// How much of the text that the field began with is left.
    original: usize,
    pub view: View,
}

impl TextField {
    pub fn new(mut session: Session, text: &str) -> Self {
        let view = session.view().clone();
        Self { session, text: text.to_owned(), original: text.len(), view }
    }

    /// Presses and releases a key, and returns whether the session handled it. If not, the field
    /// types a printable key, and deletes for Backspace.
    pub fn tap(&mut self, key: Key) -> bool {
        self.session.set_context(&self.text);
        let is_handled = self.session.press(key);
        self.session.press(key.released());
        self.read_view();
        match key.character() {
            _ if is_handled => {}
            Some(character) => self.text.push(character),
            None if key.keysym == key::BackSpace => {
                self.text.pop();
                self.original = self.original.min(self.text.len());
            }
            None => {}
        }
        is_handled
    }

    /// Commits any input.
    pub fn finish(&mut self) {
        self.session.commit();
        self.read_view();
    }

    /// What has been typed into the field.
    pub fn added(&self) -> &str {
        &self.text[self.original..]
    }

    fn read_view(&mut self) {
        self.view.clone_from(self.session.view());
        self.text.push_str(&self.view.commit);
    }
}

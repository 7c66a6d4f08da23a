//! What each key does. A front end passes its key events to a [`Session`] and draws the [`View`].

mod choices;
mod composing;
mod editor;
mod idle;
mod key;
mod keyboards;
mod latin;
mod preceding;
mod pressing;
mod settings;
mod view;

pub use editor::Field;
pub(crate) use editor::{Editor, State};
pub use key::Key;
pub use view::{Choice, Offset, View, ViewSegment};

use crate::{Composer, Model, Result};

/// An input method for one text field.
///
/// ```
/// # #[cfg(feature = "builtin-model")] {
/// use yinzi::session::{Key, Session};
///
/// let mut session = Session::new(&yinzi::Model::builtin()?);
/// for key in "nihao".chars() {
///     session.press(key.into());
/// }
/// assert_eq!(session.view().preedit.as_str(), "ni hao");
/// assert!(session.press("space".parse::<Key>()?));
/// assert_eq!(session.view().commit.as_str(), "你好");
/// # }
/// # Ok::<(), yinzi::Error>(())
/// ```
pub struct Session {
    composer: Composer,
    state: State,
    view: View,
}

impl From<Composer> for Session {
    fn from(composer: Composer) -> Self {
        Self { composer, state: State::default(), view: View::default() }
    }
}

impl Session {
    /// A session with the default options.
    pub fn new(model: &Model) -> Self {
        Composer::new(model).into()
    }

    fn editor(&mut self) -> Editor<'_> {
        Editor::new(&mut self.composer, &mut self.state)
    }

    /// The composer, for the user store and dictionaries.
    pub fn composer(&mut self) -> &mut Composer {
        &mut self.composer
    }

    /// Sets an option of the session, or of its composer.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        self.editor().set_option(name, value)
    }

    /// The value of an option.
    pub fn option(&mut self, name: &str) -> Result<String> {
        self.editor().option(name)
    }

    /// Takes a key's press or release, and returns whether it was handled. Either way, read the
    /// view next. A key that was not handled then goes to the application.
    pub fn press(&mut self, key: Key) -> bool {
        self.editor().press(key)
    }

    /// What to insert and what to draw. Text to commit is in one view only.
    pub fn view(&mut self) -> &View {
        Editor::new(&mut self.composer, &mut self.state).write_view(&mut self.view);
        &self.view
    }

    /// Picks the candidate at `place` on the page, as a click does.
    pub fn select(&mut self, place: usize) -> Result<()> {
        self.editor().select(place)
    }

    /// Fixes the keypad's next digits as the one of [`View::syllables`] at `index`.
    pub fn select_syllable(&mut self, index: usize) -> Result<()> {
        self.editor().select_syllable(index)
    }

    /// Takes back the syllable that was fixed last, and returns whether there was one.
    pub fn unselect_syllable(&mut self) -> bool {
        self.editor().unselect_syllable()
    }

    /// Shows the next page or the one before, and returns whether there was one.
    pub fn turn_page(&mut self, forward: bool) -> bool {
        self.editor().turn_page(forward)
    }

    /// Highlights the next candidate or the one before, and returns whether there was one.
    pub fn move_highlight(&mut self, forward: bool) -> bool {
        self.editor().move_highlight(forward)
    }

    /// Puts the cursor after this many characters of the preedit. A click in selected text opens
    /// it again.
    pub fn click_preedit(&mut self, characters: usize) -> Result<()> {
        self.editor().click_preedit(characters)
    }

    /// Commits the highlighted candidate and the best conversion of the rest.
    pub fn commit(&mut self) {
        self.editor().commit();
    }

    /// Commits the input as typed, or zhuyin as converted, and forgets the text before it.
    pub fn focus_out(&mut self) {
        self.editor().focus_out();
    }

    /// Drops the input, and forgets the text before it.
    pub fn reset(&mut self) {
        self.editor().reset();
    }

    /// Gives the field's text before the cursor. It is ignored while there is input.
    pub fn set_context(&mut self, text: &str) {
        self.editor().set_context(text);
    }

    /// Says what kind of field this is. Leaving a private one drops the input.
    pub fn set_field(&mut self, field: Field) {
        self.editor().set_field(field);
    }
}

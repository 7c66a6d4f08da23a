//! A session's state, and the ways in which text leaves it.

use super::key::Key;
use super::preceding::Preceding;
use super::settings::{Prediction, Settings, Switch};
use crate::composer::options::{SWITCH, choose};
use crate::{Composer, Error, Result};

/// What a text field is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Field {
    /// Ordinary text.
    #[default]
    Normal,
    /// Keys are converted, but nothing is learned, kept or predicted.
    Private,
    /// Every key goes to the application.
    Password,
}

/// All that a session holds beside its composer.
#[derive(Default)]
pub(crate) struct State {
    pub(super) settings: Settings,
    pub(super) field: Field,
    /// The `private` option, which a field that is not normal overrides.
    asks_privacy: bool,
    pub(super) preceding: Preceding,
    /// Committed text that no view has carried yet.
    pub(super) undelivered: String,
    /// An index in the whole list. The page follows it.
    pub(super) highlight: usize,
    /// Whether the user has moved through the present list.
    pub(super) has_browsed: bool,
    pub(super) is_predicting: bool,
    /// Whether the input is the rest of an address that the field has the beginning of.
    pub(super) continues_address: bool,
    /// How many keys there were at the last selection.
    pub(super) keys_at_selection: usize,
    /// Whether nothing has been pressed since a candidate was committed.
    pub(super) follows_commit: bool,
    /// A modifier that went down with no key after it, so that its release is a tap.
    pub(super) lone_modifier: Option<Key>,
}

/// A composer and a session's state, borrowed for one call. They are owned apart because the C API
/// lends the composer as a handle of its own.
pub(crate) struct Editor<'a> {
    pub(super) composer: &'a mut Composer,
    pub(super) state: &'a mut State,
}

impl<'a> Editor<'a> {
    pub fn new(composer: &'a mut Composer, state: &'a mut State) -> Self {
        Self { composer, state }
    }

    pub fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        if name == "private" && self.state.field != Field::Normal {
            self.state.asks_privacy = choose(name, value, &SWITCH)?;
        } else if !self.state.settings.set(name, value)? {
            // An unknown name gets the message that lists the session's options too.
            self.option(name)?;
            self.composer.set_option(name, value)?;
        }
        self.settle_switches();
        Ok(())
    }

    pub fn option(&self, name: &str) -> Result<String> {
        self.state.settings.get(name).map_or_else(|| self.composer.option(name), Ok).map_err(
            |error| {
                let own = Vec::from_iter(Settings::names()).join(", ");
                Error::new(error.kind(), format!("{error}, {own}"))
            },
        )
    }

    pub fn set_field(&mut self, field: Field) {
        let before = std::mem::replace(&mut self.state.field, field);
        if field == before {
            return;
        }
        if before == Field::Normal {
            self.state.asks_privacy = self.composer.is_private();
        }
        let is_private = field != Field::Normal || self.state.asks_privacy;
        let outcome = self.composer.set_option("private", if is_private { "on" } else { "off" });
        debug_assert!(outcome.is_ok());
        match (before, field) {
            (Field::Normal, Field::Private) => self.close_list(),
            _ => self.reset(),
        }
    }

    pub fn set_context(&mut self, text: &str) {
        // Hosts report late, and some count the preedit as text. The list must not change for that.
        if self.is_composing() || self.state.field == Field::Password {
            return;
        }
        self.state.preceding.clear();
        self.state.preceding.push(text);
        let known = self.composer.context().to_owned();
        self.composer.set_context(text);
        let given = self.composer.context();
        if given.is_empty() || !(given.ends_with(&known) || known.ends_with(given)) {
            self.state.follows_commit = false;
            self.close_list();
        }
    }

    pub fn focus_out(&mut self) {
        self.abandon_input();
        self.reset();
    }

    pub fn reset(&mut self) {
        self.composer.reset();
        self.close_list();
        self.state.preceding.clear();
        (self.state.follows_commit, self.state.lone_modifier) = (false, None);
    }

    pub(super) fn is_composing(&self) -> bool {
        !self.composer.keys().is_empty()
    }

    /// The keys that are not selected.
    pub(super) fn open_keys(&self) -> &str {
        &self.composer.keys()[self.composer.selected_keys()..]
    }

    pub(super) fn toggle(&mut self, switch: Switch) {
        self.state.settings.toggle(switch);
        self.settle_switches();
    }

    /// English mode has no input.
    fn settle_switches(&mut self) {
        if self.state.settings.is_on(Switch::English) {
            self.abandon_input();
        }
        self.close_list();
    }

    /// Goes back to the top of the candidates, and hides any predictions.
    pub(super) fn close_list(&mut self) {
        (self.state.highlight, self.state.has_browsed, self.state.is_predicting) =
            (0, false, false);
    }

    pub(super) fn offer_predictions(&mut self) {
        self.close_list();
        self.state.is_predicting = self.state.settings.prediction != Prediction::Off
            && !self.composer.is_private()
            && !self.composer.predictions().is_empty();
    }

    pub(super) fn commit_as_typed(&mut self) {
        if self.is_composing() {
            let text = self.composer.commit_raw().to_string();
            self.deliver(&text);
        }
    }

    /// Hands the host text that the composer's context already has.
    pub(super) fn deliver(&mut self, text: &str) {
        let is_full_width = self.state.settings.is_on(Switch::FullWidth);
        let shown = text.chars().map(|it| if is_full_width { full_width(it) } else { it });
        let start = self.state.undelivered.len();
        self.state.undelivered.extend(shown);
        self.state.preceding.push(&self.state.undelivered[start..]);
        self.close_list();
    }

    /// Sends a printable key that is no input to the field, as its Chinese mark if it has one.
    /// Returns whether that was by a commit. If not, the application types the key.
    pub(super) fn insert(&mut self, key: Key, character: char) -> bool {
        let settings = &self.state.settings;
        let is_latin = settings.is_on(Switch::English)
            || settings.is_on(Switch::LatinPunctuation)
            || key.has(Key::CAPS_LOCK)
            || key.is_keypad();
        let mark = self.layout_mark(character).or_else(|| self.state.preceding.mark(character));
        let mark = mark.filter(|_| !is_latin);
        // A key that was passed on could overtake text that is still to be committed.
        let is_committed = mark.is_some()
            || !self.state.undelivered.is_empty()
            || (settings.is_on(Switch::FullWidth) && character.is_ascii());
        let mut buffer = [0; 4];
        let text = mark.unwrap_or(character.encode_utf8(&mut buffer));
        self.composer.extend_context(text);
        match is_committed {
            true => self.deliver(text),
            false => self.state.preceding.push(text),
        }
        is_committed
    }
}

fn full_width(character: char) -> char {
    const DISTANCE: u32 = '！' as u32 - '!' as u32;
    match character {
        ' ' => '\u{3000}',
        '!'..='~' => char::from_u32(u32::from(character) + DISTANCE).unwrap_or(character),
        _ => character,
    }
}

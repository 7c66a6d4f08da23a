//! A session's options, by name: its switches, its page and the keys that can be chosen.

use super::key::Key;
use crate::composer::options::{choose, name_of};
use crate::{Error, Result};
use once_cell::sync::Lazy;

const MAX_PAGE_SIZE: usize = 30;

/// Something that is on or off, and shown in the view.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Switch {
    English,
    FullWidth,
    LatinPunctuation,
}

/// Each switch's option, with its values for off and on.
const SWITCHES: [(Switch, &str, [&str; 2]); 3] = [
    (Switch::English, "mode", ["chinese", "english"]),
    (Switch::FullWidth, "width", ["half", "full"]),
    (Switch::LatinPunctuation, "punctuation", ["chinese", "latin"]),
];

/// What a key can be bound to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Toggle(Switch),
    TurnPage { forward: bool },
    MoveHighlight { forward: bool },
    TakeCharacter { last: bool },
    Forget,
    Pin,
}

/// Each action's option and default keys. Of two that share a key, the earlier has it.
const BINDINGS: [(Action, &str, &str); 11] = [
    (Action::Toggle(Switch::English), "mode_keys", "Shift_L Shift_R"),
    (Action::Toggle(Switch::FullWidth), "width_keys", "Shift+space"),
    (Action::Toggle(Switch::LatinPunctuation), "punctuation_keys", "Control+period"),
    (Action::TurnPage { forward: false }, "previous_page_keys", "minus Page_Up"),
    (Action::TurnPage { forward: true }, "next_page_keys", "equal Page_Down"),
    (Action::MoveHighlight { forward: false }, "previous_candidate_keys", "Up Shift+Tab"),
    (Action::MoveHighlight { forward: true }, "next_candidate_keys", "Down"),
    (Action::TakeCharacter { last: false }, "first_character_keys", "bracketleft"),
    (Action::TakeCharacter { last: true }, "last_character_keys", "bracketright"),
    (Action::Forget, "forget_keys", "Control+Delete"),
    (Action::Pin, "pin_keys", "Control+t"),
];

/// Whether likely next words follow a commit, and what takes one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Prediction {
    Off,
    /// Tab, Space or a selection key.
    On,
    /// Only Tab, so that spaces and digits are typed.
    Tab,
}

const PREDICTIONS: [(&str, Prediction); 3] =
    [("off", Prediction::Off), ("on", Prediction::On), ("tab", Prediction::Tab)];

#[derive(Clone)]
struct Binding {
    names: String,
    keys: Vec<Key>,
}

impl Binding {
    fn parse(names: &str) -> Result<Self> {
        let names = if names.eq_ignore_ascii_case("none") { "" } else { names };
        let keys = names.split_whitespace().map(|name| name.parse().map(Key::normalised));
        Ok(Self { names: names.to_owned(), keys: keys.collect::<Result<_>>()? })
    }
}

#[derive(Clone)]
pub(super) struct Settings {
    switches: [bool; SWITCHES.len()],
    /// In the order of [`BINDINGS`].
    bindings: Vec<Binding>,
    pub prediction: Prediction,
    pub page_size: usize,
    pub selection_keys: Vec<char>,
    /// On the keypad, where digits are input, the keys that pick a candidate and fix a syllable.
    pub t9_selection_keys: Vec<char>,
    pub syllable_keys: Vec<char>,
}

impl Default for Settings {
    fn default() -> Self {
        static DEFAULT: Lazy<Settings> = Lazy::new(|| Settings {
            switches: Default::default(),
            bindings: Vec::from_iter(BINDINGS.iter().map(|binding| {
                Binding::parse(binding.2).expect("the default keys have known names")
            })),
            prediction: Prediction::Off,
            page_size: 5,
            selection_keys: "1234567890".chars().collect(),
            t9_selection_keys: "asdfghjkl".chars().collect(),
            syllable_keys: "qwertyuiopzxcvbnm".chars().collect(),
        });
        DEFAULT.clone()
    }
}

/// Reads a key for each place of a list. They are marks or `others`, and none `is_input`.
fn parse_key_row(
    name: &str,
    value: &str,
    is_input: fn(&char) -> bool,
    others: &str,
) -> Result<Vec<char>> {
    let keys = Vec::from_iter(value.chars());
    let is_usable = |(place, key): (usize, &char)| {
        let is_taken = is_input(key) || key.is_whitespace() || key.is_control();
        !is_taken && !keys[..place].contains(key)
    };
    if keys.len() > MAX_PAGE_SIZE || !keys.iter().enumerate().all(is_usable) {
        let message = format!("{name} takes up to {MAX_PAGE_SIZE} different {others} or marks");
        return Err(Error::invalid(message));
    }
    Ok(keys)
}

impl Settings {
    pub fn names() -> impl Iterator<Item = &'static str> {
        let switches = SWITCHES.iter().map(|switch| switch.1);
        let others =
            ["prediction", "page_size", "selection_keys", "t9_selection_keys", "syllable_keys"];
        switches.chain(others).chain(BINDINGS.iter().map(|binding| binding.1))
    }

    /// `None` if the option is not the session's.
    pub fn get(&self, name: &str) -> Option<String> {
        if let Some(&(switch, _, values)) = SWITCHES.iter().find(|switch| switch.1 == name) {
            return Some(values[usize::from(self.is_on(switch))].to_owned());
        }
        Some(match name {
            "prediction" => name_of(self.prediction, &PREDICTIONS),
            "page_size" => self.page_size.to_string(),
            "selection_keys" => self.selection_keys.iter().collect(),
            "t9_selection_keys" => self.t9_selection_keys.iter().collect(),
            "syllable_keys" => self.syllable_keys.iter().collect(),
            _ => self.bindings[BINDINGS.iter().position(|it| it.1 == name)?].names.clone(),
        })
    }

    /// Returns whether the option is the session's. Changes nothing if it fails.
    pub fn set(&mut self, name: &str, value: &str) -> Result<bool> {
        if let Some(&(switch, _, [off, on])) = SWITCHES.iter().find(|switch| switch.1 == name) {
            self.switches[switch as usize] = choose(name, value, &[(off, false), (on, true)])?;
        } else if let Some(index) = BINDINGS.iter().position(|binding| binding.1 == name) {
            self.bindings[index] = Binding::parse(value)
                .map_err(|error| Error::invalid(format!("{name}: {error}")))?;
        } else if name == "prediction" {
            self.prediction = choose(name, value, &PREDICTIONS)?;
        } else if name == "page_size" {
            let size = value.parse().ok().filter(|size| (1..=MAX_PAGE_SIZE).contains(size));
            let invalid = || Error::invalid(format!("page_size takes 1 to {MAX_PAGE_SIZE}"));
            self.page_size = size.ok_or_else(invalid)?;
        } else if name == "selection_keys" {
            self.selection_keys = parse_key_row(name, value, char::is_ascii_alphabetic, "digits")?;
        } else if name == "t9_selection_keys" {
            self.t9_selection_keys = parse_key_row(name, value, char::is_ascii_digit, "letters")?;
        } else if name == "syllable_keys" {
            self.syllable_keys = parse_key_row(name, value, char::is_ascii_digit, "letters")?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    pub fn is_on(&self, switch: Switch) -> bool {
        self.switches[switch as usize]
    }

    pub fn toggle(&mut self, switch: Switch) {
        self.switches[switch as usize] ^= true;
    }

    /// What `key` is bound to. A binding that names Shift comes before one that doesn't.
    pub fn action(&self, key: Key) -> Option<Action> {
        let find = |with_shift: bool| {
            let fits = |&bound: &Key| bound.has(Key::SHIFT) == with_shift && key.matches(bound);
            self.bindings.iter().position(|binding| binding.keys.iter().any(fits))
        };
        find(true).or_else(|| find(false)).map(|index| BINDINGS[index].0)
    }
}

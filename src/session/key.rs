//! Key events in X11's terms, and their names.

use crate::{Error, Result};
use std::ops::RangeInclusive;
use std::str::FromStr;
use xkeysym::{Keysym, key};

/// A key's press or release: an X11 keysym and the modifier bits, as fcitx5 and IBus give them.
///
/// ```
/// use yinzi::session::Key;
///
/// assert_eq!("Control+s".parse::<Key>()?, Key { modifiers: Key::CONTROL, ..'s'.into() });
/// # Ok::<(), yinzi::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    /// What the key means under the keyboard's layout: Shift and a is `A`.
    pub keysym: u32,
    /// [`Key::SHIFT`] and the like. Unknown bits are ignored.
    pub modifiers: u32,
}

/// The keysyms from here up are this plus a Unicode code point.
const UNICODE_KEYSYMS: u32 = 0x0100_0000;
const DEAD_KEYS: RangeInclusive<u32> = key::dead_grave..=key::dead_longsolidusoverlay;

impl From<char> for Key {
    fn from(character: char) -> Self {
        let keysym = match character {
            '\n' => key::Return,
            _ => Keysym::from_char(character).raw(),
        };
        Self { keysym, modifiers: 0 }
    }
}

impl Key {
    /// Shift is down.
    pub const SHIFT: u32 = 1;
    /// Caps Lock is on.
    pub const CAPS_LOCK: u32 = 1 << 1;
    /// Control is down.
    pub const CONTROL: u32 = 1 << 2;
    /// Alt is down.
    pub const ALT: u32 = 1 << 3;
    /// Super is down: the Windows or Command key.
    pub const SUPER: u32 = 1 << 6;
    /// The key is going up, not down.
    pub const RELEASE: u32 = 1 << 30;
    /// GTK and IBus have bits of their own for Super, Hyper and Meta.
    const VIRTUAL_SUPER: u32 = 0b111 << 26;

    /// The printable character that the key types, unless it is a shortcut.
    pub fn character(self) -> Option<char> {
        let character = Keysym::new(self.keysym).key_char()?;
        (self.shortcut_modifiers() == 0 && !character.is_control()).then_some(character)
    }

    /// The same key, going up.
    #[must_use]
    pub fn released(self) -> Self {
        Self { modifiers: self.modifiers | Self::RELEASE, ..self }
    }

    pub(super) fn has(self, modifier: u32) -> bool {
        self.modifiers & modifier != 0
    }

    /// Which of Control, Alt and Super are down. Some hosts count a modifier key's own press.
    pub(super) fn shortcut_modifiers(self) -> u32 {
        let own = match self.keysym {
            key::Control_L | key::Control_R => Self::CONTROL,
            key::Alt_L | key::Alt_R => Self::ALT,
            key::Super_L | key::Super_R => Self::SUPER,
            _ => 0,
        };
        let virtual_super = if self.has(Self::VIRTUAL_SUPER) { Self::SUPER } else { 0 };
        (self.modifiers | virtual_super) & (Self::CONTROL | Self::ALT | Self::SUPER) & !own
    }

    pub(super) fn is_modifier(self) -> bool {
        Keysym::new(self.keysym).is_modifier_key()
    }

    pub(super) fn is_keypad(self) -> bool {
        Keysym::new(self.keysym).is_keypad_key()
    }

    /// Whether the application will make a character of this key and the next ones.
    pub(super) fn starts_accent(self) -> bool {
        self.keysym == key::Multi_key || DEAD_KEYS.contains(&self.keysym)
    }

    /// The key with one keysym for each meaning: the keypad's Enter is Return.
    pub(super) fn normalised(self) -> Self {
        let keysym = match self.keysym {
            key::KP_Enter | key::ISO_Enter => key::Return,
            key::KP_Delete => key::Delete,
            key::KP_Tab => key::Tab,
            key::ISO_Left_Tab => {
                return Self { keysym: key::Tab, modifiers: self.modifiers | Self::SHIFT };
            }
            // The two sets of cursor keys are in the same order.
            keysym @ key::KP_Home..=key::KP_End => keysym - key::KP_Home + key::Home,
            keysym @ UNICODE_KEYSYMS.. if keysym - UNICODE_KEYSYMS <= key::asciitilde => {
                keysym - UNICODE_KEYSYMS
            }
            keysym => keysym,
        };
        Self { keysym, ..self }
    }

    /// Whether this press is the key `bound` of a setting. Shift need not be named, since layouts
    /// differ in which marks need it, except with a letter.
    pub(super) fn matches(self, bound: Self) -> bool {
        let letter = |key: Self| u8::try_from(key.keysym).ok().filter(u8::is_ascii_alphabetic);
        let (has_shift, needs_shift) = (self.has(Self::SHIFT), bound.has(Self::SHIFT));
        let is_same = match letter(self).zip(letter(bound)) {
            Some((own, other)) => own.eq_ignore_ascii_case(&other) && has_shift == needs_shift,
            None => {
                self.keysym == bound.keysym && (has_shift || !needs_shift || self.is_modifier())
            }
        };
        is_same && self.shortcut_modifiers() == bound.shortcut_modifiers()
    }
}

impl FromStr for Key {
    type Err = Error;

    /// Reads `Control+Shift+KEY`, where KEY is a character, a keysym in hexadecimal (`0xff0d`), or
    /// X11's name for an ASCII or function key (`minus`, `Page_Up`).
    fn from_str(mut name: &str) -> Result<Self> {
        let mut modifiers = 0;
        while let Some((modifier, rest)) = name.split_once('+').filter(|split| !split.1.is_empty())
        {
            modifiers |= match modifier.to_ascii_lowercase().as_str() {
                "shift" => Self::SHIFT,
                "lock" => Self::CAPS_LOCK,
                "control" | "ctrl" => Self::CONTROL,
                "alt" => Self::ALT,
                "super" => Self::SUPER,
                _ => return Err(Error::invalid("the modifiers are Shift, Control, Alt and Super")),
            };
            name = rest;
        }
        let keysym = match (name.parse::<char>(), name.strip_prefix("0x")) {
            (Ok(letter), _) if modifiers & Self::SHIFT != 0 => {
                Some(Self::from(letter.to_ascii_uppercase()).keysym)
            }
            (Ok(character), _) => Some(Self::from(character).keysym),
            (_, Some(digits)) => u32::from_str_radix(digits, 16).ok(),
            _ => keysym_named(name),
        };
        let unknown = || Error::invalid("unknown key; keys have X11's names, such as Page_Up");
        Ok(Self { keysym: keysym.ok_or_else(unknown)?, modifiers })
    }
}

/// The names of the 256 keysyms from `first`. Taking only these, while compiling, keeps some 2,000
/// others out of the library.
const fn names_from(first: u32) -> [Option<&'static str>; 256] {
    let (mut names, mut index) = ([None; 256], 0);
    while index < names.len() {
        names[index] = Keysym::new(first + index as u32).name();
        index += 1;
    }
    names
}

fn keysym_named(name: &str) -> Option<u32> {
    const FUNCTION_KEYSYMS: u32 = 0xff00;
    static LATIN_1: [Option<&str>; 256] = names_from(0);
    static FUNCTIONS: [Option<&str>; 256] = names_from(FUNCTION_KEYSYMS);
    const OTHERS: [(&str, u32); 7] = [
        ("Page_Up", key::Page_Up),
        ("Page_Down", key::Page_Down),
        ("KP_Page_Up", key::KP_Page_Up),
        ("KP_Page_Down", key::KP_Page_Down),
        ("ISO_Left_Tab", key::ISO_Left_Tab),
        ("Enter", key::Return),
        ("Esc", key::Escape),
    ];
    let listed = LATIN_1.iter().zip(0..).chain(FUNCTIONS.iter().zip(FUNCTION_KEYSYMS..));
    let all = listed.filter_map(|(name, keysym)| Some(((*name)?.strip_prefix("XK_")?, keysym)));
    let mut alike = all.chain(OTHERS).filter(|known| known.0.eq_ignore_ascii_case(name));
    // Case is all that tells eacute from Eacute.
    alike.clone().find(|known| known.0 == name).or_else(|| alike.next()).map(|known| known.1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn names_are_read() {
        for (name, keysym, modifiers) in [
            ("+", key::plus, 0),
            ("ctrl++", key::plus, Key::CONTROL),
            ("Shift+a", key::A, Key::SHIFT),
            ("Control+Alt+page_down", key::Next, Key::CONTROL | Key::ALT),
            ("eacute", key::eacute, 0),
            ("Eacute", key::Eacute, 0),
            ("€", key::EuroSign, 0),
            ("0xff0d", key::Return, 0),
        ] {
            assert_eq!(name.parse::<Key>().unwrap(), Key { keysym, modifiers }, "{name}");
        }
        for name in ["", "Control+", "Hyper+a", "nihao", "0x"] {
            assert!(name.parse::<Key>().is_err(), "{name}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded::seeded(256))]

        #[test]
        fn a_character_is_its_own_name(name in r"[\pL\pN\pP\pS]") {
            prop_assert_eq!(name.parse::<Key>().unwrap().character(), name.chars().next());
        }
    }
}

//! The terminal's key events as keysyms.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use xkeysym::key;
use yinzi::session::Key;

const MODIFIERS: [(KeyModifiers, u32); 4] = [
    (KeyModifiers::SHIFT, Key::SHIFT),
    (KeyModifiers::CONTROL, Key::CONTROL),
    (KeyModifiers::ALT, Key::ALT),
    (KeyModifiers::SUPER, Key::SUPER),
];

pub fn key_of(event: KeyEvent) -> Option<Key> {
    let has_control = event.modifiers == KeyModifiers::CONTROL;
    let keysym = match event.code {
        // Some terminals send these for Backspace and Enter.
        KeyCode::Char('h') if has_control => return key_of(KeyCode::Backspace.into()),
        KeyCode::Char('j') if has_control => return key_of(KeyCode::Enter.into()),
        KeyCode::Char(character) => Key::from(character).keysym,
        KeyCode::Backspace => key::BackSpace,
        KeyCode::Delete => key::Delete,
        KeyCode::Enter => key::Return,
        KeyCode::Esc => key::Escape,
        KeyCode::Tab | KeyCode::BackTab => key::Tab,
        KeyCode::Left => key::Left,
        KeyCode::Right => key::Right,
        KeyCode::Up => key::Up,
        KeyCode::Down => key::Down,
        KeyCode::Home => key::Home,
        KeyCode::End => key::End,
        KeyCode::PageUp => key::Page_Up,
        KeyCode::PageDown => key::Page_Down,
        KeyCode::F(number) => key::F1 + u32::from(number) - 1,
        _ => return None,
    };
    let held = MODIFIERS.iter().filter(|modifier| event.modifiers.contains(modifier.0));
    Some(Key { keysym, modifiers: held.map(|modifier| modifier.1).sum() })
}

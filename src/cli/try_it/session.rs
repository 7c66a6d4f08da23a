//! What each key does.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use std::ops::{ControlFlow, Range};
use yinzi::Composer;

pub const PAGE_SIZE: usize = 5;

pub struct Session {
    pub composer: Composer,
    /// What has been committed.
    pub text: String,
    /// The index of the highlighted candidate. The page follows it.
    pub highlighted: usize,
    /// Whether the bar shows likely next words.
    pub is_predicting: bool,
    /// Why the last key did nothing.
    pub notice: String,
}

impl Session {
    pub fn new(composer: Composer) -> Self {
        let (text, notice) = Default::default();
        Self { composer, text, highlighted: 0, is_predicting: false, notice }
    }

    pub fn into_text(mut self) -> String {
        self.commit();
        self.text
    }

    pub fn is_composing(&self) -> bool {
        !self.composer.keys().is_empty()
    }

    pub fn page(&self) -> Range<usize> {
        let first = self.highlighted - self.highlighted % PAGE_SIZE;
        first..first + PAGE_SIZE
    }

    /// The candidate or prediction at `index`.
    pub fn choice(&mut self, index: usize) -> Option<String> {
        if self.is_predicting {
            return self.composer.predictions().get(index).map(ToString::to_string);
        }
        self.composer.candidate(index).map(|candidate| candidate.text().to_string())
    }

    pub fn press(&mut self, key: KeyEvent) -> ControlFlow<()> {
        self.notice.clear();
        let has_control = key.modifiers.contains(KeyModifiers::CONTROL);
        let outcome = match key.code {
            KeyCode::Char('c' | 'd') if has_control => return ControlFlow::Break(()),
            KeyCode::Char('h') if has_control => return self.press(KeyCode::Backspace.into()),
            KeyCode::Char('j') if has_control => return self.press(KeyCode::Enter.into()),
            KeyCode::Char(_) if has_control => Ok(()),
            KeyCode::Esc if !self.is_composing() && !self.is_predicting => {
                return ControlFlow::Break(());
            }
            code if self.navigate(code) => Ok(()),
            code if self.is_composing() => self.compose(code, has_control),
            code => self.write(code),
        };
        if let Err(error) = outcome {
            self.notice = error.to_string();
        }
        ControlFlow::Continue(())
    }

    /// Moves the highlight, if that is what the key is for.
    fn navigate(&mut self, code: KeyCode) -> bool {
        let target = match code {
            KeyCode::Char(_) if !self.is_composing() => return false,
            KeyCode::Down => self.highlighted + 1,
            KeyCode::Up => self.highlighted.saturating_sub(1),
            KeyCode::PageDown | KeyCode::Char('=') => self.page().end,
            KeyCode::PageUp | KeyCode::Char('-') => self.page().start.saturating_sub(PAGE_SIZE),
            _ => return false,
        };
        if self.choice(target).is_some() {
            self.highlighted = target;
        }
        true
    }

    /// The index that a digit picks on the page.
    fn numbered(&self, key: char) -> Option<usize> {
        self.page().nth((key.to_digit(10)? as usize).checked_sub(1)?)
    }

    fn compose(&mut self, code: KeyCode, by_syllable: bool) -> yinzi::Result<()> {
        let composer = &mut self.composer;
        let mut step = |direction| match by_syllable {
            true => composer.move_by_syllables(direction),
            false => composer.move_by_keys(direction),
        };
        match code {
            KeyCode::Left => _ = step(-1),
            KeyCode::Right => _ = step(1),
            KeyCode::Home => _ = step(isize::MIN),
            KeyCode::End => _ = step(isize::MAX),
            KeyCode::Backspace
                if composer.cursor() == composer.keys().len() && composer.unselect() => {}
            KeyCode::Backspace => _ = composer.backspace(),
            KeyCode::Delete => _ = composer.delete(),
            KeyCode::Esc => composer.clear(),
            KeyCode::Enter => self.text.push_str(composer.commit_raw()),
            KeyCode::Char(key) if composer.takes_key(key) || key.is_ascii_uppercase() => {
                composer.type_keys(&key.to_string())?;
            }
            KeyCode::Char(' ') | KeyCode::Tab => composer.select(self.highlighted)?,
            KeyCode::Char('[') => composer.select_character(self.highlighted, 0)?,
            KeyCode::Char(']') => {
                let length = self.choice(self.highlighted).unwrap_or_default().chars().count();
                self.composer.select_character(self.highlighted, length.saturating_sub(1))?;
            }
            KeyCode::Char(key) => match self.numbered(key) {
                Some(index) => self.composer.select(index)?,
                None => {
                    self.composer.select(self.highlighted)?;
                    self.commit();
                    self.punctuate(key);
                }
            },
            _ => return Ok(()),
        }
        if self.composer.is_all_selected() {
            self.commit();
            self.is_predicting = true;
        }
        self.highlighted = 0;
        Ok(())
    }

    /// A key pressed with no input pending. Digits are digits here, so Tab takes a prediction.
    fn write(&mut self, code: KeyCode) -> yinzi::Result<()> {
        let prediction = self.choice(self.highlighted);
        (self.is_predicting, self.highlighted) = (false, 0);
        match (code, prediction) {
            (KeyCode::Tab, Some(word)) => {
                self.text.push_str(&word);
                self.composer.append_context(&word);
                self.is_predicting = true;
            }
            (KeyCode::Char(key), _) if key.is_ascii_alphabetic() => {
                self.composer.type_keys(&key.to_string())?;
            }
            (KeyCode::Char(key), _) => self.punctuate(key),
            (KeyCode::Enter, _) => self.punctuate('\n'),
            (KeyCode::Backspace, _) => {
                self.text.pop();
                self.composer.set_context(&self.text);
            }
            _ => {}
        }
        Ok(())
    }

    fn commit(&mut self) {
        self.text.push_str(self.composer.commit());
    }

    fn punctuate(&mut self, key: char) {
        match self.composer.punctuate(key) {
            Some(mark) => self.text.push_str(&mark.to_string_lossy()),
            None => self.text.push(key),
        }
    }
}

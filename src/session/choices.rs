//! The list that the user picks from: moving through it, and taking from it.

use super::editor::Editor;
use super::latin::Latin;
use crate::composer::CandidateKind;
use crate::{Error, ErrorKind, Result};

/// How the list differs from the composer's candidates.
#[derive(Default)]
pub(super) struct Choices {
    pub latin: Latin,
    /// Present if the composer's first candidate converts what should stay as typed.
    pub kept: Option<Kept>,
}

/// A first entry with the Latin parts as typed.
pub(super) struct Kept {
    pub text: String,
    /// The composer's candidate with the same text, which is left out.
    duplicate: Option<usize>,
    is_only_entry: bool,
}

/// What is at an index of the list.
#[derive(Clone, Copy)]
pub(super) enum Entry {
    Kept,
    Candidate(usize),
    Prediction(usize),
}

impl Editor<'_> {
    /// Has the composer convert all the keys, wherever the cursor is.
    pub(super) fn convert_all(&mut self) -> Latin {
        if self.composer.converted_end() < self.composer.keys().len() {
            self.composer.convert_to_cursor(false);
        }
        self.latin()
    }

    /// On the keypad and in zhuyin, the keys after a capital are no letters. Nor are a
    /// shortcut's keys a Latin word.
    fn latin(&mut self) -> Latin {
        let has_none = self.composer.spells_with_digits() || self.composer.has_shortcut();
        if has_none { Latin::default() } else { self.find_latin() }
    }

    pub(super) fn choices(&mut self) -> Choices {
        if !self.is_composing() {
            return Choices::default();
        }
        let latin = self.convert_all();
        self.choices_to_cursor(latin)
    }

    /// The list for the keys before the cursor, given the result of [`Self::convert_all`].
    pub(super) fn choices_to_cursor(&mut self, mut latin: Latin) -> Choices {
        let cursor = self.composer.cursor();
        if cursor < self.composer.keys().len() && !latin.surrounds(cursor) {
            self.composer.convert_to_cursor(true);
            latin = self.latin();
        }
        let kept = if latin.ranges.is_empty() { None } else { self.kept(&latin) };
        Choices { latin, kept }
    }

    fn kept(&mut self, latin: &Latin) -> Option<Kept> {
        // A phrase's code may have capitals and marks.
        self.composer.candidate(0).filter(|first| first.kind() != CandidateKind::Phrase)?;
        let text = self.composer.text_keeping(&latin.ranges)?;
        let mut duplicate = None;
        for index in 0.. {
            // Words for the beginning come after all that covers the whole input.
            let whole = self
                .composer
                .candidate(index)
                .filter(|it| matches!(it.kind(), CandidateKind::Sentence | CandidateKind::Keys));
            let Some(candidate) = whole else { break };
            if candidate.text().as_str() == text {
                duplicate = Some(index);
                break;
            }
        }
        let is_only_entry = self.is_web_address();
        (duplicate != Some(0) || is_only_entry).then_some(Kept { text, duplicate, is_only_entry })
    }

    pub(super) fn entry(&mut self, choices: &Choices, index: usize) -> Option<Entry> {
        if !self.is_composing() {
            let exists = self.state.is_predicting && index < self.composer.predictions().len();
            return exists.then_some(Entry::Prediction(index));
        }
        let index = match &choices.kept {
            None => index,
            Some(_) if index == 0 => return Some(Entry::Kept),
            Some(kept) if kept.is_only_entry => return None,
            Some(kept) if kept.duplicate.is_some_and(|duplicate| index > duplicate) => index,
            Some(_) => index - 1,
        };
        self.composer.candidate(index).map(|_| Entry::Candidate(index))
    }

    /// The highlighted entry. The list may have shrunk, if the host changed the composer.
    pub(super) fn highlighted(&mut self, choices: &Choices) -> Option<Entry> {
        self.entry(choices, self.state.highlight).or_else(|| {
            self.state.highlight = 0;
            self.entry(choices, 0)
        })
    }

    /// The index of the page's first entry.
    pub(super) fn page_start(&self) -> usize {
        self.state.highlight - self.state.highlight % self.state.settings.page_size
    }

    /// The entry at `place` on the page.
    pub(super) fn entry_on_page(&mut self, choices: &Choices, place: usize) -> Option<Entry> {
        let is_on_page = place < self.state.settings.page_size;
        is_on_page.then(|| self.entry(choices, self.page_start() + place))?
    }

    pub fn turn_page(&mut self, forward: bool) -> bool {
        self.browse(self.page_start(), self.state.settings.page_size, forward)
    }

    pub fn move_highlight(&mut self, forward: bool) -> bool {
        self.browse(self.state.highlight, 1, forward)
    }

    fn browse(&mut self, from: usize, step: usize, forward: bool) -> bool {
        let choices = self.choices();
        let target = if forward { from.checked_add(step) } else { from.checked_sub(step) };
        let Some(target) = target.filter(|&it| self.entry(&choices, it).is_some()) else {
            return false;
        };
        (self.state.highlight, self.state.has_browsed) = (target, true);
        true
    }

    pub fn select(&mut self, place: usize) -> Result<()> {
        let choices = self.choices();
        let missing = || Error::new(ErrorKind::OutOfRange, "the page has no such candidate");
        let entry = self.entry_on_page(&choices, place).ok_or_else(missing)?;
        self.take(&choices, entry);
        Ok(())
    }

    pub(super) fn take_highlighted(&mut self, choices: &Choices) {
        if let Some(entry) = self.highlighted(choices) {
            self.take(choices, entry);
        }
    }

    /// Selects an entry, and commits if no keys are left.
    pub(super) fn take(&mut self, choices: &Choices, entry: Entry) {
        let Entry::Prediction(index) = entry else {
            self.fix(choices, entry);
            return self.commit_if_all_selected();
        };
        let word = self.composer.predictions()[index].to_string();
        self.composer.append_context(&word);
        self.deliver(&word);
        self.state.follows_commit = false;
        self.offer_predictions();
    }

    /// Selects only the first or last character of the highlighted candidate.
    pub(super) fn take_character(&mut self, choices: &Choices, last: bool) {
        let Some(Entry::Candidate(index)) = self.highlighted(choices) else { return };
        let length = self.composer.candidate(index).map_or(0, |it| it.text().chars().count());
        let position = if last { length.saturating_sub(1) } else { 0 };
        if self.composer.select_character(index, position).is_ok() {
            self.note_selection();
            self.commit_if_all_selected();
        }
    }

    pub fn commit(&mut self) {
        // Twice: the highlighted entry may leave keys, and the first entry for those leaves none.
        for _ in 0..2 {
            if !self.open_keys().is_empty() {
                let choices = self.choices();
                if let Some(entry) = self.highlighted(&choices) {
                    self.fix(&choices, entry);
                }
            }
        }
        let text = self.composer.commit().to_string();
        self.deliver(&text);
    }

    fn fix(&mut self, choices: &Choices, entry: Entry) {
        let outcome = match entry {
            Entry::Candidate(index) => self.composer.select(index),
            _ => self.composer.select_keeping(&choices.latin.ranges),
        };
        debug_assert!(outcome.is_ok(), "an entry was checked to exist");
        self.note_selection();
    }

    fn note_selection(&mut self) {
        self.composer.move_by_keys(isize::MAX);
        self.state.keys_at_selection = self.composer.keys().len();
        self.close_list();
    }

    fn commit_if_all_selected(&mut self) {
        if self.composer.is_all_selected() {
            self.commit();
            self.state.follows_commit = true;
            self.offer_predictions();
        }
    }
}

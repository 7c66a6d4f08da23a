//! What a front end inserts and draws.

use super::choices::{Choices, Entry};
use super::editor::Editor;
use super::latin::Latin;
use super::settings::{Prediction, Switch};
use crate::composer::{CandidateKind, SegmentKind, Text};
use crate::{Error, ErrorKind, Result};
use std::ops::Range;

/// All that a front end needs after a call. See [`Session`](super::Session) for an example.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct View {
    /// Text to insert at the cursor: all that was committed since the last view.
    pub commit: Text,
    /// The input: the selected text, then the other keys by syllable. Empty if there is none.
    pub preedit: Text,
    /// Where the cursor is in the preedit.
    pub cursor: Offset,
    /// The parts of the preedit. Only spaces and apostrophes lie between them.
    pub segments: Vec<ViewSegment>,
    /// The page on show.
    pub candidates: Vec<Choice>,
    /// An index in `candidates`.
    pub highlight: usize,
    /// The page's number, from 0.
    pub page: usize,
    /// Whether a page follows this one.
    pub has_next_page: bool,
    /// Whether the candidates are likely next words.
    pub is_predicting: bool,
    /// Whether the option `mode` is `english`.
    pub is_english: bool,
    /// Whether the option `width` is `full`.
    pub is_full_width: bool,
    /// Whether the option `punctuation` is `latin`.
    pub has_latin_punctuation: bool,
    /// Under the layout `t9`, what the first digits that are not fixed can mean, likeliest first.
    pub syllables: Vec<Text>,
    /// The keys that fix the first of `syllables`, a character for each.
    pub syllable_keys: Text,
}

/// A place in the preedit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Offset {
    /// In bytes of UTF-8.
    pub bytes: usize,
    /// In code points.
    pub characters: usize,
}

/// A stretch of a view's preedit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ViewSegment {
    /// What it shows.
    pub kind: SegmentKind,
    /// Where it begins.
    pub start: Offset,
    /// Where it ends.
    pub end: Offset,
    keys: Range<usize>,
}

/// A candidate on the page.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The key that picks it. Empty if none does, as while digits are part of a Latin word.
    pub label: Text,
    /// The text. A custom phrase may be long, and have several lines.
    pub text: Text,
    /// A hint to show beside it, or empty.
    pub comment: Text,
    /// Where it comes from. A prediction is a word.
    pub kind: CandidateKind,
}

fn set(text: &mut Text, value: &str) {
    text.rewrite(|text| text.push_str(value));
}

impl Editor<'_> {
    /// Fills `view`, reusing its memory.
    pub fn write_view(&mut self, view: &mut View) {
        view.syllables.clear();
        let choices = match self.is_composing() {
            true => {
                let latin = self.convert_all();
                self.write_preedit(&latin, view);
                view.syllables.extend_from_slice(self.composer.syllables());
                self.choices_to_cursor(latin)
            }
            false => {
                set(&mut view.preedit, "");
                view.segments.clear();
                view.cursor = Offset::default();
                Choices::default()
            }
        };
        self.write_page(&choices, view);
        let settings = &self.state.settings;
        let syllable_keys = settings.syllable_keys.iter().take(view.syllables.len());
        view.syllable_keys.rewrite(|text| text.extend(syllable_keys));
        view.is_predicting = !self.is_composing() && !view.candidates.is_empty();
        view.is_english = settings.is_on(Switch::English);
        view.is_full_width = settings.is_on(Switch::FullWidth);
        view.has_latin_punctuation = settings.is_on(Switch::LatinPunctuation);
        set(&mut view.commit, &self.state.undelivered);
        self.state.undelivered.clear();
    }

    /// The composer's preedit, without the spaces that it puts into what stays as typed.
    fn write_preedit(&mut self, latin: &Latin, view: &mut View) {
        let preedit = self.composer.preedit();
        let (source, View { cursor, segments, .. }) = (preedit.text().as_str(), &mut *view);
        segments.clear();
        let mut dropped = Vec::new();
        // Offsets only grow, so each character is counted once.
        let mut counted = Offset { bytes: 0, characters: 0 };
        for segment in preedit.segments() {
            let keys = segment.keys.clone();
            let joins_last = latin.surrounds(keys.start);
            if joins_last && &source[counted.bytes..segment.bytes.start] == " " {
                dropped.push(counted.bytes);
            }
            let [start, end] = [segment.bytes.start, segment.bytes.end].map(|bytes| {
                let characters = counted.characters + source[counted.bytes..bytes].chars().count();
                counted = Offset { bytes, characters };
                Offset { bytes: bytes - dropped.len(), characters: characters - dropped.len() }
            });
            let kind = if latin.has(keys.start) { SegmentKind::Literal } else { segment.kind };
            match segments.last_mut() {
                Some(last) if joins_last => (last.end, last.keys.end) = (end, keys.end),
                _ => segments.push(ViewSegment { kind, start, end, keys }),
            }
        }
        let spaces = dropped.partition_point(|&at| at < preedit.cursor());
        let characters = source[..preedit.cursor()].chars().count() - spaces;
        *cursor = Offset { bytes: preedit.cursor() - spaces, characters };
        view.preedit.rewrite(|text| {
            text.push_str(source);
            dropped.iter().rev().for_each(|&at| _ = text.remove(at));
        });
    }

    fn write_page(&mut self, choices: &Choices, view: &mut View) {
        self.highlighted(choices);
        let (first, size) = (self.page_start(), self.state.settings.page_size);
        let has_labels = match self.is_composing() {
            true => !self.is_typing_latin(choices),
            false => self.state.settings.prediction == Prediction::On,
        };
        let mut count = 0;
        while let Some(entry) = self.entry_on_page(choices, count) {
            if view.candidates.len() == count {
                view.candidates.push(Choice::default());
            }
            let choice = &mut view.candidates[count];
            let key = self.selection_keys().get(count);
            let label = key.filter(|&&key| has_labels && (self.is_zhuyin() || !self.is_input(key)));
            choice.label.rewrite(|text| text.extend(label));
            self.describe(choices, entry, choice);
            count += 1;
        }
        view.candidates.truncate(count);
        (view.highlight, view.page) = (self.state.highlight - first, first / size);
        view.has_next_page = count == size && self.entry(choices, first + size).is_some();
    }

    fn describe(&mut self, choices: &Choices, entry: Entry, choice: &mut Choice) {
        let (text, comment, kind) = match entry {
            Entry::Kept => {
                let text = choices.kept.as_ref().map_or("", |kept| &kept.text);
                let is_keys = text.is_ascii();
                (text, None, if is_keys { CandidateKind::Keys } else { CandidateKind::Sentence })
            }
            Entry::Candidate(index) => {
                let Some(candidate) = self.composer.candidate(index) else { return };
                (candidate.text().as_str(), candidate.comment(), candidate.kind())
            }
            Entry::Prediction(index) => {
                (self.composer.predictions()[index].as_str(), None, CandidateKind::Word)
            }
        };
        set(&mut choice.text, text);
        set(&mut choice.comment, comment.map_or("", Text::as_str));
        choice.kind = kind;
    }

    pub fn click_preedit(&mut self, characters: usize) -> Result<()> {
        let (latin, mut view) = (self.convert_all(), View::default());
        self.write_preedit(&latin, &mut view);
        if characters > view.preedit.chars().count() {
            return Err(Error::new(ErrorKind::OutOfRange, "the click is past the preedit's end"));
        }
        let clicked = view.segments.iter().rfind(|it| it.start.characters <= characters);
        let position = match clicked {
            // The candidates are then for the keys of the clicked text again.
            Some(it) if it.kind == SegmentKind::Selected && characters < it.end.characters => {
                self.composer.set_cursor(it.keys.start)?;
                it.keys.end
            }
            Some(it) if it.kind == SegmentKind::Selected => {
                it.keys.end + characters - it.end.characters
            }
            Some(it) => it.keys.start + characters - it.start.characters,
            None => characters,
        };
        self.close_list();
        self.composer.set_cursor(position)
    }
}

//! What a front end shows while the user types: the selected text, then the syllables.

use super::{Composer, Stale, Text};
use crate::decoder::{Step, is_separator};
use crate::spelling::{Layout, keypad, zhuyin};
use std::ops::Range;

/// What a segment of the preedit shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SegmentKind {
    /// The text of one selection.
    Selected,
    /// The keys of one syllable.
    Syllable,
    /// Keys that stay as typed.
    Literal,
}

/// A stretch of the preedit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    /// What it shows.
    pub kind: SegmentKind,
    /// Where it is in the preedit's text.
    pub bytes: Range<usize>,
    /// The keys that it stands for, as offsets in [`Composer::keys`].
    pub keys: Range<usize>,
}

/// The input as the user sees it, split as the first candidate reads it.
#[derive(Default)]
pub struct Preedit {
    text: Text,
    cursor: usize,
    segments: Vec<Segment>,
    /// What is shown for each key.
    shown: Vec<char>,
}

impl Preedit {
    /// The text. A space, or the user's own apostrophe, parts the syllables. Each key is one
    /// character: a digit of the keypad is the letter that it is read as, and a key of zhuyin is
    /// its symbol or tone mark.
    pub fn text(&self) -> &Text {
        &self.text
    }

    /// The cursor, as a byte offset in the text.
    pub fn cursor(&self) -> usize {
        self.cursor
    }

    /// The segments, in order.
    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }
}

impl Composer {
    /// The preedit.
    pub fn preedit(&mut self) -> &Preedit {
        if self.stale > Stale::Nothing {
            let steps = self.reading_steps();
            self.find_segments(&steps);
            self.show_keys(&steps);
            self.write_preedit();
            self.stale = Stale::Nothing;
        }
        &self.preedit
    }

    /// The words of the best conversion, which a custom phrase may have pushed down the list.
    pub(super) fn reading_steps(&mut self) -> Vec<Step> {
        let index = self.best_conversion();
        self.candidate(index).map_or_else(Vec::new, |it| it.steps().collect())
    }

    fn find_segments(&mut self, steps: &[Step]) {
        let (offset, lattice) = (self.selected_keys(), self.search.lattice());
        let segments = &mut self.preedit.segments;
        segments.clear();
        let segment = |kind, keys| Segment { kind, bytes: 0..0, keys };
        let shift = |keys: Range<usize>| keys.start + offset..keys.end + offset;
        for selection in &self.selections {
            let start = segments.last().map_or(0, |last| last.keys.end);
            segments.push(segment(SegmentKind::Selected, start..selection.end));
        }
        for &step in steps {
            let first = segments.len();
            match segments.last_mut() {
                _ if !lattice.is_literal(step) => {
                    let syllables = lattice.syllable_keys(step).map(shift);
                    segments.extend(syllables.map(|keys| segment(SegmentKind::Syllable, keys)));
                    segments[first..].reverse();
                }
                Some(last) if last.kind == SegmentKind::Literal => {
                    last.keys.end = shift(lattice.keys_of(step)).end;
                }
                _ => segments.push(segment(SegmentKind::Literal, shift(lattice.keys_of(step)))),
            }
        }
    }

    /// Chooses the character for each key.
    fn show_keys(&mut self, steps: &[Step]) {
        let mut shown = std::mem::take(&mut self.preedit.shown);
        shown.clear();
        shown.extend(self.keys.chars());
        match self.layout() {
            Some(Layout::Keypad) => self.show_letters(steps, &mut shown),
            Some(Layout::Zhuyin) => self.show_zhuyin(&mut shown),
            _ => {}
        }
        self.preedit.shown = shown;
    }

    fn show_letters(&self, steps: &[Step], shown: &mut [char]) {
        let (offset, lattice) = (self.selected_keys(), self.search.lattice());
        let (fuzzy, mut glyphs) = (self.setting.options.speller.rules().fuzzy, Vec::new());
        for &step in steps {
            lattice.push_glyphs(self.setting.model.lexicon(), step, &mut glyphs);
        }
        // These have the letters of fixed syllables, and an apostrophe for a split.
        shown[offset..].iter_mut().zip(lattice.keys()).for_each(|(it, &key)| *it = key.into());
        for glyph in glyphs {
            let digits = &lattice.keys()[glyph.keys.clone()];
            let letters = glyph.syllable.and_then(|it| keypad::letters(digits, it, fuzzy));
            let places = shown[offset + glyph.keys.start..].iter_mut();
            places.zip(letters.unwrap_or_default().chars()).for_each(|(it, letter)| *it = letter);
        }
    }

    /// Also adds each tone to its syllable's segment.
    fn show_zhuyin(&mut self, shown: &mut [char]) {
        for (at, key) in self.keys.bytes().enumerate().skip(self.selected_keys()) {
            let mark = zhuyin::tone(key).filter(|_| self.ends_syllable(at)).map(|tone| tone.1);
            shown[at] = zhuyin::symbol(key).or(mark).unwrap_or(shown[at]);
            if mark.is_none() {
                continue;
            }
            let segments = &mut self.preedit.segments;
            let after = segments.partition_point(|segment| segment.keys.start <= at);
            match segments[..after].last_mut().filter(|it| it.kind != SegmentKind::Selected) {
                // Keys that are left as typed may go on past the tone.
                Some(segment) => segment.keys.end = segment.keys.end.max(at + 1),
                // Its syllable was selected without it.
                None => {
                    let tone =
                        Segment { kind: SegmentKind::Literal, bytes: 0..0, keys: at..at + 1 };
                    segments.insert(after, tone);
                }
            }
        }
    }

    fn write_preedit(&mut self) {
        let Preedit { text, cursor, segments, shown } = &mut self.preedit;
        let offset = self.selections.last().map_or(0, |last| last.end);
        text.rewrite(|text| {
            let (selected, open) = segments.split_at_mut(self.selections.len());
            for (segment, selection) in selected.iter_mut().zip(&self.selections) {
                segment.bytes.start = text.len();
                // A custom phrase may have several lines, and the preedit has one.
                text.extend(
                    selection.shown.chars().map(|it| if it.is_control() { ' ' } else { it }),
                );
                segment.bytes.end = text.len();
            }
            *cursor = text.len();
            let mut write = |text: &mut String, keys: Range<usize>| {
                for at in keys {
                    text.push(shown[at]);
                    if at < self.cursor {
                        *cursor = text.len();
                    }
                }
            };
            let mut written = offset;
            for segment in open {
                let Range { start, end } = segment.keys;
                if start > written {
                    write(text, written..start);
                } else if start > offset && !u8::try_from(shown[start]).is_ok_and(is_separator) {
                    text.push(' ');
                }
                segment.bytes.start = text.len();
                write(text, start..end);
                (segment.bytes.end, written) = (text.len(), end);
            }
            write(text, written..shown.len());
        });
    }
}

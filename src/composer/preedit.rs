//! What a front end shows while the user types: the selected text, then the syllables.

use super::{Composer, Stale, Text};
use crate::decoder::is_separator;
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
}

impl Preedit {
    /// The text. A space, or the user's own apostrophe, parts the syllables.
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
            self.candidate(0);
            self.find_segments();
            self.write_preedit();
            self.stale = Stale::Nothing;
        }
        &self.preedit
    }

    fn find_segments(&mut self) {
        let (offset, lattice) = (self.selected_keys(), self.search.lattice());
        let segments = &mut self.preedit.segments;
        segments.clear();
        let segment = |kind, keys| Segment { kind, bytes: 0..0, keys };
        let shift = |keys: Range<usize>| keys.start + offset..keys.end + offset;
        for selection in &self.selections {
            let start = segments.last().map_or(0, |last| last.keys.end);
            segments.push(segment(SegmentKind::Selected, start..selection.end));
        }
        for step in self.candidates.listed().iter().take(1).flat_map(super::Candidate::steps) {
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

    fn write_preedit(&mut self) {
        let Preedit { text, cursor, segments } = &mut self.preedit;
        let (keys, offset) =
            (self.keys.as_str(), self.selections.last().map_or(0, |last| last.end));
        text.rewrite(|text| {
            let (selected, open) = segments.split_at_mut(self.selections.len());
            for (segment, selection) in selected.iter_mut().zip(&self.selections) {
                segment.bytes = text.len()..text.len() + selection.shown.len();
                text.push_str(&selection.shown);
            }
            // Every key is shown, so only the added spaces shift the cursor.
            *cursor = text.len() + self.cursor - offset;
            let mut written = offset;
            for segment in open {
                let Range { start, end } = segment.keys;
                if start > written {
                    text.push_str(&keys[written..start]);
                } else if start > offset && !is_separator(keys.as_bytes()[start]) {
                    text.push(' ');
                    *cursor += usize::from(start < self.cursor);
                }
                segment.bytes = text.len()..text.len() + end - start;
                text.push_str(&keys[start..end]);
                written = end;
            }
            text.push_str(&keys[written..]);
        });
    }
}

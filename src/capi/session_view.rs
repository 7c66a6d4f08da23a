//! A session's view, laid out for C.

use super::boundary::Lent;
use super::candidates::{YinziCandidateKind, candidate_kind};
use super::editing::{YinziSegmentKind, segment_kind};
use crate::session::{Editor, View};
use std::ffi::c_char;

/// A stretch of a view's preedit. Only spaces and apostrophes lie between two of them.
#[repr(C)]
pub struct YinziViewSegment {
    /// The offset of its first byte.
    pub start: usize,
    /// The offset after its last byte.
    pub end: usize,
    /// `start`, in code points.
    pub start_characters: usize,
    /// `end`, in code points.
    pub end_characters: usize,
    /// What it shows.
    pub kind: YinziSegmentKind,
}

/// A candidate on a view's page.
#[repr(C)]
pub struct YinziChoice {
    /// The key that picks it. Empty if none does, as while digits are part of a Latin word.
    pub label: Lent,
    /// The text. A custom phrase may be long, and have several lines.
    pub text: Lent,
    /// A hint to show beside it, such as the corrected pinyin, or empty.
    pub comment: Lent,
    /// Where it comes from.
    pub kind: YinziCandidateKind,
}

/// What a front end needs after a call. No string is NULL. Later versions add fields at the end.
#[repr(C)]
pub struct YinziView {
    /// Text to insert at the cursor: all that was committed since the last view.
    pub commit: Lent,
    /// The input: the selected text, then the other keys by syllable. Empty if there is none.
    pub preedit: Lent,
    /// The cursor, as a byte offset in the preedit.
    pub cursor: usize,
    /// `cursor`, in code points.
    pub cursor_characters: usize,
    /// The parts of the preedit.
    pub segments: *const YinziViewSegment,
    /// How many there are.
    pub segment_count: usize,
    /// The page on show.
    pub candidates: *const YinziChoice,
    /// How many it has.
    pub candidate_count: usize,
    /// An index in `candidates`.
    pub highlight: usize,
    /// The page's number, from 0.
    pub page: usize,
    /// Whether a page follows this one.
    pub has_next_page: bool,
    /// Whether the candidates are likely next words.
    pub is_predicting: bool,
    /// Whether the option `mode` is english.
    pub is_english: bool,
    /// Whether the option `width` is full.
    pub is_full_width: bool,
    /// Whether the option `punctuation` is latin.
    pub has_latin_punctuation: bool,
    /// Under the layout t9, what the first digits that are not fixed can mean, likeliest first.
    pub syllables: *const *const c_char,
    /// How many there are.
    pub syllable_count: usize,
    /// The keys that fix the first of `syllables`, a code point for each.
    pub syllable_keys: Lent,
}

/// A view, and the C structures that point into it.
#[derive(Default)]
pub(super) struct LentView {
    view: View,
    segments: Vec<YinziViewSegment>,
    candidates: Vec<YinziChoice>,
    syllables: Vec<*const c_char>,
    lent: Option<Box<YinziView>>,
}

impl LentView {
    pub fn renew(&mut self, editor: &mut Editor) -> &YinziView {
        let Self { view, segments, candidates, syllables, lent } = self;
        editor.write_view(view);
        segments.clear();
        segments.extend(view.segments.iter().map(|segment| YinziViewSegment {
            start: segment.start.bytes,
            end: segment.end.bytes,
            start_characters: segment.start.characters,
            end_characters: segment.end.characters,
            kind: segment_kind(segment.kind),
        }));
        candidates.clear();
        candidates.extend(view.candidates.iter().map(|choice| YinziChoice {
            label: choice.label.as_c_str().into(),
            text: choice.text.as_c_str().into(),
            comment: choice.comment.as_c_str().into(),
            kind: candidate_kind(choice.kind),
        }));
        syllables.clear();
        syllables.extend(view.syllables.iter().map(|syllable| syllable.as_c_str().as_ptr()));
        lent.insert(Box::new(YinziView {
            commit: view.commit.as_c_str().into(),
            preedit: view.preedit.as_c_str().into(),
            cursor: view.cursor.bytes,
            cursor_characters: view.cursor.characters,
            segments: segments.as_ptr(),
            segment_count: segments.len(),
            candidates: candidates.as_ptr(),
            candidate_count: candidates.len(),
            highlight: view.highlight,
            page: view.page,
            has_next_page: view.has_next_page,
            is_predicting: view.is_predicting,
            is_english: view.is_english,
            is_full_width: view.is_full_width,
            has_latin_punctuation: view.has_latin_punctuation,
            syllables: syllables.as_ptr(),
            syllable_count: syllables.len(),
            syllable_keys: view.syllable_keys.as_c_str().into(),
        }))
    }
}

//! Selecting candidates and committing text.

use super::{CandidateKind, Composer, Stale, Text};
use crate::candidates::Origin;
use crate::decoder::Glyph;
use crate::lexicon::WordKey;
use crate::{Error, ErrorKind, Result};
use std::ops::Range;

/// A candidate that is fixed.
pub(super) struct Selection {
    /// With Simplified characters.
    pub words: Vec<Vec<Glyph>>,
    /// In the user's script.
    pub shown: String,
    /// Where its keys end.
    pub end: usize,
    /// Whether the user picked it over the first candidate.
    pub is_chosen: bool,
    /// That of the candidate.
    pub kind: CandidateKind,
    /// For a symbol, the word that names it.
    pub named_by: Option<WordKey>,
    /// Keys after its own that are used up with them.
    spent: Option<Range<usize>>,
}

impl Selection {
    pub fn characters(&self) -> impl Iterator<Item = char> {
        self.words.iter().flatten().map(|glyph| glyph.character)
    }
}

impl Composer {
    /// How many keys are selected. They are always the first ones.
    pub fn selected_keys(&self) -> usize {
        self.selections.last().map_or(0, |last| last.end)
    }

    /// Whether there are keys and all are selected, so that a front end would now commit.
    pub fn is_all_selected(&self) -> bool {
        !self.keys.is_empty() && self.selected_keys() == self.keys.len()
    }

    /// Fixes the candidate at `index`, and converts the rest again.
    pub fn select(&mut self, index: usize) -> Result<()> {
        let selection = self.selection(index)?;
        self.push_selection(selection);
        Ok(())
    }

    /// Consumes the keys of the candidate at `index`, but takes only its character at `position`:
    /// the way to a rare character through a word that has it.
    pub fn select_character(&mut self, index: usize, position: usize) -> Result<()> {
        let whole = self.selection(index)?;
        if whole.named_by.is_some() && position < whole.shown.chars().count() {
            // The code points of an emoji are one character to its reader.
            return self.select(index);
        }
        let found = whole.words.iter().flatten().zip(whole.shown.chars()).nth(position);
        let message = || format!("the candidate has no character {position}");
        let (glyph, shown) = found.ok_or_else(|| Error::new(ErrorKind::OutOfRange, message()))?;
        let (words, shown) = (vec![vec![glyph.clone()]], shown.into());
        self.push_selection(Selection {
            words,
            shown,
            is_chosen: true,
            kind: CandidateKind::Word,
            ..whole
        });
        Ok(())
    }

    /// Selects the first candidate, with the keys in `kept` as typed. The ranges are in order.
    pub(crate) fn select_keeping(&mut self, kept: &[Range<usize>]) -> Result<()> {
        let selection = self.selection_keeping(kept)?;
        self.push_selection(selection);
        Ok(())
    }

    /// The text that [`select_keeping`](Self::select_keeping) would select.
    pub(crate) fn text_keeping(&mut self, kept: &[Range<usize>]) -> Option<String> {
        self.selection_keeping(kept).ok().map(|selection| selection.shown)
    }

    fn selection_keeping(&mut self, kept: &[Range<usize>]) -> Result<Selection> {
        let mut best = self.selection(0)?;
        for range in kept {
            self.part_at(&mut best, range.start)?;
        }
        let (mut words, mut shown) = (Vec::new(), String::new());
        let (mut characters, mut written) = (best.shown.chars(), 0);
        for word in best.words {
            words.push(Vec::new());
            for glyph in word {
                let character = characters.next().unwrap_or(glyph.character);
                let Some(range) = kept.iter().find(|range| range.contains(&glyph.keys.start))
                else {
                    shown.push(character);
                    words.last_mut().into_iter().for_each(|word| word.push(glyph.clone()));
                    continue;
                };
                let keys = range.start.max(written)..range.end;
                shown.push_str(&self.keys[keys.clone()]);
                words.extend(keys.map(|at| vec![self.typed_glyph(at)]).chain([Vec::new()]));
                written = range.end;
            }
        }
        // Separators after the last glyph.
        if written < best.end {
            shown.extend(characters);
        }
        words.retain(|word| !word.is_empty());
        Ok(Selection { words, shown, ..best })
    }

    /// If a syllable of `selection` reaches across the key offset `at`, converts the keys before
    /// that by themselves. What is left of the syllable stays as typed.
    fn part_at(&mut self, selection: &mut Selection, at: usize) -> Result<()> {
        let glyphs = || selection.words.iter().flatten();
        let crossing = glyphs().enumerate().find(|(_, it)| it.keys.start < at && at < it.keys.end);
        let Some((index, end)) = crossing.map(|(index, it)| (index, it.keys.end)) else {
            return Ok(());
        };
        let whole = (self.cursor, self.converts_to_cursor);
        (self.cursor, self.converts_to_cursor) = (at, true);
        let head = self.selection(0);
        (self.cursor, self.converts_to_cursor) = whole;
        let Selection { mut words, mut shown, .. } = head?;
        words.extend((at..end).map(|at| vec![self.typed_glyph(at)]));
        shown.extend(self.keys[at..end].chars().chain(selection.shown.chars().skip(index + 1)));
        for word in &mut selection.words {
            word.retain(|glyph| glyph.keys.start >= end);
        }
        words.append(&mut selection.words);
        (selection.words, selection.shown) = (words, shown);
        Ok(())
    }

    fn typed_glyph(&self, at: usize) -> Glyph {
        Glyph::unread(self.keys.as_bytes()[at].into(), at..at + 1)
    }

    fn selection(&mut self, index: usize) -> Result<Selection> {
        let candidate = self.existing_candidate(index)?;
        let kind = candidate.kind();
        let (shown, end) = (candidate.text().to_string(), candidate.keys().end);
        // Naming a component is a choice, even of the first candidate.
        let is_composed = kind == CandidateKind::Composed;
        let (named_by, spent) = match candidate.origin.clone() {
            Origin::Word(word) => (Some(word), None),
            Origin::Narrowing(keys) => (None, Some(keys)),
            Origin::Lattice | Origin::Elsewhere => (None, None),
        };
        Ok(Selection {
            words: self.details(index)?.words.clone(),
            shown,
            end,
            is_chosen: is_composed || index > self.best_conversion(),
            kind,
            named_by,
            spent,
        })
    }

    fn push_selection(&mut self, selection: Selection) {
        if let Some(keys) = selection.spent.clone() {
            self.cursor -= self.cursor.clamp(keys.start, keys.end) - keys.start;
            self.keys.replace_range(keys, "");
        }
        self.cursor = self.cursor.max(selection.end);
        self.selections.push(selection);
        self.invalidate(Stale::Context);
    }

    /// Undoes the last selection, and returns whether there was one.
    pub fn unselect(&mut self) -> bool {
        let count = self.selections.len();
        self.drop_selections(count.saturating_sub(1));
        count > 0
    }

    pub(super) fn drop_selections(&mut self, kept: usize) {
        if kept < self.selections.len() {
            self.selections.truncate(kept);
            self.invalidate(Stale::Context);
        }
    }

    /// Returns the selected text and the best conversion of the rest. That text joins the context,
    /// the user store learns from it, and the input is emptied.
    pub fn commit(&mut self) -> &Text {
        // Candidates may stop at the cursor, but a commit converts every key.
        self.cursor = self.keys.len();
        if let Ok(rest) = self.selection(0) {
            self.selections.push(rest);
        }
        self.blank_narrowings();
        self.teach();
        self.finish()
    }

    /// Like [`commit`](Self::commit), but keeps the rest as typed, and teaches only English words.
    pub fn commit_raw(&mut self) -> &Text {
        self.teach_typed();
        self.finish()
    }

    fn finish(&mut self) -> &Text {
        let rest = &self.keys[self.selected_keys()..];
        self.committed.rewrite(|text| {
            text.extend(
                self.selections.iter().map(|selection| selection.shown.as_str()).chain([rest]),
            );
        });
        if self.setting.options.list.latin_spaces {
            let spaced = super::latin_spaces::spaced(&self.context_text, &self.committed);
            self.committed = String::from_iter(spaced.map(|(character, _)| character)).into();
        }
        self.extend_context(&self.committed.clone());
        self.clear();
        &self.committed
    }
}

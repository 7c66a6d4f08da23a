//! The feature of tones that are given and are not the word's.

use super::PathScorer;
use crate::crf::{Dense, Sink};
use crate::decoder::lattice::{Glyph, Lattice, Step};
use crate::spelling::{Extent, zhuyin};
use std::ops::Range;

impl PathScorer<'_> {
    #[inline]
    pub(super) fn tone(&self, lattice: &Lattice, step: Step, sink: &mut impl Sink) {
        if !self.tones.is_empty() {
            sink.dense(Dense::Tone, self.tone_mismatch(lattice, step));
        }
    }

    #[cold]
    fn tone_mismatch(&self, lattice: &Lattice, step: Step) -> f32 {
        let Some(table) = &self.parts.tables.tones else { return 0.0 };
        let has_tone =
            |keys| self.tones.get::<Range<usize>>(keys).into_iter().flatten().any(Option::is_some);
        // In zhuyin, each syllable has a tone or not by itself.
        let is_zhuyin = lattice.spells_with_digits;
        if is_zhuyin && !has_tone(lattice.keys_of(step)) {
            return 0.0;
        }
        let mut glyphs = Vec::new();
        lattice.push_glyphs(self.lexicon(), step, &mut glyphs);
        let given = |glyph: &Glyph| {
            let given = self.tones.get(glyph.keys.clone())?.iter().find_map(|&tone| tone);
            given.filter(|it| !(is_zhuyin && zhuyin::is_taiwan_tone(glyph.character, it.tone)))
        };
        // Whoever writes tones writes whole syllables, and leaves none of them as letters.
        let cut_short = lattice
            .chain(step.prefix)
            .filter(|prefix| prefix.edge.spelling.extent != Extent::Whole)
            .filter(|it| !is_zhuyin || has_tone(it.edge.start.into()..it.edge.end.into()))
            .count();
        let unread =
            glyphs.iter().filter(|glyph| glyph.syllable.is_none()).filter_map(given).count();
        glyphs.retain(|glyph| glyph.syllable.is_some());
        let word = Vec::from_iter(
            glyphs.iter().filter_map(|glyph| Some((glyph.character, glyph.syllable?))),
        );
        table.mismatch(&word, glyphs.iter().map(given)) + (cut_short + unread) as f32
    }
}

//! The features of English words, of keys left as typed, and of the word after either.

use super::PathScorer;
use crate::crf::{Dense, Sink};
use crate::decoder::english::Origin;
use crate::decoder::lattice::{Last, Lattice, Memory, Step};
use crate::lexicon::{LATIN, NUMBER, PieceKind, WordKey};
use crate::ngram::BEGIN;

/// The n-grams know Latin words from technical prose, where these seldom follow one as they do in
/// speech. The lift is in log10 units.
const PARTICLES: &str = "吧吗呢啦啊呀嘛哦了";
const PARTICLE_LIFT: f32 = 0.8;

/// The key of the run of letters and digits that `text` goes on or begins, in small letters.
pub(super) fn latin_run(before: &Memory, text: impl Iterator<Item = char>) -> WordKey {
    let run = if before.marks.last.is_alphanumeric() { before.word } else { WordKey::default() };
    run.followed_by(text.map(|character| character.to_ascii_lowercase()))
}

impl PathScorer<'_> {
    /// The last of `keys`, left as typed.
    pub(super) fn literal(&self, memory: &mut Memory, keys: &[u8], sink: &mut impl Sink) {
        let [before @ .., key] = keys else { return };
        let (last, token) = match PieceKind::of((*key).into()) {
            PieceKind::Latin => (Last::Latin, LATIN),
            PieceKind::Number => (Last::Digit, NUMBER),
            _ => (Last::Symbol, BEGIN),
        };
        let previous = memory.marks.last;
        let starts_run = previous != last && !(previous.is_latin() && last.is_latin());
        if self.speller.takes(*key) {
            // After an acronym or a whole word, small letters are as likely pinyin as anywhere.
            let follows_acronym = matches!(before, [.., b'A'..=b'Z', b'A'..=b'Z']);
            sink.dense(Dense::LatinKey, 1.0);
            sink.dense(Dense::LatinStart, f32::from(previous != last || follows_acronym));
        } else if starts_run && last == Last::Latin {
            sink.dense(Dense::Capital, 1.0);
        }
        if starts_run && last == Last::Symbol {
            self.end_clause(memory, 0.0, sink);
            self.begin_clause(memory);
        } else if starts_run {
            self.push_foreign(memory, token, sink);
        }
        memory.word = match last {
            Last::Symbol => WordKey::default(),
            _ => latin_run(memory, [char::from(*key)].into_iter()),
        };
        memory.marks.last = last;
    }

    /// The n-grams and the network know every English word as one token. They say how likely one is
    /// here, and `origin` how likely it is this one.
    pub(super) fn english_word(
        &self,
        lattice: &Lattice,
        state: u32,
        memory: &mut Memory,
        origin: Origin,
        sink: &mut impl Sink,
    ) {
        let starts_run = !memory.marks.last.is_latin();
        match origin {
            Origin::Model { frequency, is_typed_small, .. } => {
                sink.dense(if is_typed_small { Dense::English } else { Dense::Capital }, 1.0);
                sink.dense(Dense::EnglishFrequency, frequency);
                if starts_run {
                    sink.dense(Dense::Network, self.fit(lattice, state, &self.shape(LATIN, &[])));
                    self.push_foreign(memory, LATIN, sink);
                }
            }
            Origin::User { score } => {
                for feature in [Dense::WordNgram, Dense::CharacterNgram, Dense::Frequency] {
                    sink.dense(feature, score);
                }
                if starts_run {
                    self.push_foreign(memory, LATIN, &mut self.sum());
                }
            }
        }
        (memory.marks.last, memory.marks.has_english) = (Last::English, true);
    }

    /// A Chinese word after letters and digits.
    #[inline]
    pub(super) fn compound(
        &self,
        lattice: &Lattice,
        from: &Memory,
        step: Step,
        sink: &mut impl Sink,
    ) {
        if from.marks.last.is_alphanumeric()
            && lattice.prefixes[step.prefix as usize].cost == 0.0
            && let Some((table, first)) =
                self.english().zip(lattice.text(self.lexicon(), step).next())
        {
            let is_particle = from.marks.last.is_latin() && PARTICLES.contains(first);
            let least = if is_particle { PARTICLE_LIFT } else { 0.0 };
            sink.dense(Dense::Compound, table.lift(from.word, first).max(least));
        }
    }
}

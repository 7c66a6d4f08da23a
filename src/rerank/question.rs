//! Turns rival conversions into the network's input, as model/reranker/slots.py does in training.
//!
//! The input has a slot for each character of the best conversion. Where the rivals differ, the
//! slot holds a blend of their characters.

use crate::decoder::Glyph;
use crate::{Error, Result};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The most tokens read of the context, and of a conversion.
pub(super) const MAX_CONTEXT: usize = 24;
const MAX_CHARACTERS: usize = 37;
/// With the three markers.
#[cfg(feature = "reranker")]
pub(super) const MAX_SLOTS: usize = MAX_CONTEXT + MAX_CHARACTERS + 3;

/// The most that a doubtful slot moves toward the mask, and the doubt at which it gets there.
const MASK_SHARE: f32 = 0.3;
const FULL_DOUBT: f32 = 0.5;

pub(super) type Token = u32;

/// A conversion of some keys.
#[derive(Clone, Debug)]
pub struct Rival {
    /// Its Simplified characters, in order, with their keys.
    pub glyphs: Vec<Glyph>,
    /// The first pass's score.
    pub score: f32,
}

/// The network's tokens: characters, common Latin words and markers.
pub(super) struct Vocabulary {
    tokens: FxHashMap<Box<str>, Token>,
    count: usize,
    unknown: Token,
    start: Token,
    end: Token,
    mask: Token,
}

/// A character, or a run of ASCII letters and digits.
pub(super) struct Unit {
    pub token: Token,
    pub is_ascii: bool,
    pub keys: Range<usize>,
}

impl Vocabulary {
    /// Reads a token from each line.
    pub fn parse(text: &str) -> Result<Self> {
        let count = text.split('\n').count();
        crate::memory::ensure(text.len() + count * 128)?;
        let tokens = FxHashMap::<Box<str>, _>::from_iter(text.split('\n').map(Box::from).zip(0..));
        let [Some(unknown), Some(start), Some(end), Some(mask)] =
            ["[UNK]", "[CLS]", "[SEP]", "[MASK]"].map(|name| tokens.get(name).copied())
        else {
            return Err(Error::corrupt("section vocabulary"));
        };
        Ok(Self { tokens, count, unknown, start, end, mask })
    }

    pub fn len(&self) -> usize {
        self.count
    }

    fn token(&self, text: &str) -> Token {
        self.tokens.get(text).copied().unwrap_or(self.unknown)
    }

    pub fn of_character(&self, character: char) -> Token {
        self.token(character.encode_utf8(&mut [0; 4]))
    }

    fn units(&self, glyphs: &[Glyph]) -> Vec<Unit> {
        let in_word = |glyph: &Glyph| glyph.character.is_ascii_alphanumeric();
        let runs = glyphs.chunk_by(|a, b| in_word(a) && in_word(b));
        let unit = |run: &[Glyph]| {
            let text = String::from_iter(run.iter().map(|it| it.character.to_ascii_lowercase()));
            let keys = run[0].keys.start..run[run.len() - 1].keys.end;
            Unit { token: self.token(&text), is_ascii: text.is_ascii(), keys }
        };
        runs.filter(|run| !run[0].character.is_whitespace()).map(unit).collect()
    }
}

/// What a rival has at a slot, besides its token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Plain,
    /// Nothing: one of its characters reads this slot's keys and the next's, as 先 does for 西安.
    Shorter,
    /// More than one character.
    Longer,
    /// A Latin word, or a character that the network does not know.
    Foreign,
}

pub(super) const KINDS: usize = 4;
/// Whether a slot is disputed, its doubt, and the share of each kind but the plain one.
pub(super) const SIGNALS: usize = 2 + KINDS - 1;

/// One place of the input.
#[cfg_attr(not(feature = "reranker"), expect(dead_code))]
pub(super) struct Slot {
    /// The share of each token's embedding.
    pub tokens: Vec<(Token, f32)>,
    pub signals: [f32; SIGNALS],
}

/// What some rival has at a disputed slot. The network gives each a logit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Choice {
    pub slot: usize,
    pub token: Token,
    pub kind: Kind,
}

#[derive(Default)]
pub(super) struct Question {
    pub slots: Vec<Slot>,
    /// By slot, with the best conversion's choice first.
    pub choices: Vec<Choice>,
    /// For each rival, the indices of its choices.
    pub rivals: Vec<Vec<usize>>,
    /// The best conversion, and the slot of its first unit.
    pub best: Vec<Unit>,
    pub first_slot: usize,
}

/// The key by which a slot is matched with other conversions' characters.
pub(super) fn anchor(keys: &Range<usize>) -> usize {
    keys.start.midpoint(keys.end)
}

impl Question {
    pub fn new(vocabulary: &Vocabulary, context: &str, rivals: &[Rival]) -> Self {
        let Some(first) = rivals.first() else { return Self::default() };
        let mut best = vocabulary.units(&first.glyphs);
        best.drain(..best.len().saturating_sub(MAX_CHARACTERS));
        let context = Vec::from_iter(context.chars().map(|it| Glyph::unread(it, 0..0)));
        let context = vocabulary.units(&context);
        let context = context[context.len().saturating_sub(MAX_CONTEXT)..].iter();

        let mut question = Self { rivals: vec![Vec::new(); rivals.len()], ..Self::default() };
        question.push_certain([vocabulary.start].into_iter().chain(context.map(|it| it.token)));
        question.first_slot = question.slots.len();
        // Scores are in log10 units, so these are flatter than posteriors, and keep rivals in view.
        let mut weights = Vec::from_iter(rivals.iter().map(|it| (it.score - first.score).exp()));
        let total: f32 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        let align = |rival: &Rival| align(vocabulary, &best, &vocabulary.units(&rival.glyphs));
        let aligned = Vec::from_iter(rivals.iter().map(align));
        for at in 0..best.len() {
            let column = Vec::from_iter(aligned.iter().map(|rival| rival[at]));
            match column.iter().all(|&choice| choice == column[0]) {
                true => question.push_certain([column[0].0]),
                false => question.push_disputed(&column, &weights, vocabulary.mask),
            }
        }
        // The mask stands for what follows: the text may go on.
        question.push_certain([vocabulary.mask, vocabulary.end]);
        Self { best, ..question }
    }

    /// For each rival, the sum of its choices' `logits`.
    pub fn totals(&self, logits: &[f32]) -> Vec<f32> {
        let total = |choices: &Vec<usize>| choices.iter().map(|&choice| logits[choice]).sum();
        self.rivals.iter().map(total).collect()
    }

    fn push_certain(&mut self, tokens: impl IntoIterator<Item = Token>) {
        let slot = |token| Slot { tokens: vec![(token, 1.0)], signals: [0.0; SIGNALS] };
        self.slots.extend(tokens.into_iter().map(slot));
    }

    fn push_disputed(&mut self, column: &[(Token, Kind)], weights: &[f32], mask: Token) {
        let (slot, first) = (self.slots.len(), self.choices.len());
        let (mut tokens, mut kinds) = (Vec::new(), [0.0; KINDS]);
        for ((&(token, kind), &weight), rival) in column.iter().zip(weights).zip(&mut self.rivals) {
            let choice = Choice { slot, token, kind };
            let known = self.choices[first..].iter().position(|&known| known == choice);
            let at = known.unwrap_or_else(|| {
                self.choices.push(choice);
                tokens.push((token, 0.0));
                tokens.len() - 1
            });
            rival.push(first + at);
            tokens[at].1 += weight;
            kinds[kind as usize] += weight;
        }
        let doubt = 1.0 - tokens.iter().fold(0.0, |most: f32, &(_, share)| most.max(share));
        let masked = MASK_SHARE * (doubt / FULL_DOUBT).min(1.0);
        tokens.iter_mut().for_each(|(_, share)| *share *= 1.0 - masked);
        tokens.push((mask, masked));
        let [_, shorter, longer, foreign] = kinds;
        self.slots.push(Slot { tokens, signals: [1.0, doubt, shorter, longer, foreign] });
    }
}

/// What a rival has at each slot of the best conversion.
fn align(vocabulary: &Vocabulary, best: &[Unit], rival: &[Unit]) -> Vec<(Token, Kind)> {
    let choice = |unit: &Unit| match unit.is_ascii || unit.token == vocabulary.unknown {
        true => (unit.token, Kind::Foreign),
        false => (unit.token, Kind::Plain),
    };
    let holds = |unit: &Unit, slot: &Unit| unit.keys.contains(&anchor(&slot.keys));
    let is_extra = |unit: &&Unit| !best.iter().any(|slot| holds(unit, slot));
    let extras = Vec::from_iter(rival.iter().filter(|unit| !unit.keys.is_empty()).filter(is_extra));
    let at_slot = |(at, slot): (usize, &Unit)| {
        let unit = rival.iter().find(|unit| holds(unit, slot));
        match unit.filter(|unit| !best.get(at + 1).is_some_and(|next| holds(unit, next))) {
            // The dot of a name has no keys to dispute.
            _ if slot.keys.is_empty() => choice(slot),
            None => (slot.token, Kind::Shorter),
            Some(unit) if extras.iter().any(|extra| slot.keys.contains(&extra.keys.start)) => {
                (unit.token, Kind::Longer)
            }
            Some(unit) => choice(unit),
        }
    };
    best.iter().enumerate().map(at_slot).collect()
}

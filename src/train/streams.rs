//! The text that the network learns from, as tokens.

use crate::crf::network::{Rank, Ranks, Shape, Window};
use crate::lexicon::{FIRST_ENTRY, Lexicon};
use crate::ngram::{BEGIN, END, Token};
use crate::{Result, memory};
use fastrand::Rng;

/// The most tokens kept of one source, which bounds the memory.
const MAX_TOKENS: usize = 64 << 20;
/// People also start typing inside a clause, so this share of words loses its window.
const FORGETTING: f32 = 0.05;
/// The most that a token of the vocabulary takes as a count, a rank and a shape.
const RANKING_BYTES: usize = 48;

/// One source's clauses of word tokens, each closed by the end marker.
pub(super) struct Stream {
    tokens: Vec<Token>,
    passes: f32,
    rng: Rng,
}

impl Stream {
    /// A stream to go through `passes` times. Below 1, it keeps that share of its clauses.
    pub fn new(passes: f32) -> Self {
        Self { tokens: Vec::new(), passes, rng: Rng::with_seed(1) }
    }

    pub fn add(&mut self, clause: &[Token]) -> Result<()> {
        if self.rng.f32() < self.passes && self.tokens.len() < MAX_TOKENS {
            memory::reserve(&mut self.tokens, clause.len() + 1)?;
            self.tokens.extend(clause.iter().chain([&END]));
        }
        Ok(())
    }
}

/// Ranks tokens by count. Markers come first, so that none shares a row.
fn rank(counts: &[f64]) -> Vec<Rank> {
    let mut order = Vec::from_iter(0..counts.len());
    order[FIRST_ENTRY as usize..].sort_by(|&a, &b| counts[b].total_cmp(&counts[a]));
    let mut ranks = vec![0; counts.len()];
    for (place, token) in (1usize..).zip(order) {
        ranks[token] = place.min(Rank::MAX.into()) as Rank;
    }
    ranks
}

fn characters(lexicon: &Lexicon, token: Token) -> impl Iterator<Item = Token> {
    let labels = token.checked_sub(FIRST_ENTRY).map_or(&[][..], |entry| lexicon.labels_of(entry));
    labels
        .iter()
        .map(|&label| lexicon.labels().token(label))
        .chain(labels.is_empty().then_some(token))
}

/// The clauses of all streams, shuffled, to be read word by word.
pub(super) struct ShuffledClauses<'a> {
    pub ranks: Ranks,
    shapes: Vec<Shape>,
    clauses: Vec<&'a [Token]>,
    rng: Rng,
}

/// One place of a batch, which reads its own clause, so that a batch's words are unrelated.
#[derive(Clone, Default)]
pub(super) struct BatchSlot<'a> {
    rest: &'a [Token],
    window: Window,
}

impl<'a> ShuffledClauses<'a> {
    pub fn new(lexicon: &Lexicon, streams: &'a [Stream]) -> Result<Self> {
        let (mut rng, mut clauses) = (Rng::with_seed(2), Vec::new());
        let mut word_counts = memory::filled(0.0, lexicon.token_count())?;
        for Stream { tokens, passes, .. } in streams {
            tokens.iter().for_each(|&token| {
                word_counts[token as usize] += f64::from(passes.clamp(1.0, 2.0))
            });
            for clause in tokens.split_inclusive(|&token| token == END) {
                let times = (passes.max(1.0) + rng.f32()) as usize;
                memory::reserve(&mut clauses, times)?;
                clauses.extend(std::iter::repeat_n(clause, times));
            }
        }
        rng.shuffle(&mut clauses);
        memory::ensure(lexicon.token_count() * RANKING_BYTES)?;
        let mut character_counts = vec![0.0; lexicon.labels().token_count()];
        for (token, count) in (0..).zip(&word_counts) {
            characters(lexicon, token)
                .for_each(|character| character_counts[character as usize] += count);
        }
        let ranks =
            Ranks { words: rank(&word_counts).into(), characters: rank(&character_counts).into() };
        let shape = |token| ranks.shape(token, characters(lexicon, token));
        Ok(Self {
            shapes: (0..lexicon.token_count() as Token).map(shape).collect(),
            ranks,
            clauses,
            rng,
        })
    }

    pub fn clauses_left(&self) -> usize {
        self.clauses.len()
    }

    /// A slot's next word, with the window before it.
    pub fn next_word(&mut self, slot: &mut BatchSlot<'a>) -> Option<(Window, Shape)> {
        if slot.rest.is_empty() {
            *slot = BatchSlot { rest: self.clauses.pop()?, window: Window::default() };
            slot.window.push(&self.shapes[BEGIN as usize]);
        } else if self.rng.f32() < FORGETTING && slot.rest.len() > 1 {
            slot.window = Window::default();
        }
        let (window, shape) = (slot.window, self.shapes[*slot.rest.split_off_first()? as usize]);
        slot.window.push(&shape);
        Some((window, shape))
    }
}

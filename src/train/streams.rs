//! The text that the network learns from, as tokens, shuffled on disk.

use super::clauses::Tokens;
use crate::crf::network::{Rank, Ranks, Shape, Window};
use crate::lexicon::{FIRST_ENTRY, Lexicon};
use crate::ngram::{BEGIN, END, Spool, Token};
use crate::progress::Progress;
use crate::{Result, memory, sort};
use fastrand::Rng;
use std::ops::Range;
use std::path::Path;

/// About how many tokens are shuffled in memory at once.
const PILE_TOKENS: u64 = 1 << 20;
/// How many tokens wait to be written: of the clauses as they come, and of all piles together.
const BLOCK_TOKENS: usize = 16 << 10;
const DEALT_TOKENS: usize = 2 << 20;
/// People also start typing inside a clause, so this share of words loses its window.
const FORGETTING: f32 = 0.05;
/// The most that a token of the vocabulary takes as a count, a rank and a shape.
const RANKING_BYTES: usize = 48;

/// Clauses in a spool that others may share.
#[derive(Default)]
struct Pile {
    blocks: Vec<Range<u64>>,
    waiting: Tokens,
}

impl Pile {
    fn add(&mut self, clause: &[Token], spool: &mut Spool, block_tokens: usize) -> Result<()> {
        self.waiting.push(clause)?;
        if self.waiting.0.len() >= block_tokens {
            memory::push(&mut self.blocks, spool.append(&self.waiting.0)?)?;
            self.waiting.0.clear();
        }
        Ok(())
    }

    /// Visits all its tokens, a block of whole clauses at a time.
    fn for_each_block(
        &self,
        spool: &Spool,
        mut visit: impl FnMut(&Tokens) -> Result<()>,
    ) -> Result<()> {
        let mut tokens = Tokens::default();
        for block in &self.blocks {
            tokens.0.clear();
            spool.read(block.clone(), &mut tokens.0)?;
            visit(&tokens)?;
        }
        visit(&self.waiting)
    }
}

/// The clauses of all sources, each as often as it is to be read.
pub(super) struct Streams {
    spool: Spool,
    clauses: Pile,
    /// How many tokens they have, end markers included.
    total: u64,
    /// By word token, for ranking.
    counts: Vec<f64>,
    rng: Rng,
}

impl Streams {
    pub fn new(lexicon: &Lexicon, folder: &Path) -> Result<Self> {
        let (spool, counts) =
            (Spool::new(Some(folder)), memory::filled(0.0, lexicon.token_count())?);
        Ok(Self { spool, clauses: Pile::default(), total: 0, counts, rng: Rng::with_seed(1) })
    }

    /// Adds a clause to be read `passes` times, on average.
    pub fn add(&mut self, clause: &[Token], passes: f32) -> Result<()> {
        let times = passes as usize + usize::from(self.rng.f32() < passes.fract());
        if times > 0 {
            // Reading a source more than twice makes its words no better known.
            let weight = f64::from(passes.clamp(1.0, 2.0));
            clause.iter().for_each(|&token| self.counts[token as usize] += weight);
            self.counts[END as usize] += weight;
            self.total += (times * (clause.len() + 1)) as u64;
        }
        (0..times).try_for_each(|_| self.clauses.add(clause, &mut self.spool, BLOCK_TOKENS))
    }

    /// Deals the clauses into piles at random. Each pile is shuffled when its turn comes.
    pub fn shuffle(
        self,
        lexicon: &Lexicon,
        folder: &Path,
        progress: &mut dyn Progress,
    ) -> Result<ShuffledClauses> {
        let Self { total, mut rng, .. } = self;
        let count = total.div_ceil(PILE_TOKENS).max(1) as usize;
        let mut piles = memory::collect((0..count).map(|_| Pile::default()))?;
        let block_tokens = (DEALT_TOKENS / count).min(BLOCK_TOKENS);
        let (mut spool, mut done) = (Spool::new(Some(folder)), 0);
        self.clauses.for_each_block(&self.spool, |clauses| {
            for clause in clauses.iter() {
                piles[rng.u32(..count as u32) as usize].add(clause, &mut spool, block_tokens)?;
            }
            done += clauses.0.len() as u64;
            progress.step("shuffling the text", done, total)
        })?;

        memory::ensure(lexicon.token_count() * RANKING_BYTES)?;
        let mut character_counts = vec![0.0; lexicon.labels().token_count()];
        for (token, count) in (0..).zip(&self.counts) {
            characters(lexicon, token)
                .for_each(|character| character_counts[character as usize] += count);
        }
        let ranks =
            Ranks { words: rank(&self.counts).into(), characters: rank(&character_counts).into() };
        let shape = |token| ranks.shape(token, characters(lexicon, token));
        let shapes = (0..lexicon.token_count() as Token).map(shape).collect();
        let (tokens, starts) = Default::default();
        Ok(ShuffledClauses { ranks, total, shapes, spool, piles, tokens, starts, rng })
    }
}

/// Ranks tokens by count. Markers come first, so that none shares a row.
fn rank(counts: &[f64]) -> Vec<Rank> {
    let mut order = Vec::from_iter(0..counts.len());
    sort::by(&mut order[FIRST_ENTRY as usize..], |&a, &b| counts[b].total_cmp(&counts[a]));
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

/// The clauses of all sources, shuffled, to be read word by word.
pub(super) struct ShuffledClauses {
    pub ranks: Ranks,
    /// How many words they have, end markers included.
    pub total: u64,
    shapes: Vec<Shape>,
    spool: Spool,
    piles: Vec<Pile>,
    /// The pile that is being read, and where each of its unread clauses starts.
    tokens: Vec<Token>,
    starts: Vec<u32>,
    rng: Rng,
}

/// One place of a batch, which reads its own clause, so that a batch's words are unrelated.
#[derive(Clone, Default)]
pub(super) struct BatchSlot {
    /// What is left of the clause, last word first.
    rest: Vec<Shape>,
    window: Window,
}

impl ShuffledClauses {
    /// A slot's next word, with the window before it.
    pub fn next_word(&mut self, slot: &mut BatchSlot) -> Result<Option<(Window, Shape)>> {
        if slot.rest.is_empty() {
            let Some(start) = self.next_clause()? else { return Ok(None) };
            let clause = self.tokens[start..].split_inclusive(|&token| token == END).next();
            let tokens = clause.unwrap_or_default().iter().rev();
            memory::reserve(&mut slot.rest, tokens.len())?;
            slot.rest.extend(tokens.map(|&token| self.shapes[token as usize]));
            slot.window = Window::default();
            slot.window.push(&self.shapes[BEGIN as usize]);
        } else if self.rng.f32() < FORGETTING && slot.rest.len() > 1 {
            slot.window = Window::default();
        }
        let window = slot.window;
        Ok(slot.rest.pop().inspect(|shape| slot.window.push(shape)).map(|shape| (window, shape)))
    }

    /// Where the next clause starts in `tokens`.
    fn next_clause(&mut self) -> Result<Option<usize>> {
        while self.starts.is_empty()
            && let Some(pile) = self.piles.pop()
        {
            self.tokens.clear();
            pile.for_each_block(&self.spool, |clauses| {
                let mut start = self.tokens.len() as u32;
                for clause in clauses.iter() {
                    memory::push(&mut self.starts, start)?;
                    start += clause.len() as u32 + 1;
                }
                memory::reserve(&mut self.tokens, clauses.0.len())?;
                self.tokens.extend_from_slice(&clauses.0);
                Ok(())
            })?;
            self.rng.shuffle(&mut self.starts);
        }
        Ok(self.starts.pop().map(|start| start as usize))
    }
}

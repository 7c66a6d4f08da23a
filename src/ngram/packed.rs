//! A back-off model as a bit-packed forward trie, used in place from a file.
//!
//! Only n-grams that are contexts pay for a back-off weight and a pointer. A context's
//! continuations are sorted by token, so one search finds a whole range of tokens: the converter
//! numbers homophones consecutively to use that.

use super::packed_bits::{MAX_QUANTISED_BITS, RankedSet, Rows};
use super::search::{LANES, Search, find_all};
use super::{BackoffModel, END, Level, MAX_ORDER, Token};
use crate::file::{Container, ContainerWriter};
use crate::{Error, Result, memory};
use std::mem::swap;
use std::ops::Range;

const NO_CONTEXT: u32 = u32::MAX;

/// As much of the tokens so far as the model can use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct History {
    /// Item `k` is the context made of the last `k + 1` tokens.
    contexts: [u32; MAX_ORDER - 1],
}

impl History {
    /// No tokens.
    pub const EMPTY: Self = Self { contexts: [NO_CONTEXT; MAX_ORDER - 1] };

    /// Equal for equal histories, and different for others.
    #[inline]
    pub fn identity(&self) -> u32 {
        let mut identity = 0;
        for (length, &context) in (1..).zip(&self.contexts) {
            if context != NO_CONTEXT {
                identity = context << 3 | length;
            }
        }
        identity
    }
}

#[derive(Clone)]
struct PackedLevel {
    /// Last token and log probability.
    ngrams: Rows,
    is_context: RankedSet,
    /// First continuation and back-off weight, then a row for the end of the last.
    contexts: Rows,
}

/// The continuations of one context.
#[derive(Clone, Copy, Default)]
struct Continuations {
    start: u32,
    end: u32,
    backoff: f32,
}

/// A [`History`] with its contexts looked up, for scoring many tokens after it.
#[derive(Clone, Copy, Default)]
pub struct Lookahead {
    contexts: [Continuations; MAX_ORDER - 1],
    /// What a token that continues none of the contexts adds to its unigram log probability.
    pub backoff: f32,
}

/// A token after a history, which [`PackedModel::advance_each`] scores and moves past.
#[derive(Clone, Copy)]
pub struct Lane {
    /// Before the token, and then after it.
    pub history: History,
    token: Token,
    /// Of the token.
    pub log_prob: f32,
}

impl Lane {
    /// A token that has yet to be scored.
    #[inline]
    pub fn new(history: History, token: Token) -> Self {
        Self { history, token, log_prob: 0.0 }
    }
}

/// The search for the longest n-gram that ends with a token, one length after another.
#[derive(Clone, Copy, Default)]
struct Match {
    token: Token,
    log_prob: f32,
    /// The context that the n-gram so far makes. Before it is lengthened, the caller swaps this for
    /// the context of the same length before the token.
    context: u32,
    may_lengthen: bool,
}

/// An immutable n-gram model.
#[derive(Clone)]
pub struct PackedModel {
    levels: Vec<PackedLevel>,
    /// Whether every n-gram's suffix is present, so that a search can stop at the first miss.
    has_suffixes: bool,
}

impl PackedModel {
    /// Packs a model, with each value quantised to `value_bits` (2 to 16) or else exact.
    pub fn pack(model: &BackoffModel, value_bits: Option<u32>) -> Result<Self> {
        let has_suffixes = model.suffix_rows()?.is_some();
        let bits = value_bits.map_or(32, |bits| bits.clamp(2, MAX_QUANTISED_BITS));
        let pack_level = |(depth, level): (usize, &Level)| {
            let rows = 0..level.backoffs.len();
            let matters =
                |&row: &usize| !level.continuations(row).is_empty() || level.backoffs[row] != 0.0;
            let kept = || rows.clone().filter(matters);
            let starts =
                kept().map(|row| level.children[row]).chain(level.children.last().copied());
            let backoffs = kept().map(|row| level.backoffs[row]).chain([0.0]);
            let tokens = if depth == 0 { &[] } else { level.tokens.as_slice() };
            let is_context =
                RankedSet::new(&memory::collect(rows.clone().map(|row| matters(&row)))?)?;
            let contexts =
                Rows::pack(&memory::collect(starts)?, &memory::collect(backoffs)?, bits)?;
            Ok(PackedLevel {
                ngrams: Rows::pack(tokens, &level.log_probs, bits)?,
                is_context,
                contexts,
            })
        };
        let levels = model.levels.iter().enumerate().map(pack_level).collect::<Result<_>>()?;
        Ok(Self { levels, has_suffixes })
    }

    /// The model in plain arrays again.
    pub fn unpack(&self) -> Result<BackoffModel> {
        let mut levels = Vec::new();
        for (depth, packed) in self.levels.iter().enumerate() {
            let rows = 0..packed.ngrams.len();
            let is_last = depth + 1 == self.order();
            let mut level = Level::with_capacity(rows.len(), if is_last { 0 } else { rows.len() })?;
            level.children.extend((!is_last).then_some(0));
            for row in rows {
                let (token, log_prob) = self.ngram(depth, row);
                level.tokens.push(token);
                level.log_probs.push(log_prob);
                if !is_last {
                    let (continuations, backoff) = self.context(depth, row);
                    level.backoffs.push(backoff);
                    level.children.push(continuations.end.max(level.children[row as usize]));
                }
            }
            if level.tokens.iter().any(|&token| token as usize >= self.vocabulary_size()) {
                return Err(Error::corrupt("an n-gram's token"));
            }
            let rows_above = self.levels.get(depth + 1).map(|above| above.ngrams.len());
            if level.children.last().copied() != rows_above {
                return Err(Error::corrupt("an n-gram's continuations"));
            }
            levels.push(level);
        }
        Ok(BackoffModel { levels })
    }

    /// The last token and the log probability of an n-gram.
    pub(super) fn ngram(&self, depth: usize, row: u32) -> (Token, f32) {
        let ngrams = &self.levels[depth].ngrams;
        (if depth == 0 { row } else { ngrams.integer(row) }, ngrams.float(row))
    }

    /// The rows that continue an n-gram, and its back-off weight. A row past the end has none.
    pub(super) fn context(&self, depth: usize, row: u32) -> (Range<u32>, f32) {
        let context = self.levels.get(depth).and_then(|level| level.is_context.rank(row));
        let found = context.map(|context| self.continuations(depth, context)).unwrap_or_default();
        (found.start..found.end, found.backoff)
    }

    /// Adds the model to a file, in sections whose names begin with `name`.
    pub fn write(&self, writer: &mut ContainerWriter, name: &str) {
        writer.add(name, &[[self.order() as u32, u32::from(self.has_suffixes)]]);
        for (order, level) in (1..).zip(&self.levels) {
            level.ngrams.write(writer, &format!("{name}.{order}"));
            writer.add(&format!("{name}.{order}.ranks"), &level.is_context.0);
            level.contexts.write(writer, &format!("{name}.{order}.links"));
        }
    }

    /// Uses a model in place. Look-ups check their bounds, so damage gives wrong scores at worst.
    pub fn read(file: &Container, name: &str) -> Result<Self> {
        let [order, has_suffixes]: [u32; 2] = file.value(name)?;
        if !(1..=MAX_ORDER).contains(&(order as usize)) {
            return Err(Error::corrupt("the n-gram order"));
        }
        let read_level = |order| {
            Ok(PackedLevel {
                ngrams: Rows::read(file, &format!("{name}.{order}"))?,
                is_context: RankedSet(file.array(&format!("{name}.{order}.ranks"))?),
                contexts: Rows::read(file, &format!("{name}.{order}.links"))?,
            })
        };
        let levels = (1..=order).map(read_level).collect::<Result<_>>()?;
        Ok(Self { levels, has_suffixes: has_suffixes != 0 })
    }

    /// Whether every value is quantised, and so finite. An exact one may be minus infinity.
    pub fn is_quantised(&self) -> bool {
        self.levels.iter().all(|it| it.ngrams.is_quantised() && it.contexts.is_quantised())
    }

    /// The length of the longest n-grams.
    pub fn order(&self) -> usize {
        self.levels.len()
    }

    /// How many tokens there are, markers included.
    pub fn vocabulary_size(&self) -> usize {
        self.levels[0].ngrams.len() as usize
    }

    /// How many n-grams there are of each length.
    pub fn counts(&self) -> impl Iterator<Item = usize> {
        self.levels.iter().map(|level| level.ngrams.len() as usize)
    }

    /// log10 P(`token`) with no history.
    #[inline]
    pub fn unigram(&self, token: Token) -> f32 {
        self.levels[0].ngrams.float(token)
    }

    /// The history of `token` alone.
    #[inline]
    pub fn after(&self, token: Token) -> History {
        let mut history = History::EMPTY;
        history.contexts[0] = self.levels[0].is_context.rank(token).unwrap_or(NO_CONTEXT);
        history
    }

    #[inline(always)]
    fn continuations(&self, depth: usize, context: u32) -> Continuations {
        match &self.levels[depth..] {
            [level, next, ..] if context != NO_CONTEXT => {
                let (start, backoff) = level.contexts.both(context);
                let end = level.contexts.integer(context + 1).min(next.ngrams.len());
                Continuations { start, end, backoff }
            }
            _ => Continuations::default(),
        }
    }

    /// log10 P(`token` | `history`), and the history after it.
    #[inline]
    pub fn advance(&self, history: &History, token: Token) -> (f32, History) {
        let mut log_prob = self.unigram(token);
        let mut next = self.after(token);
        let mut may_match = true;
        for (depth, (level, &context)) in self.levels[1..].iter().zip(&history.contexts).enumerate()
        {
            if context == NO_CONTEXT {
                continue;
            }
            let Continuations { start, end, backoff } = self.continuations(depth, context);
            if may_match {
                let row = level.ngrams.lower_bound(start, end, token);
                if row < end && level.ngrams.integer(row) == token {
                    log_prob = level.ngrams.float(row);
                    if let Some(slot) = next.contexts.get_mut(depth + 1) {
                        *slot = level.is_context.rank(row).unwrap_or(NO_CONTEXT);
                    }
                    continue;
                }
                may_match = !self.has_suffixes;
            }
            log_prob += backoff;
        }
        (log_prob, next)
    }

    /// log10 P(the end marker | `history`). The markers sort first, so this needs no search.
    #[inline]
    pub fn end(&self, history: &History) -> f32 {
        let mut backoffs = 0.0;
        for (depth, level) in self.levels[1..].iter().enumerate().rev() {
            let Continuations { start, end, backoff } =
                self.continuations(depth, history.contexts[depth]);
            let mut markers = (start..end).take(END as usize + 1);
            if let Some(row) = markers.find(|&row| level.ngrams.integer(row) == END) {
                return backoffs + level.ngrams.float(row);
            }
            backoffs += backoff;
        }
        backoffs + self.unigram(END)
    }

    /// Like [`advance`](Self::advance) over each of `tokens` in turn, but faster, because all the
    /// n-grams of one length are sought at once. `log_probs` is as long as `tokens`.
    pub fn advance_all(&self, history: &mut History, tokens: &[Token], log_probs: &mut [f32]) {
        let mut matches = [Match::default(); LANES];
        for (tokens, log_probs) in tokens.chunks(LANES).zip(log_probs.chunks_mut(LANES)) {
            let matches = &mut matches[..tokens.len()];
            matches.iter_mut().zip(tokens).for_each(|(it, &token)| *it = self.match_alone(token));
            for (depth, before) in history.contexts[..self.order() - 1].iter_mut().enumerate() {
                matches.iter_mut().for_each(|it| swap(&mut it.context, before));
                self.lengthen::<LANES>(depth, matches);
            }
            log_probs.iter_mut().zip(matches).for_each(|(log_prob, it)| *log_prob = it.log_prob);
        }
    }

    /// Like [`advance`](Self::advance) for each lane, but faster, because they are sought at once.
    pub fn advance_each(&self, lanes: &mut [Lane]) {
        /// A column of the lattice seldom has more new words.
        const AT_ONCE: usize = 12;
        let mut matches = [Match::default(); AT_ONCE];
        for lanes in lanes.chunks_mut(AT_ONCE) {
            let matches = &mut matches[..lanes.len()];
            for (it, lane) in matches.iter_mut().zip(&*lanes) {
                self.prefetch_contexts(&lane.history);
                *it = self.match_alone(lane.token);
            }
            for depth in 0..self.order() - 1 {
                for (it, lane) in matches.iter_mut().zip(&mut *lanes) {
                    swap(&mut it.context, &mut lane.history.contexts[depth]);
                }
                self.lengthen::<AT_ONCE>(depth, matches);
            }
            lanes.iter_mut().zip(matches).for_each(|(lane, it)| lane.log_prob = it.log_prob);
        }
    }

    #[inline]
    fn match_alone(&self, token: Token) -> Match {
        let context = self.after(token).contexts[0];
        Match { token, log_prob: self.unigram(token), context, may_lengthen: true }
    }

    /// Seeks each token among the continuations of its context, which has `depth + 1` tokens.
    /// There are at most `MOST` of them.
    #[inline]
    fn lengthen<const MOST: usize>(&self, depth: usize, matches: &mut [Match]) {
        let level = &self.levels[depth + 1];
        let mut searches = [Search::default(); MOST];
        for (it, search) in matches.iter_mut().zip(&mut searches) {
            let Continuations { start, end, backoff } = self.continuations(depth, it.context);
            *search = Search::new(start..if it.may_lengthen { end } else { start }, it.token);
            it.log_prob += backoff;
        }
        let rows = find_all(&mut searches[..matches.len()], |row| level.ngrams.integer(row));
        for (it, row) in matches.iter_mut().zip(rows) {
            it.log_prob = row.map_or(it.log_prob, |row| level.ngrams.float(row));
            it.context = row.and_then(|row| level.is_context.rank(row)).unwrap_or(NO_CONTEXT);
            it.may_lengthen = row.is_some() || !self.has_suffixes;
        }
    }

    /// Starts loading what [`advance`](Self::advance) reads of `token` alone.
    #[inline]
    pub fn prefetch_token(&self, token: Token) {
        self.levels[0].ngrams.prefetch(token);
        self.levels[0].is_context.prefetch(token);
    }

    /// Starts loading the contexts of `history`.
    #[inline]
    pub fn prefetch_contexts(&self, history: &History) {
        for (level, &context) in self.levels.iter().zip(&history.contexts) {
            if context != NO_CONTEXT {
                level.contexts.prefetch(context);
            }
        }
    }

    /// Starts loading the first continuations of `history`, and those that a search reads first.
    #[inline]
    pub fn prefetch_continuations(&self, history: &History) {
        for (depth, level) in self.levels[1..].iter().enumerate() {
            if history.contexts[depth] != NO_CONTEXT {
                let Continuations { start, end, .. } =
                    self.continuations(depth, history.contexts[depth]);
                level.ngrams.prefetch(start);
                level.ngrams.prefetch(start.midpoint(end));
            }
        }
    }

    /// Prepares to score many tokens after `history`.
    #[inline]
    pub fn lookahead(&self, history: &History) -> Lookahead {
        let mut lookahead = Lookahead::default();
        for depth in 0..self.order() - 1 {
            lookahead.contexts[depth] = self.continuations(depth, history.contexts[depth]);
            lookahead.backoff += lookahead.contexts[depth].backoff;
        }
        lookahead
    }

    /// Visits, in order, each of `tokens` that has been seen after the last token of the history,
    /// with its log probability after the whole history. The others all back off to unigrams.
    #[inline]
    pub fn seen_after(
        &self,
        lookahead: &Lookahead,
        tokens: Range<Token>,
        mut visit: impl FnMut(Token, f32),
    ) {
        let [_, bigrams, longer @ ..] = self.levels.as_slice() else { return };
        let [first, rest @ ..] = &lookahead.contexts;
        let start = bigrams.ngrams.lower_bound(first.start, first.end, tokens.start);
        // Each longer level is searched once, then walked in step with the bigrams.
        let mut cursors = [None; MAX_ORDER - 2];
        for row in start..first.end {
            let (token, mut log_prob) = bigrams.ngrams.both(row);
            if !tokens.contains(&token) {
                break;
            }
            for ((level, context), cursor) in longer.iter().zip(rest).zip(&mut cursors) {
                let at = |row| (row, (row < context.end).then(|| level.ngrams.both(row)));
                let first = || at(level.ngrams.lower_bound(context.start, context.end, token));
                match *cursor.get_or_insert_with(first) {
                    (row, Some((next, longer))) if next == token => {
                        (log_prob, *cursor) = (longer, Some(at(row + 1)));
                    }
                    _ => log_prob += context.backoff,
                }
            }
            visit(token, log_prob);
        }
    }
}

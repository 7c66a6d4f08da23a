//! Someone else's word n-gram as a source: one that marks clauses by punctuation, in its own words.

use super::checked::{self, WORD_BYTES};
use super::usage::Replacements;
use super::variants::is_uncounted;
use super::word_lists::Frequencies;
use crate::lexicon::{Entry, Lexicon, PieceKind, WordEntry, is_han};
use crate::ngram::{
    BEGIN, BackoffModel, END, FIRST_WORD, MAX_ORDER, Ngram, Token, UNKNOWN, Vocabulary, parse_arpa,
};
use crate::text::{Encoding, Lines};
use crate::{Result, memory};
use rustc_hash::FxHashMap;
use std::path::Path;

/// A drawn clause is cut after this many words.
const MAX_DRAWN_CLAUSE: usize = 30;
/// An n-gram as it was read, in the lists that are sorted, and in the converted model.
const CONVERTED_BYTES: usize = 96;

pub(super) struct ArpaSource {
    pub weight: f32,
    words: Vocabulary,
    model: BackoffModel,
    /// The tokens that end a clause or begin one.
    breaks: Vec<Token>,
}

fn power(log: f32) -> f32 {
    10f32.powf(log)
}

impl ArpaSource {
    pub fn read(path: &Path, encoding: Option<&'static Encoding>, weight: f32) -> Result<Self> {
        let (words, model) = parse_arpa(Lines::open_as(path, encoding)?)?;
        let is_break = |word: &str| word.chars().all(|c| PieceKind::of(c) == PieceKind::Break);
        let marks =
            (FIRST_WORD..words.size() as Token).filter(|&token| is_break(words.word(token)));
        let breaks = memory::collect([BEGIN, END].into_iter().chain(marks))?;
        Ok(Self { weight, words, model, breaks })
    }

    /// The most that it takes while it is converted.
    pub fn working_bytes(&self) -> usize {
        self.model.ngram_count().saturating_mul(CONVERTED_BYTES)
    }

    /// Each Chinese word, with its token and probability.
    fn chinese(&self) -> impl Iterator<Item = (&str, Token, f32)> {
        let all = (0..).zip(&self.model.levels[0].log_probs);
        all.map(|(token, &log)| (self.words.word(token), token, power(log)))
            .filter(|found| found.0.chars().all(is_han))
    }

    fn chinese_tokens(&self) -> Result<FxHashMap<&str, Token>> {
        memory::ensure(self.words.size() * WORD_BYTES)?;
        Ok(self.chinese().map(|(word, token, _)| (word, token)).collect())
    }

    pub fn add_frequencies(&self, all: &mut Frequencies) -> Result<()> {
        let total: f32 = self.chinese().map(|found| found.2).sum();
        for (word, _, probability) in self.chinese() {
            memory::ensure(WORD_BYTES + word.len())?;
            *all.entry(word.to_owned()).or_default() += self.weight * probability / total;
        }
        Ok(())
    }

    /// Drops the words that this model lacks, but whose pieces it finds about as likely. They are
    /// phrases, and as words they would hide what the model knows about their contexts.
    pub fn drop_explained(&self, words: &mut Vec<WordEntry>, min_gain: f32) -> Result<()> {
        let tokens = self.chinese_tokens()?;
        let is_piece =
            |word: &&WordEntry| word.reading.len() == 1 || tokens.contains_key(word.text.as_str());
        let mut pieces = Vec::new();
        checked::append(&mut pieces, words.iter().filter(is_piece).cloned())?;
        let pieces = checked::lexicon(&pieces)?;
        let mut segmenter = checked::indexed_segmenter(&pieces)?;
        words.retain(|word| {
            let token = |piece: &crate::lexicon::Piece| {
                tokens.get(&word.text[piece.bytes.clone()]).copied()
            };
            let split: Option<Vec<Token>> = segmenter.split(&word.text).iter().map(token).collect();
            let Some(split) = split.filter(|split| split.len() > 1) else { return true };
            // The pieces can be typed only if their own readings make the word's.
            let is_regular =
                pieces.read_text(&word.text).as_ref() == Some(&word.reading) && word.share == 0.0;
            let explained: f32 =
                (1..=split.len()).map(|end| self.model.log_prob(&split[..end])).sum();
            !is_regular || word.frequency >= explained + min_gain
        });
        Ok(())
    }

    /// The model over the lexicon's tokens, with all the breaks joined into the two markers.
    pub fn convert(&self, lexicon: &Lexicon, replacements: &Replacements) -> Result<BackoffModel> {
        let mut tokens = memory::filled(UNKNOWN, self.words.size())?;
        let mut own = self.chinese_tokens()?;
        // Two words' n-grams cannot be joined, so the usual spelling takes the commoner one's.
        let (mut respelled, unigrams) = (FxHashMap::default(), &self.model.levels[0].log_probs);
        for (word, token, _) in self.chinese() {
            let usual = replacements.apply(word);
            let rival = respelled.get(&*usual).or(own.get(&*usual));
            if usual != word {
                if rival.is_none_or(|&rival: &Token| {
                    unigrams[rival as usize] < unigrams[token as usize]
                }) {
                    respelled.insert(usual.into_owned(), token);
                }
                own.remove(word);
            }
        }
        let is_counted = |&entry: &Entry| !lexicon.is_alias(entry) && !is_uncounted(lexicon, entry);
        for entry in lexicon.entries().filter(is_counted) {
            let text = String::from_iter(lexicon.text(entry));
            if let Some(&token) = respelled.get(&text).or(own.get(text.as_str())) {
                tokens[token as usize] = lexicon.token(entry);
            }
        }
        let mut lists = Vec::new();
        for length in 1..=self.model.order() {
            let most = self.model.levels[length - 1].tokens.len();
            // Those at a clause's edge wait apart, since many of them become one.
            let (mut list, mut at_edges) =
                (memory::with_capacity(most)?, memory::with_capacity(most)?);
            let map = |ngram: &[Token]| {
                let mapped = ngram.iter().enumerate().map(|(at, &token)| match token {
                    END => END,
                    BEGIN if at == 0 => BEGIN,
                    _ => tokens[token as usize],
                });
                Vec::from_iter(mapped)
            };
            self.model.for_each_ngram(length, |ngram, log_prob, _| {
                let is_break = |token: &Token| self.breaks.contains(token);
                let is_usable = |token: &Token| tokens[*token as usize] != UNKNOWN;
                let (Some((last, history)), Some(first)) = (ngram.split_last(), ngram.first())
                else {
                    return;
                };
                let begins = length > 1 && is_break(first);
                // An unknown word stays as an outcome, so that it keeps its share.
                let has_outcome = is_usable(last)
                    || *last == UNKNOWN
                    || (is_break(last) && !(begins && length == 2));
                if !has_outcome || !history[usize::from(begins)..].iter().all(is_usable) {
                    return;
                }
                if begins || is_break(last) {
                    let mut joined = [UNKNOWN; MAX_ORDER];
                    joined[..length].copy_from_slice(ngram);
                    joined[0] = if begins { BEGIN } else { *first };
                    joined[length - 1] = if is_break(last) { END } else { *last };
                    at_edges.push(joined);
                } else {
                    list.push(Ngram::new(&map(ngram), log_prob, 0.0));
                }
            });
            at_edges.sort_unstable();
            at_edges.dedup();
            list.extend(
                at_edges
                    .iter()
                    .map(|ngram| &ngram[..length])
                    .map(|ngram| Ngram::new(&map(ngram), self.joined_log_prob(ngram), 0.0)),
            );
            lists.push(list);
        }
        let mut model = BackoffModel::from_ngrams(lexicon.token_count(), lists)?;
        model.normalise_backoffs()?;
        Ok(model)
    }

    /// The log probability of an n-gram whose markers stand for any break.
    fn joined_log_prob(&self, ngram: &[Token]) -> f32 {
        let (mut ngram, last) = (ngram.to_vec(), ngram.len() - 1);
        let options =
            |token: Token, marker| if token == marker { self.breaks.clone() } else { vec![token] };
        let (firsts, lasts) = (options(ngram[0], BEGIN), options(ngram[last], END));
        let (mut joint, mut total) = (0.0, 0.0);
        for first in firsts {
            ngram[0] = first;
            let chain = (1..=last).map(|end| self.model.log_prob(&ngram[..end]));
            // A model that has `<s>` gives it no probability, yet it begins every sentence.
            let history = f64::from(power(
                chain.skip(usize::from(first == BEGIN && self.has_markers())).sum(),
            ));
            total += history;
            for &outcome in &lasts {
                ngram[last] = outcome;
                joint += history * f64::from(power(self.model.log_prob(&ngram)));
            }
        }
        (joint / total.max(1e-300)).log10() as f32
    }

    fn has_markers(&self) -> bool {
        self.model.levels[0].log_probs[END as usize].is_finite()
    }
}

/// Visits clauses drawn at random from `model`, up to `words` words in all.
pub(super) fn draw_clauses(
    model: &BackoffModel,
    words: usize,
    mut visit: impl FnMut(&[Token]) -> Result<()>,
) -> Result<()> {
    // Running sums within each context, so that drawing is a binary search.
    let mut sums: Vec<Vec<f32>> = Vec::new();
    for (depth, level) in model.levels.iter().enumerate() {
        let mut sum = memory::collect(level.log_probs.iter().map(|&log| power(log)))?;
        let whole = [0, sum.len() as u32];
        let bounds = depth.checked_sub(1).map_or(&whole[..], |above| &model.levels[above].children);
        for bounds in bounds.windows(2) {
            (bounds[0] as usize + 1..bounds[1] as usize).for_each(|row| sum[row] += sum[row - 1]);
        }
        sums.push(sum);
    }
    let mut sampler = Sampler { model, sums, rng: fastrand::Rng::with_seed(1) };
    let mut drawn = 0;
    let mut clause = Vec::new();
    while drawn < words {
        clause.clear();
        clause.push(BEGIN);
        while clause.len() <= MAX_DRAWN_CLAUSE {
            match sampler.draw(&clause[clause.len().saturating_sub(model.order() - 1)..]) {
                END => break,
                token => clause.push(token),
            }
        }
        drawn += clause.len();
        visit(&clause[1..])?;
    }
    Ok(())
}

struct Sampler<'a> {
    model: &'a BackoffModel,
    sums: Vec<Vec<f32>>,
    rng: fastrand::Rng,
}

impl Sampler<'_> {
    fn draw(&mut self, history: &[Token]) -> Token {
        let rows = match self.model.find(history) {
            Some(row) => self.model.levels[history.len() - 1].continuations(row),
            None if history.is_empty() => 0..self.model.vocabulary_size(),
            None => 0..0,
        };
        let (tokens, sums) = (
            &self.model.levels[history.len()].tokens[rows.clone()],
            &self.sums[history.len()][rows],
        );
        let scale = if history.is_empty() { sums.last().copied().unwrap_or(1.0) } else { 1.0 };
        let point = self.rng.f32() * scale;
        if let Some(&token) = tokens.get(sums.partition_point(|&sum| sum <= point)) {
            return token;
        }
        // Backing off gives only the tokens that this context doesn't list.
        let mut attempts =
            (0..20).filter(|_| !history.is_empty()).map(|_| self.draw(&history[1..]));
        attempts.find(|token| tokens.binary_search(token).is_err()).unwrap_or(END)
    }
}

//! Reading ARPA files.

use super::{LOG_ZERO, marker, needs_escape};
use crate::ngram::{
    BEGIN, BackoffModel, MARKERS, MAX_ORDER, MAX_VOCABULARY, MAX_WORD_BYTES, Ngram, Token,
    Vocabulary, VocabularyBuilder,
};
use crate::text::Lines;
use crate::{Error, ErrorKind, Result, memory};

/// The most n-grams in an ARPA file.
pub const MAX_ARPA_NGRAMS: usize = 200_000_000;
/// The most lines in a row that say nothing: blank ones, or a preamble.
const MAX_IDLE_LINES: usize = 10_000;
/// Some toolkits round a probability of one upwards.
const ROUNDING: f32 = 1e-3;
/// Only these part fields. Any other white space, such as a form feed, can be a word.
const SEPARATORS: [char; 2] = [' ', '\t'];

/// Reads an ARPA file, plain or compressed: its words, and the model.
///
/// The markers always have their tokens; one that the file lacks has no probability. A log
/// probability or back-off weight of -99 or less stands for zero.
pub fn parse_arpa(mut lines: Lines) -> Result<(Vocabulary, BackoffModel)> {
    if lines.is_binary()? {
        let message = "not a language model: this is a binary file, but not Yinzi's. For a model \
                       of KenLM, SRILM or IRSTLM, give its ARPA file; for UTF-16 with no \
                       byte-order mark, name that (--encoding utf-16le)";
        return Err(lines.error(ErrorKind::Corrupt, message));
    }
    let mut parser = Parser {
        part: Part::Preamble,
        declared: Vec::new(),
        lists: Vec::new(),
        vocabulary: VocabularyBuilder::new(),
        is_intermediate: false,
        lower_orders: None,
    };
    let mut idle_lines = 0;
    while parser.part != Part::End {
        let outcome = match lines.next_line()?.map(|line| line.trim_matches(SEPARATORS)) {
            None => Err(parser.stopped(ErrorKind::Truncated, "the file ends before \\end\\")),
            Some(line) if line.trim_ascii().is_empty() || parser.is_preamble(line) => {
                idle_lines += 1;
                if idle_lines <= MAX_IDLE_LINES {
                    continue;
                }
                Err(parser.stopped(ErrorKind::LimitExceeded, "too many blank lines"))
            }
            Some(line) => parser.read(line),
        };
        outcome.map_err(|error| lines.error(error.kind(), error.to_string()))?;
        idle_lines = 0;
    }
    let Parser { mut lists, vocabulary, .. } = parser;
    while let [.., contexts, longest] = &lists[..]
        && longest.is_empty()
        && contexts.iter().all(|ngram| ngram.backoff == 0.0)
    {
        lists.pop();
    }
    let model = BackoffModel::from_ngrams(vocabulary.size(), lists)?;
    Ok((vocabulary.finish(), model))
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Preamble,
    Counts,
    Ngrams,
    End,
}

struct Parser {
    part: Part,
    declared: Vec<usize>,
    lists: Vec<Vec<Ngram>>,
    vocabulary: VocabularyBuilder,
    /// Whether this is IRSTLM's iARPA, whose probabilities lack the share that backing off adds.
    is_intermediate: bool,
    /// For iARPA, the model of the sections before the present one.
    lower_orders: Option<BackoffModel>,
}

fn malformed(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Parse, message)
}

fn too_many(limit: usize, what: &str) -> Error {
    Error::new(ErrorKind::LimitExceeded, format!("the limit is {limit} {what}"))
}

impl Parser {
    fn is_preamble(&self, line: &str) -> bool {
        let first_word = line.split(SEPARATORS).next().unwrap_or_default();
        let matters =
            line.eq_ignore_ascii_case("\\data\\") || line == "iARPA" || first_word == "qARPA";
        self.part == Part::Preamble && !matters
    }

    fn stopped(&self, kind: ErrorKind, message: &str) -> Error {
        match self.part {
            Part::Preamble => Error::new(
                ErrorKind::Corrupt,
                "not a language model: ARPA's \\data\\ line is missing",
            ),
            _ => Error::new(kind, message),
        }
    }

    fn read(&mut self, line: &str) -> Result<()> {
        match self.part {
            Part::Preamble if line == "iARPA" => self.is_intermediate = true,
            Part::Preamble if line.starts_with("qARPA") => {
                return Err(malformed(
                    "this is IRSTLM's quantised form, qARPA; give the model that it was made from",
                ));
            }
            Part::Preamble | Part::End => self.part = Part::Counts,
            _ if line.starts_with('\\') => self.read_heading(line)?,
            Part::Counts => self.read_count(line)?,
            Part::Ngrams => self.read_ngram(line)?,
        }
        Ok(())
    }

    fn read_count(&mut self, line: &str) -> Result<()> {
        let length = self.declared.len() + 1;
        let compact = line.to_ascii_lowercase().replace(SEPARATORS, "");
        let count = compact.strip_prefix(&format!("ngram{length}=")).map(str::parse::<u128>);
        let Some(Ok(count)) = count else {
            return Err(malformed(format!("expected \"ngram {length}=COUNT\" or \\1-grams:")));
        };
        if length > MAX_ORDER {
            return Err(too_many(MAX_ORDER, "words in an n-gram"));
        }
        if count > (MAX_ARPA_NGRAMS - self.declared.iter().sum::<usize>()) as u128 {
            return Err(too_many(MAX_ARPA_NGRAMS, "n-grams"));
        }
        if length == 1 && count > (MAX_VOCABULARY - MARKERS.len()) as u128 {
            return Err(too_many(MAX_VOCABULARY - MARKERS.len(), "words"));
        }
        self.declared.push(count as usize);
        Ok(())
    }

    fn read_heading(&mut self, line: &str) -> Result<()> {
        let length = self.lists.len();
        if self.declared.first().is_none_or(|&unigrams| unigrams == 0) {
            return Err(malformed("the header declares no unigrams"));
        }
        if let Some(found) = self.lists.last().map(Vec::len)
            && let declared = self.declared[length - 1]
            && found != declared
        {
            let message = format!("the header declares {declared} {length}-grams, not {found}");
            return Err(malformed(message));
        }
        self.refuse_repeats()?;
        // A section without n-grams may be left out.
        let is_complete = self.declared[length..].iter().all(|&count| count == 0);
        let heading = format!("\\{}-grams:", length + 1);
        if is_complete && line.eq_ignore_ascii_case("\\end\\") {
            self.part = Part::End;
        } else if length < self.declared.len() && line.eq_ignore_ascii_case(&heading) {
            self.part = Part::Ngrams;
            self.lists.push(Vec::new());
            if self.is_intermediate && length > 0 {
                let copies = self.lists.iter().map(|list| memory::collect(list.iter().copied()));
                let copies = copies.collect::<Result<_>>()?;
                self.lower_orders =
                    Some(BackoffModel::from_ngrams(self.vocabulary.size(), copies)?);
            }
        } else {
            let expected = if is_complete { "\\end\\" } else { &heading };
            return Err(malformed(format!("expected {expected}")));
        }
        Ok(())
    }

    fn read_ngram(&mut self, line: &str) -> Result<()> {
        let length = self.lists.len();
        let declared = self.declared[length - 1];
        if self.lists[length - 1].len() == declared {
            return Err(malformed(format!("the header declares only {declared} {length}-grams")));
        }
        let misshapen = || {
            malformed(format!("expected a log probability, a {length}-gram and perhaps a back-off"))
        };
        let mut fields = line.split(SEPARATORS).filter(|field| !field.is_empty());
        let log_prob = fields.next().and_then(parse_logarithm).ok_or_else(misshapen)?;
        if log_prob > ROUNDING {
            return Err(malformed("a log probability cannot be positive"));
        }
        let mut tokens = [0; MAX_ORDER];
        for token in &mut tokens[..length] {
            let word = fields.next().ok_or_else(misshapen)?;
            let unlisted = || malformed("a word here is not among the unigrams");
            *token = match length {
                1 => self.define(word)?,
                _ => self.look_up(word).ok_or_else(unlisted)?,
            };
        }
        let backoff = fields.next().map_or(Some(0.0), parse_logarithm).ok_or_else(misshapen)?;
        if fields.next().is_some() {
            return Err(misshapen());
        }
        let log_prob = match &self.lower_orders {
            Some(lower) => log_sum(log_prob, lower.log_prob(&tokens[..length])),
            None => log_prob,
        };
        let is_predicted = tokens[length - 1] != BEGIN;
        let log_prob = if is_predicted { log_prob.min(0.0) } else { f32::NEG_INFINITY };
        let list = &mut self.lists[length - 1];
        memory::push(list, Ngram::new(&tokens, log_prob, backoff))?;
        // Repeated lines compress to nothing, so they are looked for before they fill the memory.
        if list.len().is_power_of_two() && list.len().ilog2().is_multiple_of(4) {
            self.refuse_repeats()?;
        }
        Ok(())
    }

    fn refuse_repeats(&mut self) -> Result<()> {
        let length = self.lists.len();
        let Some(list) = self.lists.last_mut() else { return Ok(()) };
        list.sort_unstable_by_key(|ngram| ngram.tokens);
        let Some(pair) = list.windows(2).find(|pair| pair[0].tokens == pair[1].tokens) else {
            return Ok(());
        };
        let words = pair[0].tokens[..length].iter().map(|&token| self.vocabulary.word(token));
        let words = Vec::from_iter(words).join(" ");
        Err(malformed(format!("the {length}-gram {words:?} is listed twice by this line")))
    }

    fn define(&mut self, field: &str) -> Result<Token> {
        if field.len() > MAX_WORD_BYTES {
            return Err(too_many(MAX_WORD_BYTES, "bytes in a word"));
        }
        match marker(field) {
            Some(marker) => Ok(marker),
            None if self.look_up(field).is_some() => Err(malformed("this word is listed twice")),
            None => self.vocabulary.push(unescape(field)),
        }
    }

    fn look_up(&self, field: &str) -> Option<Token> {
        marker(field).or_else(|| self.vocabulary.token(unescape(field)))
    }
}

fn unescape(field: &str) -> &str {
    field.strip_prefix('\\').filter(|word| needs_escape(word)).unwrap_or(field)
}

fn log_sum(first: f32, second: f32) -> f32 {
    (10f64.powf(first.into()) + 10f64.powf(second.into())).log10() as f32
}

fn parse_logarithm(field: &str) -> Option<f32> {
    let value = field.parse::<f32>().ok().filter(|&value| value < -LOG_ZERO)?;
    Some(if value <= LOG_ZERO { f32::NEG_INFINITY } else { value })
}

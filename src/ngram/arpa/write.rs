//! Writing ARPA files.

use super::{LOG_ZERO, needs_escape};
use crate::ngram::{BackoffModel, END, FIRST_WORD, Token, Vocabulary};
use std::io::{self, Write};

const BLOCK_BYTES: usize = 1 << 16;

/// Writes `model` in a form that KenLM loads and scores as we do. To that end a unigram model
/// gets an empty section of bigrams, and a model without `END` gets one that is certain after
/// every context. Tokens without a word are left out.
pub fn write_arpa(
    vocabulary: &Vocabulary,
    model: &BackoffModel,
    output: &mut dyn Write,
) -> io::Result<()> {
    let spell = |token| match vocabulary.word(token) {
        word if token >= FIRST_WORD && needs_escape(word) => format!("\\{word}"),
        word => word.to_owned(),
    };
    let words = Vec::from_iter((0..model.vocabulary_size() as Token).map(spell));
    let is_written = Vec::from_iter(words.iter().map(|word| !word.is_empty()));
    let order = model.order().max(2);

    let mut block = b"\\data\\\n".to_vec();
    for length in 1..=order {
        let mut count = 0;
        each_entry(model, &is_written, length, |_, _, _| count += 1);
        writeln!(block, "ngram {length}={count}")?;
    }
    let mut outcome = Ok(());
    for length in 1..=order {
        write!(block, "\n\\{length}-grams:\n")?;
        each_entry(model, &is_written, length, |tokens, log_prob, backoff| {
            if outcome.is_err() {
                return;
            }
            push_logarithm(&mut block, log_prob.min(0.0));
            for (position, &token) in tokens.iter().enumerate() {
                block.push(if position == 0 { b'\t' } else { b' ' });
                block.extend_from_slice(words[token as usize].as_bytes());
            }
            if backoff != 0.0 {
                block.push(b'\t');
                push_logarithm(&mut block, backoff);
            }
            block.push(b'\n');
            if block.len() >= BLOCK_BYTES {
                outcome = output.write_all(&block);
                block.clear();
            }
        });
    }
    block.extend_from_slice(b"\n\\end\\\n");
    outcome.and_then(|()| output.write_all(&block))
}

fn each_entry(
    model: &BackoffModel,
    is_written: &[bool],
    length: usize,
    mut visit: impl FnMut(&[Token], f32, f32),
) {
    if length > model.order() {
        return;
    }
    let lacks_end = model.log_prob(&[END]) == f32::NEG_INFINITY;
    let has_words = |tokens: &[Token]| {
        tokens.iter().all(|&token| is_written[token as usize] && !(lacks_end && token == END))
    };
    model.for_each_ngram(length, |tokens, log_prob, backoff| {
        if has_words(tokens) {
            visit(tokens, log_prob, backoff);
        }
    });
    if lacks_end && length == 1 {
        visit(&[END], 0.0, 0.0);
    } else if lacks_end {
        model.for_each_ngram(length - 1, |context, _, backoff| {
            if backoff != 0.0 && has_words(context) {
                visit(&[context, &[END]].concat(), 0.0, 0.0);
            }
        });
    }
}

/// With as many digits as bring back the same number.
fn push_logarithm(block: &mut Vec<u8>, value: f32) {
    write!(block, "{}", value.max(LOG_ZERO)).expect("writing to memory cannot fail");
}

//! From text to a scorer's tokens.

use super::split::{Form, each_word};
use crate::Result;
use crate::file::{Container, ContainerWriter};
use crate::lexicon::{FIRST_ENTRY, LATIN, Lexicon, NUMBER, PieceKind, Segmenter};
use crate::ngram::{END, FIRST_WORD, MARKERS, Token, UNKNOWN, Vocabulary, VocabularyBuilder};
use once_cell::sync::OnceCell;
use std::sync::Arc;

/// The most words that are looked up together.
pub(super) const BATCH: usize = 64;

/// Unicode has about 100,000 Chinese characters.
const LOG_HAN_CHARACTERS: f32 = 5.0;

/// The words that a scorer knows, and with them its way of splitting raw text.
#[derive(Clone)]
pub(super) enum Words {
    /// Those of a corpus or an ARPA file. jieba finds the words of each sentence.
    Listed(Vocabulary),
    /// Those of a converter's model. Its lexicon finds the words of each clause.
    Model(Arc<ModelWords>),
}

pub(super) struct ModelWords {
    lexicon: Lexicon,
    /// Needed only for segmented text and for ARPA.
    vocabulary: OnceCell<Vocabulary>,
}

impl Words {
    pub fn of_model(lexicon: Lexicon) -> Self {
        Self::Model(Arc::new(ModelWords { lexicon, vocabulary: OnceCell::new() }))
    }

    pub fn read(file: &Container) -> Result<Self> {
        if Vocabulary::is_in(file) {
            return Vocabulary::read(file).map(Self::Listed);
        }
        let lexicon = Lexicon::read(file)?;
        lexicon.validate()?;
        Ok(Self::of_model(lexicon))
    }

    pub fn write(&self, writer: &mut ContainerWriter) {
        match self {
            Self::Listed(vocabulary) => vocabulary.write(writer),
            Self::Model(words) => words.lexicon.write(writer),
        }
    }

    pub fn token_count(&self) -> usize {
        match self {
            Self::Listed(vocabulary) => vocabulary.size(),
            Self::Model(words) => words.lexicon.token_count(),
        }
    }

    pub fn vocabulary(&self) -> Result<&Vocabulary> {
        match self {
            Self::Listed(vocabulary) => Ok(vocabulary),
            Self::Model(words) => words.vocabulary.get_or_try_init(|| list(&words.lexicon)),
        }
    }

    /// log10 of the part of `UNKNOWN`'s probability that one unknown word gets. To a model, that
    /// token is every word it lacks, and the whole would put a stray character above real words.
    pub fn unknown_share(&self, form: Form) -> f32 {
        if let (Self::Model(_), Form::Raw) = (self, form) { -LOG_HAN_CHARACTERS } else { 0.0 }
    }

    /// Visits the words of `text` and their tokens, at most a sentence and a [`BATCH`] at a time.
    /// Each sentence closes with the marker `END`.
    pub fn each_batch<'a>(
        &self,
        text: &'a str,
        form: Form,
        mut visit: impl FnMut(&[&'a str], &[Token]),
    ) -> Result<()> {
        let (mut words, mut tokens, mut count) = ([""; BATCH], [UNKNOWN; BATCH], 0);
        let end = MARKERS[END as usize];
        if let (Self::Model(model), Form::Raw) = (self, form) {
            let mut segmenter = Segmenter::new(&model.lexicon);
            for clause in segmenter.split(text).split(|piece| piece.kind == PieceKind::Break) {
                let items = clause.iter().filter_map(|piece| {
                    Some((&text[piece.bytes.clone()], piece.kind.token(&model.lexicon)?))
                });
                let mut items = items.peekable();
                let closing = items.peek().map(|_| (end, END));
                for (word, token) in items.chain(closing) {
                    (words[count], tokens[count]) = (word, token);
                    count += 1;
                    if token == END || count == BATCH {
                        visit(&words[..count], &tokens[..count]);
                        count = 0;
                    }
                }
            }
            return Ok(());
        }
        let vocabulary = self.vocabulary()?;
        each_word(text, form, |word| {
            (words[count], tokens[count]) = (word.unwrap_or(end), END);
            count += 1;
            if word.is_none() || count == BATCH {
                vocabulary.tokens(&words[..count - usize::from(word.is_none())], &mut tokens);
                visit(&words[..count], &tokens[..count]);
                count = 0;
            }
        })
    }
}

/// The lexicon's words under their tokens.
fn list(lexicon: &Lexicon) -> Result<Vocabulary> {
    let mut builder = VocabularyBuilder::new();
    for token in FIRST_WORD..FIRST_ENTRY {
        builder.push(match token {
            NUMBER => "<number>",
            LATIN => "<latin>",
            _ => "",
        })?;
    }
    let mut word = String::new();
    for entry in lexicon.entries() {
        word.clear();
        word.extend(lexicon.text(entry).filter(|_| !lexicon.is_alias(entry)));
        builder.push(&word)?;
    }
    Ok(builder.finish())
}

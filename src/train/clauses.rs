//! Cutting passages into clauses, the unit that people type and that the models learn.

use super::checked;
use super::names::NameFinder;
use super::passages::Passage;
use super::variants::is_uncounted;
use crate::decoder::Context;
use crate::lexicon::{Label, Lexicon, Piece, PieceKind, Segmenter, is_han};
use crate::ngram::{END, Token, UNKNOWN};
use crate::progress::Progress;
use crate::{Result, memory};
use std::path::PathBuf;

/// Longer clauses are cut, as a typist would.
const MAX_CLAUSE_CHARS: usize = 40;
/// The most that a clause's text, labels and context take.
const CLAUSE_BYTES: usize = 1024;

/// A clause with the label of each character, for the CRF.
#[derive(Clone, Debug, Default)]
pub(super) struct Clause {
    pub text: Vec<char>,
    /// [`Label::NONE`] for an ASCII letter or digit.
    pub labels: Vec<Label>,
    pub context: String,
}

/// The clauses of some pieces that hold at least one word.
fn split(pieces: &[Piece]) -> impl Iterator<Item = &[Piece]> {
    let clauses = pieces.split(|piece| piece.kind == PieceKind::Break);
    clauses.filter(|clause| clause.iter().any(|piece| matches!(piece.kind, PieceKind::Word(_))))
}

/// Clauses of tokens, each closed by the end marker.
#[derive(Default)]
pub(super) struct Tokens(pub Vec<Token>);

impl Tokens {
    pub fn push(&mut self, clause: &[Token]) -> Result<()> {
        memory::reserve(&mut self.0, clause.len() + 1)?;
        self.0.extend(clause.iter().chain([&END]));
        Ok(())
    }

    /// The clauses, without their markers.
    pub fn iter(&self) -> impl Iterator<Item = &[Token]> {
        self.0.split_inclusive(|&token| token == END).map(|clause| &clause[..clause.len() - 1])
    }
}

/// Turns text into sentences for the two n-grams.
pub(super) struct Tokeniser<'a> {
    lexicon: &'a Lexicon,
    segmenter: Segmenter<'a>,
    /// With this, a name is one unknown word.
    pub names: Option<&'a NameFinder>,
    /// The bytes of the longest text so far, for which the buffers have grown.
    longest: usize,
    words: Vec<Token>,
    characters: Vec<Token>,
}

impl<'a> Tokeniser<'a> {
    pub fn new(lexicon: &'a Lexicon, segmenter: &Segmenter<'a>) -> Self {
        Self {
            lexicon,
            segmenter: segmenter.clone(),
            names: None,
            longest: 0,
            words: Vec::new(),
            characters: Vec::new(),
        }
    }

    /// Visits each clause's word tokens and character tokens, and returns the text's pieces.
    pub fn visit(
        &mut self,
        text: &str,
        mut visit: impl FnMut(&[Token], &[Token]) -> Result<()>,
    ) -> Result<&[Piece]> {
        let Self { lexicon, segmenter, names, longest, words, characters } = self;
        let pieces = match text.len() > *longest {
            true => checked::split(segmenter, text).inspect(|_| *longest = text.len())?,
            false => segmenter.split(text),
        };
        for clause in split(pieces) {
            words.clear();
            characters.clear();
            let mut name_end = 0;
            for (at, piece) in
                clause.iter().enumerate().filter(|(_, piece)| piece.kind != PieceKind::Ignored)
            {
                let kind = match piece.kind {
                    PieceKind::Word(entry) if is_uncounted(lexicon, entry) => PieceKind::Unknown,
                    kind => kind,
                };
                let token = kind.token(lexicon).unwrap_or(UNKNOWN);
                if at >= name_end {
                    let name = names.and_then(|names| names.length(lexicon, text, &clause[at..]));
                    name_end = at + name.unwrap_or(0);
                    words.push(if name.is_some() { UNKNOWN } else { token });
                }
                match kind {
                    PieceKind::Word(entry) => {
                        let labels = lexicon.labels_of(entry).iter();
                        characters.extend(labels.map(|&label| lexicon.labels().token(label)));
                    }
                    _ => characters.push(token),
                }
            }
            visit(words, characters)?;
        }
        Ok(pieces)
    }
}

/// Appends the clauses of a passage, read as it says or else by word. Returns `false` if it gives
/// a character a reading that the lexicon doesn't; the clause is then cut there.
pub(super) fn label(
    lexicon: &Lexicon,
    segmenter: &mut Segmenter,
    passage: &Passage,
    clauses: &mut Vec<Clause>,
) -> Result<bool> {
    let mut given = passage.reading.as_ref().map(|reading| reading.iter());
    let (mut clause, mut is_known) = (Clause::default(), true);
    let mut finish = |clause: &mut Clause| {
        let clause = std::mem::take(clause);
        if clause.labels.iter().any(|&label| label != Label::NONE) {
            memory::ensure(CLAUSE_BYTES)?;
            memory::push(clauses, clause)?;
        }
        Result::Ok(())
    };
    for Piece { kind, bytes } in checked::split(segmenter, &passage.text)? {
        let mut by_word = match *kind {
            PieceKind::Word(entry) => lexicon.labels_of(entry).iter(),
            _ => [].iter(),
        };
        if clause.text.len() + by_word.len() > MAX_CLAUSE_CHARS {
            finish(&mut clause)?;
        }
        for (offset, character) in passage.text[bytes.clone()].char_indices() {
            let mut label = by_word.next().copied();
            if let Some(given) = given.as_mut().filter(|_| is_han(character)) {
                label =
                    given.next().and_then(|&syllable| lexicon.labels().find(character, syllable));
                is_known &= label.is_some();
            }
            let fits = character.is_ascii_alphanumeric() && clause.text.len() < MAX_CLAUSE_CHARS;
            let Some(label) = label.or(fits.then_some(Label::NONE)) else {
                finish(&mut clause)?;
                continue;
            };
            if clause.text.is_empty() {
                let before = Context::tail(&passage.text[..bytes.start + offset]);
                clause.context = Context::tail(&[&passage.context, before].concat()).to_owned();
            }
            clause.text.push(character);
            clause.labels.push(label);
        }
    }
    finish(&mut clause)?;
    Ok(is_known)
}

/// The clauses of whole files. Rows with readings that the lexicon lacks are reported.
pub(super) fn label_files(
    lexicon: &Lexicon,
    files: &[(PathBuf, Vec<Passage>)],
    progress: &mut dyn Progress,
) -> Result<Vec<Clause>> {
    let (mut segmenter, mut clauses) = (Segmenter::new(lexicon), Vec::new());
    for (path, passages) in files {
        for passage in passages {
            if !label(lexicon, &mut segmenter, passage, &mut clauses)? {
                let (path, line) = (path.display(), passage.line);
                progress.note(&format!(
                    "{path}:{line}: skipped a character whose pinyin doesn't match it"
                ));
            }
        }
    }
    Ok(clauses)
}

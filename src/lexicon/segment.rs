//! Splitting text into a lexicon's words, by the likeliest product of their frequencies.

use super::{Entry, LATIN, Lexicon, NUMBER, ROOT};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The log10 probability given to a character that starts no word.
const UNKNOWN_SCORE: f32 = -14.0;

/// Whether `character` is a Chinese character.
pub fn is_han(character: char) -> bool {
    matches!(character,
        '〇' | '\u{3400}'..='\u{4DBF}' | '\u{4E00}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}'
        | '\u{20000}'..='\u{3FFFF}')
}

/// What a piece of text is to the n-grams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceKind {
    /// A word, by the entry of its main reading.
    Word(Entry),
    /// A run of digits.
    Number,
    /// A run of letters that are not Chinese.
    Latin,
    /// A Chinese character that the lexicon lacks.
    Unknown,
    /// Punctuation that ends a clause.
    Break,
    /// Spaces, quotation marks and brackets, which a clause runs through.
    Ignored,
}

impl PieceKind {
    /// The kind of a character that is no part of a word.
    pub fn of(character: char) -> Self {
        match character {
            _ if is_han(character) => Self::Unknown,
            _ if character.is_numeric() || matches!(character, '%' | '％') => Self::Number,
            _ if character.is_alphabetic() => Self::Latin,
            ' ' | '\u{3000}' | '\u{FEFF}' | '\u{200B}' | '"' | '\'' => Self::Ignored,
            '“' | '”' | '‘' | '’' | '《' | '》' | '「' | '」' | '『' | '』' | '〈' | '〉' => {
                Self::Ignored
            }
            _ => Self::Break,
        }
    }

    /// The piece's token in the word n-gram, if it has one.
    pub fn token(self, lexicon: &Lexicon) -> Option<u32> {
        match self {
            Self::Word(entry) => Some(lexicon.token(entry)),
            Self::Number => Some(NUMBER),
            Self::Latin => Some(LATIN),
            Self::Unknown => Some(0),
            Self::Break | Self::Ignored => None,
        }
    }
}

/// A stretch of text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    /// What it is.
    pub kind: PieceKind,
    /// Where it is.
    pub bytes: Range<usize>,
}

/// A node of the index by characters.
#[derive(Clone, Copy)]
struct Prefix {
    id: u32,
    word: Option<Entry>,
}

/// Splits text with one lexicon, reusing its buffers.
#[derive(Clone)]
pub struct Segmenter<'a> {
    lexicon: &'a Lexicon,
    index: Option<std::sync::Arc<FxHashMap<(u32, char), Prefix>>>,
    characters: Vec<(usize, char)>,
    /// For each character, the best split of the text from there: its score and first piece.
    best: Vec<(f32, usize, PieceKind)>,
    nodes: Vec<u32>,
    pieces: Vec<Piece>,
}

impl<'a> Segmenter<'a> {
    /// A segmenter that is ready at once. It finds words through their readings.
    pub fn new(lexicon: &'a Lexicon) -> Self {
        let (characters, best, nodes, pieces) = Default::default();
        Self { lexicon, index: None, characters, best, nodes, pieces }
    }

    /// A segmenter for a whole corpus. It first indexes the words by their characters; its clones
    /// share that index.
    pub fn indexed(lexicon: &'a Lexicon) -> Self {
        let mut index = FxHashMap::default();
        for entry in lexicon.entries().filter(|&entry| !lexicon.is_alias(entry)) {
            let (mut node, mut characters) = (ROOT, lexicon.text(entry).peekable());
            while let Some(character) = characters.next() {
                let id = index.len() as u32 + 1;
                let prefix = index.entry((node, character)).or_insert(Prefix { id, word: None });
                node = prefix.id;
                if characters.peek().is_none() {
                    prefix.word = Some(entry);
                }
            }
        }
        Self { index: Some(index.into()), ..Self::new(lexicon) }
    }

    /// The pieces of `text`, which cover it.
    pub fn split(&mut self, text: &str) -> &[Piece] {
        self.characters.clear();
        self.characters.extend(text.char_indices());
        let count = self.characters.len();
        self.best.clear();
        self.best.resize(count + 1, (0.0, 0, PieceKind::Break));
        for start in (0..count).rev() {
            let kind = PieceKind::of(self.characters[start].1);
            let (rest, next_end, next_kind) = self.best[start + 1];
            let joins = kind == next_kind && matches!(kind, PieceKind::Number | PieceKind::Latin);
            self.best[start] = match joins {
                true => (rest, next_end, kind),
                false => (rest + UNKNOWN_SCORE, start + 1, kind),
            };
            // A word such as T恤 never starts inside a run of letters.
            let follows_letter = start > 0 && self.characters[start - 1].1.is_ascii_alphabetic();
            if kind == PieceKind::Unknown || (kind == PieceKind::Latin && !follows_letter) {
                self.try_words(start);
            } else if kind == PieceKind::Break {
                // No word crosses it, and a fresh sum stays precise however long the text is.
                self.best[start].0 = 0.0;
            }
        }
        self.pieces.clear();
        let offset = |at: usize| self.characters.get(at).map_or(text.len(), |found| found.0);
        let mut start = 0;
        while start < count {
            let (_, mut end, kind) = self.best[start];
            // The point of 3.14 and the comma of 1,000 end no clause.
            while kind == PieceKind::Number
                && matches!(self.characters.get(end), Some((_, '.' | ',' | ':')))
                && self.best[end + 1].2 == PieceKind::Number
            {
                end = self.best[end + 1].1;
            }
            self.pieces.push(Piece { kind, bytes: offset(start)..offset(end) });
            start = end;
        }
        &self.pieces
    }

    fn try_words(&mut self, start: usize) {
        let Self { lexicon, characters, best, nodes, .. } = self;
        let mut offer = |entry: Entry, end: usize| {
            let score = lexicon.frequency(entry) + best[end].0;
            if score >= best[start].0 {
                best[start] = (score, end, PieceKind::Word(entry));
            }
        };
        let rest = (start + 1..).zip(characters[start..].iter().map(|found| found.1));
        if let Some(index) = &self.index {
            let mut node = ROOT;
            for (end, character) in rest {
                let Some(prefix) = index.get(&(node, character)) else { break };
                node = prefix.id;
                prefix.word.into_iter().for_each(|entry| offer(entry, end));
            }
            return;
        }
        let (trie, labels) = (lexicon.trie(), lexicon.labels());
        nodes.clear();
        nodes.push(ROOT);
        for (end, character) in rest {
            let parents = nodes.len();
            for parent in 0..parents {
                let parent = nodes[parent];
                let children = labels.of(character).map(|label| labels.syllable(label));
                nodes.extend(children.filter_map(|syllable| trie.child(parent, syllable)));
            }
            nodes.drain(..parents);
            // Only a damaged lexicon repeats a reading, and then this keeps the list short.
            nodes.sort_unstable();
            nodes.dedup();
            if nodes.is_empty() {
                break;
            }
            let text = || characters[start..end].iter().map(|found| found.1);
            let mut entries = nodes.iter().flat_map(|&node| trie.words(node..node + 1));
            let found =
                entries.find(|&entry| lexicon.text(entry).eq(text()) && !lexicon.is_alias(entry));
            found.into_iter().for_each(|entry| offer(entry, end));
        }
    }
}

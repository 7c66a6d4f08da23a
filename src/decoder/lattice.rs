//! The word lattice: a column of states for each key, in flat arrays that are reused.

use super::english::{LatinWord, Letters};
use super::graph::{Edge, past_separators};
use super::language::{LanguageCache, LanguageKey};
use crate::crf::Recent;
use crate::crf::network::{Expectation, Window};
use crate::lexicon::{Entry, Label, Lexicon, NAME_DOT, WordKey};
use crate::ngram::{History, Lookahead, Token};
use crate::spelling::{Deviation, Syllable};
use rustc_hash::FxBuildHasher;
use std::cell::OnceCell;
use std::hash::BuildHasher;
use std::ops::Range;

pub(crate) const NONE: u32 = u32::MAX;
pub(crate) const OFF_TARGET: u16 = u16::MAX;

/// What the features need to know about a path's spelling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks {
    /// Syllables typed as initials, counted up to 2.
    pub initials: u8,
    pub last: Last,
    /// These two hold for the best path to a state. Paths that differ in them still merge.
    pub has_correction: bool,
    pub has_english: bool,
}

/// How a path ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Last {
    /// Nothing yet.
    #[default]
    Start,
    Syllable,
    Initial,
    /// Half of a swap, which the next syllable must complete.
    SwapOut,
    /// A letter left as typed.
    Latin,
    English,
    Digit,
    Symbol,
    /// Nothing yet, somewhere inside a clause.
    FragmentStart,
}

impl Marks {
    /// Whether the path so far is Chinese, with no abbreviation and no correction.
    #[inline]
    pub fn is_plain(self) -> bool {
        let is_chinese = matches!(self.last, Last::Start | Last::FragmentStart | Last::Syllable);
        is_chinese && self.initials == 0 && !self.has_correction && !self.has_english
    }
}

impl Last {
    #[inline]
    pub fn is_latin(self) -> bool {
        matches!(self, Self::Latin | Self::English)
    }

    #[inline]
    pub fn is_alphanumeric(self) -> bool {
        self.is_latin() || self == Self::Digit
    }
}

/// All that the features of later words can depend on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Memory {
    pub words: History,
    pub characters: History,
    pub recent: Recent,
    pub window: Window,
    /// The last run of letters and digits, in small letters; or the last word, if a user's word
    /// pairs need it.
    pub word: WordKey,
    pub marks: Marks,
    /// In training, how many characters of the right text the path spells.
    pub on_target: u16,
}

impl Memory {
    /// A hash that is equal for memories that make no difference to what follows.
    #[inline]
    pub(super) fn identity(&self, language: LanguageKey) -> u64 {
        let marks = (self.marks.initials, self.marks.last as u8, self.on_target);
        FxBuildHasher.hash_one((language, self.recent, self.word, marks))
    }
}

/// The paths that end at one key with one memory.
#[derive(Clone, Debug)]
pub(crate) struct State {
    /// Of the best of them.
    pub score: f32,
    pub memory: Memory,
    pub(super) language: LanguageKey,
    /// The arcs that lead here, best first.
    pub arcs: Range<u32>,
}

/// What an arc adds to the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Word {
    Entry(Entry),
    External(u32),
    /// An English word.
    Latin(u32),
    /// The key at this position, as typed.
    Literal(u16),
}

/// A word with the keys that spell it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub(crate) word: Word,
    /// The prefix of its last syllable.
    pub(crate) prefix: u32,
}

/// A step from one state to another.
#[derive(Clone, Copy, Debug)]
pub struct Arc {
    pub(crate) from: u32,
    pub(crate) to: u32,
    /// The word.
    pub step: Step,
    /// The weighted sum of its features.
    pub score: f32,
}

/// Which trie a prefix walks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trie {
    Model,
    Context,
    Names,
    Personal(u8),
}

/// Some keys read as the beginning, or the whole, of words: neighbouring nodes of a trie.
#[derive(Clone, Debug)]
pub(crate) struct Prefix {
    pub trie: Trie,
    pub nodes: Range<u32>,
    /// The prefix of the syllable before.
    pub parent: u32,
    /// The last syllable. Outside the model it is narrowed to the node's own.
    pub edge: Edge,
    /// The column where the words start.
    pub start: u16,
    pub depth: u8,
    pub initials: u8,
    pub has_typo: bool,
    pub completes_swap: bool,
    /// The weighted spelling features of all the syllables.
    pub cost: f32,
    /// A guess at the best path through a word that ends here, and through one that goes on.
    pub ending: f32,
    pub going_on: f32,
}

/// A word from outside the model: the user's, a dictionary's, the left context's, or a name.
#[derive(Clone, Debug)]
pub(crate) struct External {
    /// Where its characters are in the lattice, and the labels of those that have a syllable.
    pub characters: Range<u32>,
    pub labels: Range<u32>,
    pub key: WordKey,
    pub score: f32,
    pub trie: Trie,
    /// Its token in the model, once looked up.
    pub token: Option<Token>,
    pub entry: Option<Entry>,
}

/// The length of each array.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lengths {
    states: u32,
    arcs: u32,
    prefixes: u32,
    externals: u32,
    external_characters: u32,
    external_labels: u32,
    letters: u32,
    latin_words: u32,
}

/// What ends after a given key. The column of a separator repeats the one before.
#[derive(Clone, Debug)]
pub(crate) struct Column {
    /// Best first.
    pub states: Range<u32>,
    pub prefixes: Range<u32>,
    pub letters: Range<u32>,
    pub best: f32,
    /// The best estimate of a word that is under way here.
    pub going_on: f32,
    pub first_words: FirstWords,
    pub has_swap_out: bool,
    /// Whether the keys so far are whole syllables, spelled as they should be.
    pub is_exact: bool,
    /// Whether the next key showed that no Chinese word ends here.
    pub is_skipped: bool,
    /// For each length, the best spelling score of a syllable that ends here.
    pub spelling: [f32; crate::spelling::MAX_SYLLABLE_KEYS],
    pub lengths: Lengths,
}

/// Bounds on the prefixes of a column that begin the input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FirstWords {
    /// The best estimate of a word that ends here.
    pub ending: f32,
    /// The most syllables; 0 if there is no such prefix.
    pub depth: u8,
}

/// One character of a conversion.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Glyph {
    /// The character.
    pub character: char,
    /// Its reading; `None` for a key left as typed, and for the dot of a name, which has no keys.
    pub syllable: Option<Syllable>,
    /// The keys that spell it.
    pub keys: Range<usize>,
    /// Whether reading them so corrects a typing mistake.
    pub is_corrected: bool,
}

impl Glyph {
    /// A character that has no reading.
    pub(crate) fn unread(character: char, keys: Range<usize>) -> Self {
        Self { character, syllable: None, keys, is_corrected: false }
    }
}

/// The lattice of one input.
#[derive(Default)]
pub struct Lattice {
    pub(crate) keys: Vec<u8>,
    /// Whether the layout spells with digits and marks. Its tones and splits are never text.
    pub(crate) spells_with_digits: bool,
    /// One more than there are keys.
    pub(crate) columns: Vec<Column>,
    /// States whose last syllable is unfinished. They last until the next key.
    pub(crate) tail: Option<Column>,
    pub(crate) states: Vec<State>,
    /// For each state, once a word has followed it.
    pub(crate) expectations: Vec<OnceCell<Expectation>>,
    pub(crate) lookaheads: Vec<OnceCell<Lookahead>>,
    /// Those into a state come before those out of it.
    pub(crate) arcs: Vec<Arc>,
    pub(crate) prefixes: Vec<Prefix>,
    pub(crate) externals: Vec<External>,
    pub(crate) external_characters: Vec<char>,
    pub(crate) external_labels: Vec<Label>,
    pub(crate) letters: Vec<Letters>,
    pub(super) language: LanguageCache,
    pub(crate) latin_words: Vec<LatinWord>,
    /// From 0 to 1, how sure it is that the keys need no correction.
    pub(crate) soundness: f32,
}

#[inline]
pub(crate) fn indices(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl Lattice {
    /// The keys that the lattice covers.
    pub fn keys(&self) -> &[u8] {
        &self.keys
    }

    pub(crate) fn lengths(&self) -> Lengths {
        Lengths {
            states: self.states.len() as u32,
            arcs: self.arcs.len() as u32,
            prefixes: self.prefixes.len() as u32,
            externals: self.externals.len() as u32,
            external_characters: self.external_characters.len() as u32,
            external_labels: self.external_labels.len() as u32,
            letters: self.letters.len() as u32,
            latin_words: self.latin_words.len() as u32,
        }
    }

    /// Keeps the first `columns` columns, and drops the tail.
    pub(crate) fn truncate(&mut self, columns: usize) {
        self.columns.truncate(columns);
        self.keys.truncate(columns.saturating_sub(1));
        self.tail = None;
        let lengths = self.columns.last().map(|column| column.lengths).unwrap_or_default();
        self.states.truncate(lengths.states as usize);
        self.expectations.truncate(lengths.states as usize);
        self.lookaheads.truncate(lengths.states as usize);
        self.arcs.truncate(lengths.arcs as usize);
        self.prefixes.truncate(lengths.prefixes as usize);
        self.externals.truncate(lengths.externals as usize);
        self.external_characters.truncate(lengths.external_characters as usize);
        self.external_labels.truncate(lengths.external_labels as usize);
        self.letters.truncate(lengths.letters as usize);
        self.latin_words.truncate(lengths.latin_words as usize);
    }

    /// Whether the keys are whole syllables, spelled as they should be.
    pub(crate) fn is_exact_pinyin(&self) -> bool {
        self.columns.last().is_some_and(|column| column.is_exact)
    }

    /// Where the first word starts: after any separators.
    #[inline]
    pub(crate) fn first_key(&self) -> usize {
        past_separators(&self.keys, 0)
    }

    /// The states of a column, best first.
    #[inline]
    pub(crate) fn states_of(&self, column: &Column) -> &[State] {
        &self.states[indices(&column.states)]
    }

    /// The arcs of the best path to `state`, last first.
    pub(crate) fn best_arcs_to(&self, state: u32) -> impl Iterator<Item = Arc> {
        let into = |state: u32| self.arcs[indices(&self.states[state as usize].arcs)].first();
        std::iter::successors(into(state), move |arc| into(arc.from)).copied()
    }

    /// The states where a conversion of all the keys can end.
    pub(crate) fn final_states(&self) -> impl Iterator<Item = u32> {
        let columns = self.columns.last().into_iter().chain(&self.tail);
        let states = columns.flat_map(|column| column.states.clone());
        states.filter(|&state| self.states[state as usize].memory.marks.last != Last::SwapOut)
    }

    /// The prefixes of a word's syllables, last first.
    #[inline]
    pub(crate) fn chain(&self, prefix: u32) -> impl Iterator<Item = &Prefix> {
        let get = |prefix: u32| self.prefixes.get(prefix as usize);
        std::iter::successors(get(prefix), move |prefix| get(prefix.parent))
    }

    /// The text that a step adds.
    #[inline]
    pub fn text<'a>(
        &'a self,
        lexicon: &'a Lexicon,
        step: Step,
    ) -> impl DoubleEndedIterator<Item = char> + Clone + 'a {
        let (labels, external, keys): (&[Label], &[char], &[u8]) = match step.word {
            Word::Entry(entry) => (lexicon.labels_of(entry), &[], &[]),
            Word::External(external) => (
                &[],
                &self.external_characters[indices(&self.externals[external as usize].characters)],
                &[],
            ),
            Word::Latin(number) => (
                &[],
                &self.external_characters[indices(&self.latin_words[number as usize].characters)],
                &[],
            ),
            Word::Literal(at) => (&[], &[], &self.keys[self.literal_keys(at)]),
        };
        let characters = labels.iter().map(|&label| lexicon.labels().character(label));
        characters.chain(external.iter().copied()).chain(keys.iter().map(|&key| char::from(key)))
    }

    /// Appends the text that a step adds.
    #[inline]
    pub fn push_text(&self, lexicon: &Lexicon, step: Step, text: &mut String) {
        match step.word {
            Word::Entry(entry) => text.extend(lexicon.text(entry)),
            _ => text.extend(self.text(lexicon, step)),
        }
    }

    /// A literal's key, and the separators before it: they split no syllables, so they are text.
    pub(super) fn literal_keys(&self, at: u16) -> Range<usize> {
        let at = usize::from(at);
        let before = self.keys[..at].iter().rev().take_while(|&&key| super::is_separator(key));
        at - if self.spells_with_digits { 0 } else { before.count() }..at + 1
    }

    /// The keys that a step consumes.
    pub fn keys_of(&self, step: Step) -> Range<usize> {
        match step.word {
            Word::Literal(at) => self.literal_keys(at),
            Word::Latin(number) => {
                let keys = &self.latin_words[number as usize].keys;
                keys.start.into()..keys.end.into()
            }
            _ => {
                let prefix = &self.prefixes[step.prefix as usize];
                prefix.start.into()..prefix.edge.end.into()
            }
        }
    }

    /// Whether a step is a key left as typed, or an English word.
    pub fn is_literal(&self, step: Step) -> bool {
        matches!(step.word, Word::Literal(_) | Word::Latin(_))
    }

    /// Whether a step is a name that was put together from its parts.
    pub fn is_name(&self, step: Step) -> bool {
        self.prefixes.get(step.prefix as usize).is_some_and(|prefix| prefix.trie == Trie::Names)
    }

    /// Whether a step corrects a typo.
    #[inline]
    pub fn corrects_typo(&self, step: Step) -> bool {
        self.prefixes.get(step.prefix as usize).is_some_and(|prefix| prefix.has_typo)
    }

    /// Whether a step corrects a typo, or gives up on reading a small letter.
    #[inline]
    pub fn is_irregular(&self, step: Step) -> bool {
        match step.word {
            Word::Literal(at) => self.keys[usize::from(at)].is_ascii_lowercase(),
            _ => self.corrects_typo(step),
        }
    }

    /// The keys of each syllable of a step, last first.
    #[inline]
    pub fn syllable_keys(&self, step: Step) -> impl Iterator<Item = Range<usize>> {
        self.chain(step.prefix).map(|prefix| prefix.edge.start.into()..prefix.edge.end.into())
    }

    /// Appends the characters of a step, with their readings and keys.
    pub fn push_glyphs(&self, lexicon: &Lexicon, step: Step, glyphs: &mut Vec<Glyph>) {
        let (first, keys) = (glyphs.len(), self.keys_of(step));
        let text = self.text(lexicon, step).zip(keys.start..);
        glyphs.extend(text.map(|(character, at)| Glyph::unread(character, at..at + 1)));
        let glyphs = &mut glyphs[first..];
        let (mut syllables, mut next_key) = (self.chain(step.prefix), keys.end);
        for glyph in glyphs.iter_mut().rev() {
            if glyph.character == NAME_DOT {
                glyph.keys = next_key..next_key;
            } else if let Some(Prefix { edge, .. }) = syllables.next() {
                glyph.syllable = Some(edge.spelling.syllables.first);
                glyph.keys = edge.start.into()..edge.end.into();
                glyph.is_corrected = Deviation::is_typo(edge.spelling.deviation);
                next_key = glyph.keys.start;
            }
        }
        if let Word::Entry(entry) = step.word {
            for (glyph, syllable) in glyphs.iter_mut().zip(lexicon.reading(entry)) {
                glyph.syllable = Some(syllable);
            }
        }
    }
}

//! A small neural language model. Where n-grams have seen nothing and fall back on frequency, it
//! still knows what kind of word fits, because similar words have similar vectors.
//!
//! The vectors of the last words and characters are summed, pass one hidden layer, and meet the
//! next word's vector in a dot product. All in integers, so every machine gets the same scores.

pub use super::kernels::{LAYER_UNIT, Row, WIDTH};

use super::kernels::{self, Vector};
use crate::file::{Array, Container, ContainerWriter, prefetch};
use crate::{Error, Result};
use bytemuck::{Pod, Zeroable};

/// How many words and characters before a word count.
pub const WINDOW_WORDS: usize = 2;
/// See [`WINDOW_WORDS`].
pub const WINDOW_CHARS: usize = 3;

/// The rank of a word or a character by frequency, from 1. The rarest share the last; 0 is
/// nothing known.
pub type Rank = u16;

/// What comes before a word, latest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Window {
    /// The words.
    pub words: [Rank; WINDOW_WORDS],
    /// The characters.
    pub characters: [Rank; WINDOW_CHARS],
}

/// A word as the network sees it. A rare one is known by its characters.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shape {
    /// The word.
    pub word: Rank,
    /// Its first character.
    pub first: Rank,
    /// Its last characters, latest first.
    pub last: [Rank; WINDOW_CHARS],
    /// How many of `last` it has.
    pub length: u8,
}

#[inline]
fn shifted<const COUNT: usize>(latest: Rank, earlier: [Rank; COUNT]) -> [Rank; COUNT] {
    std::array::from_fn(|at| if at == 0 { latest } else { earlier[at - 1] })
}

impl Window {
    /// The window after one more word.
    #[inline]
    pub fn push(&mut self, shape: &Shape) {
        self.words = shifted(shape.word, self.words);
        let (length, old) = (usize::from(shape.length), self.characters);
        self.characters =
            std::array::from_fn(|at| if at < length { shape.last[at] } else { old[at - length] });
    }

    /// Equal for equal windows, and different for others.
    #[inline]
    pub fn identity(&self) -> u128 {
        self.words.iter().chain(&self.characters).fold(0, |all, &rank| all << 16 | u128::from(rank))
    }
}

/// The tables of vectors, which lie end to end: one for each place of the window, then the next
/// word's, its first character's and its last character's.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Tables {
    /// Where each begins, and where the last ends.
    pub starts: [u32; WINDOW_WORDS + WINDOW_CHARS + 4],
}

impl Tables {
    const INPUTS: usize = WINDOW_WORDS + WINDOW_CHARS;

    /// Ranks past the end of a table share its last row.
    #[inline]
    fn row(&self, table: usize, rank: Rank) -> usize {
        (self.starts[table] + u32::from(rank)).min(self.starts[table + 1] - 1) as usize
    }

    /// The rows whose sum stands for a window.
    #[inline]
    pub fn inputs(&self, window: &Window) -> [usize; Self::INPUTS] {
        std::array::from_fn(|place| match place.checked_sub(WINDOW_WORDS) {
            None => self.row(place, window.words[place]),
            Some(back) => self.row(place, window.characters[back]),
        })
    }

    /// The rows whose sum stands for a next word.
    #[inline]
    pub fn outputs(&self, shape: &Shape) -> [usize; 3] {
        let last = if shape.length > 1 { shape.last[0] } else { 0 };
        let ranks = [shape.word, shape.first, last];
        std::array::from_fn(|part| self.row(Self::INPUTS + part, ranks[part]))
    }
}

/// Which rank each token has.
#[derive(Clone)]
pub struct Ranks {
    /// By word token.
    pub words: Array<Rank>,
    /// By character token.
    pub characters: Array<Rank>,
}

impl Ranks {
    /// The shape of a word. A marker is its own only character, and a token past the end is rare.
    #[inline]
    pub fn shape(&self, word: u32, characters: impl Iterator<Item = u32>) -> Shape {
        let rank =
            |ranks: &[Rank], token: u32| ranks.get(token as usize).copied().unwrap_or(Rank::MAX);
        let mut shape = Shape { word: rank(&self.words, word), ..Shape::default() };
        for token in characters {
            shape.last = shifted(rank(&self.characters, token), shape.last);
            shape.first = if shape.length == 0 { shape.last[0] } else { shape.first };
            shape.length = (shape.length + 1).min(WINDOW_CHARS as u8);
        }
        shape
    }
}

/// What a window leads one to expect: a vector to meet next words with.
#[derive(Clone, Copy, Debug)]
pub struct Expectation(Vector);

impl Default for Expectation {
    fn default() -> Self {
        Self([0; WIDTH])
    }
}

/// A trained network.
#[derive(Clone)]
pub struct Network {
    /// The tokens' ranks.
    pub ranks: Ranks,
    /// The layout of `rows`.
    pub tables: Tables,
    /// The vectors.
    pub rows: Array<Row>,
    /// The hidden layer: a row of weights for each output, in 1/[`LAYER_UNIT`].
    pub layer: Array<[i16; WIDTH]>,
    /// What one unit of a dot product is worth.
    pub unit: f32,
}

impl Network {
    /// Adds the network to a file.
    pub fn write(&self, writer: &mut ContainerWriter) {
        writer.add("network", &[self.tables]);
        writer.add("network.unit", &[self.unit]);
        writer.add("network.words", &self.ranks.words);
        writer.add("network.characters", &self.ranks.characters);
        writer.add("network.rows", &self.rows);
        writer.add("network.layer", &self.layer);
    }

    /// Uses a file's network in place, if it has one.
    pub fn read(file: &Container) -> Result<Option<Self>> {
        if !file.has("network") {
            return Ok(None);
        }
        let network = Self {
            ranks: Ranks {
                words: file.array("network.words")?,
                characters: file.array("network.characters")?,
            },
            tables: file.value("network")?,
            rows: file.array("network.rows")?,
            layer: file.array("network.layer")?,
            unit: file.value("network.unit")?,
        };
        let starts = network.tables.starts;
        let is_sound = starts.is_sorted_by(|a, b| a < b)
            && starts
                .last()
                .is_some_and(|&end| end as usize == network.rows.len() && end < 1 << 24)
            && network.layer.len() == WIDTH
            && network.unit.abs() <= 1.0;
        if is_sound { Ok(Some(network)) } else { Err(Error::corrupt("the network")) }
    }

    /// Starts loading the vectors of a window.
    #[inline]
    pub fn prefetch_window(&self, window: &Window) {
        self.tables.inputs(window).into_iter().for_each(|row| prefetch(&self.rows, row));
    }

    /// Starts loading the vectors of a next word.
    #[inline]
    pub fn prefetch_word(&self, shape: &Shape) {
        self.tables.outputs(shape).into_iter().for_each(|row| prefetch(&self.rows, row));
    }

    /// The expectation after a window.
    #[inline]
    pub fn expect(&self, window: &Window) -> Expectation {
        let rows = self.tables.inputs(window).map(|row| &self.rows[row]);
        Expectation(kernels::hidden(rows, &self.layer))
    }

    /// log10 of how much likelier a word is after the window than anywhere.
    #[inline]
    pub fn score(&self, expectation: &Expectation, shape: &Shape) -> f32 {
        let rows = self.tables.outputs(shape).map(|row| &self.rows[row]);
        self.unit * kernels::meet(&expectation.0, rows) as f32
    }
}

//! The components that characters are made of, and what people call them.

use crate::Result;
use crate::file::{Array, Container, ContainerWriter};
use crate::spelling::{Syllable, Tone};
use std::ops::Range;

/// A character's row, from the lowest bit: its code, its readings, whether it has names beside
/// them, and where its splits begin. A reading is a syllable and a tone, or 0 for none.
const CODE_BITS: u32 = 18;
const TONE_BITS: u32 = 3;
const READING_BITS: u32 = 9 + TONE_BITS;
const READINGS: usize = 2;
const NAMED_BIT: u32 = CODE_BITS + READINGS as u32 * READING_BITS;
const SPLITS_SHIFT: u32 = NAMED_BIT + 1;
/// Marks the last component of a split.
const LAST: u16 = 1 << 15;
/// The most syllables in a component's name.
pub const MAX_NAME_SYLLABLES: usize = 5;

/// A character's place in the table, where the commonest come first.
pub type CharacterId = u16;

/// What the table is told about a character.
#[derive(Clone, Debug, Default)]
pub struct Composition {
    /// The character, which may be one that is only ever a component.
    pub character: char,
    /// Commonest first.
    pub readings: Vec<(Syllable, Tone)>,
    /// What else it is called as a component.
    pub names: Vec<Vec<Syllable>>,
    /// The ways to split it, each in the order of writing.
    pub splits: Vec<Vec<CharacterId>>,
}

/// A model's table of components.
#[derive(Clone, Default)]
pub struct Components {
    rows: Array<u64>,
    /// Every character's splits, one after another.
    splits: Array<CharacterId>,
    /// Sorted rows of a character and a name's syllables, padded with zeros.
    names: Array<[u16; 1 + MAX_NAME_SYLLABLES]>,
}

impl Components {
    /// A table of `characters`, commonest first. `None` if they have too many entries for it.
    pub fn new(characters: &[Composition]) -> Option<Self> {
        let (mut rows, mut splits, mut names) = (Vec::new(), Vec::new(), Vec::new());
        for (id, it) in characters.iter().enumerate() {
            let id = u16::try_from(id).ok().filter(|&id| id < LAST)?;
            let mut row = u64::from(it.character);
            if row >> CODE_BITS != 0 || splits.len() as u64 > u64::MAX >> SPLITS_SHIFT {
                return None;
            }
            for (at, (syllable, tone)) in (0..).zip(it.readings.iter().take(READINGS)) {
                let reading = (syllable.id() as u64) << TONE_BITS | u64::from(tone.number());
                row |= reading << (CODE_BITS + at * READING_BITS);
            }
            row |= u64::from(!it.names.is_empty()) << NAMED_BIT;
            rows.push(row | (splits.len() as u64) << SPLITS_SHIFT);
            for (last, others) in it.splits.iter().filter_map(|split| split.split_last()) {
                splits.extend(others.iter().copied().chain([last | LAST]));
            }
            for name in &it.names {
                let mut row = [0; 1 + MAX_NAME_SYLLABLES];
                row[0] = id;
                row.get_mut(1..=name.len())?.copy_from_slice(bytemuck::cast_slice(name));
                names.push(row);
            }
        }
        Some(Self { rows: rows.into(), splits: splits.into(), names: names.into() })
    }

    /// Adds the table to a model's file.
    pub fn write(&self, writer: &mut ContainerWriter) {
        writer.add("components", &self.rows);
        writer.add("components.splits", &self.splits);
        writer.add("components.names", &self.names);
    }

    /// Uses a model's table in place, if it has one. Any contents are safe to use.
    pub fn read(file: &Container) -> Result<Option<Self>> {
        let read = || {
            Ok(Self {
                rows: file.array("components")?,
                splits: file.array("components.splits")?,
                names: file.array("components.names")?,
            })
        };
        file.has("components").then(read).transpose()
    }

    /// All the characters, commonest first.
    pub fn ids(&self) -> Range<CharacterId> {
        0..self.rows.len().min(LAST.into()) as u16
    }

    #[inline]
    fn row(&self, id: CharacterId) -> u64 {
        self.rows.get(usize::from(id)).copied().unwrap_or_default()
    }

    /// The character at `id`.
    #[inline]
    pub fn character(&self, id: CharacterId) -> char {
        super::to_char((self.row(id) % (1 << CODE_BITS)) as u32)
    }

    /// Its commonest readings.
    #[inline]
    pub fn readings(&self, id: CharacterId) -> impl Iterator<Item = (Syllable, Tone)> {
        let row = self.row(id);
        (0..READINGS as u32).filter_map(move |at| {
            let reading = (row >> (CODE_BITS + at * READING_BITS)) % (1 << READING_BITS);
            let syllable = Syllable::from_id((reading >> TONE_BITS) as usize);
            syllable.zip(Tone::new((reading % (1 << TONE_BITS)) as u8))
        })
    }

    /// What it is called as a component, beside its readings.
    #[inline]
    pub fn names(&self, id: CharacterId) -> impl Iterator<Item = &[Syllable]> {
        let rows = if self.row(id) >> NAMED_BIT & 1 == 1 { &self.names[..] } else { &[] };
        let rest = &rows[rows.partition_point(|row| row[0] < id)..];
        rest.iter().take_while(move |row| row[0] == id).map(syllables_of)
    }

    /// Every component's names.
    pub fn all_names(&self) -> impl Iterator<Item = &[Syllable]> {
        self.names.iter().map(syllables_of)
    }

    /// The ways to split it into components.
    #[inline]
    pub fn splits(
        &self,
        id: CharacterId,
    ) -> impl Iterator<Item = impl Iterator<Item = CharacterId>> {
        let start = |row: &u64| (row >> SPLITS_SHIFT) as usize;
        let end = self.rows.get(usize::from(id) + 1).map_or(self.splits.len(), start);
        let all = self.splits.get(start(&self.row(id))..end).unwrap_or_default();
        let splits = all[..all.len().min(Self::MAX_PARTS)].split_inclusive(|part| part & LAST != 0);
        splits.map(|split| split.iter().map(|part| part & !LAST))
    }

    /// The most components in all of a character's splits. It bounds a search, whatever the file.
    pub const MAX_PARTS: usize = 24;
}

fn syllables_of(row: &[u16; 1 + MAX_NAME_SYLLABLES]) -> &[Syllable] {
    bytemuck::cast_slice(row[1..].split(|&id| id == 0).next().unwrap_or_default())
}

//! The English words that people type among Chinese, and the terms that join letters to characters.

use super::{ROOT, SyllableTrie, WordKey};
use crate::file::{Array, Container, ContainerWriter, Kind};
use crate::spelling::{Syllable, SyllableRange};
use crate::{Error, Result};
use std::collections::BTreeMap;

/// A compound's lift is kept in the low byte of its key, in steps of this.
const LIFT_STEP: f32 = 0.05;
const LIFT_MASK: u64 = 0xFF;

/// The letters, and the edge of a word.
const SYMBOLS: usize = 27;
/// Three letters are usual together if this many words have them.
const USUAL_TRIGRAM_WORDS: u32 = 3;

/// Which letters of a word are capitals, the first in the lowest bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Capitals(u32);

impl Capitals {
    pub const NONE: Self = Self(0);
    pub const FIRST: Self = Self(1);

    pub fn of(word: &[u8]) -> Self {
        let bits = word.iter().zip(0..u32::BITS);
        Self(bits.fold(0, |all, (key, at)| all | u32::from(key.is_ascii_uppercase()) << at))
    }

    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    /// `word` with these capitals and no others.
    pub fn apply(self, word: &[u8]) -> impl Iterator<Item = char> {
        word.iter().zip(0..).map(move |(key, at)| match self.0.unbounded_shr(at) & 1 {
            0 => key.to_ascii_lowercase().into(),
            _ => key.to_ascii_uppercase().into(),
        })
    }
}

/// What the table knows of a word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EnglishWord {
    /// log10 P(the word | that an English word comes).
    pub frequency: f32,
    /// Those that it usually has.
    pub capitals: Capitals,
}

/// The table. Its trie's syllables are letters.
#[derive(Clone)]
pub struct English {
    trie: SyllableTrie,
    letter_count: u64,
    capitals: Array<Capitals>,
    /// A bit for each three symbols that are usual together.
    trigrams: Array<u8>,
    /// Sorted keys of some small letters and digits with the character after them.
    compounds: Array<u64>,
}

/// An English word's reading: the syllables of its letters. `None` if it has anything else.
pub fn read_letters(word: &str) -> Option<Vec<Syllable>> {
    word.chars().map(Syllable::of_letter).collect()
}

fn trigrams(word: &[u8]) -> impl Iterator<Item = usize> {
    let letters = word.iter().map(|key| usize::from(key & 0x1F) % SYMBOLS);
    let symbols = Vec::from_iter([0].into_iter().chain(letters).chain([0]));
    (2..symbols.len())
        .map(move |at| symbols[at - 2..=at].iter().fold(0, |id, it| id * SYMBOLS + it))
}

impl English {
    /// The log10 probability that the next word of Chinese text is some English word.
    pub const FREQUENCY: f32 = -2.5;

    /// Builds the table from words in their usual capitals with their frequencies, and from
    /// compounds up to their first Chinese character (`a4纸`) with their lifts.
    pub fn new(words: &[(String, f32)], compounds: &BTreeMap<String, f32>) -> Result<Self> {
        let readings: Option<Vec<_>> = words.iter().map(|word| read_letters(&word.0)).collect();
        let readings =
            readings.ok_or_else(|| Error::invalid("an English word has only letters"))?;
        let scored = readings.iter().zip(words).map(|(reading, word)| (&reading[..], word.1));
        let (trie, order) = SyllableTrie::build(&Vec::from_iter(scored))?;
        let capitals = order.iter().map(|&at| Capitals::of(words[at as usize].0.as_bytes()));

        let mut counts = vec![0; SYMBOLS.pow(3)];
        words.iter().flat_map(|word| trigrams(word.0.as_bytes())).for_each(|id| counts[id] += 1);
        let bits = counts.chunks(8).map(|counts| {
            counts
                .iter()
                .rfold(0, |byte, &count| byte << 1 | u8::from(count >= USUAL_TRIGRAM_WORDS))
        });
        let mut compounds = Vec::from_iter(compounds.iter().map(|(text, lift)| {
            WordKey::of(text.chars()).bits() & !LIFT_MASK | u64::from((lift / LIFT_STEP) as u8)
        }));
        compounds.sort_unstable();
        Ok(Self {
            trie,
            letter_count: readings.iter().map(|reading| reading.len() as u64).sum(),
            capitals: Vec::from_iter(capitals).into(),
            trigrams: Vec::from_iter(bits).into(),
            compounds: compounds.into(),
        })
    }

    /// Uses a model's table in place. Call [`validate`](Self::validate) unless the file is trusted.
    pub fn read(file: &Container) -> Result<Option<Self>> {
        if !file.has("english") {
            return Ok(None);
        }
        let file = Container::unverified(file.array("english")?, Kind::Dictionary)?;
        Ok(Some(Self {
            trie: SyllableTrie::read(&file)?,
            letter_count: file.value("letter_count")?,
            capitals: file.array("capitals")?,
            trigrams: file.array("trigrams")?,
            compounds: file.array("compounds")?,
        }))
    }

    pub fn validate(&self) -> Result<()> {
        self.trie.validate(self.letter_count as usize)
    }

    pub fn write(&self, writer: &mut ContainerWriter) -> Result<()> {
        let mut inner = ContainerWriter::default();
        self.trie.write(&mut inner);
        inner.add("letter_count", &[self.letter_count]);
        inner.add("capitals", &self.capitals);
        inner.add("trigrams", &self.trigrams);
        inner.add("compounds", &self.compounds);
        writer.add("english", inner.finish(Kind::Dictionary)?.bytes());
        Ok(())
    }

    /// The trie's node for the letters of `node` and one more.
    #[inline]
    pub fn child(&self, node: u32, letter: Syllable) -> Option<u32> {
        self.trie.child(node, letter)
    }

    /// Visits each letter that can follow those of `node`, with its node and the best frequency at
    /// or below that.
    pub fn children(&self, node: u32, visit: &mut dyn FnMut(Syllable, u32, f32)) {
        for child in self.trie.children(node, SyllableRange::LETTERS) {
            let (here, below) = self.trie.best(child..child + 1);
            visit(self.trie.syllable(child), child, here.max(below));
        }
    }

    /// The frequency of the word that `node` spells; minus infinity if it spells none.
    #[inline]
    pub fn frequency(&self, node: u32) -> f32 {
        self.trie.best(node..node + 1).0
    }

    /// The word that `node` spells.
    pub fn word(&self, node: u32) -> Option<EnglishWord> {
        let word = self.trie.words(node..node + 1).next()?;
        let capitals = *self.capitals.get(word as usize)?;
        Some(EnglishWord { frequency: self.trie.score(word), capitals })
    }

    /// The word with these letters, in any case.
    pub fn find(&self, word: &str) -> Option<EnglishWord> {
        let descend = |node, letter| self.child(node, Syllable::of_letter(letter)?);
        self.word(word.chars().try_fold(ROOT, descend)?)
    }

    /// How many runs of three letters in `word` are unusual in English.
    pub fn unusual_trigrams(&self, word: &str) -> usize {
        let is_usual =
            |id: &usize| self.trigrams.get(id / 8).is_some_and(|it| it >> (id % 8) & 1 != 0);
        trigrams(word.as_bytes()).filter(|id| !is_usual(id)).count()
    }

    /// log10 of how much likelier `character` is after the small letters and digits of `latin` than
    /// after any.
    pub fn lift(&self, latin: WordKey, character: char) -> f32 {
        let key = latin.followed_by([character]).bits() & !LIFT_MASK;
        let found = self.compounds.binary_search_by_key(&key, |it| it & !LIFT_MASK);
        found.map_or(0.0, |at| f32::from(self.compounds[at] as u8) * LIFT_STEP)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_gives_back_its_words_and_no_others() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut draw = || {
            let letters = (0..random.usize(1..6)).map(|_| random.choice(*b"abcAB").unwrap());
            (String::from_iter(letters.map(char::from)), -(random.u8(1..9) as f32))
        };
        let words: BTreeMap<_, _> =
            (0..150).map(|_| draw()).map(|word| (word.0.to_lowercase(), word)).collect();
        let compounds = BTreeMap::from([("a4纸".to_owned(), 2.0)]);
        let table = English::new(&Vec::from_iter(words.values().cloned()), &compounds).unwrap();
        table.validate().unwrap();
        for (typed, _) in (0..500).map(|_| draw()) {
            let found = table.find(&typed).map(|word| {
                (String::from_iter(word.capitals.apply(typed.as_bytes())), word.frequency.round())
            });
            assert_eq!(found.as_ref(), words.get(&typed.to_lowercase()));
        }
        let a4 = WordKey::of("a4".chars());
        assert_eq!((table.lift(a4, '纸'), table.lift(a4, '只')), (2.0, 0.0));
        assert_eq!((table.unusual_trigrams("aba"), table.unusual_trigrams("abz")), (0, 2));
    }
}

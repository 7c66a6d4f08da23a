//! Words from outside the model.

use crate::spelling::{Syllable, SyllableRange};

/// The most characters in one word.
pub const MAX_WORD_CHARS: usize = 32;

/// The dot between the parts of a foreign name. It is written, but has no syllable.
pub const NAME_DOT: char = '·';

/// The characters of a word that have a syllable.
pub fn spoken_chars(word: &str) -> impl DoubleEndedIterator<Item = char> + Clone {
    word.chars().filter(|&character| character != NAME_DOT)
}

/// The node of a syllable trie that stands for no syllables.
pub const ROOT: u32 = 0;

/// A trie of syllables whose words join the search beside the model's: the user's words, an
/// attached dictionary, the names in the left context. It is walked on every key press.
///
/// A word has one character per syllable. Scores are log10 probabilities on the scale of the
/// model's word frequencies: about -3 for a common word and -7 for a rare one.
pub trait WordSource: Send + Sync {
    /// Visits each child of `node` whose syllable is in `range`, with that syllable, the child's
    /// id, and the best score of any word at or below the child.
    fn children(&self, node: u32, range: SyllableRange, visit: &mut dyn FnMut(Syllable, u32, f32));

    /// Visits the words read as the path to `node`, best first, until `visit` returns `false`.
    fn words(&self, node: u32, visit: &mut dyn FnMut(&str, f32) -> bool);
}

/// A word's text as a hash, which means the same under every model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct WordKey(u64);

impl WordKey {
    /// The key of the word made of `characters`. The default key stands for no word.
    pub fn of(characters: impl IntoIterator<Item = char>) -> Self {
        Self::default().followed_by(characters)
    }

    pub(super) fn bits(self) -> u64 {
        self.0
    }

    /// The key of this word with `characters` after it.
    pub fn followed_by(self, characters: impl IntoIterator<Item = char>) -> Self {
        Self(characters.into_iter().fold(self.0, |key, character| {
            (key.rotate_left(26) ^ u64::from(character)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        }))
    }
}

/// An unchanging view of what one user has taught, as the search sees it.
pub trait Personal: Send + Sync {
    /// The user's word tries, numbered from 0; `None` past the last.
    fn source(&self, index: usize) -> Option<&dyn WordSource>;

    /// log10 P(`word` | `previous`), if the user has typed the pair. Asked only about words from
    /// the sources. With no `previous` word, it is the word's score as the whole input.
    fn pair(&self, previous: WordKey, word: WordKey) -> Option<f32>;

    /// Visits the words that the user has typed after `previous`, with their [`pair`](Self::pair)
    /// scores.
    fn followers(&self, previous: WordKey, visit: &mut dyn FnMut(&str, f32));

    /// Whether the user never wants to see this word of the model's.
    fn hides(&self, word: WordKey) -> bool;

    /// The Traditional form that the user picked for this Simplified word.
    fn form(&self, word: WordKey) -> Option<&str>;

    /// How much the user has typed this word lately, in uses.
    fn strength(&self, text: &str, reading: &[Syllable]) -> f32;
}

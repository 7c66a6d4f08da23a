//! Learning which emoji and symbols a user picks. A pick is kept as the pair of the word that names
//! the symbol, and the symbol.

use super::Composer;
use crate::learning::{Lesson, SymbolUse};
use crate::lexicon::{Naming, WordKey};

impl Composer {
    /// What the last selection says about the symbols for its keys, if anything.
    pub(super) fn symbol_lesson(&self) -> Option<Lesson> {
        let table = self.setting.model.parts().tables.symbols.as_ref()?;
        let (last, personal) = (self.selections.last()?, self.setting.learning.personal()?);
        let namings = match last.named_by {
            Some(word) => Vec::from_iter(table.of_word(word)),
            None => {
                let pinyin =
                    last.words.iter().flatten().fold(WordKey::default(), |key, glyph| match glyph
                        .syllable
                    {
                        Some(syllable) => key.followed_by(syllable.as_str().chars()),
                        None => key.followed_by([glyph.character]),
                    });
                let same = table.of_word(WordKey::of(last.characters()));
                let others = table.of_pinyin(pinyin).filter(|&other| Some(other) != same);
                others.chain(same).collect()
            }
        };
        let mut symbols = Vec::new();
        for naming @ Naming { word, .. } in namings {
            for (symbol, _) in naming.symbols() {
                let is_taken = last.named_by.is_some() && symbol == last.shown;
                let [first, second] = [word, symbol].map(|text| WordKey::of(text.chars()));
                if is_taken || personal.pair(first, second).is_some() {
                    let (word, symbol) = (word.to_owned(), symbol.to_owned());
                    symbols.push(SymbolUse { word, symbol, is_taken });
                }
            }
        }
        (self.setting.options.list.emoji && !symbols.is_empty())
            .then(|| Lesson { symbols, ..Lesson::default() })
    }

    /// Whether `text` is a symbol of the word before the input, and symbols are switched off.
    pub(super) fn is_unwanted_symbol(&self, text: &str) -> bool {
        let table = self.setting.model.parts().tables.symbols.as_ref();
        let table = table.filter(|_| !self.setting.options.list.emoji);
        let naming = table.and_then(|table| table.of_word(self.setting.context.last_word()));
        naming.is_some_and(|naming| naming.symbols().any(|symbol| symbol.0 == text))
    }
}

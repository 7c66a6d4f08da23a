//! Building the table of emoji and symbols.

use super::rows::read_cells;
use crate::lexicon::{Lexicon, Naming, Symbols, is_han};
use crate::script::to_simplified;
use crate::text::Encoding;
use crate::{Error, ErrorKind, Result, sort};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;
use unicode_properties::{EmojiStatus, UnicodeEmoji};

/// A longer annotation describes its symbol, and nobody would type it.
const MAX_ANNOTATION_CHARS: usize = 5;
/// Above this log10 frequency a word is typed all day, and seldom as the keyword of a symbol.
const GRAMMAR_FREQUENCY: f32 = -3.7;
/// Keywords fill a word's symbols up to this many.
const MAX_WITH_RELATED: usize = 5;
const JOINER: char = '\u{200D}';
const EMOJI_SELECTOR: char = '\u{FE0F}';
const KEYCAP: char = '\u{20E3}';

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SymbolsRecipe {
    /// Lists of words and the symbols that they name, best first.
    lists: Vec<PathBuf>,
    /// Lists of symbol, name and keywords, as CLDR has them.
    annotations: Vec<PathBuf>,
}

/// One word's symbols.
#[derive(Default)]
struct Found {
    named: Vec<String>,
    related: Vec<(Distance, String)>,
}

/// How far a symbol is from a keyword. The fields are in order of importance.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    /// A joined emoji is mostly a variant of a plain one, such as its female form.
    is_joined: bool,
    is_outside_name: bool,
    /// How many words of the lists name the symbol: the only measure at hand of how much it is used.
    popularity: Reverse<usize>,
    name_chars: usize,
}

impl SymbolsRecipe {
    pub fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.lists.iter_mut().chain(&mut self.annotations)
    }

    pub fn build(&self, lexicon: &Lexicon, encoding: Option<&'static Encoding>) -> Result<Symbols> {
        let mut all: BTreeMap<String, Found> = BTreeMap::new();
        let mut popularity: FxHashMap<String, usize> = FxHashMap::default();
        for path in &self.lists {
            read_cells(
                path,
                encoding,
                "words, and then their symbols",
                &mut |cells, may_be_header| {
                    let [words, symbols] = cells else { return false };
                    let can_be_typed =
                        |it: char| is_han(it) || it.is_ascii_alphanumeric() || it.is_whitespace();
                    if !words.chars().all(can_be_typed) || (may_be_header && is_heading(symbols)) {
                        return false;
                    }
                    for symbol in symbols.split_whitespace().map(fully_qualified) {
                        for word in words.split_whitespace() {
                            all.entry(normalised(word)).or_default().named.push(symbol.clone());
                            *popularity.entry(symbol.clone()).or_default() += 1;
                        }
                    }
                    true
                },
            )?;
        }
        for path in &self.annotations {
            read_cells(
                path,
                encoding,
                "a symbol, its name and keywords",
                &mut |cells, may_be_header| {
                    let [symbol, name, keywords @ ..] = cells else { return false };
                    if symbol.contains(char::is_whitespace) || (may_be_header && is_heading(symbol))
                    {
                        return false;
                    }
                    let (symbol, name) = (fully_qualified(symbol), normalised(name));
                    let keywords = keywords.iter().flat_map(|cell| cell.split('|')).map(normalised);
                    let words =
                        keywords.chain([name.clone()]).filter(|_| !is_emoji_component(&symbol));
                    for word in words.filter(|word| is_asked_by(lexicon, word, &symbol, &name)) {
                        let distance = Distance {
                            is_joined: symbol.contains(JOINER),
                            is_outside_name: !name.contains(&word),
                            popularity: Reverse(
                                popularity.get(&symbol).copied().unwrap_or_default(),
                            ),
                            name_chars: name.chars().count(),
                        };
                        match word == name {
                            true => all.entry(word).or_default().named.push(symbol.clone()),
                            false => all
                                .entry(word)
                                .or_default()
                                .related
                                .push((distance, symbol.clone())),
                        }
                    }
                    true
                },
            )?;
        }
        let mut rows = Vec::from_iter(all.into_iter().map(|(word, found)| (word, found.ranked())));
        // Of homophones, the commoner word comes first.
        rows.sort_by_cached_key(|row| Reverse((frequency(lexicon, &row.0) * 100.0) as i32));
        let namings = rows.iter().map(|(word, [named, related])| {
            let pinyin = lexicon.read_text(word).map(|reading| {
                String::from_iter(reading.iter().map(|it| it.as_str())).to_ascii_lowercase()
            });
            (Naming { word, named, related }, pinyin)
        });
        let message = format!("the symbols take more than {} MiB", Symbols::MAX_BYTES >> 20);
        Symbols::new(namings).ok_or_else(|| Error::new(ErrorKind::LimitExceeded, message))
    }
}

/// A word's log10 frequency.
fn frequency(lexicon: &Lexicon, word: &str) -> f32 {
    let entry = lexicon.read_text(word).and_then(|reading| lexicon.find_word(word, &reading));
    entry.map_or(f32::NEG_INFINITY, |entry| lexicon.trie().score(entry))
}

/// Whether people would ask by `word` for `symbol`, which is called `name`.
fn is_asked_by(lexicon: &Lexicon, word: &str, symbol: &str, name: &str) -> bool {
    let is_grammar = || frequency(lexicon, word) > GRAMMAR_FREQUENCY;
    match word.chars().count() {
        _ if !word.chars().all(is_han) => false,
        // A lone character has many meanings, and its homophones need the room.
        1 => symbol.starts_with(char::is_emoji_char) && name.ends_with(word) && !is_grammar(),
        2..=MAX_ANNOTATION_CHARS => name == word || !is_grammar(),
        _ => false,
    }
}

impl Found {
    /// The named symbols and the related ones, each once and best first.
    fn ranked(mut self) -> [String; 2] {
        sort::by(&mut self.related, |a, b| a.0.cmp(&b.0));
        let mut kept = Vec::new();
        let mut keep = |symbols: Vec<String>, most: usize| {
            let start = kept.len();
            for symbol in symbols {
                if kept.len() < most && !kept.contains(&symbol) {
                    kept.push(symbol);
                }
            }
            kept[start..].join(" ")
        };
        let related = self.related.into_iter().map(|related| related.1).collect();
        [keep(self.named, usize::MAX), keep(related, MAX_WITH_RELATED)]
    }
}

fn normalised(word: &str) -> String {
    to_simplified(word.trim()).to_ascii_lowercase()
}

/// Whether a cell that should hold symbols holds the name of a column.
fn is_heading(cell: &str) -> bool {
    cell.chars().filter(|&it| it.is_ascii_alphabetic() || is_han(it)).count() > 1
}

/// Skin tones and kinds of hair mean nothing by themselves.
fn is_emoji_component(symbol: &str) -> bool {
    symbol.chars().all(|it| !it.is_ascii() && it.is_emoji_component())
}

/// Adds U+FE0F after each character that would otherwise be drawn as text, as UTS #51 asks.
fn fully_qualified(symbol: &str) -> String {
    let (mut qualified, mut characters) = (String::new(), symbol.chars().peekable());
    while let Some(character) = characters.next() {
        qualified.push(character);
        let next = characters.peek().copied();
        let is_settled = next.is_some_and(|next| {
            next == EMOJI_SELECTOR
                || next.emoji_status() == EmojiStatus::EmojiPresentationAndModifierAndEmojiComponent
        });
        let needs_selector = match character.emoji_status() {
            EmojiStatus::EmojiOther | EmojiStatus::EmojiModifierBase => !is_settled,
            // Digits, # and * are emoji only as keycaps.
            EmojiStatus::EmojiOtherAndEmojiComponent => next == Some(KEYCAP),
            _ => false,
        };
        qualified.extend(needs_selector.then_some(EMOJI_SELECTOR));
    }
    qualified
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn emoji_are_fully_qualified_and_other_symbols_stay() {
        for (plain, qualified) in [
            ("❤", "❤\u{FE0F}"),
            ("✌", "✌\u{FE0F}"),
            ("✌🏻", "✌🏻"),
            ("1\u{20E3}", "1\u{FE0F}\u{20E3}"),
            ("🏳\u{200D}⚧", "🏳\u{FE0F}\u{200D}⚧\u{FE0F}"),
            ("😀🇨🇳→℃#", "😀🇨🇳→℃#"),
        ] {
            assert_eq!(fully_qualified(plain), qualified);
            assert_eq!(fully_qualified(qualified), qualified);
        }
    }
}

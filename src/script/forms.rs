//! Choosing among the Traditional forms of one Simplified character: 發 or 髮, 後 or 后.
//!
//! OpenCC converts each word by itself. Where a character has several forms, a linear model of the
//! word and its neighbours may overrule that.

use super::opencc::{Script, Table};
use crate::Result;
use crate::file::{Array, Container, ContainerWriter};
use std::hash::Hasher;
use xxhash_rust::xxh3::Xxh3Default;

/// Hashes of what surrounds a character.
pub type Contexts = [u64; 9];

/// Which of them is the character's word.
const WORD_CONTEXT: usize = 3;

/// A character of a word, and the words beside that one. All are Simplified.
pub struct Place<'a> {
    /// The word before; empty if there is none.
    pub before: &'a str,
    /// The word.
    pub word: &'a str,
    /// The word after; empty if there is none.
    pub after: &'a str,
    /// Which of the word's characters it is.
    pub index: usize,
    /// Its form when OpenCC converts the word alone.
    pub by_word: char,
}

impl Place<'_> {
    /// What the choice of a form depends on.
    pub fn contexts(&self) -> Contexts {
        let Self { before, word, after, index, by_word } = *self;
        let text = [before, word, after].concat();
        let characters = Vec::from_iter(text.chars());
        let at = before.chars().count() + index;
        let near = |offset: isize| {
            let found = at.checked_add_signed(offset).and_then(|at| characters.get(at));
            found.map_or(0, |&character| u32::from(character))
        };
        let by_phrase = Script::Traditional.show(&text).chars().nth(at).map_or(0, u32::from);
        let is_alone = u32::from(word.chars().nth(1).is_none());
        let alone = |neighbour| if is_alone == 1 { neighbour } else { "" };
        let parts = [
            ("", [is_alone, 0]),
            ("", [is_alone, by_word.into()]),
            ("", [is_alone, by_phrase]),
            (word, [index as u32, 0]),
            ("", [is_alone, near(-1)]),
            ("", [is_alone, near(1)]),
            ("", [near(-1), near(1)]),
            (alone(before), [is_alone, 0]),
            (alone(after), [is_alone, 0]),
        ];
        std::array::from_fn(|template| {
            let (mut hasher, (text, numbers)) = (Xxh3Default::new(), parts[template]);
            hasher.write(bytemuck::cast_slice(&[template as u32, near(0), numbers[0], numbers[1]]));
            hasher.write(text.as_bytes());
            hasher.finish()
        })
    }

    /// What a form scores before any feature: OpenCC's own has a start, more so inside a word.
    pub fn prior(&self, form: char) -> f32 {
        f32::from(form == self.by_word) * if self.word.chars().nth(1).is_some() { 3.0 } else { 0.5 }
    }
}

/// The key of the feature that joins a context with a form.
pub fn feature_key(context: u64, form: char) -> u32 {
    xxhash_rust::xxh3::xxh3_64_with_seed(&u32::from(form).to_le_bytes(), context) as u32
}

/// A model's table of forms.
#[derive(Clone)]
pub struct Forms {
    /// Each Simplified character that has several, and a form of it. Its commonest comes first.
    choices: Array<[u32; 2]>,
    /// Sorted keys, each with the bits of its weight.
    features: Array<[u32; 2]>,
}

impl Forms {
    /// A table of `choices`, which are sorted by their Simplified characters, and feature weights.
    pub fn new(choices: &[(char, char)], weights: impl IntoIterator<Item = (u32, f32)>) -> Self {
        let mut features =
            Vec::from_iter(weights.into_iter().map(|(key, weight)| [key, weight.to_bits()]));
        features.sort_unstable();
        let choices = choices.iter().map(|&(simplified, form)| [simplified.into(), form.into()]);
        Self { choices: Vec::from_iter(choices).into(), features: features.into() }
    }

    /// Adds the table to a model's file.
    pub fn write(&self, writer: &mut ContainerWriter) {
        writer.add("forms", &self.choices);
        writer.add("forms.features", &self.features);
    }

    /// Uses a model's table in place, if it has one. Any contents are safe to use.
    pub fn read(file: &Container) -> Result<Option<Self>> {
        let read =
            || Ok(Self { choices: file.array("forms")?, features: file.array("forms.features")? });
        file.has("forms").then(read).transpose()
    }

    /// The forms of a character that has several, as Taiwan writes them, commonest first.
    pub fn of(&self, simplified: char) -> impl Iterator<Item = char> + Clone {
        let rest =
            &self.choices[self.choices.partition_point(|pair| pair[0] < simplified.into())..];
        let pairs = rest.iter().take_while(move |pair| pair[0] == u32::from(simplified));
        pairs.filter_map(|pair| char::from_u32(pair[1]).filter(|&form| form != '\0'))
    }

    fn choose(&self, simplified: char, place: &Place) -> char {
        if self.of(simplified).next().is_none() {
            return place.by_word;
        }
        let contexts = place.contexts();
        let weight = |key| {
            let found = self.features.binary_search_by_key(&key, |feature| feature[0]);
            found.map_or(0.0, |at| f32::from_bits(self.features[at][1]))
        };
        // OpenCC has a rule of its own for this word, and the training text had nothing against it.
        let is_unseen = |form| weight(feature_key(contexts[WORD_CONTEXT], form)) == 0.0;
        let has_rule =
            !Script::Traditional.show(&simplified.to_string()).starts_with(place.by_word);
        if has_rule && self.of(simplified).all(is_unseen) {
            return place.by_word;
        }
        let score = |form| {
            place.prior(form)
                + contexts.iter().map(|&context| weight(feature_key(context, form))).sum::<f32>()
        };
        let scored = self.of(simplified).chain([place.by_word]).map(|form| (score(form), form));
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(place.by_word, |best| best.1)
    }
}

impl Script {
    /// `word` in this script, where it stands between the words `before` and `after`. It keeps
    /// its number of characters.
    pub fn show_word(self, forms: Option<&Forms>, [before, word, after]: [&str; 3]) -> String {
        let aligned =
            |shown: String| Some(shown).filter(|it| it.chars().count() == word.chars().count());
        let Some(usual) = aligned(self.show(word)) else { return word.to_owned() };
        let forms = forms.filter(|_| self != Self::Simplified);
        let Some((forms, taiwan)) = forms.zip(aligned(Self::Traditional.show(word))) else {
            return usual;
        };
        let characters = word.chars().zip(taiwan.chars().zip(usual.chars())).enumerate();
        let chosen = characters.map(|(index, (simplified, (by_word, usual)))| {
            match forms.choose(simplified, &Place { before, word, after, index, by_word }) {
                form if form == by_word => usual,
                form => self.localise(simplified, form),
            }
        });
        chosen.collect()
    }

    /// A character's form in Taiwan, as this script writes it.
    pub fn localise(self, simplified: char, form: char) -> char {
        if self != Self::HongKong {
            return form;
        }
        let [alone, form_alone] = [simplified, form].map(String::from);
        let shown = match Self::Traditional.show(&alone) == form_alone {
            true => self.show(&alone),
            false => Table::TraditionalToHongKong.convert(&form_alone),
        };
        shown.chars().next().unwrap_or(form)
    }
}

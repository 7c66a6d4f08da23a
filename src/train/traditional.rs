//! Learning Traditional forms from Traditional text, and Taiwan's words from a list of them.

use super::checked::{self, WORD_BYTES};
use super::passages::read_passages;
use super::rows::ListFile;
use super::word_lists::read_list;
use crate::lexicon::{Lexicon, PieceKind, WordList};
use crate::script::{Contexts, Forms, Place, Script, check_traditional, feature_key};
use crate::text::Encoding;
use crate::{Result, memory, sort};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

/// A Simplified character is also a Traditional one if it is used as such at least this often, and
/// in this share of its forms' uses. Below that it is a slip or a quotation.
const MIN_OWN_USES: f32 = 10.0;
const MIN_OWN_SHARE: f32 = 0.002;
/// The most places of one character to learn from.
const MAX_EXAMPLES: usize = 12_000;
const EPOCHS: usize = 4;
/// The size of the steps, and the least weight that is worth keeping.
const RATE: f32 = 0.3;
const MIN_WEIGHT: f32 = 0.1;
/// A word of Taiwan is kept if it is at least this frequent there, and this much more so than the
/// lexicon has it, in log10 units.
const MIN_TAIWAN_FREQUENCY: f32 = -6.3;
const MIN_TAIWAN_EXCESS: f32 = 0.8;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TraditionalRecipe {
    /// Text as Taiwan writes it.
    text: Vec<PathBuf>,
    /// Lines whose numbers are multiples of this are left out, for measuring.
    held_out_every: Option<NonZeroUsize>,
    /// Traditional words with Taiwan's readings and their counts.
    words: ListFile,
}

/// A place in the text: each form with its prior, what surrounds it, and the form that stood there.
struct Example {
    forms: Vec<(char, f32)>,
    contexts: Contexts,
    right: char,
}

impl TraditionalRecipe {
    pub fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.text.iter_mut().chain([&mut self.words.file])
    }

    /// The table of forms, and Taiwan's words in Simplified characters.
    pub fn build(
        &self,
        lexicon: &Lexicon,
        encoding: Option<&'static Encoding>,
    ) -> Result<(Forms, WordList)> {
        check_traditional()?;
        let (mut words, mut uses) = (Vec::new(), FxHashMap::default());
        for (text, readings) in read_list(&self.words, encoding)? {
            text.chars().for_each(|character| *uses.entry(character).or_default() += readings[0].1);
            memory::ensure(2 * WORD_BYTES)?;
            memory::push(&mut words, (Script::Taiwan.simplify(&text), readings))?;
        }
        let choices = choices(&uses);
        let examples = self.examples(lexicon, &Forms::new(&choices, []), encoding)?;

        let total: f32 = words.iter().map(|word| word.1[0].1).sum();
        let mut local = BTreeMap::new();
        for (text, readings) in words.iter().filter(|word| word.0.chars().nth(1).is_some()) {
            for (reading, count) in
                readings.iter().filter(|found| found.0.len() == text.chars().count())
            {
                let known = lexicon
                    .find_word(text, reading)
                    .map_or(f32::MIN, |entry| lexicon.trie().score(entry));
                let frequency = (count / total).log10();
                if frequency >= MIN_TAIWAN_FREQUENCY.max(known + MIN_TAIWAN_EXCESS) {
                    let best = local.entry((&text[..], &reading[..])).or_insert(frequency);
                    *best = best.max(frequency);
                }
            }
        }
        let local = WordList::build(
            local.into_iter().map(|((text, reading), score)| (text, reading, score)),
        )?;
        Ok((Forms::new(&choices, fit(examples)?), local))
    }

    fn examples(
        &self,
        lexicon: &Lexicon,
        forms: &Forms,
        encoding: Option<&'static Encoding>,
    ) -> Result<Vec<Example>> {
        let (mut segmenter, mut examples) = (checked::indexed_segmenter(lexicon)?, Vec::new());
        for path in &self.text {
            let mut counts: FxHashMap<char, usize> = FxHashMap::default();
            read_passages(path, encoding, &mut |passage| {
                let text = Script::Taiwan.simplify(&passage.text);
                let is_held_out =
                    self.held_out_every.is_some_and(|every| passage.line % every == 0);
                if is_held_out || text.chars().count() != passage.text.chars().count() {
                    return Ok(());
                }
                let (pieces, mut written) =
                    (checked::split(&mut segmenter, &text)?, passage.text.chars());
                let word_at = |at: usize| {
                    let piece =
                        pieces.get(at).filter(|piece| matches!(piece.kind, PieceKind::Word(_)));
                    piece.map_or("", |piece| &text[piece.bytes.clone()])
                };
                for (at, piece) in pieces.iter().enumerate() {
                    let (before, word, after) =
                        (word_at(at.wrapping_sub(1)), &text[piece.bytes.clone()], word_at(at + 1));
                    for (index, (simplified, right)) in word.chars().zip(&mut written).enumerate() {
                        if !forms.of(simplified).any(|form| form == right) {
                            continue;
                        }
                        let count = counts.entry(simplified).or_default();
                        *count += 1;
                        if *count * self.text.len() <= MAX_EXAMPLES
                            && let Some(by_word) = Script::Traditional.show(word).chars().nth(index)
                        {
                            let place = Place { before, word, after, index, by_word };
                            let forms = forms
                                .of(simplified)
                                .map(|form| (form, place.prior(form)))
                                .collect();
                            memory::ensure(WORD_BYTES)?;
                            memory::push(
                                &mut examples,
                                Example { forms, contexts: place.contexts(), right },
                            )?;
                        }
                    }
                }
                Ok(())
            })?;
        }
        Ok(examples)
    }
}

/// Each Simplified character that has several forms in Big5, with those forms, commonest first.
fn choices(uses: &FxHashMap<char, f32>) -> Vec<(char, char)> {
    let uses = |form: char| uses.get(&form).copied().unwrap_or(0.0);
    let mut groups: BTreeMap<char, Vec<char>> = BTreeMap::new();
    for form in '\u{4E00}'..='\u{9FFF}' {
        let text = form.to_string();
        let (.., is_unmappable) = encoding_rs::BIG5.encode(&text);
        if let Some(simplified) =
            Script::Taiwan.simplify(&text).chars().next().filter(|_| !is_unmappable)
        {
            groups.entry(simplified).or_default().push(form);
        }
    }
    let mut choices = Vec::new();
    for (simplified, mut forms) in groups {
        let least =
            MIN_OWN_USES.max(MIN_OWN_SHARE * forms.iter().map(|&form| uses(form)).sum::<f32>());
        let is_usual = Script::Traditional.show(&simplified.to_string()).starts_with(simplified);
        forms.retain(|&form| form != simplified || is_usual || uses(form) >= least);
        sort::by(&mut forms, |&a, &b| uses(b).total_cmp(&uses(a)));
        choices.extend(forms.iter().filter(|_| forms.len() > 1).map(|&form| (simplified, form)));
    }
    choices
}

/// Logistic regression by stochastic gradient descent.
fn fit(mut examples: Vec<Example>) -> Result<impl Iterator<Item = (u32, f32)>> {
    /// A form whose probability is this close to its target teaches nothing.
    const NEGLIGIBLE: f32 = 0.02;
    let (mut weights, mut rng) = (FxHashMap::<u32, f32>::default(), fastrand::Rng::with_seed(1));
    for epoch in 1..=EPOCHS {
        rng.shuffle(&mut examples);
        for Example { forms, contexts, right } in &examples {
            let keys = |form| contexts.iter().map(move |&context| feature_key(context, form));
            let odds = forms.iter().map(|&(form, prior)| {
                (prior + keys(form).filter_map(|key| weights.get(&key)).sum::<f32>())
                    .clamp(-60.0, 60.0)
                    .exp()
            });
            let odds = Vec::from_iter(odds);
            let total: f32 = odds.iter().sum();
            for (&(form, _), odds) in forms.iter().zip(odds) {
                let error = f32::from(form == *right) - odds / total;
                if error.abs() > NEGLIGIBLE {
                    memory::ensure(WORD_BYTES)?;
                    keys(form).for_each(|key| {
                        *weights.entry(key).or_default() += RATE / epoch as f32 * error
                    });
                }
            }
        }
    }
    Ok(weights.into_iter().filter(|feature| feature.1.abs() >= MIN_WEIGHT))
}

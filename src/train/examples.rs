//! Turning clauses into typed examples.

use super::clauses::Clause;
use super::typist::{Stroke, Style, Typist};
use crate::decoder::Example;
use crate::lexicon::{Label, Labels};
use crate::spelling::{Fuzzy, Speller, SpellingRules};
use fastrand::Rng;
use std::ops::Range;

/// How often each style is typed, in percent. The spelling weights come to reflect these.
const STYLES: [(Style, u32); 6] = [
    (Style::Full, 76),
    (Style::Unfinished, 6),
    (Style::Mixed, 8),
    (Style::Initials, 4),
    (Style::Slip, 3),
    (Style::Fuzzy, 3),
];

/// How the examples are typed.
pub(super) struct Keyboard {
    plain: Speller,
    /// Present when typing is simulated.
    fuzzy: Option<Speller>,
}

impl Keyboard {
    /// With `simulates`, as people type: abbreviating, slipping, with or without context.
    /// Without, every syllable is typed in full and read as typed, which trains much faster.
    pub fn new(simulates: bool) -> Self {
        let rules =
            SpellingRules { typos: simulates, abbreviations: simulates, ..Default::default() };
        let fuzzy =
            simulates.then(|| Speller::new(SpellingRules { fuzzy: Fuzzy::ALL, ..rules.clone() }));
        Self { plain: Speller::new(rules), fuzzy }
    }

    pub fn simulates(&self) -> bool {
        self.fuzzy.is_some()
    }

    /// An example of a clause, and the speller to convert it with.
    pub fn example(&self, labels: &Labels, clause: &Clause, seed: u64) -> (Example, &Speller) {
        let Some(fuzzy) = &self.fuzzy else { return self.clean_example(labels, clause) };
        let mut rng = Rng::with_seed(seed);
        let mut styles =
            STYLES.iter().flat_map(|&(style, percent)| (0..percent).map(move |_| style));
        let style = styles.nth(rng.usize(..100)).unwrap_or(Style::Full);
        let (uses_apostrophes, has_context, uses_r) =
            (rng.u8(..4) > 0, rng.u8(..3) == 0, rng.bool());
        let mut strokes = strokes(labels, clause);
        for (stroke, pair) in strokes.iter_mut().skip(1).zip(clause.text.windows(2)) {
            if uses_r && pair[1] == '儿' && !"女婴幼孤健胎少育".contains(pair[0]) {
                *stroke = Stroke::Key(b'r');
            }
        }
        let (keys, ends) = Typist { style, uses_apostrophes, rng }.type_strokes(&strokes);
        let context = if has_context { clause.context.clone() } else { String::new() };
        let example = Example { keys, ends, context, ..untyped(clause) };
        (example, if style == Style::Fuzzy { fuzzy } else { &self.plain })
    }

    /// An example in full pinyin, with no context.
    pub fn clean_example(&self, labels: &Labels, clause: &Clause) -> (Example, &Speller) {
        let mut example = untyped(clause);
        for stroke in strokes(labels, clause) {
            match stroke {
                Stroke::Key(key) => example.keys.push(key),
                Stroke::Syllable(syllable) => {
                    if !example.keys.is_empty() && syllable.split().0.is_empty() {
                        example.keys.push(b'\'');
                    }
                    example.keys.extend(syllable.as_str().bytes());
                }
            }
            example.ends.push(example.keys.len() as u16);
        }
        (example, &self.plain)
    }
}

/// The keys of each of an example's syllables.
pub(super) fn syllable_keys(example: &Example) -> Vec<Range<usize>> {
    let mut start = 0;
    let keys = example.ends.iter().zip(&example.labels).filter_map(|(&end, &label)| {
        let start = std::mem::replace(&mut start, end.into());
        let apostrophes = usize::from(example.keys[start] == b'\'');
        (label != Label::NONE).then_some(start + apostrophes..end.into())
    });
    keys.collect()
}

fn untyped(clause: &Clause) -> Example {
    Example { text: clause.text.clone(), labels: clause.labels.clone(), ..Example::default() }
}

fn strokes(labels: &Labels, clause: &Clause) -> Vec<Stroke> {
    let stroke = |(&character, &label): (&char, &Label)| match label {
        Label::NONE => Stroke::Key(character as u8),
        _ => Stroke::Syllable(labels.syllable(label)),
    };
    clause.text.iter().zip(&clause.labels).map(stroke).collect()
}

//! The syllables that the keypad's digits can mean, and those that the user has fixed.

use super::{Composer, Glyph, Stale, Text};
use crate::lexicon::ROOT;
use crate::spelling::{Layout, Syllable, keypad};
use crate::{Error, ErrorKind, Result, sort};
use std::ops::Range;

/// About what a digit costs in a conversion, in log10 units. A longer syllable leaves fewer.
const DIGIT_COST: f32 = 0.8;

#[derive(Default)]
pub(super) struct Syllables {
    /// In the order in which they were fixed.
    fixed: Vec<Fixed>,
    /// For the present lattice, once it is asked for: where the digits start, and their readings.
    list: Option<(usize, Vec<Text>)>,
}

struct Fixed {
    start: usize,
    letters: Text,
    /// How many keys and selections there were at the time.
    key_count: usize,
    selection_count: usize,
}

/// A syllable or an initial that digits can mean, and that the model has a character for.
struct Reading {
    letters: &'static str,
    /// Of the best conversion that reads them so, if the search kept one.
    score: f32,
    /// What orders the others: whether it is a whole syllable, and a rough score.
    guess: (bool, f32),
}

impl Fixed {
    fn keys(&self) -> Range<usize> {
        self.start..self.start + self.letters.len()
    }
}

impl Syllables {
    pub fn forget_list(&mut self) {
        self.list = None;
    }
}

impl Composer {
    /// Under the layout `t9`, what the first digits that are neither selected nor fixed can mean,
    /// likeliest first: whole syllables, and initials that abbreviate one. Otherwise it is empty.
    ///
    /// ```
    /// # #[cfg(feature = "builtin-model")] {
    /// let mut composer = yinzi::Composer::new(&yinzi::Model::builtin()?);
    /// composer.set_option("layout", "t9")?;
    /// composer.type_keys("64426")?;
    /// assert_eq!(composer.preedit().text(), "ni hao");
    /// let mi = composer.syllables().iter().position(|it| it.as_str() == "mi");
    /// composer.select_syllable(mi.expect("6 is m, and 4 is i"))?;
    /// assert!(composer.preedit().text().starts_with("mi "));
    /// # }
    /// # Ok::<(), yinzi::Error>(())
    /// ```
    pub fn syllables(&mut self) -> &[Text] {
        if self.layout() != Some(&Layout::Keypad) {
            return &[];
        }
        self.convert();
        let list = self.syllables.list.take().unwrap_or_else(|| self.list_syllables());
        &self.syllables.list.insert(list).1
    }

    /// Fixes the digits as the one of [`syllables`](Self::syllables) at `index`, until they are
    /// edited. The list moves on to the digits after them.
    pub fn select_syllable(&mut self, index: usize) -> Result<()> {
        let missing = || Error::new(ErrorKind::OutOfRange, format!("there is no syllable {index}"));
        let letters = self.syllables().get(index).ok_or_else(missing)?.clone();
        let start = self.syllables.list.as_ref().map_or(0, |list| list.0);
        let (key_count, selection_count) = (self.keys.len(), self.selections.len());
        self.syllables.fixed.push(Fixed { start, letters, key_count, selection_count });
        self.invalidate(Stale::Lattice);
        Ok(())
    }

    /// Takes back the syllable that was fixed last, unless its keys are selected. Returns whether
    /// there was one.
    pub fn unselect_syllable(&mut self) -> bool {
        let selected = self.selected_keys();
        let last = self.syllables.fixed.iter().rposition(|it| it.start >= selected);
        if let Some(last) = last {
            self.syllables.fixed.remove(last);
            self.invalidate(Stale::Lattice);
        }
        last.is_some()
    }

    /// Whether fixing a syllable was the last thing done, so that Backspace takes it back.
    pub(crate) fn follows_syllable(&self) -> bool {
        self.syllables.fixed.last().is_some_and(|last| {
            self.cursor == self.keys.len()
                && self.keys.len() <= last.key_count
                && self.selections.len() <= last.selection_count
                && last.start >= self.selected_keys()
        })
    }

    /// Frees the syllables that an edit at the key `offset` changes or moves.
    pub(super) fn unfix_from(&mut self, offset: usize) {
        let count = self.syllables.fixed.len();
        self.syllables.fixed.retain(|fixed| fixed.keys().end <= offset);
        if self.syllables.fixed.len() < count {
            self.invalidate(Stale::Lattice);
        }
    }

    /// The keys and the letters of each fixed syllable.
    pub(super) fn fixed_syllables(&self) -> impl Iterator<Item = (Range<usize>, &str)> {
        let is_keypad = self.layout() == Some(&Layout::Keypad);
        let fixed = self.syllables.fixed.iter().filter(move |_| is_keypad);
        fixed.map(|fixed| (fixed.keys(), fixed.letters.as_str()))
    }

    fn list_syllables(&mut self) -> (usize, Vec<Text>) {
        let offset = self.selected_keys();
        let best = self.reading_steps();
        let (scorer, lattice) = (self.setting.scorer(), self.search.lattice());
        // Fixed syllables are letters here.
        let keys = lattice.keys();
        let start = keys.iter().position(|&key| keypad::has_letters(key)).unwrap_or(keys.len());
        let digits = keys[start..].split(|&key| !keypad::has_letters(key)).next().unwrap_or(&[]);
        let fuzzy = scorer.speller.rules().fuzzy;

        let trie = scorer.lexicon().trie();
        let mut found =
            Vec::from_iter(keypad::beginnings(digits).into_iter().filter_map(|letters| {
                // An initial stands for all that begin with it, and comes after whole syllables.
                let whole = Syllable::parse(letters).filter(|it| it.has_vowel());
                let meant = whole.map(Into::into).or_else(|| Syllable::starting_with(letters))?;
                let frequency = trie.best(trie.children(ROOT, meant)).0;
                let guess = (whole.is_some(), frequency + DIGIT_COST * letters.len() as f32);
                frequency.is_finite().then_some(Reading {
                    letters,
                    score: f32::NEG_INFINITY,
                    guess,
                })
            }));
        let mut note = |glyph: &Glyph, score: f32| {
            let typed = &keys[glyph.keys.clone()];
            let letters = glyph.syllable.and_then(|it| keypad::letters(typed, it, fuzzy));
            if let Some(known) = found.iter_mut().find(|it| Some(it.letters) == letters.as_deref())
            {
                known.score = known.score.max(score);
            }
        };
        lattice.glyphs_at(&scorer, start, &mut note);
        // The preedit's own reading leads, even if a second pass chose it.
        let mut glyphs = Vec::new();
        best.into_iter().for_each(|step| lattice.push_glyphs(scorer.lexicon(), step, &mut glyphs));
        glyphs.iter().filter(|it| it.keys.start == start).for_each(|it| note(it, f32::INFINITY));
        sort::by(&mut found, |a, b| {
            let by_guess = b.guess.0.cmp(&a.guess.0).then(b.guess.1.total_cmp(&a.guess.1));
            b.score.total_cmp(&a.score).then(by_guess)
        });
        (offset + start, found.into_iter().map(|it| it.letters.to_owned().into()).collect())
    }
}

//! Input that is no plain pinyin: numbers, components, narrowings, and the clock for dates.

use super::{CandidateKind, Clock, Composer, Stale};
use crate::candidates::{NARROWING_KEY, find_narrowings, may_narrow, typed_number};
use crate::lexicon::Components;
use std::ops::Range;

impl Composer {
    /// Sets what tells the date and the time, or with `None` goes back to the system's clock. It is
    /// called while candidates are read, and only for an input that asks for them.
    ///
    /// ```
    /// # #[cfg(feature = "builtin-model")] {
    /// use yinzi::composer::LocalTime;
    ///
    /// let mut composer = yinzi::Composer::new(&yinzi::Model::builtin()?);
    /// let in_beijing = || Some(LocalTime { unix_seconds: 1_700_000_000, utc_offset: 8 * 3600 });
    /// composer.set_clock(Some(std::sync::Arc::new(in_beijing)));
    /// composer.type_keys("rq")?;
    /// assert!((1..5).any(|at| composer.candidate(at).unwrap().text() == "2023年11月15日"));
    /// # }
    /// # Ok::<(), yinzi::Error>(())
    /// ```
    pub fn set_clock(&mut self, clock: Option<Clock>) {
        self.clock = clock;
        self.invalidate(Stale::Candidates);
    }

    /// Whether `key` goes on a shortcut that is under way.
    pub(super) fn shortcut_takes(&self, key: char) -> bool {
        match key {
            '0'..='9' => self.number().is_some(),
            '.' => self.is_typing_number(),
            '-' => self.number() == Some(""),
            _ if key == char::from(NARROWING_KEY) && self.components().is_some() => {
                let before = &self.keys.as_bytes()[self.selected_keys()..self.cursor];
                may_narrow(before, &self.setting.options.speller)
            }
            _ => false,
        }
    }

    /// What follows the `v`, if the input is a number or the beginning of one.
    fn number(&self) -> Option<&str> {
        let options = &self.setting.options;
        let is_wanted = options.list.numbers && self.selections.is_empty();
        typed_number(self.keys.as_bytes(), &options.speller).filter(|_| is_wanted)
    }

    /// Whether the input is `v` and digits, so that digits cannot pick a candidate.
    pub(crate) fn is_typing_number(&self) -> bool {
        self.number().is_some_and(|number| number.contains(|key: char| key.is_ascii_digit()))
    }

    /// Whether the input's capital or marks belong to a shortcut, and not to a Latin word.
    pub(crate) fn has_shortcut(&mut self) -> bool {
        let open = &self.keys.as_bytes()[self.selected_keys()..];
        let is_composed = |it: &super::Candidate| it.kind() == CandidateKind::Composed;
        self.is_typing_number()
            || !self.narrowings_in(self.selected_keys()..self.keys.len()).is_empty()
            || (open.starts_with(b"U") && self.candidate(0).is_some_and(is_composed))
    }

    fn components(&self) -> Option<&Components> {
        let is_wanted = self.setting.options.list.components && !self.spells_with_digits();
        self.setting.model.parts().tables.components.as_ref().filter(|_| is_wanted)
    }

    /// The narrowings among the keys in `span`, as offsets from its start.
    pub(super) fn narrowings_in(&self, span: Range<usize>) -> Vec<Range<usize>> {
        let (speller, keys) = (&self.setting.options.speller, &self.keys.as_bytes()[span]);
        self.components().map_or_else(Vec::new, |table| find_narrowings(table, speller, keys))
    }

    /// Gives the search separators in place of the narrowings among the keys in `span`.
    pub(super) fn hide_narrowings(&mut self, span: Range<usize>) {
        self.narrowings = self.narrowings_in(span);
        for keys in &self.narrowings {
            self.setting.input.keys[keys.clone()].fill(b'\'');
        }
    }

    /// Makes separators of the narrowings in the selected keys. What a commit teaches is judged
    /// against what the pinyin alone would have given.
    pub(super) fn blank_narrowings(&mut self) {
        for keys in self.narrowings_in(0..self.keys.len()) {
            self.keys.replace_range(keys.clone(), &"'".repeat(keys.len()));
        }
    }
}

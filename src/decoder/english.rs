//! English words in the lattice: the model's and the user's, found letter by letter.

use super::lattice::{Last, Lattice, NONE, Step, Trie, Word, indices};
use super::shortlist::Hypothesis;
use super::{PathScorer, is_separator};
use crate::crf::Dense;
use crate::lexicon::{Capitals, English, ROOT, WordKey};
use crate::spelling::Syllable;
use std::ops::Range;

/// An English word follows only the best paths before it.
const ORIGINS: usize = 3;

/// Some keys read as the beginning, or the whole, of English words: a place in a trie of letters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Letters {
    pub start: u16,
    /// [`Trie::Model`] stands for the model's English table.
    pub trie: Trie,
    pub node: u32,
}

/// An English word that an arc adds.
#[derive(Clone, Debug)]
pub(crate) struct LatinWord {
    /// After another Latin word, they begin with the separators between the two.
    pub keys: Range<u16>,
    /// Where its text is among the lattice's external characters.
    pub characters: Range<u32>,
    pub origin: Origin,
}

/// Who knows an English word, and how likely they find it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin {
    /// The model, with the word's frequency among English words.
    Model { frequency: f32, usual: Capitals, is_typed_small: bool },
    /// The user, with a score like a Chinese word's.
    User { score: f32 },
}

impl Lattice {
    /// Moves the tries' roots, and the letters of the column before, along the key at `at`.
    pub(super) fn walk_letters(&mut self, scorer: &PathScorer, at: usize) -> Range<u32> {
        let first = self.letters.len() as u32;
        let letter = Syllable::of_letter(self.keys[at].into());
        let Some(letter) = letter.filter(|_| scorer.reads_english) else { return first..first };
        let is_joined = at > 0 && !is_separator(self.keys[at - 1]);
        for parent in self.columns[at].letters.clone().filter(|_| is_joined) {
            self.descend_letters(scorer, self.letters[parent as usize], letter);
        }
        for trie in [Trie::Model].into_iter().chain(scorer.personal_tries()) {
            self.descend_letters(scorer, Letters { start: at as u16, trie, node: ROOT }, letter);
        }
        first..self.letters.len() as u32
    }

    #[inline]
    fn descend_letters(&mut self, scorer: &PathScorer, parent: Letters, letter: Syllable) {
        let mut push = |node| self.letters.push(Letters { node, ..parent });
        match (scorer.other_trie(parent.trie), scorer.english()) {
            (Some(source), _) => {
                source.children(parent.node, letter.into(), &mut |_, node, _| push(node))
            }
            (None, Some(table)) => table.child(parent.node, letter).into_iter().for_each(push),
            (None, None) => {}
        }
    }

    /// The letters that span all the keys.
    pub(crate) fn whole_letters(&self) -> impl Iterator<Item = Letters> {
        let last =
            self.columns.last().filter(|_| !self.keys.last().is_none_or(|&it| is_separator(it)));
        let letters = last.map_or(&[][..], |column| &self.letters[indices(&column.letters)]);
        letters.iter().copied().filter(|letters| letters.start == 0)
    }

    /// The usual capitals of a step's word, if it is English and was typed with none.
    pub(crate) fn usual_capitals(&self, step: Step) -> Option<Capitals> {
        let Word::Latin(number) = step.word else { return None };
        match self.latin_words[number as usize].origin {
            Origin::Model { usual, is_typed_small: true, .. } => Some(usual),
            _ => None,
        }
    }
}

/// Finds the hypotheses for the English words that end after `end` keys.
pub(super) struct EnglishSteps<'a> {
    pub scorer: &'a PathScorer<'a>,
    pub lattice: &'a mut Lattice,
    pub hypotheses: &'a mut Vec<Hypothesis>,
    pub end: usize,
    /// What a hypothesis is estimated at, at least.
    pub threshold: f32,
}

impl EnglishSteps<'_> {
    #[inline]
    pub fn add(&mut self, letters: Range<u32>) {
        for index in letters {
            let letters = self.lattice.letters[index as usize];
            match self.scorer.english().filter(|_| letters.trie == Trie::Model) {
                Some(table) => self.add_model_word(table, letters),
                None => self.add_user_words(letters, |_, score| Some(score)),
            }
        }
    }

    /// Adds the user's words that span the input, scored as the user has picked them alone.
    pub fn add_whole_inputs(&mut self) {
        let Some(personal) = self.scorer.personal else { return };
        for letters in Vec::from_iter(self.lattice.whole_letters()) {
            self.add_user_words(letters, |word, _| personal.pair(WordKey::default(), word));
        }
    }

    fn typed(&self, letters: Letters) -> &[u8] {
        &self.lattice.keys[letters.start.into()..self.end]
    }

    #[inline]
    fn add_model_word(&mut self, table: &English, letters: Letters) {
        let weights = &self.scorer.weights;
        let estimate = weights[Dense::EnglishFrequency] * table.frequency(letters.node);
        if self.lattice.columns[usize::from(letters.start)].best + estimate > self.threshold
            && let Some(word) = table.word(letters.node)
        {
            let (typed, length) = (Capitals::of(self.typed(letters)), self.typed(letters).len());
            // Capitals alone stay as typed anyway, and `Cpan` is C盘 rather than CPAN.
            if typed.count() == length
                || (typed == Capitals::FIRST && word.capitals.count() == length)
            {
                return;
            }
            let is_typed_small = typed == Capitals::NONE;
            let start = weights[if is_typed_small { Dense::English } else { Dense::Capital }];
            let origin =
                Origin::Model { frequency: word.frequency, usual: word.capitals, is_typed_small };
            self.add_word(letters, typed, origin, estimate + start);
        }
    }

    fn add_user_words(&mut self, letters: Letters, rescore: impl Fn(WordKey, f32) -> Option<f32>) {
        let Some(source) = self.scorer.other_trie(letters.trie) else { return };
        source.words(letters.node, &mut |text, score| {
            let typed = self.typed(letters);
            if text.as_bytes().eq_ignore_ascii_case(typed)
                && let Some(score) = rescore(WordKey::of(text.chars()), score)
            {
                // Capitals that are typed are never changed.
                let capitals = match Capitals::of(typed) {
                    Capitals::NONE => Capitals::of(text.as_bytes()),
                    typed => typed,
                };
                let estimate = self.scorer.weights.language() * score;
                self.add_word(letters, capitals, Origin::User { score }, estimate);
            }
            true
        });
    }

    fn add_word(&mut self, letters: Letters, capitals: Capitals, origin: Origin, estimate: f32) {
        let (start, lattice) = (usize::from(letters.start), &mut *self.lattice);
        let word = WordKey::of(capitals.apply(&lattice.keys[start..self.end]));
        if self.scorer.personal.is_some_and(|personal| personal.hides(word)) {
            return;
        }
        for from in lattice.columns[start].states.clone().take(ORIGINS) {
            let state = &lattice.states[from as usize];
            let (estimate, last) = (state.score + estimate, state.memory.marks.last);
            if estimate <= self.threshold || last == Last::SwapOut {
                continue;
            }
            let first =
                if last.is_latin() { lattice.literal_keys(letters.start).start } else { start };
            let Lattice { keys, external_characters: text, latin_words, .. } = &mut *lattice;
            let offset = text.len() as u32;
            text.extend(keys[first..start].iter().map(|&key| char::from(key)));
            text.extend(capitals.apply(&keys[start..self.end]));
            let step = Step { word: Word::Latin(latin_words.len() as u32), prefix: NONE };
            let (keys, characters) = (first as u16..self.end as u16, offset..text.len() as u32);
            latin_words.push(LatinWord { keys, characters, origin });
            self.hypotheses.push(Hypothesis::new(estimate, from, step));
        }
    }
}

//! What connects a composer to its user's words.

use super::english::words_to_learn;
use super::{CandidateKind, Composer, Stale};
use crate::crf::Model;
use crate::decoder::Glyph;
use crate::learning::{Dictionary, Lesson, LessonWord, Snapshot};
use crate::lexicon::{
    MAX_WORD_CHARS, NAME_DOT, Personal, PieceKind, Segmenter, WordKey, WordList, WordSource,
};
use crate::script::Script;
use crate::spelling::{Syllable, parse_reading};
use crate::store::{Receipt, UserStore};
use crate::{Error, ErrorKind, Result};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The most dictionaries attached to one composer.
pub const MAX_DICTIONARIES: usize = 64;

#[derive(Default)]
pub(super) struct Learning {
    store: Option<UserStore>,
    view: View,
    /// For the last commit's lesson.
    receipt: Option<Receipt>,
}

/// The attached dictionaries and a snapshot of the store, as one.
#[derive(Default)]
struct View {
    dictionaries: Vec<Dictionary>,
    snapshot: Option<Arc<Snapshot>>,
    /// The model's words for the user's script.
    regional: Option<WordList>,
    /// The Simplified words whose usual forms in the user's script are hidden.
    hidden_as_shown: FxHashSet<WordKey>,
}

impl Personal for View {
    fn source(&self, index: usize) -> Option<&dyn WordSource> {
        let regional = self.regional.iter().map(|words| words as &dyn WordSource);
        let fixed = self.dictionaries.len() + regional.len();
        let found = self.dictionaries.iter().map(Dictionary::source).chain(regional).nth(index);
        found.or_else(|| self.snapshot.as_ref()?.source(index - fixed))
    }

    fn pair(&self, previous: WordKey, word: WordKey) -> Option<f32> {
        self.snapshot.as_ref()?.pair(previous, word)
    }

    fn followers(&self, previous: WordKey, visit: &mut dyn FnMut(&str, f32)) {
        self.snapshot.iter().for_each(|snapshot| snapshot.followers(previous, visit));
    }

    fn hides(&self, word: WordKey) -> bool {
        self.snapshot.as_ref().is_some_and(|snapshot| snapshot.hides(word))
            || self.hidden_as_shown.contains(&word)
    }

    fn form(&self, word: WordKey) -> Option<&str> {
        self.snapshot.as_ref()?.form(word)
    }

    fn strength(&self, text: &str, reading: &[Syllable]) -> f32 {
        self.snapshot.as_ref().map_or(0.0, |snapshot| snapshot.strength(text, reading))
    }
}

impl Learning {
    /// What the search sees. The store's part changes only in [`renew_view`](Self::renew_view).
    pub fn personal(&self) -> Option<&dyn Personal> {
        let View { dictionaries, snapshot, regional, .. } = &self.view;
        (snapshot.is_some() || regional.is_some() || !dictionaries.is_empty()).then_some(&self.view)
    }

    /// The store's part of the view.
    pub fn snapshot(&self) -> Option<&Snapshot> {
        self.view.snapshot.as_deref()
    }

    /// Takes in what has been taught since the last call. The lattice starts afresh after it.
    pub fn renew_view(&mut self, model: &Model, script: Script) {
        let (view, tables) = (&mut self.view, &model.parts().tables);
        view.snapshot = self.store.as_ref().map(UserStore::snapshot);
        view.regional = tables.taiwan_words.as_ref().filter(|_| script == Script::Taiwan).cloned();
        view.hidden_as_shown.clear();
        let snapshot = view.snapshot.iter().filter(|_| script != Script::Simplified);
        for shown in snapshot.flat_map(|snapshot| snapshot.hidden_words()) {
            // Hiding 發 must leave 髮, which the search knows as the same word.
            let word = script.simplify(shown);
            let has_other_forms = tables
                .forms
                .as_ref()
                .zip(word.parse().ok())
                .is_some_and(|(forms, only)| forms.of(only).next().is_some());
            if !has_other_forms {
                view.hidden_as_shown.insert(WordKey::of(word.chars()));
            }
        }
    }

    /// Looks for other processes' changes. Never called for a key press.
    pub fn refresh(&mut self) {
        self.store.iter().for_each(UserStore::refresh);
    }

    pub fn store(&self) -> Result<UserStore> {
        self.store.clone().ok_or_else(no_store)
    }
}

pub(super) fn no_store() -> Error {
    Error::invalid("the composer has no user store")
}

impl Composer {
    /// Sets the store that commits teach and conversions draw on, or takes it away.
    pub fn set_user(&mut self, store: Option<&UserStore>) {
        let learning = &mut self.setting.learning;
        (learning.store, learning.receipt, learning.view.snapshot) = (store.cloned(), None, None);
        learning.refresh();
        self.invalidate(Stale::Lattice);
    }

    /// The store in use.
    pub fn user(&self) -> Option<&UserStore> {
        self.setting.learning.store.as_ref()
    }

    /// Adds a dictionary's words to the search. Attaching it again changes nothing.
    pub fn attach(&mut self, dictionary: &Dictionary) -> Result<()> {
        let attached = &mut self.setting.learning.view.dictionaries;
        if attached.iter().any(|other| other.is(dictionary)) {
            return Ok(());
        } else if attached.len() == MAX_DICTIONARIES {
            let message = format!("a composer takes at most {MAX_DICTIONARIES} dictionaries");
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        attached.push(dictionary.clone());
        self.invalidate(Stale::Lattice);
        Ok(())
    }

    /// Takes a dictionary's words out of the search, and returns whether it was attached.
    pub fn detach(&mut self, dictionary: &Dictionary) -> bool {
        let attached = &mut self.setting.learning.view.dictionaries;
        let Some(at) = attached.iter().position(|other| other.is(dictionary)) else { return false };
        attached.remove(at);
        self.invalidate(Stale::Lattice);
        true
    }

    /// Takes back what the last commit taught, and returns whether it had taught anything.
    pub fn undo_lesson(&mut self) -> bool {
        let Learning { store, receipt, .. } = &mut self.setting.learning;
        let Some((store, receipt)) = store.as_ref().zip(receipt.take()) else { return false };
        store.undo(receipt);
        self.invalidate(Stale::Lattice);
        true
    }

    /// [Forgets](UserStore::forget) the candidate at `index` or, if it is a sentence that the store
    /// doesn't know, the learned phrases in it. Returns whether there was anything to forget.
    pub fn forget_candidate(&mut self, index: usize) -> Result<bool> {
        let store = self.setting.learning.store()?;
        let words = self.details(index)?.words.clone();
        let candidate = self.existing_candidate(index)?;
        let (kind, shown) = (candidate.kind(), candidate.text().to_string());
        self.invalidate(Stale::Lattice);
        if kind == CandidateKind::Symbol {
            return store.forget(&text_of(&words.concat()));
        }
        let snapshot = store.snapshot();
        let is_learned_phrase =
            |word: &LessonWord| word.model_score.is_none() && snapshot.has_learned(word);
        let english = self.english_lessons(&shown, false).into_iter().flat_map(|it| it.words);
        let words = words.iter().filter_map(|glyphs| self.lesson_word(glyphs));
        let mut texts: Vec<_> =
            words.clone().filter(is_learned_phrase).map(|word| word.text).collect();
        texts.extend(english.filter(|word| snapshot.has_learned(word)).map(|word| word.text));
        let whole: String = words.map(|word| word.text).collect();
        if texts.is_empty() && (1..=MAX_WORD_CHARS).contains(&whole.chars().count()) {
            texts.push(whole);
        }
        texts.iter().try_fold(false, |any, text| Ok(store.forget(text)? || any))
    }

    /// [Hides](UserStore::hide) the candidate at `index`.
    pub fn hide_candidate(&mut self, index: usize) -> Result<()> {
        let store = self.setting.learning.store()?;
        let text = self.existing_candidate(index)?.text().to_string();
        self.invalidate(Stale::Lattice);
        store.hide(&text)
    }

    /// Teaches the store the selections, which cover the input, before they join the context.
    pub(super) fn teach(&mut self) {
        if self.selections.is_empty() {
            return;
        }
        self.teach_lessons(|composer| {
            let is_chosen = composer.selections.iter().any(|selection| selection.is_chosen);
            let text = composer.selected_text();
            [composer.lessons(), composer.english_lessons(&text, is_chosen)].concat()
        });
    }

    /// Teaches the store the English words among keys that are committed as typed.
    pub(super) fn teach_typed(&mut self) {
        self.teach_lessons(|composer| {
            let text = composer.selected_text();
            let rest = &composer.keys[composer.selected_keys()..];
            // Good pinyin is left in letters for many reasons, and seldom as a habit.
            composer.english_lessons(&(text + rest), parse_reading(rest, None).is_none())
        });
    }

    /// The selections' text, with a line break for each custom phrase: its words were not typed.
    fn selected_text(&self) -> String {
        let texts = self.selections.iter().map(|selection| match selection.kind {
            CandidateKind::Phrase => "\n",
            _ => &selection.shown,
        });
        texts.collect()
    }

    fn teach_lessons(&mut self, lessons: impl FnOnce(&mut Self) -> Vec<Lesson>) {
        let store = self.setting.learning.store.clone();
        let store = store.filter(|_| !self.setting.options.is_private);
        let lessons = if store.is_some() { lessons(self) } else { Vec::new() };
        self.setting.learning.receipt =
            store.filter(|_| !lessons.is_empty()).map(|store| store.learn_all(&lessons));
    }

    fn english_lessons(&self, text: &str, chosen: bool) -> Vec<Lesson> {
        let scorer = self.setting.scorer();
        let table = scorer.english().filter(|_| scorer.reads_english);
        let words = table.map(|table| words_to_learn(table, &self.context_text, text));
        let words = words.into_iter().flatten().map(|word| {
            // In a clause, the choice may have been about any of its words.
            LessonWord { chosen: chosen && word.text == text, ..word }
        });
        words.map(|word| Lesson { words: vec![word], ..Lesson::default() }).collect()
    }

    /// A lesson for each run of words between the keys that were left as typed.
    fn lessons(&mut self) -> Vec<Lesson> {
        let offered_words = self.first_offer();
        let offered = offered_words.concat();
        let was_offered = |glyph: &Glyph| {
            offered
                .iter()
                .any(|it| it.keys.start == glyph.keys.start && it.character == glyph.character)
        };
        let passed_over = match &offered_words[..] {
            [word]
                if !self
                    .selections
                    .iter()
                    .flat_map(|it| it.words.iter().flatten())
                    .all(was_offered) =>
            {
                self.lesson_word(word)
            }
            _ => None,
        };
        let mut lessons =
            vec![Lesson { previous: self.last_context_word(), passed_over, ..Lesson::default() }];
        for (piece, selection) in self.selections.iter().enumerate() {
            let mut shown = selection.shown.chars();
            for glyphs in &selection.words {
                let (shown, has_chosen_form) = (
                    shown.by_ref().take(glyphs.len()).collect(),
                    selection.kind == CandidateKind::Form,
                );
                match (self.lesson_word(glyphs), lessons.last_mut()) {
                    (Some(word), Some(lesson)) => {
                        let chosen = has_chosen_form
                            || selection.is_chosen && !glyphs.iter().all(was_offered);
                        lesson.words.push(LessonWord {
                            chosen,
                            shown,
                            has_chosen_form,
                            piece,
                            ..word
                        });
                    }
                    _ => lessons.push(Lesson::default()),
                }
            }
        }
        lessons.retain(|lesson| !lesson.words.is_empty());
        lessons.extend(self.symbol_lesson());
        lessons
    }

    /// The first candidate as it was before any selection. On the way to a wrong word the user
    /// selects the right ones before it, and those are no corrections.
    fn first_offer(&mut self) -> Vec<Vec<Glyph>> {
        if !self.selections.iter().any(|selection| selection.is_chosen) {
            return Vec::new();
        }
        let selections = std::mem::take(&mut self.selections);
        self.invalidate(Stale::Context);
        let best = self.best_conversion();
        let offered = self.details(best).map(|details| details.words.clone()).unwrap_or_default();
        self.selections = selections;
        self.invalidate(Stale::Context);
        offered
    }

    /// The word that the search took the input to follow, unless it is a number or in letters.
    fn last_context_word(&self) -> Option<LessonWord> {
        let lexicon = self.setting.model.lexicon();
        let mut segmenter = Segmenter::new(lexicon);
        let pieces = segmenter.split(&self.simplified_context());
        let last = pieces.iter().rfind(|piece| piece.kind != PieceKind::Ignored)?;
        let PieceKind::Word(entry) = last.kind else { return None };
        Some(self.describe(lexicon.text(entry).collect(), lexicon.reading(entry).collect()))
    }

    /// `None` for a key that was left as typed.
    fn lesson_word(&self, glyphs: &[Glyph]) -> Option<LessonWord> {
        let spoken = glyphs.iter().filter(|glyph| glyph.character != NAME_DOT);
        let syllables: Vec<_> = spoken.map(|glyph| glyph.syllable).collect::<Option<_>>()?;
        (!syllables.is_empty()).then(|| self.describe(text_of(glyphs), syllables))
    }

    fn describe(&self, text: String, syllables: Vec<Syllable>) -> LessonWord {
        let lexicon = self.setting.model.lexicon();
        let entry = lexicon.find_word(&text, &syllables);
        let model_score = entry.map(|entry| lexicon.trie().score(entry));
        let trie = lexicon.trie();
        let node = trie.find(syllables.iter().copied());
        let commonest = node.and_then(|node| trie.words(node..node + 1).next());
        let rival_score = commonest.filter(|&it| Some(it) != entry).map(|it| trie.score(it));
        LessonWord { text, syllables, model_score, rival_score, ..LessonWord::default() }
    }
}

fn text_of(glyphs: &[Glyph]) -> String {
    glyphs.iter().map(|glyph| glyph.character).collect()
}

//! What one commit teaches.

use super::dictionary::{check_text, is_reading_of};
use super::editor::Editor;
use super::record::{Kind, NEW_PHRASE_ALONE, are_adjacent};
use super::{Key, Record, Snapshot, Usage};
use crate::lexicon::WordKey;
use crate::spelling::Syllable;
use std::ops::Range;

/// The longest phrase that is formed from words. Anything longer is a message, not a phrase.
const MAX_PHRASE_CHARS: usize = 8;
/// A whole input of more than two words and this many characters may be a message too.
const MAX_NAME_CHARS: usize = 4;
/// The score, as the whole input, of a word of the model's that was picked once. If it has a common
/// rival, it stays behind by a margin.
const PICKED_ALONE: f32 = -3.5;
const COMMON_RIVAL: f32 = -4.7;
const RIVAL_MARGIN: f32 = 1.2;
/// From these log10 frequencies up, a character or a word is taken for no part of a name.
const COMMON_CHARACTER: f32 = -2.7;
const COMMON_WORD: f32 = -5.5;

/// The words of a commit.
#[derive(Clone, Debug, Default)]
pub struct Lesson {
    /// The word before the first.
    pub previous: Option<LessonWord>,
    /// The words, in order, with nothing between them.
    pub words: Vec<LessonWord>,
    /// The word that was offered first for the whole input, if the user chose something else.
    pub passed_over: Option<LessonWord>,
    /// The symbol that was committed, and those that the user has picked before for the same keys.
    pub symbols: Vec<SymbolUse>,
}

/// An emoji or a symbol that was taken or passed over. It is kept as a pair with its word.
#[derive(Clone, Debug)]
pub struct SymbolUse {
    /// The word that names it.
    pub word: String,
    /// Its text.
    pub symbol: String,
    /// Whether it was committed.
    pub is_taken: bool,
}

impl SymbolUse {
    fn teach(&self, editor: &mut Editor) {
        let Some(key) = Key::from_parts(Kind::Pair, &self.symbol, &self.word) else { return };
        if self.is_taken {
            strengthen(editor, key, true, None);
        } else if editor.snapshot.get(&key).is_some_and(|usage| usage.picks > 1.0) {
            // What is left of one pick still puts it ahead of the word's other symbols.
            weaken(editor, key);
        }
    }
}

/// One word of a [`Lesson`].
#[derive(Clone, Debug, Default)]
pub struct LessonWord {
    /// The word, with one character per syllable. The `·` in a name has none.
    pub text: String,
    /// The reading that was typed.
    pub syllables: Vec<Syllable>,
    /// Whether the user chose it over what was offered first.
    pub chosen: bool,
    /// The text in a Traditional script, if the user reads one.
    pub shown: String,
    /// Whether the user chose that form over another.
    pub has_chosen_form: bool,
    /// Which selection it came from.
    pub piece: usize,
    /// Its log10 frequency in the model, if the model has it.
    pub model_score: Option<f32>,
    /// That of the commonest other word with its reading, if that is commoner still.
    pub rival_score: Option<f32>,
}

impl LessonWord {
    fn is_valid(&self) -> bool {
        check_text(&self.text).is_ok() && is_reading_of(&self.syllables, &self.text)
    }

    pub(super) fn key(&self) -> Key {
        Key::Learned { text: self.text.as_str().into(), reading: self.syllables.as_slice().into() }
    }

    fn is_new_english(&self, editor: &Editor) -> bool {
        self.text.is_ascii() && self.model_score.is_none() && !editor.snapshot.has_learned(self)
    }

    fn base(&self) -> Option<f32> {
        self.model_score.filter(|score| score.is_finite()).map(|score| score.clamp(-99.0, 0.0))
    }

    /// What one pick makes it worth as a whole input. Putting a phrase together is deliberate, but
    /// picking a listed word may be a slip, which must leave a common rival ahead.
    fn first_alone_score(&self) -> f32 {
        match (self.model_score, self.rival_score) {
            (None, _) => NEW_PHRASE_ALONE,
            (_, Some(rival @ COMMON_RIVAL..=0.0)) => (rival - RIVAL_MARGIN).min(PICKED_ALONE),
            _ => PICKED_ALONE,
        }
    }

    /// Whether it could be part of a name or a term, and not the grammar around one.
    fn is_fragment(&self) -> bool {
        let common = if self.syllables.len() == 1 { COMMON_CHARACTER } else { COMMON_WORD };
        self.chosen || self.model_score.is_none_or(|score| score < common)
    }

    fn joined(words: &[Self]) -> Option<Self> {
        let syllables: Vec<_> = words.iter().flat_map(|word| &word.syllables).copied().collect();
        (words.len() > 1 && syllables.len() <= MAX_PHRASE_CHARS).then(|| Self {
            text: words.iter().map(|word| word.text.as_str()).collect(),
            syllables,
            chosen: words.iter().any(|word| word.chosen),
            shown: words.iter().map(|word| word.shown.as_str()).collect(),
            has_chosen_form: words.iter().any(|word| word.has_chosen_form),
            piece: words[0].piece,
            ..Self::default()
        })
    }
}

impl Snapshot {
    /// Whether `word` has been committed with this reading.
    #[doc(hidden)]
    pub fn has_learned(&self, word: &LessonWord) -> bool {
        self.get(&word.key()).is_some()
    }
}

impl Lesson {
    pub(super) fn teach(&self, editor: &mut Editor) {
        self.symbols.iter().for_each(|symbol| symbol.teach(editor));
        if !self.words.iter().all(LessonWord::is_valid) {
            return;
        }
        let start = LessonWord::default();
        if let [word] = &self.words[..]
            && word.is_new_english(editor)
        {
            // Letters that are typed once may be a code. They count from their second use.
            if !editor.sight(&word.key()) {
                return;
            }
            count(editor, &start, word, true);
        }
        let before = self.previous.as_ref().filter(|word| word.is_valid()).unwrap_or(&start);
        let units = self.units(editor);
        // `count` does this for a homophone, but initials stand for other readings too.
        let is_homophone = |word: &LessonWord| {
            word.syllables.iter().eq(self.words.iter().flat_map(|it| &it.syllables))
        };
        self.passed_over
            .iter()
            .filter(|word| !is_homophone(word))
            .for_each(|word| weaken(editor, word.key()));
        self.count_corrections(editor, &units);
        let mut previous = before;
        for word in &units {
            count(editor, previous, word, units.len() == 1);
            previous = word;
        }
        let was_assembled =
            self.words.iter().any(|word| word.chosen || word.piece != self.words[0].piece);
        if let Some(whole) = LessonWord::joined(&units).filter(|_| was_assembled) {
            let whole = LessonWord { chosen: true, ..whole };
            for _ in 0..uses_to_count(editor, &whole, &units) {
                count(editor, before, &whole, true);
            }
        }
    }

    /// Counts each run of corrected words by itself too, since the phrase around it may have taken
    /// in a character that is no part of the name.
    fn count_corrections(&self, editor: &mut Editor, units: &[LessonWord]) {
        let runs = self.words.split(|word| !word.chosen).filter(|run| run.len() < self.words.len());
        for run in runs.filter_map(LessonWord::joined) {
            if units.iter().all(|unit| unit.text != run.text) {
                count(editor, &LessonWord::default(), &run, false);
            }
        }
    }

    /// The words, with those that make a phrase joined.
    fn units(&self, editor: &Editor) -> Vec<LessonWord> {
        let mut units = Vec::new();
        let mut start = 0;
        while start < self.words.len() {
            let joined =
                |span: Range<usize>| Some((span.end, LessonWord::joined(&self.words[span])?));
            let ends = start + 2..=self.words.len().min(start + MAX_PHRASE_CHARS);
            let mut spans = ends.rev().filter_map(|end| joined(start..end));
            let known = spans.find(|(_, phrase)| editor.snapshot.has_learned(phrase));
            let fragments =
                self.words[start..].iter().take_while(|word| word.is_fragment()).count();
            let new = joined(start..start + fragments).filter(|(_, phrase)| phrase.chosen);
            let longer = [known, new].into_iter().flatten().max_by_key(|(end, _)| *end);
            let (end, unit) = longer.unwrap_or_else(|| (start + 1, self.words[start].clone()));
            units.push(unit);
            start = end;
        }
        units
    }
}

fn pair(previous: &str, text: &str) -> Key {
    Key::Pair { text: text.into(), previous: previous.into() }
}

/// A name or a term counts at once. What may be a message counts when it is put together a second
/// time, and then for both. Its pairs must be known too, as a sighting alone may be false.
fn uses_to_count(editor: &mut Editor, whole: &LessonWord, units: &[LessonWord]) -> usize {
    if units.len() <= 2 || whole.syllables.len() <= MAX_NAME_CHARS {
        return 1;
    }
    let was_sighted = editor.sight(&whole.key());
    let mut pairs =
        units.windows(2).map(|two| editor.snapshot.get(&pair(&two[0].text, &two[1].text)));
    if was_sighted && pairs.all(|usage| usage.is_some_and(Usage::is_repeated)) { 2 } else { 0 }
}

/// Counts one use of `word` after `before`. It `is_alone` if it was the whole input.
fn count(editor: &mut Editor, before: &LessonWord, word: &LessonWord, is_alone: bool) {
    let previous = before.text.as_str();
    let hidden = Key::Hidden { text: word.text.as_str().into() };
    if editor.snapshot.get(&hidden).is_some() {
        if !word.chosen {
            return;
        }
        editor.set(hidden, None);
    }
    if word.chosen {
        let rivals: Vec<_> = editor.snapshot.learned.homophones(&word.syllables).cloned().collect();
        for rival in rivals.into_iter().filter(|rival| rival.key.text() != word.text) {
            weaken(editor, pair(previous, rival.key.text()));
            if is_alone && !previous.is_empty() {
                weaken(editor, pair("", rival.key.text()));
            }
            weaken(editor, rival.key);
        }
    }
    // The form of a lone character says nothing about it in a sentence, nor the other way round.
    if word.has_chosen_form && (is_alone || word.syllables.len() > 1) {
        keep_form(editor, word);
    }
    let base = word.base();
    let usage = strengthen(editor, word.key(), word.chosen, base);
    if !previous.is_empty() {
        count_pair(editor, before, word);
    }
    if is_alone && usage.picks > 0.0 {
        strengthen(editor, pair("", &word.text), word.chosen, Some(word.first_alone_score()));
    }
}

fn keep_form(editor: &mut Editor, word: &LessonWord) {
    let Some(key) = Key::from_parts(Kind::Form, &word.text, &word.shown) else { return };
    let known = editor.snapshot.forms.of(WordKey::of(word.text.chars()));
    for other in
        Vec::from_iter(known.map(|record| record.key.clone()).filter(|other| *other != key))
    {
        editor.set(other, None);
    }
    strengthen(editor, key, true, None);
}

/// A pair is kept from its second use, which the sightings recognise in a later process. A
/// correction is kept at once, unless it would be a link in a chain of them.
fn count_pair(editor: &mut Editor, before: &LessonWord, word: &LessonWord) {
    let key = pair(&before.text, &word.text);
    let mut is_pick = word.chosen;
    if editor.snapshot.get(&key).is_none() {
        if editor.sight(&key) && [before, word].iter().all(|it| may_be_repeated(editor, it)) {
            // The first use, which is not known to have been a pick.
            strengthen(editor, key.clone(), false, before.base());
        } else {
            is_pick = is_pick && !would_chain(editor, &before.text, &word.text);
        }
    }
    strengthen(editor, key, is_pick, before.base());
}

/// A sighting that involves a word typed only once is false.
fn may_be_repeated(editor: &Editor, word: &LessonWord) -> bool {
    editor.snapshot.get(&word.key()).is_none_or(Usage::is_repeated)
}

/// Whether a pair would join another that was picked once, at about this time.
fn would_chain(editor: &Editor, previous: &str, word: &str) -> bool {
    let era = editor.snapshot.era();
    editor.snapshot.pairs.iter().any(|Record { key, usage }| {
        are_adjacent(era, usage.era)
            && usage.picks > 0.0
            && !usage.is_repeated()
            && key.neighbours().is_some_and(|(first, second)| second == previous || first == word)
    })
}

fn strengthen(editor: &mut Editor, key: Key, chosen: bool, base: Option<f32>) -> Usage {
    let old = editor.snapshot.get(&key).unwrap_or_default().at(editor.snapshot.era());
    let picks = old.picks + f32::from(chosen);
    let usage = Usage { uses: old.uses + 1.0, picks, base, era: old.era };
    editor.set(key, Some(usage));
    usage
}

/// Being passed over once leaves a habit ahead; twice ends it, however long it was.
fn weaken(editor: &mut Editor, key: Key) {
    let Some(stored) = editor.snapshot.get(&key) else { return };
    let old = stored.at(editor.snapshot.era());
    let shrink = |count: f32| (0.8 * count).min(count.ln_1p() * 1.5).min(4.0);
    let new = Usage { uses: shrink(old.uses), picks: 0.5 * shrink(old.picks), ..old };
    // A pair's uses must go on telling whether it was typed once.
    let usage = match key.neighbours() {
        Some(_) if !stored.is_repeated() => Usage { picks: 0.5 * shrink(stored.picks), ..stored },
        Some(_) if !new.is_repeated() => new.backdated(),
        _ => new,
    };
    editor.set(key, Some(usage));
}

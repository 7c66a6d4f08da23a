//! The list for an input with narrowings. The search has seen separators in their place, and would
//! drop a rare character, so the characters that fit are put into its best conversion.

use super::beginnings::Beginnings;
use super::candidate::Origin;
use super::in_script::InScript;
use super::narrowing::{Fit, homophones_with};
use super::sentences::Sentences;
use super::{Candidate, CandidateKind, Filter, PAGE, Query, Source, past_separators};
use crate::decoder::Glyph;
use crate::sort;
use crate::spelling::Syllable;
use std::ops::Range;

/// How many candidates of one kind come together, before another kind has its turn.
const LEADING: usize = 3;

/// A character of a conversion. Its keys are offsets in the lattice's.
#[derive(Clone)]
struct Character {
    glyph: Glyph,
    shown: char,
    /// The number of its word.
    word: usize,
}

/// A candidate in the making.
enum Draft {
    /// For all the keys.
    Whole(Vec<Character>),
    /// The first character alone, and the narrowing that found it if that is further on.
    First(Vec<Character>, Option<Range<usize>>),
}

#[derive(Default)]
pub(super) struct Narrowed {
    has_started: bool,
    sentences: Sentences,
    best: Candidate,
    /// The next is last.
    drafts: Vec<Draft>,
    beginnings: Beginnings,
    /// Words for the beginning must end within so many keys, before any narrowed syllable.
    free_keys: usize,
}

impl Narrowed {
    /// The best conversion's characters.
    fn convert(&mut self, query: &mut Query) -> Vec<Character> {
        self.sentences.restart();
        self.beginnings.restart();
        if !self.sentences.propose(query, &[], &mut self.best) {
            self.best.set_keys(query, 0.0);
        }
        InScript.pass(query, &mut self.best);
        let shown = self.best.text.to_string();
        let words = &self.best.details(query.scorer.lexicon(), query.search.lattice()).words;
        let glyphs =
            words.iter().enumerate().flat_map(|(at, word)| word.iter().zip(std::iter::repeat(at)));
        let characters = glyphs.zip(shown.chars()).map(|((glyph, word), shown)| {
            let keys = glyph.keys.start - query.offset..glyph.keys.end - query.offset;
            Character { glyph: Glyph { keys, ..glyph.clone() }, shown, word }
        });
        // Before a key that is left as typed, the search takes separators for text.
        let is_text = |it: &Character| {
            !query.narrowings.iter().any(|keys| keys.contains(&it.glyph.keys.start))
        };
        characters.filter(is_text).collect()
    }

    fn start(&mut self, query: &mut Query) {
        let mut characters = self.convert(query);
        (self.drafts, self.free_keys) = (Vec::new(), query.typed.len());
        let Some(targets) = targets(query, &characters) else {
            self.free_keys = 0;
            return self.drafts.push(Draft::Whole(as_typed(query)));
        };
        let (mut wholes, mut fixed) = (Vec::new(), Vec::new());
        for (at, names) in &targets {
            wholes = alternatives(query, &characters, *at, names, &fixed);
            if let Some(best) = wholes.first() {
                characters.clone_from(best);
                fixed.push(*at);
                self.free_keys = self.free_keys.min(characters[*at].glyph.keys.start);
            }
        }
        // The first character is offered alone too, by its own narrowing or else by one at the end of
        // the input, which a user who picks a name character by character means for the next one.
        let own = targets.first().filter(|target| target.0 == 0).map(|target| target.1.clone());
        let last = query.narrowings.last().filter(|it| it.len() > 1 && it.end == query.typed.len());
        let spent = last.filter(|_| own.is_none());
        let names = own.or_else(|| spent.map(|keys| vec![&query.typed[keys.start + 1..keys.end]]));
        let mut firsts = Vec::new();
        if let Some(names) = names.filter(|_| characters.len() > 1) {
            if wholes.is_empty() {
                wholes.extend(
                    alternatives(query, &characters, 0, &names, &fixed).into_iter().take(1),
                );
            }
            let found = alternatives(query, &characters[..1], 0, &names, &[]).into_iter();
            firsts.extend(found.map(|it| Draft::First(it, spent.cloned())));
        }
        wholes.extend(wholes.is_empty().then_some(characters));
        let (mut wholes, mut firsts) = (wholes.into_iter().map(Draft::Whole), firsts.into_iter());
        let is_picking = query.offset > 0 || spent.is_none();
        self.drafts.extend(wholes.by_ref().take(if is_picking { 1 } else { LEADING }));
        self.drafts.extend(firsts.by_ref().take(LEADING));
        self.drafts.extend(wholes.by_ref().take(LEADING));
        self.drafts.extend(firsts.chain(wholes));
        self.drafts.reverse();
    }

    fn next_draft(&mut self, query: &Query, draft: &mut Candidate) -> bool {
        let Some(next) = self.drafts.pop() else { return false };
        let (Draft::Whole(characters) | Draft::First(characters, _)) = &next;
        let (text, keys) = (
            String::from_iter(characters.iter().map(|it| it.shown)),
            query.search.lattice().keys(),
        );
        let read = match (&next, characters.last()) {
            (Draft::First(..), Some(only)) => only.glyph.keys.end,
            _ => keys.len(),
        };
        draft.set_text(query, CandidateKind::Composed, &text, past_separators(keys, read));
        let words = characters.chunk_by(|a, b| a.word == b.word);
        draft.set_words(words.map(|it| it.iter().map(|it| it.glyph.clone()).collect()).collect());
        match next {
            // The preedit splits the keys as the first candidate's path does.
            Draft::Whole(_) => draft.arcs.clone_from(&self.best.arcs),
            Draft::First(_, Some(keys)) => {
                draft.origin = Origin::Narrowing(query.offset + keys.start..query.offset + keys.end)
            }
            Draft::First(_, None) => {}
        }
        true
    }

    fn next_beginning(&mut self, query: &mut Query, draft: &mut Candidate) -> bool {
        let best = std::slice::from_ref(&self.best);
        while self.free_keys > 0 && self.beginnings.propose(query, best, draft) {
            if draft.keys().len() <= self.free_keys {
                return true;
            }
        }
        false
    }
}

/// The index of a narrowed character, and its components' names.
type Target<'a> = (usize, Vec<&'a [u8]>);

/// `None` if a narrowing follows no syllable.
fn targets<'a>(query: &Query<'a>, characters: &[Character]) -> Option<Vec<Target<'a>>> {
    let mut targets: Vec<Target> = Vec::new();
    for keys in query.narrowings {
        let at = characters.iter().rposition(|it| it.glyph.keys.end <= keys.start)?;
        characters[at].glyph.syllable.filter(|syllable| !syllable.is_letter())?;
        let name = &query.typed[keys.start + 1..keys.end];
        match targets.last_mut() {
            _ if name.is_empty() => {}
            Some((last, names)) if *last == at => names.push(name),
            _ => targets.push((at, vec![name])),
        }
    }
    Some(targets)
}

fn as_typed(query: &Query) -> Vec<Character> {
    let keys = query.typed.iter().map(|&key| char::from(key)).enumerate();
    keys.map(|(at, key)| Character { glyph: Glyph::unread(key, at..at + 1), shown: key, word: at })
        .collect()
}

/// `characters` with each character at `at` that has the components, best first: as they are, then
/// with another word of the same reading, then with only that character changed.
fn alternatives(
    query: &Query,
    characters: &[Character],
    at: usize,
    names: &[&[u8]],
    fixed: &[usize],
) -> Vec<Vec<Character>> {
    let (lexicon, Glyph { keys, syllable, character, .. }) =
        (query.scorer.lexicon(), &characters[at].glyph);
    let Some((table, read)) = query.components().zip(*syllable) else { return Vec::new() };
    let spelled = (&query.typed[keys.clone()], read);
    let found = homophones_with((table, lexicon, query.scorer.speller), spelled, names);
    let good = found.first().map(|best| best.2.max(Fit::Nested));
    let fits = |character| found.iter().any(|it| it.0 == character && Some(it.2) <= good);
    let replaced = |start: usize, text: &str, reading: &[Syllable]| {
        let (mut characters, shown) = (characters.to_vec(), query.options.script.show(text));
        let new = text.chars().zip(shown.chars()).zip(reading);
        for (place, ((character, shown), &syllable)) in characters[start..].iter_mut().zip(new) {
            (place.glyph.character, place.glyph.syllable) = (character, Some(syllable));
            place.shown = shown;
        }
        characters
    };

    let mut all = Vec::from_iter(fits(*character).then(|| characters.to_vec()));
    let word = characters.partition_point(|it| it.word < characters[at].word)
        ..characters.partition_point(|it| it.word <= characters[at].word);
    let reading = Vec::from_iter(characters[word.clone()].iter().map_while(|it| it.glyph.syllable));
    if word.len() > 1 && reading.len() == word.len() && !fixed.iter().any(|it| word.contains(it)) {
        let (trie, node) = (lexicon.trie(), lexicon.trie().find(reading.iter().copied()));
        let entries = node.into_iter().flat_map(|node| trie.words(node..node + 1));
        let texts = entries.map(|entry| String::from_iter(lexicon.text(entry)));
        let texts = texts.filter(|text| text.chars().nth(at - word.start).is_some_and(fits));
        all.extend(texts.take(LEADING).map(|text| replaced(word.start, &text, &reading)));
    }
    let changed = found.iter().map(|it| (it.2, replaced(at, &it.0.to_string(), &[it.1])));
    let mut changed = Vec::from_iter(changed.map(|(fit, it)| (fit, name_score(query, &it), it)));
    sort::by(&mut changed, |a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    all.extend(changed.into_iter().map(|it| it.2));
    all
}

/// How likely `characters` are as a person's name, in log10 units. Names are what people narrow
/// most, and their characters are not those that are common elsewhere: 陈煜, not 陈域.
fn name_score(query: &Query, characters: &[Character]) -> f32 {
    let text = String::from_iter(characters.iter().map(|it| it.glyph.character));
    let reading = Vec::from_iter(characters.iter().filter_map(|it| it.glyph.syllable));
    let names = query.scorer.parts.tables.names.as_ref();
    names.and_then(|names| names.score(&text, &reading)).unwrap_or(f32::NEG_INFINITY)
}

impl Source for Narrowed {
    fn restart(&mut self) {
        self.has_started = false;
    }

    fn propose(&mut self, query: &mut Query, listed: &[Candidate], draft: &mut Candidate) -> bool {
        if !std::mem::replace(&mut self.has_started, true) {
            self.start(query);
        }
        // The characters before a narrowed one may need picking too, so their words take turns.
        let is_words_turn = listed.len() + 1 >= PAGE && listed.len().is_multiple_of(2);
        (is_words_turn && self.next_beginning(query, draft))
            || self.next_draft(query, draft)
            || self.next_beginning(query, draft)
    }
}

//! English beside the conversions: usual capitals, the word that the keys spell, and completions.

use super::{Candidate, CandidateKind, END_OF_FIRST_PAGE, PAGE, Query, Source, UNSCORED_PENALTY};
use crate::decoder::{Letters, PathScorer, Ranked, Trie};
use crate::lexicon::Capitals;
use crate::sort;
use crate::spelling::Syllable;
use std::collections::BinaryHeap;

const END_OF_SECOND_PAGE: usize = END_OF_FIRST_PAGE + PAGE;
/// From this many letters, and this log10 frequency, keys are as likely a word as an abbreviation
/// or a syllable.
const LONG_WORD: usize = 4;
const COMMON_WORD: f32 = -4.0;
/// Words of two letters that are rarer than this are not offered.
const COMMON_PAIR: f32 = -3.6;

const COMPLETIONS: usize = 2;
/// The most places in the tries that are opened in search of completions.
const MAX_COMPLETION_STEPS: usize = 64;

#[derive(Default)]
pub(super) struct English {
    has_started: bool,
    /// Texts for all the keys, each with the first place that it may take. The next is last.
    waiting: Vec<(usize, String)>,
    /// How many of the listed candidates have been looked at for capitals.
    recased: usize,
    /// That of the last candidate listed.
    score: f32,
}

impl Source for English {
    fn restart(&mut self) {
        (self.has_started, self.recased) = (false, 0);
        self.waiting.clear();
    }

    fn propose(&mut self, query: &mut Query, listed: &[Candidate], draft: &mut Candidate) -> bool {
        let Some(last) = listed.last().filter(|_| query.scorer.reads_english) else { return false };
        while let Some(original) = listed.get(self.recased) {
            self.recased += 1;
            if let Some(text) = with_usual_capitals(query, original) {
                draft.arcs.clone_from(&original.arcs);
                draft.set_sentence(query, original.score());
                (draft.text, draft.kind) = (text.into(), CandidateKind::English);
                return true;
            }
        }
        if !std::mem::replace(&mut self.has_started, true) {
            self.start(query, &listed[0]);
        }
        self.score = last.score();
        self.waiting.last().is_some_and(|next| next.0 <= listed.len())
            && self.propose_last(query, draft)
    }

    fn propose_last(&mut self, query: &mut Query, draft: &mut Candidate) -> bool {
        let Some((_, text)) = self.waiting.pop() else { return false };
        draft.set_keys(query, self.score - UNSCORED_PENALTY);
        (draft.text, draft.kind) = (text.into(), CandidateKind::English);
        true
    }
}

impl English {
    fn start(&mut self, query: &Query, best: &Candidate) {
        let (scorer, lattice) = (&query.scorer, query.search.lattice());
        let (keys, is_pinyin) = (lattice.keys(), lattice.is_exact_pinyin());
        for letters in lattice.whole_letters().filter(|_| keys.len() > 1) {
            if let Some(source) = scorer.other_trie(letters.trie) {
                source.words(letters.node, &mut |text, _| {
                    self.waiting.push((if is_pinyin { END_OF_FIRST_PAGE } else { 0 }, text.into()));
                    true
                });
            } else if let Some(word) = scorer.english().and_then(|table| table.word(letters.node))
                && let Some(place) = place_of_word(keys.len(), word.frequency, is_pinyin)
            {
                for capitals in [Capitals::of(keys), word.capitals] {
                    self.waiting.push((place, capitals.apply(keys).collect()));
                }
            }
        }
        // One Chinese word that is still being typed needs no English ending.
        let mut steps = best.steps();
        let is_one_word = steps.next().is_some_and(|step| {
            !(lattice.is_literal(step) || lattice.corrects_typo(step)) && steps.next().is_none()
        });
        if keys.len() >= LONG_WORD && !is_pinyin && !is_one_word {
            let found = completions(scorer, keys, lattice.whole_letters());
            self.waiting.extend([0, END_OF_FIRST_PAGE].into_iter().zip(found));
        }
        sort::by_key(&mut self.waiting, |waiting| waiting.0);
        self.waiting.reverse();
    }
}

/// Where a word that the search did not favour is offered all the same.
fn place_of_word(length: usize, frequency: f32, is_pinyin: bool) -> Option<usize> {
    let (is_long, is_common) = (length >= LONG_WORD, frequency >= COMMON_WORD);
    match is_pinyin {
        _ if length == 2 => (frequency >= COMMON_PAIR).then_some(END_OF_SECOND_PAGE),
        true if is_long && is_common => Some(END_OF_FIRST_PAGE),
        false if is_long => Some(0),
        false if is_common => Some(END_OF_FIRST_PAGE),
        _ => (is_long || is_common || !is_pinyin).then_some(END_OF_SECOND_PAGE),
    }
}

/// The text of a conversion with each English word in its usual capitals, if that changes it.
fn with_usual_capitals(query: &Query, original: &Candidate) -> Option<String> {
    let lattice = query.search.lattice();
    let usual = |step| lattice.usual_capitals(step).filter(|&usual| usual != Capitals::NONE);
    if original.kind != CandidateKind::Sentence || original.steps().all(|it| usual(it).is_none()) {
        return None;
    }
    let (mut shown, mut text) = (original.text.chars(), String::new());
    for step in original.steps() {
        let length = lattice.text(query.scorer.lexicon(), step).count();
        let word = String::from_iter(shown.by_ref().take(length));
        let letters = word.trim_start_matches([' ', '\'']);
        text += &word[..word.len() - letters.len()];
        match usual(step) {
            Some(usual) => text.extend(usual.apply(letters.as_bytes())),
            None => text += letters,
        }
    }
    Some(text + shown.as_str())
}

/// The likeliest longer words that begin with `keys`.
fn completions(
    scorer: &PathScorer,
    keys: &[u8],
    beginnings: impl Iterator<Item = Letters>,
) -> Vec<String> {
    enum Item {
        Node(Letters, Vec<u8>),
        Word(String),
    }
    let begin = |letters| Ranked(0.0, Item::Node(letters, keys.to_vec()));
    let (mut queue, mut found) = (BinaryHeap::from_iter(beginnings.map(begin)), Vec::new());
    for _ in 0..MAX_COMPLETION_STEPS {
        let (letters, typed) = match queue.pop().filter(|_| found.len() < COMPLETIONS) {
            Some(Ranked(_, Item::Node(letters, typed))) => (letters, typed),
            Some(Ranked(_, Item::Word(word))) => {
                found.push(word);
                continue;
            }
            None => break,
        };
        // The model's frequencies are among English words, and the user's among all.
        let shift =
            if letters.trie == Trie::Model { crate::lexicon::English::FREQUENCY } else { 0.0 };
        let mut add_child = |letter: Syllable, node, best| {
            let typed = [&typed, letter.as_str().as_bytes()].concat();
            queue.push(Ranked(best + shift, Item::Node(Letters { node, ..letters }, typed)));
        };
        let mut words = Vec::new();
        if let Some(source) = scorer.other_trie(letters.trie) {
            source.children(letters.node, crate::spelling::SyllableRange::LETTERS, &mut add_child);
            source.words(letters.node, &mut |text, score| {
                words.push((score, text.to_owned()));
                true
            });
        } else if let Some(table) = scorer.english() {
            table.children(letters.node, &mut add_child);
            words.extend(table.word(letters.node).map(|word| {
                let is_typed_small = Capitals::of(keys) == Capitals::NONE;
                let capitals = if is_typed_small { word.capitals } else { Capitals::of(keys) };
                (word.frequency, capitals.apply(&typed).collect())
            }));
        }
        let longer = words.into_iter().filter(|_| typed.len() > keys.len());
        queue.extend(longer.map(|(score, text)| Ranked(score + shift, Item::Word(text))));
    }
    found
}

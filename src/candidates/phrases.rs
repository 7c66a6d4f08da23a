//! The user's custom phrases, and the candidate that is pinned for the keys.

use super::dynamic_phrases::fill;
use super::{Candidate, CandidateKind, Candidates, Origin, Query, Source, dates};
use crate::learning::{Phrase, PhraseKind, PhraseTable};
use crate::sort;
use crate::spelling::Layout;

/// How far down the usual list a pinned text is looked for. No syllable has more characters.
const PIN_SEARCH_DEPTH: usize = 1000;

/// Where to look for the phrases of the input.
#[derive(Clone, Copy)]
pub(crate) struct PhraseLookup<'a> {
    pub table: &'a PhraseTable,
    /// The keys being converted, as they were typed.
    pub keys: &'a str,
    pub layout: Option<&'a Layout>,
}

impl<'a> PhraseLookup<'a> {
    /// The code under which a candidate for the first `count` keys is pinned.
    pub fn pin_code(&self, count: usize) -> &'a str {
        self.keys[..count].trim_end_matches('\'')
    }

    /// The phrases for all the keys, in the order of the list.
    pub fn phrases(&self) -> Vec<Phrase> {
        let code = self.pin_code(self.keys.len());
        let mut found = self.table.with_code(code);
        match self.layout {
            Some(Layout::Keypad) => found.extend(self.table.on_keypad(code)),
            // The space that would select is a tone there.
            Some(Layout::Zhuyin) if code.ends_with(' ') => {
                let without_tone = self.table.with_code(code.trim_end());
                found.extend(without_tone.into_iter().filter(|it| it.kind != PhraseKind::Pin));
            }
            _ => {}
        }
        found
    }
}

impl Candidate {
    /// Whether it is a phrase that is no reading of the keys. Those at the head of the list are
    /// passed over by whatever needs the best conversion.
    pub(crate) fn is_bare_phrase(&self) -> bool {
        self.kind == CandidateKind::Phrase && self.steps().next().is_none()
    }
}

#[derive(Default)]
pub(super) struct Phrases {
    /// Those yet to be proposed, last first. `None` until they are looked up.
    waiting: Option<Vec<Phrase>>,
    /// The list as it would be without phrases, made only when one of them is first.
    usual: Option<Box<Candidates>>,
}

impl Phrases {
    /// The next phrase, if its place is no later than `place`.
    fn next(&mut self, place: usize) -> Option<Phrase> {
        self.waiting.as_mut()?.pop_if(|phrase| phrase.place as usize <= place)
    }

    /// Takes the first of the usual candidates, up to `depth`, that `is_wanted`.
    fn take_usual(
        &mut self,
        query: &mut Query,
        depth: usize,
        is_wanted: impl Fn(&Candidate) -> bool,
    ) -> Option<Candidate> {
        let (usual, lookup) = (self.usual.get_or_insert_default(), query.phrases.take());
        usual.restart();
        let mut found = None;
        for index in 0..depth {
            usual.extend_to(query, index + 1);
            let Some(candidate) = usual.listed_mut().get_mut(index) else { break };
            if is_wanted(candidate) {
                found = Some(std::mem::take(candidate));
                break;
            }
        }
        query.phrases = lookup;
        found
    }

    fn look_up(&mut self, query: &mut Query, lookup: PhraseLookup) -> Vec<Phrase> {
        let mut phrases = lookup.phrases();
        // Digits stand for many codes, so those that are sound pinyin keep their first candidate.
        let is_guess = |phrase: &Phrase| !lookup.keys.starts_with(&phrase.code);
        if phrases.iter().any(|it| it.place == 1 && is_guess(it)) && self.is_whole_pinyin(query) {
            phrases.iter_mut().filter(|it| is_guess(it)).for_each(|it| it.place = it.place.max(2));
        }
        sort::by_key(&mut phrases, |phrase| phrase.place);
        phrases.reverse();
        phrases
    }

    /// Whether the best conversion has every syllable spelled in full.
    fn is_whole_pinyin(&mut self, query: &mut Query) -> bool {
        self.take_usual(query, 1, |_| true).is_some_and(|mut best| {
            let details = best.details(query.scorer.lexicon(), query.search.lattice());
            details.words.iter().flatten().all(|glyph| {
                let syllable = glyph.syllable.filter(|it| !it.is_letter());
                syllable.is_some_and(|it| it.as_str().len() <= glyph.keys.len())
            })
        })
    }

    /// The conversion that has the text of a phrase in the first place. With its reading, it is
    /// shown and learned like any other.
    fn conversion(&mut self, query: &mut Query, phrase: &Phrase) -> Option<Candidate> {
        let depth = if phrase.kind == PhraseKind::Pin { PIN_SEARCH_DEPTH } else { 1 };
        let keys = query.search.lattice().keys().len();
        // A character takes a key at least.
        if phrase.text.chars().nth(keys).is_some() {
            return None;
        }
        self.take_usual(query, depth, |it| *it.text == phrase.text && it.keys().len() == keys)
            .filter(|it| it.origin == Origin::Lattice)
    }
}

impl Source for Phrases {
    fn restart(&mut self) {
        self.waiting = None;
    }

    fn counts_phrases(&self) -> bool {
        true
    }

    fn propose(&mut self, query: &mut Query, listed: &[Candidate], draft: &mut Candidate) -> bool {
        let Some(lookup) = query.phrases else { return false };
        if self.waiting.is_none() {
            self.waiting = Some(self.look_up(query, lookup));
        }
        while let Some(phrase) = self.next(listed.len() + 1) {
            if listed.iter().all(Candidate::is_bare_phrase)
                && let Some(conversion) = self.conversion(query, &phrase)
            {
                *draft = conversion;
                draft.kind = CandidateKind::Phrase;
                return true;
            } else if write(query, phrase, draft) {
                return true;
            }
        }
        false
    }

    fn propose_last(&mut self, query: &mut Query, draft: &mut Candidate) -> bool {
        std::iter::from_fn(|| self.next(usize::MAX)).any(|phrase| write(query, phrase, draft))
    }
}

/// Makes `draft` the phrase, unless it needs a clock and there is none.
fn write(query: &Query, phrase: Phrase, draft: &mut Candidate) -> bool {
    let text = match phrase.kind {
        PhraseKind::Dynamic => dates::now(query).map(|now| fill(&phrase.text, &now)),
        _ => Some(phrase.text),
    };
    text.map(|text| draft.set_text(query, CandidateKind::Phrase, &text, query.typed.len()))
        .is_some()
}

//! Emoji and symbols, after the word that names them.

use super::best_path::ExactReading;
use super::candidate::Origin;
use super::{Candidate, CandidateKind, PAGE, Query, Source};
use crate::decoder::is_separator;
use crate::lexicon::{Naming, Personal, Symbols as Table, WordKey};

/// No word that names a symbol takes more keys.
const MAX_KEYS: usize = 30;
/// The most symbols on the first page, and on a later one, where they take the last places.
const ON_FIRST_PAGE: usize = 2;
const ON_LATER_PAGE: usize = 4;
/// The same for the second page and later ones, after one syllable or an abbreviation.
const ON_CROWDED_PAGES: [usize; 2] = [3, 1];
/// A symbol waits for its word until this place. After one syllable or an abbreviation, where it
/// would displace commoner words, it then takes only a page's last place.
const LAST_WAIT: usize = 2 * PAGE - 3;
/// Homophones within this of the commonest, in log10 units, go before any symbol.
const RIVAL_MARGIN: f32 = 2.0;
/// The score of the pair of a word and its symbol after three picks in a row, or a little less.
const HABIT: f32 = -1.3;

/// A symbol that the input could mean.
#[derive(Clone, Copy)]
struct Offer {
    word: WordKey,
    /// Its place among the word's symbols.
    index: usize,
    /// Whether the word is its name, and not only a keyword.
    is_named: bool,
    /// The score of the user's picks, if there were any.
    picked: Option<f32>,
    is_word_listed: bool,
}

impl Offer {
    /// Words take turns: each one's best symbol goes before any second best.
    fn rank(&self) -> usize {
        2 * self.index + usize::from(!self.is_word_listed) + 3 * usize::from(!self.is_named)
    }

    fn compare(&self, other: &Self) -> std::cmp::Ordering {
        let picked = |offer: &Self| offer.picked.unwrap_or(f32::NEG_INFINITY);
        picked(other).total_cmp(&picked(self)).then(self.rank().cmp(&other.rank()))
    }

    fn write(&self, query: &Query, draft: &mut Candidate) -> bool {
        let naming = table(query).and_then(|table| table.of_word(self.word));
        let found = naming.and_then(|it| Some((it.word, it.symbols().nth(self.index)?.0)));
        let Some((word, symbol)) = found else { return false };
        draft.set_text(query, CandidateKind::Symbol, symbol, query.typed.len());
        draft.origin = Origin::Word(self.word);
        if !self.is_word_listed && !word.is_ascii() {
            draft.comment = query.options.script.show(word).into();
        }
        true
    }
}

fn table<'a>(query: &Query<'a>) -> Option<&'a Table> {
    let is_wanted = query.options.emoji && query.typed.len() <= MAX_KEYS;
    query.scorer.parts.tables.symbols.as_ref().filter(|_| is_wanted)
}

/// The symbols of the words that were found so far.
#[derive(Default)]
struct Offers {
    reading: ExactReading,
    words: Vec<WordKey>,
    waiting: Vec<Offer>,
}

impl Offers {
    fn start(&mut self, query: &Query) {
        self.words.clear();
        self.waiting.clear();
        self.reading.read(query);
    }

    /// Adds the words that the keys spell in full.
    fn add_spelled(&mut self, query: &Query, table: &Table) {
        let letters = self.reading.syllables.iter().flat_map(|it| it.as_str().chars());
        let read = self.reading.word().map(|_| WordKey::of(letters));
        // The search may have split the keys otherwise, or they may be a word in letters.
        let keys = query.typed.iter().filter(|&&key| !is_separator(key)).map(|&key| key.into());
        let typed = query.scorer.speller.rules().layout.is_none().then(|| WordKey::of(keys));
        let pinyin = read.into_iter().chain(typed.filter(|&typed| Some(typed) != read));
        let best = self.reading.word().and_then(|word| table.of_word(word));
        for naming in best.into_iter().chain(pinyin.flat_map(|pinyin| table.of_pinyin(pinyin))) {
            self.add(naming, query.scorer.personal);
        }
    }

    fn add(&mut self, naming: Naming, personal: Option<&dyn Personal>) {
        let word = WordKey::of(naming.word.chars());
        if self.words.contains(&word) {
            return;
        }
        self.words.push(word);
        self.waiting.extend(naming.symbols().enumerate().map(|(index, (symbol, is_named))| {
            let picked = personal.and_then(|it| it.pair(word, WordKey::of(symbol.chars())));
            Offer { word, index, is_named, picked, is_word_listed: false }
        }));
    }

    /// Takes the best of the offers that are allowed.
    fn take(&mut self, is_allowed: impl Fn(&Offer) -> bool) -> Option<Offer> {
        let allowed = self.waiting.iter().enumerate().filter(|(_, offer)| is_allowed(offer));
        let (at, _) = allowed.min_by(|a, b| a.1.compare(b.1))?;
        Some(self.waiting.remove(at))
    }
}

/// The symbol that the user keeps picking for these keys, in first place.
#[derive(Default)]
pub(super) struct HabitualSymbol {
    was_asked: bool,
    offers: Offers,
}

impl Source for HabitualSymbol {
    fn restart(&mut self) {
        self.was_asked = false;
    }

    fn propose(&mut self, query: &mut Query, listed: &[Candidate], draft: &mut Candidate) -> bool {
        let is_first = !std::mem::replace(&mut self.was_asked, true) && listed.is_empty();
        let table = table(query).filter(|_| is_first && query.scorer.personal.is_some());
        let Some(table) = table else { return false };
        self.offers.start(query);
        self.offers.add_spelled(query, table);
        let habit = self.offers.take(|offer| offer.picked.is_some_and(|score| score >= HABIT));
        let has_habit = habit.is_some_and(|offer| offer.write(query, draft));
        if has_habit {
            // The preedit and other sources split the keys as the first candidate does.
            draft.arcs.clone_from(&self.offers.reading.arcs);
        }
        has_habit
    }
}

/// All the other symbols.
#[derive(Default)]
pub(super) struct Symbols {
    offers: Offers,
    /// How many places words need before any symbol; `None` until the source has started.
    rivals: Option<usize>,
    /// How many candidates were looked up.
    seen: usize,
    has_unlisted: bool,
}

impl Symbols {
    /// Takes in the words that were listed since the last call.
    fn catch_up(&mut self, query: &Query, table: &Table, listed: &[Candidate]) {
        let new = listed.iter().skip(std::mem::replace(&mut self.seen, listed.len()));
        for word in new.filter_map(|candidate| candidate.whole_word(query)) {
            let Some(naming) = table.of_word(word) else { continue };
            self.offers.add(naming, query.scorer.personal);
            let waiting = self.offers.waiting.iter_mut();
            waiting.filter(|offer| offer.word == word).for_each(|it| it.is_word_listed = true);
        }
    }

    /// Takes in those that the keys spell, listed or not.
    fn add_unlisted(&mut self, query: &Query, table: &Table) {
        if !std::mem::replace(&mut self.has_unlisted, true) {
            self.offers.add_spelled(query, table);
        }
    }
}

/// A whole page for one syllable or an abbreviation, which may mean many words.
fn count_rivals(query: &Query, reading: &ExactReading) -> usize {
    if reading.syllables.len() < 2 {
        return PAGE;
    }
    let trie = query.scorer.lexicon().trie();
    let node = trie.find(reading.syllables.iter().copied());
    let words = node.map_or(0..0, |node| trie.words(node..node + 1));
    let is_close = |&word: &u32| trie.score(word) + RIVAL_MARGIN > trie.score(words.start);
    words.clone().take(PAGE).filter(is_close).count()
}

impl Source for Symbols {
    fn restart(&mut self) {
        (self.rivals, self.seen, self.has_unlisted) = (None, 0, false);
    }

    fn propose(&mut self, query: &mut Query, listed: &[Candidate], draft: &mut Candidate) -> bool {
        let Some(table) = table(query).filter(|_| !listed.is_empty()) else { return false };
        let rivals = *self.rivals.get_or_insert_with(|| {
            self.offers.start(query);
            count_rivals(query, &self.offers.reading)
        });
        let (place, page) = (listed.len(), listed.len() / PAGE);
        let is_crowded = self.offers.reading.syllables.len() < 2;
        let has_room = match page {
            0 => {
                let symbols = listed.iter().filter(|it| it.kind == CandidateKind::Symbol);
                place >= rivals && symbols.count() < ON_FIRST_PAGE
            }
            _ if !is_crowded => place % PAGE >= PAGE - ON_LATER_PAGE,
            _ => place % PAGE >= PAGE - ON_CROWDED_PAGES[usize::from(page > 1)],
        };
        // Every key press reads the first page, and most need no look-up for it.
        let may_have_picks = query.scorer.personal.is_some();
        if !has_room && !may_have_picks {
            return false;
        }
        self.catch_up(query, table, listed);
        if page > 0 || may_have_picks {
            self.add_unlisted(query, table);
        }
        let may_lead_word = place >= LAST_WAIT && (!is_crowded || place % PAGE == PAGE - 1);
        let offer = self.offers.take(|offer| match offer.is_word_listed {
            _ if offer.picked.is_some() && (offer.is_word_listed || place + 1 >= PAGE) => true,
            true => has_room && (offer.is_named || page > 0),
            false => has_room && offer.is_named && may_lead_word,
        });
        offer.is_some_and(|offer| offer.write(query, draft))
    }

    fn propose_last(&mut self, query: &mut Query, draft: &mut Candidate) -> bool {
        let Some(table) = table(query).filter(|_| self.rivals.is_some()) else { return false };
        self.add_unlisted(query, table);
        let offer = self.offers.take(|offer| offer.is_named || offer.is_word_listed);
        offer.is_some_and(|offer| offer.write(query, draft))
    }
}

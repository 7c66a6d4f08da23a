//! Finds the Latin words in the input by their capitals. The search reads one that it doesn't know
//! in part as pinyin, so the ends of such a word are settled from its best conversion.

use super::Composer;
use crate::decoder::Glyph;
use crate::spelling::parse_reading;
use std::ops::Range;

/// Fewer letters than this are seldom a whole word: the App of Apple, the Goog of Google.
const WHOLE_WORD_LETTERS: usize = 5;
/// Fewer letters than this never are, unless they are all capitals.
const FEWEST_WORD_LETTERS: usize = 3;
/// A known English word of this many letters is seldom only the beginning of another.
const KNOWN_WORD_LETTERS: usize = 4;
/// Syllables that are more often the end of an English word.
const SILENT_E_ENDINGS: [&str; 10] = ["ce", "ge", "ke", "le", "me", "ne", "re", "se", "te", "ze"];
/// Names whose i would otherwise join the syllable before them: wodeiPhone is not wo dei Phone.
const I_NAMES: [&str; 8] = ["iCloud", "iMac", "iOS", "iPad", "iPhone", "iPod", "iTunes", "iWatch"];
const CONTRACTIONS: [&str; 7] = ["'d", "'ll", "'m", "'re", "'s", "'t", "'ve"];
/// With fewer keys of whole syllables, what precedes a capital is the get of getName.
const FEWEST_PINYIN_KEYS: usize = 4;
/// In log10 units. Abbreviated or mistyped pinyin scores better than this for each key, and an
/// English word that is read as pinyin mostly scores worse.
const PINYIN_SCORE_PER_KEY: f32 = -1.6;

/// A character of the best conversion.
struct Part {
    keys: Range<usize>,
    /// Whether it is Chinese, and its keys spell its syllable in full.
    is_exact: bool,
    is_latin: bool,
    /// The keys of the known English word that it is in.
    english: Option<Range<usize>>,
    /// Whether it begins a word of several characters that is spelled in full: strong evidence that
    /// the keys are pinyin.
    begins_word: bool,
    /// Whether it is a letter in a Chinese word that is spelled in full, such as T恤.
    is_in_chinese_word: bool,
}

struct Reading<'a> {
    keys: &'a str,
    span: Range<usize>,
    parts: Vec<Part>,
}

impl Composer {
    /// The Latin words among the keys being converted, as offsets in the keys.
    pub(crate) fn latin_words(&mut self) -> Vec<Range<usize>> {
        let keys = &self.keys.as_bytes()[self.selected_keys()..self.converted_end()];
        if !keys.iter().any(u8::is_ascii_uppercase) {
            return Vec::new();
        }
        self.reading().latin_words()
    }

    /// Whether keys with no capital are more like an English word than like pinyin.
    pub(crate) fn is_unlike_pinyin(&mut self) -> bool {
        let index = self.best_conversion();
        let score = self.candidate(index).map_or(0.0, |best| best.score());
        let is_one_word =
            self.details(index).is_ok_and(|it| it.words.len() == 1 && !it.is_correction);
        let is_full_pinyin = self.layout().is_none();
        let Reading { keys, span, parts } = self.reading();
        let keys = &keys[span];
        if parts.first().is_some_and(|first| first.english.is_some()) {
            return parts.iter().all(|part| part.is_latin);
        }
        if !is_pronounceable(keys) || parts.iter().any(|part| part.begins_word) {
            return false;
        }
        // A short word that is unfinished scores badly too, as does any abbreviation of a rare one.
        let fits_badly = is_full_pinyin
            && keys.len() > FEWEST_WORD_LETTERS
            && !(is_one_word && parts.first().is_some_and(|first| first.is_exact))
            && parse_reading(keys, None).is_none()
            && score / (keys.len() as f32) < PINYIN_SCORE_PER_KEY;
        fits_badly || parts.first().is_some_and(|first| first.is_latin)
    }

    fn reading(&mut self) -> Reading<'_> {
        let best = self.best_conversion();
        let words = self.details(best).map(|details| details.words.clone()).unwrap_or_default();
        let is_exact = |glyph: &Glyph| {
            let spelled =
                glyph.syllable.filter(|_| !glyph.character.is_ascii() && !glyph.is_corrected);
            let full =
                spelled.map(|it| if self.layout().is_some() { 2 } else { it.as_str().len() });
            full.is_some_and(|full| glyph.keys.len() >= full)
        };
        let mut parts = Vec::new();
        for word in &words {
            let exact = word.iter().filter(|glyph| is_exact(glyph)).count();
            let latin = word.iter().filter(|glyph| glyph.character.is_ascii()).count();
            let english = match &word[..] {
                [first, .., last] if latin == word.len() => Some(first.keys.start..last.keys.end),
                _ => None,
            };
            parts.extend(word.iter().enumerate().map(|(index, glyph)| Part {
                keys: glyph.keys.clone(),
                is_exact: is_exact(glyph),
                is_latin: glyph.character.is_ascii(),
                english: english.clone(),
                begins_word: index == 0 && exact > 1 && exact == word.len(),
                is_in_chinese_word: exact > 0 && latin > 0 && exact + latin == word.len(),
            }));
        }
        Reading { keys: &self.keys, span: self.selected_keys()..self.converted_end(), parts }
    }
}

fn is_vowel(key: char) -> bool {
    "aeiou".contains(key.to_ascii_lowercase())
}

/// Whether `keys` have vowels as an English word does, unlike a string of initials.
fn is_pronounceable(keys: &str) -> bool {
    const MOST_CONSONANTS_TOGETHER: usize = 3;
    const MOST_LETTERS_PER_VOWEL: usize = 6;
    let mut clusters = keys.split(|key| is_vowel(key) || key == 'y');
    (FEWEST_WORD_LETTERS..=MOST_LETTERS_PER_VOWEL * keys.matches(is_vowel).count())
        .contains(&keys.len())
        && clusters.all(|cluster| cluster.len() <= MOST_CONSONANTS_TOGETHER)
}

impl Reading<'_> {
    /// Goes hump by hump, each being capitals or digits and then lower case: i|Phone|15pro.
    fn latin_words(&self) -> Vec<Range<usize>> {
        let mut words: Vec<Range<usize>> = Vec::new();
        let mut at = self.span.start;
        while at < self.span.end {
            let key = self.keys.as_bytes()[at];
            let goes_on = words.last().is_some_and(|last| last.end == at);
            if !(key.is_ascii_uppercase() || (goes_on && key.is_ascii_digit())) {
                at += 1;
                continue;
            }
            let start = match words.pop_if(|_| goes_on) {
                Some(last) => last.start,
                None => self.word_start(words.last().map_or(self.span.start, |last| last.end), at),
            };
            let head = at..self.skip(at, |key| key.is_ascii_uppercase() || key.is_ascii_digit());
            let tail = head.end..self.skip(head.end, u8::is_ascii_lowercase);
            at = self.past_contraction(self.word_end(start, head, tail));
            words.push(start..at);
        }
        words
    }

    fn skip(&self, from: usize, is_skipped: impl Fn(&u8) -> bool) -> usize {
        from + self.keys[from..self.span.end].bytes().take_while(is_skipped).count()
    }

    fn parts_in(&self, keys: &Range<usize>) -> &[Part] {
        let before = |offset: usize| self.parts.partition_point(|part| part.keys.start < offset);
        &self.parts[before(keys.start)..before(keys.end)]
    }

    /// Whether nothing of the same run of keys comes before `offset`.
    fn stands_first(&self, offset: usize) -> bool {
        offset == self.span.start || self.keys[..offset].ends_with(' ')
    }

    /// Takes in the lower case of `eBay` and `macOS`, but not the pinyin of `yongAI`.
    fn word_start(&self, earliest: usize, capital: usize) -> usize {
        let named =
            |at: usize| I_NAMES.iter().any(|it| self.keys[at..self.span.end].starts_with(it));
        if capital > earliest && named(capital - 1) {
            return capital - 1;
        }
        let before =
            self.keys[earliest..capital].trim_end_matches(|it: char| it.is_ascii_lowercase());
        let prefix = earliest + before.len()..capital;
        let exact = self.parts_in(&prefix).iter().filter(|part| part.is_exact);
        let pinyin: usize = exact.map(|part| part.keys.len()).sum();
        let is_pinyin = prefix.len() > 1 && pinyin >= prefix.len().min(FEWEST_PINYIN_KEYS);
        if self.stands_first(prefix.start) && !is_pinyin { prefix.start } else { capital }
    }

    /// Where, in the lower-case `tail` after `head`, the word from `start` gives way to pinyin.
    fn word_end(&self, start: usize, head: Range<usize>, tail: Range<usize>) -> usize {
        let parts = self.parts_in(&tail);
        let Some(first) = parts.first() else { return tail.end };
        if let Some(word) = first.english.as_ref().filter(|word| word.start < tail.start)
            && word.len() >= KNOWN_WORD_LETTERS
            && self.parts_in(&(word.end.min(tail.end)..tail.end)).iter().all(|part| part.is_exact)
        {
            return word.end.min(tail.end);
        }
        if first.is_in_chinese_word && first.is_exact {
            return tail.start;
        }
        let has_one_capital =
            head.len() == 1 && self.keys.as_bytes()[head.start].is_ascii_uppercase();
        if has_one_capital && self.is_name_in_pinyin(start, head.start..tail.end) {
            return tail.end;
        }
        // PPTma, A4zhi, xuanBba: a capital cannot be the initial of what begins with its own.
        let has_own_initial = first.is_exact && !self.keys[tail.clone()].starts_with(is_vowel);
        if has_own_initial && (!has_one_capital || parts.iter().all(|part| part.is_exact)) {
            return tail.start;
        }
        let word = parts.iter().position(|part| part.begins_word);
        let doubtful = &parts[..word.unwrap_or(parts.len())];
        let pinyin = doubtful.iter().rposition(|part| !part.is_exact).map_or(0, |last| last + 1);
        let mut ends = doubtful[pinyin..].iter().filter(|part| {
            let letters = part.keys.start - start;
            let is_ending = SILENT_E_ENDINGS.contains(&&self.keys[part.keys.clone()]);
            match word {
                Some(_) => {
                    letters >= if is_ending { WHOLE_WORD_LETTERS } else { FEWEST_WORD_LETTERS }
                }
                // A particle after a word in a clause, as in woyongLinuxle.
                None => letters >= WHOLE_WORD_LETTERS && !self.stands_first(start),
            }
        });
        ends.next().or(word.map(|word| &parts[word])).map_or(tail.end, |part| part.keys.start)
    }

    /// Whether a hump is all pinyin with its capital, as Beijing is. Inside a clause, A, E and O
    /// are more often letters: xuanAhaishiB.
    fn is_name_in_pinyin(&self, start: usize, hump: Range<usize>) -> bool {
        let is_alone =
            self.stands_first(start) && self.skip(hump.end, u8::is_ascii_alphabetic) == hump.end;
        let letters = self.keys[hump].to_ascii_lowercase();
        (is_alone || !letters.starts_with(is_vowel)) && parse_reading(&letters, None).is_some()
    }

    fn past_contraction(&self, end: usize) -> usize {
        if !self.keys[end..self.span.end].starts_with('\'') {
            return end;
        }
        let past = self.skip(end + 1, u8::is_ascii_lowercase);
        if CONTRACTIONS.contains(&&self.keys[end..past]) { past } else { end }
    }
}

//! The syllables of pinyin that a person wrote out in full.

use super::Syllable;
use super::letters::{Symbol, starts_second_tone, symbols};
use std::collections::BTreeMap;
use std::ops::Range;

const LONGEST_SYLLABLE: usize = "zhuang".len();

/// Fitting a split to a count takes time that grows with the square of the length.
const MAX_FITTED_LETTERS: usize = 4096;

// Of several splits the cheapest wins. Orthography puts an apostrophe before a vowel, so
// `fangan` is fan gan.
const SYLLABLE_COST: u32 = 2;
const VOWEL_FIRST_COST: u32 = 3;
const ERHUA_COST: u32 = 4;
const LETTER_COST: u32 = 7;
const UNKNOWN_READING_COST: u32 = 20;

/// Reads pinyin with tone marks, tone digits or neither, in any case, with or without separators.
/// A final `r` is the syllable `er`, and a Latin letter may stand for itself.
///
/// `syllable_count` settles splits such as `xian`; `None` comes back if no split has that many.
///
/// ```
/// let reading = yinzi::internal::parse_reading("Xī'ān lu:3you2", None).unwrap();
/// assert_eq!(format!("{reading:?}"), "[xi, an, lv, you]");
/// ```
pub fn parse_reading(text: &str, syllable_count: Option<usize>) -> Option<Vec<Syllable>> {
    let symbols = symbols(text);
    let splitter = Splitter::new(&symbols, syllable_count.is_some())?;
    let natural = splitter.split(None, |_, syllable| Some((syllable, 0)))?;
    if syllable_count.is_none_or(|count| count == natural.len()) {
        return Some(natural);
    }
    splitter.split(syllable_count, |_, syllable| Some((syllable, 0)))
}

/// Reads the pinyin of `word`: a syllable for each character, where a Latin letter reads itself.
///
/// `is_known` says whether a character is known to have a reading. It only settles the split
/// (`fangan` for 方案 and for 反感); other readings are taken too.
pub fn parse_reading_of(
    word: &str,
    text: &str,
    is_known: impl Fn(char, Syllable) -> bool,
) -> Option<Vec<Syllable>> {
    let characters: Vec<char> = word.chars().collect();
    let fit = |index: usize, syllable: Syllable| {
        let (character, spelling) = (*characters.get(index)?, syllable.as_str());
        if let Some(letter) = Syllable::of_letter(character) {
            let is_r = spelling == "er" && letter.as_str() == "R";
            return (is_r || letter.as_str().eq_ignore_ascii_case(spelling)).then_some((letter, 0));
        }
        let syllable = match spelling {
            "R" => Syllable::parse("er")?,
            _ if syllable.is_letter() => Syllable::parse(&spelling.to_ascii_lowercase())?,
            _ => syllable,
        };
        Some((syllable, if is_known(character, syllable) { 0 } else { UNKNOWN_READING_COST }))
    };
    Splitter::new(&symbols(text), true)?.split(Some(characters.len()), fit)
}

/// How many syllables an unbroken run of letters has, if it is all pinyin.
pub(super) fn count_syllables(letters: &[Symbol]) -> Option<usize> {
    let splitter = Splitter { runs: vec![letters], capitals_stand_out: false, has_letters: false };
    Some(splitter.split(None, |_, syllable| Some((syllable, 0)))?.len())
}

/// These are syllables only on their own; otherwise `hen` would also be he n.
fn is_interjection(syllable: Syllable) -> bool {
    matches!(syllable.as_str(), "m" | "n" | "ng" | "hm" | "hng")
}

struct Splitter<'a> {
    /// The unbroken runs of letters.
    runs: Vec<&'a [Symbol<'a>]>,
    /// The text has lower case too, so a capital on its own is a letter and not a syllable.
    capitals_stand_out: bool,
    /// Whether a Latin letter may stand for itself.
    has_letters: bool,
}

#[derive(Clone, Copy, Default)]
struct Step {
    cost: u32,
    length: usize,
    syllable: Syllable,
}

impl<'a> Splitter<'a> {
    fn new(symbols: &'a [Symbol<'a>], is_counted: bool) -> Option<Self> {
        let is_separator = |symbol: &Symbol| {
            let plain = symbol.plain;
            symbol.is_joiner() || symbol.is_tone_digit() || plain.is_whitespace() || plain == '·'
        };
        let runs: Vec<_> = symbols.split(is_separator).filter(|run| !run.is_empty()).collect();
        if runs.is_empty() || !runs.iter().copied().flatten().all(Symbol::is_letter) {
            return None;
        }
        let capitals_stand_out = symbols.iter().any(|symbol| symbol.plain.is_ascii_lowercase());
        let has_letters = capitals_stand_out || is_counted || runs.iter().all(|run| run.len() == 1);
        Some(Self { runs, capitals_stand_out, has_letters })
    }

    /// The cheapest split. If it must have `count` syllables, `fit` is told each one's index, and
    /// may change it, refuse it or add to its cost.
    fn split(
        &self,
        count: Option<usize>,
        fit: impl Fn(usize, Syllable) -> Option<(Syllable, u32)>,
    ) -> Option<Vec<Syllable>> {
        let letters: usize = self.runs.iter().map(|run| run.len()).sum();
        if count.is_some() && letters > MAX_FITTED_LETTERS {
            return None;
        }
        // The best step into each position, by the number of syllables so far if that matters.
        let stride = usize::from(count.is_some());
        let mut best = vec![BTreeMap::from([(0, Step::default())])];
        for run in &self.runs {
            for end in 1..=run.len() {
                let mut here = BTreeMap::<usize, Step>::new();
                for length in 1..=end.min(LONGEST_SYLLABLE) {
                    let from = best.len() - length;
                    let Some((syllable, cost)) = self.syllable(run, end - length..end, from > 0)
                    else {
                        continue;
                    };
                    for (&index, before) in &best[from] {
                        let Some((syllable, extra)) = fit(index, syllable) else { continue };
                        let step = Step { cost: before.cost + cost + extra, length, syllable };
                        let kept = here.entry(index + stride).or_insert(step);
                        if step.cost < kept.cost {
                            *kept = step;
                        }
                    }
                }
                best.push(here);
            }
        }
        let (mut end, mut index, mut reading) = (letters, count.unwrap_or(0), Vec::new());
        while end > 0 {
            let step = best[end].get(&index)?;
            reading.push(step.syllable);
            (end, index) = (end - step.length, index - stride);
        }
        reading.reverse();
        Some(reading)
    }

    fn syllable(
        &self,
        run: &[Symbol],
        span: Range<usize>,
        follows_syllable: bool,
    ) -> Option<(Syllable, u32)> {
        let is_new_word = |index: usize| run[index].is_capital() && !run[index - 1].is_capital();
        if span.clone().skip(1).any(|index| starts_second_tone(run, index) || is_new_word(index)) {
            return None;
        }
        let is_whole_run = span.len() == run.len();
        let spelt = standard_spelling(&run[span.clone()])
            .filter(|&syllable| is_whole_run || !is_interjection(syllable));
        if let [only] = run[span.clone()] {
            let stands_out = only.is_capital() && self.capitals_stand_out;
            if only.plain.eq_ignore_ascii_case(&'r') && follows_syllable && !stands_out {
                return Some((Syllable::parse("er")?, ERHUA_COST));
            }
            let begins_word = run.get(span.end).is_some_and(|next| !next.is_capital());
            let is_syllable =
                spelt.is_some() && (only.tone.is_some() || !stands_out || begins_word);
            if self.has_letters && !is_syllable && (only.is_capital() || is_whole_run) {
                return Some((Syllable::of_letter(only.plain)?, LETTER_COST));
            }
        }
        let is_unmarked_break = span.start > 0 && spelt?.split().0.is_empty();
        Some((spelt?, if is_unmarked_break { VOWEL_FIRST_COST } else { SYLLABLE_COST }))
    }
}

/// The syllable that these letters spell, taking `lue` for `lve` and `jv` for `ju`.
fn standard_spelling(letters: &[Symbol]) -> Option<Syllable> {
    let mut buffer = [0; LONGEST_SYLLABLE];
    let spelling = &mut buffer[..letters.len()];
    for (byte, letter) in spelling.iter_mut().zip(letters) {
        *byte = letter.plain.to_ascii_lowercase() as u8;
    }
    match spelling {
        [b'j' | b'q' | b'x' | b'y', vowel @ b'v', ..] => *vowel = b'u',
        [b'l' | b'n', vowel @ b'u', b'e'] => *vowel = b'v',
        _ => {}
    }
    Syllable::parse(str::from_utf8(spelling).ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn show(reading: Option<Vec<Syllable>>) -> String {
        reading.unwrap_or_default().iter().map(|s| s.as_str()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn pinyin_is_read_as_people_write_it() {
        for (text, count, expected) in [
            ("Nǐ hǎo", None, "ni hao"),
            ("ni\u{30c}ha\u{30c}o", None, "ni hao"),
            ("NI3HAO3", Some(2), "ni hao"),
            ("ｎｉ　hɑo", None, "ni hao"),
            ("lǜ lu:4 lv LÜ lue nüe jv", None, "lv lv lv lv lve nve ju"),
            ("xian", None, "xian"),
            ("xian", Some(2), "xi an"),
            ("Xīān", None, "xi an"),
            ("xi’an-shi", None, "xi an shi"),
            ("beijing xian", Some(4), "bei jing xi an"),
            ("fangan", None, "fan gan"),
            ("tiananmen", Some(3), "tian an men"),
            ("nǎr", None, "na er"),
            ("yi1 dian3 r5", Some(3), "yi dian er"),
            ("nver", Some(2), "nv er"),
            ("T xu", None, "T xu"),
            ("t xu", Some(2), "T xu"),
            ("kalaOK", None, "ka la O K"),
            ("Aiqing", None, "ai qing"),
            ("HAO A", None, "hao a"),
            ("ńg", None, "ng"),
            ("hello", None, ""),
            ("HELLO", None, ""),
            ("ni hao", Some(1), ""),
            ("ni 好", None, ""),
            ("123", None, ""),
        ] {
            assert_eq!(show(parse_reading(text, count)), expected, "{text}");
        }
    }

    #[test]
    fn the_word_settles_what_is_ambiguous() {
        let is_known = |character, syllable: Syllable| {
            matches!((character, syllable.as_str()), ('方', "fang") | ('反', "fan"))
        };
        for (word, text, expected) in [
            ("方案", "fangan", "fang an"),
            ("反感", "fangan", "fan gan"),
            ("阿Q", "A Q", "a Q"),
            ("A股", "a gu", "A gu"),
            ("阿里", "A li", "a li"),
            ("体恤", "t xu", ""),
        ] {
            assert_eq!(show(parse_reading_of(word, text, is_known)), expected, "{word}");
        }
    }

    #[test]
    fn any_reading_survives_being_written() {
        let mut random = fastrand::Rng::with_seed(1);
        let all: Vec<_> = Syllable::all().collect();
        for _ in 0..2000 {
            let count = random.usize(1..8);
            let reading: Vec<_> = (0..count).map(|_| all[random.usize(..all.len())]).collect();
            let spaced = show(Some(reading.clone()));
            assert_eq!(parse_reading(&spaced, Some(count)).as_ref(), Some(&reading));
            if !reading.iter().any(|syllable| is_interjection(*syllable)) {
                let again = parse_reading(&spaced.replace(' ', ""), Some(count));
                assert_eq!(again.map(|reading| reading.len()), Some(count), "{spaced}");
            }
        }
    }
}

//! Cuts a line of written pinyin into keys for the composer and text that passes through.

mod addresses;
mod keys;

use super::letters::{Symbol, starts_second_tone, symbols};
use super::reading::count_syllables;
use super::{Layout, Tone};
pub use addresses::find_addresses;

/// The toneless endings of words that begin with di, such as 地方 and 弟弟.
const NEUTRAL_AFTER_DI: [&str; 7] = ["dao", "di", "fang", "gu", "xia", "xiong", "zi"];

/// Beside a part that is not pinyin, fewer letters of pinyin than this are part of a Latin word: the
/// You of YouTube, unlike the WoYong of WoYongLinux.
const FEWEST_PINYIN_LETTERS: usize = 4;

/// A stretch of a written line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Run {
    /// Keys to convert, with a space or an apostrophe wherever the writer ended a syllable.
    Keys(String),
    /// Digits, punctuation and other text, to keep as it is.
    Text(String),
}

/// Cuts `text` into runs. Tones and the spaces next to pinyin are dropped, and capitals are kept
/// only in what is not pinyin. Addresses are text. Under a double-pinyin `layout`, no digit is a
/// tone and case stays.
///
/// ```
/// use yinzi::internal::{Run, split_written};
///
/// let runs = split_written("Nǐ hǎo, 2025!", None);
/// assert_eq!(runs, [Run::Keys("ni hao".into()), Run::Text(", 2025!".into())]);
/// ```
pub fn split_written(text: &str, layout: Option<&Layout>) -> Vec<Run> {
    match layout {
        Some(Layout::Keypad) => return keys::split_digits(text),
        Some(Layout::Zhuyin) => return keys::split_zhuyin(text),
        _ => {}
    }
    let mut symbols = symbols(text.trim());
    hide_addresses(text.trim(), &mut symbols);
    let mut words = find_words(&symbols, layout);
    if layout.is_none() {
        mark_codes(&mut words);
        take_tone_digits(&mut words);
    }
    let has_lower_case = symbols.iter().any(|symbol| symbol.plain.is_ascii_lowercase());
    let mut runs = Vec::new();
    let lead = words.first().map_or(&symbols[..], |word| &symbols[..word.start]);
    let ends_in_latin = |gap: &[Symbol]| is_latin_text(gap.iter().rev());
    let trims_lead = words.first().is_some_and(|first| !(first.is_latin() && ends_in_latin(lead)));
    push_text(&mut runs, lead, false, trims_lead);
    let mut keys = String::new();
    for (index, word) in words.iter().enumerate() {
        match layout {
            Some(_) => keys.extend(word.letters.iter().map(|letter| letter.plain)),
            None => word.push_keys(&mut keys, has_lower_case),
        }
        let next = words.get(index + 1);
        if let Some(separator) = next.and_then(|next| word.separator(next)) {
            keys.push(separator);
            continue;
        }
        runs.push(Run::Keys(std::mem::take(&mut keys)));
        // A trailing apostrophe is a typist's; after an opening one, it closes a quotation.
        let is_dangling = next.is_none() && matches!(word.gap, [only] if only.plain == '\'');
        if !is_dangling || text.contains(" '") || !lead.is_empty() {
            // Spaces stay where there is Latin on both sides: `iPhone 15`, `Linux, macOS`.
            let (after_latin, before_latin) = (word.is_latin(), next.is_some_and(Word::is_latin));
            let keeps_start = after_latin && (before_latin || is_latin_text(word.gap.iter()));
            let keeps_end = before_latin && (after_latin || ends_in_latin(word.gap));
            push_text(&mut runs, word.gap, !keeps_start, next.is_some() && !keeps_end);
        }
    }
    runs
}

/// For each letter of a line of full pinyin, the tone that is written on it or after its syllable.
pub fn letter_tones(text: &str) -> Vec<Option<Tone>> {
    let written = symbols(text.trim());
    let mut symbols = written.clone();
    hide_addresses(text.trim(), &mut symbols);
    let mut words = find_words(&symbols, None);
    mark_codes(&mut words);
    take_tone_digits(&mut words);
    let mut tones = Vec::from_iter(symbols.iter().map(|symbol| symbol.tone));
    for word in words.iter().filter(|word| word.tone.is_some()) {
        // The digit of `wanr2` belongs to wan.
        let is_erhua = !word.spells("er")
            && word.letters.len() > 1
            && word.letters.last().is_some_and(|last| "rR".contains(last.plain));
        tones[word.start + word.letters.len() - 1 - usize::from(is_erhua)] = word.tone;
    }
    written
        .iter()
        .zip(tones)
        .filter(|(symbol, _)| symbol.is_letter())
        .map(|found| found.1)
        .collect()
}

/// How many of the items of [`letter_tones`] a run stands for.
pub fn count_letters(run: &str) -> usize {
    symbols(run).iter().filter(|symbol| symbol.is_letter()).count()
}

/// Whether the first of `symbols` that is not a space is a digit or part of an address.
fn is_latin_text<'a>(mut symbols: impl Iterator<Item = &'a Symbol<'a>>) -> bool {
    let first = symbols.find(|symbol| !symbol.plain.is_whitespace());
    first.is_some_and(|symbol| symbol.written.starts_with(|it: char| it.is_ascii_alphanumeric()))
}

/// Makes the symbols of each address plain text, so that they are neither letters nor tones.
fn hide_addresses(text: &str, symbols: &mut [Symbol]) {
    let (mut addresses, mut offset) = (find_addresses(text).into_iter().peekable(), 0);
    for symbol in symbols {
        addresses.next_if(|address| address.end <= offset);
        if addresses.peek().is_some_and(|address| address.contains(&offset)) {
            symbol.plain = char::REPLACEMENT_CHARACTER;
        }
        offset += symbol.written.len();
    }
}

/// An unbroken run of letters, and what lies between it and the next.
struct Word<'a> {
    start: usize,
    letters: &'a [Symbol<'a>],
    gap: &'a [Symbol<'a>],
    /// `None` unless the word is complete pinyin.
    syllables: Option<usize>,
    /// The tone of the digit after it.
    tone: Option<Tone>,
    /// Whether it is part of a name with digits, though it could be read as pinyin.
    is_code: bool,
}

fn find_words<'a>(symbols: &'a [Symbol<'a>], layout: Option<&Layout>) -> Vec<Word<'a>> {
    let semicolon_is_key = layout.is_some_and(|layout| layout.uses(b';'));
    let next_letter = |from: usize| {
        from + symbols[from..].iter().take_while(|symbol| !symbol.is_letter()).count()
    };
    let mut words = Vec::new();
    let mut start = next_letter(0);
    while start < symbols.len() {
        // A semicolon is only ever the second key of a syllable.
        let is_key = |(index, symbol): &(usize, &Symbol)| {
            symbol.is_letter() || (semicolon_is_key && symbol.plain == ';' && index % 2 == 1)
        };
        let end = start + symbols[start..].iter().enumerate().take_while(is_key).count();
        let (letters, next) = (&symbols[start..end], next_letter(end));
        words.push(Word {
            start,
            letters,
            gap: &symbols[end..next],
            syllables: count_syllables(letters),
            tone: None,
            is_code: false,
        });
        start = next;
    }
    words
}

/// Finds the letters of `A4`, `O2O` and `Mate60`, unless the line is in capitals with tone digits.
fn mark_codes(words: &mut [Word]) {
    let digits = |word: &Word| word.gap.iter().take_while(|it| it.plain.is_ascii_digit()).count();
    let is_numbered =
        |word: &Word| word.letters.len() > 1 && word.syllables.is_some() && digits(word) == 1;
    let is_capitals = |word: &Word| word.letters.iter().all(Symbol::is_capital);
    if words.iter().any(is_numbered) && words.iter().all(is_capitals) {
        return;
    }
    let (count, mut follows_code) = (words.len(), false);
    for (index, word) in words.iter_mut().enumerate() {
        let joins_next = index + 1 < count && digits(word) == word.gap.len();
        let has_number = match word.letters {
            [_] => follows_code || digits(word) > 0,
            _ => digits(word) > 1 && !joins_next,
        };
        word.is_code = has_number && word.letters[0].is_capital();
        word.syllables = word.syllables.filter(|_| !word.is_code);
        follows_code = word.is_code && joins_next;
    }
}

/// A digit after pinyin is a tone when half of the line's syllables have one (`xie4xie`), or when
/// it ends a syllable that stands apart. Otherwise it is a number (`woyou3ge`), as it is in an
/// ordinal that has the line's only digit (`di3ge`).
fn take_tone_digits(words: &mut [Word]) {
    let may_have_tone = |word: &Word| {
        let is_digit = |symbol: &Symbol| symbol.plain.is_ascii_digit();
        let is_number = match word.gap {
            [_, point, next, ..] if ".:".contains(point.plain) => is_digit(next),
            [_, next, ..] => is_digit(next) || next.plain == '%',
            _ => false,
        };
        let is_erhua = word.spells("r");
        (word.syllables.is_some() || is_erhua)
            && word.gap.first().is_some_and(Symbol::is_tone_digit)
            && !is_number
            && !word.letters.iter().any(|letter| letter.tone.is_some())
    };
    let syllables: usize = words.iter().filter_map(|word| word.syllables).sum();
    let tones = words.iter().filter(|word| may_have_tone(word)).count();
    let is_ordinal = |pair: &[Word]| {
        let is_neutral = NEUTRAL_AFTER_DI.iter().any(|spelling| pair[1].spells(spelling));
        pair[0].spells("di") && may_have_tone(&pair[0]) && !is_neutral
    };
    let is_numbered = 2 * tones >= syllables && (tones > 1 || !words.windows(2).any(is_ordinal));
    let count = words.len();
    for (index, word) in words.iter_mut().enumerate() {
        let stands_apart = word.syllables == Some(1) && (word.gap.len() > 1 || index + 1 == count);
        if may_have_tone(word) && (is_numbered || stands_apart) {
            word.tone = Tone::of_digit(word.gap[0].plain);
            word.gap = &word.gap[1..];
        }
    }
}

impl Word<'_> {
    /// The key for the gap before `next`, if it only parts syllables.
    fn separator(&self, next: &Self) -> Option<char> {
        let are_pinyin = self.syllables.is_some() && next.syllables.is_some();
        match self.gap {
            [] => Some('\''),
            [only] if only.is_joiner() && (are_pinyin || only.plain == '\'') => Some('\''),
            gap => gap.iter().all(|symbol| symbol.plain.is_whitespace()).then_some(' '),
        }
    }

    /// Whether it is no pinyin and has a capital near its start, as Linux and macOS do.
    fn is_latin(&self) -> bool {
        let mut start = self.letters.iter().take(FEWEST_PINYIN_LETTERS);
        self.syllables.is_none() && start.any(Symbol::is_capital)
    }

    fn spells(&self, spelling: &str) -> bool {
        self.letters.iter().map(|letter| letter.plain.to_ascii_lowercase()).eq(spelling.chars())
    }

    fn push_keys(&self, keys: &mut String, line_has_lower_case: bool) {
        let has_tones = self.letters.iter().any(|letter| letter.tone.is_some());
        let pieces = self.letters.chunk_by(|left, right| left.is_capital() || !right.is_capital());
        let pinyin = pieces.clone().filter(|piece| count_syllables(piece).is_some());
        let has_little_pinyin = pinyin.map(<[_]>::len).sum::<usize>() < FEWEST_PINYIN_LETTERS;
        let is_latin = self.is_code || (self.syllables.is_none() && has_little_pinyin);
        for (number, piece) in pieces.enumerate() {
            // In `woyongLine` and `yong AI` the capitals are the point.
            let is_acronym = line_has_lower_case && piece.get(1).is_none_or(Symbol::is_capital);
            let is_pinyin = piece[0].is_capital()
                && (has_tones || (self.letters[0].is_capital() && !is_acronym && !is_latin))
                && count_syllables(piece).is_some();
            if is_pinyin && number > 0 {
                keys.push('\'');
            }
            for (index, letter) in piece.iter().enumerate() {
                if starts_second_tone(piece, index) {
                    keys.push('\'');
                }
                keys.push(if is_pinyin { letter.plain.to_ascii_lowercase() } else { letter.plain });
            }
        }
    }
}

fn push_text(runs: &mut Vec<Run>, symbols: &[Symbol], trim_start: bool, trim_end: bool) {
    let whole: String = symbols.iter().map(|symbol| symbol.written).collect();
    let text = if trim_start { whole.trim_start() } else { &whole };
    let text = if trim_end { text.trim_end() } else { text };
    if !text.is_empty() {
        runs.push(Run::Text(text.to_owned()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn show(text: &str, layout: Option<&Layout>) -> String {
        let show = |run| match run {
            Run::Keys(keys) => format!("<{keys}>"),
            Run::Text(text) => text,
        };
        split_written(text, layout).into_iter().map(show).collect()
    }

    #[test]
    fn written_pinyin_becomes_keys() {
        for (text, expected) in [
            ("", ""),
            (" Nǐ  hǎo ", "<ni hao>"),
            ("ni3 hao3", "<ni hao>"),
            ("NI3HAO3!", "<ni'hao>!"),
            ("NiHao", "<ni'hao>"),
            ("xie4xie", "<xie'xie>"),
            ("di4fang", "<di'fang>"),
            ("di3ge", "<di>3<ge>"),
            ("ni3 hao ma", "<ni hao ma>"),
            ("lü lu:se nu:3", "<lv lvse nv>"),
            ("Xīān xi’an xi-an", "<xi'an xi'an xi'an>"),
            ("wo you 3 ge", "<wo you>3<ge>"),
            ("woyou3ge", "<woyou>3<ge>"),
            ("wo3 you3 25 ge4 mp3", "<wo you>25<ge mp>3"),
            ("shi3.14", "<shi>3.14"),
            ("2024nian, 你好 ma?", "2024<nian>, 你好<ma>?"),
            ("woyongLinux", "<woyongLinux>"),
            ("Wo yong AI", "<wo yong AI>"),
            ("yong Visual Studio", "<yong Visual Studio>"),
            ("YouTube, WoYongLinux", "<YouTube>, <wo'yongLinux>"),
            ("mai iPhone 15 ma", "<mai iPhone> 15<ma>"),
            ("O2O, A4zhi, Mate60", "<O>2<O>, <A>4<zhi>,<Mate>60"),
            ("A4 zhi3", "<A>4<zhi>"),
            ("X-ray", "<X>-<ray>"),
            ("Txu", "<Txu>"),
            ("NI3 HAO3 A5", "<ni hao a>"),
            ("dakaiwww.example.com, hao", "<dakai>www.example.com,<hao>"),
            ("kan https://a.cn/ni3?lu:=1 ba", "<kan>https://a.cn/ni3?lu:=1<ba>"),
            ("(li.si2@mail.example.org).", "(li.si2@mail.example.org)."),
            ("gai main.py?hao", "<gai>main.py?<hao>"),
            ("hao.ni ne@ta", "<hao>.<ni ne>@<ta>"),
            ("xi'", "<xi>"),
            ("shuo 'hao'", "<shuo>'<hao>'"),
            ("①，😀", "①，😀"),
        ] {
            assert_eq!(show(text, None), expected, "{text}");
        }
    }

    #[test]
    fn a_semicolon_is_a_key_where_the_layout_has_it() {
        assert_eq!(show("bzj;;ni3", Some(&Layout::named("microsoft").unwrap())), "<bzj;>;<ni>3");
        assert_eq!(show("bwj;", Some(&Layout::named("xiaohe").unwrap())), "<bwj>;");
    }

    proptest! {
        #![proptest_config(crate::seeded::seeded(256))]

        #[test]
        fn no_letter_is_lost(text in "[a-tA-T0-9 ',.ǎ好-]{0,30}") {
            let letters = |text: &str| {
                text.replace('ǎ', "a").to_lowercase().replace(|c: char| !c.is_alphabetic(), "")
            };
            prop_assert_eq!(letters(&show(&text, None)), letters(&text));
        }
    }
}

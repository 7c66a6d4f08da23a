//! Double-pinyin layouts: two keys for every syllable.

use super::Syllable;
use crate::text::Lines;
use crate::{Error, ErrorKind, Result, sort};
use rustc_hash::FxHashMap;
use std::path::Path;

const BUILT_IN: [(&str, &str); 7] = [
    ("xiaohe", include_str!("layouts/xiaohe.txt")),
    ("ziranma", include_str!("layouts/ziranma.txt")),
    ("microsoft", include_str!("layouts/microsoft.txt")),
    ("abc", include_str!("layouts/abc.txt")),
    ("ziguang", include_str!("layouts/ziguang.txt")),
    ("jiajia", include_str!("layouts/jiajia.txt")),
    ("sogou", include_str!("layouts/sogou.txt")),
];

/// A layout file has some forty rules; one that spells out every syllable has 425.
const MAX_LINES: usize = 10_000;

/// Among the keys that stand for no initial: the syllable's own first letter.
const FIRST_LETTER: u8 = b'*';

/// A double-pinyin layout. `docs/keyboards.md` describes the file that defines one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DoublePinyin {
    spellings: Vec<([u8; 2], Syllable)>,
}

impl DoublePinyin {
    /// The names of the built-in layouts.
    pub fn names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|(name, _)| *name)
    }

    /// The built-in layout of this name, if there is one.
    pub fn named(name: &str) -> Result<Option<Self>> {
        let path = Path::new(name);
        let rules = BUILT_IN.iter().find(|(known, _)| *known == name);
        rules
            .map(|(_, rules)| Self::read(Lines::new(rules.as_bytes(), path, None)?, path))
            .transpose()
    }

    /// A layout from a file.
    pub fn from_file(path: &Path) -> Result<Self> {
        Self::read(Lines::open(path)?, path)
    }

    /// Every spelling, sorted. A pair of keys may spell several syllables, and a syllable may
    /// have several spellings.
    pub fn spellings(&self) -> &[([u8; 2], Syllable)] {
        &self.spellings
    }

    /// Whether any spelling has this key.
    pub fn uses(&self, key: u8) -> bool {
        self.spellings.iter().any(|(keys, _)| keys.contains(&key))
    }

    fn read(mut lines: Lines, path: &Path) -> Result<Self> {
        let mut rules = Rules::default();
        while let Some(line) = lines.next_line()? {
            rules.add(line).map_err(|message| lines.error(ErrorKind::Parse, message))?;
            if lines.number() > MAX_LINES {
                let message = format!("a layout has at most {MAX_LINES} lines");
                return Err(lines.error(ErrorKind::LimitExceeded, message));
            }
        }
        rules.compile().map_err(|error| error.in_file(path))
    }
}

/// What a layout file says.
#[derive(Default)]
struct Rules {
    /// The keys of initials and finals. The empty name has those that stand for no initial.
    parts: FxHashMap<String, Vec<u8>>,
    whole_syllables: Vec<([u8; 2], Syllable)>,
}

impl Rules {
    fn add(&mut self, line: &str) -> std::result::Result<(), &'static str> {
        let line = line.split('#').next().unwrap_or_default().trim().to_lowercase();
        // The headings and title of the sp.dat files of Sogou and fcitx say nothing that we need.
        if line.starts_with('[') || line.starts_with("方案名称") {
            return Ok(());
        }
        let is_separator = |c: char| c.is_whitespace() || "=＝:：,，\"".contains(c);
        let mut fields = line.split(is_separator).filter(|field| !field.is_empty()).peekable();
        let name = if line.starts_with('=') { Some("zero") } else { fields.next() };
        let Some(name) = name.map(|name| name.replace('ü', "v")) else { return Ok(()) };
        if fields.peek().is_none() {
            return Err("expected a rule such as `ing = k`; a comment starts with #");
        }
        let is_key = |key: &u8| key.is_ascii_lowercase() || *key == b';';
        for field in fields {
            match (name.as_str(), field.as_bytes()) {
                ("zero", keys) if keys.iter().all(|key| is_key(key) || *key == FIRST_LETTER) => {
                    keys.iter().for_each(|&key| self.assign("", key));
                }
                (_, keys) if keys.len() > 2 || !keys.iter().all(is_key) => {
                    return Err("expected one or two keys, each a letter or a semicolon");
                }
                (_, &[first, second]) => {
                    let syllable =
                        Syllable::parse(&name).ok_or("two keys need a whole syllable")?;
                    self.whole_syllables.push(([first, second], syllable));
                }
                (part, &[key]) if is_initial_or_final(part) => self.assign(part, key),
                _ => return Err("one key needs an initial or a final, such as zh or ing"),
            }
        }
        sort::by(&mut self.whole_syllables, Ord::cmp);
        self.whole_syllables.dedup();
        Ok(())
    }

    fn assign(&mut self, part: &str, key: u8) {
        let keys = self.parts.entry(part.to_owned()).or_default();
        if !keys.contains(&key) {
            keys.push(key);
        }
    }

    /// A part of one letter is its own key unless a rule moves it.
    fn keys<'a>(&'a self, part: &'a str) -> &'a [u8] {
        match self.parts.get(part) {
            Some(keys) => keys,
            None if part.len() == 1 => part.as_bytes(),
            None => &[],
        }
    }

    fn compile(&self) -> Result<DoublePinyin> {
        let mut spellings = self.whole_syllables.clone();
        for syllable in Syllable::all().filter(|syllable| syllable.has_vowel()) {
            let (initial, rhyme) = syllable.split();
            // ü is written u after j, q, x and y, and üe is typed either way.
            let other_form = match (initial, rhyme) {
                ("j" | "q" | "x" | "y", "u") => self.keys("v"),
                (_, "ue") => self.keys("ve"),
                (_, "ve") => self.keys("ue"),
                _ => &[],
            };
            for &key in self.keys(initial) {
                let first = if key == FIRST_LETTER { rhyme.as_bytes()[0] } else { key };
                let seconds = self.keys(rhyme).iter().chain(other_form);
                spellings.extend(seconds.map(|&second| ([first, second], syllable)));
            }
        }
        // Syllables such as an and ng are also typed as written, where that means nothing else.
        for syllable in Syllable::all() {
            if let ("", rhyme) = syllable.split()
                && let Ok(keys) = <[u8; 2]>::try_from(rhyme.as_bytes())
                && spellings.iter().all(|(taken, _)| *taken != keys)
            {
                spellings.push((keys, syllable));
            }
        }
        sort::by(&mut spellings, Ord::cmp);
        spellings.dedup();
        let is_spelt = |syllable| spellings.iter().any(|(_, spelt)| *spelt == syllable);
        match Syllable::all().find(|&syllable| syllable.has_vowel() && !is_spelt(syllable)) {
            Some(syllable) => Err(self.missing_rule(syllable)),
            None => Ok(DoublePinyin { spellings }),
        }
    }

    fn missing_rule(&self, syllable: Syllable) -> Error {
        let (initial, rhyme) = syllable.split();
        let part = match initial {
            _ if self.keys(rhyme).is_empty() => rhyme,
            "" => "zero",
            _ => initial,
        };
        let message = format!("the layout cannot spell {syllable}; add a line `{part} = KEY`");
        Error::new(ErrorKind::Parse, message)
    }
}

fn is_initial_or_final(part: &str) -> bool {
    Syllable::all().map(Syllable::split).any(|(initial, rhyme)| part == initial || part == rhyme)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelt(layout: &DoublePinyin, keys: &str) -> String {
        let found = layout.spellings().iter().filter(|(pair, _)| pair == keys.as_bytes());
        found.map(|(_, syllable)| syllable.as_str()).collect::<Vec<_>>().join(" ")
    }

    fn parse(text: &str) -> Result<DoublePinyin> {
        let path = Path::new("mine.txt");
        DoublePinyin::read(Lines::new(text.as_bytes(), path, None)?, path)
    }

    #[test]
    fn each_layout_has_its_own_rules() {
        for (name, keys, syllables) in [
            ("xiaohe", "hc", "hao"),
            ("xiaohe", "ah", "ang"),
            ("xiaohe", "oh", ""),
            ("xiaohe", "an", "an"),
            ("xiaohe", "yo", "yo"),
            ("xiaohe", "lo", "lo luo"),
            ("xiaohe", "lt", "lve"),
            ("xiaohe", "jv", "ju"),
            ("ziranma", "aa", "a"),
            ("microsoft", "j;", "jing"),
            ("microsoft", "ly", "lv"),
            ("microsoft", "lv", "lve"),
            ("microsoft", "oh", "ang"),
            ("abc", "an", "zhun"),
            ("abc", "oj", "an"),
            ("ziguang", "oj", "er"),
            ("jiajia", "er", "en"),
            ("jiajia", "eq", "er"),
            ("sogou", "j;", "jing"),
            ("sogou", "ly", "lv"),
            ("sogou", "lt", "lve"),
            ("sogou", "lv", ""),
            ("sogou", "oh", "ang"),
            ("sogou", "ah", "ang"),
        ] {
            assert_eq!(
                spelt(&DoublePinyin::named(name).unwrap().unwrap(), keys),
                syllables,
                "{name} {keys}"
            );
        }
    }

    #[test]
    fn a_file_may_be_written_in_other_ways() {
        let (_, plain) = BUILT_IN[2];
        let sogou =
            format!("[方案]\n方案名称=我的\n{}", plain.replace("zero", "").replace(' ', ""));
        for text in [plain.to_uppercase(), plain.replace(" = ", "\t"), sogou] {
            assert_eq!(parse(&text).unwrap(), DoublePinyin::named("microsoft").unwrap().unwrap());
        }
        assert_eq!(spelt(&parse(&format!("{plain}\nhng = ;h")).unwrap(), ";h"), "hng");
    }

    #[test]
    fn a_fault_is_named() {
        let (_, plain) = BUILT_IN[0];
        let message = |text: &str| parse(text).unwrap_err().to_string();
        assert!(message("zh = v\nxyz = k").starts_with("mine.txt:2: one key needs"));
        assert!(message("ing = 7").starts_with("mine.txt:1: expected one or two keys"));
        assert!(message(&plain.replace("ing = k", "")).ends_with("`ing = KEY`"));
        assert!(message(&plain.replace("zero = *", "")).ends_with("`zero = KEY`"));
    }
}

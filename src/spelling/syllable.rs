//! The syllable table.

use bytemuck::{Pod, Zeroable};
use std::fmt;

/// Sorted, so the syllables that share a beginning have consecutive ids. The capital letters are
/// the readings of the letters in words like T恤.
#[rustfmt::skip]
const SPELLINGS: [&str; 451] = [
    "A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M", "N", "O", "P", "Q", "R", "S",
    "T", "U", "V", "W", "X", "Y", "Z", "a", "ai", "an", "ang", "ao", "ba", "bai", "ban", "bang",
    "bao", "bei", "ben", "beng", "bi", "bia", "bian", "biang", "biao", "bie", "bin", "bing", "bo",
    "bu", "ca", "cai", "can", "cang", "cao", "ce", "cei", "cen", "ceng", "cha", "chai", "chan",
    "chang", "chao", "che", "chen", "cheng", "chi", "chong", "chou", "chu", "chua", "chuai",
    "chuan", "chuang", "chui", "chun", "chuo", "ci", "cong", "cou", "cu", "cuan", "cui", "cun",
    "cuo", "da", "dai", "dan", "dang", "dao", "de", "dei", "den", "deng", "di", "dia", "dian",
    "diao", "die", "din", "ding", "diu", "dong", "dou", "du", "duan", "dui", "dun", "duo", "e",
    "ei", "en", "eng", "er", "fa", "fan", "fang", "fei", "fen", "feng", "fiao", "fo", "fou", "fu",
    "ga", "gai", "gan", "gang", "gao", "ge", "gei", "gen", "geng", "gong", "gou", "gu", "gua",
    "guai", "guan", "guang", "gui", "gun", "guo", "ha", "hai", "han", "hang", "hao", "he", "hei",
    "hen", "heng", "hm", "hng", "hong", "hou", "hu", "hua", "huai", "huan", "huang", "hui", "hun",
    "huo", "ji", "jia", "jian", "jiang", "jiao", "jie", "jin", "jing", "jiong", "jiu", "ju",
    "juan", "jue", "jun", "ka", "kai", "kan", "kang", "kao", "ke", "kei", "ken", "keng", "kong",
    "kou", "ku", "kua", "kuai", "kuan", "kuang", "kui", "kun", "kuo", "la", "lai", "lan", "lang",
    "lao", "le", "lei", "len", "leng", "li", "lia", "lian", "liang", "liao", "lie", "lin", "ling",
    "liu", "lo", "long", "lou", "lu", "luan", "lun", "luo", "lv", "lve", "m", "ma", "mai", "man",
    "mang", "mao", "me", "mei", "men", "meng", "mi", "mian", "miao", "mie", "min", "ming", "miu",
    "mo", "mou", "mu", "n", "na", "nai", "nan", "nang", "nao", "ne", "nei", "nen", "neng", "ng",
    "ni", "nia", "nian", "niang", "niao", "nie", "nin", "ning", "niu", "nong", "nou", "nu", "nuan",
    "nun", "nuo", "nv", "nve", "o", "ou", "pa", "pai", "pan", "pang", "pao", "pei", "pen", "peng",
    "pi", "pian", "piao", "pie", "pin", "ping", "po", "pou", "pu", "qi", "qia", "qian", "qiang",
    "qiao", "qie", "qin", "qing", "qiong", "qiu", "qu", "quan", "que", "qun", "ran", "rang", "rao",
    "re", "ren", "reng", "ri", "rong", "rou", "ru", "rua", "ruan", "rui", "run", "ruo", "sa",
    "sai", "san", "sang", "sao", "se", "sei", "sen", "seng", "sha", "shai", "shan", "shang",
    "shao", "she", "shei", "shen", "sheng", "shi", "shou", "shu", "shua", "shuai", "shuan",
    "shuang", "shui", "shun", "shuo", "si", "song", "sou", "su", "suan", "sui", "sun", "suo", "ta",
    "tai", "tan", "tang", "tao", "te", "tei", "teng", "ti", "tian", "tiao", "tie", "ting", "tong",
    "tou", "tu", "tuan", "tui", "tun", "tuo", "wa", "wai", "wan", "wang", "wei", "wen", "weng",
    "wo", "wu", "xi", "xia", "xian", "xiang", "xiao", "xie", "xin", "xing", "xiong", "xiu", "xu",
    "xuan", "xue", "xun", "ya", "yan", "yang", "yao", "ye", "yi", "yin", "ying", "yo", "yong",
    "you", "yu", "yuan", "yue", "yun", "za", "zai", "zan", "zang", "zao", "ze", "zei", "zen",
    "zeng", "zha", "zhai", "zhan", "zhang", "zhao", "zhe", "zhei", "zhen", "zheng", "zhi", "zhong",
    "zhou", "zhu", "zhua", "zhuai", "zhuan", "zhuang", "zhui", "zhun", "zhuo", "zi", "zong", "zou",
    "zu", "zuan", "zui", "zun", "zuo",
];

const LETTERS: u16 = 26;

/// A toneless syllable, with `v` for ü (`lv`, `lve`, but `ju`).
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Syllable(u16);

/// Consecutive syllables, such as all that begin with `zh`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SyllableRange {
    /// The first syllable of the range.
    pub first: Syllable,
    /// The last one, included.
    pub last: Syllable,
}

impl Syllable {
    /// How many syllables there are, letters included.
    pub const COUNT: usize = SPELLINGS.len();

    /// The syllable with exactly this spelling.
    pub fn parse(spelling: &str) -> Option<Self> {
        SPELLINGS.binary_search(&spelling).ok().map(|id| Self(id as u16))
    }

    /// The syllable with this id.
    pub fn from_id(id: usize) -> Option<Self> {
        (id < Self::COUNT).then_some(Self(id as u16))
    }

    /// The reading of a Latin letter, of either case, inside a word.
    pub fn of_letter(letter: char) -> Option<Self> {
        letter.is_ascii_alphabetic().then(|| Self(letter.to_ascii_uppercase() as u16 - 'A' as u16))
    }

    /// Every syllable but the letters, in alphabetical order.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (LETTERS..Self::COUNT as u16).map(Self)
    }

    /// The syllables that begin with `prefix`.
    pub fn starting_with(prefix: &str) -> Option<SyllableRange> {
        let first = SPELLINGS.partition_point(|spelling| *spelling < prefix);
        let count = SPELLINGS[first..].partition_point(|spelling| spelling.starts_with(prefix));
        (count > 0).then(|| SyllableRange {
            first: Self(first as u16),
            last: Self((first + count - 1) as u16),
        })
    }

    /// The syllable's place in the table. Stored data that must outlive a model holds spellings.
    pub fn id(self) -> usize {
        self.0.into()
    }

    /// Whether this reads a Latin letter.
    pub fn is_letter(self) -> bool {
        self.0 < LETTERS
    }

    /// Whether it has a vowel, unlike a hum such as `ng`.
    pub fn has_vowel(self) -> bool {
        self.as_str().contains(['a', 'e', 'i', 'o', 'u', 'v'])
    }

    /// The spelling in full pinyin.
    pub fn as_str(self) -> &'static str {
        SPELLINGS.get(self.id()).copied().unwrap_or_default()
    }

    /// The initial (with `y` and `w`; empty for `an` or `ng`) and the final.
    pub fn split(self) -> (&'static str, &'static str) {
        let spelling = self.as_str();
        spelling.split_at(spelling.find(['a', 'e', 'i', 'o', 'u', 'v']).unwrap_or(0))
    }

    /// The whole table as text, for a file to record what its ids mean.
    pub fn table() -> String {
        SPELLINGS.join(" ")
    }
}

impl SyllableRange {
    /// The readings of the Latin letters.
    pub const LETTERS: Self = Self { first: Syllable(0), last: Syllable(LETTERS - 1) };

    /// Whether `syllable` is in the range.
    pub fn contains(self, syllable: Syllable) -> bool {
        self.first <= syllable && syllable <= self.last
    }

    /// The syllables of the range, in order.
    pub fn iter(self) -> impl Iterator<Item = Syllable> {
        (self.first.0..=self.last.0).map(Syllable)
    }
}

impl From<Syllable> for SyllableRange {
    fn from(syllable: Syllable) -> Self {
        Self { first: syllable, last: syllable }
    }
}

impl fmt::Display for Syllable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

impl fmt::Debug for Syllable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_sorted() {
        assert!(SPELLINGS.is_sorted_by(|a, b| a < b));
        assert_eq!(Syllable::of_letter('z').map(Syllable::as_str), Some("Z"));
    }

    #[test]
    fn a_prefix_is_a_range() {
        let found: Vec<_> = Syllable::starting_with("go").unwrap().iter().collect();
        assert_eq!(format!("{found:?}"), "[gong, gou]");
        assert_eq!(Syllable::starting_with("gv"), None);
    }
}

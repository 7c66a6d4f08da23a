//! Zhuyin (bopomofo) on the standard keyboard, 大千.

use super::{Syllable, Tone};

/// The keys of [`SYMBOLS`], in the same order.
const KEYS: &str = "1qaz2wsxedcrfv5tgbyhnujm8ik,9ol.0p;/-";
const SYMBOLS: &str = "ㄅㄆㄇㄈㄉㄊㄋㄌㄍㄎㄏㄐㄑㄒㄓㄔㄕㄖㄗㄘㄙㄧㄨㄩㄚㄛㄜㄝㄞㄟㄠㄡㄢㄣㄤㄥㄦ";
/// The keys and marks of tones 1 to 5.
const TONES: [(u8, char); 5] = [(b' ', 'ˉ'), (b'6', 'ˊ'), (b'3', 'ˇ'), (b'4', 'ˋ'), (b'7', '˙')];

/// In the order of [`SYMBOLS`].
const INITIALS: [&str; 21] = [
    "b", "p", "m", "f", "d", "t", "n", "l", "g", "k", "h", "j", "q", "x", "zh", "ch", "sh", "r",
    "z", "c", "s",
];

/// Pinyin's finals, with v for ü, and the syllables that have no vowel.
#[rustfmt::skip]
const FINALS: [(&str, &str); 44] = [
    ("a", "ㄚ"), ("o", "ㄛ"), ("e", "ㄜ"), ("ai", "ㄞ"), ("ei", "ㄟ"), ("ao", "ㄠ"), ("ou", "ㄡ"),
    ("an", "ㄢ"), ("en", "ㄣ"), ("ang", "ㄤ"), ("eng", "ㄥ"), ("er", "ㄦ"),
    ("i", "ㄧ"), ("ia", "ㄧㄚ"), ("io", "ㄧㄛ"), ("ie", "ㄧㄝ"), ("iao", "ㄧㄠ"), ("iu", "ㄧㄡ"),
    ("iou", "ㄧㄡ"), ("ian", "ㄧㄢ"), ("in", "ㄧㄣ"), ("iang", "ㄧㄤ"), ("ing", "ㄧㄥ"),
    ("u", "ㄨ"), ("ua", "ㄨㄚ"), ("uo", "ㄨㄛ"), ("uai", "ㄨㄞ"), ("ui", "ㄨㄟ"), ("uei", "ㄨㄟ"),
    ("uan", "ㄨㄢ"), ("un", "ㄨㄣ"), ("uen", "ㄨㄣ"), ("uang", "ㄨㄤ"), ("ong", "ㄨㄥ"), ("ueng", "ㄨㄥ"),
    ("v", "ㄩ"), ("ve", "ㄩㄝ"), ("van", "ㄩㄢ"), ("vn", "ㄩㄣ"), ("iong", "ㄩㄥ"),
    ("m", "ㄇ"), ("n", "ㄋ"), ("ng", "ㄥ"), ("hm", "ㄏㄇ"),
];

/// Characters whose tone in Taiwan is not the mainland's, which the model has. Model-written.
const TAIWAN_TONES: [(u8, &str); 4] = [
    (1, "绩迹萎绥哮坊框眶伐"),
    (2, "期危微薇巍椰涛突跌击储驯筑叔淑菽寂惜息熄昔锡质拙掇帆藩缚掷夹拈"),
    (3, "发档拥亚剖颇悄"),
    (4, "企究播综夕汐矽蹈识俄讽紊署伪曙菌敛穴法"),
];

/// The key of a symbol or of a tone's mark.
pub fn key_of(symbol: char) -> Option<u8> {
    let tone = || TONES.iter().find(|tone| tone.1 == symbol).map(|tone| tone.0);
    SYMBOLS.chars().zip(KEYS.bytes()).find(|it| it.0 == symbol).map(|it| it.1).or_else(tone)
}

/// The symbol on `key`. The keys of the tones have none.
pub fn symbol(key: u8) -> Option<char> {
    // The symbols all take three bytes.
    SYMBOLS[3 * KEYS.bytes().position(|it| it == key)?..].chars().next()
}

/// The tone on `key`, and its mark.
pub fn tone(key: u8) -> Option<(Tone, char)> {
    let (number, &(_, mark)) = (1..).zip(&TONES).find(|(_, tone)| tone.0 == key)?;
    Some((Tone::new(number)?, mark))
}

/// The key of a tone.
pub fn tone_key(tone: Tone) -> u8 {
    TONES[usize::from(tone.number()) - 1].0
}

/// Whether people in Taiwan say a Simplified `character` in `tone`, unlike those on the mainland.
pub fn is_taiwan_tone(character: char, tone: Tone) -> bool {
    TAIWAN_TONES.iter().any(|(number, all)| *number == tone.number() && all.contains(character))
}

/// The keys of a syllable.
pub fn syllable_keys(syllable: Syllable) -> Option<Vec<u8>> {
    let (initial, rhyme) = syllable.split();
    keys(initial, rhyme)
}

/// The keys of an initial and a final of pinyin, whether or not they make a syllable.
pub fn keys(initial: &str, rhyme: &str) -> Option<Vec<u8>> {
    // Pinyin writes a medial with no initial as y or w, and ü as u where no u can stand.
    let (initial, rhyme) = match (initial, rhyme.split_at_checked(1)?) {
        ("y", ("u", rest)) => ("", format!("v{rest}")),
        ("j" | "q" | "x", ("u", rest)) => (initial, format!("v{rest}")),
        ("y", ("i", _)) | ("w", ("u", _)) => ("", rhyme.to_owned()),
        ("y", _) => ("", format!("i{rhyme}")),
        ("w", _) => ("", format!("u{rhyme}")),
        ("zh" | "ch" | "sh" | "r" | "z" | "c" | "s", ("i", "")) => (initial, String::new()),
        ("", ("h", "ng")) => ("h", "ng".to_owned()),
        _ => (initial, rhyme.to_owned()),
    };
    let first = INITIALS.iter().zip(KEYS.bytes()).find(|it| *it.0 == initial).map(|it| it.1);
    let rest = if rhyme.is_empty() { "" } else { FINALS.iter().find(|it| it.0 == rhyme)?.1 };
    Some(first.into_iter().chain(rest.chars().filter_map(key_of)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    fn written(syllable: Syllable) -> String {
        syllable_keys(syllable).unwrap().into_iter().map(|key| symbol(key).unwrap()).collect()
    }

    #[test]
    fn syllables_have_their_standard_spelling() {
        let pairs = "ni ㄋㄧ,zhi ㄓ,si ㄙ,ri ㄖ,yi ㄧ,ying ㄧㄥ,you ㄧㄡ,ye ㄧㄝ,yong ㄩㄥ,yu ㄩ,yuan ㄩㄢ,\
            wu ㄨ,wei ㄨㄟ,weng ㄨㄥ,ju ㄐㄩ,xun ㄒㄩㄣ,que ㄑㄩㄝ,lve ㄌㄩㄝ,lu ㄌㄨ,jiong ㄐㄩㄥ,\
            zhong ㄓㄨㄥ,gui ㄍㄨㄟ,liu ㄌㄧㄡ,dun ㄉㄨㄣ,bo ㄅㄛ,er ㄦ,chuang ㄔㄨㄤ";
        for (pinyin, zhuyin) in pairs.split(',').filter_map(|pair| pair.split_once(' ')) {
            assert_eq!(written(Syllable::parse(pinyin).unwrap()), zhuyin);
        }
    }

    #[test]
    fn only_hums_share_a_spelling() {
        let mut seen = BTreeSet::new();
        let shared = Syllable::all().filter(|&it| !seen.insert(written(it)));
        assert_eq!(Vec::from_iter(shared.map(Syllable::as_str)), ["hng", "ng"]);
    }
}

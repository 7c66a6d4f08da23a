//! Finds the word, the pinyin and the weight among a row's cells, and leaves its notes out.

use super::readings::{OrReason, Readings, checked_word, is_english, is_pinyin};
use super::weights::Weight;
use crate::lexicon::{is_han, spoken_chars};
use crate::spelling::parse_reading;
use crate::text::SEPARATORS;

const WORD_LABELS: &str = "word words text phrase term hanzi chinese 词 词语 词条 词汇 词组 单词 汉字 中文 短语 詞 詞語 詞條";
const PINYIN_LABELS: &str = "pinyin code reading 拼音 读音 编码 注音 讀音 編碼";
const WEIGHT_LABELS: &str = "weight count frequency freq score 词频 权重 频率 频次 次数 詞頻 權重";
/// jieba's lists end with a part of speech of at most this many letters, such as `nr`.
const MAX_TAG_BYTES: usize = 3;

/// `row` up to a `#` or `//` that follows a space or a separator, outside quotes.
pub fn without_note(row: &str) -> &str {
    let mut is_quoted = false;
    let is_note = |&at: &usize| {
        let (before, after) = row.split_at(at);
        is_quoted ^= after.starts_with('"');
        !is_quoted
            && (after.starts_with('#') || after.starts_with("//"))
            && before.ends_with(|it: char| it.is_whitespace() || SEPARATORS.contains(&it))
    };
    let start = row.match_indices(['#', '/', '"']).map(|(at, _)| at).find(is_note);
    start.map_or(row, |start| row[..start].trim_end())
}

/// Where the word, the pinyin and the weight are.
#[derive(Clone, Copy)]
pub struct Columns(pub [Option<usize>; 3]);

impl Columns {
    /// The columns that `cells` name, if they are a header.
    pub fn of_header(cells: &[&str]) -> Option<Self> {
        let find = |labels: &str| {
            let is_label = |cell: &&str| labels.split(' ').any(|it| it.eq_ignore_ascii_case(cell));
            cells.iter().position(is_label)
        };
        let columns = Self([WORD_LABELS, PINYIN_LABELS, WEIGHT_LABELS].map(find));
        // 词语 with a number or pinyin beside it is a word like any other.
        columns.0[0].filter(|&at| columns.has_several() || cells[at].is_ascii()).map(|_| columns)
    }

    pub fn has_several(self) -> bool {
        self.0.iter().flatten().count() > 1
    }

    /// The word, the pinyin and the weight. Those that are missing are empty.
    pub fn of<'a>(self, cells: &[&'a str]) -> [&'a str; 3] {
        self.0.map(|at| at.and_then(|at| cells.get(at).copied()).unwrap_or_default())
    }
}

/// A row with no header, whose fields are known by their contents.
#[derive(Default)]
pub struct Fields<'a> {
    pub word: &'a str,
    pub pinyin: String,
    pub weight: &'a str,
    pub is_pinyin_first: bool,
}

enum Field<'a> {
    /// Chinese text or, in a row that has none, the first text.
    Word(&'a str),
    Number(&'a str),
    /// Any other text, up to the end of its cell.
    Latin(String),
}

impl<'a> Fields<'a> {
    /// Once the word has its pinyin or its weight, any further text begins a note. So does
    /// what QQ Pinyin repeats in `ci'ku 词库 5 Z, ci'ku 5`.
    pub fn find(cells: &[&'a str], readings: Readings) -> OrReason<Self> {
        let all = classify(cells);
        let mut found = Self::default();
        let spells = |word: &str, pinyin: &str| {
            let Ok(word) = checked_word(word) else { return false };
            let fits = |reading: Vec<_>| readings.fits(&word, &reading);
            !pinyin.is_empty() && readings.of_pinyin(&word, pinyin).is_ok_and(fits)
        };
        let mut is_weight_after_word = false;
        for (index, field) in all.iter().enumerate() {
            match field {
                Field::Word(word) if found.word.is_empty() => {
                    (found.word, found.is_pinyin_first) = (word, !found.pinyin.is_empty());
                }
                Field::Word(other) => {
                    let is_bracketed = other.starts_with(['(', '（', '[', '【']);
                    let is_complete = !found.pinyin.is_empty() || is_weight_after_word;
                    let is_word =
                        matches!(all.get(index + 1), Some(Field::Latin(it)) if spells(other, it));
                    if is_bracketed || is_complete && !is_word {
                        break;
                    }
                    return Err(
                        "the row has more than one Chinese field; add a header such as word,pinyin",
                    );
                }
                // A row number may lead, and libpinyin's tables have an id before the count.
                Field::Number(_) if is_weight_after_word && matches!(all[0], Field::Word(_)) => {
                    return Err(
                        "the row has more than one number; add a header such as word,pinyin,weight",
                    );
                }
                Field::Number(number) => {
                    (found.weight, is_weight_after_word) = (number, !found.word.is_empty());
                }
                Field::Latin(text) if found.pinyin.is_empty() => {
                    if is_weight_after_word && is_remark(found.word, text) {
                        break;
                    }
                    found.pinyin.clone_from(text);
                }
                Field::Latin(_) if is_weight_after_word || spells(found.word, &found.pinyin) => {
                    break;
                }
                Field::Latin(text) => found.pinyin.extend([" ", text]),
            }
        }
        Ok(found)
    }
}

fn classify<'a>(cells: &[&'a str]) -> Vec<Field<'a>> {
    let is_number = |text: &str| Weight::parse(text).is_some();
    // Pinyin after an empty cell has lost its word.
    let lacks_word = matches!(cells, ["", next, ..] if is_pinyin(next));
    let mut seeks_english = !lacks_word && !cells.iter().any(|cell| cell.contains(is_han));
    let mut fields = Vec::new();
    for &cell in cells.iter().filter(|cell| !cell.is_empty()) {
        // A count may have spaces between its thousands.
        if is_number(cell) {
            fields.push(Field::Number(cell));
            continue;
        }
        let first = fields.len();
        for token in cell.split_whitespace() {
            match &mut fields[first..] {
                _ if token.contains(is_han) => fields.push(Field::Word(token)),
                _ if is_number(token) => fields.push(Field::Number(token)),
                _ if std::mem::take(&mut seeks_english) => fields.push(Field::Word(token)),
                [.., Field::Latin(text)] => text.extend([" ", token]),
                _ => fields.push(Field::Latin(token.to_owned())),
            }
        }
    }
    fields
}

/// Whether the `text` after a word and its count is something other than an attempt at pinyin.
fn is_remark(word: &str, text: &str) -> bool {
    if is_english(word) {
        return true;
    }
    let count = (text.len() <= MAX_TAG_BYTES).then(|| spoken_chars(word).count());
    let spells = |count| parse_reading(text, count).is_some_and(|it| !it[0].is_letter());
    // A word's own letters may begin its pinyin.
    !spells(count) && (count.is_some() || !word.contains(|it: char| it.is_ascii_alphabetic()))
}

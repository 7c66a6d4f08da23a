//! Rows of a word, its pinyin and a weight: plain lists, spreadsheets, libime and libpinyin.

use super::rows::{Rows, Weight};
use super::{Format, LineReader};
use crate::Result;
use crate::lexicon::is_han;
use crate::spelling::parse_reading;

const SEPARATORS: [char; 6] = ['\t', ';', '|', ',', '；', '，'];
/// A header is looked for in this many rows. Those above it are a title.
const HEADER_ROWS: usize = 6;
const WORD_LABELS: &str = "word words text phrase term hanzi chinese 词 词语 词条 词汇 词组 单词 汉字 中文 短语 詞 詞語 詞條";
const PINYIN_LABELS: &str = "pinyin code reading 拼音 读音 编码 注音 讀音 編碼";
const WEIGHT_LABELS: &str = "weight count frequency freq score 词频 权重 频率 频次 次数 詞頻 權重";

/// Where the word, the pinyin and the weight are.
#[derive(Clone, Copy)]
pub struct Columns(pub [Option<usize>; 3]);

impl Columns {
    pub fn take(self, fields: &[&str], line: usize, rows: &mut Rows) {
        let [text, pinyin, weight] =
            self.0.map(|at| at.and_then(|at| fields.get(at)).map_or("", |it| it.trim()));
        rows.take(line, text, pinyin, weight);
    }

    fn of_header(fields: &[&str]) -> Option<Self> {
        let find = |labels: &str| {
            fields
                .iter()
                .position(|field| labels.split(' ').any(|label| label.eq_ignore_ascii_case(field)))
        };
        let columns = [WORD_LABELS, PINYIN_LABELS, WEIGHT_LABELS].map(find);
        // 词语 with a number or pinyin beside it is a word like any other.
        let has_two_labels = columns.iter().flatten().count() > 1;
        columns[0].filter(|&at| has_two_labels || fields[at].is_ascii()).map(|_| Self(columns))
    }
}

pub fn separator_of(line: &str) -> Option<char> {
    SEPARATORS.into_iter().find(|&it| line.contains(it) && split(line, it).len() > 1)
}

/// Splits at each `separator` that is not inside quotes.
pub fn split(line: &str, separator: char) -> Vec<&str> {
    let mut is_quoted = false;
    let fields = line.split(|character| {
        is_quoted ^= character == '"';
        character == separator && !is_quoted
    });
    fields.map(|field| field.trim().trim_matches('"').trim()).collect()
}

pub struct Reader {
    format: Option<Format>,
    header: Option<(char, Columns)>,
    seen: usize,
    has_apostrophes: bool,
    /// The least and the greatest weight.
    range: Option<(f32, f32)>,
}

impl Reader {
    pub fn new(format: Option<Format>) -> Self {
        Self { format, header: None, seen: 0, has_apostrophes: false, range: None }
    }

    /// Without a header, each field's contents tell what it is.
    fn read_unlabelled(&mut self, fields: &[&str], line: usize, rows: &mut Rows) {
        let is_number = |token: &&str| Weight::parse(token).is_some();
        let mut tokens = Vec::new();
        for field in fields.iter().filter(|field| !field.is_empty()) {
            match is_number(field) {
                true => tokens.push(*field),
                false => tokens.extend(field.split_whitespace()),
            }
        }
        let mut words = tokens.iter().copied().filter(|token| token.contains(is_han));
        let text = words.next().unwrap_or_default();
        let mut numbers = tokens.iter().copied().filter(is_number);
        let weight = numbers.next_back().unwrap_or_default();
        // A row number may lead, and libpinyin's tables have an id before the count.
        if words.next().is_some() {
            return rows.skip(
                line,
                "the row has more than one Chinese field; add a header such as word,pinyin",
            );
        } else if numbers.next().is_some() && tokens[0] == text {
            return rows.skip(
                line,
                "the row has more than one number; add a header such as word,pinyin,weight",
            );
        }
        let spelled: Vec<_> =
            tokens.iter().copied().filter(|it| *it != text && !is_number(it)).collect();
        let mut pinyin = spelled.join(" ");
        // jieba's lists end with a part of speech, such as `nr`.
        if matches!(tokens[..], [_, count, tag] if count == weight && tag.len() <= 3)
            && parse_reading(&pinyin, Some(text.chars().count())).is_none_or(|it| it[0].is_letter())
        {
            pinyin.clear();
        }
        self.has_apostrophes |= pinyin.contains('\'') && spelled.len() == 1;
        self.note(weight);
        rows.take(line, text, &pinyin, weight);
    }

    fn note(&mut self, weight: &str) {
        if let Some(Weight::Number(weight)) = Weight::parse(weight) {
            let (least, most) = self.range.unwrap_or((weight, weight));
            self.range = Some((least.min(weight), most.max(weight)));
        }
    }
}

impl LineReader for Reader {
    fn read(&mut self, line: &str, number: usize, rows: &mut Rows) -> Result<()> {
        let line = line.trim_start_matches('\u{FEFF}');
        let separator = self.header.map(|(separator, _)| separator).or_else(|| separator_of(line));
        let fields = split(line, separator.unwrap_or(' '));
        if fields.iter().all(|field| field.is_empty()) {
            return Ok(());
        }
        self.seen += 1;
        let header = (self.seen <= HEADER_ROWS || self.header.is_some())
            .then(|| Columns::of_header(&fields));
        match (header.flatten(), self.header) {
            (Some(columns), earlier) => {
                let has_several = columns.0.iter().flatten().count() > 1;
                if earlier.is_none() && (has_several || self.seen == 1) {
                    rows.skip_taken("the row is above the header");
                    // Spaces separate syllables too, so they don't tell columns apart.
                    self.header = separator.map(|separator| (separator, columns));
                }
                rows.skip(number, "the row is a header");
            }
            (None, Some((_, columns))) => {
                self.note(columns.0[2].and_then(|at| fields.get(at)).unwrap_or(&""));
                columns.take(&fields, number, rows);
            }
            (None, None) => self.read_unlabelled(&fields, number, rows),
        }
        Ok(())
    }

    /// libime's offsets lie around 0. libpinyin's counts are whole, with -1 for its default.
    fn finish(&self) -> Result<Format> {
        Ok(self.format.unwrap_or(match self.range {
            Some((-1.0, 5.0..)) if self.has_apostrophes => Format::Libpinyin,
            Some((..0.0, _)) => Format::Libime,
            Some((0.0, ..5.0) | (_, ..1.0)) if self.has_apostrophes => Format::Libime,
            Some(_) if self.has_apostrophes => Format::Libpinyin,
            _ => Format::Plain,
        }))
    }
}

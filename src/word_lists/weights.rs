//! Puts each format's weights on the scale of the model's word frequencies.

use super::options::Format;
use crate::learning::Entry;
use crate::{Result, memory};
use unicode_normalization::UnicodeNormalization;

/// No imported word counts as more common than this, so a list cannot unseat everyday words.
const HIGHEST: f32 = -3.5;
const LOWEST: f32 = -10.0;
/// A word that is frequent in some field's corpus need not be so for this user.
const MAX_BONUS: f32 = 1.2;
/// How much of a ratio between counts carries over to this user, on the log scale.
const DAMPING: f32 = 0.6;
/// A dictionary keeps scores to a twentieth.
const STEPS_PER_UNIT: f32 = 20.0;
/// What libpinyin gives a phrase that has no count.
const LIBPINYIN_COUNT: f32 = 5.0;

/// A weight as the file gives it. What it means depends on the format.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weight {
    Absent,
    Number(f32),
    /// The share of a word's uses that have this reading.
    Share(f32),
    /// The word comes with a score of Yinzi's own.
    Scored,
}

impl Weight {
    pub fn parse(field: &str) -> Option<Self> {
        if field.starts_with(char::is_alphabetic) {
            return None;
        }
        let field = in_plain_digits(field.nfkc().collect());
        let number = |text: &str| text.parse().ok().filter(|number: &f32| number.is_finite());
        match field.strip_suffix('%') {
            _ if field.is_empty() => Some(Self::Absent),
            Some(percent) => number(percent).map(|percent| Self::Share(percent / 100.0)),
            None => number(&field).map(Self::Number),
        }
    }
}

/// Whether `marks` part `number` into thousands, as in `1,250`.
fn is_grouped(number: &str, marks: &[char]) -> bool {
    let is_digits = |group: &str| group.bytes().all(|it| it.is_ascii_digit());
    let mut groups = number.split(marks);
    groups.next().is_some_and(|it| (1..=3).contains(&it.len()) && is_digits(it))
        && groups.all(|it| it.len() == 3 && is_digits(it))
        && !number.starts_with('0')
}

/// `number` with nothing between its thousands, and a point before its fraction. One point is taken
/// for that, and one comma for thousands, until [`settle_marks`] has seen the other rows.
fn in_plain_digits(number: String) -> String {
    let has_points = number.matches('.').count() > 1 && is_grouped(&number, &['.']);
    match has_points || is_grouped(&number, &[',', ' ']) {
        true => number.replace(['.', ',', ' '], ""),
        false => number.replace(',', "."),
    }
}

/// What the one point or comma in a number does.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Decimal(char),
    /// As in `1.250`, which is over a thousand in much of Europe.
    DecimalOrThousands(char),
}

impl Mark {
    pub fn of(number: &str) -> Option<Self> {
        let mut marks = number.chars().filter(|it| matches!(it, '.' | ','));
        let mark = marks.next().filter(|_| marks.next().is_none())?;
        Some(match is_grouped(number, &[mark]) {
            true => Self::DecimalOrThousands(mark),
            false => Self::Decimal(mark),
        })
    }
}

/// A word that was taken.
pub struct Row {
    pub line: usize,
    pub weight: Weight,
    pub mark: Option<Mark>,
    pub entry: Entry,
}

/// A spreadsheet writes numbers as its locale does, so the whole list shows what a mark means.
fn settle_marks(rows: &mut [Row]) {
    let has = |mark| rows.iter().any(|row| row.mark == Some(mark));
    let has_decimal_comma = has(Mark::Decimal(','));
    let has_decimal_point =
        has(Mark::Decimal('.')) || (has(Mark::DecimalOrThousands(',')) && !has_decimal_comma);
    for row in rows {
        let Weight::Number(number) = &mut row.weight else { continue };
        match row.mark {
            Some(Mark::DecimalOrThousands('.')) if !has_decimal_point => *number *= 1000.0,
            Some(Mark::DecimalOrThousands(',')) if has_decimal_comma => *number /= 1000.0,
            _ => {}
        }
    }
}

pub fn score(rows: &mut [Row], format: Format) -> Result<()> {
    if format == Format::Plain {
        settle_marks(rows);
    }
    // The longer the list, the less likely any one of its words.
    let typical = Entry::DEFAULT_SCORE - DAMPING * (rows.len() as f32).log10();
    let count = |row: &Row| match row.weight {
        Weight::Number(count) if count > 0.0 => Some(count),
        _ => None,
    };
    let mut counts = memory::collect(rows.iter().filter_map(count))?;
    counts.sort_unstable_by(f32::total_cmp);
    let (least, median) = counts.first().map_or((0.5, 0.5), |&it| (it, counts[counts.len() / 2]));
    // Counts come from corpora of any size, so only their ratios mean anything.
    let relative = |count: f32| {
        if counts.is_empty() { 0.0 } else { DAMPING * (count.max(least / 2.0) / median).log10() }
    };
    for row in rows {
        let offset = match (format, row.weight) {
            (_, Weight::Scored) => continue,
            (Format::Libime, Weight::Number(offset)) => offset,
            // These count the user's own commits.
            (Format::RimeUser, Weight::Number(commits)) => DAMPING * commits.max(0.5).log10(),
            (Format::Libpinyin, Weight::Absent | Weight::Number(..0.0)) => {
                relative(LIBPINYIN_COUNT)
            }
            (_, Weight::Number(count)) => relative(count).min(MAX_BONUS),
            (_, Weight::Share(share)) => share.clamp(1e-4, 1.0).log10(),
            (_, Weight::Absent) => 0.0,
        };
        row.entry.score =
            ((typical + offset).clamp(LOWEST, HIGHEST) * STEPS_PER_UNIT).round() / STEPS_PER_UNIT;
    }
    Ok(())
}

//! Writing the date and time into a dynamic phrase.

use super::numerals::Numerals;
use crate::learning::template::{Piece, Quantity, Style, pieces};
use tz::UtcDateTime;

/// `template` with its variables as a wall clock shows them `now`.
pub(super) fn fill(template: &str, now: &UtcDateTime) -> String {
    String::from_iter(pieces(template).map(|(piece, source)| match piece {
        Piece::Variable(quantity, style) => write(quantity, style, now),
        Piece::Text(text) => text.to_owned(),
        Piece::Unknown => source.to_owned(),
    }))
}

fn write(quantity: Quantity, style: Style, now: &UtcDateTime) -> String {
    let value: u64 = match quantity {
        Quantity::Year => now.year().unsigned_abs().into(),
        Quantity::ShortYear => (now.year().unsigned_abs() % 100).into(),
        Quantity::Month => now.month().into(),
        Quantity::Day => now.month_day().into(),
        Quantity::Weekday => now.week_day().into(),
        Quantity::Hour => now.hour().into(),
        Quantity::ClockHour => ((now.hour() + 11) % 12 + 1).into(),
        Quantity::HalfOfDay => (now.hour() / 12).into(),
        Quantity::Minute => now.minute().into(),
        Quantity::Second => now.second().into(),
    };
    match (quantity, style, value) {
        (Quantity::HalfOfDay, Style::Chinese, _) => ["上午", "下午"][value as usize].into(),
        (Quantity::HalfOfDay, ..) => ["AM", "PM"][value as usize].into(),
        (_, Style::Plain, _) => value.to_string(),
        (_, Style::TwoDigits, _) => format!("{value:02}"),
        (Quantity::Year | Quantity::ShortYear, ..) => {
            Numerals::YEARS.digits(&format!("{value:02}"))
        }
        (Quantity::Weekday, _, 0) => "日".into(),
        (Quantity::Minute | Quantity::Second, _, 1..10) => {
            Numerals::PLAIN.digits(&format!("0{value}"))
        }
        _ => Numerals::PLAIN.whole(value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_variable_is_written() {
        let afternoon = UtcDateTime::new(2026, 3, 8, 14, 5, 30, 0).unwrap();
        let midnight = UtcDateTime::new(2009, 12, 21, 0, 0, 9, 0).unwrap();
        for (template, first, second) in [
            (
                "$year $year_yy $year_cn $year_yy_cn",
                "2026 26 二〇二六 二六",
                "2009 09 二〇〇九 〇九",
            ),
            ("$month $month_mm $month_cn", "3 03 三", "12 12 十二"),
            ("$day $day_dd $day_cn $weekday $weekday_cn", "8 08 八 0 日", "21 21 二十一 1 一"),
            ("$fullhour $fullhour_hh $fullhour_cn", "14 14 十四", "0 00 零"),
            (
                "$halfhour $halfhour_hh $halfhour_cn $ampm$ampm_cn",
                "2 02 二 PM下午",
                "12 12 十二 AM上午",
            ),
            ("$minute:$second $minute_cn $second_cn", "05:30 零五 三十", "00:09 零 零九"),
            (
                "${day}_dd $year_$day $$day $5 ${ $",
                "8_dd 2026_8 $day $5 ${ $",
                "21_dd 2009_21 $day $5 ${ $",
            ),
        ] {
            assert_eq!([&afternoon, &midnight].map(|now| fill(template, now)), [first, second]);
        }
    }
}

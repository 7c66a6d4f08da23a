//! The variables of a dynamic phrase, named as Sogou names them: `$year`, or `${year}`.

/// What a variable tells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantity {
    Year,
    /// Without its century.
    ShortYear,
    Month,
    Day,
    /// From 0 for Sunday.
    Weekday,
    Hour,
    /// From 1 to 12.
    ClockHour,
    HalfOfDay,
    Minute,
    Second,
}

/// How a variable is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Plain,
    TwoDigits,
    Chinese,
}

const VARIABLES: [(&str, Quantity, Style); 24] = {
    use {Quantity::*, Style::*};
    [
        ("year", Year, Plain),
        ("year_cn", Year, Chinese),
        ("year_yy", ShortYear, TwoDigits),
        ("year_yy_cn", ShortYear, Chinese),
        ("month", Month, Plain),
        ("month_mm", Month, TwoDigits),
        ("month_cn", Month, Chinese),
        ("day", Day, Plain),
        ("day_dd", Day, TwoDigits),
        ("day_cn", Day, Chinese),
        ("weekday", Weekday, Plain),
        ("weekday_cn", Weekday, Chinese),
        ("fullhour", Hour, Plain),
        ("fullhour_hh", Hour, TwoDigits),
        ("fullhour_cn", Hour, Chinese),
        ("halfhour", ClockHour, Plain),
        ("halfhour_hh", ClockHour, TwoDigits),
        ("halfhour_cn", ClockHour, Chinese),
        ("ampm", HalfOfDay, Plain),
        ("ampm_cn", HalfOfDay, Chinese),
        ("minute", Minute, TwoDigits),
        ("minute_cn", Minute, Chinese),
        ("second", Second, TwoDigits),
        ("second_cn", Second, Chinese),
    ]
};

/// A stretch of a dynamic phrase.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece<'a> {
    Text(&'a str),
    Variable(Quantity, Style),
    /// A variable with a name that is not known.
    Unknown,
}

/// Each piece, with the part of `template` that it stands for. `$$` is a dollar sign, and so is a
/// `$` before anything that is no name.
pub fn pieces(mut template: &str) -> impl Iterator<Item = (Piece<'_>, &str)> {
    std::iter::from_fn(move || {
        let (piece, length) = first_piece(template)?;
        let source;
        (source, template) = template.split_at(length);
        Some((piece, source))
    })
}

fn first_piece(template: &str) -> Option<(Piece<'_>, usize)> {
    let Some(rest) = template.strip_prefix('$') else {
        let text = template.split('$').next().filter(|text| !text.is_empty())?;
        return Some((Piece::Text(text), text.len()));
    };
    let variable = |&(_, quantity, style)| Piece::Variable(quantity, style);
    if let Some((name, _)) = rest.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
        let known = VARIABLES.iter().find(|known| known.0 == name);
        return Some((known.map_or(Piece::Unknown, variable), "${}".len() + name.len()));
    }
    let fitting = VARIABLES.iter().filter(|known| rest.starts_with(known.0));
    Some(match fitting.max_by_key(|known| known.0.len()) {
        Some(known) => (variable(known), 1 + known.0.len()),
        None if rest.starts_with(|first: char| first.is_ascii_alphabetic()) => (Piece::Unknown, 1),
        None => (Piece::Text("$"), 1 + usize::from(rest.starts_with('$'))),
    })
}

pub fn check(template: &str) -> Result<(), &'static str> {
    match pieces(template).any(|(piece, _)| piece == Piece::Unknown) {
        true => Err("the phrase has a variable that is none of those for the date and time"),
        false => Ok(()),
    }
}

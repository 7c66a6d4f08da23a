//! A session's calls, each answered with its view.

use crate::reply::{Reply, kind_name};
use serde::{Deserialize, Serialize};
use yinzi::session::{Field, Key, Offset};
use yinzi::{Error, ErrorKind, Result, Session};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Press(String),
    Release(String),
    Select(usize),
    SelectSyllable(usize),
    UnselectSyllable,
    TurnPage(Direction),
    MoveHighlight(Direction),
    ClickPreedit(usize),
    SetContext(String),
    SetField(#[serde(with = "FieldNames")] Field),
    SetOptions(Vec<(String, String)>),
    Commit,
    FocusOut,
    Reset,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Next,
    Previous,
}

#[derive(Deserialize)]
#[serde(remote = "Field", rename_all = "lowercase")]
enum FieldNames {
    Normal,
    Private,
    Password,
}

/// Offsets are in UTF-16 units, as JavaScript's are.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct View<'a> {
    handled: bool,
    commit: &'a str,
    preedit: &'a str,
    cursor: usize,
    segments: Vec<Segment>,
    candidates: Vec<Candidate<'a>>,
    syllables: Vec<Syllable<'a>>,
    highlight: usize,
    page: usize,
    has_next_page: bool,
    is_predicting: bool,
    is_english: bool,
    is_full_width: bool,
    has_latin_punctuation: bool,
}

#[derive(Serialize)]
struct Segment {
    kind: String,
    start: usize,
    end: usize,
}

#[derive(Serialize)]
struct Candidate<'a> {
    label: &'a str,
    text: &'a str,
    comment: &'a str,
    kind: String,
}

#[derive(Serialize)]
struct Syllable<'a> {
    label: String,
    text: &'a str,
}

pub fn act(session: &mut Session, action: Action) -> Result<Reply> {
    let mut handled = true;
    match action {
        Action::Press(key) => handled = session.press(key.parse()?),
        Action::Release(key) => handled = session.press(key.parse::<Key>()?.released()),
        Action::Select(place) => session.select(place)?,
        Action::SelectSyllable(index) => session.select_syllable(index)?,
        Action::UnselectSyllable => handled = session.unselect_syllable(),
        Action::TurnPage(way) => handled = session.turn_page(way == Direction::Next),
        Action::MoveHighlight(way) => handled = session.move_highlight(way == Direction::Next),
        Action::ClickPreedit(offset) => click_preedit(session, offset)?,
        Action::SetContext(text) => session.set_context(&text),
        Action::SetField(field) => session.set_field(field),
        Action::SetOptions(options) => {
            options.iter().try_for_each(|(name, value)| session.set_option(name, value))?;
        }
        Action::Commit => session.commit(),
        Action::FocusOut => session.focus_out(),
        Action::Reset => session.reset(),
    }
    Reply::of(describe(session.view(), handled))
}

fn click_preedit(session: &mut Session, offset: usize) -> Result<()> {
    let units = Vec::from_iter(session.view().preedit.encode_utf16());
    let past = || Error::new(ErrorKind::OutOfRange, "the click is past the preedit's end");
    let before = units.get(..offset).ok_or_else(past)?;
    session.click_preedit(char::decode_utf16(before.iter().copied()).count())
}

fn describe(view: &yinzi::session::View, handled: bool) -> View<'_> {
    let units = |at: Offset| match at.bytes == at.characters {
        true => at.bytes,
        false => view.preedit.as_str()[..at.bytes].encode_utf16().count(),
    };
    let mut syllable_keys = view.syllable_keys.chars();
    View {
        handled,
        commit: &view.commit,
        preedit: &view.preedit,
        cursor: units(view.cursor),
        segments: Vec::from_iter(view.segments.iter().map(|it| Segment {
            kind: kind_name(it.kind),
            start: units(it.start),
            end: units(it.end),
        })),
        candidates: Vec::from_iter(view.candidates.iter().map(|it| Candidate {
            label: &it.label,
            text: &it.text,
            comment: &it.comment,
            kind: kind_name(it.kind),
        })),
        syllables: Vec::from_iter(
            view.syllables
                .iter()
                .map(|text| Syllable { label: String::from_iter(syllable_keys.next()), text }),
        ),
        highlight: view.highlight,
        page: view.page,
        has_next_page: view.has_next_page,
        is_predicting: view.is_predicting,
        is_english: view.is_english,
        is_full_width: view.is_full_width,
        has_latin_punctuation: view.has_latin_punctuation,
    }
}

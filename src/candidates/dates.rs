//! The date, the time and the weekday, for `rq`, `sj` and `xq` and after their words.

use super::clock::{LocalTime, system_time};
use super::numerals::Numerals;
use super::{Candidate, CandidateKind, PAGE, Query, Source};
use crate::lexicon::WordKey;
use crate::spelling::{Deviation, Extent, pack_keys};
use tz::UtcDateTime;

/// The forms take the last so many places of the first page, and of later ones.
const ON_PAGES: [usize; 2] = [2, 3];

/// None of the words that ask for them takes more keys.
const MAX_KEYS: usize = 10;

type Forms = fn(&UtcDateTime) -> Vec<String>;
/// The keys and the words that ask for each kind.
const KINDS: [(&[u8], &[&str], Forms); 3] =
    [(b"rq", &["日期"], dates), (b"sj", &["时间"], times), (b"xq", &["星期", "星期几"], weekdays)];

#[derive(Default)]
pub(super) struct Dates {
    /// The next is last. `None` until the input is found to ask for some.
    forms: Option<Vec<String>>,
    /// How many candidates were looked at.
    seen: usize,
}

impl Dates {
    fn find_forms(&mut self, query: &Query, listed: &[Candidate]) -> Option<Vec<String>> {
        let has_letters = !query.search.lattice().spells_with_digits;
        let by_keys = KINDS.iter().find(|kind| has_letters && kind.0 == query.typed);
        let new = listed.iter().skip(std::mem::replace(&mut self.seen, listed.len()));
        let kind = by_keys.or_else(|| {
            new.filter_map(|candidate| candidate.whole_word(query)).find_map(|word| {
                KINDS.iter().find(|kind| kind.1.iter().any(|it| WordKey::of(it.chars()) == word))
            })
        })?;
        Some(now(query).iter().flat_map(kind.2).rev().collect())
    }
}

pub(super) fn now(query: &Query) -> Option<UtcDateTime> {
    query.clock.map_or_else(system_time, |clock| clock()).and_then(on_the_wall)
}

/// What a calendar and a clock in the zone show.
fn on_the_wall(time: LocalTime) -> Option<UtcDateTime> {
    let seconds = time.unix_seconds.checked_add(time.utc_offset.into())?;
    UtcDateTime::from_timespec(seconds, 0).ok().filter(|it| (1..=9999).contains(&it.year()))
}

/// In double pinyin, `sj` and `xq` are syllables too, whose characters need the room.
fn is_syllable(query: &Query) -> bool {
    let meanings = || query.scorer.speller.meanings(pack_keys(query.typed)).iter();
    query.typed.len() == 2
        && meanings().any(|it| (it.extent, it.deviation) == (Extent::Whole, Deviation::None))
}

impl Source for Dates {
    fn restart(&mut self) {
        *self = Self::default();
    }

    fn propose(&mut self, query: &mut Query, listed: &[Candidate], draft: &mut Candidate) -> bool {
        if !query.options.dates || listed.is_empty() || query.typed.len() > MAX_KEYS {
            return false;
        }
        if self.forms.is_none() {
            self.forms = self.find_forms(query, listed);
        }
        let room =
            || if is_syllable(query) { 1 } else { ON_PAGES[usize::from(listed.len() >= PAGE)] };
        self.forms.is_some()
            && listed.len() % PAGE >= PAGE - room()
            && self.propose_last(query, draft)
    }

    fn propose_last(&mut self, query: &mut Query, draft: &mut Candidate) -> bool {
        let Some(form) = self.forms.as_mut().and_then(Vec::pop) else { return false };
        let text = query.options.script.show(&form);
        draft.set_text(query, CandidateKind::Shortcut, &text, query.typed.len());
        true
    }
}

fn dates(now: &UtcDateTime) -> Vec<String> {
    let (year, month, day) = (now.year(), now.month(), now.month_day());
    let [month_name, day_name] = [month, day].map(|it| Numerals::PLAIN.whole(it.into()));
    let year_name = Numerals::YEARS.digits(&year.to_string());
    vec![
        format!("{year}年{month}月{day}日"),
        format!("{year:04}-{month:02}-{day:02}"),
        format!("{year_name}年{month_name}月{day_name}日"),
        format!("{year:04}/{month:02}/{day:02}"),
        format!("{month}月{day}日"),
        format!("{year:04}.{month:02}.{day:02}"),
        format!("{year:04}{month:02}{day:02}"),
    ]
}

fn times(now: &UtcDateTime) -> Vec<String> {
    let (hour, minute, second) = (now.hour(), now.minute(), now.second());
    let part_of_day = match hour {
        0..6 => "凌晨",
        6..12 => "上午",
        12 => "中午",
        13..18 => "下午",
        _ => "晚上",
    };
    let on_the_dial = if hour > 12 { hour - 12 } else { hour };
    let (dates, exact) = (dates(now), format!("{hour:02}:{minute:02}:{second:02}"));
    vec![
        format!("{hour:02}:{minute:02}"),
        exact.clone(),
        format!("{hour}点{minute:02}分"),
        format!("{part_of_day}{on_the_dial}:{minute:02}"),
        format!("{} {exact}", dates[1]),
        format!("{} {exact}", dates[0]),
    ]
}

fn weekdays(now: &UtcDateTime) -> Vec<String> {
    let day = ['日', '一', '二', '三', '四', '五', '六'][usize::from(now.week_day())];
    let spoken = if day == '日' { '天' } else { day };
    vec![
        format!("星期{day}"),
        format!("周{day}"),
        format!("星期{spoken}"),
        format!("礼拜{spoken}"),
        format!("{} 星期{day}", dates(now)[0]),
    ]
}

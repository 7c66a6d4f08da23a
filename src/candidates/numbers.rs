//! `v` and a number, written out in Chinese.

use super::numerals::{Numerals, traditional};
use super::{Candidate, CandidateKind, Query, Source, after_prefix};
use crate::script::Script;
use crate::spelling::Speller;

/// What follows the `v` of `keys`, if that is nothing but digits and points, perhaps after a minus.
pub(crate) fn typed_number<'a>(keys: &'a [u8], speller: &Speller) -> Option<&'a str> {
    let number = str::from_utf8(after_prefix(b'v', keys, speller)?).ok()?;
    let unsigned = number.strip_prefix('-').unwrap_or(number);
    let is_number = unsigned.bytes().all(|key| key.is_ascii_digit() || key == b'.');
    (is_number && !unsigned.starts_with('.')).then_some(number)
}

#[derive(Default)]
pub(super) struct Numbers {
    /// The next is last. `None` until the input has been looked at.
    forms: Option<Vec<String>>,
}

impl Source for Numbers {
    fn restart(&mut self) {
        self.forms = None;
    }

    fn propose(&mut self, query: &mut Query, _: &[Candidate], draft: &mut Candidate) -> bool {
        let forms = self.forms.get_or_insert_with(|| {
            // After a selection, a v is what is left of a syllable such as lv.
            let is_wanted = query.options.numbers && query.offset == 0;
            let number = typed_number(query.typed, query.scorer.speller).filter(|_| is_wanted);
            let number = number.filter(|number| number.contains(|key: char| key.is_ascii_digit()));
            let Some(number) = number else { return Vec::new() };
            let as_typed = String::from_utf8_lossy(query.typed).into_owned();
            forms_of(number).into_iter().chain([as_typed]).rev().collect()
        });
        let Some(mut text) = forms.pop() else { return false };
        if query.options.script != Script::Simplified {
            text = text.chars().map(traditional).collect();
        }
        let kind = if forms.is_empty() { CandidateKind::Keys } else { CandidateKind::Shortcut };
        draft.set_text(query, kind, &text, query.typed.len());
        true
    }
}

/// The ways to write a number, most wanted first. A version such as 1.2.3 has none.
fn forms_of(number: &str) -> Vec<String> {
    let unsigned = number.trim_start_matches('-');
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    if fraction.contains('.') {
        return Vec::new();
    }
    let (plain, financial) = (Numerals::PLAIN, Numerals::FINANCIAL);
    let digits = unsigned.trim_end_matches('.');
    let mut forms =
        Vec::from_iter([&Numerals::YEARS, &plain, &financial].map(|it| it.digits(digits)));
    if let Some(value) = whole.parse().ok().filter(|_| whole.len() <= Numerals::MAX_DIGITS) {
        let read = [plain.decimal(value, fraction), financial.decimal(value, fraction)];
        let amounts = [financial, plain].into_iter().flat_map(|it| it.amount(value, fraction));
        forms.push(spoken(&read[0]));
        // A zero in front marks a code, which is read digit by digit.
        let place = usize::from(whole.len() > 1 && whole.starts_with('0'));
        forms.splice(place..place, read.into_iter().chain(amounts));
    }
    let sign = if unsigned.len() < number.len() { "负" } else { "" };
    forms.into_iter().map(|form| format!("{sign}{form}")).collect()
}

/// With 两 where people say it: before 千, and before a 万 or 亿 that it alone counts.
fn spoken(number: &str) -> String {
    let number = number.replace("二千", "两千");
    match number.strip_prefix('二').filter(|rest| rest.starts_with(['百', '万', '亿'])) {
        Some(rest) => format!("两{rest}"),
        None => number,
    }
}

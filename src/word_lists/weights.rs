//! Puts each format's weights on the scale of the model's word frequencies.

use super::Format;
use super::rows::{Row, Weight};
use crate::learning::Entry;

/// No imported word counts as more common than this, so a list cannot unseat everyday words.
const HIGHEST: f32 = -3.5;
const LOWEST: f32 = -10.0;
/// A word that is frequent in some field's corpus need not be so for this user.
const MAX_LIFT: f32 = 1.2;
/// What libpinyin gives a phrase that has no count.
const LIBPINYIN_COUNT: f32 = 5.0;

pub fn score(rows: &mut [Row], format: Format) {
    // The longer the list, the less likely any one of its words.
    let typical = Entry::DEFAULT_SCORE - 0.6 * (rows.len() as f32).log10();
    let count = |row: &Row| match row.weight {
        Weight::Number(count) if count > 0.0 => Some(count),
        _ => None,
    };
    let mut counts: Vec<f32> = rows.iter().filter_map(count).collect();
    counts.sort_unstable_by(f32::total_cmp);
    let (least, median) = counts.first().map_or((0.5, 0.5), |&it| (it, counts[counts.len() / 2]));
    // Counts come from corpora of any size, so only their ratios mean anything.
    let relative = |count: f32| {
        if counts.is_empty() { 0.0 } else { 0.6 * (count.max(least / 2.0) / median).log10() }
    };
    for row in rows {
        let offset = match (format, row.weight) {
            (Format::Yinzi, _) => continue,
            (Format::Libime, Weight::Number(offset)) => offset,
            // These count the user's own commits.
            (Format::RimeUser, Weight::Number(commits)) => 0.6 * commits.max(0.5).log10(),
            (Format::Libpinyin, Weight::Absent | Weight::Number(..0.0)) => {
                relative(LIBPINYIN_COUNT)
            }
            (_, Weight::Number(count)) => relative(count).min(MAX_LIFT),
            (_, Weight::Share(share)) => share.clamp(1e-4, 1.0).log10(),
            (_, Weight::Absent) => 0.0,
        };
        row.entry.score = ((typical + offset).clamp(LOWEST, HIGHEST) * 20.0).round() / 20.0;
    }
}

//! Decides whether a list is in Traditional characters, and converts it.

use super::weights::Row;
use crate::script::{to_simplified, to_traditional};
use crate::{Result, memory};
use xxhash_rust::xxh3::xxh3_64;

const SAMPLE_WORDS: usize = 1000;
/// A Traditional list has some words that look Simplified, such as those with 台 or 里. With fewer
/// Traditional words than this for each, it has both scripts on purpose.
const TRADITIONAL_PER_SIMPLIFIED: usize = 9;
/// Generous room for the conversion tables, which are opened on first use.
const TABLE_BYTES: usize = 16 << 20;

/// Rime's standard dictionaries are Traditional even for people who see Simplified, so their user
/// dictionaries are too.
pub fn is_traditional(rows: &[Row]) -> Result<bool> {
    memory::ensure(TABLE_BYTES)?;
    // Tables list the single characters of both scripts, so longer words tell more.
    let has_long_words = rows.iter().any(is_long);
    let words = || rows.iter().filter(|row| is_long(row) || !has_long_words);
    // Sampled by hash: at even steps, a list of pairs would show only one of its scripts.
    let step = (words().count() / SAMPLE_WORDS + 1) as u64;
    let (mut traditional, mut simplified) = (0, 0);
    for row in words().filter(|row| hash(&row.entry.text).is_multiple_of(step)) {
        let text = &row.entry.text;
        if to_simplified(text) != *text {
            traditional += 1;
        } else if to_traditional(text) != *text {
            simplified += 1;
        }
    }
    Ok(traditional > TRADITIONAL_PER_SIMPLIFIED * simplified)
}

/// Converts the words. With `keeps_pairs`, one that is listed in both scripts stays in both.
pub fn simplify(rows: &mut [Row], keeps_pairs: bool) -> Result<()> {
    memory::ensure(TABLE_BYTES)?;
    let kept = rows.iter().filter(|row| keeps_pairs && is_long(row));
    let mut listed = memory::collect(kept.map(|row| hash(&row.entry.text)))?;
    listed.sort_unstable();
    for Row { entry, .. } in rows {
        let text = to_simplified(&entry.text);
        memory::ensure(text.capacity())?;
        let is_listed = listed.binary_search(&hash(&text)).is_ok();
        if !is_listed && text.chars().count() == entry.text.chars().count() {
            entry.text = text;
        }
    }
    Ok(())
}

fn is_long(row: &Row) -> bool {
    row.entry.reading.len() > 1
}

fn hash(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

//! Getting words out of a damaged file, and putting two stores' words together.

use super::contents::{FIXED_PAGES, RECORD_BYTES};
use super::frame::{Frame, PAGE_BYTES, ROW_BYTES, Tag};
use super::imported::{Pieces, parse_words};
use super::state::State;
use crate::learning::{COMMITS_PER_ERA, Dictionary, Edit, Key, Record, Sightings, Snapshot};
use crate::memory;
use crate::store::status::{Attempt, unless_damaged};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The fixed pages follow a few of SQLite's own, and so lie within this many.
const LEADING_PAGES: usize = 2 * FIXED_PAGES;

/// A snapshot with nothing in it, that is fit to be written.
pub fn blank() -> Snapshot {
    let mut snapshot = Snapshot::default();
    snapshot.sightings = Sightings::noise();
    snapshot
}

/// Merging copies a record's text up to three times, which counts for a long phrase.
fn merging_bytes(record: &Record) -> usize {
    RECORD_BYTES + 3 * record.key.text().len()
}

/// A snapshot of `records`, after `clock` lessons.
pub fn from_records(records: Vec<Record>, clock: i64) -> Attempt<Snapshot> {
    memory::ensure(records.iter().map(merging_bytes).sum())?;
    let latest = records.iter().map(|record| record.usage.era).max().unwrap_or(0);
    let mut snapshot = blank();
    snapshot.set_clock(clock.max(latest * COMMITS_PER_ERA));
    Edit::Merge(records, snapshot.era()).apply(&mut snapshot);
    Ok(snapshot)
}

fn pages(path: &Path) -> io::Result<impl Iterator<Item = io::Result<Vec<u8>>>> {
    let file = File::open(path)?;
    Ok(std::iter::from_fn(move || {
        let mut page = Vec::with_capacity(PAGE_BYTES);
        let outcome = (&file).take(PAGE_BYTES as u64).read_to_end(&mut page);
        outcome.map(|length| (length > 0).then_some(page)).transpose()
    }))
}

/// Whether a file with no header of ours has a fixed page where a store does.
pub fn is_store(path: &Path) -> io::Result<bool> {
    let is_fixed =
        |page: Vec<u8>| page.get(PAGE_BYTES - ROW_BYTES..).and_then(Frame::at_start_of).is_some();
    Ok(pages(path)?.take(LEADING_PAGES).flatten().any(is_fixed))
}

/// All that is whole in the file's pages, whatever has become of SQLite's trees.
pub fn scan(path: &Path) -> Attempt<(Snapshot, State)> {
    let (mut records, mut lines, mut state) = (Vec::new(), Vec::new(), State::default());
    let mut pieces = Pieces::in_file_of(path.metadata()?.len());
    for page in pages(path)? {
        for frame in Frame::all_in(&page?) {
            match frame.tag {
                Tag::State => {
                    state = State::from_frame(frame)
                        .filter(|it| it.serial > state.serial)
                        .unwrap_or(state);
                }
                Tag::Record => {
                    memory::ensure(RECORD_BYTES + frame.payload.len())?;
                    memory::reserve(&mut records, 1)?;
                    records.extend(unless_damaged(frame.record())?);
                }
                Tag::Words => {
                    memory::reserve(&mut lines, frame.payload.len())?;
                    lines.extend_from_slice(frame.payload);
                }
                Tag::Compiled => pieces.add(frame)?,
            }
        }
    }
    // The recent records are first in the file, and the last of two equals wins.
    records.reverse();
    let mut snapshot = from_records(records, state.clock)?;
    snapshot.imported = match unless_damaged(pieces.finish())? {
        None => Some(Dictionary::collect(parse_words(&lines))?).filter(|words| !words.is_empty()),
        whole => whole,
    };
    Ok((snapshot, state))
}

/// Adds all of `other` to `snapshot`, and returns whether anything was new to it.
pub fn join(snapshot: &mut Snapshot, other: &Snapshot) -> Attempt<bool> {
    memory::ensure(other.records().map(merging_bytes).sum())?;
    snapshot.set_clock(snapshot.clock().max(other.clock()));
    let merge = Edit::Merge(other.records().cloned().collect(), other.era());
    let mut is_changed = !merge.apply(snapshot).records.is_empty();
    let imported = match (&snapshot.imported, &other.imported) {
        (Some(own), Some(more)) if own.bytes() != more.bytes() => {
            Some(Dictionary::collect(more.entries().chain(own.entries()))?)
        }
        (None, more) => more.clone(),
        _ => None,
    };
    is_changed |= imported.is_some();
    snapshot.imported = imported.or(snapshot.imported.take());
    if let Some(words) = &snapshot.imported {
        let keys = snapshot.added.iter().map(|record| &record.key);
        let repeats = keys.filter(|key: &&Key| words.score(key.text(), key.reading()).is_some());
        Edit::Remove(repeats.cloned().collect()).apply(snapshot);
    }
    Ok(is_changed)
}

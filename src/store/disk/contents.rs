//! How a snapshot is laid out in the database, read from it and written to it.
//!
//! A commit only overwrites fixed pages: the state, recent records and sightings. When one is
//! full, a checkpoint moves the recent records to their table.

use super::database::{Access, Database};
use super::frame::{self, Frame, Tag};
use super::imported::{self, Pieces};
use super::recent::{RECENT_PAGES, Recent};
use super::state::State;
use crate::learning::{COMMITS_PER_ERA, Change, Dictionary, Edit, SIGHTING_BLOCKS, Snapshot};
use crate::memory;
use crate::store::status::{Attempt, Trouble};
use std::sync::Arc;

const STATE_PAGE: usize = 0;
const FIRST_RECENT_PAGE: usize = 1;
const FIRST_SIGHTING_PAGE: usize = FIRST_RECENT_PAGE + RECENT_PAGES;
pub const FIXED_PAGES: usize = FIRST_SIGHTING_PAGE + SIGHTING_BLOCKS;
/// What a record takes in memory, generously, beside the text of a phrase.
pub const RECORD_BYTES: usize = 400;

/// All that the file holds at one moment.
#[derive(Clone, Default)]
pub struct Contents {
    pub snapshot: Snapshot,
    pub state: State,
    recent: Recent,
}

pub fn read_state(database: &Database) -> Attempt<State> {
    let page = database.page(STATE_PAGE)?;
    Frame::at_start_of(&page).and_then(State::from_frame).ok_or_else(Trouble::damaged)
}

impl Contents {
    /// Reads and checks the whole file, whose state is `state`.
    pub fn read(database: &Database, state: State) -> Attempt<Self> {
        database.check()?;
        let state_before = State { generation: -1, removed_in: -1, imported_in: -1, ..state };
        Self { state: state_before, ..Self::default() }.caught_up(database, state)
    }

    /// Reads what has been written since, by which the file got to `state`.
    pub fn caught_up(&self, database: &Database, state: State) -> Attempt<Self> {
        let mut new = Self { state, ..self.clone() };
        if state.removed_in != self.state.removed_in {
            if database.count_records()? != state.rows {
                return Err(Trouble::damaged());
            }
            (new.snapshot, new.recent) = Default::default();
            new.read_table(database, -1)?;
        } else if state.generation != self.state.generation {
            new.read_table(database, self.state.generation)?;
        }
        new.read_recent(database, state.generation != self.state.generation)?;
        for (number, block) in new.snapshot.sightings.blocks.iter_mut().enumerate() {
            *block = Arc::new(database.page(FIRST_SIGHTING_PAGE + number)?);
        }
        new.snapshot.imported = match state.imported_in == self.state.imported_in {
            true => self.snapshot.imported.clone(),
            false => read_imported(database)?,
        };
        new.snapshot.set_clock(new.snapshot.clock().max(state.clock));
        Ok(new)
    }

    fn read_table(&mut self, database: &Database, after: i64) -> Attempt<()> {
        database.records_after(after, |frame| put(&mut self.snapshot, frame))
    }

    /// With `is_table_new`, rows that were just read may have overridden recent records.
    fn read_recent(&mut self, database: &Database, is_table_new: bool) -> Attempt<()> {
        for (number, known) in self.recent.0.iter_mut().enumerate() {
            let page = database.page(FIRST_RECENT_PAGE + number)?;
            let page = Recent::without_padding(&page).ok_or_else(Trouble::damaged)?;
            if **known == *page && !is_table_new {
                continue;
            }
            let old: Vec<_> = Frame::all_in(known).collect();
            let new: Vec<_> = Frame::all_in(page).collect();
            let find = |frames: &[Frame], frame: &Frame| {
                frames.binary_search_by(|other| other.key_bytes().cmp(frame.key_bytes())).ok()
            };
            // A record that left has been moved to the table, or undone.
            for gone in old.iter().filter(|frame| find(&new, frame).is_none()) {
                match database.record(gone.key_bytes())?.as_deref().and_then(Frame::at_start_of) {
                    Some(frame) => put(&mut self.snapshot, frame)?,
                    None => self.snapshot.remove(&gone.record()?.key),
                }
            }
            for frame in &new {
                if is_table_new || find(&old, frame).is_none_or(|at| old[at].bytes != frame.bytes) {
                    put(&mut self.snapshot, *frame)?;
                }
            }
            *known = page.into();
        }
        Ok(())
    }

    /// Fills a new file. `state` is that of the file that it takes over from.
    pub fn create(database: &Database, snapshot: Snapshot, state: State) -> Attempt<Self> {
        (0..FIXED_PAGES).try_for_each(|id| database.add_blank_page(id))?;
        let mut new = Self { snapshot, state, recent: Recent::default() };
        new.state.generation += 1;
        new.rewrite_table(database)?;
        new.rewrite_imported(database)?;
        new.commit(database, &Self::default())
    }

    /// Makes `edits`, all or none, and gives the file the side files of `state`. The transaction
    /// that is open must have found these contents.
    pub fn write(&mut self, database: &Database, edits: &[&Edit], state: State) -> Attempt<()> {
        let mut new = Self { state, ..self.clone() };
        let changes: Vec<_> =
            edits.iter().flat_map(|edit| edit.apply(&mut new.snapshot).kept()).collect();
        // These wipe even if they find nothing, since eviction leaves text in free space.
        let mut must_wipe = edits.iter().any(|edit| matches!(edit, Edit::Forget(_) | Edit::Clear));
        for change in changes.iter().filter(|change| change.after.is_none()) {
            must_wipe = must_wipe || database.record(&frame::key_bytes(&change.key))?.is_some();
        }
        let has_new_import = !new.snapshot.shares_imported_words(&self.snapshot);
        if !must_wipe && !has_new_import && !new.snapshot.is_overgrown() {
            if let Some(recent) = self.recent.with(&changes) {
                *self = Self { recent, ..new }.commit(database, self)?;
                return Ok(());
            }
            if let Some(recent) = Recent::default().with(&changes) {
                self.checkpoint(database)?;
                self.begin(database, Access::Overwrite)?;
                let State { serial, generation, rows, .. } = self.state;
                let state = State { serial, generation, rows, ..state };
                *self = Self { recent, state, ..new }.commit(database, self)?;
                return Ok(());
            }
        }
        self.begin(database, Access::Restructure)?;
        new.state.generation += 1;
        let evictions: Vec<_> = Edit::Evict.apply(&mut new.snapshot).kept().collect();
        if must_wipe {
            new.rewrite_table(database)?;
        } else {
            new.copy_recent(database)?;
            new.change_table(database, changes.iter().chain(&evictions))?;
        }
        if has_new_import {
            new.rewrite_imported(database)?;
        }
        *self = Self { recent: Recent::default(), ..new }.commit(database, self)?;
        Ok(())
    }

    /// Copies the recent records to the table. Their pages are emptied only by the next
    /// transaction, so that a copy of the file made during this one has them somewhere.
    fn checkpoint(&mut self, database: &Database) -> Attempt<()> {
        self.begin(database, Access::Restructure)?;
        let mut new = self.clone();
        new.state.generation += 1;
        new.copy_recent(database)?;
        *self = new.commit(database, self)?;
        Ok(())
    }

    /// Begins a transaction that finds these contents.
    pub fn begin(&self, database: &Database, access: Access) -> Attempt<()> {
        database.begin(access)?;
        if read_state(database)? == self.state { Ok(()) } else { Err(Trouble::busy()) }
    }

    fn copy_recent(&self, database: &Database) -> Attempt<()> {
        let put = |it: Frame| database.put_record(it.key_bytes(), it.bytes, self.state.generation);
        self.recent.frames().try_for_each(put)
    }

    fn change_table<'a>(
        &mut self,
        database: &Database,
        changes: impl Iterator<Item = &'a Change>,
    ) -> Attempt<()> {
        let generation = self.state.generation;
        for Change { key, after, .. } in changes {
            let key = frame::key_bytes(key);
            if let Some(usage) = *after {
                database.put_record(&key, &frame::seal_record(&key, usage), generation)?;
            } else {
                database.remove_record(&key)?;
                self.state.removed_in = generation;
            }
        }
        Ok(())
    }

    fn rewrite_table(&mut self, database: &Database) -> Attempt<()> {
        database.wipe_records()?;
        self.state.removed_in = self.state.generation;
        let rows =
            self.snapshot.records().map(|it| (frame::row_id(&frame::key_bytes(&it.key)), it));
        let mut rows = memory::collect(rows)?;
        // In order, each row goes at the end of the table.
        rows.sort_unstable_by_key(|&(id, _)| id);
        rows.into_iter().try_for_each(|(_, record)| {
            let key = frame::key_bytes(&record.key);
            let frame = frame::seal_record(&key, record.usage);
            database.put_record(&key, &frame, self.state.generation)
        })
    }

    fn rewrite_imported(&mut self, database: &Database) -> Attempt<()> {
        database.wipe_imported()?;
        self.state.imported_in = self.state.generation;
        let seal = |words| imported::seal(words, |frame| database.add_imported(frame));
        self.snapshot.imported.iter().try_for_each(seal)
    }

    /// Writes the fixed pages that differ from `old`'s, and ends the transaction.
    fn commit(mut self, database: &Database, old: &Self) -> Attempt<Self> {
        self.state.serial += 1;
        self.state.clock = self.snapshot.clock();
        if self.state.generation != old.state.generation {
            self.state.rows = database.count_records()?;
        }
        database.set_page(STATE_PAGE, &self.state.seal())?;
        for (id, (page, old)) in (FIRST_RECENT_PAGE..).zip(self.pages().zip(old.pages())) {
            if page != old {
                database.set_page(id, page)?;
            }
        }
        database.commit().map(|()| self)
    }

    /// The fixed pages after the state's.
    fn pages(&self) -> impl Iterator<Item = &[u8]> {
        let sightings = self.snapshot.sightings.blocks.iter().map(|block| &block[..]);
        self.recent.0.iter().map(|page| &page[..]).chain(sightings)
    }
}

fn put(snapshot: &mut Snapshot, frame: Frame) -> Attempt<()> {
    memory::ensure(RECORD_BYTES + frame.payload.len())?;
    let record = frame.record()?;
    // A power cut may have kept a record's page and lost the state's.
    snapshot.set_clock(snapshot.clock().max(record.usage.era * COMMITS_PER_ERA));
    snapshot.put(record);
    Ok(())
}

/// Reads the text as well, to find its damage while the compiled words can still make it good.
fn read_imported(database: &Database) -> Attempt<Option<Dictionary>> {
    let (mut pieces, size) = (None, database.size()?);
    database.imported(|frame| {
        let pieces = pieces.get_or_insert_with(|| Pieces::in_file_of(size));
        if frame.tag == Tag::Compiled { pieces.add(frame) } else { Ok(()) }
    })?;
    pieces.map(Pieces::finish).transpose()
}

//! Reading the stores of version 0.1.0: databases of schema 1, with a write-ahead log.

use super::database::{self, APPLICATION};
use super::files::{self, LOG, SHARED_MAP};
use super::header::check_version;
use super::{salvage, side_file};
use crate::learning::{Key, Kind, Record, Snapshot, Usage};
use crate::memory;
use crate::store::status::{Attempt, Health, Trouble, unless_damaged};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, Row};
use std::fs::File;
use std::io;
use std::path::Path;

/// The end of the common Chinese characters, past which a damaged table is not searched.
const LAST_SEARCHED: char = '\u{9FFF}';

/// An open store of schema 1.
pub struct Schema1(Connection);

/// What its database holds.
pub struct Rows {
    pub snapshot: Snapshot,
    /// The number of the side file, or 0.
    pub side_file: i64,
    pub is_whole: bool,
}

impl Schema1 {
    /// Opens the store and keeps everyone else out of it. That needs no shared map.
    pub fn open(path: &Path) -> Attempt<Self> {
        let connection = database::connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        if connection.is_readonly(rusqlite::MAIN_DB)? {
            return Err(Trouble::read_only());
        }
        // A file that is damaged, or not ours, must stay as it is.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        // `writable_schema` lets SQLite read a file that is shorter than its header says.
        let sql = "PRAGMA writable_schema = ON; PRAGMA locking_mode = EXCLUSIVE;
                   BEGIN EXCLUSIVE; COMMIT";
        match connection.execute_batch(sql).map_err(Trouble::from) {
            // That version would go on writing to a file that we had replaced.
            Err(trouble) if trouble.health == Health::Busy => {
                let message = "an earlier version of Yinzi has the user store open; close it";
                Err(Trouble::new(Health::Busy, message))
            }
            Err(trouble) if trouble.health != Health::Damaged => Err(trouble),
            _ => Ok(Self(connection)),
        }
    }

    /// Reads a store that cannot be opened so. SQLite reads a log only where it can write, so one
    /// that has a log is read from a private copy.
    pub fn preview(path: &Path) -> Attempt<Rows> {
        let from_copy = || {
            let folder = tempfile::tempdir()?;
            let copy = folder.path().join("store");
            for suffix in [LOG, ""] {
                let mut target =
                    files::private().create_new(true).open(files::with_suffix(&copy, suffix))?;
                io::copy(&mut File::open(files::with_suffix(path, suffix))?, &mut target)?;
            }
            Self::open(&copy)?.rows(path)
        };
        from_copy().or_else(|_| {
            let bytes = path.as_os_str().as_encoded_bytes();
            let escaped: String = bytes.iter().map(|byte| format!("%{byte:02X}")).collect();
            let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
            Self(database::connect(format!("file:{escaped}?immutable=1"), flags)?).rows(path)
        })
    }

    /// Every row that can be read.
    pub fn rows(&self, path: &Path) -> Attempt<Rows> {
        let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)
                   FROM pragma_application_id, pragma_user_version";
        let identity = self.0.query_row(sql, [], |row| <(u32, u32, i64)>::try_from(row));
        match unless_damaged(identity)? {
            Some((APPLICATION, version, _)) => check_version(version)?,
            // It was killed before it had its tables.
            Some((0, _, 0)) => {
                return Ok(Rows { snapshot: salvage::blank(), side_file: 0, is_whole: true });
            }
            Some(_) => return Err(Trouble::foreign()),
            None => {}
        }
        let state = self.0.query_row("SELECT clock, words FROM state", [], |row| row.try_into());
        let state: Option<(u32, i64)> = unless_damaged(state)?;
        let mut records = Vec::new();
        let mut is_whole =
            state.is_some() && unless_damaged(database::is_sound(&self.0))? == Some(true);
        for kind in [Kind::Learned, Kind::Added, Kind::Pair, Kind::Hidden] {
            is_whole &= unless_damaged(self.read_kind(kind, &mut records))? == Some(true);
        }
        let (clock, side_file) = state.unwrap_or_else(|| (0, side_file::first(path)));
        Ok(Rows { snapshot: salvage::from_records(records, clock.into())?, side_file, is_whole })
    }

    /// Reads the rows of one kind, going on past damage with the next first character. Returns
    /// whether there was none.
    fn read_kind(&self, kind: Kind, records: &mut Vec<Record>) -> Attempt<bool> {
        let mut query = self.0.prepare(
            "SELECT text, detail, uses, picks, base, era FROM records WHERE kind = ? AND text >= ?",
        )?;
        let (mut first, mut is_whole) = ('\0', true);
        loop {
            let mut rows = query.query((kind as u8, first.to_string()))?;
            while let Some(row) = unless_damaged(rows.next())? {
                let Some(row) = row else { return Ok(is_whole) };
                let Some(record) = record(kind, row) else {
                    is_whole = false;
                    continue;
                };
                first = record.key.text().chars().next().unwrap_or(first).max(first);
                memory::push(records, record)?;
            }
            is_whole = false;
            let Some(next) = (first..=LAST_SEARCHED).nth(1) else { return Ok(false) };
            first = next;
        }
    }

    /// Moves the log into the database, which version 0.1.0 can still open then, and removes the
    /// files that a successor must not find.
    pub fn remove_log(&self, path: &Path) -> Attempt<()> {
        let mode: String =
            self.0.query_row("PRAGMA journal_mode = DELETE", [], |row| row.get(0))?;
        if mode != "delete" {
            return Err(Trouble::busy());
        }
        let remove = |suffix| files::remove_if_present(&files::with_suffix(path, suffix));
        Ok([SHARED_MAP, "-words.lock"].into_iter().try_for_each(remove)?)
    }
}

fn record(kind: Kind, row: &Row) -> Option<Record> {
    let column = |index| row.get_ref(index).ok()?.as_str().ok();
    let key = Key::from_parts(kind, column(0)?, column(1)?)?;
    let (uses, picks) = (row.get(2).ok()?, row.get(3).ok()?);
    let usage = Usage { uses, picks, base: row.get(4).ok()?, era: row.get(5).ok()? };
    usage.is_plausible().then_some(Record { key, usage })
}

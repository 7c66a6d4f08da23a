//! The SQL. A connection lasts for one call into the library, and never waits for a lock.

use super::frame::{self, Frame, PAGE_BYTES, ROW_BYTES};
use crate::store::status::{Attempt, Health, Trouble};
use crate::{Error, ErrorKind};
use rusqlite::types::FromSql;
use rusqlite::{Connection, OpenFlags, OptionalExtension, Params};
use std::io;
use std::path::Path;
use std::time::Duration;

pub const VERSION: u32 = 2;
pub const APPLICATION: u32 = u32::from_be_bytes(*b"YinZ");

/// The rows of `pages` keep their number and size, so SQLite overwrites them where they are. A row
/// of `records` is written in a `generation`, and a recent record overrides it.
const SCHEMA: &str = "
    CREATE TABLE pages (id INTEGER PRIMARY KEY, bytes BLOB NOT NULL);
    CREATE TABLE records (id INTEGER PRIMARY KEY, generation INTEGER NOT NULL, frame BLOB NOT NULL);
    CREATE TABLE imported (id INTEGER PRIMARY KEY, frame BLOB NOT NULL);";

/// What a transaction will do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    /// Overwrites fixed pages. That needs no syncing, as any mix of old and new ones is a store.
    Overwrite,
    /// Changes anything, and so waits for the disk.
    Restructure,
}

/// Closing it takes back an unfinished transaction.
pub struct Database(Connection);

/// Connects without ever mapping the file or creating it.
pub fn connect(name: impl AsRef<Path>, flags: OpenFlags) -> Attempt<Connection> {
    let connection = Connection::open_with_flags(name, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(Duration::ZERO)?;
    connection.execute_batch("PRAGMA mmap_size = 0")?;
    Ok(connection)
}

/// Whether SQLite finds every page of the file in its place.
pub fn is_sound(connection: &Connection) -> Attempt<bool> {
    Ok(connection.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))? == "ok")
}

impl Database {
    pub fn open(path: &Path) -> Attempt<Self> {
        connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE).map(Self)
    }

    pub fn open_read_only(path: &Path) -> Attempt<Self> {
        connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY).map(Self)
    }

    /// Makes the tables in an empty file that nobody else knows of, and begins a transaction.
    pub fn create(path: &Path) -> Attempt<Self> {
        let database = Self::open(path)?;
        database.0.execute_batch(&format!(
            "PRAGMA page_size = {PAGE_BYTES}; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
             PRAGMA auto_vacuum = FULL; PRAGMA secure_delete = ON; BEGIN; {SCHEMA}
             PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {VERSION};"
        ))?;
        Ok(database)
    }

    /// Undoes another program's switch to a write-ahead log. The exclusive mode needs no shared map.
    pub fn leave_log_mode(self) -> Attempt<()> {
        Ok(self.0.execute_batch("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = DELETE")?)
    }

    pub fn is_read_only(&self) -> Attempt<bool> {
        Ok(self.0.is_readonly(rusqlite::MAIN_DB)?)
    }

    /// Begins a transaction, in place of any that has written nothing.
    pub fn begin(&self, access: Access) -> Attempt<()> {
        if !self.0.is_autocommit() {
            self.0.execute_batch("ROLLBACK")?;
        }
        Ok(self.0.execute_batch(match access {
            Access::Read => "BEGIN",
            Access::Overwrite => "PRAGMA synchronous = OFF; BEGIN IMMEDIATE",
            Access::Restructure => {
                "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;
                 BEGIN EXCLUSIVE"
            }
        })?)
    }

    pub fn commit(&self) -> Attempt<()> {
        Ok(self.0.execute_batch("COMMIT")?)
    }

    pub fn version(&self) -> Attempt<u32> {
        self.value("PRAGMA user_version")
    }

    /// In bytes.
    pub fn size(&self) -> Attempt<u64> {
        let number = |sql| self.value::<u32>(sql).map(u64::from);
        Ok(number("PRAGMA page_count")? * number("PRAGMA page_size")?)
    }

    pub fn check(&self) -> Attempt<()> {
        if is_sound(&self.0)? { Ok(()) } else { Err(Trouble::damaged()) }
    }

    pub fn page(&self, id: usize) -> Attempt<[u8; ROW_BYTES]> {
        let mut query = self.0.prepare_cached("SELECT bytes FROM pages WHERE id = ?")?;
        Ok(query.query_row([id as i64], |row| row.get(0))?)
    }

    pub fn add_blank_page(&self, id: usize) -> Attempt<()> {
        self.run("INSERT INTO pages VALUES (?, zeroblob(?))", [id as i64, ROW_BYTES as i64])
    }

    /// Overwrites a page with `bytes` and padding.
    pub fn set_page(&self, id: usize, bytes: &[u8]) -> Attempt<()> {
        let mut page = [0; ROW_BYTES];
        page[..bytes.len()].copy_from_slice(bytes);
        self.run("UPDATE pages SET bytes = ? WHERE id = ?", (page, id as i64))
    }

    pub fn count_records(&self) -> Attempt<i64> {
        self.value("SELECT count(*) FROM records")
    }

    /// The frame of one record.
    pub fn record(&self, key_bytes: &[u8]) -> Attempt<Option<Vec<u8>>> {
        let mut query = self.0.prepare_cached("SELECT frame FROM records WHERE id = ?")?;
        Ok(query.query_row([frame::row_id(key_bytes)], |row| row.get(0)).optional()?)
    }

    /// Visits the records that were written after `generation`.
    pub fn records_after(
        &self,
        generation: i64,
        visit: impl FnMut(Frame) -> Attempt<()>,
    ) -> Attempt<()> {
        self.frames("SELECT frame FROM records WHERE generation > ?", [generation], visit)
    }

    pub fn put_record(&self, key_bytes: &[u8], frame: &[u8], generation: i64) -> Attempt<()> {
        let values = (frame::row_id(key_bytes), generation, frame);
        self.run("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", values)
    }

    pub fn remove_record(&self, key_bytes: &[u8]) -> Attempt<()> {
        self.run("DELETE FROM records WHERE id = ?", [frame::row_id(key_bytes)])
    }

    /// Zeroes the table's pages. Removing single rows misses the copies left when pages split.
    pub fn wipe_records(&self) -> Attempt<()> {
        self.run("DELETE FROM records", [])
    }

    pub fn imported(&self, visit: impl FnMut(Frame) -> Attempt<()>) -> Attempt<()> {
        self.frames("SELECT frame FROM imported", [], visit)
    }

    pub fn add_imported(&self, frame: &[u8]) -> Attempt<()> {
        self.run("INSERT INTO imported (frame) VALUES (?)", [frame])
    }

    pub fn wipe_imported(&self) -> Attempt<()> {
        self.run("DELETE FROM imported", [])
    }

    fn frames(
        &self,
        sql: &str,
        values: impl Params,
        mut visit: impl FnMut(Frame) -> Attempt<()>,
    ) -> Attempt<()> {
        let mut query = self.0.prepare(sql)?;
        let mut rows = query.query(values)?;
        while let Some(row) = rows.next()? {
            let frame = row.get_ref(0)?.as_blob().ok().and_then(Frame::at_start_of);
            visit(frame.ok_or_else(Trouble::damaged)?)?;
        }
        Ok(())
    }

    fn run(&self, sql: &str, values: impl Params) -> Attempt<()> {
        Ok(self.0.prepare_cached(sql)?.execute(values).map(drop)?)
    }

    fn value<T: FromSql>(&self, sql: &str) -> Attempt<T> {
        Ok(self.0.query_row(sql, [], |row| row.get(0))?)
    }
}

impl From<rusqlite::Error> for Trouble {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::*;
        // SQLite knows a full disk only by `ENOSPC`. A quota or a limit on the size of files is a
        // plain failure to it, and shows in the system's last error.
        let is_full = Self::from(io::Error::last_os_error()).health == Health::DiskFull;
        // SQLite's own messages may quote values, so only its code is passed on. An error without
        // a code is a value of the wrong type or a missing row.
        let Some(cause) = error.sqlite_error() else { return Self::damaged() };
        match cause.code {
            DatabaseBusy | DatabaseLocked | FileLockingProtocolFailed => Self::busy(),
            // `Unknown` is SQLite's plain error: here, a missing table or column.
            DatabaseCorrupt | NotADatabase | TooBig | Unknown => Self::damaged(),
            DiskFull => Self::disk_full(),
            SystemIoFailure if is_full => Self::disk_full(),
            ReadOnly | CannotOpen | PermissionDenied => Self::read_only(),
            OutOfMemory => Error::new(ErrorKind::OutOfMemory, "out of memory").into(),
            _ => Self::new(Health::Failed, format!("the user store cannot be used: {cause}")),
        }
    }
}

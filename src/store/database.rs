//! The SQL. Nothing here waits for a lock: callers retry until their own deadline.

use super::files::Files;
use super::status::{Attempt, Health, Trouble};
use crate::learning::{Change, Key, Record, Usage};
use crate::learning::{parse_spellings, spell};
use crate::{Error, ErrorKind};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, Row, Transaction, TransactionBehavior, params};
use std::time::Duration;

const VERSION: i32 = 1;
const APPLICATION: i32 = i32::from_be_bytes(*b"YinZ");

/// A pair's word comes before its previous word, so the two never stand in the file as they were
/// typed.
const SCHEMA: &str = "
    CREATE TABLE state (
        clock INTEGER NOT NULL,     -- lessons so far
        epoch INTEGER NOT NULL,     -- rises with each change that `era` does not show
        words INTEGER NOT NULL,     -- the number of the index file, or 0
        unwiped INTEGER NOT NULL    -- whether removed text may still be in the files
    );
    CREATE TABLE records (
        kind INTEGER NOT NULL,      -- 0 learned, 1 added, 2 pair, 3 hidden
        text TEXT NOT NULL,
        detail TEXT NOT NULL,       -- a word's reading, or a pair's previous word
        uses REAL NOT NULL,
        picks REAL NOT NULL,
        base REAL,
        era INTEGER NOT NULL,
        PRIMARY KEY (kind, text, detail)
    ) WITHOUT ROWID;
    CREATE INDEX records_by_era ON records (era);";

/// The one row of the `state` table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct State {
    pub clock: i64,
    pub epoch: i64,
    pub index: i64,
    pub unwiped: bool,
}

pub struct Database(Connection);

impl Database {
    /// Connects, and writes nothing.
    pub fn open(files: &Files) -> Attempt<Self> {
        let had_log = files.log().exists();
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let database = Self(Connection::open_with_flags(&files.database, flags)?);
        if database.0.is_readonly(rusqlite::MAIN_DB)? {
            return Err(std::io::Error::from(std::io::ErrorKind::PermissionDenied).into());
        }
        database.0.busy_timeout(Duration::ZERO)?;
        database.leave_log_on_close(had_log);
        Ok(database)
    }

    /// Connects where nothing can be written. Without `reads_log` it needs no journal either.
    pub fn open_read_only(files: &Files, reads_log: bool) -> Attempt<Self> {
        let bytes = files.database.as_os_str().as_encoded_bytes();
        let escaped: String = bytes.iter().map(|byte| format!("%{byte:02X}")).collect();
        let uri = format!("file:{escaped}?immutable={}", !reads_log);
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        let database = Self(Connection::open_with_flags(uri, flags)?);
        database.0.busy_timeout(Duration::ZERO)?;
        Ok(database)
    }

    /// Closing normally moves the log into the database, which must not happen to one that is
    /// damaged or not ours.
    pub fn leave_log_on_close(&self, leave: bool) {
        let _ = self.0.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, leave);
    }

    /// Whether the database has its tables. One that is not ours to use is an error.
    pub fn is_initialised(&self) -> Attempt<bool> {
        let version: i32 = self.value("PRAGMA user_version")?;
        let application: i32 = self.value("PRAGMA application_id")?;
        if application == APPLICATION && version > VERSION {
            let message =
                format!("user store version {version} is newer than {VERSION}; update Yinzi");
            return Err(Trouble::new(Health::NewerVersion, message));
        }
        if application != APPLICATION && self.value("SELECT count(*) > 0 FROM sqlite_master")? {
            let error =
                Error::new(ErrorKind::InvalidArgument, "a database, but not a Yinzi user store");
            return Err(Trouble { health: Health::Failed, error });
        }
        Ok(application == APPLICATION)
    }

    /// With a write-ahead log, `NORMAL` syncs only at checkpoints and never corrupts.
    pub fn configure(&self) -> Attempt<()> {
        Ok(self.0.execute_batch(
            "PRAGMA page_size = 1024; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
             PRAGMA wal_autocheckpoint = 0; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;
             PRAGMA cache_size = -256; PRAGMA trusted_schema = OFF;",
        )?)
    }

    pub fn initialise(&self, index: i64) -> Attempt<()> {
        let transaction = self.begin_writing()?;
        if !self.is_initialised()? {
            self.0.execute_batch(SCHEMA)?;
            self.0.execute("INSERT INTO state VALUES (0, ?1, ?1, 0)", [index])?;
            self.0.pragma_update(None, "application_id", APPLICATION)?;
            self.mark_version()?;
        }
        Ok(transaction.commit()?)
    }

    /// The first write to an empty log syncs its header. This spares a commit that wait.
    pub fn start_log(&self) -> Attempt<()> {
        let transaction = self.begin_writing()?;
        self.is_initialised()?;
        self.mark_version()?;
        Ok(transaction.commit()?)
    }

    fn mark_version(&self) -> Attempt<()> {
        Ok(self.0.pragma_update(None, "user_version", VERSION)?)
    }

    pub fn begin_reading(&self) -> Attempt<Transaction<'_>> {
        Ok(Transaction::new_unchecked(&self.0, TransactionBehavior::Deferred)?)
    }

    pub fn begin_writing(&self) -> Attempt<Transaction<'_>> {
        Ok(Transaction::new_unchecked(&self.0, TransactionBehavior::Immediate)?)
    }

    /// A number that changes when another connection commits.
    pub fn data_version(&self) -> Attempt<i64> {
        self.value("PRAGMA data_version")
    }

    pub fn check(&self) -> Attempt<()> {
        let verdict: String = self.value("PRAGMA quick_check(1)")?;
        if verdict == "ok" { Ok(()) } else { Err(Trouble::damaged()) }
    }

    pub fn state(&self) -> Attempt<State> {
        let mut query = self.0.prepare_cached("SELECT clock, epoch, words, unwiped FROM state")?;
        let (clock, epoch, index, unwiped) = query.query_row([], |row| row.try_into())?;
        let is_plausible = [clock, epoch, index].iter().all(|it| (0..1 << 36).contains(it));
        is_plausible.then_some(State { clock, epoch, index, unwiped }).ok_or_else(Trouble::damaged)
    }

    pub fn set_state(&self, state: State) -> Attempt<()> {
        let sql = "UPDATE state SET clock = ?, epoch = ?, words = ?, unwiped = ?";
        self.0.prepare_cached(sql)?.execute((
            state.clock,
            state.epoch,
            state.index,
            state.unwiped,
        ))?;
        Ok(())
    }

    /// Visits every record, or those of the era `since` and later. A record that makes no sense is
    /// reported once the others have been visited.
    pub fn read(&self, since: Option<i64>, mut visit: impl FnMut(Record)) -> Attempt<()> {
        let filter = if since.is_some() { " WHERE era >= ?" } else { "" };
        let sql = format!("SELECT kind, text, detail, uses, picks, base, era FROM records{filter}");
        let mut query = self.0.prepare_cached(&sql)?;
        let mut rows = query.query(rusqlite::params_from_iter(since))?;
        let mut outcome = Ok(());
        while let Some(row) = rows.next()? {
            match record(row) {
                Some(record) => visit(record),
                None => outcome = Err(Trouble::damaged()),
            }
        }
        outcome
    }

    pub fn write(&self, Change { key, after, .. }: &Change) -> Attempt<()> {
        let (kind, detail) = match key {
            Key::Learned { reading, .. } => (0, spell(reading)),
            Key::Added { reading, .. } => (1, spell(reading)),
            Key::Pair { previous, .. } => (2, previous.to_string()),
            Key::Hidden { .. } => (3, String::new()),
        };
        if let Some(Usage { uses, picks, base, era }) = after {
            let sql = "INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?)";
            let values = params![kind, key.text(), detail, uses, picks, base, era];
            self.0.prepare_cached(sql)?.execute(values)?;
        } else {
            let sql = "DELETE FROM records WHERE kind = ? AND text = ? AND detail = ?";
            self.0.prepare_cached(sql)?.execute(params![kind, key.text(), detail])?;
        }
        Ok(())
    }

    /// Writes every page anew. `secure_delete` alone misses the copies left when pages split.
    pub fn rebuild(&self) -> Attempt<()> {
        Ok(self.0.execute_batch("VACUUM")?)
    }

    /// Copies the log into the database without holding up writers.
    pub fn copy_log(&self) -> Attempt<()> {
        self.is_initialised()?;
        self.value::<bool>("PRAGMA wal_checkpoint(PASSIVE)").map(drop)
    }

    /// Copies the rest of the log and cuts it to nothing.
    pub fn empty_log(&self) -> Attempt<()> {
        if self.value("PRAGMA wal_checkpoint(TRUNCATE)")? { Err(Trouble::busy()) } else { Ok(()) }
    }

    fn value<T: rusqlite::types::FromSql>(&self, sql: &str) -> Attempt<T> {
        Ok(self.0.prepare_cached(sql)?.query_row([], |row| row.get(0))?)
    }
}

fn record(row: &Row) -> Option<Record> {
    let column = |index| row.get_ref(index).ok()?.as_str().ok();
    let (text, detail) = (column(1)?, column(2)?);
    let reading = || parse_spellings(detail, text).map(Vec::into_boxed_slice);
    let key = match row.get(0).ok()? {
        0 => Key::Learned { text: text.into(), reading: reading()? },
        1 => Key::Added { text: text.into(), reading: reading()? },
        2 => Key::Pair { text: text.into(), previous: detail.into() },
        3 => Key::Hidden { text: text.into() },
        _ => return None,
    };
    let (uses, picks) = (row.get(3).ok()?, row.get(4).ok()?);
    let usage = Usage { uses, picks, base: row.get(5).ok()?, era: row.get(6).ok()? };
    usage.is_plausible().then_some(Record { key, usage })
}

//! Keeps a snapshot in step with the files, and recovers when they are damaged.

use super::database::{Database, State};
use super::files::{self, Files, Identity, Lock};
use super::status::{Attempt, Health, Trouble};
use crate::ErrorKind;
use crate::learning::Dictionary;
use crate::learning::{Edit, Snapshot};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Tries until the outcome is other than `Busy` or the deadline is near.
pub fn retry<T>(deadline: Instant, mut attempt: impl FnMut() -> Attempt<T>) -> Attempt<T> {
    // Short and even, unlike SQLite's own back-off, which starves one writer beside a busy one.
    const PAUSE: Duration = Duration::from_micros(250);
    loop {
        match attempt() {
            Err(trouble) if trouble.health == Health::Busy && Instant::now() + PAUSE < deadline => {
                std::thread::sleep(PAUSE);
            }
            outcome => return outcome,
        }
    }
}

/// Damage that was dealt with.
#[derive(Clone)]
pub struct Damage {
    pub message: String,
    pub set_aside: Option<PathBuf>,
}

/// What the files held when they were last read or written.
#[derive(Default)]
pub struct Mirror {
    pub snapshot: Snapshot,
    pub state: State,
    /// The connection's `data_version` at that time; `None` if it has read nothing yet.
    version: Option<i64>,
    /// The last index that was named but not found.
    missed: i64,
    /// Whether others' changes have come in since this was last reset.
    pub is_fresh: bool,
    pub damage: Vec<Damage>,
}

pub struct Disk {
    files: Files,
    database: Option<Database>,
    identity: Identity,
    /// What could be read from a damaged database, until it is in the new one.
    salvage: Option<Snapshot>,
    pub mirror: Mirror,
}

impl Disk {
    pub fn new(files: Files) -> Self {
        Self { files, database: None, identity: None, salvage: None, mirror: Mirror::default() }
    }

    /// Connects for the first time. Whatever the outcome, the mirror has what could be read.
    pub fn open(&mut self, deadline: Instant) -> Attempt<()> {
        let outcome = retry(deadline, || self.with(|_, _| Ok(())));
        match &outcome {
            Ok(()) => self.files.restrict(self.mirror.state.index),
            Err(trouble) if trouble.health != Health::NewerVersion && self.database.is_none() => {
                let mut read = |reads_log| {
                    let database = Database::open_read_only(&self.files, reads_log)?;
                    self.mirror.catch_up(&database, &self.files)
                };
                let has_log = self.files.log_bytes() > 0;
                if let Err(worse) = read(has_log).or_else(|it| {
                    if it.health == Health::NewerVersion { Err(it) } else { read(false) }
                }) && worse.health == Health::NewerVersion
                {
                    return Err(worse);
                }
            }
            Err(_) => {}
        }
        outcome
    }

    /// Runs `job` on a sound database that the mirror has caught up with.
    pub fn with<T>(
        &mut self,
        mut job: impl FnMut(&Database, &mut Mirror) -> Attempt<T>,
    ) -> Attempt<T> {
        let outcome = match self.attempt(&mut job) {
            Err(trouble) if trouble.health == Health::Damaged => {
                self.set_aside().and_then(|()| self.attempt(&mut job))
            }
            outcome => outcome,
        };
        // A connection that began read-only stays so, though the disk may not.
        if outcome.as_ref().is_err_and(|trouble| trouble.health == Health::ReadOnly) {
            self.disconnect();
        }
        outcome
    }

    /// Writes, in one transaction, edits that have not been put into effect yet.
    pub fn commit(&mut self, edits: &[&Edit], index: Option<i64>) -> Attempt<()> {
        self.write(edits, index)?;
        self.mirror.is_fresh = true;
        Ok(())
    }

    /// Writes `edits` in one transaction.
    pub fn write(&mut self, edits: &[&Edit], index: Option<i64>) -> Attempt<()> {
        let files = self.files.clone();
        self.with(|database, mirror| mirror.write(database, &files, edits, index))
    }

    /// Empties the log, and wipes removed text from the files if there is any.
    pub fn tidy(&mut self) -> Attempt<()> {
        let files = self.files.clone();
        self.with(|database, mirror| {
            let before = mirror.state;
            // First, so that a reader who holds the log up doesn't cause a rebuild at every try.
            database.empty_log()?;
            if !before.unwiped {
                return database.start_log();
            }
            database.rebuild()?;
            database.empty_log()?;
            let transaction = database.begin_writing()?;
            mirror.catch_up(database, &files)?;
            let state = State { unwiped: mirror.state.epoch != before.epoch, ..mirror.state };
            database.set_state(state)?;
            transaction.commit()?;
            mirror.state = state;
            if state.unwiped { Err(Trouble::busy()) } else { Ok(()) }
        })
    }

    fn attempt<T>(
        &mut self,
        job: &mut impl FnMut(&Database, &mut Mirror) -> Attempt<T>,
    ) -> Attempt<T> {
        // Another process may have set the database aside.
        if self.files.identity() != self.identity {
            self.disconnect();
        }
        let database = match self.database.take() {
            Some(database) => database,
            None => self.connect()?,
        };
        let database = self.database.insert(database);
        let reading = database.begin_reading()?;
        self.mirror.catch_up(database, &self.files)?;
        drop(reading);
        job(database, &mut self.mirror)
    }

    fn connect(&mut self) -> Attempt<Database> {
        let is_new = self.files.create()?;
        self.identity = self.files.identity();
        self.mirror.version = None;
        let database = Database::open(&self.files)?;
        let reading = database.begin_reading()?;
        let is_initialised = database.is_initialised()?;
        if is_initialised {
            self.mirror.catch_up(&database, &self.files)?;
            database.check()?;
        }
        drop(reading);
        database.configure()?;
        database.leave_log_on_close(false);
        if !is_initialised {
            // The index outlives a database that was damaged or cut to nothing. A later one
            // would be from an import that never finished.
            let survivor = if is_new && self.salvage.is_none() {
                None
            } else {
                self.files.indexes()?.first().copied()
            };
            database.initialise(survivor.unwrap_or(0))?;
        }
        if let Some(salvage) = &self.salvage {
            let records = Edit::Merge(salvage.records().cloned().collect(), salvage.era());
            self.mirror.write(&database, &self.files, &[&records], None)?;
            self.salvage = None;
        } else if self.files.log_bytes() == 0 {
            match database.start_log() {
                Err(trouble) if trouble.health != Health::Busy => return Err(trouble),
                _ => {}
            }
        }
        Ok(database)
    }

    fn disconnect(&mut self) {
        if let Some(database) = self.database.take() {
            database.leave_log_on_close(true);
        }
    }

    fn set_aside(&mut self) -> Attempt<()> {
        self.disconnect();
        self.salvage.get_or_insert_with(|| self.mirror.snapshot.clone());
        let _lock = self.files.try_lock(Lock::Recovery)?;
        if self.files.identity() == self.identity {
            let aside = files::set_aside(&self.files.database)?;
            let message = format!(
                "the user store was damaged; it is now {}, and a new one has what could be read",
                aside.display()
            );
            self.mirror.damage.push(Damage { message, set_aside: Some(aside) });
        }
        Ok(())
    }
}

impl Mirror {
    /// Reads what others have written. A transaction must be open.
    fn catch_up(&mut self, database: &Database, files: &Files) -> Attempt<()> {
        let version = database.data_version()?;
        if self.version == Some(version) {
            return Ok(());
        }
        database.is_initialised()?;
        let state = database.state()?;
        let is_first = self.version.is_none();
        let mut snapshot = self.snapshot.clone();
        let since = (!is_first && state.epoch == self.state.epoch).then(|| snapshot.era());
        if since.is_none() {
            snapshot = Snapshot::default();
            snapshot.index = self.snapshot.index.clone();
        }
        snapshot.set_clock(state.clock);
        self.is_fresh = true;
        if let Err(trouble) = database.read(since, |record| snapshot.put(record)) {
            // Whatever could be read joins what was known, to be salvaged.
            snapshot.records().for_each(|record| self.snapshot.put(record.clone()));
            self.snapshot.set_clock(state.clock);
            self.version = None;
            return Err(trouble);
        }
        if is_first || state.index != self.state.index {
            snapshot.index = self.open_index(files, state.index)?;
        }
        (self.snapshot, self.state, self.version) = (snapshot, state, Some(version));
        Ok(())
    }

    fn open_index(&mut self, files: &Files, number: i64) -> Attempt<Option<Dictionary>> {
        if number == 0 {
            return Ok(None);
        }
        let path = files.index(number);
        let error = match Dictionary::open(&path) {
            Ok(index) => return Ok(Some(index)),
            Err(error) => error,
        };
        let set_aside = match error.kind() {
            ErrorKind::Corrupt | ErrorKind::Truncated => files::set_aside(&path).ok(),
            // It was replaced a moment ago, and the next read will name its successor.
            ErrorKind::NotFound
                if files.indexes()?.last() > Some(&number) && self.missed != number =>
            {
                self.missed = number;
                return Err(Trouble::busy());
            }
            ErrorKind::NotFound => None,
            ErrorKind::NewerVersion => return Err(Trouble { health: Health::NewerVersion, error }),
            _ => return Err(Trouble { health: Health::Failed, error }),
        };
        let fate = match &set_aside {
            Some(aside) => format!("was damaged; it is now {}", aside.display()),
            None => format!("is missing or damaged: {}", path.display()),
        };
        let message = format!("the file of imported words {fate}; import them again");
        self.damage.push(Damage { message, set_aside });
        Ok(None)
    }

    /// Writes `edits`, and makes `index` the number of the index file if one is given.
    fn write(
        &mut self,
        database: &Database,
        files: &Files,
        edits: &[&Edit],
        index: Option<i64>,
    ) -> Attempt<()> {
        let transaction = database.begin_writing()?;
        self.catch_up(database, files)?;
        let (mut snapshot, mut state) = (self.snapshot.clone(), self.state);
        let era = snapshot.era();
        let mut shows_in_eras = index.is_none();
        for edit in edits {
            for change in edit.apply(&mut snapshot) {
                database.write(&change)?;
                shows_in_eras &= change.after.is_some_and(|usage| usage.era >= era);
            }
            state.unwiped |= edit.erases();
        }
        if let Some(number) = index {
            let opened = (number != 0).then(|| Dictionary::open(&files.index(number))).transpose();
            snapshot.index = opened.map_err(|error| Trouble { health: Health::Failed, error })?;
            state.index = number;
        }
        state.clock = snapshot.clock();
        state.epoch += i64::from(!shows_in_eras);
        database.set_state(state)?;
        transaction.commit()?;
        (self.snapshot, self.state) = (snapshot, state);
        Ok(())
    }
}

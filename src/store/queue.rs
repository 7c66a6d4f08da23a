//! Edits take effect in memory at once, and wait in a queue until they are written.

use super::database::Database;
use super::disk::{Damage, Disk, retry};
use super::files::Files;
use super::status::{Attempt, Health, Status, Trouble};
use crate::learning::{Change, Edit, MAX_LEARNED_WORDS, MAX_PAIRS, Snapshot};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::Instant;

/// The most edits that wait for a disk that is full, read-only or locked.
const MAX_WAITING: usize = 4096;
/// The most edits in one transaction, which keeps the write lock short.
const BATCH: usize = 64;
/// A longer log is moved into the database.
const MAX_LOG_BYTES: u64 = 2 << 20;
const MAX_MESSAGES: usize = 16;

/// Every value under these locks is replaced whole, so a panic leaves none half changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
struct Backlog {
    edits: VecDeque<Arc<Edit>>,
    dropped: usize,
    trouble: Option<Trouble>,
    damage: Option<Damage>,
    /// For the log callback.
    messages: Vec<(Health, String)>,
    unwiped: bool,
}

impl Backlog {
    fn tell(&mut self, health: Health, message: String) {
        if self.messages.len() < MAX_MESSAGES {
            self.messages.push((health, message));
        }
    }
}

/// Locks are taken in the order of the fields, and only `disk` is held while SQLite works.
#[derive(Default)]
pub struct Queue {
    disk: Option<(Files, Mutex<Disk>)>,
    backlog: Mutex<Backlog>,
    /// What the files hold, with the waiting edits applied.
    visible: Mutex<Arc<Snapshot>>,
}

impl Queue {
    pub fn on_disk(files: Files) -> Self {
        Self { disk: Some((files.clone(), Mutex::new(Disk::new(files)))), ..Self::default() }
    }

    pub fn files(&self) -> Option<&Files> {
        self.disk.as_ref().map(|(files, _)| files)
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        Arc::clone(&lock(&self.visible))
    }

    fn publish(&self, snapshot: Snapshot) {
        // The old one is freed after the lock is released.
        let _old = std::mem::replace(&mut *lock(&self.visible), Arc::new(snapshot));
    }

    /// Puts `edit` into effect, and returns what it changed.
    pub fn push(&self, edit: Edit) -> Vec<Change> {
        let mut backlog = lock(&self.backlog);
        if backlog.edits.len() >= MAX_WAITING && matches!(edit, Edit::Learn(_)) {
            backlog.dropped += 1;
            return Vec::new();
        }
        let mut snapshot = Snapshot::clone(&self.snapshot());
        let changes = edit.apply(&mut snapshot);
        self.publish(snapshot);
        if self.disk.is_some() {
            backlog.edits.push_back(Arc::new(edit));
        }
        changes
    }

    /// Changes a store that has no files.
    pub fn change_in_memory(&self, change: impl FnOnce(&mut Snapshot)) {
        let _backlog = lock(&self.backlog);
        let mut snapshot = Snapshot::clone(&self.snapshot());
        change(&mut snapshot);
        self.publish(snapshot);
    }

    /// Reads others' changes and writes the waiting edits.
    pub fn flush(&self, deadline: Instant) -> Attempt<()> {
        self.with_disk(deadline, |disk| {
            loop {
                let batch: Vec<_> = lock(&self.backlog).edits.iter().take(BATCH).cloned().collect();
                if batch.is_empty() {
                    return retry(deadline, || disk.with(|_, _| Ok(())));
                }
                let edits: Vec<_> = batch.iter().map(|edit| &**edit).collect();
                retry(deadline, || disk.write(&edits, None))?;
                lock(&self.backlog).edits.drain(..batch.len());
                if batch.len() < BATCH {
                    return Ok(());
                } else if Instant::now() > deadline {
                    return Err(Trouble::busy());
                }
            }
        })
    }

    /// Runs `job` with the files, if there are any, then publishes what it read and how it went.
    pub fn with_disk(
        &self,
        deadline: Instant,
        job: impl FnOnce(&mut Disk) -> Attempt<()>,
    ) -> Attempt<()> {
        let Some((files, disk)) = &self.disk else { return Ok(()) };
        let mut disk = retry(deadline, || match disk.try_lock() {
            Ok(disk) => Ok(disk),
            Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => Err(Trouble::busy()),
        });
        let outcome = disk.as_mut().map_err(|busy| busy.clone()).and_then(|disk| job(disk));
        let mut backlog = lock(&self.backlog);
        if let Ok(disk) = &mut disk {
            let mirror = &mut disk.mirror;
            if std::mem::take(&mut mirror.is_fresh) {
                let mut snapshot = mirror.snapshot.clone();
                backlog.edits.iter().for_each(|edit| drop(edit.apply(&mut snapshot)));
                self.publish(snapshot);
            }
            for damage in mirror.damage.drain(..) {
                backlog.tell(Health::Damaged, damage.message.clone());
                backlog.damage = Some(damage);
            }
            backlog.unwiped = mirror.state.unwiped;
        }
        match &outcome {
            Ok(()) if backlog.edits.is_empty() => backlog.trouble = None,
            Ok(()) => {}
            // A lock matters only to edits that wait for it.
            Err(trouble) if trouble.health == Health::Busy && backlog.edits.is_empty() => {}
            Err(trouble) => {
                let error = trouble.clone().in_file(&files.database);
                if backlog.trouble.as_ref().is_none_or(|old| old.health != trouble.health) {
                    backlog.tell(trouble.health, error.to_string());
                }
                backlog.trouble = Some(Trouble { health: trouble.health, error });
            }
        }
        outcome
    }

    pub fn is_overgrown(&self) -> bool {
        let snapshot = self.snapshot();
        snapshot.learned.len() > MAX_LEARNED_WORDS || snapshot.pairs.len() > MAX_PAIRS
    }

    pub fn needs_upkeep(&self) -> bool {
        let unwiped = lock(&self.backlog).unwiped;
        unwiped || self.files().map_or(0, Files::log_bytes) > MAX_LOG_BYTES || self.is_overgrown()
    }

    /// The slow jobs that commits leave for later: evicting, syncing and wiping.
    pub fn upkeep(&self, deadline: Instant) -> Attempt<()> {
        if self.is_overgrown() {
            self.with_disk(deadline, |disk| {
                retry(deadline, || disk.commit(&[&Edit::Evict], None))
            })?;
        }
        if let Some(files) = self.files() {
            // Most of the syncing is done on a connection of its own, beside the commits. Any
            // trouble with it is met again below.
            let _ = Database::open(files).and_then(|database| database.copy_log());
        }
        retry(deadline, || self.with_disk(deadline, Disk::tidy))?;
        // A commit may have given up waiting for all this.
        self.flush(deadline)
    }

    pub fn status(&self) -> Status {
        let backlog = lock(&self.backlog);
        let (health, message) = match (&backlog.trouble, &backlog.damage) {
            (Some(trouble), _) => (trouble.health, trouble.error.to_string()),
            (None, Some(damage)) => (Health::Damaged, damage.message.clone()),
            (None, None) => (Health::Ok, String::new()),
        };
        let set_aside = backlog.damage.as_ref().and_then(|damage| damage.set_aside.clone());
        Status {
            health,
            message,
            waiting: backlog.edits.len(),
            dropped: backlog.dropped,
            set_aside,
        }
    }

    pub fn take_messages(&self) -> Vec<(Health, String)> {
        std::mem::take(&mut lock(&self.backlog).messages)
    }
}

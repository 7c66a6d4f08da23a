//! The store's file: one SQLite database, opened and closed within each call.
//!
//! No thread, lock, descriptor or map outlives a call, so a host may fork, daemonise, and open and
//! close the file as it likes.

mod contents;
mod database;
mod files;
mod frame;
mod header;
mod imported;
mod lock;
mod mirror;
mod recent;
mod salvage;
mod schema1;
mod side_file;
mod state;

use super::queue::Queue;
use super::status::{Attempt, Health, Trouble};
use crate::Result;
use crate::learning::{Edit, Snapshot};
use mirror::Mirror;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, TryLockError};
use std::time::{Duration, Instant};

/// The most edits in one transaction, which keeps the lock short.
const BATCH: usize = 64;
/// Between tries for a lock. Short and even, unlike SQLite's own back-off, which starves one writer
/// beside a busy one.
const PAUSE: Duration = Duration::from_micros(250);
/// After a failure that took this long, such as a repair on a full disk, commits leave the file
/// alone for [`REST_FACTOR`] times as long. A flush still tries.
const SLOW_FAILURE: Duration = Duration::from_millis(200);
const REST_FACTOR: u32 = 50;

pub struct Disk {
    path: PathBuf,
    file: Mutex<File>,
}

struct File {
    mirror: Mirror,
    /// The last slow failure, and when to try again.
    resting: Option<(Trouble, Instant)>,
}

impl Disk {
    /// Touches nothing yet.
    pub fn at(path: &Path) -> Result<Self> {
        let path = files::resolve(path)?;
        let file = Mutex::new(File { mirror: Mirror::new(path.clone()), resting: None });
        Ok(Self { path, file })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Reads others' changes and writes the waiting edits, waiting for locks for up to `wait`.
    pub fn flush(&self, queue: &Queue, wait: Duration) -> Attempt<()> {
        self.with_mirror(queue, wait, |mirror, deadline| {
            loop {
                let batch = queue.waiting(BATCH);
                let edits: Vec<_> = batch.iter().map(|edit| &**edit).collect();
                retry(deadline, || mirror.sync(&edits, None))?;
                queue.note_written(batch.len());
                if batch.len() < BATCH {
                    return Ok(());
                } else if Instant::now() > deadline {
                    return Err(Trouble::busy());
                }
            }
        })
    }

    /// Writes `edits` and then puts them into effect, if the added words are still those of `basis`.
    pub fn write_if_unchanged(
        &self,
        queue: &Queue,
        basis: &Snapshot,
        edits: &[Edit],
        wait: Duration,
    ) -> Attempt<bool> {
        let edits: Vec<_> = edits.iter().collect();
        self.with_mirror(queue, wait, |mirror, deadline| {
            retry(deadline, || mirror.sync(&edits, Some(basis)))
        })
    }

    /// Runs `job`, then tells `queue` what was read and how it went.
    fn with_mirror<T>(
        &self,
        queue: &Queue,
        wait: Duration,
        job: impl FnOnce(&mut Mirror, Instant) -> Attempt<T>,
    ) -> Attempt<T> {
        let start = Instant::now();
        let report = |outcome: Option<&Trouble>, is_loaded| {
            queue.note_outcome(outcome.map(|trouble| trouble.in_file(&self.path)), is_loaded);
        };
        let mut file = retry(start + wait, || match self.file.try_lock() {
            Ok(file) => Ok(file),
            Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => Err(Trouble::busy()),
        })
        .inspect_err(|busy| report(Some(busy), true))?;
        let File { mirror, resting } = &mut *file;
        if let Some((trouble, until)) = resting.as_ref().filter(|_| wait < SLOW_FAILURE)
            && start < *until
        {
            return Err(trouble.clone());
        }
        let outcome = job(mirror, start + wait);
        let (trouble, took) = (outcome.as_ref().err(), start.elapsed());
        let slow = trouble.filter(|trouble| took > SLOW_FAILURE && trouble.health != Health::Busy);
        *resting = slow.map(|trouble| (trouble.clone(), start + took * REST_FACTOR));
        if std::mem::take(&mut mirror.is_fresh) {
            mirror.snapshot().into_iter().for_each(|snapshot| queue.rebase(snapshot));
        }
        mirror.damage.drain(..).for_each(|damage| queue.note_damage(damage));
        report(trouble, mirror.is_loaded());
        outcome
    }
}

/// Tries until no lock is in the way, or the deadline is near.
fn retry<T>(deadline: Instant, mut attempt: impl FnMut() -> Attempt<T>) -> Attempt<T> {
    loop {
        match attempt() {
            Err(trouble) if trouble.may_pass && Instant::now() + PAUSE < deadline => {
                std::thread::sleep(PAUSE);
            }
            outcome => return outcome,
        }
    }
}

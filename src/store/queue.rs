//! Edits take effect in memory at once, and wait in a queue until they are written.
//! Every value under the store's locks is replaced whole, so a panic leaves none half changed.

use super::status::{Damage, Health, Status, Trouble};
use crate::learning::{Changes, Edit, Snapshot};
use crate::parallel::lock;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

/// The most edits that wait for a disk that is full, read-only or locked.
const MAX_WAITING: usize = 4096;
/// The most messages that wait for a log callback.
const MAX_MESSAGES: usize = 16;

#[derive(Default)]
struct Backlog {
    edits: VecDeque<Arc<Edit>>,
    dropped: usize,
    trouble: Option<Trouble>,
    damage: Option<Damage>,
    /// For the log callback.
    messages: Vec<(Health, String)>,
}

impl Backlog {
    fn tell(&mut self, health: Health, message: String) {
        if self.messages.len() < MAX_MESSAGES {
            self.messages.push((health, message));
        }
    }
}

/// Locks are taken in the order of the fields, and neither is held while the disk works.
#[derive(Default)]
pub struct Queue {
    backlog: Mutex<Backlog>,
    /// What the file holds, with the waiting edits applied.
    visible: Mutex<Arc<Snapshot>>,
}

impl Queue {
    pub fn snapshot(&self) -> Arc<Snapshot> {
        Arc::clone(&lock(&self.visible))
    }

    fn publish(&self, snapshot: Snapshot) {
        // The old one is freed after the lock is released.
        let _old = std::mem::replace(&mut *lock(&self.visible), Arc::new(snapshot));
    }

    /// Puts `edit` into effect until it is written, and returns what it changed.
    pub fn push(&self, edit: Edit) -> Changes {
        let mut backlog = lock(&self.backlog);
        if backlog.edits.len() >= MAX_WAITING && matches!(edit, Edit::Learn(_)) {
            backlog.dropped += 1;
            return Changes::default();
        }
        let mut snapshot = Snapshot::clone(&self.snapshot());
        let changes = edit.apply(&mut snapshot);
        self.publish(snapshot);
        backlog.edits.push_back(Arc::new(edit));
        changes
    }

    /// Changes a store that has no file, and keeps it within its limits.
    pub fn change_in_memory<T>(&self, change: impl FnOnce(&mut Snapshot) -> T) -> T {
        let _backlog = lock(&self.backlog);
        let mut snapshot = Snapshot::clone(&self.snapshot());
        let outcome = change(&mut snapshot);
        if snapshot.is_overgrown() {
            Edit::Evict.apply(&mut snapshot);
        }
        self.publish(snapshot);
        outcome
    }

    pub fn status(&self) -> Status {
        let backlog = lock(&self.backlog);
        let (health, message) = match (&backlog.trouble, &backlog.damage) {
            (Some(trouble), _) => (trouble.health, trouble.error.to_string()),
            (None, Some(damage)) => (Health::Damaged, damage.message.clone()),
            (None, None) => (Health::Ok, String::new()),
        };
        let set_aside = backlog.damage.as_ref().and_then(|damage| damage.set_aside.clone());
        let (waiting, dropped) = (backlog.edits.len(), backlog.dropped);
        Status { health, message, waiting, dropped, set_aside }
    }

    pub fn take_messages(&self) -> Vec<(Health, String)> {
        std::mem::take(&mut lock(&self.backlog).messages)
    }
}

/// The disk's side, for one thread at a time.
impl Queue {
    /// The oldest waiting edits, `count` at most.
    pub fn waiting(&self, count: usize) -> Vec<Arc<Edit>> {
        lock(&self.backlog).edits.iter().take(count).cloned().collect()
    }

    pub fn note_written(&self, count: usize) {
        lock(&self.backlog).edits.drain(..count);
    }

    /// Puts the waiting edits on top of what the file holds now.
    pub fn rebase(&self, written: &Snapshot) {
        let (backlog, mut snapshot) = (lock(&self.backlog), written.clone());
        backlog.edits.iter().for_each(|edit| drop(edit.apply(&mut snapshot)));
        self.publish(snapshot);
    }

    pub fn note_damage(&self, damage: Damage) {
        let mut backlog = lock(&self.backlog);
        backlog.tell(Health::Damaged, damage.message.clone());
        backlog.damage = Some(damage);
    }

    /// Notes how a use of the file went, and whether it has ever been read.
    pub fn note_outcome(&self, trouble: Option<Trouble>, is_loaded: bool) {
        let mut backlog = lock(&self.backlog);
        let is_idle = backlog.edits.is_empty();
        match trouble {
            None if is_idle => backlog.trouble = None,
            None => {}
            // A lock matters only to those who wait for it.
            Some(trouble) if trouble.health == Health::Busy && is_idle && is_loaded => {}
            Some(trouble) => {
                if backlog.trouble.as_ref().is_none_or(|old| old.health != trouble.health) {
                    backlog.tell(trouble.health, trouble.error.to_string());
                }
                backlog.trouble = Some(trouble);
            }
        }
    }
}

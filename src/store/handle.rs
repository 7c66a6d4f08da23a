//! The handle that hosts and composers share.

use super::disk::Disk;
use super::queue::Queue;
use super::status::{Attempt, Health, Status};
use crate::Result;
use crate::learning::{Changes, Edit, Lesson, Snapshot};
use crate::parallel::lock;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// How long a commit waits for a lock. It leaves room for the write within 50 ms.
const COMMIT_WAIT: Duration = Duration::from_millis(45);
/// How long opening and closing wait.
const SHORT_WAIT: Duration = Duration::from_secs(1);
/// How long the changes that a user asks for by name wait.
pub(super) const LONG_WAIT: Duration = Duration::from_secs(10);

/// Hears of a store's trouble: its class, and a message.
pub type Log = Arc<dyn Fn(Health, &str) + Send + Sync>;

/// What one user has taught and added. Clones are handles to the same store, and any number of
/// threads and processes may use its file at once.
///
/// ```
/// # #[cfg(feature = "storage")] {
/// # use yinzi::user::{Health, UserStore};
/// # let folder = tempfile::tempdir().unwrap();
/// let store = UserStore::open(&folder.path().join("user.db"))?;
/// store.hide("尼玛")?;
/// assert_eq!(store.status().health, Health::Ok);
/// # }
/// # Ok::<(), yinzi::Error>(())
/// ```
#[derive(Clone)]
pub struct UserStore(Arc<Handle>);

#[derive(Default)]
struct Handle {
    queue: Queue,
    disk: Option<Disk>,
    log: Mutex<Option<Log>>,
}

/// What a lesson changed, for [`UserStore::undo`].
#[derive(Debug, Default)]
pub struct Receipt(Changes);

impl UserStore {
    /// Opens the store at `path`, or creates it in a folder that exists.
    ///
    /// A damaged store is set aside, and one that cannot be written is used in memory:
    /// [`status`](Self::status) tells of both. A store of a later version and a file that is no
    /// store are refused and left untouched. Without the feature `storage`, every path is.
    pub fn open(path: &Path) -> Result<Self> {
        let (disk, queue) = (Disk::at(path)?, Queue::default());
        match disk.flush(&queue, SHORT_WAIT) {
            Err(trouble) if trouble.is_refusal() => Err(trouble.in_file(path).error),
            _ => Ok(Self(Arc::new(Handle { queue, disk: Some(disk), log: Mutex::default() }))),
        }
    }

    /// A store that learns, writes nothing, and ends with its last handle.
    pub fn in_memory() -> Self {
        Self(Arc::default())
    }

    /// The store as it is now. This never touches the file, nor waits for a thread that does.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.0.queue.snapshot()
    }

    /// Picks up what other processes have written, unless that would mean waiting for a lock.
    pub fn refresh(&self) {
        // A disk in trouble is tried again by commits only, since each try may be slow.
        let Status { health, waiting, .. } = self.status();
        if waiting == 0 || health == Health::Busy {
            let _ = self.0.flush(Duration::ZERO);
        }
        self.deliver_messages();
    }

    /// Learns from a commit. Once this returns, the lesson survives the end of the process, unless
    /// [`status`](Self::status) counts it as waiting.
    #[doc(hidden)]
    pub fn learn(&self, lesson: &Lesson) -> Receipt {
        self.learn_all(std::slice::from_ref(lesson))
    }

    /// Like [`learn`](Self::learn), for a commit whose words are not all next to each other.
    #[doc(hidden)]
    pub fn learn_all(&self, lessons: &[Lesson]) -> Receipt {
        Receipt(self.edit(Edit::Learn(lessons.to_vec())))
    }

    /// Takes a lesson back, and leaves what has been learned since.
    #[doc(hidden)]
    pub fn undo(&self, receipt: Receipt) {
        if !receipt.0.records.is_empty() {
            self.edit(Edit::Undo(receipt.0));
        }
    }

    /// Writes what is waiting in memory.
    pub fn flush(&self) -> Result<()> {
        self.conclude(self.0.flush(LONG_WAIT))
    }

    /// How the store is doing.
    pub fn status(&self) -> Status {
        self.0.queue.status()
    }

    /// Sets the function that hears of trouble, and tells it of any so far. It is called from
    /// within calls on the store or its composers, with no lock held, and never with typed text.
    pub fn set_log(&self, log: Option<Log>) {
        *lock(&self.0.log) = log;
        self.deliver_messages();
    }

    pub(super) fn queue(&self) -> &Queue {
        &self.0.queue
    }

    pub(super) fn disk(&self) -> Option<&Disk> {
        self.0.disk.as_ref()
    }

    /// Puts `edit` into effect, and returns what it changed. The next flush writes it.
    pub(super) fn apply(&self, edit: Edit) -> Changes {
        match self.disk() {
            Some(_) => self.0.queue.push(edit),
            None => self.0.queue.change_in_memory(|snapshot| edit.apply(snapshot)),
        }
    }

    /// Like [`apply`](Self::apply), and writes it if that can be done now.
    pub(super) fn edit(&self, edit: Edit) -> Changes {
        let changes = self.apply(edit);
        let _ = self.0.flush(COMMIT_WAIT);
        self.deliver_messages();
        changes
    }

    fn deliver_messages(&self) {
        let log = lock(&self.0.log).clone();
        if let Some(log) = log {
            self.0.queue.take_messages().iter().for_each(|(health, message)| log(*health, message));
        }
    }

    pub(super) fn conclude<T>(&self, outcome: Attempt<T>) -> Result<T> {
        self.deliver_messages();
        outcome.map_err(|trouble| match self.disk() {
            Some(disk) => trouble.in_file(disk.path()).error,
            None => trouble.error,
        })
    }
}

impl Handle {
    fn flush(&self, wait: Duration) -> Attempt<()> {
        self.disk.as_ref().map_or(Ok(()), |disk| disk.flush(&self.queue, wait))
    }
}

impl Drop for Handle {
    /// Even with nothing waiting, memory may hold what the file has lost.
    fn drop(&mut self) {
        let _ = self.flush(SHORT_WAIT);
    }
}

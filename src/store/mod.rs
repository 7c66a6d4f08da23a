//! The user store: the handle that hosts and composers share.

mod added;
mod database;
mod disk;
mod files;
mod queue;
mod status;
mod transfer;

pub use status::{Health, Status};

use crate::learning::{Change, Edit, Lesson, Snapshot};
use crate::{Error, ErrorKind, Result};
use files::Files;
use queue::{Queue, lock};
use status::{Attempt, Trouble};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// How long a commit waits for a lock. It leaves room for the write within 50 ms.
const COMMIT_WAIT: Duration = Duration::from_millis(45);
/// How long opening, closing and upkeep wait.
const SHORT_WAIT: Duration = Duration::from_secs(1);
/// How long the changes that a user asks for by name wait.
const LONG_WAIT: Duration = Duration::from_secs(10);

/// Hears of a store's trouble: its class, and a message.
pub type Log = Arc<dyn Fn(Health, &str) + Send + Sync>;

/// What one user has taught and added. Clones are handles to the same store, and any number of
/// threads and processes may use its files at once.
///
/// ```
/// # use yinzi::user::{Health, UserStore};
/// # let folder = tempfile::tempdir().unwrap();
/// let store = UserStore::open(&folder.path().join("user.db"))?;
/// store.hide("尼玛")?;
/// assert_eq!(store.status().health, Health::Ok);
/// # Ok::<(), yinzi::Error>(())
/// ```
#[derive(Clone)]
pub struct UserStore(Arc<Handle>);

#[derive(Default)]
struct Handle {
    queue: Arc<Queue>,
    /// Lives only while there is upkeep to do.
    worker: Mutex<Option<JoinHandle<()>>>,
    log: Mutex<Option<Log>>,
    /// Held while the added words change.
    adding: Mutex<()>,
}

/// What a lesson changed, for [`UserStore::undo`].
#[derive(Debug, Default)]
pub struct Receipt(Vec<Change>);

impl UserStore {
    /// Opens the store at `path`, or creates it in a folder that exists.
    ///
    /// A damaged store is set aside, and one that cannot be written is used in memory:
    /// [`status`](Self::status) tells of both. A store of a later version and another program's
    /// database are refused and left untouched.
    pub fn open(path: &Path) -> Result<Self> {
        let queue = Queue::on_disk(Files::at(path)?);
        let deadline = Instant::now() + SHORT_WAIT;
        if let Err(trouble) = queue.with_disk(deadline, |disk| disk.open(deadline))
            && matches!(trouble.error.kind(), ErrorKind::NewerVersion | ErrorKind::InvalidArgument)
        {
            return Err(trouble.in_file(path));
        }
        let mut handle = Handle::default();
        handle.queue = Arc::new(queue);
        let store = Self(Arc::new(handle));
        store.start_upkeep();
        Ok(store)
    }

    /// A store that learns, writes nothing, and ends with its last handle.
    pub fn in_memory() -> Self {
        Self(Arc::default())
    }

    /// The store as it is now. This never touches the files, nor waits for a thread that does.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.0.queue.snapshot()
    }

    /// Picks up what other processes have written, unless that would mean waiting for a lock.
    pub fn refresh(&self) {
        // A disk in trouble is tried again by commits only, since each try may be slow.
        let Status { health, waiting, .. } = self.status();
        if waiting == 0 || health == Health::Busy {
            let _ = self.0.queue.flush(Instant::now());
        }
        self.deliver_messages();
    }

    /// Learns from a commit. Once this returns, the lesson survives the end of the process, unless
    /// [`status`](Self::status) counts it as waiting.
    pub fn learn(&self, lesson: &Lesson) -> Receipt {
        self.learn_all(std::slice::from_ref(lesson))
    }

    /// Like [`learn`](Self::learn), for a commit whose words are not all next to each other.
    pub fn learn_all(&self, lessons: &[Lesson]) -> Receipt {
        Receipt(self.edit(Edit::Learn(lessons.to_vec())))
    }

    /// Takes a lesson back, and leaves what has been learned since.
    pub fn undo(&self, receipt: Receipt) {
        if !receipt.0.is_empty() {
            self.edit(Edit::Undo(receipt.0));
        }
    }

    /// Writes what is waiting in memory.
    pub fn flush(&self) -> Result<()> {
        self.conclude(self.0.queue.flush(Instant::now() + LONG_WAIT))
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

    /// Whether `path` is the database, which nothing else may be written over.
    pub(super) fn owns(&self, path: &Path) -> bool {
        self.0
            .queue
            .files()
            .is_some_and(|files| path.canonicalize().is_ok_and(|it| it == files.database))
    }

    fn edit(&self, edit: Edit) -> Vec<Change> {
        let deadline = Instant::now() + COMMIT_WAIT;
        let changes = self.0.queue.push(edit);
        if self.0.queue.flush(deadline).is_ok() {
            self.start_upkeep();
        }
        self.deliver_messages();
        changes
    }

    fn start_upkeep(&self) {
        let queue = &self.0.queue;
        if !queue.needs_upkeep() {
            return;
        }
        if queue.files().is_none() {
            queue.push(Edit::Evict);
            return;
        }
        let mut worker = lock(&self.0.worker);
        if worker.as_ref().is_none_or(JoinHandle::is_finished) {
            // Joined, since the host may unload the library once the store is freed.
            let _ = worker.take().map(JoinHandle::join);
            let queue = Arc::clone(queue);
            let upkeep = move || drop(queue.upkeep(Instant::now() + SHORT_WAIT));
            *worker = std::thread::Builder::new()
                .name("yinzi-upkeep".into())
                .spawn(crate::panics::inherit(upkeep))
                .ok();
        }
    }

    fn deliver_messages(&self) {
        let log = lock(&self.0.log).clone();
        if let Some(log) = log {
            self.0.queue.take_messages().iter().for_each(|(health, message)| log(*health, message));
        }
    }

    fn conclude<T>(&self, outcome: Attempt<T>) -> Result<T> {
        self.deliver_messages();
        outcome.map_err(|trouble| self.error(trouble))
    }

    fn error(&self, trouble: Trouble) -> Error {
        match self.0.queue.files() {
            Some(files) => trouble.in_file(&files.database),
            None => trouble.error,
        }
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        let _ = lock(&self.worker).take().map(JoinHandle::join);
        let deadline = Instant::now() + SHORT_WAIT;
        let is_written = self.queue.status().waiting == 0 || self.queue.flush(deadline).is_ok();
        if is_written && self.queue.needs_upkeep() {
            let _ = self.queue.upkeep(deadline);
        }
    }
}

//! Running independent jobs on all cores.
//!
//! Results never depend on how many threads there are. A thread that cannot start leaves its share
//! to the others, and none outlives the call, so a host may fork or unload the library after it.
//! The functions that start threads take `dyn` work, so that they are compiled only once.

use crate::memory::Ceiling;
use crate::progress::Progress;
use crate::{Error, ErrorKind, Result, memory, panics};
use std::cell::{Cell, RefCell};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

/// How often progress is reported while jobs run.
const REPORT_INTERVAL: Duration = Duration::from_millis(100);

thread_local! {
    static THREADS: Cell<Option<NonZeroUsize>> = const { Cell::new(None) };
}

/// What a job may use. The threads that it starts inherit this.
#[derive(Clone, Copy)]
pub struct Limits {
    /// By default, one for each core.
    pub threads: Option<NonZeroUsize>,
    pub memory: Option<Ceiling>,
}

impl Limits {
    /// Runs `job` within these limits.
    pub fn apply<Output>(self, job: impl FnOnce() -> Output) -> Output {
        let (threads, memory) = (THREADS.replace(self.threads), Ceiling::replace(self.memory));
        let _restore = OnDrop(|| {
            THREADS.set(threads);
            Ceiling::replace(memory);
        });
        job()
    }
}

/// Runs its function when it goes out of scope, in a panic too.
pub struct OnDrop<F: FnMut()>(pub F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

/// How many jobs can run at once.
///
/// Under a limit on memory that is one. Each thread's allocator would reserve tens of megabytes,
/// and one thread could take the memory that another has just found free.
pub fn threads() -> usize {
    let threads = || THREADS.get().or_else(|| thread::available_parallelism().ok());
    if memory::is_limited() { 1 } else { threads().map_or(1, usize::from) }
}

/// Does `work` for each job, on this thread and others.
pub fn for_each<Job: Send>(jobs: impl IntoIterator<Item = Job>, work: impl Fn(Job) + Sync) {
    let jobs = Vec::from_iter(jobs);
    let (count, queue) = (jobs.len(), Mutex::new(jobs.into_iter()));
    run_on_threads(count, &|| std::iter::from_fn(|| next(&queue)).for_each(&work));
}

/// Runs `body` on at most `most` threads, this one included.
fn run_on_threads(most: usize, body: &(dyn Fn() + Sync)) {
    let helpers = if most > 1 { threads().min(most) - 1 } else { 0 };
    if helpers == 0 {
        return body();
    }
    thread::scope(|scope| {
        start_threads(scope, helpers, body);
        body();
    });
}

/// Like [`for_each`], with each job's result, in order.
pub fn map<Job: Send, Output: Send>(
    jobs: impl IntoIterator<Item = Job>,
    work: impl Fn(Job) -> Output + Sync,
) -> Vec<Output> {
    let jobs = Vec::from_iter(jobs);
    let mut outputs = Vec::from_iter(jobs.iter().map(|_| None));
    for_each(jobs.into_iter().zip(&mut outputs), |(job, output)| *output = Some(work(job)));
    outputs.into_iter().flatten().collect()
}

/// What a long job calls now and then. It fails once the job's result is no longer wanted.
pub type Checkpoint<'a> = &'a dyn Fn() -> Result<()>;

/// Like [`map`], for long jobs that can fail. This thread reports to `progress` meanwhile.
/// A failure or a cancellation stops the other jobs at their next [`Checkpoint`].
pub fn map_with_progress<Job: Sync, Output: Send>(
    stage: &str,
    jobs: &[Job],
    progress: &mut dyn Progress,
    work: impl Fn(&Job, Checkpoint) -> Result<Output> + Sync,
) -> Result<Vec<Output>> {
    let outputs = Vec::from_iter(jobs.iter().map(|_| Mutex::new(None)));
    run_numbered(stage, jobs.len(), progress, &|index, checkpoint| {
        let output = work(&jobs[index], checkpoint)?;
        *lock(&outputs[index]) = Some(output);
        Ok(())
    })?;
    Ok(outputs.iter().filter_map(|output| lock(output).take()).collect())
}

/// Does `work` for each number below `count`, as [`map_with_progress`] says.
fn run_numbered(
    stage: &str,
    count: usize,
    progress: &mut dyn Progress,
    work: &(dyn Fn(usize, Checkpoint) -> Result<()> + Sync),
) -> Result<()> {
    let mut report = |done: usize| progress.step(stage, done as u64, count as u64);
    report(0)?;
    let (queue, is_stopped) = (Mutex::new(0..count), AtomicBool::new(false));
    let checkpoint = || match is_stopped.load(Relaxed) {
        true => Err(Error::new(ErrorKind::Cancelled, "cancelled")),
        false => Ok(()),
    };
    let workers = if memory::is_limited() { 0 } else { threads().min(count) };
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        let (queue, checkpoint, mut done) = (&queue, &checkpoint, 0);
        start_threads(scope, workers, move || {
            while let Some(index) = next(queue)
                && sender.send(work(index, checkpoint)).is_ok()
            {}
        });
        let mut collect = || loop {
            match receiver.recv_timeout(REPORT_INTERVAL) {
                Ok(outcome) => outcome.map(|()| done += 1)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            report(done)?;
        };
        collect().inspect_err(|_: &Error| is_stopped.store(true, Relaxed))
    })?;

    // Jobs are left only if no thread started. Then their checkpoints do the reporting.
    let reporting = RefCell::new((Instant::now(), report));
    while let Some(index) = next(&queue) {
        let checkpoint = || {
            let (last, report) = &mut *reporting.borrow_mut();
            if last.elapsed() < REPORT_INTERVAL {
                return Ok(());
            }
            *last = Instant::now();
            report(index)
        };
        work(index, &checkpoint)?;
        reporting.borrow_mut().1(index + 1)?;
    }
    Ok(())
}

/// Like [`map_with_progress`], for one long job.
pub fn run_with_progress<Output: Send>(
    stage: &str,
    progress: &mut dyn Progress,
    work: impl FnOnce(Checkpoint) -> Result<Output> + Send,
) -> Result<Output> {
    let (work, output) = (Mutex::new(Some(work)), Mutex::new(None));
    run_numbered(stage, 1, progress, &|_, checkpoint| {
        let work = lock(&work).take().expect("the job runs once");
        *lock(&output) = Some(work(checkpoint)?);
        Ok(())
    })?;
    Ok(lock(&output).take().expect("the job has run"))
}

fn next<Job>(queue: &Mutex<impl Iterator<Item = Job>>) -> Option<Job> {
    lock(queue).next()
}

/// Locks even after a holder has panicked, since that panic is reported where it is caught.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `body` on up to `count` new threads.
pub fn start_threads<'scope>(
    scope: &'scope Scope<'scope, '_>,
    count: usize,
    body: impl FnOnce() + Clone + Send + 'scope,
) {
    let limits = Limits { threads: THREADS.get(), memory: Ceiling::current() };
    let body = move || limits.apply(body);
    for _ in 0..count {
        if thread::Builder::new().spawn_scoped(scope, panics::inherit(body.clone())).is_err() {
            break;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::progress::Silent;

    #[test]
    fn results_keep_the_order_of_their_jobs() {
        let jobs = Vec::from_iter(0..1000);
        assert_eq!(map(&jobs, |&job| job), jobs);
        assert_eq!(map_with_progress("", &jobs, &mut Silent, |&job, _| Ok(job)).unwrap(), jobs);
    }

    #[test]
    fn limits_reach_every_thread_of_a_job_and_end_with_it() {
        let (before, limits) = (threads(), Limits { threads: NonZeroUsize::new(7), memory: None });
        let inside = || map_with_progress("", &[(); 3], &mut Silent, |(), _| Ok(threads()));
        assert_eq!(limits.apply(inside).unwrap(), [7; 3]);
        assert_eq!(threads(), before);
    }

    #[test]
    fn a_failure_stops_the_other_jobs() {
        let outcome = map_with_progress("", &[true, false], &mut Silent, |&fails, checkpoint| {
            loop {
                if fails {
                    return Err::<(), _>(Error::invalid("the first job"));
                }
                checkpoint()?;
            }
        });
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::InvalidArgument);
    }
}

//! Running independent jobs on all cores, while the calling thread reports progress.

use crate::progress::Progress;
use crate::{Error, ErrorKind, Result};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

pub(super) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Tells a job that its result is no longer wanted.
#[derive(Default)]
pub(super) struct Stop(AtomicBool);

impl Stop {
    pub fn check(&self) -> Result<()> {
        if self.0.load(Relaxed) {
            Err(Error::new(ErrorKind::Cancelled, "cancelled"))
        } else {
            Ok(())
        }
    }
}

/// The result of `work` for each job, in order. No thread outlives the call, so a host may unload
/// the library after it.
pub(super) fn run<Job: Sync, Output: Send>(
    stage: &str,
    jobs: &[Job],
    progress: &mut dyn Progress,
    work: impl Fn(&Job, &Stop) -> Result<Output> + Sync,
) -> Result<Vec<Output>> {
    progress.step(stage, 0, jobs.len() as u64)?;
    let (next, stop) = (AtomicUsize::new(0), Stop::default());
    let mut outputs = Vec::new();
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for _ in 0..cores().min(jobs.len()) {
            let (sender, next, stop, work) = (sender.clone(), &next, &stop, &work);
            scope.spawn(move || {
                let take = || Some(next.fetch_add(1, Relaxed)).filter(|&index| index < jobs.len());
                let mut results =
                    std::iter::from_fn(take).map(|index| (index, work(&jobs[index], stop)));
                results.try_for_each(|result| sender.send(result)).ok();
            });
        }
        drop(sender);
        let mut collect = || loop {
            match receiver.recv_timeout(Duration::from_millis(100)) {
                Ok((index, output)) => outputs.push((index, output?)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            progress.step(stage, outputs.len() as u64, jobs.len() as u64)?;
        };
        collect().inspect_err(|_: &Error| stop.0.store(true, Relaxed))
    })?;
    outputs.sort_by_key(|output| output.0);
    Ok(outputs.into_iter().map(|output| output.1).collect())
}

/// Like [`run`], for one long job.
pub(super) fn run_one<Output: Send>(
    stage: &str,
    progress: &mut dyn Progress,
    work: impl Fn() -> Result<Output> + Sync,
) -> Result<Output> {
    run(stage, &[()], progress, |(), _| work()).map(|mut outputs| outputs.remove(0))
}

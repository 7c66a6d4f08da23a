//! How long jobs report progress and get cancelled.

use crate::{Error, ErrorKind, Result};

/// Hears how a long job is going. It is called only on the thread that started the job.
pub trait Progress {
    /// `done` of `total` steps of `stage` are finished; `total` is 0 when unknown.
    /// Returning `false` cancels the job.
    fn update(&mut self, stage: &str, done: u64, total: u64) -> bool;

    /// A finding worth keeping on screen, such as held-out accuracy.
    fn note(&mut self, _message: &str) {}

    /// Like [`update`](Self::update), with cancellation as an error.
    fn step(&mut self, stage: &str, done: u64, total: u64) -> Result<()> {
        if self.update(stage, done, total) {
            Ok(())
        } else {
            Err(Error::new(ErrorKind::Cancelled, format!("cancelled while {stage}")))
        }
    }
}

/// Ignores progress and never cancels.
pub struct Silent;

impl Progress for Silent {
    fn update(&mut self, _stage: &str, _done: u64, _total: u64) -> bool {
        true
    }
}

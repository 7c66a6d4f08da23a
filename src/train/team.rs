//! Threads that stay for many short rounds of jobs, where starting new ones would cost too much.

use crate::parallel::{self, OnDrop};
use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard};

pub(super) struct Team<Job, Work> {
    work: Work,
    board: Mutex<Board<Job>>,
    /// Told of new jobs, and of the end.
    posted: Condvar,
    /// Told when no job is running.
    finished: Condvar,
}

struct Board<Job> {
    waiting: VecDeque<Job>,
    running: usize,
    is_over: bool,
}

impl<Job: Send, Work: Fn(Job) + Sync> Team<Job, Work> {
    /// Runs `lead` with a team of at most `size` threads, this one included, that does `work`.
    pub fn lead<Output>(size: usize, work: Work, lead: impl FnOnce(&Self) -> Output) -> Output {
        let board = Mutex::new(Board { waiting: VecDeque::new(), running: 0, is_over: false });
        let team = &Self { work, board, posted: Condvar::new(), finished: Condvar::new() };
        std::thread::scope(|scope| {
            let _dismiss = OnDrop(|| {
                team.board().is_over = true;
                team.posted.notify_all();
            });
            parallel::start_threads(scope, parallel::threads().min(size) - 1, || team.serve());
            lead(team)
        })
    }

    /// Has all `jobs` done. This thread first runs `meanwhile`, and then helps.
    pub fn run<Output>(
        &self,
        jobs: impl Iterator<Item = Job>,
        meanwhile: impl FnOnce() -> Output,
    ) -> Output {
        self.board().waiting.extend(jobs);
        self.posted.notify_all();
        let output = meanwhile();
        self.work_off();
        drop(self.finished.wait_while(self.board(), |board| board.running > 0));
        output
    }

    fn board(&self) -> MutexGuard<'_, Board<Job>> {
        parallel::lock(&self.board)
    }

    fn serve(&self) {
        let is_idle = |board: &mut Board<Job>| board.waiting.is_empty() && !board.is_over;
        while self.posted.wait_while(self.board(), is_idle).is_ok_and(|board| !board.is_over) {
            self.work_off();
        }
    }

    fn work_off(&self) {
        let take = || {
            let mut board = self.board();
            board.waiting.pop_front().inspect(|_| board.running += 1)
        };
        while let Some(job) = take() {
            // A job that panics must not leave the leader waiting for ever.
            let _done = OnDrop(|| {
                let mut board = self.board();
                board.running -= 1;
                if board.running == 0 && board.waiting.is_empty() {
                    self.finished.notify_one();
                }
            });
            (self.work)(job);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parallel::Limits;
    use std::sync::Barrier;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    #[test]
    fn every_thread_works_and_a_round_ends_only_when_its_jobs_have() {
        let (all_there, sum) = (Barrier::new(4), AtomicUsize::new(0));
        let work = |job| {
            all_there.wait();
            sum.fetch_add(job, Relaxed);
        };
        Limits { threads: std::num::NonZeroUsize::new(4), memory: None }.apply(|| {
            Team::lead(9, work, |team| {
                for round in 1..=20 {
                    team.run(1..=4, || ());
                    assert_eq!(sum.load(Relaxed), 10 * round);
                }
            });
        });
    }
}

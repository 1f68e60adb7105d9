//! What a run shares with whoever waits for it: how far it has come, and whether it should stop.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Shared between a run and whoever waits for it.
#[derive(Default)]
pub struct Progress {
    stopped: AtomicBool,
    is_overdue: Option<Box<dyn Fn() -> bool + Send + Sync>>,
    done: AtomicU64,
    begun: AtomicU64,
    /// The task in hand, as it began.
    task: Mutex<Option<Share>>,
}

/// How much of a task is done.
#[derive(Clone, Debug, PartialEq)]
pub struct Share {
    pub task: String,
    /// How many tasks came before it, which tells apart two of the same name.
    pub number: u64,
    pub done: u64,
    pub total: u64,
    /// A search may settle long before its `total`.
    pub may_end_early: bool,
}

/// Work of a known size, which ends when this is dropped.
pub struct Task<'a>(&'a Progress);

impl Progress {
    /// For a run that stops by itself once it `is_overdue`.
    pub fn until(is_overdue: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { is_overdue: Some(Box::new(is_overdue)), ..Self::default() }
    }

    /// Asks the run to end with an error as soon as it can.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed) || self.is_overdue.as_ref().is_some_and(|is_overdue| is_overdue())
    }

    /// Tasks don't nest: work inside one begins no other.
    pub fn begin(&self, name: impl Into<String>, total: u64) -> Task<'_> {
        self.start(name.into(), total, false)
    }

    /// As [`Progress::begin`], for work of at most this size.
    pub fn begin_at_most(&self, name: impl Into<String>, total: u64) -> Task<'_> {
        self.start(name.into(), total, true)
    }

    fn start(&self, task: String, total: u64, may_end_early: bool) -> Task<'_> {
        self.done.store(0, Relaxed);
        let number = self.begun.fetch_add(1, Relaxed);
        *self.task() = Some(Share { task, number, done: 0, total, may_end_early });
        Task(self)
    }

    pub fn advance(&self, amount: u64) {
        self.done.fetch_add(amount, Relaxed);
    }

    /// `None` during work whose size isn't known.
    pub fn share(&self) -> Option<Share> {
        self.task().clone().map(|share| Share { done: self.done.load(Relaxed).min(share.total), ..share })
    }

    fn task(&self) -> MutexGuard<'_, Option<Share>> {
        self.task.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Task<'_> {
    fn drop(&mut self) {
        *self.0.task() = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_task_counts_from_nought_to_its_total() {
        let progress = Progress::default();
        for (number, amount, done) in [(0, 12, 10), (1, 3, 3)] {
            let task = progress.begin("Loading", 10);
            progress.advance(amount);
            assert_eq!(
                progress.share(),
                Some(Share { task: "Loading".into(), number, done, total: 10, may_end_early: false })
            );
            drop(task);
            assert_eq!(progress.share(), None);
        }
    }
}

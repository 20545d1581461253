//! The two things that end every wait: the user cancelling the run, and its deadline.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

/// How often a waiting thread checks whether to stop.
pub(crate) const POLL: Duration = Duration::from_millis(20);

#[derive(Clone, Copy)]
pub(crate) struct Halt<'a> {
    pub cancel: &'a AtomicBool,
    pub deadline: Option<Instant>,
}

impl Halt<'_> {
    pub fn is_cancelled(self) -> bool {
        self.cancel.load(Ordering::SeqCst)
    }

    pub fn is_due(self) -> bool {
        self.is_cancelled() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub fn sleep(self, time: Duration) {
        let start = Instant::now();
        while !self.is_due() && start.elapsed() < time {
            thread::sleep(POLL.min(time));
        }
    }
}

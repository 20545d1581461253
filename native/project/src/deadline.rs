//! Hard deadlines that cut work off. The schedule plans to end earlier, but cannot know how long user code takes.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::{EngineError, Limits};

const POLL: Duration = Duration::from_millis(50);

/// The search is cut off after this share of [`Limits::stop_seconds`], or at its planned end if that is later.
const SEARCH_SHARE: f64 = 0.6;

#[derive(Clone, Copy)]
pub struct Deadline(pub Option<Instant>);

impl Deadline {
    pub const NONE: Deadline = Deadline(None);

    /// Returns the search's deadline, which comes early enough to leave the gate time for the tests found so far.
    pub fn of_search(limits: &Limits, start: Instant) -> Deadline {
        let planned = limits.max_seconds.unwrap_or(0.0);
        Deadline::after(start, limits.stop_seconds.map(|stop| (stop * SEARCH_SHARE).max(planned).min(stop)))
    }

    pub fn after(start: Instant, seconds: Option<f64>) -> Deadline {
        Deadline(seconds.and_then(|seconds| start.checked_add(Duration::try_from_secs_f64(seconds).ok()?)))
    }

    pub fn time_left(self) -> Duration {
        self.0.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()))
    }

    pub fn has_passed(self) -> bool {
        self.time_left().is_zero()
    }

    /// Runs `work` with a flag that is set at the deadline or on cancellation. Returns None if the deadline ended it.
    pub fn cut_off<T>(
        self,
        cancel: &AtomicBool,
        work: impl FnOnce(&AtomicBool) -> Result<T, EngineError>,
    ) -> Result<Option<T>, EngineError> {
        if self.has_passed() {
            return Ok(None);
        }
        let halt = &AtomicBool::new(false);
        let outcome = thread::scope(|scope| {
            let (_running, ended) = mpsc::channel::<()>();
            scope.spawn(move || {
                while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                    halt.fetch_or(cancel.load(Ordering::SeqCst) || self.has_passed(), Ordering::SeqCst);
                }
            });
            work(halt)
        });
        match outcome {
            Err(EngineError::Cancelled) if !cancel.load(Ordering::SeqCst) => Ok(None),
            outcome => outcome.map(Some),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn endless(halt: &AtomicBool) -> Result<(), EngineError> {
        while !halt.load(Ordering::SeqCst) {
            thread::sleep(POLL);
        }
        Err(EngineError::Cancelled)
    }

    #[test]
    fn work_that_would_never_end_gives_nothing_and_is_no_error() {
        let deadline = Deadline::after(Instant::now(), Some(0.1));

        assert!(matches!(deadline.cut_off(&AtomicBool::new(false), endless), Ok(None)));
    }

    #[test]
    fn cancelling_stays_an_error() {
        assert!(matches!(Deadline(None).cut_off(&AtomicBool::new(true), endless), Err(EngineError::Cancelled)));
    }
}

//! One run of the engine on a thread of its own, seen as a queue of JSON events.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use mockless_project::{EngineError, Event, Events};
use serde_json::json;

/// The engine's thread gets a huge stack, as an overflow would take the build's JVM down. Untouched pages cost nothing.
const STACK_BYTES: usize = 256 << 20;

pub struct Run {
    events: Mutex<Receiver<Result<String, Panic>>>,
    cancel: Arc<AtomicBool>,
    thread: Mutex<Option<JoinHandle<()>>>,
}

#[derive(Debug, thiserror::Error)]
#[error("the engine panicked: {0}")]
pub struct Panic(String);

impl Run {
    pub fn start(
        work: impl FnOnce(Events<'_>, &AtomicBool) -> Result<(), EngineError> + Send + 'static,
    ) -> io::Result<Run> {
        let (sender, events) = channel();
        let cancel = Arc::new(AtomicBool::new(false));
        let cancelled = Arc::clone(&cancel);
        let body = move || {
            // Sending fails only once the run is closed, when nobody wants the event.
            let forward = |event| drop(sender.send(Ok(json!(event).to_string())));
            let last = match catch_unwind(AssertUnwindSafe(|| work(&forward, &cancelled))) {
                Ok(Ok(())) => Ok(json!(Event::Finished).to_string()),
                Ok(Err(error)) => Ok(json!(Event::Failed { message: error.to_string() }).to_string()),
                Err(payload) => {
                    let formatted = payload.downcast_ref::<String>().map(String::as_str);
                    let text = formatted.or(payload.downcast_ref::<&str>().copied());
                    Err(Panic(text.unwrap_or("no message").to_owned()))
                }
            };
            drop(sender.send(last));
        };
        let thread = thread::Builder::new().name("mockless-engine".into()).stack_size(STACK_BYTES).spawn(body)?;
        Ok(Run { events: Mutex::new(events), cancel, thread: Mutex::new(Some(thread)) })
    }

    /// The next event, if one comes in time.
    pub fn poll(&self, timeout: Duration) -> Result<Option<String>, Panic> {
        self.events.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(timeout).ok().transpose()
    }

    pub fn cancel(&self) {
        self.cancel.store(true, Ordering::SeqCst);
    }

    /// Cancels, and waits for the end. The lock makes a second caller wait too.
    pub fn stop(&self) {
        self.cancel();
        let mut thread = self.thread.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(thread) = thread.take() {
            drop(thread.join());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn next(run: &Run) -> Result<String, Panic> {
        run.poll(Duration::MAX).map(|event| event.expect("the run ended without a last event"))
    }

    #[test]
    fn events_arrive_in_order_and_end_with_finished() {
        let run = Run::start(|events, _| {
            events(Event::Info { message: "indexing".into() });
            Ok(())
        })
        .unwrap();

        assert_eq!(next(&run).unwrap(), r#"{"event":"info","message":"indexing"}"#);
        assert_eq!(next(&run).unwrap(), r#"{"event":"finished"}"#);
    }

    #[test]
    fn a_panic_becomes_an_error_with_its_message() {
        let run = Run::start(|_, _| panic!("index {} is out of range", 7)).unwrap();

        assert_eq!(next(&run).unwrap_err().to_string(), "the engine panicked: index 7 is out of range");
    }

    #[test]
    fn stopping_waits_for_the_engine_to_notice() {
        let run = Run::start(|_, cancel| {
            while !cancel.load(Ordering::SeqCst) {
                thread::yield_now();
            }
            Err(EngineError::Cancelled)
        })
        .unwrap();
        assert_eq!(run.poll(Duration::ZERO).unwrap(), None);

        run.stop();

        assert!(run.poll(Duration::ZERO).unwrap().unwrap().contains("The run was cancelled"));
    }
}

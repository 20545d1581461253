//! The one way to do several jobs at once.
//!
//! Each call has a rayon pool of its own, whose threads end with the call. Rayon's global pool would outlive the run in
//! the build's JVM, which may unload this library.

use std::sync::{Mutex, PoisonError};

use rayon::ThreadPoolBuilder;

/// Each thread gets a large stack, because checks of generic types recurse deeply. Only touched pages use memory.
const STACK_BYTES: usize = 32 << 20;

/// The most threads for [`map_on_cores`]. Reading class files, its main use, gets no faster with more.
const MOST_COMPUTING_THREADS: usize = 8;

/// Does the jobs on up to `threads` threads, starting them in their order, and returns the results in that order.
/// A job may wait for a JVM or a model, but never for a later job: if no thread can be started, they run one by one.
///
/// ```
/// assert_eq!(mockless_threads::map(1..=3, 2, |number| number * 10), [10, 20, 30]);
/// ```
pub fn map<J: Send, R: Send>(
    jobs: impl IntoIterator<Item = J>,
    threads: usize,
    work: impl Fn(J) -> R + Sync,
) -> Vec<R> {
    let jobs: Vec<(usize, J)> = jobs.into_iter().enumerate().collect();
    let threads = threads.min(jobs.len()).max(1);
    // The jobs come from a queue, and are not stolen as `par_iter` would have it. A thread that waits inside one job
    // would otherwise start another, and could then need a lock that the first one holds.
    let queue = Mutex::new(jobs.into_iter());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || std::iter::from_fn(next).map(|(position, job)| (position, work(job))).collect::<Vec<_>>();

    // Each thread logs to the file of its own run, since one build may run several modules at once.
    let (log, span) = (tracing::dispatcher::get_default(Clone::clone), tracing::Span::current());
    let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    let shares = pool.thread_name(|number| format!("mockless-{number}")).build_scoped(
        |thread| tracing::dispatcher::with_default(&log, || span.in_scope(|| thread.run())),
        |pool| pool.broadcast(|_| drain()),
    );
    let mut results: Vec<_> = shares.unwrap_or_else(|_| vec![drain()]).into_iter().flatten().collect();
    results.sort_unstable_by_key(|(position, _)| *position);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Like [`map`] with a thread for each job, which suits jobs that mostly wait.
pub fn map_at_once<J: Send, R: Send>(jobs: impl IntoIterator<Item = J>, work: impl Fn(J) -> R + Sync) -> Vec<R> {
    map(jobs, usize::MAX, work)
}

/// Does two different jobs at once.
///
/// ```
/// assert_eq!(mockless_threads::both(|| 1, || "two"), (1, "two"));
/// ```
pub fn both<A: Send, B: Send>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B + Send) -> (A, B) {
    let (mut one, mut other) = (None, None);
    let jobs: [Box<dyn FnOnce() + Send>; 2] = [Box::new(|| one = Some(first())), Box::new(|| other = Some(second()))];
    map_at_once(jobs, |job| job());
    one.zip(other).expect("map does every job")
}

/// Like [`map`] with a thread for each core, which suits jobs that compute. A single job starts no thread.
pub fn map_on_cores<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    if items.len() <= 1 {
        return items.iter().map(work).collect();
    }
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    map(items, cores.min(MOST_COMPUTING_THREADS), work)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn jobs_that_wait_all_run_at_once_and_their_results_keep_their_order() {
        let all_started = Barrier::new(6);

        let results = map_at_once(0..2, |outer| map_at_once(0..3, |inner| (all_started.wait(), outer * 3 + inner).1));

        assert_eq!(results, [[0, 1, 2], [3, 4, 5]]);
    }

    #[test]
    fn no_more_threads_work_than_were_asked_for() {
        let threads: HashSet<_> = map(0..200, 2, |_| std::thread::current().id()).into_iter().collect();

        assert!(threads.len() <= 2, "{threads:?}");
    }

    #[test]
    #[should_panic(expected = "job 1 broke")]
    fn a_panic_in_a_job_reaches_the_caller() {
        map(0..3, 3, |job| assert!(job != 1, "job {job} broke"));
    }
}

//! Spreads work over threads, each with an executor of its own.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::capacity::jobs_that_fit;
use super::clock::SystemClock;
use super::executor::Executor;
use super::gate::Gate;
use crate::model::ByteSize;
use crate::runner::Sandbox;

pub struct ExecutorPool {
    pub sandbox: Arc<Sandbox>,
    /// As requested, or else counted when first needed.
    jobs: OnceLock<usize>,
    gate: Gate<'static>,
}

impl ExecutorPool {
    pub fn new(sandbox: Arc<Sandbox>, jobs: Option<usize>) -> Self {
        let jobs = jobs.map_or_else(OnceLock::new, OnceLock::from);
        Self { sandbox, jobs, gate: Gate::new(&SystemClock) }
    }

    /// `--jobs`, or else one for each core.
    pub fn wanted_jobs(&self) -> usize {
        *self.jobs.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    /// `wanted_jobs`, or fewer if that many would not fit in memory when each takes `each`.
    pub fn jobs_that_fit(&self, each: ByteSize) -> usize {
        jobs_that_fit(self.wanted_jobs(), each)
    }

    /// A new executor, which costs nothing until its first run.
    pub fn executor(&self) -> Executor<'_> {
        // No second thread starts before the jobs have been counted.
        let has_neighbours = self.jobs.get().is_some_and(|&jobs| jobs > 1);
        Executor::new(&self.sandbox, &self.gate, has_neighbours)
    }

    /// Runs `work` on `threads` threads, this one among them.
    pub fn on_threads<R: Send>(
        &self,
        threads: usize,
        work: impl Fn(&mut Executor) -> R + Sync,
    ) -> Vec<R> {
        let executor = || Executor::new(&self.sandbox, &self.gate, threads > 1);
        std::thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            let spawn =
                |_| std::thread::Builder::new().spawn_scoped(scope, || work(&mut executor())).ok();
            let others: Vec<_> = (1..threads).filter_map(spawn).collect();
            let own = work(&mut executor());
            let joined = others.into_iter().map(|thread| {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            joined.chain([own]).collect()
        })
    }

    /// `work` for each item, on up to `threads` threads, with the results in the items' order.
    pub fn map<T: Sync, R: Send>(
        &self,
        threads: usize,
        items: &[T],
        work: impl Fn(&mut Executor, &T) -> R + Sync,
    ) -> Vec<R> {
        let next = AtomicUsize::new(0);
        let shares = self.on_threads(threads.min(items.len()), |executor| {
            let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            taken
                .map_while(|index| Some((index, work(executor, items.get(index)?))))
                .collect::<Vec<_>>()
        });
        let mut results: Vec<_> = shares.into_iter().flatten().collect();
        results.sort_unstable_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

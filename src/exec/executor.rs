//! One thread's way to run programs.

use super::gate::{Concurrency, Gate};
use crate::model::{Error, Result};
use crate::runner::{RunError, Sandbox, WorkerHandle};

/// Two sandbox workers, each started with its first run.
pub struct Executor<'p> {
    pub sandbox: &'p Sandbox,
    /// For a build or a submission.
    pub worker: WorkerHandle<'p>,
    /// For a suite's own programs, so that a submission's folder stays mounted in the other.
    pub tool_worker: WorkerHandle<'p>,
    /// Whether other threads may be running programs too.
    pub has_neighbours: bool,
    gate: &'p Gate<'static>,
}

impl<'p> Executor<'p> {
    pub(super) fn new(sandbox: &'p Sandbox, gate: &'p Gate<'static>, has_neighbours: bool) -> Self {
        let (worker, tool_worker) = (WorkerHandle::new(sandbox), WorkerHandle::new(sandbox));
        Self { sandbox, worker, tool_worker, has_neighbours, gate }
    }

    /// Calls `work`, and once more if a worker died under it.
    pub fn attempt<T>(
        &mut self,
        concurrency: Concurrency,
        mut work: impl FnMut(&mut Self) -> Result<T, RunError>,
    ) -> Result<T> {
        let _admission = self.gate.enter(concurrency);
        let outcome = match work(self) {
            Err(RunError::WorkerLost(cause)) => {
                log::debug!("a sandbox worker was lost, so its run is repeated: {cause}");
                work(self)
            }
            outcome => outcome,
        };
        outcome.map_err(|error| match error {
            RunError::WorkerLost(cause) => {
                Error::judge(format!("the sandbox failed twice: {cause}"))
            }
            RunError::Failed(error) => error,
        })
    }

    /// As `attempt`, and again alone if `was_disturbed` says that another run may have spoilt it.
    pub fn attempt_undisturbed<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Result<T, RunError>,
        was_disturbed: impl Fn(&T) -> bool,
    ) -> Result<T> {
        let outcome = self.attempt(Concurrency::Shared, &mut work)?;
        if was_disturbed(&outcome) {
            self.attempt(Concurrency::Exclusive, work)
        } else {
            Ok(outcome)
        }
    }
}

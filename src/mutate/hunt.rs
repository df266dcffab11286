//! Looks for inputs that break the mutants which pass the suite.
//!
//! Each input is made and answered once, and tried on all of them. The earliest that breaks a
//! mutant counts, so the number of threads changes nothing.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::mutants::{Original, with_patience};
use crate::build::Executable;
use crate::exec::Executor;
use crate::model::{Error, Event, Finding, LineChange, Listener, Result, Shrinking};
use crate::runner::interrupt;
use crate::stress::{Contender, Failure, Search, StressContext, TrialInput};

const SHRINK_TIME: Duration = Duration::from_secs(10);

/// A program that passes the suite.
pub struct Suspect<'o> {
    pub original: &'o Original,
    /// None for the original itself, which comes before its mutants.
    pub change: Option<LineChange>,
    pub executable: Arc<Executable>,
}

pub struct MutantHunt<'a> {
    pub context: &'a StressContext<'a>,
    pub suspects: &'a [Suspect<'a>],
    pub seed: u64,
    pub threads: usize,
    pub listener: Listener<'a>,
}

pub struct HuntOutcome {
    /// How many inputs every suspect that is still unbroken was tried on.
    pub tried: u64,
    /// By suspect, with the number of the input.
    pub failures: Vec<Option<(u64, Failure)>>,
    pub error: Option<Error>,
}

impl MutantHunt<'_> {
    pub fn search(&self, attempts: u64, time: Duration) -> HuntOutcome {
        let (next, deadline) = (AtomicU64::new(0), Instant::now() + time);
        let outcome = Mutex::new(HuntOutcome {
            tried: 0,
            failures: vec![None; self.suspects.len()],
            error: None,
        });
        (self.listener)(Event::Started { activity: "Searching", submissions: 0, steps: 0 });
        self.context.prepared.judge.pool.on_threads(self.threads, |executor| {
            let goes_on = || {
                let outcome = lock(&outcome);
                outcome.error.is_none()
                    && outcome.failures.iter().any(Option::is_none)
                    && Instant::now() < deadline
                    && !interrupt::is_requested()
            };
            while goes_on() {
                let attempt = next.fetch_add(1, Ordering::Relaxed);
                if attempt >= attempts.min(self.context.inputs.count()) {
                    break;
                }
                match self.attempt(executor, attempt, &outcome) {
                    Ok(()) => lock(&outcome).tried += 1,
                    Err(error) => drop(lock(&outcome).error.get_or_insert(error)),
                }
                (self.listener)(Event::Advanced(1));
            }
        });
        (self.listener)(Event::Finished);
        outcome.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn attempt(
        &self,
        executor: &mut Executor,
        attempt: u64,
        outcome: &Mutex<HuntOutcome>,
    ) -> Result<()> {
        let context = self.context;
        let trial = context.generate(executor, self.seed, attempt)?;
        let trial = context.answered(executor, trial)?;
        // How long the original at hand took, if it passed.
        let mut usual_ms = None;
        for (index, suspect) in self.suspects.iter().enumerate() {
            let is_open =
                || lock(outcome).failures[index].as_ref().is_none_or(|found| attempt < found.0);
            let contender = context.contender(&suspect.executable);
            let run = match (&suspect.change, usual_ms) {
                (None, _) => context.judge(executor, contender, &trial)?,
                (Some(_), Some(usual_ms)) if is_open() => {
                    let limits = with_patience(contender.limits, usual_ms);
                    match context.judge(executor, Contender { limits, ..contender }, &trial) {
                        Err(error) if error.is_interruption() => return Err(error),
                        // A checker may stumble over what only this mutant prints.
                        Err(_) => continue,
                        Ok(run) => run,
                    }
                }
                _ => continue,
            };
            if suspect.change.is_none() {
                usual_ms = (!run.verdict.is_failure()).then_some(run.cpu_ms);
            }
            if let Some(failure) = Failure::of(&trial, run) {
                let found = &mut lock(outcome).failures[index];
                if found.as_ref().is_none_or(|found| attempt < found.0) {
                    *found = Some((attempt, failure));
                }
            }
        }
        Ok(())
    }

    /// Shrinks a failure, and keeps it if it shows again under the suite's own limits.
    pub fn confirmed(
        &self,
        executor: &mut Executor,
        suspect: &Suspect,
        attempt: u64,
        failure: &Failure,
    ) -> Result<Option<(Failure, Finding)>> {
        let (context, seed) = (self.context, self.seed);
        let mut program = context.contender(&suspect.executable);
        if suspect.change.is_some() {
            program.limits = with_patience(program.limits, suspect.original.slowest_ms());
        }
        let executors = std::slice::from_mut(executor);
        let mut search = Search { context, program, executors, seed, listener: &|_| {} };
        let shrunk = search.shrink(failure.clone(), attempt + 1, SHRINK_TIME);
        suspect.executable.is_slow_alone.store(false, Ordering::Relaxed);
        for (Failure { trial, .. }, shrinking) in [shrunk, (failure.clone(), Shrinking::Unfinished)]
        {
            if let Some(failure) = self.failure_on(executor, suspect, &trial)? {
                let example = context.describe(executor, &suspect.executable, &failure);
                let finding = Finding { example, shrinking, run: failure.run.clone() };
                return Ok(Some((failure, finding)));
            }
        }
        Ok(None)
    }

    /// A mutant is not to blame for what its original fails too.
    pub fn failure_on(
        &self,
        executor: &mut Executor,
        suspect: &Suspect,
        trial: &TrialInput,
    ) -> Result<Option<Failure>> {
        let mut judge =
            |program| self.context.judge(executor, self.context.contender(program), trial);
        if suspect.change.is_some() && judge(&suspect.original.executable)?.verdict.is_failure() {
            return Ok(None);
        }
        Ok(Failure::of(trial, judge(&suspect.executable)?))
    }
}

fn lock(outcome: &Mutex<HuntOutcome>) -> MutexGuard<'_, HuntOutcome> {
    outcome.lock().unwrap_or_else(PoisonError::into_inner)
}

//! Looks for inputs that break the mutants which pass the suite.
//!
//! Each input is made and answered once, and tried on all of them. The earliest that breaks a
//! mutant counts, whichever thread tried it.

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

pub struct MutantSearch<'a> {
    pub context: &'a StressContext<'a>,
    pub suspects: &'a [Suspect<'a>],
    pub seed: u64,
    pub threads: usize,
    pub listener: Listener<'a>,
}

/// How the search went for one suspect.
#[derive(Clone, Default)]
pub struct SuspectRecord {
    pub tried: u64,
    /// With the number of the input.
    pub failure: Option<(u64, Failure)>,
    spent: Duration,
}

struct SuspectsState {
    records: Vec<SuspectRecord>,
    /// Of the time, so that the suspects in a slow language do not take that of the others.
    share: Duration,
    error: Option<Error>,
}

impl SuspectsState {
    fn is_open(&self, suspect: usize, attempt: u64) -> bool {
        let record = &self.records[suspect];
        record.failure.as_ref().map_or(record.spent < self.share, |found| attempt < found.0)
    }
}

impl MutantSearch<'_> {
    /// A record for each suspect, and why the search stopped early, if it did.
    pub fn run(&self, attempts: u64, time: Duration) -> (Vec<SuspectRecord>, Option<Error>) {
        let (next, deadline, count) =
            (AtomicU64::new(0), Instant::now() + time, self.suspects.len());
        let (records, share) =
            (vec![SuspectRecord::default(); count], time * self.threads as u32 / count as u32);
        let state = Mutex::new(SuspectsState { records, share, error: None });
        (self.listener)(Event::started("Searching", 0));
        self.context.prepared.judge.pool.on_threads(self.threads, |executor| {
            let goes_on = |&attempt: &u64| {
                let state = lock(&state);
                state.error.is_none()
                    && (0..count).any(|suspect| state.is_open(suspect, attempt))
                    && attempt < attempts.min(self.context.inputs.count())
                    && Instant::now() < deadline
                    && !interrupt::is_requested()
            };
            for attempt in
                std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(goes_on)
            {
                if let Err(error) = self.attempt(executor, attempt, &state) {
                    lock(&state).error.get_or_insert(error);
                }
                (self.listener)(Event::Advanced(1));
            }
        });
        (self.listener)(Event::Finished);
        let SuspectsState { records, error, .. } =
            state.into_inner().unwrap_or_else(PoisonError::into_inner);
        (records, error)
    }

    fn attempt(
        &self,
        executor: &mut Executor,
        attempt: u64,
        state: &Mutex<SuspectsState>,
    ) -> Result<()> {
        let context = self.context;
        let trial = context.generate(executor, self.seed, attempt)?;
        let trial = context.answered(executor, trial)?;
        let mut judge = |index: usize, contender| {
            let start = Instant::now();
            let run = context.judge(executor, contender, &trial)?;
            let record = &mut lock(state).records[index];
            (record.tried, record.spent) = (record.tried + 1, record.spent + start.elapsed());
            let (passed_ms, failure) = (run.cpu_ms, Failure::of(&trial, run));
            let Some(failure) = failure else { return Ok(Some(passed_ms)) };
            if record.failure.as_ref().is_none_or(|found| attempt < found.0) {
                record.failure = Some((attempt, failure));
            }
            Ok::<_, Error>(None)
        };
        let indices = Vec::from_iter(0..self.suspects.len());
        for family in indices.chunk_by(|_, &next| self.suspects[next].change.is_some()) {
            let open: Vec<usize> = family
                .iter()
                .copied()
                .filter(|&index| lock(state).is_open(index, attempt))
                .collect();
            let original = context.contender(&self.suspects[family[0]].executable);
            if open.is_empty() {
                continue;
            }
            let Some(usual_ms) = judge(family[0], original)? else { continue };
            let limits = with_patience(original.limits, usual_ms);
            for index in open.into_iter().filter(|&index| index != family[0]) {
                // A checker may stumble over what only this mutant prints.
                if let Err(error) =
                    judge(index, Contender { program: &self.suspects[index].executable, limits })
                    && error.is_interruption()
                {
                    return Err(error);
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

fn lock(state: &Mutex<SuspectsState>) -> MutexGuard<'_, SuspectsState> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

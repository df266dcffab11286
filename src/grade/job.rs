//! One distinct program on one suite, from the cache lookup to its results.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::Coverage;
use super::conclusion::Conclusion;
use super::exam::Exam;
use super::record::Record;
use crate::judge::{Build, Executable, Judge, Judged, Lane, Staged, Trial, limits_for};
use crate::model::{
    ByteSize, CaseResult, Checker, Detail, Error, Event, Limits, Listener, Result, Verdict,
};
use crate::runner::interrupt;
use crate::score;

/// How much work a `kill -9` can lose.
const SAVE_EVERY: Duration = Duration::from_secs(1);

pub struct Job<'e> {
    pub staged: Arc<Staged>,
    pub exam: &'e Exam,
    /// Indices of the submissions that are this program.
    pub entrants: Vec<usize>,
    limits: Limits,
    coverage: Coverage,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    results: Vec<Option<CaseResult>>,
    record: Option<Record>,
    executable: Option<Arc<Executable>>,
    /// The compiler's words, or why there are none.
    unbuilt: Option<Result<String>>,
    /// Cases before this one are known, running or not needed.
    next: usize,
    running: usize,
    /// Cases that progress has been told of.
    counted: usize,
    first_failure: Option<usize>,
    has_run: bool,
    last_saved: Option<Instant>,
}

/// A case that a lane has taken.
pub struct Ticket(usize, Arc<Executable>);

impl<'e> Job<'e> {
    pub fn new(staged: Arc<Staged>, exam: &'e Exam, coverage: Coverage) -> Self {
        let limits = limits_for(&exam.suite, &staged.toolchain.language.id);
        Self { staged, exam, entrants: Vec::new(), limits, coverage, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The most that one case can use.
    pub fn memory(&self) -> ByteSize {
        match &self.exam.suite.checker {
            Checker::Program(checker) if checker.interactive => {
                ByteSize(self.limits.memory.0 + checker.limits.memory.0)
            }
            Checker::Program(checker) => self.limits.memory.max(checker.limits.memory),
            Checker::Compare(_) => self.limits.memory,
        }
    }

    /// Takes what the cache knows, and says whether that is everything.
    pub fn recall(&self, judge: &Judge, listener: Listener) -> bool {
        let (mut state, cases) = (self.state(), &self.exam.suite.cases);
        let mut record =
            judge.reuses_results.then(|| Record::load(&judge.cache, &self.staged.key, self.limits));
        if let Some(record) = record.as_mut().filter(|record| !record.is_empty()) {
            state.results.resize(cases.len(), None);
            for (index, case) in cases.iter().enumerate().take_while(|_| !interrupt::is_requested())
            {
                if let Some(result) =
                    self.exam.key(judge, index).ok().and_then(|key| record.recall(&key, case))
                {
                    self.enter(&mut state, index, result, listener);
                }
            }
        } else {
            state.unbuilt = judge.known_failure(&self.staged).map(Ok);
        }
        state.record = record;
        state.unbuilt.is_some() || !self.skip_to_needed(&mut state)
    }

    /// False if there is then nothing to run.
    pub fn build(&self, lane: &mut Lane) -> bool {
        let built = self.exam.check(lane).and_then(|_| lane.build(&self.staged));
        let mut state = self.state();
        (state.has_run, state.last_saved) = (true, Some(Instant::now()));
        state.results.resize(self.exam.suite.cases.len(), None);
        match built {
            Ok(Build::Ready(executable)) => state.executable = Some(executable),
            Ok(Build::Failed(message)) => state.unbuilt = Some(Ok(message)),
            Err(error) => state.unbuilt = Some(Err(error)),
        }
        state.unbuilt.is_none()
    }

    fn is_needed(&self, state: &State, case: usize) -> bool {
        match self.coverage {
            Coverage::Everything => true,
            Coverage::FailFast => state.first_failure.is_none_or(|failure| case <= failure),
            Coverage::Needed => {
                state.first_failure.is_none()
                    || score::is_needed(&self.exam.suite, case, &state.results)
            }
        }
    }

    /// Says whether a case is left to start.
    fn skip_to_needed(&self, state: &mut State) -> bool {
        // A failure that ran early and is now discarded may have made later cases seem pointless.
        self.advance(state)
            || (state.running == 0 && state.first_failure.is_some() && self.review(state))
    }

    /// Leaves the results that one lane, taking the cases in order, would have, and says
    /// whether a needed one is missing.
    fn review(&self, state: &mut State) -> bool {
        for index in 0..state.results.len() {
            if !self.is_needed(state, index) {
                state.results[index] = None;
            }
        }
        state.next = 0;
        self.advance(state)
    }

    fn advance(&self, state: &mut State) -> bool {
        let count = self.exam.suite.cases.len();
        let is_open = |&case: &usize| {
            state.results.get(case).is_none_or(Option::is_none) && self.is_needed(state, case)
        };
        state.next = (state.next..count).find(is_open).unwrap_or(count);
        state.next < count
    }

    pub fn take_case(&self) -> Option<Ticket> {
        let mut state = self.state();
        let executable = state.executable.clone().filter(|_| self.skip_to_needed(&mut state))?;
        state.running += 1;
        state.next += 1;
        Some(Ticket(state.next - 1, executable))
    }

    /// Judges a case, and says whether it was the job's last.
    pub fn run_case(
        &self,
        lane: &mut Lane,
        Ticket(index, program): Ticket,
        listener: Listener,
    ) -> bool {
        let (judge, case) = (lane.judge, &self.exam.suite.cases[index]);
        let judged = self.exam.material(judge, index).and_then(|material| {
            let key = || judge.reuses_results.then(|| self.exam.key(judge, index)).transpose();
            let trial = Trial {
                program: &program,
                case,
                material,
                check: self.exam.check(lane)?,
                limits: self.limits,
            };
            let Judged { result, is_repeatable } = std::thread::scope(|scope| {
                // The key is needed only afterwards, so a large case is hashed while it runs.
                let _ = material
                    .is_large()
                    .then(|| std::thread::Builder::new().spawn_scoped(scope, key));
                lane.judge_case(trial)
            })?;
            Ok((
                result,
                key()?.filter(|_| {
                    is_repeatable && material.is_unchanged() && self.staged.is_unchanged()
                }),
            ))
        });
        let mut state = self.state();
        match judged {
            Ok((result, key)) => {
                key.zip(state.record.as_mut())
                    .into_iter()
                    .for_each(|(key, record)| record.remember(key, &result));
                self.enter(&mut state, index, result, listener);
            }
            Err(error) if error.is_interruption() => {}
            Err(error) => {
                let unjudged =
                    CaseResult::unmeasured(case.name.clone(), case.sample, Verdict::JudgeError);
                self.enter(&mut state, index, with_fault(unjudged, &error), listener);
            }
        }
        if state.last_saved.is_some_and(|saved| saved.elapsed() > SAVE_EVERY) {
            state.last_saved = Some(Instant::now());
            state.record.iter_mut().for_each(|record| record.save(&judge.cache));
        }
        state.running -= 1;
        let is_over = state.running == 0 && !self.skip_to_needed(&mut state);
        if is_over {
            state.executable = None;
        }
        is_over
    }

    fn enter(&self, state: &mut State, index: usize, mut result: CaseResult, listener: Listener) {
        if result.verdict == Verdict::Accepted
            && let Some(cause) = score::award_fault(&self.exam.suite, index, result.award)
        {
            result = with_fault(result, &Error::judge(cause));
        }
        if result.verdict.is_failure() {
            state.first_failure =
                Some(state.first_failure.map_or(index, |earlier| earlier.min(index)));
        }
        state.results[index] = Some(result);
        if state.counted < state.results.len() {
            state.counted += 1;
            listener(Event::Advanced(self.entrants.len() as u64));
        }
    }

    /// Gives up the job's results, as one lane taking the cases in order would have found them.
    pub fn conclude(&self, judge: &Judge, listener: Listener) -> Conclusion {
        let mut state = std::mem::take(&mut *self.state());
        let cases = &self.exam.suite.cases;
        state.record.iter_mut().for_each(|record| record.save(&judge.cache));
        listener(Event::Advanced(((cases.len() - state.counted) * self.entrants.len()) as u64));
        match state.unbuilt.take() {
            Some(Ok(message)) => return Conclusion::unbuilt(self.exam, message, !state.has_run),
            Some(Err(error)) => return Conclusion::unjudged(self.exam, &error),
            None => state.results.resize(cases.len(), None),
        }
        let is_complete = !self.review(&mut state);
        Conclusion::of(self.exam, state.results, is_complete, !state.has_run, self.coverage)
    }
}

fn with_fault(result: CaseResult, error: &Error) -> CaseResult {
    let detail = Detail { message: crate::text::printable(error.to_string()), ..Detail::default() };
    CaseResult {
        verdict: Verdict::JudgeError,
        award: None,
        detail: Some(Arc::new(detail)),
        ..result
    }
}

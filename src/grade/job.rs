//! One distinct program on one suite, from the cache lookup to its results.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::case_queue::{CaseQueue, CaseResults, Coverage};
use super::job_result::JobResult;
use super::prepared_suite::PreparedSuite;
use super::record::Record;
use super::reference_check::ReferenceResult;
use super::schedule::CaseProgress;
use crate::build::{Build, Executable, Staged, missing_package};
use crate::cache::Key;
use crate::exec::Executor;
use crate::exec::rerun::RerunTime;
use crate::judge::{CaseRun, JudgedCase, RunHistory, judge_case};
use crate::model::{
    ByteSize, CaseResult, Checker, Detail, Error, Event, Limits, Listener, Result, Verdict,
};
use crate::runner::interrupt;
use crate::{score, text};

/// How much work a `kill -9` can lose.
const SAVE_EVERY: Duration = Duration::from_secs(1);

pub struct Job<'a> {
    /// The path of the first submission that is this program, for the log.
    path: &'a str,
    pub staged: Arc<Staged>,
    pub prepared: &'a PreparedSuite<'a>,
    /// Indices of the submissions that are this program.
    pub submissions: Vec<usize>,
    limits: Limits,
    coverage: Coverage,
    listener: Listener<'a>,
    state: Mutex<JobState>,
}

#[derive(Default)]
struct JobState {
    record: Option<Record>,
    build_failure: Option<BuildFailure>,
    uses_fallback: bool,
    warnings: Option<String>,
    history: Arc<RunHistory>,
    /// Cases that progress has been told of.
    counted: usize,
    /// None until the job has needed more than the cache.
    last_saved: Option<Instant>,
}

enum BuildFailure {
    /// The compiler's words.
    Own(String),
    Unjudged(Error),
}

impl<'a> Job<'a> {
    pub fn new(
        path: &'a str,
        staged: Arc<Staged>,
        prepared: &'a PreparedSuite<'a>,
        coverage: Coverage,
        listener: Listener<'a>,
    ) -> Self {
        let limits = prepared.limits(&staged.language().id);
        let (submissions, state) = Default::default();
        Self { path, staged, prepared, submissions, limits, coverage, listener, state }
    }

    fn state(&self) -> MutexGuard<'_, JobState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The most that one case can use.
    pub fn memory(&self) -> ByteSize {
        match &self.prepared.suite.checker {
            Checker::Program(checker) if checker.interactive => {
                ByteSize(self.limits.memory.0 + checker.limits.memory.0)
            }
            Checker::Program(checker) => self.limits.memory.max(checker.limits.memory),
            Checker::Compare(_) => self.limits.memory,
        }
    }

    /// Its cases, with the results that the cache knows.
    pub fn recall(&self) -> CaseQueue<'a> {
        let PreparedSuite { judge, suite, .. } = self.prepared;
        let (mut state, mut queue) = (self.state(), CaseQueue::new(suite, self.coverage));
        let expected = judge.builder.expected_form(&self.staged);
        state.uses_fallback = expected.key != self.staged.key;
        let mut record = self.record_of(expected);
        if judge.reuses_results && !record.is_empty() {
            for (index, case) in suite.cases.iter().enumerate() {
                if interrupt::is_requested() {
                    break;
                }
                let key = self.prepared.case_key(index).ok();
                if let Some(result) = key.and_then(|key| record.recall(&key, case)) {
                    self.count_case(&mut state);
                    queue.enter(index, self.with_award_checked(index, result));
                }
            }
            state.warnings.clone_from(&record.warnings);
            let (known, all) = (state.counted, suite.cases.len());
            log::debug!("{}: the cache has results for {known} of its {all} cases", self.path);
        } else if let Some(message) = judge.builder.known_failure(&self.staged) {
            log::debug!("{}: it is known not to build", self.path);
            state.build_failure = Some(BuildFailure::Own(message));
        } else {
            log::debug!("{}: cache miss: {}", self.path, self.reason_for_miss(expected));
        }
        state.record = Some(record);
        queue
    }

    fn reason_for_miss(&self, program: &Staged) -> &'static str {
        let judge = self.prepared.judge;
        if !judge.reuses_results {
            "results are not to be reused"
        } else if judge.builder.was_built(program) {
            "it has been built before, but has no stored results under these limits"
        } else {
            "one of its files, its toolchain or the sandbox level is new"
        }
    }

    fn record_of(&self, program: &Staged) -> Record {
        Record::load(&self.prepared.judge.cache, &program.key, self.limits)
    }

    /// A fallback's stored result. Only the build showed that the fallback is what runs.
    fn recall_late(&self, index: usize) -> Option<CaseResult> {
        let state = &mut *self.state();
        let is_wanted = state.uses_fallback && self.prepared.judge.reuses_results;
        let record = state.record.as_mut().filter(|record| is_wanted && !record.is_empty())?;
        let result = record
            .recall(&self.prepared.case_key(index).ok()?, &self.prepared.suite.cases[index])?;
        self.count_case(state);
        Some(self.with_award_checked(index, result))
    }

    pub fn cannot_build(&self) -> bool {
        self.state().build_failure.is_some()
    }

    /// Builds the suite's checker and the program. Why that failed is kept for `conclude`.
    pub fn build(&self, executor: &mut Executor) -> Option<Arc<Executable>> {
        let builder = &self.prepared.judge.builder;
        let built =
            self.prepared.check(executor).and_then(|_| builder.build(executor, &self.staged));
        let state = &mut *self.state();
        state.last_saved = Some(Instant::now());
        state.build_failure = Some(match built {
            Ok(Build::Ready(executable)) => {
                let uses_fallback = executable.staged.key != self.staged.key;
                if std::mem::replace(&mut state.uses_fallback, uses_fallback) != uses_fallback {
                    state.record = Some(self.record_of(&executable.staged));
                }
                state.warnings.clone_from(&executable.warnings);
                if let Some(record) = &mut state.record {
                    record.warnings.clone_from(&executable.warnings);
                    if record.has_finished_run() {
                        executable.pace.note_finish();
                    }
                }
                return Some(executable);
            }
            Ok(Build::Failed(message)) => BuildFailure::Own(message),
            Err(error) => BuildFailure::Unjudged(error),
        });
        None
    }

    pub fn run_case(
        &self,
        executor: &mut Executor,
        program: &Executable,
        index: usize,
        rerun_time: RerunTime,
    ) -> CaseProgress {
        if let Some(result) = self.recall_late(index) {
            return CaseProgress::Judged(result);
        }
        let case = &self.prepared.suite.cases[index];
        let (result, key) = match self.judge(executor, program, index, rerun_time) {
            Ok(Some(judged)) => judged,
            Ok(None) => return CaseProgress::AwaitsRerun,
            Err(error) if error.is_interruption() => return CaseProgress::Interrupted,
            Err(error) => {
                let unjudged =
                    CaseResult::unmeasured(case.name.clone(), case.sample, Verdict::JudgeError);
                (with_fault(unjudged, &error), None)
            }
        };
        let state = &mut *self.state();
        self.count_case(state);
        if let Some(record) = &mut state.record {
            log::debug!(
                "{}: {} is not in the cache, so it ran; its {} is {}",
                self.path,
                case.name,
                result.verdict,
                if key.is_some() { "stored" } else { "not stored, as another run may differ" }
            );
            if let Some(key) = key {
                record.remember(key, &result);
            }
            if state.last_saved.is_some_and(|saved| saved.elapsed() > SAVE_EVERY) {
                state.last_saved = Some(Instant::now());
                record.save(&self.prepared.judge.cache);
            }
        }
        CaseProgress::Judged(self.with_award_checked(index, result))
    }

    /// A case's result, and its key if the result may be stored. None if it awaits its rerun.
    fn judge(
        &self,
        executor: &mut Executor,
        program: &Executable,
        index: usize,
        rerun_time: RerunTime,
    ) -> Result<Option<(CaseResult, Option<Key>)>> {
        let prepared = self.prepared;
        let (data, check) = (prepared.case_data(index)?, prepared.check(executor)?);
        let history = &self.state().history.clone();
        let limits = prepared.case_limits(&data.case, &self.staged.language().id);
        let mut run = CaseRun::new(program, data, check, limits, history);
        run.rerun_time = rerun_time;
        let JudgedCase { result, mut is_repeatable, awaits_rerun } = std::thread::scope(|scope| {
            // The key is needed only afterwards, so a large case is hashed while it runs.
            if data.is_large() {
                let _ =
                    std::thread::Builder::new().spawn_scoped(scope, || prepared.case_key(index));
            }
            judge_case(executor, run)
        })?;
        if awaits_rerun {
            return Ok(None);
        }
        if result.verdict == Verdict::RuntimeError
            && let Some(stderr) = result.detail.as_ref().and_then(|detail| detail.stderr.as_ref())
            && let Some(error) = program.staged.absent_from_run(&stderr.text)
        {
            return Err(error);
        }
        let is_blamed = result.verdict.is_failure() && result.verdict != Verdict::JudgeError;
        if let Some(failure) = result.detail.as_deref().filter(|_| is_blamed) {
            is_repeatable &=
                self.check_machine(executor, run, failure)? == ReferenceResult::NoObjection;
        }
        if !is_repeatable {
            return Ok(Some((result, None)));
        }
        let key = prepared.case_key(index)?;
        let is_unchanged = prepared.is_unchanged(index) && program.staged.is_unchanged();
        Ok(Some((result, is_unchanged.then_some(key))))
    }

    /// An error if the machine may be to blame for a failure.
    fn check_machine(
        &self,
        executor: &mut Executor,
        run: CaseRun,
        failure: &Detail,
    ) -> Result<ReferenceResult> {
        let prepared = self.prepared;
        if let Some(rules) = &prepared.suite.submission {
            prepared.memory_tools.check(executor, &run.program.staged, rules, failure)?;
            if let Some(error) = failure.error_texts().find_map(|said| missing_package(said, rules))
            {
                return Err(error);
            }
        }
        prepared.judge.check_language(executor, &run.program.staged)?;
        let Some(reference) = prepared.control() else {
            super::temporary_folder::check(&run.data.case, executor.sandbox.level())?;
            return Ok(ReferenceResult::NoObjection);
        };
        let (builder, limits) =
            (&prepared.judge.builder, prepared.reference_limits(Some(&run.data.case)));
        prepared.reference_check.try_case(executor, builder, reference, run, limits)
    }

    fn with_award_checked(&self, index: usize, result: CaseResult) -> CaseResult {
        match score::checked_award(&self.prepared.suite, index, result.verdict, result.award) {
            _ if result.verdict == Verdict::JudgeError => result,
            Ok(award) => CaseResult { award, ..result },
            Err(cause) => with_fault(result, &Error::judge(cause)),
        }
    }

    fn count_case(&self, state: &mut JobState) {
        // A case whose result was discarded may run a second time.
        if state.counted < self.prepared.suite.cases.len() {
            state.counted += 1;
            (self.listener)(Event::Advanced(self.submissions.len() as u64));
        }
    }

    pub fn conclude(&self, results: CaseResults) -> JobResult {
        let (state, suite) = (std::mem::take(&mut *self.state()), &*self.prepared.suite);
        if let Some(mut record) = state.record {
            record.save(&self.prepared.judge.cache);
        }
        let steps = (suite.cases.len() - state.counted) * self.submissions.len();
        (self.listener)(Event::Advanced(steps as u64));
        let cached = state.last_saved.is_none();
        let mut result = match state.build_failure {
            Some(BuildFailure::Own(message)) => return JobResult::unbuilt(suite, message, cached),
            Some(BuildFailure::Unjudged(error)) => return JobResult::unjudged(suite, &error),
            None => JobResult::of(self.prepared, results, cached, self.coverage),
        };
        (result.uses_fallback, result.warnings) = (state.uses_fallback, state.warnings);
        result
    }
}

fn with_fault(result: CaseResult, error: &Error) -> CaseResult {
    let detail = Detail { message: text::printable(error.to_string()), ..Detail::default() };
    CaseResult {
        verdict: Verdict::JudgeError,
        award: None,
        detail: Some(Arc::new(detail)),
        ..result
    }
}

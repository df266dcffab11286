//! Grades many submissions at once: plans what has to run, and runs it on all threads.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use super::case_choice::CaseChoice;
use super::case_queue::{CaseQueue, CaseResults, Coverage};
use super::job::Job;
use super::job_result::JobResult;
use super::prepared_suite::PreparedSuite;
use super::schedule::{CaseProgress, JobRunner, Scheduler};
use crate::build::{Executable, Staged};
use crate::exec::rerun::RerunTime;
use crate::exec::{Executor, SystemClock};
use crate::judge::Judge;
use crate::model::{ByteSize, Error, Event, Listener, Result, Submission, SubmissionResult};
use crate::runner::interrupt;

/// A submission, and the suite that it is graded on.
type PairedSubmission<'a> = (&'a Submission, &'a PreparedSuite<'a>);

/// One result for each submission, in their order. After an interruption the unfinished are SKIP.
pub fn grade(
    judge: &Judge,
    submissions: &[PairedSubmission],
    coverage: Coverage,
    listener: Listener,
) -> Vec<SubmissionResult> {
    grade_cases(judge, submissions, coverage, None, listener)
}

/// As `grade`, but on the chosen cases alone if there is a choice.
pub(super) fn grade_cases(
    judge: &Judge,
    submissions: &[PairedSubmission],
    coverage: Coverage,
    choice: Option<&CaseChoice>,
    listener: Listener,
) -> Vec<SubmissionResult> {
    let steps = submissions.iter().map(|(_, prepared)| prepared.suite.cases.len() as u64).sum();
    listener(Event::Started { activity: "Grading", submissions: submissions.len(), steps });
    let readers = if steps > 1 { judge.pool.wanted_jobs() } else { 1 };
    let results = submissions.iter().map(|_| OnceLock::new()).collect();
    let mut batch = Batch { submissions, jobs: Vec::new(), results, listener };
    batch.add_jobs(stage_all(judge, submissions, readers), coverage);

    let numbers = Vec::from_iter(0..batch.jobs.len());
    let pending = judge.pool.map(readers, &numbers, |_, &job| batch.recall(job, choice));
    let mut pending: Vec<_> = pending.into_iter().flatten().collect();
    let threads = threads_for(judge, pending.iter().map(|&(job, _)| &batch.jobs[job]), listener);
    judge.builder.expect_builds(pending.iter().map(|&(job, _)| &*batch.jobs[job].staged));
    sort_for_building(&mut pending, &batch.jobs);
    let scheduler = Scheduler::new(pending, &SystemClock);
    judge.pool.on_threads(threads, |executor| scheduler.work(&mut BatchRunner(&batch, executor)));
    scheduler.conclude_the_rest(&mut BatchRunner(&batch, &mut judge.pool.executor()));
    listener(Event::Finished);

    let mut seen = HashSet::new();
    let suites = submissions.iter().filter(|(_, suite)| seen.insert(std::ptr::from_ref(*suite)));
    for warning in BTreeSet::from_iter(
        suites.flat_map(|(_, suite)| [suite.trailing_spaces(), suite.doubt()]).flatten(),
    ) {
        listener(Event::Warning(&warning));
    }
    batch.results.into_iter().filter_map(OnceLock::into_inner).collect()
}

fn stage_all(
    judge: &Judge,
    submissions: &[PairedSubmission],
    threads: usize,
) -> Vec<Result<Arc<Staged>>> {
    // Shims are slow to answer, so all are asked at once.
    let languages = submissions.iter().map(|(submission, _)| &submission.program.language);
    let languages = Vec::from_iter(BTreeSet::from_iter(languages));
    judge.pool.map(languages.len(), &languages, |_, id| drop(judge.builder.toolchain(id)));
    judge.pool.map(threads, submissions, |_, (submission, prepared)| match &prepared.fault {
        Some(fault) => Err(fault.clone()),
        None if interrupt::is_requested() => Err(Error::interrupted()),
        None => prepared.stage(&submission.program),
    })
}

struct Batch<'a> {
    submissions: &'a [PairedSubmission<'a>],
    jobs: Vec<Job<'a>>,
    results: Vec<OnceLock<SubmissionResult>>,
    listener: Listener<'a>,
}

impl<'a> Batch<'a> {
    /// Identical programs are judged once, and share a job.
    fn add_jobs(&mut self, staged: Vec<Result<Arc<Staged>>>, coverage: Coverage) {
        let mut job_of = HashMap::new();
        for (index, staged) in staged.into_iter().enumerate() {
            let (submission, prepared) = self.submissions[index];
            match staged {
                Ok(staged) => {
                    let identity = (staged.key, std::ptr::from_ref(prepared));
                    let job = *job_of.entry(identity).or_insert(self.jobs.len());
                    if job == self.jobs.len() {
                        let path = &submission.path;
                        self.jobs.push(Job::new(path, staged, prepared, coverage, self.listener));
                    } else {
                        let first = &self.submissions[self.jobs[job].submissions[0]].0.path;
                        log::debug!("{}: the same program as {first}", submission.path);
                    }
                    self.jobs[job].submissions.push(index);
                }
                Err(error) => {
                    (self.listener)(Event::Advanced(prepared.suite.cases.len() as u64));
                    self.enter(index, &JobResult::unjudged(&prepared.suite, &error), None);
                }
            }
        }
    }

    /// Concludes the job if the cache knows enough, and otherwise gives what is left to run.
    fn recall(&self, job: usize, choice: Option<&CaseChoice>) -> Option<(usize, CaseQueue<'a>)> {
        let mut queue = self.jobs[job].recall();
        if let Some(choice) = choice {
            let Job { prepared, staged, submissions, .. } = &self.jobs[job];
            let submissions = submissions.iter().map(|&index| self.submissions[index].0);
            choice.fill(&mut queue, &prepared.suite, staged, submissions);
        }
        if self.jobs[job].cannot_build() || queue.is_over() {
            self.conclude(job, queue.into_results());
            return None;
        }
        Some((job, queue))
    }

    fn conclude(&self, job: usize, results: CaseResults) {
        let job = &self.jobs[job];
        let result = job.conclude(results);
        for &index in &job.submissions {
            self.enter(index, &result, Some(&job.staged));
        }
    }

    fn enter(&self, index: usize, result: &JobResult, staged: Option<&Staged>) {
        let (submission, prepared) = self.submissions[index];
        let entry =
            self.results[index].get_or_init(|| result.entry_for(submission, prepared, staged));
        (self.listener)(Event::Graded(entry));
    }
}

/// Runs a batch's jobs in the sandbox.
struct BatchRunner<'r, 'a, 'p>(&'r Batch<'a>, &'r mut Executor<'p>);

impl JobRunner for BatchRunner<'_, '_, '_> {
    type Program = Arc<Executable>;

    fn is_interrupted(&self) -> bool {
        interrupt::is_requested()
    }

    fn build(&mut self, job: usize) -> Option<Self::Program> {
        self.0.jobs[job].build(self.1)
    }

    fn run_case(
        &mut self,
        job: usize,
        program: &Self::Program,
        case: usize,
        rerun_time: RerunTime,
    ) -> CaseProgress {
        self.0.jobs[job].run_case(self.1, program, case, rerun_time)
    }

    fn conclude(&mut self, job: usize, results: CaseResults) {
        self.0.conclude(job, results);
    }
}

fn threads_for<'a>(
    judge: &Judge,
    pending: impl Iterator<Item = &'a Job<'a>> + Clone,
    listener: Listener,
) -> usize {
    let cases: usize = pending.clone().map(|job| job.prepared.suite.cases.len()).sum();
    if cases <= 1 || pending.clone().any(|job| job.prepared.runs_alone) {
        return 1;
    }
    let memory = pending.map(Job::memory).max().unwrap_or(ByteSize(0));
    let (wanted, fitting) = (judge.pool.wanted_jobs().min(cases), judge.jobs(memory).min(cases));
    if fitting < wanted {
        let warning =
            format!("running {fitting} at a time, not {wanted}: more would not fit in memory");
        listener(Event::Warning(&warning));
    }
    fitting
}

/// Slow builds go first, so that no thread ends alone on one. The first user of each warm-up
/// leads, because it makes the warm-up, and the others come last, by when that is ready.
fn sort_for_building(pending: &mut [(usize, CaseQueue)], jobs: &[Job]) {
    let mut led = HashSet::new();
    pending.sort_by_cached_key(|&(job, _)| {
        let staged = &jobs[job].staged;
        let turn = match staged.warm_up() {
            Some(warm_up) if led.insert(warm_up.product) => 0,
            None => 1,
            Some(_) => 2,
        };
        (turn, Reverse(staged.language().typical_build_ms))
    });
}

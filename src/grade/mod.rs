//! Grades submissions: plans what has to run, runs it on all lanes, and scores the results.

mod conclusion;
mod exam;
mod job;
mod record;
mod schedule;
mod summary;
mod time_limit;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use crate::judge::{Judge, Staged, with_included};
use crate::model::{ByteSize, Error, Event, Listener, Result, Submission, SubmissionResult};
use crate::runner::interrupt;
use conclusion::Conclusion;
use exam::Exam;
use job::Job;
pub use summary::summarize;
pub use time_limit::with_time_limit;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Coverage {
    /// Every case that can still change the score.
    #[default]
    Needed,
    /// Up to the first failure.
    FailFast,
    /// Every case, each with its details.
    Everything,
}

/// One result for each submission, in their order. After an interruption the unfinished are SKIP.
pub fn grade(
    judge: &Judge,
    submissions: &[Submission],
    coverage: Coverage,
    listener: Listener,
) -> Vec<SubmissionResult> {
    let mut exams = HashMap::new();
    for submission in submissions {
        exams
            .entry(Arc::as_ptr(&submission.suite))
            .or_insert_with(|| Exam::new(judge, &submission.suite, listener));
    }
    let entrants: Vec<_> = submissions
        .iter()
        .map(|submission| (submission, &exams[&Arc::as_ptr(&submission.suite)]))
        .collect();
    let steps = submissions.iter().map(|submission| submission.suite.cases.len() as u64).sum();
    listener(Event::Started { activity: "Grading", submissions: submissions.len(), steps });

    // Shims are slow to answer, so all are asked at once.
    let languages: BTreeSet<_> =
        submissions.iter().map(|submission| &submission.program.language).collect();
    judge.map(languages.len(), &Vec::from_iter(languages), |_, language| {
        drop(judge.toolchain(language))
    });
    let readers = if steps > 1 { judge.wanted_jobs() } else { 1 };
    let staged: Vec<Result<Arc<Staged>>> =
        judge.map(readers, &entrants, |_, (submission, exam)| {
            exam.fault
                .clone()
                .or_else(|| interrupt::is_requested().then(Error::interrupted))
                .map_or(Ok(()), Err)?;
            judge.stage(&with_included(&submission.program, &exam.suite)).map(Arc::new)
        });

    let mut results: Vec<Option<SubmissionResult>> = vec![None; submissions.len()];
    let present = |index: usize, conclusion: &Conclusion| {
        let (submission, exam) = entrants[index];
        let result = conclusion.present(submission, exam, staged[index].as_deref().ok());
        listener(Event::Graded(&result));
        (index, result)
    };
    // Identical programs are judged once, and share a job.
    let (mut jobs, mut job_of) = (Vec::<Job>::new(), HashMap::new());
    for (index, &(_, exam)) in entrants.iter().enumerate() {
        match &staged[index] {
            Ok(staged) => {
                let job =
                    *job_of.entry((staged.key, std::ptr::from_ref(exam))).or_insert_with(|| {
                        jobs.push(Job::new(staged.clone(), exam, coverage));
                        jobs.len() - 1
                    });
                jobs[job].entrants.push(index);
            }
            Err(error) => {
                listener(Event::Advanced(exam.suite.cases.len() as u64));
                results[index] = Some(present(index, &Conclusion::unjudged(exam, error)).1);
            }
        }
    }
    let conclude = |job: &Job| -> Vec<_> {
        let conclusion = job.conclude(judge, listener);
        job.entrants.iter().map(|&index| present(index, &conclusion)).collect()
    };
    let known =
        judge.map(readers, &jobs, |_, job| job.recall(judge, listener).then(|| conclude(job)));
    let pending: Vec<_> =
        jobs.iter().zip(&known).filter(|(_, known)| known.is_none()).map(|(job, _)| job).collect();
    let lanes = lanes_for(judge, &pending, listener);
    let judged = schedule::run(judge, pending, lanes, listener, conclude);
    for (index, result) in known.into_iter().flatten().chain(judged).flatten() {
        results[index] = Some(result);
    }
    listener(Event::Finished);
    exams
        .values()
        .filter_map(Exam::warning)
        .collect::<BTreeSet<_>>()
        .iter()
        .for_each(|text| listener(Event::Warning(text)));
    results.into_iter().flatten().collect()
}

fn lanes_for(judge: &Judge, pending: &[&Job], listener: Listener) -> usize {
    let cases: usize = pending.iter().map(|job| job.exam.suite.cases.len()).sum();
    if cases <= 1 {
        return 1;
    }
    let memory = pending.iter().map(|job| job.memory()).max().unwrap_or(ByteSize(0));
    let (wanted, fitting) = (judge.wanted_jobs().min(cases), judge.jobs(memory).min(cases));
    if fitting < wanted {
        listener(Event::Warning(&format!(
            "running {fitting} at a time, not {wanted}: more would not fit in memory"
        )));
    }
    fitting
}

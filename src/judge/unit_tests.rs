//! Judges a program on one unit test.
//!
//! All of a group's tests run in one process, as a course's own runner has them. If that process
//! does not end by itself, or reports nothing of a test, the test is run again alone.

use std::sync::Arc;

use super::case_run::{CaseRun, JudgedCase, RunOutcome};
use super::history::{TestRun, address};
use super::observation::Observation;
use super::sandbox_hints;
use super::test_report::{self, ReportedTest, TestOutcome};
use crate::exec::Executor;
use crate::exec::rerun::{RerunTime, Timed};
use crate::model::{
    Award, Detail, Error, REPORT_FOLDER, Result, TestGroup, TestId, UnitTest, Verdict,
};
use crate::runner::{Conditions, Facts, Launch};
use crate::text;

const SHOWN_BYTES: usize = 2 << 10;
const MESSAGE_BYTES: usize = 200;

pub fn judge(executor: &mut Executor, run: CaseRun, test: &UnitTest) -> Result<JudgedCase> {
    let mut tests = run
        .history
        .test_runs
        .get(address(&test.group), || run_tests(executor, run, &test.group.command))?;
    if let Some(listed) = &test.listed {
        check_all_are_listed(&tests, listed)?;
    }
    let has_result = tests.verdict == Verdict::Accepted && result_in(&tests, &test.id).is_some();
    if !has_result && let Some(line) = &test.command {
        log::debug!(
            "{}: run alone, because the whole group gave no result for it",
            run.data.case.name
        );
        tests = run_tests(executor, run, line)?;
    }
    // Where tests cannot run alone, those that finished before a fault keep their results.
    let reported = result_in(&tests, &test.id).filter(|found| {
        tests.verdict == Verdict::Accepted
            || (test.command.is_none() && tests.detail.finding.is_none() && found.id == test.id)
    });
    let (verdict, detail) = match reported {
        Some(found) => conclusion(found, &tests.conditions),
        None if tests.verdict == Verdict::Accepted => {
            let message = "the tests ended without a result for this one".into();
            (Verdict::RuntimeError, Detail { message, ..tests.detail.clone() })
        }
        None => (tests.verdict, tests.detail.clone()),
    };
    let mut outcome = RunOutcome::new(tests.facts, verdict, detail);
    if let Some(&ReportedTest { score: Some(score), points: Some(points), .. }) = reported
        && points > 0.0
    {
        give_own_score(&mut outcome, score, points);
    }
    Ok(outcome.into_judged(run, tests.is_borderline))
}

/// A score that a test sets stands, whether or not the test then passes.
fn give_own_score(outcome: &mut RunOutcome, score: f64, points: f64) {
    outcome.award = Some(Award::Share((score / points).min(1.0)));
    if outcome.verdict == Verdict::Accepted && score < points {
        let (given, most) = (text::points(score), text::points(points));
        outcome.detail.message = format!("the test gave {given} of {most} points");
        outcome.verdict = if score > 0.0 { Verdict::Accepted } else { Verdict::WrongAnswer };
    }
}

/// What a reference reports of a group's tests. `run` has a case with the group's set-up.
pub fn list_tests(
    executor: &mut Executor,
    run: CaseRun,
    group: &TestGroup,
) -> Result<Vec<ReportedTest>> {
    let kind = if group.sample { "sample" } else { "secret" };
    if let Some(message) = run.set_up(executor)?.failure {
        return Err(Error::judge(format!(
            "the {kind} tests do not build with the reference:\n{message}"
        )));
    }
    let tests = run_tests(executor, run, &group.command)?;
    if tests.verdict == Verdict::Accepted && !tests.tests.is_empty() {
        return Ok(tests.tests.clone());
    }
    let Detail { message, finding, stdout, stderr, .. } = tests.detail.clone();
    let what = if message.is_empty() { "reported no test".into() } else { message };
    let said: Vec<String> = finding
        .map_or([stdout, stderr], |one| [Some(one), None])
        .into_iter()
        .flatten()
        .map(|said| said.text)
        .collect();
    Err(Error::judge(format!(
        "with the reference, the run of the {kind} tests {what}\n{}",
        said.join("\n").trim_end()
    )))
}

struct TestAttempt(RunOutcome, Vec<ReportedTest>, Arc<Conditions>);

impl Timed for TestAttempt {
    fn facts(&self) -> &Facts {
        self.0.facts()
    }

    fn is_timeout(&self) -> bool {
        self.0.is_timeout()
    }
}

fn run_tests(executor: &mut Executor, run: CaseRun, line: &str) -> Result<Arc<TestRun>> {
    let (files, line) = (run.files()?, format!("mkdir -p {REPORT_FOLDER}\n{line}"));
    // Several cases share the result, so it cannot wait for one of them.
    let run = CaseRun { rerun_time: RerunTime::AtOnce, ..run };
    let attempt = |executor: &mut Executor, run: CaseRun| {
        let launch = run.completed(run.program.launch_line(&line, run.limits), &files);
        let launch = Launch { collect: vec![REPORT_FOLDER.into()], ..launch };
        let seen = Observation::of_launch(executor, launch, &run.data.case.input)?;
        let mut tests = Vec::new();
        for report in seen.files.values() {
            tests.extend(test_report::parse(&report.read()?));
        }
        for text in tests.iter_mut().flat_map(|test| [&mut test.message, &mut test.text]) {
            *text = seen.finished.without_scratch_path(text);
        }
        let mut outcome = run.outcome_of(&seen.finished);
        outcome.detail.stdout = seen.end_of_stdout();
        Ok(TestAttempt(outcome, tests, seen.finished.conditions.clone()))
    };
    let settled = run.rerun_policy(executor).settle(|concurrency, extra_cpu| {
        executor.attempt(concurrency, |executor| attempt(executor, CaseRun { extra_cpu, ..run }))
    })?;
    let TestAttempt(RunOutcome { facts, verdict, detail, .. }, tests, conditions) = settled.run;
    Ok(Arc::new(TestRun {
        facts,
        conditions,
        verdict,
        detail,
        is_borderline: settled.is_borderline,
        tests,
    }))
}

/// The worst that was reported of the test, or else the failure of its file, its class or its
/// method that kept it from running.
fn result_in<'r>(tests: &'r TestRun, id: &TestId) -> Option<&'r ReportedTest> {
    let own = tests.tests.iter().filter(|test| test.id == *id).max_by_key(|test| test.outcome);
    own.or_else(|| {
        tests.tests.iter().find(|test| test.outcome != TestOutcome::Passed && holds(&test.id, id))
    })
}

/// Whether `holder` names the file, the class or the method of a test.
fn holds(holder: &TestId, id: &TestId) -> bool {
    let (holder, id) = (holder.to_string(), id.to_string());
    id.strip_prefix(holder.trim_end_matches('.')).is_some_and(|rest| rest.starts_with(['.', '[']))
}

/// An error if a test failed that no case stands for, since that would cost nothing.
fn check_all_are_listed(tests: &TestRun, listed: &[TestId]) -> Result<()> {
    let is_listed = |found: &TestId| listed.iter().any(|id| id == found || holds(found, id));
    let has_results = tests.tests.iter().any(|test| listed.contains(&test.id));
    let mut failed = tests.tests.iter().filter(|test| test.outcome >= TestOutcome::Failed);
    match failed.find(|test| has_results && !is_listed(&test.id)) {
        None => Ok(()),
        Some(test) => Err(Error::judge(format!(
            "the test `{}` failed, and is no case, since the reference's report does not have it",
            text::printable_line(test.id.to_string())
        ))
        .with_remedy("make the runner report the tests that pass too, and run `grader gen`")),
    }
}

fn conclusion(test: &ReportedTest, conditions: &Conditions) -> (Verdict, Detail) {
    let (verdict, otherwise) = match test.outcome {
        TestOutcome::Passed => return (Verdict::Accepted, Detail::default()),
        TestOutcome::Skipped => (Verdict::WrongAnswer, "the test was skipped"),
        TestOutcome::Failed => (Verdict::WrongAnswer, "the test failed"),
        TestOutcome::Crashed => (Verdict::RuntimeError, "the test ended in an error"),
    };
    let words = text::single_spaced(&test.message);
    let is_told = !words.is_empty() && test.outcome != TestOutcome::Skipped;
    let message =
        text::head_excerpt(if is_told { &words } else { otherwise }.as_bytes(), 0, MESSAGE_BYTES)
            .text;
    let finding = text::head_excerpt(test.text.as_bytes(), test.text.len() as u64, SHOWN_BYTES);
    (
        verdict,
        Detail {
            message,
            hint: sandbox_hints::for_message(&test.text, conditions).map(String::from),
            finding: Some(finding).filter(|said| !said.text.is_empty()),
            ..Detail::default()
        },
    )
}

//! Judges one program on one case.

use std::io::BufReader;

use super::case_run::{CaseRun, JudgedCase, RunOutcome};
use super::check::Check;
use super::checker::run_passes;
use crate::compare::compare;
use crate::exec::rerun::RerunPolicy;
use crate::exec::{Executor, stdin_of};
use crate::model::{Comparison, Error, Result, Verdict};
use crate::runner::RunError;

pub fn judge_case(executor: &mut Executor, run: CaseRun) -> Result<JudgedCase> {
    let policy = RerunPolicy {
        name: &run.data.case.name,
        time_limit: run.limits.time,
        has_neighbours: executor.has_neighbours,
        is_slow_alone: &run.program.is_slow_alone,
    };
    let settled = policy.settle(|concurrency| {
        executor.attempt(concurrency, |executor| match run.check {
            Check::Compare(comparison) => run_and_compare(executor, run, *comparison),
            Check::Program(checker) => run_passes(executor, run, checker),
        })
    })?;
    Ok(settled.run.into_judged(run, settled.is_borderline))
}

fn run_and_compare(
    executor: &mut Executor,
    run: CaseRun,
    comparison: Comparison,
) -> Result<RunOutcome, RunError> {
    let case = &run.data.case;
    let missing = || Error::input(format!("the case `{}` has no answer", case.name));
    let answer = case.answer.as_ref().ok_or_else(missing)?;
    let capacity = answer.size()?.clamp(1 << 10, 1 << 17) as usize;
    let (files, expected) = (run.files()?, answer.open()?);
    let stdin = stdin_of(&case.input, run.data.input_size(), executor.sandbox)?;
    let mut running = executor.worker.start(&run.launch(&files), stdin)?;
    let output = BufReader::with_capacity(capacity, &mut running);
    let mismatch = compare(case.comparison.unwrap_or(comparison), expected, output)?;
    let mut outcome = run.outcome_of(&running.finish()?);
    if let (Some(mismatch), Verdict::Accepted) = (mismatch, outcome.verdict) {
        outcome.verdict = Verdict::WrongAnswer;
        outcome.output_digest = Some(mismatch.output_digest);
        (outcome.detail.message, outcome.detail.diff) = (mismatch.message, Some(mismatch.diff));
    }
    Ok(outcome)
}

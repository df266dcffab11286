//! Runs a program and its checker program, pass by pass.

use std::io::{self, Read};

use super::case_data::{CaseData, head_of};
use super::case_run::{CaseRun, RunOutcome, SHOWN_INPUT};
use super::check::{BuiltChecker, Check};
use super::checker_pass::{CheckerPass, RESULT};
use super::checker_result::CheckerResult;
use super::expectations::examine;
use super::interaction::interact;
use super::observation::Observation;
use crate::build::Executable;
use crate::cache::Key;
use crate::compare::compare;
use crate::exec::{Executor, stdin_of, storage_error};
use crate::model::{Blob, CheckerProgram, Convention, Diff, Error, Result, Verdict};
use crate::runner::{Facts, RunError, Stdin};

const NEXT_PASS: &str = "nextpass.in";

/// What a suite's check says of `output`. No submission runs.
pub fn check_output(
    executor: &mut Executor,
    check: &Check,
    CaseData { case, .. }: &CaseData,
    output: &Blob,
) -> Result<CheckerResult> {
    match (check, case.comparison) {
        (_, Some(comparison)) | (&Check::Compare(comparison), None) => {
            let answer = case.answer.as_ref().unwrap_or(&Blob::Embedded(b""));
            let mismatch =
                compare(comparison, answer.open()?, output.open()?).map_err(storage_error)?;
            let (verdict, message) = match mismatch {
                Some(mismatch) => (Verdict::WrongAnswer, mismatch.message),
                None => (Verdict::Accepted, String::new()),
            };
            Ok(CheckerResult { verdict, message, student_message: None, award: None })
        }
        (Check::Program(checker), None) => {
            let BuiltChecker { settings, executable, .. } = &**checker;
            let run = |executor: &mut Executor| {
                run_checker(executor, &mut CheckerPass::new(settings, executable, case), output)
            };
            let (result, _) = executor.attempt_undisturbed(run, |&(_, is_spoilt)| is_spoilt)?;
            Ok(result)
        }
    }
}

pub(super) fn run_passes(
    executor: &mut Executor,
    run: CaseRun,
    checker: &BuiltChecker,
) -> Result<RunOutcome, RunError> {
    let mut pass = CheckerPass::new(&checker.settings, &checker.executable, &run.data.case);
    let mut heaviest: Option<Facts> = None;
    let mut number = 0;
    loop {
        number += 1;
        let mut outcome = if checker.settings.interactive {
            interact(executor, run, &mut pass)?
        } else {
            run_and_check(executor, run, &mut pass)?
        };
        if let (Some(last), Verdict::Accepted) = (&checker.result_checker, outcome.verdict) {
            check_result_file(executor, last, &mut pass, &mut outcome)?;
        }
        // Limits hold for each pass, so the report shows the heaviest.
        if let Some(earlier) = heaviest {
            outcome.facts.cpu = outcome.facts.cpu.max(earlier.cpu);
            outcome.facts.wall = outcome.facts.wall.max(earlier.wall);
            outcome.facts.memory = outcome.facts.memory.max(earlier.memory);
        }
        heaviest = Some(outcome.facts);
        let (Some(input), Verdict::Accepted) = (pass.feedback.remove(NEXT_PASS), outcome.verdict)
        else {
            return Ok(outcome);
        };
        if number >= checker.settings.max_passes {
            let cause = format!("the checker asked for more than {number} passes");
            outcome.apply(CheckerResult::broken(cause));
            return Ok(outcome);
        }
        pass.input = input;
    }
}

/// What the interactor writes as its result when it talks to the program, which must satisfy it.
pub fn interactor_result(executor: &mut Executor, run: CaseRun) -> Result<Blob> {
    let Check::Program(checker) = run.check else { return Ok(Blob::Embedded(b"")) };
    let talk = |executor: &mut Executor| {
        let mut pass = CheckerPass::new(&checker.settings, &checker.executable, &run.data.case);
        Ok((interact(executor, run, &mut pass)?, pass.feedback.remove(RESULT)))
    };
    let (outcome, result) =
        executor.attempt_undisturbed(talk, |(one, _)| one.facts.may_be_spoilt())?;
    if outcome.verdict != Verdict::Accepted {
        let (case, why) = (&run.data.case.name, outcome.detail.message);
        return Err(Error::judge(format!("on {case}, the reference fails: {why}")));
    }
    Ok(result.unwrap_or(Blob::Embedded(b"")))
}

/// Gives a second checker the last word on what an interactor that accepted has left.
fn check_result_file(
    executor: &mut Executor,
    checker: &Executable,
    interaction: &mut CheckerPass,
    outcome: &mut RunOutcome,
) -> Result<(), RunError> {
    let file = interaction.feedback.remove(RESULT).unwrap_or(Blob::Embedded(b""));
    let settings = CheckerProgram { interactive: false, ..interaction.checker.clone() };
    let mut pass = CheckerPass::new(&settings, checker, interaction.case);
    let (mut result, is_spoilt) = run_checker(executor, &mut pass, &file)?;
    if result.verdict == Verdict::Accepted {
        result.award = result.award.or(outcome.award);
        outcome.detail.transcript = None;
    }
    outcome.apply(result);
    outcome.facts.crowded |= is_spoilt;
    Ok(())
}

fn run_and_check(
    executor: &mut Executor,
    run: CaseRun,
    pass: &mut CheckerPass,
) -> Result<RunOutcome, RunError> {
    let seen = Observation::of_case(executor, run, &pass.input)?;
    let mut outcome = run.outcome_of(&seen.finished);
    if outcome.verdict == Verdict::Accepted {
        examine(&mut outcome, run, &seen, false)?;
    }
    if outcome.verdict != Verdict::Accepted {
        outcome.detail.stdout = seen.end_of_stdout().filter(|_| outcome.detail.diff.is_none());
        return Ok(outcome);
    }
    let output = seen.output(run).unwrap_or(&Blob::Embedded(b""));
    let (result, is_spoilt) = run_checker(executor, pass, output)?;
    outcome.apply(result);
    outcome.facts.crowded |= is_spoilt;
    if outcome.verdict == Verdict::WrongAnswer {
        let [expected, actual] = [&pass.answer, output].map(|t| head_of(t, SHOWN_INPUT));
        outcome.detail.diff =
            Some(Diff { expected, actual, expected_line: 1, actual_line: 1, ..Diff::default() });
        outcome.output_digest = Some(Key::of_blob(output)?.to_string()[..16].into());
    }
    Ok(outcome)
}

/// The checker's result, and whether its run may be spoilt.
fn run_checker(
    executor: &mut Executor,
    pass: &mut CheckerPass,
    output: &Blob,
) -> Result<(CheckerResult, bool), RunError> {
    let (files, stdin) = match pass.checker.convention {
        Convention::Testlib | Convention::Cms | Convention::Sinol => {
            (pass.files(Some(output))?, Stdin::copy_of(io::empty())?)
        }
        Convention::Icpc => {
            (pass.files(None)?, stdin_of(output, output.size()?, executor.sandbox)?)
        }
    };
    let mut running = executor.tool_worker.start(&pass.launch(&files), stdin)?;
    let mut said = Vec::new();
    running.by_ref().take(4096).read_to_end(&mut said)?;
    let finished = running.finish()?;
    Ok((pass.conclude(&finished, &said, output)?, finished.facts.may_be_spoilt()))
}

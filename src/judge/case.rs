//! Judges one program on one case.

use std::io::{self, BufReader, Read};

use super::case_run::{CaseRun, JudgedCase, RunOutcome};
use super::check::Check;
use super::checker::run_passes;
use super::expectations::examine;
use super::explanation::{SMALL_OUTPUT, note_right_output, prompt_hint};
use super::history::address;
use super::observation::Observation;
use super::{lenient, unit_tests};
use crate::build::without_supplied_lines;
use crate::compare::{compare, compare_any};
use crate::exec::{Executor, stdin_of};
use crate::model::{CaseAction, CaseResult, Detail, Error, RecordedPart, Result, Verdict};
use crate::runner::RunError;
use crate::text;

const SHOWN_OUTPUT: usize = 512;
const SHOWN_SETUP_BYTES: usize = 4 << 10;

pub fn judge_case(executor: &mut Executor, run: CaseRun) -> Result<JudgedCase> {
    let Some(faster) = &run.program.faster else { return judge_as_built(executor, run) };
    let first = judge_as_built(executor, CaseRun { program: faster, ..run })?;
    if first.result.verdict == Verdict::Accepted || first.awaits_rerun {
        return Ok(first);
    }
    // The usual runtime has more libraries, a later edition and other habits, which the program may need.
    let mut usual = judge_as_built(executor, run)?;
    usual.is_repeatable &= first.is_repeatable;
    // Running out of time on the slower one says least, unless the faster lacked a library or memory.
    let is_first_telling = first.is_repeatable && first.result.verdict != Verdict::MemoryLimit;
    if usual.result.verdict != Verdict::TimeLimit || !is_first_telling {
        return Ok(usual);
    }
    Ok(JudgedCase { result: first.result, ..usual })
}

fn judge_as_built(executor: &mut Executor, run: CaseRun) -> Result<JudgedCase> {
    let (case, state) = (&run.data.case, run.set_up(executor)?);
    let mut judged = match (&state.failure, &case.action) {
        (Some(said), _) => {
            JudgedCase { result: not_set_up(run, said), is_repeatable: true, awaits_rerun: false }
        }
        (None, CaseAction::UnitTest(test)) => unit_tests::judge(executor, run, test)?,
        (None, _) => run_and_judge(executor, run)?,
    };
    judged.is_repeatable &= state.is_repeatable;
    let was_stopped = judged.result.verdict == Verdict::TimeLimit
        && judged.is_repeatable
        && !judged.result.borderline;
    if let Some(step) = case.setup.as_ref().filter(|_| was_stopped) {
        run.history.timeouts.get(address(step), || ());
    }
    Ok(judged)
}

fn run_and_judge(executor: &mut Executor, run: CaseRun) -> Result<JudgedCase> {
    let case = &run.data.case;
    let checks_output = case.answer.is_some() || case.recording.has(RecordedPart::Stdout);
    let settled = run.rerun_policy(executor).settle(|concurrency, extra_cpu| {
        let run = CaseRun { extra_cpu, ..run };
        executor.attempt(concurrency, |executor| match (run.check, &case.leniency) {
            (_, Some(rules)) => lenient::run(executor, run, rules),
            (Check::Program(checker), _) if case.comparison.is_none() && checks_output => {
                run_passes(executor, run, checker)
            }
            _ if run.program.staged.rules.is_some() => run_and_examine(executor, run),
            _ => run_and_compare(executor, run),
        })
    })?;
    let judged = settled.run.into_judged(run, settled.is_borderline);
    Ok(JudgedCase { awaits_rerun: settled.awaits_rerun, ..judged })
}

fn not_set_up(run: CaseRun, said: &str) -> CaseResult {
    let case = &run.data.case;
    let (message, command) = match case.action {
        CaseAction::UnitTest(_) => ("the tests do not build with this program", None),
        _ => ("the set-up failed", case.setup.as_ref().map(|step| text::printable(&step.command))),
    };
    let said = &without_supplied_lines(&run.program.staged, said).unwrap_or(said.into());
    let finding = Some(text::head_excerpt(said.as_bytes(), said.len() as u64, SHOWN_SETUP_BYTES));
    CaseResult {
        detail: Some(
            Detail { message: message.into(), command, finding, ..Detail::default() }.into(),
        ),
        ..CaseResult::unmeasured(case.name.clone(), case.sample, Verdict::CompileError)
    }
}

fn run_and_examine(executor: &mut Executor, run: CaseRun) -> Result<RunOutcome, RunError> {
    let seen = Observation::of_case(executor, run, &run.data.case.input)?;
    let mut outcome = run.outcome_of(&seen.finished);
    if outcome.verdict == Verdict::Accepted {
        examine(&mut outcome, run, &seen, true)?;
    }
    if let (Some(answer), Some(output)) = (&run.data.case.answer, seen.output(run)) {
        let is_small = answer.size()?.max(output.size()?) <= SMALL_OUTPUT as u64;
        if outcome.detail.diff.is_some() && is_small {
            outcome.detail.hint =
                prompt_hint(&answer.read()?, &output.read()?).or(outcome.detail.hint);
        } else if outcome.verdict == Verdict::RuntimeError
            && output.size()? > 0
            && compare_any(run.comparison(), answer.open()?, output.open()?)?.is_none()
        {
            note_right_output(&mut outcome.detail);
        }
    }
    if outcome.verdict.is_failure() && outcome.detail.diff.is_none() {
        outcome.detail.stdout = seen.end_of_stdout();
    }
    Ok(outcome)
}

/// Compares the output as it arrives.
fn run_and_compare(executor: &mut Executor, run: CaseRun) -> Result<RunOutcome, RunError> {
    let case = &run.data.case;
    let missing = || Error::input(format!("the case `{}` has no answer", case.name));
    let answer = case.answer.as_ref().ok_or_else(missing)?;
    let capacity = answer.size()?.clamp(1 << 10, 1 << 17) as usize;
    let (files, expected) = (run.files()?, answer.open()?);
    let stdin = stdin_of(&case.input, run.data.input_size(), executor.sandbox)?;
    let mut running = executor.worker.start(&run.launch(&files), stdin)?;
    let mut output = FirstBytes { stream: &mut running, kept: Vec::new(), length: 0 };
    let mismatch =
        compare(run.comparison(), expected, BufReader::with_capacity(capacity, &mut output))?;
    let FirstBytes { kept, length, .. } = output;
    let mut outcome = run.outcome_of(&running.finish()?);
    match (mismatch, outcome.verdict) {
        (Some(mismatch), Verdict::Accepted) => {
            outcome.reject(mismatch);
            if length.max(answer.size()?) <= SMALL_OUTPUT as u64 {
                outcome.detail.hint = prompt_hint(&answer.read()?, &kept).or(outcome.detail.hint);
            }
        }
        (mismatch, Verdict::RuntimeError) if length > 0 => {
            outcome.detail.stdout = Some(text::head_excerpt(&kept, length, SHOWN_OUTPUT));
            if mismatch.is_none() {
                note_right_output(&mut outcome.detail);
            }
        }
        _ => {}
    }
    Ok(outcome)
}

/// Passes a stream on, and keeps its start.
struct FirstBytes<R> {
    stream: R,
    kept: Vec<u8>,
    length: u64,
}

impl<R: Read> Read for FirstBytes<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        self.kept.extend(&buffer[..count.min(SMALL_OUTPUT - self.kept.len())]);
        self.length += count as u64;
        Ok(count)
    }
}

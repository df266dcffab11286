//! Judges a solution on its own sample, allowing what its author would, and noting what that was.

use super::case_run::{CaseRun, RunOutcome, working_files};
use super::explanation::{SMALL_OUTPUT, note_right_output, prompt_hint};
use super::observation::Observation;
use crate::compare::{Mismatch, compare};
use crate::exec::Executor;
use crate::model::{
    Blob, Comparison, Leniency, LenientRules, NamedFile, Result, TokenRules, Verdict,
};
use crate::runner::{Launch, RunError};

const MANY_ANSWERS: &str = "If the problem has several right answers, that may be why: a comment \
    `grader: answers=many` then leaves the output unchecked.";
const WIDER_TOLERANCE: &str =
    "A comment such as `grader: tolerance=1e-4` sets the tolerance for decimals.";
const EARLIER_OUTPUT: &str =
    "The program writes a file, so the answer may be what an earlier run left: check it first.";

pub(super) fn run(
    executor: &mut Executor,
    run: CaseRun,
    rules: &LenientRules,
) -> Result<RunOutcome, RunError> {
    if !rules.tries_streams_first {
        return run_once(executor, run, rules);
    }
    let on_streams = LenientRules { input_files: Vec::new(), ..rules.clone() };
    let plain = run_once(executor, run, &on_streams)?;
    if plain.verdict == Verdict::Accepted && !plain.allowances.contains(&Leniency::ManyAnswers) {
        return Ok(plain);
    }
    let with_files = run_once(executor, run, rules)?;
    let is_better = with_files.verdict == Verdict::Accepted
        && (plain.verdict.is_failure() || !with_files.allowances.contains(&Leniency::ManyAnswers));
    let needs_them =
        with_files.allowances.contains(&Leniency::OutputFile) && plain.verdict.is_failure();
    // With more time, or alone, it might have passed.
    let is_undecided = plain.verdict.is_failure()
        && (with_files.verdict == Verdict::TimeLimit || with_files.facts.may_be_spoilt());
    Ok(if is_better || needs_them || is_undecided { with_files } else { plain })
}

fn run_once(
    executor: &mut Executor,
    run: CaseRun,
    rules: &LenientRules,
) -> Result<RunOutcome, RunError> {
    let case = &run.data.case;
    let as_input = |name: &String| NamedFile { name: name.clone(), content: case.input.clone() };
    let inputs: Vec<_> = rules.input_files.iter().map(as_input).collect();
    let mut files = run.files()?;
    files.extend(working_files(&inputs)?.map(Into::into));
    let launch = Launch { collect: rules.output_files.clone(), ..run.launch(&files) };
    let seen = Observation::of_launch(executor, launch, &case.input)?;
    let mut outcome = run.outcome_of(&seen.finished);
    outcome.allowances.extend((!inputs.is_empty()).then_some(Leniency::InputFile));

    let answer = case.answer.as_ref().map(Blob::read).transpose()?.unwrap_or_default();
    let printed = seen.stdout.blob().read()?;
    let mut judged = check(run.comparison(), rules, &answer, &printed)?;
    let mut output = printed;
    // What it prints beside an output file is for its author, but a file may be a log too.
    for content in seen.files.values() {
        let written = content.read()?;
        if judged.is_err() && !written.is_empty() {
            (judged, output) = (check(run.comparison(), rules, &answer, &written)?, written);
            outcome.allowances.push(Leniency::OutputFile);
        }
    }
    outcome.allowances.dedup();
    let is_blank = output.trim_ascii().is_empty();
    match (outcome.verdict, judged) {
        (Verdict::Accepted, Ok(allowed)) => outcome.allowances.extend(allowed),
        // No answer at all is not another one.
        (Verdict::Accepted, Err(_)) if rules.has_many_answers && !is_blank => {
            outcome.allowances.push(Leniency::ManyAnswers);
        }
        (Verdict::Accepted, Err(mismatch)) => {
            outcome.reject(mismatch);
            let is_small = answer.len().max(output.len()) <= SMALL_OUTPUT;
            let advice = [
                outcome.allowances.contains(&Leniency::OutputFile).then_some(EARLIER_OUTPUT),
                rules.tolerance.map(|_| WIDER_TOLERANCE),
                Some(MANY_ANSWERS),
            ];
            let advice = advice.into_iter().flatten().collect::<Vec<_>>().join(" ");
            let found = is_small.then(|| prompt_hint(&answer, &output)).flatten();
            outcome.detail.hint = found.or(outcome.detail.hint).or((!is_blank).then_some(advice));
        }
        (Verdict::RuntimeError, judged) => {
            outcome.detail.stdout = seen.end_of_stdout();
            if judged.is_ok() && !is_blank {
                note_right_output(&mut outcome.detail);
            }
        }
        _ => {}
    }
    Ok(outcome)
}

/// What it takes for the output to pass, if anything; or else the difference that nothing excuses.
fn check(
    comparison: Comparison,
    rules: &LenientRules,
    answer: &[u8],
    output: &[u8],
) -> std::io::Result<Result<Option<Leniency>, Mismatch>> {
    let Some(mut mismatch) = compare(comparison, answer, output)? else { return Ok(Ok(None)) };
    if rules.folds_yes_and_no && compare(comparison, &*folded(answer), &*folded(output))?.is_none()
    {
        return Ok(Ok(Some(Leniency::LetterCase)));
    }
    if let Some(tolerance) = rules.tolerance {
        let close = TokenRules {
            absolute_tolerance: Some(tolerance),
            relative_tolerance: Some(tolerance),
            exact_integers: true,
            ..TokenRules::default()
        };
        match compare(Comparison::Tokens(close), answer, output)? {
            None => return Ok(Ok(Some(Leniency::Tolerance))),
            Some(beyond) => mismatch = beyond,
        }
    }
    Ok(Err(mismatch))
}

/// The text with each `yes` and `no` in lower case.
fn folded(text: &[u8]) -> Vec<u8> {
    let mut text = text.to_vec();
    for word in text.split_mut(u8::is_ascii_whitespace) {
        if word.eq_ignore_ascii_case(b"yes") || word.eq_ignore_ascii_case(b"no") {
            word.make_ascii_lowercase();
        }
    }
    text
}

//! The checks of a suite's data and of its own solutions, in order.

use std::sync::Arc;

use super::expectation::shortfall;
use super::{bounds, inputs, nonsense};
use crate::generate::{self, CasePart, GenerationPlan, SuiteTools};
use crate::grade::{Coverage, PreparedSuite, grade, prepare, prepare_without_answers};
use crate::judge::Judge;
use crate::model::{
    CaseResult, Checker, Error, ErrorKind, Event, LabelledSolution, Listener, Result, Submission,
    SubmissionResult, Suite, Tool, Verdict,
};
use crate::runner::interrupt;
use crate::score;

#[derive(Default)]
pub struct Verification {
    /// Each of these fails the suite.
    pub failures: Vec<String>,
    /// Why something could not be checked, through a broken tool or a missing toolchain.
    pub faults: Vec<String>,
    pub warnings: Vec<String>,
    /// The checks that were made and passed.
    pub passed: Vec<String>,
    pub solutions: Vec<CheckedSolution>,
}

/// How one of the suite's own solutions fared.
pub struct CheckedSolution {
    pub result: SubmissionResult,
    pub is_accepted: bool,
    pub is_as_labelled: bool,
}

impl CheckedSolution {
    pub fn slowest_case(&self) -> Option<&CaseResult> {
        self.result.cases.iter().max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms))
    }

    /// Of its own language's time limit.
    pub fn share_of_limit(&self) -> f64 {
        self.slowest_case().map_or(0.0, |case| case.cpu_ms)
            / self.result.time_limit_ms.max(1) as f64
    }
}

/// Checks the suite. `gap` is why the suite cannot be graded on as it stands, such as a missing answer.
pub fn verify(
    judge: &Judge,
    suite: &Arc<Suite>,
    gap: Option<Error>,
    listener: Listener,
) -> Result<Verification> {
    let mut warnings = [&suite.warnings[..], &suite.unchecked].concat();
    warnings.retain(|warning| !suite.defects.contains(warning));
    let mut found =
        Verification { warnings, failures: suite.defects.clone(), ..Verification::default() };
    let data = found.check_data(&prepare_without_answers(judge, suite), listener);
    found.absorb(data)?;
    match gap {
        // Where `gen` would close the gap, that has just been said.
        Some(gap) if found.failures.is_empty() && found.faults.is_empty() => return Err(gap),
        Some(_) => {}
        None => {
            let solutions = found.check_solutions(judge, suite, listener);
            found.absorb(solutions)?;
        }
    }
    if interrupt::is_requested() { Err(Error::interrupted()) } else { Ok(found) }
}

impl Verification {
    /// A broken tool is one more finding, and the other checks go on.
    fn absorb(&mut self, outcome: Result<()>) -> Result<()> {
        match outcome {
            Err(error) if error.kind == ErrorKind::Judge => {
                self.faults.push(error.to_string());
                Ok(())
            }
            outcome => outcome,
        }
    }

    fn check_data(&mut self, prepared: &PreparedSuite, listener: Listener) -> Result<()> {
        let suite = &prepared.suite;
        self.warnings.extend(inputs::warnings_about(prepared)?);
        let tools = SuiteTools::build(prepared)?;
        let plan = generate::plan(&tools, listener)?;
        let drift = drift(suite, &plan);
        let (is_valid, is_current) = (plan.invalid.is_empty(), drift.is_empty());
        if is_valid && tools.has_validator() {
            self.passed.push("inputs are valid".into());
        }
        if is_valid && is_current && !suite.generators.is_empty() {
            self.passed.push("generated inputs are current".into());
        }
        if is_valid && is_current && suite.answering_reference().is_some() && !keeps_answers(suite)
        {
            self.passed.push("answers are current".into());
        }
        if !tools.has_validator() && (suite.submission.is_none() || suite.is_package()) {
            self.warnings.push("no validator has checked the inputs".into());
        }
        self.warnings.extend(plan.warnings);
        let mut invalid = plan.invalid;
        if invalid.len() > 2 && invalid.len() >= suite.cases.len() {
            invalid.truncate(1);
            invalid.push(
                "no input at all is valid, so the validator or `input` may be at fault".into(),
            );
        }
        self.failures.extend(invalid.into_iter().chain(drift));
        if is_valid && is_current && suite.description.is_some() {
            let unreached = bounds::unreached(prepared)?;
            self.passed.extend(unreached.is_empty().then(|| "the cases reach every bound".into()));
            self.warnings.extend(unreached);
        }
        self.failures.extend(inputs::misjudgements(&tools)?);
        let found = nonsense::probe(&tools)?;
        self.failures.extend(found.failures);
        self.warnings.extend(found.warnings);
        // A validator that refuses valid inputs shows nothing by refusing nonsense.
        self.passed.extend(found.passed.into_iter().filter(|_| is_valid));
        Ok(())
    }

    fn check_solutions(
        &mut self,
        judge: &Judge,
        suite: &Arc<Suite>,
        listener: Listener,
    ) -> Result<()> {
        // The grader warns of what this job reports in full.
        let listener: Listener = &|event| match event {
            Event::Warning(_) => {}
            event => listener(event),
        };
        let solutions: Vec<_> =
            suite.solutions.iter().cloned().chain(unproven_reference(suite)).collect();
        if suite.answering_reference().is_none()
            && !solutions.iter().any(LabelledSolution::is_accepted)
        {
            self.warnings.push("no reference or accepted solution has checked the answers".into());
        }
        let mut prepared = prepare(judge, suite, listener);
        // Without a limit the accepted solutions still run, under the cap, to show why there is none.
        let fault = prepared.fault.take();
        let wanted = solutions.iter().filter(|solution| fault.is_none() || solution.is_accepted());
        for (solution, result) in run(&prepared, wanted.collect(), listener) {
            self.enter(&prepared, solution, result);
        }
        self.solutions.sort_by(|a, b| a.result.path.cmp(&b.result.path));
        fault.map_or(Ok(()), Err)
    }

    fn enter(
        &mut self,
        prepared: &PreparedSuite,
        solution: &LabelledSolution,
        mut result: SubmissionResult,
    ) {
        let name = &solution.name;
        let total = prepared.total(&score::without_pointless(&prepared.suite, &result.cases));
        let is_as_labelled = if result.verdict == Verdict::JudgeError {
            let case = result.cases.iter().find(|case| case.verdict == Verdict::JudgeError);
            let on_case =
                case.and_then(|c| Some(format!("on {}, {}", c.name, c.detail.as_ref()?.message)));
            let cause = on_case.or(result.message.clone()).unwrap_or_default();
            self.faults.push(format!("{name} could not be judged: {cause}"));
            false
        } else {
            let shortfall = shortfall(solution, &result, &total);
            if let Some(shortfall) = &shortfall {
                if let Some(dialect) = unsupported_dialect(prepared, solution, &result) {
                    return self.warnings.push(format!("{name} is not checked: it is {dialect}"));
                }
                self.failures.push(format!("{name} {shortfall}"));
            }
            shortfall.is_none()
        };
        result.score = total.score.or(result.score);
        let checked =
            CheckedSolution { result, is_accepted: solution.is_accepted(), is_as_labelled };
        if checked.is_accepted && is_as_labelled && checked.share_of_limit() > 0.5 {
            self.warnings.push(format!("{name} needs more than half of its time limit"));
        }
        self.solutions.push(checked);
    }
}

/// What a package's solution that cannot run here is written in, if its name does not tell.
fn unsupported_dialect(
    prepared: &PreparedSuite,
    solution: &LabelledSolution,
    result: &SubmissionResult,
) -> Option<&'static str> {
    let cannot_run = matches!(result.verdict, Verdict::CompileError | Verdict::RuntimeError);
    if !cannot_run || !prepared.suite.is_package() {
        return None;
    }
    let staged = prepared.stage(&solution.program).ok()?;
    staged.language().conventions.other_dialect(staged.main_source())
}

/// A package's answers were made on another machine, where its reference may have chosen otherwise.
/// That reference is among its solutions, so its checker has the say.
fn keeps_answers(suite: &Suite) -> bool {
    suite.is_package() && matches!(suite.checker, Checker::Program(_)) && is_reference_listed(suite)
}

fn is_reference_listed(suite: &Suite) -> bool {
    let Some(Tool::Program(program)) = &suite.reference else { return false };
    let path = program.entry.content.path();
    path.is_some() && suite.solutions.iter().any(|one| one.program.entry.content.path() == path)
}

/// One sentence for each file that `gen` would change in a way that matters.
fn drift(suite: &Suite, plan: &GenerationPlan) -> Vec<String> {
    let matters = plan.changes.iter().filter(|change| match change.part {
        CasePart::Answer { is_equivalent: true } => false,
        CasePart::Answer { .. } => change.old.is_none() || !keeps_answers(suite),
        CasePart::Input { .. } => true,
    });
    let sentence = |change: &generate::Change| {
        let state = match (&change.old, &change.new) {
            (None, _) => "is missing",
            (_, None) => "is no longer declared",
            _ => "is out of date",
        };
        format!("{} {state}; run `grader gen`", change.file.display())
    };
    matters.map(sentence).collect()
}

/// A reference that writes no answers can only be checked by judging it, and one for coursework
/// must keep to the limits and the comparisons too.
fn unproven_reference(suite: &Suite) -> Option<LabelledSolution> {
    let is_proven = suite.answering_reference().is_some() && suite.submission.is_none();
    let Some(Tool::Program(program)) = suite.reference.as_ref().filter(|_| !is_proven) else {
        return None;
    };
    if suite.submission.as_ref().is_some_and(|rules| {
        !rules.languages.is_empty() && !rules.languages.contains(&program.language)
    }) {
        return None;
    }
    (!is_reference_listed(suite)).then(|| LabelledSolution::accepted(program))
}

/// Every solution on every case, except that one which times out runs on no more than its label needs.
fn run<'s>(
    prepared: &PreparedSuite,
    solutions: Vec<&'s LabelledSolution>,
    listener: Listener,
) -> Vec<(&'s LabelledSolution, SubmissionResult)> {
    let grade_all = |solutions: Vec<&'s LabelledSolution>, coverage| {
        let submissions: Vec<_> = solutions
            .iter()
            .map(|solution| Submission::of_solution(solution, &prepared.suite))
            .collect();
        let paired: Vec<_> = submissions.iter().map(|submission| (submission, prepared)).collect();
        let results = if solutions.is_empty() {
            Vec::new()
        } else {
            grade(prepared.judge, &paired, coverage, listener)
        };
        solutions.into_iter().zip(results)
    };
    let least_coverage = |solution: &LabelledSolution| match &solution.expectations[..] {
        [only]
            if only.lenient
                && only.score.is_none()
                && only.required.contains(&Verdict::TimeLimit) =>
        {
            Coverage::FailFast
        }
        [only]
            if only.permitted.is_empty() && only.required.is_empty() && only.message.is_none() =>
        {
            Coverage::Needed
        }
        _ => Coverage::Everything,
    };
    let (mut judged, mut others) = (Vec::new(), Vec::new());
    for coverage in [Coverage::FailFast, Coverage::Needed] {
        let chosen = solutions.iter().copied().filter(|one| least_coverage(one) == coverage);
        for (solution, result) in grade_all(chosen.collect(), coverage) {
            if result.cases.iter().any(|case| case.verdict == Verdict::TimeLimit) {
                judged.push((solution, result));
            } else {
                others.push(solution);
            }
        }
    }
    others.extend(solutions.iter().filter(|one| least_coverage(one) == Coverage::Everything));
    judged.extend(grade_all(others, Coverage::Everything));
    judged
}

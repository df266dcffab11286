//! JUnit XML: a `testsuite` for each submission, and a `testcase` for each of its cases.

use std::io::{self, Write};

use super::{Style, evidence, figures};
use crate::model::{CaseResult, Report, SkipKind, SubmissionResult, Verdict};
use crate::text::{printable, printable_line};

/// GitLab refuses a file of 30 MB. Past the first budget each submission is one test, and past
/// the second, failures keep only their message.
const CASES_BUDGET: usize = 16_000_000;
const EVIDENCE_BUDGET: usize = 8_000_000;
const MESSAGE_COLUMNS: usize = 200;
const QUOTED_LINES: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Passed,
    Failure,
    Error,
    Skipped,
}

struct Test<'a> {
    name: &'a str,
    outcome: Outcome,
    verdict: Verdict,
    millis: f64,
    subject: Subject<'a>,
}

/// What a test's message and text are drawn from.
enum Subject<'a> {
    Case(&'a CaseResult),
    Submission(&'a SubmissionResult),
    Remark(&'a str),
}

struct Group<'a> {
    name: String,
    file: Option<&'a str>,
    tests: Vec<Test<'a>>,
}

pub fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let by_case = report.results.iter().map(estimated_bytes).sum::<usize>() <= CASES_BUDGET;
    let groups =
        || report.results.iter().map(|result| group(result, by_case)).chain(run_group(report));
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    let outcomes = groups().flat_map(|group| group.tests).map(|test| (test.outcome, test.millis));
    writeln!(out, r#"<testsuites name="grader" {}>"#, totals(outcomes))?;
    let mut budget = EVIDENCE_BUDGET;
    for group in groups() {
        let name = attribute(&group.name);
        let totals = totals(group.tests.iter().map(|test| (test.outcome, test.millis)));
        writeln!(out, r#"  <testsuite name="{name}" {totals}>"#)?;
        let sandbox = report.sandbox;
        writeln!(
            out,
            r#"    <properties><property name="sandbox" value="{sandbox}"/></properties>"#
        )?;
        let file =
            group.file.map_or(String::new(), |file| format!(r#" file="{}""#, attribute(file)));
        for test in &group.tests {
            let (case, seconds) = (attribute(test.name), test.millis / 1000.0);
            write!(
                out,
                r#"    <testcase classname="{name}" name="{case}"{file} time="{seconds:.3}""#
            )?;
            write_outcome(out, test, &mut budget)?;
        }
        writeln!(out, "  </testsuite>")?;
    }
    writeln!(out, "</testsuites>")
}

fn estimated_bytes(result: &SubmissionResult) -> usize {
    let path = attribute(&result.path).len();
    let case = |case: &CaseResult| {
        let message = if case.verdict == Verdict::Accepted { 0 } else { 100 + case.name.len() };
        80 + 2 * path + result.suite.len() + case.name.len() + message
    };
    200 + path + result.cases.iter().map(case).sum::<usize>()
}

fn outcome_of(verdict: Verdict) -> Outcome {
    match verdict {
        Verdict::Accepted => Outcome::Passed,
        Verdict::JudgeError => Outcome::Error,
        Verdict::Skipped => Outcome::Skipped,
        _ => Outcome::Failure,
    }
}

fn group(result: &SubmissionResult, by_case: bool) -> Group<'_> {
    let first_failure = result.first_failure().map_or(Verdict::Accepted, |case| case.verdict);
    // A compile error or an expected failure is no single case's doing.
    let cases_tell_all = result.expected.is_none()
        && result.verdict != Verdict::CompileError
        && first_failure == result.verdict
        && !result.cases.is_empty();
    let tests = if by_case && cases_tell_all {
        let tests = result.cases.iter().map(|case| {
            let is_first = result.first_failure().is_some_and(|first| std::ptr::eq(first, case));
            let subject = if is_first { Subject::Submission(result) } else { Subject::Case(case) };
            let (verdict, millis) = (case.verdict, case.cpu_ms);
            Test { name: &case.name, outcome: outcome_of(verdict), verdict, millis, subject }
        });
        tests.collect()
    } else {
        let outcome = match outcome_of(result.verdict) {
            _ if result.is_as_expected() => Outcome::Passed,
            Outcome::Passed => Outcome::Failure,
            outcome => outcome,
        };
        let (verdict, millis) = (result.verdict, result.cases.iter().map(|case| case.cpu_ms).sum());
        vec![Test {
            name: &result.suite,
            outcome,
            verdict,
            millis,
            subject: Subject::Submission(result),
        }]
    };
    let file = Some(result.path.trim_start_matches("./"));
    Group { name: format!("{} ({})", result.path, result.suite), file, tests }
}

/// Errors for refused files and for a run cut short, so that neither can look green.
fn run_group(report: &Report) -> Option<Group<'_>> {
    let remark = |name, outcome, text| Test {
        name,
        outcome,
        verdict: Verdict::Skipped,
        millis: 0.0,
        subject: Subject::Remark(text),
    };
    let refused = report.skipped.iter().filter(|file| file.kind == SkipKind::Refused);
    let mut tests: Vec<_> =
        refused.map(|file| remark(&file.path, Outcome::Error, &file.reason)).collect();
    if !report.complete {
        tests.push(remark("run", Outcome::Error, figures::INCOMPLETE));
    }
    (!tests.is_empty()).then(|| Group { name: "grader".into(), file: None, tests })
}

fn totals(tests: impl Iterator<Item = (Outcome, f64)>) -> String {
    let (mut counts, mut seconds) = ([0; 4], 0.0);
    for (outcome, millis) in tests {
        counts[outcome as usize] += 1;
        seconds += millis / 1000.0;
    }
    let (all, [_, failures, errors, skipped]) = (counts.iter().sum::<usize>(), counts);
    format!(
        r#"tests="{all}" failures="{failures}" errors="{errors}" skipped="{skipped}" time="{seconds:.3}""#
    )
}

fn write_outcome(out: &mut dyn Write, test: &Test, budget: &mut usize) -> io::Result<()> {
    let element = match test.outcome {
        Outcome::Passed => return writeln!(out, "/>"),
        Outcome::Failure => "failure",
        Outcome::Error => "error",
        Outcome::Skipped => "skipped",
    };
    let (message, parts) = match test.subject {
        Subject::Remark(text) => (text.to_owned(), Vec::new()),
        Subject::Submission(result) => (evidence::headline(result), evidence::of_result(result)),
        Subject::Case(case) => (evidence::case_headline(case), evidence::of_case(case)),
    };
    let message = attribute(&evidence::clip(message, MESSAGE_COLUMNS));
    if test.outcome == Outcome::Skipped {
        return writeln!(out, r#"><skipped message="{message}"/></testcase>"#);
    }
    let mut text = String::new();
    if *budget > 0 {
        text = escape(&printable(evidence::text(&parts, Style::PLAIN, "", Some(QUOTED_LINES))));
        *budget = budget.saturating_sub(text.len() + message.len());
    }
    let kind = test.verdict;
    writeln!(out, r#"><{element} type="{kind}" message="{message}">{text}</{element}></testcase>"#)
}

fn attribute(text: &str) -> String {
    escape(&printable_line(text)).replace('"', "&quot;")
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::{graded, report, written, wrong};

    #[test]
    fn expectations_judge_errors_and_interruptions_get_their_own_outcomes() {
        let mut run = report(vec![
            wrong("a\"<", "sum", "</failure>\0"),
            wrong("b", "sum", "5"),
            graded("c", "sum", Verdict::Accepted, Some(100.0)),
            graded("d", "sum", Verdict::JudgeError, None),
        ]);
        run.results[1].expected = Some(Verdict::WrongAnswer);
        run.results[2].expected = Some(Verdict::WrongAnswer);
        run.complete = false;
        let xml = written(|out| write(out, &run));
        for part in [
            r#"<testsuites name="grader" tests="5" failures="2" errors="2" skipped="0""#,
            r#"name="secret/1" file="class/a&quot;&lt;/sum.c" time="0.002"><failure type="WA""#,
            r"+ 1 | &lt;/failure&gt;\x00",
            r#"name="sum" file="class/b/sum.c" time="0.002"/>"#,
            r#"message="accepted, but WA was expected""#,
            r#"<property name="sandbox" value="landlock"/>"#,
        ] {
            assert!(xml.contains(part), "no {part} in {xml}");
        }
    }

    #[test]
    fn a_huge_run_has_one_test_for_each_submission() {
        let mut result = wrong(&"x".repeat(200), "sum", "5");
        result.cases = vec![result.cases[0].clone(); 300];
        let xml = written(|out| write(out, &report(vec![result; 100])));
        assert!(xml.contains(r#"tests="100" failures="100""#), "{}", &xml[..200]);
    }
}

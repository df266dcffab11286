//! JUnit XML: a `testsuite` for each submission, and a `testcase` for each of its cases.

use std::io::{self, Write};

use super::{Style, evidence, figures};
use crate::model::{CaseResult, Report, SubmissionResult, Verdict};
use crate::text::{printable, printable_line};

/// Budgets in bytes, since GitLab refuses a file of 30 MB. Past the first each submission is one
/// test, and past the second, failures keep only their message.
const CASES_BUDGET: usize = 16_000_000;
const EVIDENCE_BUDGET: usize = 8_000_000;
const MESSAGE_COLUMNS: usize = 200;
const QUOTED_LINES: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum TestStatus {
    Passed,
    Failure,
    Error,
    Skipped,
}

struct JunitTest<'a> {
    name: &'a str,
    status: TestStatus,
    verdict: Verdict,
    millis: f64,
    subject: TestSubject<'a>,
}

/// What a test's message and text are drawn from.
enum TestSubject<'a> {
    Case(&'a CaseResult),
    Submission(&'a SubmissionResult),
    Remark(&'a str),
}

struct JunitSuite<'a> {
    name: String,
    file: Option<&'a str>,
    tests: Vec<JunitTest<'a>>,
}

pub fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let by_case = report.results.iter().map(estimated_bytes).sum::<usize>() <= CASES_BUDGET;
    let groups =
        || report.results.iter().map(|result| group(result, by_case)).chain(run_group(report));
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    let statuses = groups().flat_map(|group| group.tests).map(|test| (test.status, test.millis));
    writeln!(out, r#"<testsuites name="grader" {}>"#, totals(statuses))?;
    let mut budget = EVIDENCE_BUDGET;
    for group in groups() {
        let name = attribute(&group.name);
        let totals = totals(group.tests.iter().map(|test| (test.status, test.millis)));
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
            write_status(out, test, &mut budget)?;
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

fn status_of(verdict: Verdict) -> TestStatus {
    match verdict {
        Verdict::Accepted => TestStatus::Passed,
        Verdict::JudgeError => TestStatus::Error,
        Verdict::Skipped => TestStatus::Skipped,
        _ => TestStatus::Failure,
    }
}

fn group(result: &SubmissionResult, by_case: bool) -> JunitSuite<'_> {
    let first_failure = result.first_failure().map_or(Verdict::Accepted, |case| case.verdict);
    // A compile error or an expected failure is no single case's doing.
    let cases_tell_all =
        result.expected.is_none() && first_failure == result.verdict && !result.cases.is_empty();
    let tests = if by_case && cases_tell_all {
        let tests = result.cases.iter().map(|case| {
            let is_first = result.first_failure().is_some_and(|first| std::ptr::eq(first, case));
            let subject =
                if is_first { TestSubject::Submission(result) } else { TestSubject::Case(case) };
            let (verdict, millis) = (case.verdict, case.cpu_ms);
            JunitTest { name: &case.name, status: status_of(verdict), verdict, millis, subject }
        });
        tests.collect()
    } else {
        let status = match status_of(result.verdict) {
            _ if result.is_as_expected() => TestStatus::Passed,
            TestStatus::Passed => TestStatus::Failure,
            status => status,
        };
        let (verdict, millis) = (result.verdict, result.cases.iter().map(|case| case.cpu_ms).sum());
        vec![JunitTest {
            name: &result.suite,
            status,
            verdict,
            millis,
            subject: TestSubject::Submission(result),
        }]
    };
    let file = Some(result.path.trim_start_matches("./"));
    JunitSuite { name: format!("{} ({})", result.path, result.suite), file, tests }
}

/// Errors for refused files and for a run cut short, so that neither can look green.
fn run_group(report: &Report) -> Option<JunitSuite<'_>> {
    let remark = |name, status, text| JunitTest {
        name,
        status,
        verdict: Verdict::Skipped,
        millis: 0.0,
        subject: TestSubject::Remark(text),
    };
    let refused = report.refused_files();
    let mut tests: Vec<_> =
        refused.map(|file| remark(&file.path, TestStatus::Error, &file.reason)).collect();
    if !report.complete {
        tests.push(remark("run", TestStatus::Error, figures::INCOMPLETE));
    }
    if tests.is_empty() {
        return None;
    }
    Some(JunitSuite { name: "grader".into(), file: None, tests })
}

fn totals(tests: impl Iterator<Item = (TestStatus, f64)>) -> String {
    let (mut counts, mut seconds) = ([0; 4], 0.0);
    for (status, millis) in tests {
        counts[status as usize] += 1;
        seconds += millis / 1000.0;
    }
    let (all, [_, failures, errors, skipped]) = (counts.iter().sum::<usize>(), counts);
    format!(
        r#"tests="{all}" failures="{failures}" errors="{errors}" skipped="{skipped}" time="{seconds:.3}""#
    )
}

fn write_status(out: &mut dyn Write, test: &JunitTest, budget: &mut usize) -> io::Result<()> {
    let element = match test.status {
        TestStatus::Passed => return writeln!(out, "/>"),
        TestStatus::Failure => "failure",
        TestStatus::Error => "error",
        TestStatus::Skipped => "skipped",
    };
    let (message, parts) = match test.subject {
        TestSubject::Remark(text) => (text.to_owned(), Vec::new()),
        TestSubject::Submission(result) => {
            (evidence::headline(result), evidence::of_result(result))
        }
        TestSubject::Case(case) => (evidence::case_headline(case), evidence::of_case(case)),
    };
    let message = attribute(&evidence::clip(message, MESSAGE_COLUMNS));
    if test.status == TestStatus::Skipped {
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
    use crate::gradebook::fixtures::{graded, report, written, wrong};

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

//! Cases that a whole class fails in the same way, which points to a mistake in the suite.

use std::collections::BTreeMap;

use crate::model::{CaseResult, Report, SubmissionResult, Verdict};

/// Fewer may all have handed in the starter code.
const FEWEST_STUDENTS: usize = 3;

/// The cases whose command everybody fails alike.
pub fn broken_commands(report: &Report, suite: &str) -> Vec<String> {
    cases_where(report, suite, |all| {
        let is_alike =
            |one: &CaseResult| failure(one).is_some() && failure(one) == failure(all[0].1);
        all.len() >= FEWEST_STUDENTS && all.iter().all(|(_, one)| is_alike(one))
    })
}

/// The cases that nobody passes, and on which programs that pass another are wrong alike.
pub fn doubtful_answers(report: &Report, suite: &str) -> Vec<String> {
    let is_passed = |case: &CaseResult| case.verdict == Verdict::Accepted;
    cases_where(report, suite, |all| {
        if all.iter().any(|(_, case)| is_passed(case)) {
            return false;
        }
        let mut counts = BTreeMap::<&str, usize>::new();
        for (result, case) in all.iter().filter(|(_, case)| case.verdict == Verdict::WrongAnswer) {
            if let Some(detail) =
                case.detail.as_ref().filter(|_| result.cases.iter().any(is_passed))
            {
                *counts.entry(&detail.message).or_default() += 1;
            }
        }
        counts.values().any(|&count| count >= FEWEST_STUDENTS)
    })
}

/// The names of the suite's cases on which the students' results, taken together, are as wanted.
fn cases_where(
    report: &Report,
    suite: &str,
    is_wanted: impl Fn(&[(&SubmissionResult, &CaseResult)]) -> bool,
) -> Vec<String> {
    let mut by_case = BTreeMap::<&str, Vec<_>>::new();
    let results = report.results.iter().filter(|result| {
        result.suite == suite && result.student.is_some() && !result.attempt.superseded
    });
    for result in results {
        for case in &result.cases {
            if !matches!(case.verdict, Verdict::Skipped | Verdict::JudgeError) {
                by_case.entry(&case.name).or_default().push((result, case));
            }
        }
    }
    by_case.retain(|_, all| is_wanted(all));
    by_case.into_keys().map(String::from).collect()
}

/// What tells one failure of a command from another.
fn failure(case: &CaseResult) -> Option<(Verdict, &str, Vec<&str>)> {
    let detail = case.detail.as_deref().filter(|detail| detail.command.is_some())?;
    Some((case.verdict, &detail.message, detail.error_texts().collect()))
}

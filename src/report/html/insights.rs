//! Patterns across a class: the cases that most fail, and shared wrong outputs.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::model::{Report, SubmissionResult, Verdict};
use crate::text::printable_line;

const MAX_ENTRIES: usize = 200;

#[derive(Debug, PartialEq, Serialize)]
pub struct HardCase {
    suite: String,
    case: String,
    failed: usize,
    ran: usize,
    /// The first submission that failed it.
    example: usize,
}

/// Submissions that printed the same thing on the first case that they failed.
#[derive(Debug, PartialEq, Serialize)]
pub struct Cluster {
    suite: String,
    case: String,
    members: Vec<usize>,
}

fn counting(report: &Report) -> impl Iterator<Item = (usize, &SubmissionResult)> {
    report.results.iter().enumerate().filter(|(_, result)| !result.attempt.superseded)
}

pub fn hard_cases(report: &Report) -> Vec<HardCase> {
    let mut tallies = BTreeMap::<_, (usize, usize, Option<usize>)>::new();
    for (index, result) in counting(report) {
        let says_nothing = [Verdict::Skipped, Verdict::JudgeError, Verdict::CompileError];
        for case in result.cases.iter().filter(|case| !says_nothing.contains(&case.verdict)) {
            let (failed, ran, example) = tallies.entry((&result.suite, &case.name)).or_default();
            *ran += 1;
            if case.verdict.is_failure() {
                *failed += 1;
                example.get_or_insert(index);
            }
        }
    }
    let cases = tallies.into_iter().filter_map(|((suite, case), (failed, ran, example))| {
        let (suite, case) = (printable_line(suite), printable_line(case));
        Some(HardCase { suite, case, failed, ran, example: example? })
    });
    largest(cases, |case| case.failed)
}

pub fn clusters(report: &Report) -> Vec<Cluster> {
    let mut groups = BTreeMap::<_, Vec<usize>>::new();
    for (index, result) in counting(report) {
        let Some(case) = result.first_failure() else { continue };
        if let Some(digest) = &case.output_digest {
            groups.entry((&result.suite, &case.name, digest)).or_default().push(index);
        }
    }
    let shared = groups.into_iter().filter(|(_, members)| members.len() > 1);
    let clusters = shared.map(|((suite, case, _), members)| Cluster {
        suite: printable_line(suite),
        case: printable_line(case),
        members,
    });
    largest(clusters, |cluster| cluster.members.len())
}

fn largest<T>(entries: impl Iterator<Item = T>, size: impl Fn(&T) -> usize) -> Vec<T> {
    let mut entries: Vec<T> = entries.collect();
    entries.sort_by_key(|entry| Reverse(size(entry)));
    entries.truncate(MAX_ENTRIES);
    entries
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gradebook::fixtures::{graded, report, wrong};

    #[test]
    fn only_attempts_that_count_are_tallied_and_grouped() {
        let printed = |digest: &str| {
            let mut result = wrong("kim", "a", digest);
            result.cases[0].output_digest = Some(digest.into());
            result
        };
        let passed = graded("lee", "a", Verdict::Accepted, Some(100.0));
        let mut class =
            report(vec![passed, printed("5"), printed("7"), printed("5"), printed("7")]);
        class.results[4].attempt.superseded = true;
        let (suite, case) = (String::from("a"), String::from("secret/1"));
        let hard =
            HardCase { suite: suite.clone(), case: case.clone(), failed: 3, ran: 4, example: 1 };
        assert_eq!(hard_cases(&class), [hard]);
        assert_eq!(clusters(&class), [Cluster { suite, case, members: vec![1, 3] }]);
    }
}

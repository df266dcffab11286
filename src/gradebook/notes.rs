//! What the instructor is told about a grade, in words.

use std::collections::HashMap;

use super::work::{Doubt, RosterMatch, StudentWork};
use crate::model::{SkipKind, Verdict};
use crate::text::{counted, file_name};

/// What to know before trusting the grade for `work`, in a gradebook of `suite_count` suites.
pub fn about(work: &StudentWork, suite_count: usize) -> Vec<String> {
    let mut notes = Vec::new();
    if let RosterMatch::Unlisted { reason } = &work.roster_match {
        notes.push(reason.clone());
    }
    let mut attempts = HashMap::<&str, usize>::new();
    for result in &work.attempts {
        *attempts.entry(&result.suite).or_default() += 1;
    }
    for result in work.counted.values() {
        let suite = result.suite.as_str();
        if result.score.is_none() {
            let cause =
                if result.verdict == Verdict::Skipped { "unfinished" } else { "judge error" };
            notes.push(format!("{suite}: no grade ({cause})"));
        }
        if let Some(choice) = &result.attempt.choice {
            notes.push(format!("{suite}: {choice}"));
        } else if attempts[suite] > 1 {
            let (count, path) = (attempts[suite], &result.path);
            notes.push(format!("{suite}: of {count} attempts, {path} counts as the last by path"));
        }
    }
    match work.doubt {
        None if !work.handed_in() => notes.push("no submission".into()),
        Some(doubt) if work.counted.len() < suite_count => {
            notes.push(format!("no grade: {}", explanation(doubt)));
        }
        _ => {}
    }
    for file in &work.skipped {
        if file.kind != SkipKind::Ignored || work.attempts.is_empty() {
            notes.push(format!("{}: {}", file_name(&file.path), file.reason));
        }
    }
    notes
}

fn explanation(doubt: Doubt) -> &'static str {
    match doubt {
        Doubt::PartialReport => "the report is partial",
        Doubt::RefusedFile => "a file was refused",
        Doubt::UnmatchedProgram => "no program matches a suite",
        Doubt::AmbiguousOwner => "cannot tell which submission is theirs",
        Doubt::ForeignSheet => "no submission belongs to anyone in the sheet",
    }
}

/// A sentence such as "2 students got no grade: Ann; Bo", unless there are no students.
pub fn naming<'a>(
    students: impl Iterator<Item = &'a StudentWork<'a>>,
    predicate: &str,
) -> Option<String> {
    const MAX_NAMED: usize = 20;
    let mut names: Vec<String> = students.map(StudentWork::label).collect();
    if names.is_empty() {
        return None;
    }
    let count = counted(names.len(), "student");
    if names.len() > MAX_NAMED {
        names.splice(MAX_NAMED.., ["...".into()]);
    }
    Some(format!("{count} {predicate}: {}", names.join("; ")))
}

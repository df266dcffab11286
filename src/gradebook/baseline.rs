//! `--baseline`: what differs between an earlier report's grades and these.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use serde::Deserialize;

use super::book::Gradebook;
use super::flips::{self, ResultPair};
use super::policy::Row;
use super::stored::StoredReport;
use crate::model::{
    Attention, ChangeKind, Error, GradeChange, Report, Result, Student, SubmissionResult,
};

pub struct Baseline {
    pub report: Report,
    /// The totals that were given then, under a roster and times that may have changed since.
    totals: Vec<StoredTotal>,
    /// None in a report from before there was such a list.
    attention: Option<Vec<Attention>>,
}

#[derive(Deserialize)]
struct StoredTotal {
    name: String,
    id: Option<String>,
    total: Option<f64>,
    max_total: f64,
}

/// Points, and their maximum.
type Mark = (Option<f64>, f64);

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct StoredGrades {
            #[serde(default)]
            grades: Vec<StoredTotal>,
            attention: Option<Vec<Attention>>,
        }
        let text = StoredReport::read_text(path)?;
        let report = StoredReport::parse(path, &text)?.report;
        let stored: StoredGrades = serde_json::from_str(&text).map_err(|error| {
            Error::input(format!("cannot read its grades: {error}")).in_file(path)
        })?;
        Ok(Self { report, totals: stored.grades, attention: stored.attention })
    }

    /// The changes from `then`, which is this report's gradebook, to `now`. The worst come first.
    pub fn changes(&self, then: &Gradebook, now: &Gradebook) -> Vec<GradeChange> {
        let mut changes = self.of_students(then, now);
        changes.extend(of_files(then, now));
        changes.sort_by_key(|change| (!change.regression, change.kind));
        changes
    }

    /// Whether something needs attention or is refused in `now`, and did not in `then`.
    pub fn lacks_trouble_of(&self, then: &Gradebook, now: &Gradebook) -> bool {
        // A file is the same one under any roster, but its author's name is not.
        let listed = |entry: &Attention| {
            (entry.path.clone().or(entry.student.clone()), entry.reason.clone())
        };
        let troubles = |attention: &[Attention], report: &Report| -> HashSet<_> {
            let refused = report.refused_files();
            let refused = refused.map(|file| (Some(file.path.clone()), file.reason.clone()));
            attention.iter().map(listed).chain(refused).collect()
        };
        let known = troubles(self.attention.as_ref().unwrap_or(&then.attention), then.report);
        !troubles(&now.attention, now.report).is_subset(&known)
    }

    fn of_students(&self, then: &Gradebook, now: &Gradebook) -> Vec<GradeChange> {
        let totals: HashMap<_, Mark> =
            self.totals.iter().map(|t| ((&t.name, &t.id), (t.total, t.max_total))).collect();
        let mark_now = |row: &Row| (row.grade.total, row.grade.max_total);
        let mark_then = |row: &Row| {
            totals.get(&(&row.grade.name, &row.grade.id)).copied().unwrap_or(mark_now(row))
        };
        let mut earlier: HashMap<_, _> = people(then).map(|row| (identity(row), row)).collect();
        let mut changes = Vec::new();
        for row in people(now) {
            let old = earlier.remove(&identity(row));
            let pairs = result_pairs(old, row);
            let is_left_out =
                now.report.is_partial() || pairs.iter().any(|pair| !pair.is_finished());
            // A total that this run did not work out has not changed.
            let after = match old {
                Some(old) if is_left_out && !row.is_fully_graded => mark_then(old),
                _ => mark_now(row),
            };
            let change = change(old.map(mark_then), Some(after), &pairs);
            changes.extend(change.map(|change| of_student(row, change)));
        }
        if !now.report.is_partial() {
            for old in people(then).filter(|old| earlier.contains_key(&identity(old))) {
                let change = change(Some(mark_then(old)), None, &[]);
                changes.extend(change.map(|change| of_student(old, change)));
            }
        }
        changes
    }
}

fn people<'b>(book: &'b Gradebook) -> impl Iterator<Item = &'b Row<'b>> {
    book.rows.iter().filter(|row| row.work.is_person)
}

/// Both books were made with one roster, so a place on it is a person.
fn identity<'b>(row: &'b Row) -> (Option<usize>, Option<&'b Student>) {
    let position = row.work.roster_position();
    (position, position.is_none().then_some(&row.work.student))
}

fn of_student(row: &Row, change: GradeChange) -> GradeChange {
    GradeChange { student: Some(row.grade.name.clone()), id: row.grade.id.clone(), ..change }
}

/// The attempts that count, then and now, for each suite that has one.
fn result_pairs<'b>(old: Option<&'b Row>, new: &'b Row) -> Vec<ResultPair<'b>> {
    let counted = |row: Option<&'b Row>| -> HashMap<&str, &SubmissionResult> {
        let results = row.into_iter().flat_map(|row| row.work.counted.values());
        results.map(|&result| (result.suite.as_str(), result)).collect()
    };
    let (before, after) = (counted(old), counted(Some(new)));
    let is_known = |suite: &&str| new.grade.suites.get(*suite).is_some_and(|s| s.score.is_some());
    let suites =
        BTreeSet::from_iter(before.keys().copied().filter(is_known).chain(after.keys().copied()));
    let pair = |suite| ResultPair {
        suite,
        before: before.get(suite).copied(),
        after: after.get(suite).copied(),
    };
    suites.into_iter().map(pair).collect()
}

/// A file is the same one by its path, or else by its source, since it may have been moved.
fn of_files(then: &Gradebook, now: &Gradebook) -> Vec<GradeChange> {
    fn files<'b>(book: &'b Gradebook) -> impl Iterator<Item = &'b SubmissionResult> {
        let rows = book.rows.iter().filter(|row| !row.work.is_person);
        rows.flat_map(|row| row.work.attempts.iter().copied())
    }
    fn source(result: &SubmissionResult) -> Option<(&str, &str)> {
        Some((&result.suite, &result.sources.first()?.content.text))
    }
    let by_path: HashMap<_, _> = files(then).map(|result| (result.key(), result)).collect();
    let mut left: HashSet<_> = by_path.keys().cloned().collect();
    for result in files(now) {
        left.remove(&result.key());
    }
    let (mut moved, mut renamed) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
    for result in files(then).filter(|result| left.contains(&result.key())) {
        moved.entry(source(result)).or_default().push(result);
        // The id of a file's own samples depends on what other folders are called.
        renamed.extend(result.samples_only.then_some((&result.path, result)));
    }
    moved.remove(&None);
    let mark = |result: &SubmissionResult| (result.score, result.max_score);
    let at = |result: &SubmissionResult, change| GradeChange {
        path: Some(result.path.clone()),
        ..change
    };
    let mut changes = Vec::new();
    for result in files(now).filter(|result| result.is_finished() || result.some_cases) {
        let old = (by_path.get(&result.key()).copied())
            .or_else(|| renamed.remove(&result.path).filter(|_| result.samples_only))
            .or_else(|| moved.get_mut(&source(result))?.pop());
        if let Some(old) = old {
            left.remove(&old.key());
        }
        let after = old.filter(|_| result.some_cases).unwrap_or(result);
        let pair = ResultPair { suite: &result.suite, before: old, after: Some(result) };
        let Some(mut change) = change(old.map(mark), Some(mark(after)), &[pair]) else { continue };
        change.regression &= !result.is_as_expected();
        changes.push(at(result, change));
    }
    for old in files(then).filter(|old| left.contains(&old.key()) && !now.report.is_partial()) {
        let pair = ResultPair { suite: &old.suite, before: Some(old), after: None };
        changes.extend(change(Some(mark(old)), None, &[pair]).map(|change| at(old, change)));
    }
    changes
}

/// None if nothing differs. A mark is None for a student or a file that is not there.
fn change(before: Option<Mark>, after: Option<Mark>, pairs: &[ResultPair]) -> Option<GradeChange> {
    let verdicts: Vec<_> = pairs.iter().filter_map(ResultPair::verdict_change).collect();
    let cases: Vec<_> = pairs.iter().flat_map(ResultPair::flipped_cases).collect();
    let kind = match (before, after) {
        (Some(before), Some(after)) => match compare(before, after) {
            Some(kind) => kind,
            None if pairs.iter().any(ResultPair::stopped_passing) || flips::has_broken(&cases) => {
                ChangeKind::Worse
            }
            None if verdicts.is_empty() && cases.is_empty() => return None,
            None => ChangeKind::Changed,
        },
        (None, _) => ChangeKind::New,
        (_, None) => ChangeKind::Gone,
    };
    Some(GradeChange {
        student: None,
        id: None,
        path: None,
        kind,
        before: before.and_then(|mark| mark.0),
        after: after.and_then(|mark| mark.0),
        max_before: before.map(|mark| mark.1),
        max_after: after.map(|mark| mark.1),
        regression: kind == ChangeKind::Worse || pairs.iter().any(ResultPair::stopped_passing),
        verdicts,
        cases,
    })
}

/// Marks are compared as shares, so that another scale is no change.
fn compare((before, old_max): Mark, (after, new_max): Mark) -> Option<ChangeKind> {
    let (Some(before), Some(after)) = (before, after) else {
        return (before != after).then_some(ChangeKind::Changed);
    };
    let scale = if old_max > 0.0 && new_max > 0.0 { new_max / old_max } else { 1.0 };
    // Each was rounded to two decimals.
    let slack = if scale == 1.0 { 0.001 } else { 0.005 * (1.0 + scale) };
    match after - before * scale {
        gain if gain > slack => Some(ChangeKind::Better),
        gain if gain < -slack => Some(ChangeKind::Worse),
        _ => None,
    }
}

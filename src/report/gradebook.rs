//! Students by suites: which attempt counts, and what it adds up to.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::model::{Report, Site, SkipKind, Skipped, Student, SubmissionResult, Verdict};

pub struct Gradebook<'a> {
    pub report: &'a Report,
    pub columns: Vec<Column<'a>>,
    /// By name, or in the roster's order.
    pub rows: Vec<Row<'a>>,
}

pub struct Column<'a> {
    pub suite: &'a str,
    pub title: Option<&'a str>,
    pub max_score: f64,
    /// What a full score adds to the total.
    pub weight: f64,
}

#[derive(Clone)]
pub struct Row<'a> {
    pub student: Student,
    /// The attempt that counts, by column.
    pub counted: BTreeMap<usize, &'a SubmissionResult>,
    pub attempts: Vec<&'a SubmissionResult>,
    pub skipped: Vec<&'a Skipped>,
    /// Why a suite without an attempt has no grade, rather than zero.
    pub doubt: Option<&'static str>,
    pub listing: Option<Listing>,
    /// Why the roster has no place for this row.
    pub unlisted: Option<String>,
}

/// A row's place on the roster.
#[derive(Clone)]
pub struct Listing {
    pub index: usize,
    pub name: String,
    pub id: Option<String>,
}

impl<'a> Gradebook<'a> {
    pub fn new(report: &'a Report) -> Self {
        let columns = columns(report);
        let positions: HashMap<&str, usize> =
            columns.iter().enumerate().map(|(index, column)| (column.suite, index)).collect();
        let mut rows = BTreeMap::new();
        for result in &report.results {
            let row = rows.entry(owner(result)).or_insert_with_key(|s| Row::new(report, s.clone()));
            row.attempts.push(result);
            if !result.attempt.superseded {
                row.counted.insert(positions[result.suite.as_str()], result);
            }
        }
        for (skipped, student) in
            report.skipped.iter().filter_map(|s| Some((s, s.student.clone()?)))
        {
            let row = rows.entry(student).or_insert_with_key(|s| Row::new(report, s.clone()));
            row.skipped.push(skipped);
            match skipped.kind {
                SkipKind::Refused => row.doubt = Some("a file was refused"),
                SkipKind::Unmatched if row.attempts.is_empty() => {
                    row.doubt = row.doubt.or(Some("no program matches a suite"));
                }
                _ => {}
            }
        }
        let mut rows: Vec<Row> = rows.into_values().collect();
        rows.sort_by_cached_key(|row| row.student.name.to_lowercase());
        Self { report, columns, rows }
    }

    /// Whether the rows are people, rather than files that name nobody.
    pub fn is_class(&self) -> bool {
        self.rows.iter().any(Row::is_person)
    }

    pub fn max_total(&self) -> f64 {
        self.columns.iter().map(|column| column.weight).sum()
    }

    /// None while any suite that counts has no grade.
    pub fn total(&self, row: &Row) -> Option<f64> {
        let weighted = self.columns.iter().enumerate().filter(|(_, column)| column.weight > 0.0);
        weighted.map(|(index, _)| self.contribution(row, index)).sum()
    }

    /// What one suite adds to the total.
    pub fn contribution(&self, row: &Row, column: usize) -> Option<f64> {
        let max_score = row.counted.get(&column).map_or(0.0, |result| result.max_score);
        let score = row.score(column)?;
        // A score with no maximum is no share of a weight, and must not pass for zero.
        match max_score > 0.0 {
            true => Some(score / max_score * self.columns[column].weight),
            false => (score == 0.0).then_some(0.0),
        }
    }

    /// Names those whose total is left empty, since a sheet does not draw the eye to a gap.
    pub fn ungraded(&self) -> Option<String> {
        roll_call(self.rows.iter().filter(|row| self.total(row).is_none()), "got no grade")
    }

    /// One row for everything in the report, as if one person had handed it all in.
    pub fn as_one_student(&self) -> Row<'a> {
        let student = Student { name: String::new(), id: None, site: Site::Folder };
        let mut whole = Row::new(self.report, student);
        for row in &self.rows {
            whole.counted.extend(row.counted.iter().filter(|(_, result)| !result.samples_only));
            whole.attempts.extend(&row.attempts);
        }
        whole.skipped.extend(&self.report.skipped);
        whole
    }

    /// What the instructor should know before trusting the row.
    pub fn remarks(&self, row: &Row) -> Vec<String> {
        let mut remarks = Vec::from_iter(row.unlisted.clone());
        for (&index, result) in &row.counted {
            let suite = self.columns[index].suite;
            if result.score.is_none() {
                let cause =
                    if result.verdict == Verdict::Skipped { "unfinished" } else { "judge error" };
                remarks.push(format!("{suite}: no grade ({cause})"));
            }
            let attempts = row.attempts.iter().filter(|other| other.suite == suite).count();
            match &result.attempt.choice {
                Some(choice) => remarks.push(format!("{suite}: {choice}")),
                None if attempts > 1 => remarks.push(format!(
                    "{suite}: of {attempts} attempts, {} counts as the last by path",
                    result.path
                )),
                None => {}
            }
        }
        if !row.handed_in() && row.doubt.is_none() {
            remarks.push("no submission".into());
        }
        let is_missing_a_suite = row.counted.len() < self.columns.len();
        remarks
            .extend(row.doubt.filter(|_| is_missing_a_suite).map(|why| format!("no grade: {why}")));
        let notable =
            |skipped: &&&Skipped| skipped.kind != SkipKind::Ignored || row.attempts.is_empty();
        let skipped = row.skipped.iter().filter(notable);
        remarks.extend(skipped.map(|file| format!("{}: {}", file_name(&file.path), file.reason)));
        remarks
    }
}

impl Row<'_> {
    pub fn new(report: &Report, student: Student) -> Self {
        let doubt = super::figures::partiality(report).map(|_| "the report is partial");
        let (counted, attempts, skipped) = Default::default();
        Self { student, counted, attempts, skipped, doubt, listing: None, unlisted: None }
    }

    pub fn name(&self) -> &str {
        self.listing.as_ref().map_or(&self.student.name, |listing| &listing.name)
    }

    pub fn id(&self) -> Option<&str> {
        let listed = self.listing.as_ref().and_then(|listing| listing.id.as_deref());
        listed.or(self.student.id.as_deref())
    }

    /// The name, with the id that tells namesakes apart.
    pub fn label(&self) -> String {
        match self.id().filter(|id| *id != self.name()) {
            Some(id) => format!("{} ({id})", self.name()),
            None => self.name().to_owned(),
        }
    }

    /// Rather than a file that names nobody.
    pub fn is_person(&self) -> bool {
        self.attempts.iter().all(|result| result.student.is_some() || result.author.is_some())
    }

    pub fn handed_in(&self) -> bool {
        !self.attempts.is_empty() || !self.skipped.is_empty()
    }

    /// In the suite's own points. Nothing handed in is zero; what could not be judged is None.
    pub fn score(&self, column: usize) -> Option<f64> {
        match self.counted.get(&column) {
            Some(result) => result.score,
            None => self.doubt.is_none().then_some(0.0),
        }
    }

    pub fn is_late(&self) -> bool {
        self.counted.values().any(|result| result.attempt.late)
    }
}

/// "2 students got no grade: Ann; Bo", unless there are none.
pub fn roll_call<'a>(rows: impl Iterator<Item = &'a Row<'a>>, predicate: &str) -> Option<String> {
    const MAX_NAMED: usize = 20;
    let mut names: Vec<String> = rows.map(Row::label).collect();
    let count = super::counted(names.len(), "student");
    if names.len() > MAX_NAMED {
        names.splice(MAX_NAMED.., ["...".into()]);
    }
    (!names.is_empty()).then(|| format!("{count} {predicate}: {}", names.join("; ")))
}

pub fn file_name(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path)
}

/// A file that names nobody stands for itself, so that it is not lost from the sheet.
fn owner(result: &SubmissionResult) -> Student {
    result.student.clone().unwrap_or_else(|| Student {
        name: result.author.clone().unwrap_or_else(|| result.path.clone()),
        id: None,
        site: Site::Folder,
    })
}

fn columns(report: &Report) -> Vec<Column<'_>> {
    let mut by_suite = BTreeMap::new();
    let column = |suite, title, max_score| Column { suite, title, max_score, weight: max_score };
    for suite in &report.suites {
        by_suite.insert(&suite.id, column(&suite.id, suite.title.as_deref(), suite.max_score));
    }
    for result in &report.results {
        by_suite
            .entry(&result.suite)
            .or_insert_with(|| column(&result.suite, None, result.max_score));
    }
    let weights = &report.assignment.weights;
    let mut columns: Vec<Column> = by_suite.into_values().collect();
    // Whoever wrote a solution also chose the samples beside it, so they earn nothing.
    let on_samples = report.results.iter().filter(|result| result.samples_only);
    let on_samples: HashSet<&str> = on_samples.map(|result| result.suite.as_str()).collect();
    for column in &mut columns {
        if !weights.is_empty() || on_samples.contains(column.suite) {
            column.weight = weights.get(column.suite).copied().unwrap_or(0.0);
        }
    }
    // 2 before 10, and hw2 before hw10.
    columns.sort_by_key(|column| {
        let stem = column.suite.trim_end_matches(|c: char| c.is_ascii_digit());
        (stem, column.suite.len())
    });
    columns
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::{graded, report, skipped};

    fn totals(report: &Report) -> Vec<(String, Option<f64>)> {
        let book = Gradebook::new(report);
        book.rows.iter().map(|row| (row.student.name.clone(), book.total(row))).collect()
    }

    #[test]
    fn weights_scale_scores_and_an_unweighted_suite_adds_nothing() {
        let mut class = report(vec![
            graded("kim", "a", Verdict::WrongAnswer, Some(50.0)),
            graded("kim", "b", Verdict::Accepted, Some(100.0)),
            graded("kim", "c", Verdict::JudgeError, None),
            graded("lee", "b", Verdict::WrongAnswer, Some(10.0)),
        ]);
        class.assignment.weights = [("a".into(), 30.0), ("b".into(), 70.0)].into();
        assert_eq!(totals(&class), [("kim".into(), Some(85.0)), ("lee".into(), Some(7.0))]);
    }

    #[test]
    fn a_superseded_attempt_does_not_count_even_when_it_is_better() {
        let mut earlier = graded("kim", "a", Verdict::Accepted, Some(100.0));
        earlier.attempt.superseded = true;
        let class = report(vec![graded("kim", "a", Verdict::WrongAnswer, Some(20.0)), earlier]);
        assert_eq!(totals(&class), [("kim".into(), Some(20.0))]);
    }

    #[test]
    fn what_could_not_be_judged_has_no_total() {
        let mut class = report(vec![
            graded("a", "x", Verdict::JudgeError, None),
            graded("b", "x", Verdict::Skipped, None),
            graded("c", "x", Verdict::Accepted, Some(100.0)),
        ]);
        class.skipped = vec![
            skipped("c", "old.zip", SkipKind::Refused),
            skipped("d", "all.zip", SkipKind::Refused),
            skipped("e", "homework.c", SkipKind::Unmatched),
            skipped("f", "essay.pdf", SkipKind::Ignored),
        ];
        let found: Vec<_> = totals(&class).into_iter().map(|row| row.1).collect();
        assert_eq!(found, [None, None, Some(100.0), None, None, Some(0.0)]);
    }

    #[test]
    fn samples_beside_a_solution_earn_no_points() {
        let mut own = graded("kim", "own", Verdict::Accepted, Some(100.0));
        own.samples_only = true;
        let class = report(vec![graded("kim", "a", Verdict::WrongAnswer, Some(20.0)), own]);
        assert_eq!(totals(&class), [("kim".into(), Some(20.0))]);
    }

    #[test]
    fn a_partial_report_gives_no_zero_for_a_missing_suite() {
        let mut class = report(vec![
            graded("kim", "a", Verdict::Accepted, Some(100.0)),
            graded("lee", "b", Verdict::Accepted, Some(100.0)),
        ]);
        assert_eq!(totals(&class)[0].1, Some(100.0));
        class.complete = false;
        assert_eq!(totals(&class)[0].1, None);
    }
}

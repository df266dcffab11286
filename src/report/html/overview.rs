//! The data behind the page's tables. `scripts/data.d.ts` describes the same shapes.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::insights::{self, Cluster, HardCase};
use crate::gradebook::Gradebook;
use crate::model::{SandboxLevel, SkipKind, SubmissionResult, Verdict};
use crate::report::attention::{self, AttentionItem};
use crate::report::figures;
use crate::text::printable_line;

#[derive(Serialize)]
pub struct Overview {
    title: String,
    sandbox: String,
    contained: bool,
    partiality: Option<String>,
    attention_heading: String,
    attention: Vec<AttentionItem>,
    is_class: bool,
    max_total: f64,
    meanings: BTreeMap<Verdict, &'static str>,
    suites: Vec<SuiteHeading>,
    students: Vec<StudentLine>,
    submissions: Vec<SubmissionLine>,
    hard_cases: Vec<HardCase>,
    clusters: Vec<Cluster>,
    skipped: Vec<SkippedLine>,
}

#[derive(Serialize)]
struct SuiteHeading {
    id: String,
    title: String,
    weight: f64,
}

#[derive(Serialize)]
struct StudentLine {
    name: String,
    id: String,
    total: Option<f64>,
    /// The sheet's cell that stays as it was.
    kept: Option<String>,
    late: bool,
    remarks: Vec<String>,
    /// From a suite's index to a submission's.
    counted: BTreeMap<usize, usize>,
    /// From a suite's index to the score, unless that is empty.
    scores: BTreeMap<usize, f64>,
}

#[derive(Serialize)]
struct SubmissionLine {
    path: String,
    student: usize,
    suite: String,
    language: String,
    verdict: Verdict,
    score: Option<f64>,
    max_score: f64,
    /// CPU milliseconds and KiB.
    peak: Option<(f64, u64)>,
    flags: Vec<String>,
}

#[derive(Serialize)]
struct SkippedLine {
    path: String,
    student: String,
    kind: SkipKind,
    reason: String,
}

pub fn of(book: &Gradebook) -> Overview {
    let report = book.report;
    let index_of = |result: &SubmissionResult| std::ptr::from_ref(result);
    let indexes: HashMap<_, _> = report.results.iter().map(index_of).zip(0..).collect();
    let mut owners = vec![0; report.results.len()];
    for (owner, row) in book.rows.iter().enumerate() {
        for result in &row.work.attempts {
            owners[indexes[&index_of(result)]] = owner;
        }
    }
    let suites = book.columns.iter().zip(&book.weights).map(|(column, &weight)| SuiteHeading {
        id: printable_line(column.suite),
        title: printable_line(column.title.unwrap_or("")),
        weight,
    });
    let positions: HashMap<_, _> =
        book.columns.iter().map(|column| column.suite).zip(0..).collect();
    let students = book.rows.iter().map(|row| {
        let grade = &row.grade;
        let counted =
            row.work.counted.iter().map(|(&suite, result)| (suite, indexes[&index_of(result)]));
        let scores = grade
            .suites
            .iter()
            .filter_map(|(id, suite)| Some((positions[id.as_str()], suite.score?)));
        StudentLine {
            name: printable_line(&grade.name),
            id: printable_line(grade.id.as_deref().unwrap_or("")),
            total: grade.total,
            kept: grade.kept.as_ref().map(printable_line),
            late: grade.late,
            remarks: grade.notes.iter().map(printable_line).collect(),
            counted: counted.collect(),
            scores: scores.collect(),
        }
    });
    let submissions = report.results.iter().zip(owners).map(|(result, student)| SubmissionLine {
        path: printable_line(&result.path),
        student,
        suite: printable_line(&result.suite),
        language: printable_line(&result.language),
        verdict: result.verdict,
        score: result.score,
        max_score: result.max_score,
        peak: figures::peak_usage(result),
        flags: figures::flags(result),
    });
    let skipped = report.skipped.iter().map(|file| SkippedLine {
        path: printable_line(&file.path),
        student: printable_line(file.student.as_ref().map_or("", |student| &student.name)),
        kind: file.kind,
        reason: printable_line(&file.reason),
    });
    Overview {
        title: printable_line(report.assignment.name.as_deref().unwrap_or("Grading report")),
        sandbox: figures::sandbox(report.sandbox),
        contained: report.sandbox != SandboxLevel::None,
        partiality: figures::partiality(report),
        attention_heading: attention::heading(book),
        attention: attention::items(book),
        is_class: book.is_class(),
        max_total: book.max_total,
        meanings: Verdict::ALL.into_iter().map(|verdict| (verdict, verdict.meaning())).collect(),
        suites: suites.collect(),
        students: students.collect(),
        submissions: submissions.collect(),
        hard_cases: insights::hard_cases(report),
        clusters: insights::clusters(report),
        skipped: skipped.collect(),
    }
}

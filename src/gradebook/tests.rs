use super::fixtures::{gradebook, graded, report, skipped};
use crate::model::{Report, SkipKind, Verdict};

fn totals(report: &Report) -> Vec<(String, Option<f64>)> {
    gradebook(report).rows.into_iter().map(|row| (row.grade.name, row.grade.total)).collect()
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

#[test]
fn a_file_that_names_nobody_has_a_grade_for_its_own_suite_alone() {
    let mut files =
        report(["a", "b"].map(|id| graded("x", id, Verdict::Accepted, Some(100.0))).into());
    for result in &mut files.results {
        (result.student, result.author) = (None, None);
    }
    let book = gradebook(&files);
    let suites: Vec<Vec<_>> =
        book.rows.iter().map(|row| row.grade.suites.keys().collect()).collect();
    assert_eq!(suites, [["a"], ["b"]]);
    assert_eq!(book.as_one_student().grade.total, Some(200.0));
}

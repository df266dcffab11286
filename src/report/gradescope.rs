//! Gradescope's `results.json`: a scored test for each suite, and an unscored one for each case.

use std::io::{self, Write};

use serde::Serialize;

use super::evidence::{self, Evidence};
use super::gradebook::{Row, file_name};
use super::{Gradebook, Style, disclosure, figures, json, markdown};
use crate::model::{SubmissionResult, Verdict};
use crate::text::printable_line;

const MAX_SKIPPED: usize = 50;

#[derive(Serialize)]
struct GradescopeResults {
    /// Left out after a judge error: Gradescope then reports a fault rather than a zero.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    output: String,
    output_format: &'static str,
    test_output_format: &'static str,
    test_name_format: &'static str,
    /// The terminal report shows secret cases.
    stdout_visibility: &'static str,
    tests: Vec<GradescopeTest>,
}

#[derive(Serialize)]
struct GradescopeTest {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<f64>,
    status: &'static str,
    output: String,
    visibility: &'static str,
}

impl GradescopeTest {
    fn new(name: &str, verdict: Verdict, heading: &str, parts: &[Evidence]) -> Self {
        let below = evidence::text(parts, Style::PLAIN, "", None);
        Self {
            name: printable_line(name),
            score: None,
            max_score: None,
            status: if verdict == Verdict::Accepted { "passed" } else { "failed" },
            output: format!("{}\n{below}", printable_line(heading)).trim_end().into(),
            visibility: "visible",
        }
    }
}

/// Says so when the report holds more than the one submission that Gradescope sends.
pub fn caveat(book: &Gradebook) -> Option<String> {
    let candidates = book.rows.iter().flat_map(|row| row.counted.values());
    let candidates = candidates.filter(|result| !result.samples_only).count();
    let used = book.as_one_student().counted.len();
    (candidates > used).then(|| {
        format!(
            "Gradescope's results hold one program for each suite: {used} of {candidates} were used"
        )
    })
}

pub fn write(out: &mut dyn Write, book: &Gradebook, show_secret: bool) -> io::Result<()> {
    let row = book.as_one_student();
    let mut tests = Vec::new();
    for (index, column) in book.columns.iter().enumerate() {
        let name = format!("{} {}", column.suite, column.title.unwrap_or(""));
        let result =
            row.counted.get(&index).map(|result| disclosure::for_student(result, show_secret));
        let suite = match &result {
            Some(result) => {
                let (file, meaning) = (file_name(&result.path), result.verdict.meaning());
                let heading = format!("{file}: {meaning}, {}", figures::score(result));
                GradescopeTest::new(
                    name.trim_end(),
                    result.verdict,
                    &heading,
                    &disclosure::overview(result),
                )
            }
            None if column.weight == 0.0 => continue,
            None => GradescopeTest::new(
                name.trim_end(),
                Verdict::Skipped,
                "No program was found for it.",
                &[],
            ),
        };
        let score = book.contribution(&row, index).map(figures::rounded);
        tests.push(GradescopeTest { score, max_score: Some(column.weight), ..suite });
        tests.extend(result.iter().flat_map(|result| case_tests(book, result)));
    }
    let results = GradescopeResults {
        score: book.total(&row).map(figures::rounded),
        output: summary(book, &row),
        output_format: "text",
        test_output_format: "text",
        test_name_format: "text",
        stdout_visibility: "hidden",
        tests,
    };
    json::write(out, &results)
}

fn case_tests(book: &Gradebook, result: &SubmissionResult) -> Vec<GradescopeTest> {
    let cases = result.cases.iter().filter(|_| result.verdict != Verdict::CompileError);
    let tests = cases.map(|case| {
        let parts = disclosure::case_parts(book.report, &result.suite, case);
        let name = format!("{} {}", result.suite, case.name);
        GradescopeTest::new(&name, case.verdict, case.verdict.meaning(), &parts)
    });
    tests.collect()
}

fn summary(book: &Gradebook, row: &Row) -> String {
    let mut lines = Vec::from_iter(figures::partiality(book.report));
    lines.extend(row.counted.values().filter_map(|result| result.attempt.choice.clone()));
    lines.extend(caveat(book));
    let skipped = row.skipped.iter().take(MAX_SKIPPED);
    lines.extend(
        skipped.map(|file| format!("Not graded: {} ({})", file_name(&file.path), file.reason)),
    );
    lines.push(markdown::capitalised(&figures::sandbox(book.report.sandbox)));
    lines.iter().map(printable_line).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::model::Report;
    use crate::report::fixtures::{graded, report, written, wrong};

    fn results(report: &Report) -> Value {
        serde_json::from_str(&written(|out| write(out, &Gradebook::new(report), false))).unwrap()
    }

    #[test]
    fn suites_carry_the_weighted_score_and_cases_their_status() {
        let mut run = report(vec![
            wrong("kim", "a", "5"),
            graded("kim", "b", Verdict::Accepted, Some(100.0)),
        ]);
        run.assignment.weights = [("a".into(), 10.0), ("b".into(), 5.0)].into();
        let results = results(&run);
        let tests = results["tests"].as_array().unwrap().iter();
        let tests: Value = tests.map(|t| json!([t["name"], t["score"], t["status"]])).collect();
        let expected = json!([
            ["a", 4.0, "failed"],
            ["a secret/1", null, "failed"],
            ["b", 5.0, "passed"],
            ["b secret/1", null, "passed"],
        ]);
        assert_eq!((&results["score"], tests), (&json!(9.0), expected));
    }

    #[test]
    fn a_judge_error_has_no_score() {
        let results = results(&report(vec![graded("kim", "a", Verdict::JudgeError, None)]));
        assert_eq!((results.get("score"), results["tests"][0].get("score")), (None, None));
    }
}

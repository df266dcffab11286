//! Small reports for the tests of the gradebook and of each format.

use std::sync::Arc;

use serde_json::json;

use super::Gradebook;
use crate::model::*;
use crate::text::printable;

pub fn report(results: Vec<SubmissionResult>) -> Report {
    let empty = json!({"format": 1, "complete": true, "sandbox": "landlock", "results": []});
    Report { results, ..serde_json::from_value(empty).unwrap() }
}

/// The gradebook of a report without a roster.
pub fn gradebook(report: &Report) -> Gradebook<'_> {
    Gradebook::new(report, None, None)
}

pub fn student(name: &str) -> Student {
    Student { name: name.into(), id: None, site: Site::Folder, teammates: Vec::new() }
}

/// A result with one case, `secret/1`, of the same verdict.
pub fn graded(name: &str, suite: &str, verdict: Verdict, score: Option<f64>) -> SubmissionResult {
    let case = json!({
        "name": "secret/1", "verdict": verdict, "cpu_ms": 1.5, "wall_ms": 2.5, "memory_kib": 2048,
    });
    let result = json!({
        "path": format!("class/{name}/{suite}.c"), "author": name, "student": student(name),
        "suite": suite, "language": "c", "verdict": verdict, "score": score, "max_score": 100,
        "cached": false, "cases": [case],
    });
    serde_json::from_value(result).unwrap()
}

/// A wrong answer that printed `output` for the input `3`, whose answer is `6`.
pub fn wrong(name: &str, suite: &str, output: &str) -> SubmissionResult {
    let mut result = graded(name, suite, Verdict::WrongAnswer, Some(40.0));
    result.cases[0].detail = Some(Arc::new(Detail {
        message: "line 1 differs".into(),
        input: Some(excerpt("3\n")),
        diff: Some(diff("6\n", output)),
        ..Detail::default()
    }));
    result
}

pub fn skipped(name: &str, file: &str, kind: SkipKind) -> Skipped {
    let (path, reason) = (format!("class/{name}/{file}"), format!("{kind:?}").to_lowercase());
    Skipped::new(path, kind, reason, Some(student(name)))
}

pub fn excerpt(text: &str) -> Excerpt {
    Excerpt { text: printable(text), ..Excerpt::default() }
}

pub fn diff(expected: &str, actual: &str) -> Diff {
    Diff { expected: excerpt(expected), actual: excerpt(actual), ..Diff::default() }
}

/// What a format's `write` produces.
pub fn written(write: impl FnOnce(&mut dyn std::io::Write) -> std::io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

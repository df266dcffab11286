//! Turns a job's case results into each of its submissions' entries in the report.

use std::sync::Arc;

use super::Coverage;
use super::exam::Exam;
use crate::judge::{Staged, hints, limits_for};
use crate::model::{CaseResult, Error, Origin, Submission, SubmissionResult, Verdict};
use crate::score::{self, Total};
use crate::text;

/// Failed cases, beside samples, that keep their details. This bounds the size of a report.
const DETAILED_FAILURES: usize = 5;

pub struct Conclusion {
    total: Total,
    cases: Vec<CaseResult>,
    message: Option<String>,
    cached: bool,
}

impl Conclusion {
    fn without_cases(
        exam: &Exam,
        verdict: Verdict,
        score: Option<f64>,
        message: Option<String>,
    ) -> Self {
        let skipped =
            exam.suite.cases.iter().map(|case| {
                CaseResult::unmeasured(case.name.clone(), case.sample, Verdict::Skipped)
            });
        Self {
            total: Total { verdict, score, groups: Vec::new() },
            cases: skipped.collect(),
            message,
            cached: false,
        }
    }

    pub fn unbuilt(exam: &Exam, message: String, cached: bool) -> Self {
        Self {
            cached,
            ..Self::without_cases(exam, Verdict::CompileError, Some(0.0), Some(message))
        }
    }

    pub fn unjudged(exam: &Exam, error: &Error) -> Self {
        match error.is_interruption() {
            true => Self::without_cases(exam, Verdict::Skipped, None, None),
            false => Self::without_cases(
                exam,
                Verdict::JudgeError,
                None,
                Some(text::printable(error.to_string())),
            ),
        }
    }

    pub fn of(
        exam: &Exam,
        results: Vec<Option<CaseResult>>,
        is_complete: bool,
        cached: bool,
        coverage: Coverage,
    ) -> Self {
        let mut room = DETAILED_FAILURES;
        let mut cases = Vec::with_capacity(results.len());
        for (result, case) in results.into_iter().zip(&exam.suite.cases) {
            let mut result = result.unwrap_or_else(|| {
                CaseResult::unmeasured(case.name.clone(), case.sample, Verdict::Skipped)
            });
            let is_telling =
                result.verdict.is_failure() || (result.award.is_some() && result.detail.is_some());
            let has_room = room > 0 || case.sample || result.verdict == Verdict::JudgeError;
            if coverage != Coverage::Everything && !(is_telling && has_room) {
                result.detail = None;
            }
            room = room.saturating_sub(usize::from(result.verdict.is_failure() && !case.sample));
            if let (Some(detail), Some(hint)) = (&mut result.detail, &case.hint) {
                Arc::make_mut(detail).hint = Some(text::printable(hint));
            }
            cases.push(result);
        }
        let total = match is_complete {
            true => score::total(&exam.suite, &cases),
            false => Total { verdict: Verdict::Skipped, score: None, groups: Vec::new() },
        };
        Self { total, cases, message: None, cached: cached && is_complete }
    }

    pub fn present(
        &self,
        submission: &Submission,
        exam: &Exam,
        staged: Option<&Staged>,
    ) -> SubmissionResult {
        let renamed = |message: &str| {
            staged.map_or(message.into(), |staged| staged.with_given_names(message))
        };
        let mut cases = self.cases.clone();
        for detail in cases
            .iter_mut()
            .filter_map(|case| case.detail.as_mut())
            .filter(|detail| detail.stderr.is_some())
        {
            Arc::make_mut(detail)
                .stderr
                .iter_mut()
                .for_each(|stderr| stderr.text = renamed(&stderr.text));
        }
        let limits = limits_for(&exam.suite, &submission.program.language);
        // The suite's own added files are no part of what the author wrote, and may be secret.
        let mut sources = staged.map(Staged::sources).unwrap_or_default();
        sources.retain(|source| {
            !exam.suite.included.values().flatten().any(|file| file.name == source.name)
        });
        SubmissionResult {
            path: submission.path.clone(),
            author: submission.student.as_ref().map(|student| student.name.clone()),
            suite: exam.suite.id.clone(),
            language: submission.program.language.clone(),
            verdict: self.total.verdict,
            score: self.total.score,
            max_score: score::maximum(&exam.suite),
            cached: self.cached,
            cases,
            groups: self.total.groups.clone(),
            student: submission.student.clone(),
            attempt: submission.attempt.clone(),
            expected: submission.expected,
            samples_only: exam.suite.origin == Origin::Samples,
            time_limit_ms: limits.time.as_millis() as u64,
            memory_limit_kib: limits.memory.0 >> 10,
            message: self.message.as_deref().map(renamed),
            hints: staged.map(|staged| hints(staged, self.total.verdict)).unwrap_or_default(),
            notes: submission.notes.clone(),
            sources,
            counterexample: None,
        }
    }
}

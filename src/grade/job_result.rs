//! Turns a job's case results into each of its submissions' entries in the report.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::case_queue::{CaseResults, Coverage};
use super::prepared_suite::PreparedSuite;
use crate::build::{Staged, without_supplied_lines};
use crate::language::{Language, hints, toolchain_mismatch};
use crate::model::{
    Case, CaseResult, Detail, Error, PartScore, Submission, SubmissionResult, Suite, Verdict,
    Visibility,
};
use crate::score::{self, Total};
use crate::text;

/// Failed cases, beside samples, that keep their details. This bounds the size of a report.
const DETAILED_FAILURES: usize = 5;
/// The same in coursework, where each case is about something else.
const DETAILED_COURSEWORK_FAILURES: usize = 50;

pub struct JobResult {
    total: Total,
    cases: Vec<CaseResult>,
    cached: bool,
    has_some_cases: bool,
    /// The program's fallback ran, because the whole of it did not build.
    pub uses_fallback: bool,
    pub warnings: Option<String>,
}

fn not_run(case: &Case) -> CaseResult {
    let result = CaseResult::unmeasured(case.name.clone(), case.sample, Verdict::Skipped);
    let title = case.title.as_ref().map(text::printable_line);
    CaseResult { title, visibility: case.visibility, ..result }
}

/// Splits `score` by visibility. No part depends on a case that is shown later than it is.
fn part_scores(
    prepared: &PreparedSuite,
    cases: &[CaseResult],
    score: Option<f64>,
) -> Vec<PartScore> {
    let suite = &prepared.suite;
    let mut times: BTreeSet<_> = suite.cases.iter().map(|case| case.visibility).collect();
    times.insert(Visibility::Visible);
    if times.len() == 1 {
        return Vec::new();
    }
    let with_verdict = |verdict| CaseResult::unmeasured(String::new(), false, verdict);
    let flawless = vec![with_verdict(Verdict::Accepted); suite.cases.len()];
    // What is certain by then: the score if every later case were wrong.
    let score_by = |time: Visibility, results: &[CaseResult]| {
        let mut known = results.to_vec();
        for (result, case) in known.iter_mut().zip(&suite.cases) {
            if case.visibility > time {
                *result = with_verdict(Verdict::WrongAnswer);
            }
        }
        prepared.total(&known).score.unwrap_or(0.0)
    };
    let (mut parts, mut earned_before, mut most_before) = (Vec::new(), 0.0, 0.0);
    for &visibility in &times {
        let (earned, most) = if times.last() == Some(&visibility) {
            (score.unwrap_or(0.0), score::maximum(suite))
        } else {
            (score_by(visibility, cases), score_by(visibility, &flawless))
        };
        let score = score.map(|_| earned - earned_before);
        parts.push(PartScore { visibility, score, max_score: (most - most_before).max(0.0) });
        (earned_before, most_before) = (earned, most);
    }
    parts
}

impl JobResult {
    fn without_cases(suite: &Suite, verdict: Verdict, message: Option<String>) -> Self {
        let total = Total::unscored(verdict, message);
        let cases = suite.cases.iter().map(not_run).collect();
        Self {
            total,
            cases,
            cached: false,
            has_some_cases: false,
            uses_fallback: false,
            warnings: None,
        }
    }

    pub fn unbuilt(suite: &Suite, message: String, cached: bool) -> Self {
        let mut result = Self::without_cases(suite, Verdict::CompileError, Some(message));
        (result.total.score, result.cached) = (Some(0.0), cached);
        result
    }

    pub fn unjudged(suite: &Suite, error: &Error) -> Self {
        if error.is_interruption() {
            return Self::without_cases(suite, Verdict::Skipped, None);
        }
        Self::without_cases(suite, Verdict::JudgeError, Some(error.to_string()))
    }

    pub fn of(
        prepared: &PreparedSuite,
        found: CaseResults,
        cached: bool,
        coverage: Coverage,
    ) -> Self {
        let suite = &prepared.suite;
        let CaseResults { results, is_complete, has_some_cases } = found;
        let most_detailed = if suite.submission.is_some() {
            DETAILED_COURSEWORK_FAILURES
        } else {
            DETAILED_FAILURES
        };
        // Counted apart, or a missing detail would tell of a withheld failure.
        let mut rooms = BTreeMap::new();
        let mut cases = Vec::with_capacity(results.len());
        for (result, case) in results.into_iter().zip(&suite.cases) {
            let mut result = result.unwrap_or_else(|| not_run(case));
            let is_telling =
                result.verdict.is_failure() || (result.award.is_some() && result.detail.is_some());
            let room = rooms.entry(case.visibility).or_insert(most_detailed);
            let has_room = *room > 0 || case.sample || result.verdict == Verdict::JudgeError;
            if coverage != Coverage::Everything && !(is_telling && has_room) {
                result.detail = None;
            }
            if result.verdict.is_failure() && !case.sample {
                *room = room.saturating_sub(1);
            }
            if let (Some(detail), Some(hint)) = (&mut result.detail, &case.hint) {
                let (own, hint) = (&mut Arc::make_mut(detail).hint, text::printable(hint));
                // A result from an earlier report has it already.
                if !own.as_ref().is_some_and(|own| own.starts_with(&hint)) {
                    *own = Some(own.iter().fold(hint, |hint, own| format!("{hint}\n{own}")));
                }
            }
            result.visibility = case.visibility;
            result.title = case.title.as_ref().map(text::printable_line);
            if result.verdict.is_failure() && result.verdict != Verdict::JudgeError {
                result.hint = case.public_hint.as_ref().map(text::printable);
            }
            cases.push(result);
        }
        let total = if is_complete {
            prepared.total(&cases)
        } else {
            let ran = cases
                .iter()
                .map(|case| case.verdict)
                .filter(|&v| has_some_cases && v != Verdict::Skipped);
            let verdict =
                ran.min_by_key(|verdict| !verdict.is_failure()).unwrap_or(Verdict::Skipped);
            Total::unscored(verdict, None)
        };
        Self {
            total,
            cases,
            cached: cached && is_complete,
            has_some_cases,
            uses_fallback: false,
            warnings: None,
        }
    }

    fn mismatch(&self, staged: &Staged) -> Option<String> {
        let verdict = Some(self.total.verdict).filter(|verdict| verdict.is_failure())?;
        let details = self.cases.iter().filter_map(|case| case.detail.as_deref());
        let errors = details.flat_map(Detail::error_texts);
        let did_compile = verdict != Verdict::CompileError;
        toolchain_mismatch(staged.language(), staged.main_source(), did_compile, errors)
    }

    /// The entry of one submission, which is `staged` if it got that far.
    pub fn entry_for(
        &self,
        submission: &Submission,
        prepared: &PreparedSuite,
        mut staged: Option<&Staged>,
    ) -> SubmissionResult {
        let (suite, verdict) = (&prepared.suite, self.total.verdict);
        let mut notes = submission.notes.clone();
        let (mut left_out, mut linked_unused) = (Vec::new(), Vec::new());
        if self.uses_fallback
            && let Some(whole) = staged
        {
            left_out = whole.beyond_fallback();
            let names = text::listed(&left_out);
            notes.push(format!("built without {names}, since it does not build with every source"));
            staged = whole.fallback.as_deref();
        } else if self.cases.iter().any(|case| case.verdict.is_failure())
            && let Some(whole) = staged
        {
            let language = whole.language();
            linked_unused = whole.beyond_fallback();
            // Such a file can run code at start-up, or stand in for a function of the library.
            linked_unused.retain(|name| {
                language.conventions.linking().joins_every_file() && language.is_source(name)
            });
        }
        if !linked_unused.is_empty() {
            notes.push(format!(
                "built with {}, which it is not seen to use",
                text::listed(&linked_unused)
            ));
        }
        let limits = prepared.limits(&submission.program.language);
        // Where a suite has files, naming one is no mistake.
        let has_files = || {
            suite.cases.iter().any(|case| !case.files.is_empty() || case.leniency.is_some())
                || suite.submission.is_some()
        };
        let compiler = self.total.cause.as_deref().filter(|_| verdict == Verdict::CompileError);
        let advised =
            staged.filter(|_| verdict.is_failure() && (compiler.is_some() || !has_files()));
        let hints = advised.map(|staged| {
            // No advice may blame a dialect when later ones were tried too.
            let compile = staged.commands().pop().unwrap_or_default();
            let language = Language { compile, ..staged.language().clone() };
            hints(&language, &staged.whole_source(), verdict, compiler)
        });
        let mut hints = hints.unwrap_or_default();
        let is_project = suite.submission.as_ref().is_some_and(|rules| rules.has_own_build());
        let unused = staged
            .filter(|_| is_project && verdict.is_failure())
            .map(|staged| staged.left_out_of(&submission.program));
        if let Some(names) = unused.filter(|names| !names.is_empty()) {
            let reason = "tests, their settings and other languages are not taken";
            hints.push(format!("Graded without {}: {reason}.", text::listed(&names)));
        }
        SubmissionResult {
            verdict,
            score: self.total.score,
            cached: self.cached,
            cases: self.cases.clone(),
            groups: self.total.groups.clone(),
            parts: part_scores(prepared, &self.cases, self.total.score),
            some_cases: self.has_some_cases,
            time_limit_ms: limits.time.as_millis() as u64,
            memory_limit_kib: limits.memory.0 >> 10,
            message: self.total.cause.as_ref().map(text::printable),
            student_message: staged
                .zip(compiler)
                .and_then(|(staged, said)| without_supplied_lines(staged, said)),
            warnings: self.warnings.clone(),
            hints,
            notes,
            left_out,
            linked_unused,
            mismatch: staged.and_then(|staged| self.mismatch(staged)),
            sources: staged.map(Staged::sources).unwrap_or_default(),
            structure_digest: staged
                .filter(|_| submission.student.is_some())
                .and_then(Staged::structure_digest),
            ..ungraded(submission)
        }
    }
}

/// The entry of a submission that has not been run.
pub fn ungraded(submission: &Submission) -> SubmissionResult {
    let suite = &submission.suite;
    SubmissionResult {
        path: submission.path.clone(),
        author: submission.student.as_ref().map(|student| student.name.clone()),
        suite: suite.id.clone(),
        language: submission.program.language.clone(),
        verdict: Verdict::Skipped,
        score: None,
        max_score: score::maximum(suite),
        cached: false,
        cases: Vec::new(),
        groups: Vec::new(),
        parts: Vec::new(),
        student: submission.student.clone(),
        attempt: submission.attempt.clone(),
        expected: submission.expected,
        samples_only: suite.samples_only,
        some_cases: false,
        time_limit_ms: 0,
        memory_limit_kib: 0,
        message: None,
        student_message: None,
        warnings: None,
        hints: Vec::new(),
        notes: Vec::new(),
        left_out: Vec::new(),
        linked_unused: Vec::new(),
        mismatch: None,
        sources: Vec::new(),
        structure_digest: None,
        counterexample: None,
    }
}

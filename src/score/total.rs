//! A program's verdict and score on a whole suite.

use std::ops::RangeInclusive;

use super::needed::{is_needed, path_to};
use super::tree::{CustomGrader, TreeScorer, rounded};
use crate::model::{
    Acceptance, CaseResult, CheckerPoints, Group, GroupMember, GroupScore, Suite, Verdict,
};

/// What a suite is worth unless it says otherwise.
pub const FULL_SCORE: f64 = 100.0;
/// What a suite may say that a case or a group is worth.
pub const POINTS_RANGE: RangeInclusive<f64> = 0.0..=1e9;

#[derive(Clone, Debug, PartialEq)]
pub struct Total {
    pub verdict: Verdict,
    /// None for a judge error, or when cases were left out without a failure to explain it.
    pub score: Option<f64>,
    pub groups: Vec<GroupScore>,
    /// The cause of a verdict that no case has.
    pub cause: Option<String>,
}

impl Total {
    pub fn unscored(verdict: Verdict, cause: Option<String>) -> Self {
        Self { verdict, score: None, groups: Vec::new(), cause }
    }
}

pub fn maximum(suite: &Suite) -> f64 {
    rounded(suite.scoring.points)
}

/// `results` has an entry for each case. A judge error anywhere wins over the first failure,
/// because the score is then unknown.
pub fn total(suite: &Suite, results: &[CaseResult], grader: CustomGrader) -> Total {
    let verdicts = || results.iter().map(|result| result.verdict);
    let unfinished = results.len() < suite.cases.len() || verdicts().any(|v| v == Verdict::Skipped);
    let failure = verdicts().find(|verdict| verdict.is_failure());
    if verdicts().any(|verdict| verdict == Verdict::JudgeError) {
        return Total::unscored(Verdict::JudgeError, None);
    } else if failure.is_none() && unfinished {
        return Total::unscored(Verdict::Skipped, None);
    }
    let mut scorer = TreeScorer { root: &suite.scoring, grader, listed: Vec::new() };
    let whole = match scorer.score(&suite.scoring, results) {
        Ok(whole) => whole,
        Err(error) if error.is_interruption() => return Total::unscored(Verdict::Skipped, None),
        Err(error) => return Total::unscored(Verdict::JudgeError, Some(error.to_string())),
    };
    let score = rounded(whole.score);
    let verdict = match failure {
        Some(_)
            if whole.verdict == Verdict::Accepted
                && stands_despite_failures(suite, results, score) =>
        {
            Verdict::Accepted
        }
        failure => failure.unwrap_or(whole.verdict),
    };
    let cause = (failure.is_none() && verdict.is_failure())
        .then(|| "every case passed, but the suite's custom grader rejects the results".into());
    Total { verdict, score: Some(score), groups: scorer.listed, cause }
}

/// Whether a program that the scoring rules accept is called accepted, although it fails cases.
/// One that only has some subtasks is not.
fn stands_despite_failures(suite: &Suite, results: &[CaseResult], score: f64) -> bool {
    let known: Vec<_> = results.iter().cloned().map(Some).collect();
    let is_full = score > 0.0 && score == maximum(suite);
    results.iter().enumerate().all(|(case, result)| match result.verdict {
        Verdict::Accepted => true,
        Verdict::Skipped => !is_needed(suite, case, &known),
        _ => is_full || is_ignored(suite, case),
    })
}

/// Whether the case is worth nothing, in a group that is accepted whatever happens in it.
fn is_ignored(suite: &Suite, case: usize) -> bool {
    path_to(&suite.scoring, case).last().is_some_and(|(Group { acceptance, worth, .. }, _)| {
        *acceptance == Acceptance::Always
            && worth.accepted == 0.0
            && worth.checker_points == CheckerPoints::Ignored
    })
}

/// The results of a program that was run on every case, as if it had been spared the pointless ones.
pub fn without_pointless(suite: &Suite, results: &[CaseResult]) -> Vec<CaseResult> {
    let mut known = Vec::with_capacity(results.len());
    for (index, result) in results.iter().enumerate() {
        let skipped =
            || CaseResult::unmeasured(result.name.clone(), result.sample, Verdict::Skipped);
        known.push(Some(if is_needed(suite, index, &known) { result.clone() } else { skipped() }));
    }
    known.into_iter().flatten().collect()
}

/// The names that `Total::groups` will have.
pub fn group_names(suite: &Suite) -> Vec<&str> {
    let (mut names, mut pending) = (Vec::new(), vec![&suite.scoring]);
    while let Some(group) = pending.pop() {
        names.extend(Some(group.name.as_str()).filter(|name| !name.is_empty()));
        pending.extend(group.members.iter().rev().filter_map(|member| match member {
            GroupMember::Case(_) => None,
            GroupMember::Group(inner) => Some(inner),
        }));
    }
    names
}

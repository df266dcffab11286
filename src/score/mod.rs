//! Turns case results into a verdict and a score, and knows which cases need not run.

#[cfg(test)]
mod tests;

use std::ops::Range;

use crate::model::{
    Acceptance, Aggregation, Award, CaseResult, CaseWorth, CheckerPoints, Group, GroupMember,
    GroupScore, Suite, Verdict,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Total {
    pub verdict: Verdict,
    /// None for a judge error, or when cases were left out without a failure to explain it.
    pub score: Option<f64>,
    pub groups: Vec<GroupScore>,
}

pub fn maximum(suite: &Suite) -> f64 {
    rounded(suite.scoring.points)
}

/// `results` has an entry for each case. A judge error anywhere wins over the first failure,
/// because the score is then unknown.
pub fn total(suite: &Suite, results: &[CaseResult]) -> Total {
    let verdicts = || results.iter().map(|result| result.verdict);
    let unfinished = results.len() < suite.cases.len() || verdicts().any(|v| v == Verdict::Skipped);
    let unscored = |verdict| Total { verdict, score: None, groups: Vec::new() };
    let verdict = match verdicts().find(|verdict| verdict.is_failure()) {
        _ if verdicts().any(|v| v == Verdict::JudgeError) => return unscored(Verdict::JudgeError),
        Some(failure) => failure,
        None if unfinished => return unscored(Verdict::Skipped),
        None => Verdict::Accepted,
    };
    let mut groups = Vec::new();
    let score = score_group(&suite.scoring, results, &mut groups).score;
    Total { verdict, score: Some(rounded(score)), groups }
}

/// The total for a program that was run on every case, as if it had been spared the pointless ones.
pub fn total_of_all(suite: &Suite, results: &[CaseResult]) -> Total {
    total(suite, &without_pointless(suite, results))
}

fn without_pointless(suite: &Suite, results: &[CaseResult]) -> Vec<CaseResult> {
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

/// False once an earlier known result makes the case pointless. Later results never matter.
pub fn is_needed(suite: &Suite, index: usize, results: &[Option<CaseResult>]) -> bool {
    let results = &results[..index.min(results.len())];
    let any_failed =
        |cases: &Range<usize>| cases.clone().any(|case| is_known_failure(case, results));
    let is_lost = |group: &Group, earlier: &[GroupMember]| {
        let has_failed = || {
            group.shared.iter().any(|&case| is_known_failure(case, results))
                || earlier.iter().any(|member| is_rejected(member, results))
        };
        group.requires.iter().any(any_failed) || (group.stops && has_failed())
    };
    let wants_it = |member: &GroupMember| match member {
        GroupMember::Group(group) => {
            group.shared.binary_search(&index).is_ok() && !is_lost(group, &[])
        }
        GroupMember::Case(_) => false,
    };
    !path_to(&suite.scoring, index).any(|(group, earlier)| is_lost(group, earlier))
        || suite.scoring.members.iter().any(wants_it)
}

/// Why the checker's `award` for an accepted case cannot be right, which makes it a judge error.
pub fn award_fault(suite: &Suite, index: usize, award: Option<Award>) -> Option<String> {
    let worth = path_to(&suite.scoring, index).last()?.0.worth;
    let (points, most) = match (worth.checker_points, award) {
        (CheckerPoints::Unbounded, None | Some(Award::Share(_))) => {
            return Some("the checker wrote no score.txt, which this case needs".into());
        }
        (CheckerPoints::Bounded, Some(Award::Points(points))) => (points, worth.accepted),
        (CheckerPoints::OutOf(most), Some(Award::Points(points))) => (points, most),
        _ => return None,
    };
    if most > 0.0 && rounded(points) > rounded(most) {
        let most = rounded(most);
        return Some(format!("the checker gave {points} points, but the case has {most} to give"));
    }
    None
}

/// The groups that hold a case, from the root down, each with its members that precede the case.
fn path_to(root: &Group, index: usize) -> impl Iterator<Item = (&Group, &[GroupMember])> {
    let mut next = Some(root);
    std::iter::from_fn(move || {
        let group = next.take()?;
        let position = group.members.partition_point(|member| match member {
            GroupMember::Case(case) => *case < index,
            GroupMember::Group(inner) => inner.cases.end <= index,
        });
        if let Some(GroupMember::Group(inner)) = group.members.get(position) {
            next = Some(inner);
        }
        Some((group, &group.members[..position]))
    })
}

fn is_known_failure(case: usize, results: &[Option<CaseResult>]) -> bool {
    matches!(results.get(case), Some(Some(result)) if result.verdict != Verdict::Accepted)
}

/// Whether the member is rejected, whatever its unknown results turn out to be.
fn is_rejected(member: &GroupMember, results: &[Option<CaseResult>]) -> bool {
    let group = match member {
        GroupMember::Case(case) => return is_known_failure(*case, results),
        GroupMember::Group(group) => group,
    };
    let mut rejections = group.members.iter().map(|member| is_rejected(member, results));
    match group.acceptance {
        Acceptance::Always => false,
        Acceptance::All | Acceptance::AllOrZero => rejections.any(|rejected| rejected),
        Acceptance::Any => {
            rejections.next() == Some(true) && (group.stops || rejections.all(|r| r))
        }
    }
}

#[derive(Clone, Copy)]
struct Scored {
    score: f64,
    accepted: bool,
    /// Accepted, with nothing taken off by a checker.
    flawless: bool,
}

fn score_case(result: Option<&CaseResult>, worth: CaseWorth) -> Scored {
    let verdict = result.map_or(Verdict::Skipped, |result| result.verdict);
    let accepted = verdict == Verdict::Accepted;
    let score = match (result.and_then(|result| result.award), worth.checker_points) {
        _ if verdict == Verdict::Skipped => 0.0,
        (None, _) | (_, CheckerPoints::Ignored) if accepted => worth.accepted,
        (None, _) | (_, CheckerPoints::Ignored) => worth.rejected,
        (Some(Award::Share(share)), _) => worth.accepted * share.clamp(0.0, 1.0),
        (Some(Award::Points(points)), CheckerPoints::Free | CheckerPoints::Unbounded) => points,
        (Some(Award::Points(points)), CheckerPoints::Bounded) => points.min(worth.accepted),
        (Some(Award::Points(points)), CheckerPoints::OutOf(most)) => {
            worth.accepted * (points / most).clamp(0.0, 1.0)
        }
    };
    Scored { score, accepted, flawless: accepted && rounded(score) >= rounded(worth.accepted) }
}

fn score_group(group: &Group, results: &[CaseResult], listed: &mut Vec<GroupScore>) -> Scored {
    let position = listed.len();
    // Its cases may have run all the same, for a group that shares them.
    let mut required = group.requires.iter().flat_map(|cases| results.get(cases.clone())).flatten();
    let results = if required.any(|result| result.verdict.is_failure()) { &[] } else { results };
    let shared = group.shared.iter().map(|&case| score_case(results.get(case), group.worth));
    let score_member = |member: &GroupMember| match member {
        GroupMember::Case(case) => score_case(results.get(*case), group.worth),
        GroupMember::Group(inner) => score_group(inner, results, listed),
    };
    let mut members: Vec<Scored> = shared.chain(group.members.iter().map(score_member)).collect();
    if let Some(rejected) = members.iter().position(|m| !m.accepted).filter(|_| group.stops) {
        members.truncate(rejected + 1);
    }
    let accepted = match group.acceptance {
        Acceptance::All | Acceptance::AllOrZero => members.iter().all(|member| member.accepted),
        Acceptance::Any => members.is_empty() || members.iter().any(|member| member.accepted),
        Acceptance::Always => true,
    };
    let flawless = members.iter().all(|member| member.flawless);
    let score = match group.aggregation {
        _ if !accepted && group.acceptance == Acceptance::AllOrZero => 0.0,
        Aggregation::AllOrNothing if flawless => group.points,
        Aggregation::AllOrNothing => 0.0,
        aggregation => combine(aggregation, members.iter().map(|member| member.score)),
    };
    if !group.name.is_empty() {
        let (name, max_score) = (group.name.clone(), rounded(group.points));
        listed.insert(position, GroupScore { name, score: rounded(score), max_score });
    }
    Scored { score, accepted, flawless }
}

/// Members' scores joined into one. No members make 0.
pub fn combine(aggregation: Aggregation, scores: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = scores.len() as f64;
    let combined = scores.reduce(match aggregation {
        Aggregation::Sum | Aggregation::Average => |a, b| a + b,
        Aggregation::Min | Aggregation::AllOrNothing => f64::min,
        Aggregation::Max => f64::max,
    });
    combined.map_or(0.0, |sum| if aggregation == Aggregation::Average { sum / count } else { sum })
}

/// Three thirds of 100 must make 100.
fn rounded(score: f64) -> f64 {
    (score * 1e6).round() / 1e6
}

//! Which cases can still change a score.

use std::ops::Range;

use crate::model::{Acceptance, CaseResult, Group, GroupMember, Suite, Verdict};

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

/// The groups that hold a case, from the root down, each with its members that precede the case.
pub(super) fn path_to(
    root: &Group,
    index: usize,
) -> impl Iterator<Item = (&Group, &[GroupMember])> {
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
        // Only running it would tell.
        _ if group.grader_args.is_some() => false,
        Acceptance::Always => false,
        Acceptance::All | Acceptance::AllOrZero => rejections.any(|rejected| rejected),
        Acceptance::Any => {
            rejections.next() == Some(true) && (group.stops || rejections.all(|r| r))
        }
    }
}

//! The legacy format's scoring, in which a grader joins the results of each folder.

use super::cases::{DataFolder, DataItem};
use crate::model::{Acceptance, Aggregation, CaseWorth, CheckerPoints, Group, GroupMember, Result};
use crate::score::{self, FULL_SCORE};
use crate::suite::formats::yaml::Node;

pub const KEYS: [&str; 6] =
    ["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"];

/// Whether the output validator writes scores.
#[derive(Clone, Copy, PartialEq)]
pub enum ValidatorScores {
    Never,
    /// The drafts have no word for it.
    Perhaps,
    Always,
}

#[derive(Clone, Copy)]
enum GraderFlag {
    Score(Aggregation),
    WorstError,
    FirstError,
    AlwaysAccept,
    AcceptAny,
    IgnoreSample,
}

const GRADER_FLAGS: [(&str, GraderFlag); 10] = [
    ("sum", GraderFlag::Score(Aggregation::Sum)),
    ("avg", GraderFlag::Score(Aggregation::Average)),
    ("min", GraderFlag::Score(Aggregation::Min)),
    ("max", GraderFlag::Score(Aggregation::Max)),
    ("worst_error", GraderFlag::WorstError),
    ("no_errors", GraderFlag::WorstError),
    ("first_error", GraderFlag::FirstError),
    ("always_accept", GraderFlag::AlwaysAccept),
    ("accept_if_any_accepted", GraderFlag::AcceptAny),
    ("ignore_sample", GraderFlag::IgnoreSample),
];

/// The first place in or below `folder` where `key` has one of `words`.
fn find_word<'f>(folder: &'f DataFolder, key: &str, words: &[&str]) -> Option<&'f Node> {
    let own = folder.settings.as_ref().and_then(|map| map.get(key));
    own.filter(|node| node.words().is_ok_and(|all| all.iter().any(|word| words.contains(&&**word))))
        .or_else(|| folder.folders().find_map(|inner| find_word(inner, key, words)))
}

/// Where the package asks for its own grader, if it does.
pub fn custom_grading(root: &DataFolder) -> Option<&Node> {
    find_word(root, "grading", &["custom"])
}

/// Whether a program can be accepted although it fails a case.
pub fn forgives(root: &DataFolder) -> bool {
    let flags = ["always_accept", "accept_if_any_accepted", "ignore_sample"];
    find_word(root, "grader_flags", &flags).is_some() && custom_grading(root).is_none()
}

/// For a problem without scores, in which only the graders' verdict counts.
pub fn pass_or_fail(root: &DataFolder) -> Result<Group> {
    fn unlist(group: &mut Group) {
        group.name.clear();
        for member in &mut group.members {
            if let GroupMember::Group(inner) = member {
                unlist(inner);
            }
        }
    }
    let mut graded = group_of(root, ValidatorScores::Never)?;
    unlist(&mut graded);
    let members = vec![GroupMember::Group(graded)];
    Ok(Group { members, ..root.flat(Aggregation::AllOrNothing, FULL_SCORE) })
}

pub fn group_of(folder: &DataFolder, scores: ValidatorScores) -> Result<Group> {
    let key = |name| folder.inherited.get(&[name]);
    let choice = |name, choices: [(&str, bool); 2]| match key(name) {
        Some(node) => node.choose(node.text()?, &choices),
        None => Ok(choices[0].1),
    };
    let accepted = key("accept_score").map_or(Ok(1.0), Node::number)?;
    let checker_points = match scores {
        ValidatorScores::Never => CheckerPoints::Ignored,
        ValidatorScores::Perhaps | ValidatorScores::Always => CheckerPoints::Free,
    };
    let mut group = Group {
        name: if folder.name.contains('/') { folder.name.clone() } else { String::new() },
        cases: folder.cases.clone(),
        stops: choice("on_reject", [("break", true), ("continue", false)])?,
        worth: CaseWorth {
            rejected: key("reject_score").map_or(Ok(0.0), Node::number)?,
            ..CaseWorth::of(accepted, checker_points)
        },
        takes_worst_error: true,
        ..Group::default()
    };
    let (flags, mut ignores_sample) = (key("grader_flags"), false);
    if choice("grading", [("default", false), ("custom", true)])? {
        group.grader_args = Some(flags.map_or(Ok(Vec::new()), Node::words)?);
    } else if let Some(flags) = flags {
        ignores_sample = apply_flags(flags, &mut group)?;
    }
    let top = key("range").map_or(Ok(f64::INFINITY), range_top)?;
    let is_open = scores == ValidatorScores::Always
        || (scores == ValidatorScores::Perhaps && top.is_finite());
    let mut best = Vec::new();
    for item in &folder.items {
        group.members.push(match item {
            DataItem::Case(index) => {
                best.push(if is_open { f64::INFINITY } else { accepted });
                GroupMember::Case(*index)
            }
            DataItem::Folder(inner) if ignores_sample && inner.name == "sample" => {
                let sample = inner.flat(Aggregation::Sum, 0.0);
                GroupMember::Group(Group { acceptance: Acceptance::Always, ..sample })
            }
            DataItem::Folder(inner) => {
                let inner = group_of(inner, scores)?;
                best.push(inner.points);
                GroupMember::Group(inner)
            }
        });
    }
    if folder.name.is_empty() {
        if ignores_sample {
            // The sample is worth 0 and always accepted, so these leave the secret part's result.
            group.aggregation = Aggregation::Sum;
        }
        if group.acceptance == Acceptance::All
            || (ignores_sample && group.acceptance == Acceptance::Any)
        {
            group.acceptance = Acceptance::AllOrZero;
        }
    }
    group.points = match group.grader_args {
        Some(_) => top,
        None => score::combine(group.aggregation, best.into_iter()).min(top),
    };
    Ok(group)
}

/// Returns whether the flags ask to ignore the sample.
fn apply_flags(flags: &Node, group: &mut Group) -> Result<bool> {
    let (mut always, mut any, mut ignores_sample) = (false, false, false);
    for word in flags.words()? {
        match flags.choose(&word, &GRADER_FLAGS)? {
            GraderFlag::Score(aggregation) => group.aggregation = aggregation,
            GraderFlag::WorstError => (always, group.takes_worst_error) = (false, true),
            GraderFlag::FirstError => (always, group.takes_worst_error) = (false, false),
            GraderFlag::AlwaysAccept => always = true,
            GraderFlag::AcceptAny => any = true,
            GraderFlag::IgnoreSample => ignores_sample = true,
        }
    }
    group.acceptance = match (always, any) {
        (true, _) => Acceptance::Always,
        (false, true) => Acceptance::Any,
        (false, false) => Acceptance::All,
    };
    Ok(ignores_sample)
}

fn range_top(range: &Node) -> Result<f64> {
    let ends: Vec<Option<f64>> = range.words()?.iter().map(|word| word.parse().ok()).collect();
    match ends[..] {
        [Some(bottom), Some(top)] if bottom <= top => Ok(top),
        _ => Err(range.error("`range` is two numbers, the lower one first")),
    }
}

//! Builds the scoring tree from a package's group settings.

use super::cases::DataFolder;
use super::legacy_scoring::{self, ValidatorScores};
use super::problem::{ProblemSpec, Version};
use crate::model::{
    Aggregation, CaseWorth, Checker, CheckerPoints, Group, GroupMember, Result, Suite,
};
use crate::score::{self, FULL_SCORE};
use crate::suite::formats::yaml::Node;

const CURRENT_KEYS: [&str; 4] = ["max_score", "score_aggregation", "require_pass", "scoring"];

pub fn read(root: &DataFolder, problem: &ProblemSpec, suite: &mut Suite) -> Result<()> {
    let (legacy_key, current_key) =
        (root.find_key(&legacy_scoring::KEYS), root.find_key(&CURRENT_KEYS));
    let is_legacy = match problem.version {
        Version::Legacy => true,
        Version::Draft => legacy_key.is_some() && current_key.is_none(),
        Version::Current => false,
    };
    let foreign = if is_legacy { current_key } else { legacy_key };
    suite.scoring = match (foreign, current_key) {
        (_, Some(key)) if !problem.scoring => {
            return Err(key.error("scores are set here, but the problem's `type` is not scoring"));
        }
        _ if !problem.scoring && is_legacy && legacy_scoring::forgives(root) => {
            legacy_scoring::pass_or_fail(root)?
        }
        _ if !problem.scoring => {
            let worth = CaseWorth {
                is_strict: problem.version == Version::Current,
                ..CaseWorth::default()
            };
            Group { stops: true, worth, ..root.flat(Aggregation::AllOrNothing, FULL_SCORE) }
        }
        (Some(key), _) => {
            let error = key.error("this key belongs to another version of the format");
            return Err(error.with_remedy("check `problem_format_version` in problem.yaml"));
        }
        _ if is_legacy => {
            let scores = match (problem.version, &suite.checker) {
                _ if problem.validator_scores => ValidatorScores::Always,
                (Version::Draft, Checker::Program(_)) => ValidatorScores::Perhaps,
                _ => ValidatorScores::Never,
            };
            legacy_scoring::group_of(root, scores)?
        }
        _ => current_root(root, problem.version)?,
    };
    if suite.scoring.points.is_infinite() {
        let id = &suite.id;
        suite.warnings.push(format!("scores in `{id}` have no bound, so its maximum shows as 0"));
    }
    clear_unbounded(&mut suite.scoring);
    Ok(())
}

fn clear_unbounded(group: &mut Group) {
    if group.points.is_infinite() {
        group.points = 0.0;
    }
    for member in &mut group.members {
        if let GroupMember::Group(inner) = member {
            clear_unbounded(inner);
        }
    }
}

fn current_root(root: &DataFolder, version: Version) -> Result<Group> {
    if let Some(node) = CURRENT_KEYS.iter().find_map(|key| root.settings.as_ref()?.get(key)) {
        return Err(node.error("scores are set in data/secret and its groups, not in data/"));
    }
    let mut group = Group { cases: root.cases.clone(), ..Group::default() };
    for folder in root.folders() {
        let inner = match folder.name.as_str() {
            "sample" => folder.flat(Aggregation::Sum, 0.0),
            _ => current_secret(folder, root, version)?,
        };
        group.points += inner.points;
        group.members.push(GroupMember::Group(inner));
    }
    Ok(group)
}

fn current_secret(secret: &DataFolder, root: &DataFolder, version: Version) -> Result<Group> {
    let points = max_score(secret)?.unwrap_or(FULL_SCORE);
    let mut group = current_group(secret, root, points, Aggregation::Sum, version)?;
    let Some(settings) = secret.folders().find_map(|folder| folder.settings.as_ref()) else {
        return Ok(group);
    };
    if secret.folders().filter(|folder| folder.settings.is_some()).count() < secret.items.len() {
        return Err(settings.error("data/secret mixes this group with cases that are in no group"));
    }
    let stated: Vec<Option<f64>> = secret.folders().map(max_score).collect::<Result<_>>()?;
    let unstated = stated.iter().filter(|points| points.is_none()).count();
    // The drafts share out what is left; later a bounded problem has to state every score.
    let share = match version {
        Version::Draft if points.is_finite() => {
            (points - stated.iter().flatten().sum::<f64>()).max(0.0) / unstated.max(1) as f64
        }
        _ => f64::INFINITY,
    };
    group.members.clear();
    let maxima = stated.iter().map(|points| points.unwrap_or(share));
    for (folder, most) in secret.folders().zip(maxima.clone()) {
        if let Some(node) = folder.folders().find_map(|inner| inner.find_key(&CURRENT_KEYS)) {
            return Err(node.error("groups inside groups are not supported in this version"));
        }
        let mut inner = current_group(folder, root, most, Aggregation::AllOrNothing, version)?;
        inner.name = folder.name.clone();
        group.members.push(GroupMember::Group(inner));
    }
    let best = score::combine(group.aggregation, maxima);
    if group.aggregation != Aggregation::AllOrNothing && best > points + 1e-6 {
        let cause = format!("the groups can score {best}, but data/secret has {points} to give");
        return Err(settings.error(cause).with_remedy("check each `max_score`"));
    }
    Ok(group)
}

/// The drafts kept the same settings under `scoring`, by other names.
fn scoring_key<'a>(folder: &'a DataFolder, name: &str, draft_name: &str) -> Option<&'a Node> {
    let settings = folder.settings.as_ref()?;
    settings.get(name).or_else(|| settings.get("scoring")?.get(draft_name))
}

fn max_score(folder: &DataFolder) -> Result<Option<f64>> {
    let Some(node) = scoring_key(folder, "max_score", "score") else { return Ok(None) };
    match node.text()? {
        "unbounded" => Ok(Some(f64::INFINITY)),
        _ if node.number()? < 0.0 => Err(node.error("a score cannot be negative")),
        _ => node.number().map(Some),
    }
}

fn current_group(
    folder: &DataFolder,
    root: &DataFolder,
    points: f64,
    usual: Aggregation,
    version: Version,
) -> Result<Group> {
    let choices = [
        ("pass-fail", Aggregation::AllOrNothing),
        ("sum", Aggregation::Sum),
        ("min", Aggregation::Min),
    ];
    let stated = scoring_key(folder, "score_aggregation", "aggregation");
    let aggregation = stated.map_or(Ok(usual), |node| node.choose(node.text()?, &choices))?;
    let (accepted, checker_points) = match (aggregation, &folder.settings) {
        (Aggregation::AllOrNothing, Some(settings)) if points.is_infinite() => {
            return Err(settings.error("a pass-fail group needs a `max_score`"));
        }
        (Aggregation::AllOrNothing, _) => (0.0, CheckerPoints::Ignored),
        _ if points.is_infinite() => (0.0, CheckerPoints::Unbounded),
        (Aggregation::Min, _) => (points, CheckerPoints::Bounded),
        _ => (points / folder.cases.len() as f64, CheckerPoints::Bounded),
    };
    let mut group = folder.flat(aggregation, points);
    group.worth = CaseWorth {
        is_strict: version == Version::Current,
        ..CaseWorth::of(accepted, checker_points)
    };
    // A rejected group may still have scored, so only a rejected case settles a minimum.
    let has_groups = folder.name == "secret" && folder.folders().any(|f| f.settings.is_some());
    group.stops = aggregation == Aggregation::AllOrNothing
        || (aggregation == Aggregation::Min && !has_groups);
    if let Some(node) = scoring_key(folder, "require_pass", "require_pass") {
        let all = root.folders().flat_map(|top| std::iter::once(top).chain(top.folders()));
        let earlier = all.filter(|other| other.cases.end <= folder.cases.start);
        let mut choices: Vec<_> =
            earlier.map(|f| (f.name.as_str(), (f.cases.start, f.cases.end))).collect();
        if choices.is_empty() || choices[0].0 != "sample" {
            choices.push(("sample", (0, 0)));
        }
        for name in node.words()? {
            let (start, end) = node.choose(&name, &choices)?;
            group.requires.push(start..end);
        }
    }
    Ok(group)
}

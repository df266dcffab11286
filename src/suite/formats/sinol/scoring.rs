//! What the groups of a sinol package are worth.

use std::collections::BTreeMap;

use crate::model::Result;
use crate::score::FULL_SCORE;
use crate::suite::formats::subtasks::{ListedSubtask, SubtaskPoints};
use crate::suite::formats::yaml::Node;

/// `groups` has the number of each case's group.
pub fn subtasks(config: Option<&Node>, groups: &[u32]) -> Result<Vec<ListedSubtask>> {
    let key = |name| config?.get(name);
    let mut members = BTreeMap::<u32, Vec<usize>>::new();
    for (case, &group) in groups.iter().enumerate() {
        members.entry(group).or_default().push(case);
    }
    let examples = members.remove(&0).unwrap_or_default();
    let cases_of = |node: &Node| {
        let name = node.text()?;
        let found = name.parse().ok().and_then(|number: u32| members.get(&number));
        found.ok_or_else(|| node.error(format!("the group `{name}` has no case in in/")))
    };
    for (name, points) in key("scores").map_or(Ok(&[][..]), Node::entries)? {
        if points.points()? > 0.0 {
            cases_of(name)?;
        }
    }
    let total = key("sinol_total_score").map_or(Ok(FULL_SCORE), Node::points)?;
    let mut subtasks = vec![ListedSubtask::each_worth(0.0, examples)];
    for (position, (number, own)) in members.iter().enumerate() {
        let name = number.to_string();
        let points = match key("scores") {
            Some(scores) => scores
                .get(&name)
                .ok_or_else(|| scores.error(format!("the group {name} has no score")))?
                .points()?,
            None => equal_share(total, members.len(), position),
        };
        let mut cases = own.clone();
        if let Some(others) = key("subtask_dependencies").and_then(|all| all.get(&name)) {
            for other in others.items()? {
                if other.number()? >= f64::from(*number) {
                    return Err(other.error("a group that depends on a later one is not supported"));
                }
                cases.extend(cases_of(other)?);
            }
        }
        cases.sort_unstable();
        cases.dedup();
        subtasks.push(ListedSubtask {
            rounds_up: true,
            ..ListedSubtask::new(name, cases, SubtaskPoints::Least(points))
        });
    }
    Ok(subtasks)
}

/// In whole points, of which the last groups get what is left over.
fn equal_share(total: f64, count: usize, position: usize) -> f64 {
    let each = (total / count as f64).floor();
    let left_over = total - each * count as f64;
    each + f64::from((count - position) as f64 <= left_over)
}

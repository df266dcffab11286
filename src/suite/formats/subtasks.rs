//! Orders the cases of a package that lists its subtasks, and builds their scoring tree.

use crate::model::{
    Aggregation, Case, CaseWorth, CheckerPoints, Group, GroupMember, Result, Suite,
};
use crate::score::FULL_SCORE;
use crate::suite::demand::Demand;
use crate::suite::groups;
use crate::suite::settings::Settings;

#[derive(Clone, Debug)]
pub struct ListedSubtask {
    /// Empty for one that reports do not list.
    pub name: String,
    /// Indices into the listed cases. A case runs in the first subtask that has it.
    pub cases: Vec<usize>,
    pub points: SubtaskPoints,
    /// Indices of the subtasks that must be passed for it to run.
    pub requires: Vec<usize>,
    /// Whether its score is rounded up to whole points.
    pub rounds_up: bool,
}

#[derive(Clone, Debug)]
pub enum SubtaskPoints {
    /// Its worst case decides how many of these it earns.
    Least(f64),
    /// As `Least`, where each case has points of its own that a checker's are out of.
    LeastOfEach(f64, Vec<f64>),
    /// One for each of its cases, which are in no other subtask.
    Each(Vec<f64>),
    /// The whole problem, which is passed or failed.
    Whole,
}

impl ListedSubtask {
    pub fn new(name: impl Into<String>, cases: Vec<usize>, points: SubtaskPoints) -> Self {
        Self { name: name.into(), cases, points, requires: Vec::new(), rounds_up: false }
    }

    /// Cases in no subtask that reports list, each with the same points.
    pub fn each_worth(points: f64, cases: Vec<usize>) -> Self {
        let each = vec![points; cases.len()];
        Self::new("", cases, SubtaskPoints::Each(each))
    }
}

/// The subtasks' indices, each after those that it requires. The error is one that requires itself.
pub fn in_running_order(subtasks: &[ListedSubtask]) -> Result<Vec<usize>, usize> {
    let (mut order, mut is_placed) = (Vec::new(), vec![false; subtasks.len()]);
    while let Some(first) = is_placed.iter().position(|placed| !placed) {
        let is_ready = |&index: &usize| {
            !is_placed[index] && subtasks[index].requires.iter().all(|&other| is_placed[other])
        };
        let next = (first..subtasks.len()).find(is_ready).ok_or(first)?;
        is_placed[next] = true;
        order.push(next);
    }
    Ok(order)
}

/// Gives the suite its cases and its scoring. `listed` has None for a case that is still to be
/// generated. Tables in `suite.toml` that score take the place of the subtasks.
pub fn arrange(
    suite: &mut Suite,
    mut listed: Vec<Option<Case>>,
    subtasks: &[ListedSubtask],
    checker_points: CheckerPoints,
    settings: &Settings,
    demand: Demand,
) -> Result<()> {
    if !settings.scoring_tables().is_empty() {
        suite.cases = listed.into_iter().flatten().collect();
        suite.scoring = groups::arrange_in_order(&mut suite.cases, settings, demand)?;
        return Ok(());
    }
    let checker_points = settings.full_score().map_or(checker_points, CheckerPoints::OutOf);
    let (worth, is_bounded) =
        (|points| CaseWorth::of(points, checker_points), checker_points == CheckerPoints::Bounded);
    let (mut cases, mut root) = (Vec::new(), Group::default());
    let (mut places, mut spans) = (vec![None; listed.len()], vec![0..0; subtasks.len()]);
    for index in in_running_order(subtasks).unwrap_or_else(|_| (0..subtasks.len()).collect()) {
        let ListedSubtask { name, cases: own, points, requires, rounds_up } = &subtasks[index];
        let mut group = Group { name: name.clone(), rounds_up: *rounds_up, ..Group::default() };
        group.shared = own.iter().filter_map(|&case| places[case]).collect();
        group.shared.sort_unstable();
        group.requires = requires.iter().map(|&other| spans[other].clone()).collect();
        let first = cases.len();
        for (position, &number) in own.iter().enumerate() {
            let Some(case) = listed[number].take() else { continue };
            places[number] = Some(cases.len());
            let alone = |worth| GroupMember::Group(Group::of_one_case(cases.len(), worth));
            group.members.push(match points {
                SubtaskPoints::Each(each) => alone(worth(each[position])),
                SubtaskPoints::LeastOfEach(all, each) if is_bounded && each[position] > 0.0 => {
                    alone(CaseWorth::of(*all, CheckerPoints::OutOf(each[position])))
                }
                _ => GroupMember::Case(cases.len()),
            });
            cases.push(case);
        }
        (group.aggregation, group.points) = match points {
            SubtaskPoints::Least(points) | SubtaskPoints::LeastOfEach(points, _) => {
                (Aggregation::Min, *points)
            }
            SubtaskPoints::Each(each) => (Aggregation::Sum, each.iter().sum()),
            SubtaskPoints::Whole => (Aggregation::AllOrNothing, FULL_SCORE),
        };
        (group.worth, group.stops) = (worth(group.points), group.aggregation != Aggregation::Sum);
        if matches!(points, SubtaskPoints::Whole) && is_bounded {
            // Nothing says what a checker's points would be out of.
            group.worth = CaseWorth { is_strict: true, ..CaseWorth::default() };
        }
        (group.cases, spans[index]) = (first..cases.len(), first..cases.len());
        root.points += group.points;
        root.members.push(GroupMember::Group(group));
    }
    let first = cases.len();
    cases.extend(listed.into_iter().flatten());
    if first < cases.len() {
        root.members.push(GroupMember::Group(Group::of_cases(first..cases.len())));
    }
    root.cases = 0..cases.len();
    (suite.cases, suite.scoring) = (cases, root);
    Ok(())
}

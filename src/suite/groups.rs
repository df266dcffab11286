//! Orders a suite's cases and shares out its points by the `[[group]]` tables.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Range;

use super::demand::Demand;
use super::order::natural_order;
use super::settings::{GroupTable, Scoring, Settings, bare_name};
use crate::model::{
    Aggregation, Case, CaseAction, CaseWorth, CheckerPoints, Error, Group, GroupMember, Result,
};
use crate::score::FULL_SCORE;
use crate::text;
use crate::text::path::{is_within, split};

/// Sorts `cases`: samples, then each group in the order of the tables, then the rest.
pub fn arrange(cases: &mut Vec<Case>, settings: &Settings, demand: Demand) -> Result<Group> {
    // Unit tests keep the order in which they run, after the other cases.
    let order = |case: &Case| matches!(case.action, CaseAction::UnitTest(_));
    cases.sort_by(|a, b| {
        order(a)
            .cmp(&order(b))
            .then_with(|| if order(a) { Ordering::Equal } else { natural_order(&a.name, &b.name) })
    });
    arrange_in_order(cases, settings, demand)
}

/// As `arrange`, but the cases of each part stay in the order that they have.
pub fn arrange_in_order(
    cases: &mut Vec<Case>,
    settings: &Settings,
    demand: Demand,
) -> Result<Group> {
    let tables = settings.scoring_tables();
    let mut blocks: Vec<(Option<&GroupTable>, Vec<Case>)> = vec![(None, Vec::new())];
    blocks.extend(tables.iter().copied().map(Some).chain([None]).map(|table| (table, Vec::new())));
    for case in cases.drain(..) {
        let holders = tables
            .iter()
            .enumerate()
            .filter(|(_, table)| holds(bare_name(&table.name), &case.name));
        let block = match holders.max_by_key(|(_, table)| bare_name(&table.name).len()) {
            Some((position, _)) => position + 1,
            None if case.sample => 0,
            None => tables.len() + 1,
        };
        blocks[block].1.push(case);
    }
    blocks.sort_by_key(|(_, cases)| !cases.iter().any(|case| case.sample));
    let mut spans = Vec::new();
    for (table, mut block) in blocks {
        block.sort_by_key(|case| !case.sample);
        spans.push(CaseBlock { table, cases: cases.len()..cases.len() + block.len() });
        cases.append(&mut block);
    }
    let empty = spans.iter().filter(|span| span.cases.is_empty()).find_map(|span| span.table);
    if let Some(table) = empty
        && demand == Demand::Complete
        && !cases.is_empty()
    {
        let folders = cases.iter().map(|case| split(&case.name).0);
        let error = settings.error(&table.name, format!("the group `{}` has no case", table.name));
        return Err(Error { remedy: text::did_you_mean(bare_name(&table.name), folders), ..error });
    }
    let mut named =
        settings.keys.group.iter().flat_map(|table| table.includes.iter().chain([&table.name]));
    if let Some(name) =
        named.find(|name| !cases.iter().any(|case| holds(bare_name(name), &case.name)))
        && demand == Demand::Complete
        && !cases.is_empty()
    {
        let remedy =
            text::did_you_mean(bare_name(name), cases.iter().map(|case| split(&case.name).0));
        return Err(Error { remedy, ..settings.error(name, format!("`{name}` names no case")) });
    }
    scoring_tree(&spans, cases, settings)
}

/// The cases of one table, or some that are in no group.
struct CaseBlock<'a> {
    table: Option<&'a GroupTable>,
    cases: Range<usize>,
}

impl CaseBlock<'_> {
    fn stated_points(&self) -> Option<f64> {
        self.table?.points.as_ref().map(|points| *points.get_ref())
    }
}

/// A group's name is a folder, a case, the start of case names followed by `*`, or a subtask of
/// COCI's, as `task.1` is for `task.1a`.
pub fn holds(name: &str, case: &str) -> bool {
    let is_subtask = || name.rsplit_once('.').is_some_and(|(_, number)| text::is_number(number));
    match name.strip_suffix('*') {
        Some(start) => case.starts_with(start),
        None => is_within(case, name) || (is_subtask() && without_letters(case) == name),
    }
}

pub fn without_letters(case: &str) -> &str {
    case.trim_end_matches(|c: char| c.is_ascii_alphabetic())
}

fn scoring_tree(spans: &[CaseBlock], cases: &[Case], settings: &Settings) -> Result<Group> {
    // Cases without stated points share what is left of 100. Once a setter gives out points, a
    // sample that was given none is worth none, unless it is a unit test.
    let own_points = |span: &CaseBlock| {
        cases[span.cases.clone()].iter().filter_map(|case| case.points).reduce(|a, b| a + b)
    };
    let stated = spans
        .iter()
        .filter_map(|span| span.stated_points().or(own_points(span)))
        .reduce(|a, b| a + b);
    let takes_share = |case: &&Case| {
        case.points.is_none()
            && (!case.sample || stated.is_none() || matches!(case.action, CaseAction::UnitTest(_)))
    };
    let shares = |span: &CaseBlock| match span.stated_points() {
        Some(_) => 0,
        None => cases[span.cases.clone()].iter().filter(takes_share).count(),
    };
    let left = (FULL_SCORE - stated.unwrap_or(0.0)).max(0.0);
    let share = left / spans.iter().map(shares).sum::<usize>().max(1) as f64;
    let checker_points = settings.full_score().map_or(CheckerPoints::Bounded, CheckerPoints::OutOf);
    let mut root = Group { cases: 0..cases.len(), ..Group::default() };
    for span in spans.iter().filter(|span| !span.cases.is_empty()) {
        let own = own_points(span).unwrap_or(0.0);
        let points = span.stated_points().unwrap_or(own + share * shares(span) as f64);
        let unpriced =
            cases[span.cases.clone()].iter().filter(|case| case.points.is_none()).count();
        if let (Some(table), Some(_)) = (span.table, own_points(span)) {
            check_own_points(table, points - own, unpriced, settings)?;
        }
        let shared = shared_cases(span, cases, settings)?;
        let each = (points - own).max(0.0) / (unpriced + shared.len()).max(1) as f64;
        let member = |index: usize| match cases[index].points {
            None => GroupMember::Case(index),
            Some(points) => {
                GroupMember::Group(Group::of_one_case(index, CaseWorth::of(points, checker_points)))
            }
        };
        let scoring = span.table.map_or(Scoring::Sum, |table| table.scoring.unwrap_or_default());
        let (aggregation, accepted) = match scoring {
            Scoring::All => (Aggregation::AllOrNothing, each),
            Scoring::Sum => (Aggregation::Sum, each),
            Scoring::Min => (Aggregation::Min, points),
        };
        root.points += points;
        root.members.push(GroupMember::Group(Group {
            name: span.table.map(|table| bare_name(&table.name).into()).unwrap_or_default(),
            points,
            cases: span.cases.clone(),
            members: span.cases.clone().map(member).collect(),
            worth: CaseWorth::of(accepted, checker_points),
            aggregation,
            stops: aggregation != Aggregation::Sum,
            requires: requirements(span, spans, settings)?,
            shared,
            ..Group::default()
        }));
    }
    Ok(root)
}

/// `left` is what the group's points leave for its `unpriced` cases, beside those with their own.
fn check_own_points(
    table: &GroupTable,
    left: f64,
    unpriced: usize,
    settings: &Settings,
) -> Result<()> {
    let cause = if table.scoring == Some(Scoring::Min) {
        "a case cannot have points of its own in a group that is scored by `min`"
    } else if left < -1e-6 || (left > 1e-6 && unpriced == 0) {
        "the points of this group's cases do not add up to its own"
    } else {
        return Ok(());
    };
    Err(settings.error(&table.name, cause))
}

/// The earlier cases that the block's table `includes`.
fn shared_cases(span: &CaseBlock, cases: &[Case], settings: &Settings) -> Result<Vec<usize>> {
    let mut shared = BTreeSet::new();
    for name in span.table.iter().flat_map(|table| settings.included_by(table)) {
        let held = (0..cases.len()).filter(|&index| holds(bare_name(name), &cases[index].name));
        let held: Vec<usize> = held.collect();
        if held.last().is_some_and(|&last| last >= span.cases.start) {
            let cause = format!("`{name}` must name cases of earlier groups alone");
            return Err(settings.error(name, cause));
        }
        shared.extend(held);
    }
    Ok(shared.into_iter().collect())
}

fn requirements(
    span: &CaseBlock,
    spans: &[CaseBlock],
    settings: &Settings,
) -> Result<Vec<Range<usize>>> {
    let earlier = || {
        let before =
            |other: &&CaseBlock| other.cases.is_empty() || other.cases.end <= span.cases.start;
        let spans = spans.iter().filter(before);
        spans.filter_map(|other| Some((bare_name(&other.table?.name), other.cases.clone())))
    };
    let resolve = |name| {
        let found = earlier().find(|other| other.0 == bare_name(name));
        found.map(|other| other.1).ok_or_else(|| Error {
            remedy: text::did_you_mean(bare_name(name), earlier().map(|other| other.0)),
            ..settings.error(name, format!("`{name}` is not an earlier [[group]]"))
        })
    };
    span.table.iter().flat_map(|table| &table.requires).map(resolve).collect()
}

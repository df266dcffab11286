//! Orders a suite's cases and shares out its points by the `[[group]]` tables.

use std::ops::Range;

use super::demand::Demand;
use super::order::natural_order;
use super::settings::{GroupTable, Scoring, Settings, bare_name};
use crate::model::{
    Aggregation, Case, CaseWorth, CheckerPoints, Error, Group, GroupMember, Result,
};
use crate::text;
use crate::text::path::{is_within, split};

const FULL_SCORE: f64 = 100.0;

/// Sorts `cases`: samples, then each group in the order of the tables, then the rest.
pub fn arrange(cases: &mut Vec<Case>, settings: &Settings, demand: Demand) -> Result<Group> {
    let tables = &settings.keys.group;
    let mut blocks: Vec<(Option<&GroupTable>, Vec<Case>)> = vec![(None, Vec::new())];
    blocks.extend(tables.iter().map(Some).chain([None]).map(|table| (table, Vec::new())));
    for case in cases.drain(..) {
        let holders = tables.iter().enumerate().filter(|(_, table)| holds(table, &case.name));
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
        block.sort_by(|a, b| b.sample.cmp(&a.sample).then_with(|| natural_order(&a.name, &b.name)));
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

/// A group's name is a folder, a case, or the start of case names followed by `*`.
fn holds(table: &GroupTable, case: &str) -> bool {
    let name = bare_name(&table.name);
    match name.strip_suffix('*') {
        Some(start) => case.starts_with(start),
        None => is_within(case, name),
    }
}

fn scoring_tree(spans: &[CaseBlock], cases: &[Case], settings: &Settings) -> Result<Group> {
    // Cases without stated points share what is left of 100. Once a setter gives out points, a
    // sample that was given none is worth none.
    let stated = spans.iter().filter_map(CaseBlock::stated_points).reduce(|a, b| a + b);
    let shares = |span: &CaseBlock| match span.stated_points() {
        Some(_) => 0,
        None => cases[span.cases.clone()].iter().filter(|c| !c.sample || stated.is_none()).count(),
    };
    let left = (FULL_SCORE - stated.unwrap_or(0.0)).max(0.0);
    let share = left / spans.iter().map(shares).sum::<usize>().max(1) as f64;
    let full_score = settings.keys.checker.as_ref().and_then(|c| c.get_ref().full_score.as_ref());
    let checker_points =
        full_score.map_or(CheckerPoints::Bounded, |most| CheckerPoints::OutOf(*most.get_ref()));
    let mut root = Group { cases: 0..cases.len(), ..Group::default() };
    for span in spans.iter().filter(|span| !span.cases.is_empty()) {
        let points = span.stated_points().unwrap_or(share * shares(span) as f64);
        let each = points / span.cases.len() as f64;
        let (aggregation, accepted) = match span.table.map_or(Scoring::Sum, |table| table.scoring) {
            Scoring::All => (Aggregation::AllOrNothing, each),
            Scoring::Sum => (Aggregation::Sum, each),
            Scoring::Min => (Aggregation::Min, points),
        };
        root.points += points;
        root.members.push(GroupMember::Group(Group {
            name: span.table.map(|table| bare_name(&table.name).into()).unwrap_or_default(),
            points,
            cases: span.cases.clone(),
            members: span.cases.clone().map(GroupMember::Case).collect(),
            worth: CaseWorth { accepted, rejected: 0.0, checker_points },
            aggregation,
            stops: aggregation != Aggregation::Sum,
            requires: requirements(span, spans, settings)?,
            ..Group::default()
        }));
    }
    Ok(root)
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

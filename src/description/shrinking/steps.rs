//! Lists the edits that may make an input simpler.

use std::collections::BTreeSet;
use std::iter::successors;
use std::ops::Range;
use std::sync::Arc;

use super::removal::References;
use crate::description::reader::Reading;
use crate::model::{Description, InputPart, RoundCount, VariableId, VariableRole};
use crate::reference::{Candidates, cuts};

/// A bound up to this is tried as a number of things that can be removed.
const MOST_POSITIONS: i128 = 64;

pub struct ShrinkStep {
    /// To a reading: its index in its block, and before that the index and round of each around it.
    pub path: Arc<[usize]>,
    pub edit: InputEdit,
}

pub enum InputEdit {
    /// Some of the things that this number counts go: tests, vertices, edges, rows, elements.
    Remove(Range<usize>, References),
    /// Some rounds or letters go, whose number is not stated.
    Shorten(Range<usize>),
    /// The numbers in these rounds come as near to zero as they may.
    Flatten(Range<usize>),
    /// Each of the variable's values becomes its rank among them.
    Rank(VariableId),
    /// All of a variable's values that equal the first number become the second.
    ReplaceAll(VariableId, i128, i128),
    Replace(i128),
    /// These characters, counted through all rows, become the one with this index in their class.
    Fill(Range<usize>, usize),
}

/// One reading, as far as the steps need to know it.
#[derive(Clone, Copy)]
enum EditSite {
    Number { id: VariableId, value: i128, role: VariableRole },
    Text { length: usize, characters: usize },
    Rounds { count: usize, is_open: bool },
}

pub fn list(description: &Description, readings: &[Reading]) -> Candidates<ShrinkStep> {
    let mut sites = Vec::new();
    collect(description, &description.parts, readings, &mut Vec::new(), &mut sites);
    // The outermost first, since one step there spares all within.
    sites.sort_by_key(|(path, _)| path.len());
    let ids = sites.iter().filter_map(|(_, site)| match site {
        EditSite::Number { id, role, .. } if *role < VariableRole::Size => Some(*id),
        _ => None,
    });
    let ranks = ids.collect::<BTreeSet<_>>().into_iter();
    let ranks = ranks.map(|id| ShrinkStep { path: Arc::default(), edit: InputEdit::Rank(id) });
    let sites: Arc<[_]> = sites.into();
    let at_each = |edits: fn(EditSite) -> Candidates<InputEdit>| {
        let sites = sites.clone();
        (0..sites.len()).flat_map(move |index| {
            let (path, site) = sites[index].clone();
            edits(site).map(move |edit| ShrinkStep { path: path.clone(), edit })
        })
    };
    Box::new(
        at_each(removals).chain(ranks).chain(at_each(flattenings)).chain(at_each(replacements)),
    )
}

fn collect(
    description: &Description,
    parts: &[InputPart],
    readings: &[Reading],
    path: &mut Vec<usize>,
    sites: &mut Vec<(Arc<[usize]>, EditSite)>,
) {
    for (index, (part, reading)) in parts.iter().zip(readings).enumerate() {
        path.push(index);
        let mut within = |round: usize, parts: &[InputPart], readings: &[Reading]| {
            path.push(round);
            collect(description, parts, readings, path, sites);
            path.pop();
        };
        let site = match (part, reading) {
            (InputPart::Number(field), &Reading::Number(value)) => Some(EditSite::Number {
                id: field.id,
                value,
                role: description.variables[field.id].role,
            }),
            (InputPart::Text(field), Reading::Text(rows)) => {
                let is_free = field.length.low.expression != field.length.high.expression;
                let length = rows.first().map_or(0, Vec::len);
                Some(EditSite::Text {
                    length: if is_free { length } else { 0 },
                    characters: length * rows.len(),
                })
            }
            (InputPart::Repeat(repetition), Reading::Rounds(rounds)) => {
                for (round, readings) in rounds.iter().enumerate() {
                    within(round, &repetition.body, readings);
                }
                let is_open = matches!(repetition.count, RoundCount::Open { .. });
                Some(EditSite::Rounds { count: rounds.len(), is_open })
            }
            (InputPart::Either(choices), Reading::Choice(chosen, readings)) => {
                within(0, &choices[*chosen], readings);
                None
            }
            _ => None,
        };
        sites.extend(site.map(|site| (path.as_slice().into(), site)));
        path.pop();
    }
}

fn removals(site: EditSite) -> Candidates<InputEdit> {
    match site {
        EditSite::Number { value, role, .. }
            if role >= VariableRole::Size
                || (role == VariableRole::Limit && value <= MOST_POSITIONS) =>
        {
            // Such a size cannot have been read in full, as with many vertices and few edges.
            let count = usize::try_from(value).ok().filter(|&count| count <= 10_000_000);
            let ways = [References::Merge, References::Drop, References::Keep];
            let all = cuts(count.unwrap_or(0))
                .flat_map(move |cut| ways.map(|way| InputEdit::Remove(cut.clone(), way)));
            Box::new(all)
        }
        EditSite::Text { length: count, .. } | EditSite::Rounds { count, is_open: true } => {
            Box::new(cuts(count).map(InputEdit::Shorten))
        }
        _ => Box::new(std::iter::empty()),
    }
}

fn flattenings(site: EditSite) -> Candidates<InputEdit> {
    match site {
        EditSite::Rounds { count, .. } => Box::new(cuts(count).map(InputEdit::Flatten)),
        EditSite::Text { characters, .. } => Box::new(
            [0, 1]
                .into_iter()
                .flat_map(move |rank| cuts(characters).map(move |cut| InputEdit::Fill(cut, rank))),
        ),
        EditSite::Number { .. } => Box::new(std::iter::empty()),
    }
}

fn replacements(site: EditSite) -> Candidates<InputEdit> {
    let EditSite::Number { id, value, .. } = site else { return Box::new(std::iter::empty()) };
    let distances = successors(Some(value), |distance| Some(distance / 2))
        .take_while(|&distance| distance != 0);
    let nearer =
        distances.map(move |distance| value - distance).chain((value < 0).then_some(-value));
    // A mistake about equal values survives only if they change together.
    Box::new(
        nearer
            .flat_map(move |new| [InputEdit::ReplaceAll(id, value, new), InputEdit::Replace(new)]),
    )
}

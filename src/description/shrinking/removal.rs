//! Removes some of the things that a number counts, from all that depends on that number.

use std::collections::HashSet;
use std::ops::Range;

use crate::description::graph_check::{Components, Edge, edge_key};
use crate::description::reader::Reading;
use crate::model::{
    Expression, GraphRules, InputPart, NumberField, Repetition, RoundCount, StatedExpression,
    TextField, ValueOrder, VariableId,
};
use crate::reference::without;

/// What becomes of a number that the count bounds, and that may be the position of a removed thing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum References {
    /// It moves to a neighbour, and a vertex's edges with it. The others are renumbered.
    Merge,
    /// Its round goes too, as an edge or a query. The others are renumbered.
    Drop,
    /// It is no position, so it stays as far as it may.
    Keep,
}

/// Variables that state the lengths of lists, with what those are now.
pub type NewCounts = Vec<(VariableId, usize)>;

pub struct Removal {
    /// The count, and the round numbers of the lists that it counts.
    counters: Vec<VariableId>,
    count: usize,
    cut: Range<usize>,
    references: References,
    /// For each removed vertex, the one that took its edges.
    merged: Vec<usize>,
    /// A number in the round at hand pointed at a removed thing.
    has_dangling: bool,
}

impl Removal {
    pub fn new(id: VariableId, count: usize, cut: Range<usize>, references: References) -> Self {
        Self { counters: vec![id], count, cut, references, merged: Vec::new(), has_dangling: false }
    }

    pub fn apply(&mut self, parts: &[InputPart], readings: &mut [Reading]) -> NewCounts {
        let mut counts = NewCounts::new();
        for (part, reading) in parts.iter().zip(&mut *readings) {
            match (part, reading) {
                (InputPart::Number(field), Reading::Number(value)) => self.renumber(field, value),
                (InputPart::Text(field), Reading::Text(rows)) => self.cut_text(field, rows),
                (InputPart::Repeat(repetition), Reading::Rounds(rounds)) => {
                    counts.extend(self.cut_rounds(repetition, rounds));
                }
                (InputPart::Either(choices), Reading::Choice(chosen, readings)) => {
                    counts.extend(self.apply(&choices[*chosen], readings));
                }
                _ => {}
            }
        }
        set_counts(parts, readings, counts)
    }

    fn counts(&self, size: &StatedExpression) -> bool {
        size.expression.variables().contains(&self.counters[0])
    }

    /// The cut for a list of this length. One of `n - 1` parents has none for the first vertex.
    fn cut_of(&self, length: usize) -> Range<usize> {
        let removed = self.cut.len().min(length);
        let start =
            self.cut.start.saturating_sub(self.count.saturating_sub(length)).min(length - removed);
        start..start + removed
    }

    fn renumber(&mut self, field: &NumberField, value: &mut i128) {
        let is_position =
            field.range.high.expression.variables().iter().any(|id| self.counters.contains(id));
        if !is_position
            || self.references == References::Keep
            || field.order == ValueOrder::Permutation
        {
            return;
        }
        let first = i128::from(field.range.low.expression != Expression::Constant(0));
        let Ok(position) = usize::try_from(*value - first) else { return };
        self.has_dangling |= self.cut.contains(&position);
        let merged =
            position.checked_sub(self.cut.start).and_then(|offset| self.merged.get(offset));
        let position = match *merged.unwrap_or(&position) {
            before if before < self.cut.start => before,
            after if after >= self.cut.end => after - self.cut.len(),
            _ => self.cut.start.saturating_sub(1),
        };
        *value = position as i128 + first;
    }

    fn cut_text(&self, field: &TextField, rows: &mut Vec<Vec<u8>>) {
        if field.rows.as_ref().is_some_and(|count| self.counts(count)) {
            rows.drain(self.cut_of(rows.len()));
        }
        for row in rows.iter_mut().filter(|_| self.counts(&field.length.low)) {
            *row = without(row, &self.cut_of(row.len()));
        }
    }

    fn cut_rounds(&mut self, repetition: &Repetition, rounds: &mut Vec<Vec<Reading>>) -> NewCounts {
        let stated = match &repetition.count {
            RoundCount::Stated(count) => Some(count),
            RoundCount::Open { .. } => None,
        };
        let (is_counted, before) = (stated.is_some_and(|count| self.counts(count)), rounds.len());
        let graph = repetition.graph.as_ref().filter(|graph| self.counts(&graph.vertices));
        match graph.filter(|_| self.references != References::Keep) {
            Some(graph) if self.references == References::Merge => self.contract(graph, rounds),
            Some(_) => {}
            None if is_counted => {
                rounds.drain(self.cut_of(rounds.len()));
                self.counters.push(repetition.index);
            }
            None => {}
        }
        let drops = self.references == References::Drop && (graph.is_some() || !is_counted);
        let (mut counts, had_dangling) = (NewCounts::new(), self.has_dangling);
        rounds.retain_mut(|round| {
            self.has_dangling = false;
            counts.extend(self.apply(&repetition.body, round));
            !(drops && self.has_dangling)
        });
        self.has_dangling = had_dangling;
        if let Some(graph) = graph.filter(|graph| graph.is_simple) {
            let mut seen = HashSet::new();
            let is_new = |(a, b): Edge| a != b && seen.insert(edge_key(graph, (a, b)));
            let mut kept = rounds
                .iter()
                .map(|round| edge_of(graph, round))
                .map(is_new)
                .collect::<Vec<_>>()
                .into_iter();
            rounds.retain(|_| kept.next() == Some(true));
        }
        match stated.map(|count| &count.expression) {
            Some(&Expression::Value(id)) if !is_counted && rounds.len() < before => {
                counts.push((id, rounds.len()))
            }
            _ => {}
        }
        counts
    }

    /// Merges each removed vertex into a neighbour, and drops the edge between them.
    fn contract(&mut self, graph: &GraphRules, rounds: &mut Vec<Vec<Reading>>) {
        let highest = rounds.iter().map(|round| edge_of(graph, round)).map(|(a, b)| a.max(b)).max();
        let Some(highest) = highest.filter(|&highest| highest <= 2 * self.count) else { return };
        let mut components = Components::new(self.cut.end.max(highest + 1));
        rounds.retain(|round| {
            let (a, b) = edge_of(graph, round);
            let (a, b) = (components.leader(a), components.leader(b));
            match (self.cut.contains(&a), self.cut.contains(&b)) {
                (false, false) => return true,
                (_, true) => components.join(b, a),
                (true, false) => components.join(a, b),
            };
            false
        });
        self.merged = self.cut.clone().map(|vertex| components.leader(vertex)).collect();
    }
}

fn edge_of(graph: &GraphRules, round: &[Reading]) -> Edge {
    let end = |index: usize| match round[index] {
        Reading::Number(value) => (value - graph.first_vertex) as usize,
        _ => 0,
    };
    (end(0), end(1))
}

/// Writes the counts that this block states, and returns the others.
pub fn set_counts(
    parts: &[InputPart],
    readings: &mut [Reading],
    mut counts: NewCounts,
) -> NewCounts {
    counts.retain(|&(id, count)| {
        let own = parts
            .iter()
            .position(|part| matches!(part, InputPart::Number(field) if field.id == id));
        own.map(|index| readings[index] = Reading::Number(count as i128)).is_none()
    });
    counts
}

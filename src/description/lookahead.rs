//! Asks whether an input can still be finished, knowing only ranges for what is not yet chosen.
//!
//! A refusal is certain, and an acceptance is not.

use super::evaluate::{add_to_total, evaluate, start_total};
use super::interval::Interval;
use super::memory::{InputMemory, ValueHistory};
use super::walk::bounded_variables;
use crate::model::{
    Description, Expression, GraphKind, GraphRules, InputPart, Operator, Repetition, RoundCount,
    RunningTotal, StatedExpression, StatedRange, TextField, TotalKind, VariableId,
};

/// Every description's first variable adds up about how many bytes the input has.
pub const INPUT_BYTES: RunningTotal = RunningTotal { id: 0, kind: TotalKind::Sum };
/// What a number adds to it.
pub const NUMBER_BYTES: i128 = 8;

/// The line of the description that cannot be met.
#[derive(Clone, Copy, Debug)]
pub struct DeadEnd(pub usize);

/// A range that a variable must keep to.
pub type Confinement = (VariableId, Interval);

#[derive(Clone)]
pub struct LookAhead<'a> {
    pub values: Vec<Interval>,
    histories: &'a [ValueHistory],
    /// Each of these variables must occur, and only within its range.
    pub pins: Vec<Confinement>,
    /// Whether a pin is on just one of several values that must differ.
    pins_one_value: bool,
}

impl<'a> LookAhead<'a> {
    pub fn new(memory: &'a InputMemory, pins: &[Confinement]) -> Self {
        let (values, histories) = (memory.values.clone(), &memory.histories);
        Self { values, histories, pins: pins.into(), pins_one_value: false }
    }

    pub fn walk(&mut self, parts: &[InputPart]) -> Result<(), DeadEnd> {
        for part in parts {
            match part {
                InputPart::Number(field) => {
                    self.values[field.id] = self.range_of(field.id, &field.range)?;
                    self.add_bytes(Interval::of(NUMBER_BYTES));
                }
                InputPart::Text(field) => {
                    self.text(field, self.range_of(field.id, &field.length)?)?;
                }
                InputPart::Literal(word) => self.add_bytes(Interval::of(word.len() as i128 + 1)),
                InputPart::LineEnd => {}
                InputPart::Repeat(repetition) => {
                    self.repeat(repetition, self.count_of(repetition)?)?;
                }
                InputPart::Either(choices) => self.either(choices)?,
                InputPart::Check(condition) => self.check(condition)?,
                InputPart::StartTotal(total) => start_total(*total, &mut self.values),
                InputPart::AddToTotal(total, term) => {
                    add_to_total(*total, term, &mut self.values, self.histories);
                }
            }
        }
        Ok(())
    }

    pub fn evaluate(&self, expression: &Expression) -> Interval {
        evaluate(expression, &self.values, self.histories)
    }

    pub fn add_bytes(&mut self, bytes: Interval) {
        self.values[INPUT_BYTES.id] = self.values[INPUT_BYTES.id].plus(bytes);
    }

    pub fn range_of(&self, id: VariableId, range: &StatedRange) -> Result<Interval, DeadEnd> {
        let low = Interval::at_least(self.evaluate(&range.low.expression).low);
        let high = Interval::at_most(self.evaluate(&range.high.expression).high);
        let stated = low.overlap(high).and_then(|stated| stated.overlap(self.pin_of(id)));
        stated.ok_or(DeadEnd(range.low.line))
    }

    pub fn count_of(&self, repetition: &Repetition) -> Result<Interval, DeadEnd> {
        match &repetition.count {
            RoundCount::Stated(count) => self.size(count),
            RoundCount::Open { id, range, .. } => {
                let count = self.range_of(*id, range)?.overlap(Interval::at_least(0));
                count.ok_or(DeadEnd(range.low.line))
            }
        }
    }

    /// Takes in a text whose rows have this length, and returns how many characters it has.
    pub fn text(&mut self, field: &TextField, length: Interval) -> Result<Interval, DeadEnd> {
        let length = length.overlap(Interval::at_least(0)).ok_or(DeadEnd(field.length.low.line))?;
        let rows = field.rows.as_ref().map_or(Ok(Interval::of(1)), |rows| self.size(rows))?;
        let characters = rows.times(length);
        self.values[field.id] = length;
        self.add_bytes(characters.plus(rows));
        for &(_, id) in &field.counted {
            self.values[id] = Interval::new(0, characters.high);
        }
        Ok(characters)
    }

    pub fn repeat(&mut self, repetition: &Repetition, count: Interval) -> Result<(), DeadEnd> {
        let line = line_of(repetition);
        let must_run = self.pins.iter().any(|(id, _)| repetition.variables.contains(id));
        let count = count.overlap(Interval::at_least(must_run.into())).ok_or(DeadEnd(line))?;
        let count = match &repetition.graph {
            Some(graph) => self.edges(graph, count).ok_or(DeadEnd(line))?,
            None => count,
        };
        let round = match self.one_round(repetition, count) {
            Ok(round) => round,
            Err(_) if count.low == 0 => return Ok(()),
            Err(dead_end) => return Err(dead_end),
        };
        for &RunningTotal { id, kind } in &repetition.totals {
            self.values[id] = match kind {
                TotalKind::Sum => self.values[id].plus(round.values[id].times(count)),
                _ if count.low == 0 => self.values[id].hull(round.values[id]),
                _ => round.values[id],
            };
        }
        Ok(())
    }

    /// What is known after any one of `count` rounds, with each sum as that round's own part.
    pub fn one_round(&self, repetition: &Repetition, count: Interval) -> Result<Self, DeadEnd> {
        let mut round = self.clone();
        round.values[repetition.index] = Interval::new(1, count.high.max(1));
        for &total in repetition.totals.iter().filter(|total| total.kind == TotalKind::Sum) {
            start_total(total, &mut round.values);
        }
        round.add_bytes(Interval::of(1));
        round.walk(&repetition.body)?;
        let mut whole = (repetition.is_distinct).then_some(Interval::of(1));
        for part in &repetition.body {
            let is_pinned = |id| self.pins_one_value && self.pin_of(id) != Interval::ANY;
            let (kinds, must_differ) = match part {
                InputPart::Number(field) if is_pinned(field.id) => (Interval::at_least(1), false),
                InputPart::Number(field) => {
                    (Interval::of(round.values[field.id].width()), field.order.forbids_equals())
                }
                InputPart::Text(field) => (round.words_of(field), field.is_distinct),
                InputPart::Repeat(_) | InputPart::Either(_) => (Interval::at_least(1), false),
                _ => continue,
            };
            whole = whole.map(|whole| whole.times(kinds));
            if must_differ && kinds.high < count.low {
                return Err(DeadEnd(line_of(repetition)));
            }
        }
        match whole {
            Some(kinds) if kinds.high < count.low => Err(DeadEnd(line_of(repetition))),
            _ => Ok(round),
        }
    }

    /// At least as many as the field has different texts.
    fn words_of(&self, field: &TextField) -> Interval {
        let pattern = &field.pattern;
        if field.rows.is_some() || !pattern.start.is_empty() || !pattern.end.is_empty() {
            return Interval::at_least(1);
        }
        let (letters, length) = (Interval::of(pattern.middle.len() as i128), self.values[field.id]);
        let lengths = (length.low..=length.high).take(128);
        let words = lengths.map(|length| letters.to_power(Interval::of(length)));
        words.fold(Interval::of((length.width() - 128).max(0)), Interval::plus)
    }

    /// The part of `count` that such a graph can have as its number of edges.
    fn edges(&self, graph: &GraphRules, count: Interval) -> Option<Interval> {
        let least = i128::from(graph.kind == GraphKind::Tree);
        let vertices =
            self.evaluate(&graph.vertices.expression).overlap(Interval::at_least(least))?;
        let pairs = vertices.high.saturating_mul((vertices.high - 1).max(0));
        let most = match graph.kind {
            GraphKind::Any if graph.is_simple && graph.is_directed => pairs,
            _ if graph.is_simple => pairs / 2,
            GraphKind::Acyclic if pairs == 0 => 0,
            _ => i128::MAX,
        };
        count.overlap(Interval::new(if graph.is_connected { vertices.low - 1 } else { 0 }, most))
    }

    fn either(&mut self, choices: &[Vec<InputPart>]) -> Result<(), DeadEnd> {
        let choices = open_choices(choices, &self.pins);
        let mut joined: Result<Vec<Interval>, DeadEnd> = Err(DeadEnd(0));
        for choice in choices {
            let mut own = self.clone();
            joined = match (own.walk(choice), joined) {
                (Ok(()), Ok(all)) => {
                    Ok(all.iter().zip(own.values).map(|(a, b)| a.hull(b)).collect())
                }
                (Err(_), Ok(all)) => Ok(all),
                (outcome, Err(_)) => outcome.map(|()| own.values),
            };
        }
        self.values = joined?;
        Ok(())
    }

    fn check(&mut self, condition: &StatedExpression) -> Result<(), DeadEnd> {
        let may_hold = self.evaluate(&condition.expression) != Interval::FALSE;
        may_hold.then(|| self.learn(&condition.expression)).flatten().ok_or(DeadEnd(condition.line))
    }

    /// Narrows a variable that stands alone on one side of a comparison that must hold.
    fn learn(&mut self, condition: &Expression) -> Option<()> {
        let Expression::Operation(operator, sides) = condition else { return Some(()) };
        let [left, right] = sides.each_ref().map(|side| self.evaluate(side));
        let ranges = match operator {
            Operator::Less => [Interval::at_most(right.high - 1), Interval::at_least(left.low + 1)],
            Operator::AtMost => [Interval::at_most(right.high), Interval::at_least(left.low)],
            Operator::Equal => [right, left],
            _ => return Some(()),
        };
        for (side, range) in sides.iter().zip(ranges) {
            if let Expression::Value(id) = *side {
                self.values[id] = self.values[id].overlap(range)?.overlap(self.pin_of(id))?;
            }
        }
        Some(())
    }

    fn size(&self, size: &StatedExpression) -> Result<Interval, DeadEnd> {
        self.evaluate(&size.expression).overlap(Interval::at_least(0)).ok_or(DeadEnd(size.line))
    }

    fn pin_of(&self, id: VariableId) -> Interval {
        self.pins.iter().find(|pin| pin.0 == id).map_or(Interval::ANY, |pin| pin.1)
    }
}

/// The choice that has a pinned variable, or else all.
pub fn open_choices<'c>(
    choices: &'c [Vec<InputPart>],
    pins: &[Confinement],
) -> &'c [Vec<InputPart>] {
    let has_pin = |choice: &&Vec<InputPart>| {
        !pins.is_empty()
            && bounded_variables(choice).iter().any(|own| pins.iter().any(|pin| pin.0 == own.0))
    };
    choices.iter().find(has_pin).map_or(choices, std::slice::from_ref)
}

pub fn line_of(repetition: &Repetition) -> usize {
    match &repetition.count {
        RoundCount::Stated(count) => count.line,
        RoundCount::Open { range, .. } => range.low.line,
    }
}

/// Whether some input may meet the description and these pins.
pub fn may_be_met(description: &Description, pins: &[Confinement]) -> Result<(), DeadEnd> {
    LookAhead::new(&InputMemory::new(description), pins).walk(&description.parts)
}

/// The least and the most that a variable may be in any input. None if it cannot occur.
pub fn extremes(description: &Description, id: VariableId) -> Option<Interval> {
    let memory = InputMemory::new(description);
    Interval::ANY.narrowed(|range| {
        let mut look =
            LookAhead { pins_one_value: true, ..LookAhead::new(&memory, &[(id, range)]) };
        look.walk(&description.parts).is_ok()
    })
}

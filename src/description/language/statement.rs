//! A description as it is written, before its names are resolved.

use std::ops::RangeInclusive;

use super::formula::WrittenFormula;
use crate::model::{GraphKind, ValueOrder, WordPattern};

pub enum InputStatement {
    /// Reads no input.
    Condition(WrittenFormula),
    Line(WrittenLine),
    Grid {
        rows: WrittenFormula,
        field: Box<WrittenField>,
        condition: Option<WrittenFormula>,
    },
    Repeat {
        count: WrittenRange,
        /// What the round is called, beside `i`.
        round_name: Option<String>,
        is_distinct: bool,
        body: Vec<InputStatement>,
    },
    /// `rest` is what each line has after the edge.
    Graph {
        graph: WrittenGraph,
        rest: WrittenLine,
    },
    Either(Vec<WrittenLine>),
}

#[derive(Default)]
pub struct WrittenLine {
    pub fields: Vec<WrittenField>,
    pub condition: Option<WrittenFormula>,
}

pub struct WrittenField {
    pub name: String,
    pub line: usize,
    /// Only an array has it.
    pub count: Option<WrittenRange>,
    pub value: WrittenValue,
    pub order: ValueOrder,
}

pub enum WrittenValue {
    /// With how many decimals it may have.
    Number(WrittenRange, RangeInclusive<u32>),
    /// With the length of the pattern's middle.
    Text(WordPattern, WrittenRange),
    OneOf(Vec<String>),
}

#[derive(Clone)]
pub struct WrittenRange {
    pub low: WrittenFormula,
    /// None where one value was written.
    pub high: Option<WrittenFormula>,
}

impl WrittenRange {
    pub fn high(&self) -> &WrittenFormula {
        self.high.as_ref().unwrap_or(&self.low)
    }

    fn written(&self) -> [&WrittenFormula; 2] {
        [&self.low, self.high()]
    }
}

pub struct WrittenGraph {
    pub vertices: WrittenFormula,
    pub edges: WrittenFormula,
    pub first_vertex: i128,
    pub kind: GraphKind,
    pub is_directed: bool,
    pub is_simple: bool,
    pub is_connected: bool,
}

impl WrittenField {
    fn written(&self) -> impl Iterator<Item = &WrittenFormula> {
        let own = match &self.value {
            WrittenValue::Number(range, _) | WrittenValue::Text(_, range) => Some(range),
            WrittenValue::OneOf(_) => None,
        };
        self.count.iter().chain(own).flat_map(WrittenRange::written)
    }
}

impl WrittenLine {
    fn written(&self) -> Vec<&WrittenFormula> {
        self.fields.iter().flat_map(WrittenField::written).chain(&self.condition).collect()
    }
}

impl InputStatement {
    /// Its own formulas, and those of the statements within it.
    pub fn written(&self) -> Vec<&WrittenFormula> {
        match self {
            Self::Condition(condition) => vec![condition],
            Self::Line(line) => line.written(),
            Self::Grid { rows, field, condition } => {
                field.written().chain([rows]).chain(condition).collect()
            }
            Self::Repeat { count, body, .. } => {
                count.written().into_iter().chain(body.iter().flat_map(Self::written)).collect()
            }
            Self::Graph { graph, rest } => {
                [vec![&graph.vertices, &graph.edges], rest.written()].concat()
            }
            Self::Either(choices) => choices.iter().flat_map(WrittenLine::written).collect(),
        }
    }

    /// Its fields at any depth, each with whether it may be read more than once.
    pub fn fields(&self) -> Vec<(&WrittenField, bool)> {
        fn of_line(line: &WrittenLine) -> impl Iterator<Item = (&WrittenField, bool)> {
            line.fields.iter().map(|field| (field, field.count.is_some()))
        }
        match self {
            Self::Condition(_) => Vec::new(),
            Self::Line(line) => of_line(line).collect(),
            Self::Grid { field, .. } => vec![(&**field, false)],
            Self::Repeat { body, .. } => {
                body.iter().flat_map(Self::fields).map(|(field, _)| (field, true)).collect()
            }
            Self::Graph { rest, .. } => rest.fields.iter().map(|field| (field, true)).collect(),
            Self::Either(choices) => choices.iter().flat_map(of_line).collect(),
        }
    }
}

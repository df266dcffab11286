//! A description of a problem's input, with every name resolved. `description` makes and uses it.

use std::ops::Range;
use std::path::PathBuf;

/// An index into `Description::variables`. Variables are numbered as they are declared.
pub type VariableId = usize;

#[derive(Debug)]
pub struct Description {
    /// The file that the variables' and conditions' lines are of.
    pub file: PathBuf,
    pub variables: Vec<Variable>,
    pub parts: Vec<InputPart>,
}

/// A number that is read, the length of a text, a position, a count of characters or a total.
#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub line: usize,
    /// Its value is kept as a whole number of this many decimal places.
    pub decimals: u32,
    pub role: VariableRole,
    /// Some expression picks one of its values by position.
    pub is_indexed: bool,
}

/// The most that the rest of the input makes of a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum VariableRole {
    Unused,
    Operand,
    /// It is in an upper bound, so other numbers may be positions within it.
    Limit,
    /// It says how long something is.
    Size,
    /// It counts things that have sizes of their own, such as tests.
    Batch,
}

#[derive(Debug)]
pub enum InputPart {
    Number(NumberField),
    Text(TextField),
    Literal(String),
    LineEnd,
    /// An array, a `repeat`, or the edges of a graph.
    Repeat(Box<Repetition>),
    Either(Vec<Vec<InputPart>>),
    Check(StatedExpression),
    StartTotal(RunningTotal),
    AddToTotal(RunningTotal, Expression),
}

#[derive(Debug)]
pub struct NumberField {
    pub id: VariableId,
    pub range: StatedRange,
    pub least_decimals: u32,
    pub order: ValueOrder,
}

/// How a field's values relate across the rounds of the innermost repetition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueOrder {
    Any,
    Distinct,
    Sorted,
    Increasing,
    Permutation,
}

impl ValueOrder {
    pub fn forbids_equals(self) -> bool {
        !matches!(self, Self::Any | Self::Sorted)
    }
}

/// A word, or the rows of a grid. Its variable is the length of a row.
#[derive(Debug)]
pub struct TextField {
    pub id: VariableId,
    pub length: StatedRange,
    /// Only a grid has it.
    pub rows: Option<StatedExpression>,
    pub pattern: WordPattern,
    /// The characters that conditions count, each with the variable that holds its count.
    pub counted: Vec<(u8, VariableId)>,
    pub is_distinct: bool,
}

/// The characters that each position of a word may hold, each list with its plainest first.
#[derive(Clone, Debug)]
pub struct WordPattern {
    pub start: Vec<Vec<u8>>,
    pub middle: Vec<u8>,
    pub end: Vec<Vec<u8>>,
}

impl WordPattern {
    pub fn allowed_at(&self, position: usize, length: usize) -> &[u8] {
        let from_end = (position + self.end.len()).checked_sub(length);
        let fixed = self.start.get(position).or_else(|| self.end.get(from_end?));
        fixed.unwrap_or(&self.middle)
    }

    pub fn allows(&self, character: u8) -> bool {
        self.start.iter().chain(&self.end).chain([&self.middle]).any(|one| one.contains(&character))
    }
}

#[derive(Debug)]
pub struct Repetition {
    /// The number of the round, from 1.
    pub index: VariableId,
    pub count: RoundCount,
    pub body: Vec<InputPart>,
    /// Its rounds share one line.
    pub is_array: bool,
    /// No two rounds are alike.
    pub is_distinct: bool,
    /// The first two numbers of each round are then an edge.
    pub graph: Option<GraphRules>,
    /// The totals from outside that its rounds add to.
    pub totals: Vec<RunningTotal>,
    /// The index, and all that the body declares.
    pub variables: Range<VariableId>,
    /// Those of them that belong to repetitions within.
    pub nested: Vec<VariableId>,
}

#[derive(Debug)]
pub enum RoundCount {
    Stated(StatedExpression),
    /// The input does not say. The rounds end with the line, the input or the terminator.
    Open {
        id: VariableId,
        range: StatedRange,
        terminator: Option<String>,
    },
}

#[derive(Debug)]
pub struct GraphRules {
    pub vertices: StatedExpression,
    pub first_vertex: i128,
    /// The variables of an edge's two ends.
    pub ends: [VariableId; 2],
    pub kind: GraphKind,
    pub is_directed: bool,
    pub is_simple: bool,
    pub is_connected: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphKind {
    Any,
    Acyclic,
    Tree,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RunningTotal {
    pub id: VariableId,
    pub kind: TotalKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TotalKind {
    Sum,
    Min,
    Max,
}

#[derive(Clone, Debug)]
pub struct StatedRange {
    pub low: StatedExpression,
    pub high: StatedExpression,
}

/// An expression with the words that it was written in, for messages.
#[derive(Clone, Debug)]
pub struct StatedExpression {
    pub expression: Expression,
    pub text: String,
    pub line: usize,
}

/// Arithmetic on whole numbers. A condition is 1 when it holds, and else 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expression {
    Constant(i128),
    Value(VariableId),
    /// A variable's value in one round, from 1.
    Element(VariableId, Box<Expression>),
    Operation(Operator, Box<[Expression; 2]>),
}

impl Expression {
    pub fn operation(operator: Operator, left: Self, right: Self) -> Self {
        Self::Operation(operator, Box::new([left, right]))
    }

    pub fn variables(&self) -> Vec<VariableId> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Value(id) => vec![*id],
            Self::Element(id, position) => [vec![*id], position.variables()].concat(),
            Self::Operation(_, operands) => operands.iter().flat_map(Self::variables).collect(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Less,
    AtMost,
    Equal,
    Unequal,
    And,
    Or,
}

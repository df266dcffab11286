//! What `grader mutate` reports.

use serde::Serialize;

use super::{Finding, SandboxLevel};

#[derive(Debug, Serialize)]
pub struct MutationReport {
    pub format: u32,
    pub complete: bool,
    pub sandbox: SandboxLevel,
    /// Repeats the choice of mutants and the search when given to `--seed`.
    pub seed: u64,
    pub suite: String,
    pub mutants: MutantCounts,
    /// The fewest inputs that an unbroken program was tried on.
    pub tried: u64,
    /// By solution and line.
    pub results: Vec<MutationResult>,
    /// The files that hold the inputs which `--save` chose.
    pub saved: Vec<String>,
    /// Why the search or the saving stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// What became of the mutants. Each is in one of the counts after `total`.
#[derive(Debug, Default, Serialize)]
pub struct MutantCounts {
    pub total: usize,
    /// Left out by `--mutants`, or by Ctrl-C.
    pub not_tried: usize,
    pub not_built: usize,
    /// The compiler made the very same program.
    pub identical: usize,
    pub caught: usize,
    /// They pass the suite, and no input was found that breaks them.
    pub unbroken: usize,
    /// They pass the suite and are wrong.
    pub wrong: usize,
}

/// A wrong program that the suite accepts.
#[derive(Debug, Serialize)]
pub struct MutationResult {
    /// Such as `accepted/fast.cpp`.
    pub solution: String,
    /// None where the solution is wrong as it stands.
    pub change: Option<LineChange>,
    pub found: Finding,
}

#[derive(Clone, Debug, Serialize)]
pub struct LineChange {
    /// Within the solution.
    pub file: String,
    pub line: usize,
    pub kind: SlipKind,
    pub before: String,
    pub after: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SlipKind {
    Comparison,
    Constant,
    Operator,
    MinMax,
    NarrowerType,
    SmallerArray,
    DroppedStatement,
}

//! What `grader stress` reports.

use serde::Serialize;

use super::{CaseResult, Counterexample, SandboxLevel, Skipped};

#[derive(Debug, Serialize)]
pub struct SearchReport {
    pub format: u32,
    pub complete: bool,
    pub sandbox: SandboxLevel,
    /// Repeats the search when given to `--seed`.
    pub seed: u64,
    /// Sorted by path, then suite.
    pub results: Vec<SearchResult>,
    pub skipped: Vec<Skipped>,
}

#[derive(Clone, Debug, Serialize)]
pub struct SearchResult {
    pub path: String,
    pub suite: String,
    /// Inputs up to and including the first that failed. Those of shrinking are not counted.
    pub tried: u64,
    pub found: Option<Finding>,
    /// The compiler's words, or why the search could not go on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The file of the suite that holds the input, after `--save`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saved: Option<String>,
    /// One for each group that it fits. `saved` is the last.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub saved_to: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    #[serde(flatten)]
    pub example: Counterexample,
    pub shrinking: Shrinking,
    /// The failed run, with its message, diff and standard error.
    #[serde(skip)]
    pub run: CaseResult,
}

/// How far an input was shrunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shrinking {
    /// No simpler input that was offered fails in the same way.
    Minimal,
    /// Time ran out, or Ctrl-C came.
    Unfinished,
    /// The suite has no validator, so this is the smallest of the generated inputs that failed.
    Generated,
}

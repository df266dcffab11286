//! `samples.json`: a loaded suite's samples and rules, whatever format they were read from.
//!
//! Exports must keep opening: add fields with defaults, and never rename or remove one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::{
    CommandDialect, Comparison, Convention, ExpectedExit, FileRole, LooseComparison, TokenRules,
};

pub const FILE_NAME: &str = "samples.json";

/// Contents are given by their paths in the export, and times and sizes as `suite.toml` has them.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExportManifest {
    /// The id of the suite that it was made from.
    pub samples_of: String,
    pub limits: ExportedLimits,
    pub checker: ExportedChecker,
    #[serde(default)]
    pub dialect: crate::model::Dialect,
    pub included: BTreeMap<String, Vec<ExportedFile>>,
    pub submission: Option<ExportedRules>,
    pub tests: Option<ExportedTests>,
    pub steps: Vec<ExportedStep>,
    pub cases: Vec<ExportedCase>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExportedLimits {
    pub time: String,
    pub memory: String,
    pub output: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExportedFile {
    pub name: String,
    pub path: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
pub enum ExportedChecker {
    Compare(ExportedComparison),
    Program {
        program: Box<ExportedProgram>,
        convention: Convention,
        interactive: bool,
        max_passes: u32,
        limits: ExportedLimits,
        result_checker: Option<Box<ExportedProgram>>,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExportedProgram {
    pub language: String,
    pub entry: ExportedProgramFile,
    pub companions: Vec<ExportedProgramFile>,
    pub fallback: Option<Box<ExportedProgram>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExportedProgramFile {
    pub file: ExportedFile,
    #[serde(with = "FileRoleForm")]
    pub role: FileRole,
}

/// Without what follows from the cases' commands, which is worked out again from the samples.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExportedRules {
    pub languages: Vec<String>,
    pub required: Vec<String>,
    pub usual_files: Vec<String>,
    pub provided: Vec<ExportedFile>,
    pub flags: BTreeMap<String, Vec<String>>,
    pub build: Option<String>,
    pub run: Option<String>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub runs_in_project: bool,
    pub program_names: Vec<String>,
    pub tools: Vec<String>,
    pub skipped_packages: Vec<String>,
    #[serde(with = "DialectForm")]
    pub dialect: CommandDialect,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExportedTests {
    pub runner: ExportedTestRunner,
    /// The names of the test files.
    pub names: Vec<String>,
    /// Those files, and the fixtures.
    pub files: Vec<ExportedFile>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
pub enum ExportedTestRunner {
    /// By its id, since its shell lines belong to the version that runs them.
    Framework(String),
    Command {
        build: String,
        run: String,
    },
}

/// The steps form one chain, in their order.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExportedStep {
    pub files: Vec<ExportedFile>,
    pub command: String,
    pub input: Option<String>,
    pub is_replay: bool,
    pub time_limit: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExportedCase {
    pub name: String,
    pub title: Option<String>,
    pub hint: Option<String>,
    pub public_hint: Option<String>,
    pub input: Option<String>,
    pub args: Vec<String>,
    pub files: Vec<ExportedFile>,
    pub action: ExportedAction,
    /// How many of the steps come before it.
    pub steps: usize,
    pub time_limit: Option<String>,
    #[serde(default)]
    pub limits_stderr: bool,
    pub answer: Option<String>,
    pub stderr: Option<String>,
    pub exit: Option<ExpectedExit>,
    pub outputs: Vec<ExportedFile>,
    pub absent: Vec<String>,
    pub comparison: Option<ExportedComparison>,
    pub checker_args: Vec<String>,
    /// Whether standard output is judged, which a checker program may do without an answer.
    pub records_stdout: bool,
    /// Whether an output may also equal its answer as stored, before that is normalized.
    pub is_coursework: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
pub enum ExportedAction {
    Program,
    Command { line: String, prelude: String },
    Test { class: String, name: String, command: Option<String> },
}

#[derive(Serialize, Deserialize)]
pub struct ExportedComparison(#[serde(with = "ComparisonForm")] pub Comparison);

// The stored forms of the model's own types.

#[derive(Serialize, Deserialize)]
#[serde(remote = "Comparison", rename_all = "lowercase")]
enum ComparisonForm {
    Tokens(#[serde(with = "TokenRulesForm")] TokenRules),
    Lines,
    Exact,
    Loose(
        #[serde(with = "LooseForm")] LooseComparison,
        #[serde(with = "TokenRulesForm")] TokenRules,
    ),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "LooseComparison", rename_all = "snake_case")]
enum LooseForm {
    Contains,
    Suffix,
    Numbers,
    Pattern,
    TrimmedEqual,
    TrimmedSubstring,
    TrimmedPattern,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "TokenRules", deny_unknown_fields)]
struct TokenRulesForm {
    ignore_case: bool,
    exact_spacing: bool,
    #[serde(default)]
    exact_lines: bool,
    absolute_tolerance: Option<f64>,
    relative_tolerance: Option<f64>,
    #[serde(skip)]
    exact_integers: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "FileRole", rename_all = "lowercase")]
enum FileRoleForm {
    Source,
    Data,
    Supplied,
    Generated,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "CommandDialect", rename_all = "snake_case")]
enum DialectForm {
    Own,
    ForeignBash,
    ForeignSh,
}

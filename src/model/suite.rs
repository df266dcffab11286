use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::{Allowances, Blob, Limits, NamedFile, Program, Verdict};

/// A problem's cases and the rules for judging them, whatever layout they were read from.
#[derive(Clone, Debug)]
pub struct Suite {
    pub id: String,
    pub title: Option<String>,
    pub origin: Origin,
    pub limits: Limits,
    /// When set, `limits.time` only caps the runs that the real limit is derived from.
    pub derived_time_limit: Option<DerivedTimeLimit>,
    pub allowances: Allowances,
    /// Whether a BOM, UTF-16 and CRLF in inputs and answers are cleaned before use.
    pub normalize: bool,
    /// In the order they are judged.
    pub cases: Vec<Case>,
    pub scoring: Group,
    pub checker: Checker,
    pub reference: Option<Tool>,
    pub validators: Vec<Validator>,
    pub generators: Vec<Generator>,
    pub solutions: Vec<LabelledSolution>,
    /// Files added to every submission, by language id; `default` serves the other languages.
    pub included: BTreeMap<String, Vec<NamedFile>>,
    /// What is odd or unsupported, for the user to read.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Folder(PathBuf),
    Archive(PathBuf),
    Embedded,
    /// Sample files found beside a solution that has no suite.
    Samples,
}

/// The slowest accepted solution times `multiplier`, rounded up to a multiple of `resolution`.
#[derive(Clone, Copy, Debug)]
pub struct DerivedTimeLimit {
    pub multiplier: f64,
    pub resolution: Duration,
}

#[derive(Clone, Debug)]
pub struct Case {
    /// Such as `secret/small/one-plum`.
    pub name: String,
    pub input: Blob,
    /// Absent for some interactive problems, and before answers are generated.
    pub answer: Option<Blob>,
    /// Shown to students in full.
    pub sample: bool,
    /// Replaces the suite's comparison for this case.
    pub comparison: Option<Comparison>,
    pub checker_args: Vec<String>,
    /// Arguments for the submission, and files placed in its working folder.
    pub args: Vec<String>,
    pub files: Vec<NamedFile>,
    /// The setter's advice to whoever fails this case.
    pub hint: Option<String>,
}

impl Case {
    pub fn new(name: impl Into<String>, input: Blob, answer: Option<Blob>) -> Self {
        Self {
            name: name.into(),
            input,
            answer,
            sample: false,
            comparison: None,
            checker_args: Vec::new(),
            args: Vec::new(),
            files: Vec::new(),
            hint: None,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Checker {
    Compare(Comparison),
    Program(CheckerProgram),
}

#[derive(Clone, Debug)]
pub struct CheckerProgram {
    pub program: Program,
    pub convention: Convention,
    pub interactive: bool,
    /// Above 1, the checker may ask for another pass by writing `nextpass.in`.
    pub max_passes: u32,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    Testlib,
    Icpc,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    /// `tokens`, `float` and the ICPC default validator.
    Tokens(TokenRules),
    Lines,
    Exact,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TokenRules {
    pub ignore_case: bool,
    pub exact_spacing: bool,
    /// Two finite decimals match when either tolerance holds.
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}

/// The points that a checker program gave one case, in the way it gave them.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Award {
    /// Points as they are: ICPC's `score.txt`, testlib's `points`.
    Points(f64),
    /// A share of the case's points, from 0 to 1.
    Share(f64),
}

/// A node of the scoring tree. Only `score` and `suite` look inside.
#[derive(Clone, Debug)]
pub struct Group {
    pub name: String,
    pub points: f64,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug)]
pub enum Member {
    /// An index into `Suite::cases`.
    Case(usize),
    Group(Group),
}

/// A reference solver or a generator.
#[derive(Clone, Debug)]
pub enum Tool {
    /// The id of a problem in `reference`.
    Builtin(String),
    Program(Program),
}

#[derive(Clone, Debug)]
pub struct Validator {
    pub tool: Tool,
}

/// One `[[generate]]` table.
#[derive(Clone, Debug)]
pub struct Generator {
    pub name: String,
    pub tool: Tool,
    /// May hold `{seed}`.
    pub args: Vec<String>,
    pub count: Option<u32>,
}

/// One of the suite's own solutions, with what it should get.
#[derive(Clone, Debug)]
pub struct LabelledSolution {
    /// Such as `wrong_answer/greedy.c`.
    pub name: String,
    pub program: Program,
    /// Every case that runs gets one of these.
    pub permitted: Vec<Verdict>,
    /// Some case gets one of these, unless it is empty.
    pub required: Vec<Verdict>,
}

impl LabelledSolution {
    pub fn is_accepted(&self) -> bool {
        self.permitted == [Verdict::Accepted]
    }
}

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::{
    Allowances, Blob, ByteSize, Case, Comparison, Description, Dialect, Limits, NamedFile, Program,
    SubmissionRules, TestGroup, Verdict,
};

/// A problem's cases and the rules for judging them, whatever layout they were read from.
#[derive(Clone, Debug)]
pub struct Suite {
    pub id: String,
    pub title: Option<String>,
    /// Other names that mark a file as this problem's.
    pub aliases: Vec<String>,
    pub origin: Origin,
    /// The file that holds its cases, where that is another tool's.
    pub tool_file: Option<Blob>,
    /// It lacks the cases that count, so its score is no grade.
    pub samples_only: bool,
    pub limits: Limits,
    /// When set, `limits.time` only caps the runs that the real limit is derived from.
    pub derived_time_limit: Option<DerivedTimeLimit>,
    pub allowances: Allowances,
    /// Whether a BOM, UTF-16 and CRLF in inputs and answers are cleaned before use.
    pub normalize: bool,
    /// In the order they are judged.
    pub cases: Vec<Case>,
    /// What a case that `gen` adds is like, apart from its name and its input.
    pub new_case: Case,
    pub scoring: Group,
    pub checker: Checker,
    /// Scores the groups that have `grader_args`.
    pub custom_grader: Option<Program>,
    /// That of the programs which are graded on it.
    pub dialect: Dialect,
    pub reference: Option<Tool>,
    /// What `input` says that every input is like.
    pub description: Option<Arc<Description>>,
    /// In the order of their tables.
    pub subtasks: Vec<Subtask>,
    pub validators: Vec<Validator>,
    pub generators: Vec<Generator>,
    pub solutions: Vec<LabelledSolution>,
    /// Files added to every submission, by a language's name; `default` serves the other languages.
    pub included: BTreeMap<String, Vec<NamedFile>>,
    /// What is handed in and how it is built. None where any program on the standard streams will do.
    pub submission: Option<Arc<SubmissionRules>>,
    /// The unit tests, whose cases are known once `gen` has listed them.
    pub test_groups: Vec<Arc<TestGroup>>,
    /// What is odd or unsupported, for the user to read.
    pub warnings: Vec<String>,
    /// Unsupported parts that only `verify` would have used.
    pub unchecked: Vec<String>,
    /// Those of `warnings` that make the suite unfit to grade on, and so fail `verify`.
    pub defects: Vec<String>,
    /// Those of `warnings` that may change a grade, and so need attention in a class.
    pub doubts: Vec<String>,
    pub probes: Vec<Probe>,
}

impl Suite {
    /// No cases yet, and every default.
    pub fn new(id: impl Into<String>, origin: Origin) -> Self {
        Self {
            id: id.into(),
            title: None,
            aliases: Vec::new(),
            samples_only: origin == Origin::Samples,
            origin,
            tool_file: None,
            limits: Limits::default(),
            derived_time_limit: None,
            allowances: Allowances::new(),
            normalize: true,
            cases: Vec::new(),
            new_case: Case::new("", Blob::Embedded(b""), None),
            scoring: Group::default(),
            checker: Checker::Compare(Comparison::default()),
            custom_grader: None,
            dialect: Dialect::Usual,
            reference: None,
            description: None,
            subtasks: Vec::new(),
            validators: Vec::new(),
            generators: Vec::new(),
            solutions: Vec::new(),
            included: BTreeMap::new(),
            submission: None,
            test_groups: Vec::new(),
            warnings: Vec::new(),
            unchecked: Vec::new(),
            defects: Vec::new(),
            doubts: Vec::new(),
            probes: Vec::new(),
        }
    }

    /// The reference, unless solving a case takes more than one run on its input.
    pub fn answering_reference(&self) -> Option<&Tool> {
        self.reference.as_ref().filter(|_| self.needs_answers())
    }

    /// The comparison for what no checker program judges on this case.
    pub fn comparison_for(&self, case: &Case) -> Comparison {
        case.comparison.unwrap_or(match self.checker {
            Checker::Compare(comparison) => comparison,
            Checker::Program(_) => Comparison::default(),
        })
    }

    /// A checker that interacts, or that asks for further passes, can often do without.
    pub fn needs_answers(&self) -> bool {
        self.is_one_run() || self.answers_are_results()
    }

    /// Whether a program solves a case by reading its input once, with nobody to talk to.
    pub fn is_one_run(&self) -> bool {
        !matches!(&self.checker, Checker::Program(checker) if checker.interactive || checker.max_passes > 1)
    }

    /// Whether an answer is the result that the interactor writes when it talks to the reference.
    pub fn answers_are_results(&self) -> bool {
        // Only a package says so. A suite.toml's interactor may well do without answers.
        self.is_package()
            && matches!(&self.checker, Checker::Program(checker) if checker.result_checker.is_some())
    }

    /// Whether it comes from a contest system, whose ways it keeps.
    pub fn is_package(&self) -> bool {
        self.dialect != Dialect::Usual
    }

    /// Tells the user of something that may change a grade.
    pub fn doubt(&mut self, warning: impl ToString) {
        self.warnings.push(warning.to_string());
        self.doubts.push(warning.to_string());
    }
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
pub enum Checker {
    Compare(Comparison),
    Program(Box<CheckerProgram>),
}

impl Checker {
    pub fn is_interactive(&self) -> bool {
        matches!(self, Self::Program(checker) if checker.interactive)
    }

    /// The checker or interactor, then the checker of an interactor's result.
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        let (first, second) = match self {
            Self::Compare(_) => (None, None),
            Self::Program(checker) => (Some(&checker.program), checker.result_checker.as_ref()),
        };
        first.into_iter().chain(second)
    }
}

#[derive(Clone, Debug)]
pub struct CheckerProgram {
    pub program: Program,
    pub convention: Convention,
    pub interactive: bool,
    /// Above 1, the checker may ask for another pass by writing `nextpass.in`.
    pub max_passes: u32,
    pub limits: Limits,
    /// Has the last word on the result file of a testlib interactor that accepted.
    pub result_checker: Option<Program>,
    /// What some solution is expected to be told. A message that is cut short keeps these.
    pub sought_messages: Vec<String>,
}

impl CheckerProgram {
    /// One that judges a finished output, under the usual limits.
    pub fn new(program: Program, convention: Convention) -> Self {
        Self {
            program,
            convention,
            interactive: false,
            max_passes: 1,
            limits: Limits {
                time: Duration::from_secs(30),
                memory: ByteSize::mib(1024),
                output: ByteSize::mib(64),
            },
            result_checker: None,
            sought_messages: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Convention {
    Testlib,
    Icpc,
    Cms,
    Sinol,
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

impl Award {
    pub fn amount(self) -> f64 {
        let (Self::Points(amount) | Self::Share(amount)) = self;
        amount
    }
}

/// A node of the scoring tree. Only `score` and `suite` look inside.
#[derive(Clone, Debug, Default)]
pub struct Group {
    /// Empty when reports do not list the group.
    pub name: String,
    /// The full score, or 0 when there is no bound.
    pub points: f64,
    /// Indices into `Suite::cases`: those of all its members, which are in order.
    pub cases: Range<usize>,
    pub members: Vec<GroupMember>,
    pub worth: CaseWorth,
    pub aggregation: Aggregation,
    pub acceptance: Acceptance,
    /// Whether a rejected member makes the later ones pointless.
    pub stops: bool,
    /// Earlier cases that must all be accepted for this group to run.
    pub requires: Vec<Range<usize>>,
    /// Earlier cases of other groups that count in this one too, before its members. In order.
    pub shared: Vec<usize>,
    /// With these the suite's custom grader decides, in place of `aggregation` and `acceptance`.
    pub grader_args: Option<Vec<String>>,
    /// The verdict that a custom grader sees for it is its members' worst, and not their first.
    pub takes_worst_error: bool,
    /// Its score is rounded up to whole points.
    pub rounds_up: bool,
}

impl Group {
    /// With these cases as its members, which are worth nothing yet.
    pub fn of_cases(cases: Range<usize>) -> Self {
        Self { members: cases.clone().map(GroupMember::Case).collect(), cases, ..Self::default() }
    }

    /// For a case that has a worth of its own.
    pub fn of_one_case(case: usize, worth: CaseWorth) -> Self {
        Self { points: worth.accepted, worth, ..Self::of_cases(case..case + 1) }
    }
}

/// What each case directly in a group scores.
#[derive(Clone, Copy, Debug, Default)]
pub struct CaseWorth {
    pub accepted: f64,
    pub rejected: f64,
    pub checker_points: CheckerPoints,
    /// A score that cannot count is a judge error, and is not just dropped.
    pub is_strict: bool,
}

impl CaseWorth {
    pub fn of(accepted: f64, checker_points: CheckerPoints) -> Self {
        Self { accepted, checker_points, ..Self::default() }
    }
}

/// How `Award::Points` counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum CheckerPoints {
    #[default]
    Ignored,
    /// As they are, up to the case's worth.
    Bounded,
    /// As they are.
    Free,
    /// As they are, and an accepted case must have some.
    Unbounded,
    /// This many earn the case's whole worth.
    OutOf(f64),
}

/// How a group's score follows from its members' scores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Aggregation {
    AllOrNothing,
    #[default]
    Sum,
    Min,
    Max,
    Average,
}

/// Which members must be accepted for the group to count as accepted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Acceptance {
    #[default]
    All,
    Any,
    Always,
    /// As `All`, and a rejected group scores nothing.
    AllOrZero,
}

#[derive(Clone, Debug)]
pub enum GroupMember {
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
    pub name: String,
    pub tool: Tool,
    /// In an ICPC package only 42 means valid; elsewhere 0 does too.
    pub needs_42: bool,
    /// Placed in its working folder.
    pub files: Vec<NamedFile>,
    /// The name under which the input is there too.
    pub input_file: Option<&'static str>,
}

impl Validator {
    /// One that reads standard input alone, and exits with 0 if that is valid.
    pub fn new(name: impl Into<String>, tool: Tool) -> Self {
        Self { name: name.into(), tool, needs_42: false, files: Vec::new(), input_file: None }
    }
}

/// A case that tests the suite's own validators or checker, and on which nothing is graded.
#[derive(Clone, Debug)]
pub struct Probe {
    pub case: Case,
    pub kind: ProbeKind,
}

#[derive(Clone, Debug)]
pub enum ProbeKind {
    InvalidInput,
    ValidInput,
    InvalidOutput(Blob),
    ValidOutput(Blob),
}

/// What a `[[group]]` table asks of the inputs that count in its group.
#[derive(Clone, Debug)]
pub struct Subtask {
    /// A folder, a case, or the start of case names followed by `*`.
    pub name: String,
    /// The suite's description under the group's `where`.
    pub description: Option<Arc<Description>>,
    pub validator_args: Option<Vec<String>>,
    /// Names of the same kind, whose cases count in it too.
    pub includes: Vec<String>,
}

/// One `[[generate]]` table, or a package's command for one of its cases.
#[derive(Clone, Debug)]
pub struct Generator {
    pub name: String,
    pub kind: GeneratorKind,
    pub count: Option<u32>,
    /// The case as its package states it, apart from its input.
    pub case: Option<Case>,
    /// The file that the tool writes the input to, in place of printing it.
    pub output_file: Option<String>,
}

#[derive(Clone, Debug)]
pub enum GeneratorKind {
    /// With its arguments, which may hold `{seed}`.
    Tool(Tool, Vec<String>),
    /// The description has the conditions of the table and its groups.
    Random(Arc<Description>),
    /// As `Random`. Which cases there are shows only when they are drawn.
    Edges(Arc<Description>),
    /// The input is this file of the suite.
    Copy(Blob),
}

impl Generator {
    pub fn tool(&self) -> Option<&Tool> {
        match &self.kind {
            GeneratorKind::Tool(tool, _) => Some(tool),
            GeneratorKind::Random(_) | GeneratorKind::Edges(_) | GeneratorKind::Copy(_) => None,
        }
    }

    /// The width of the number never depends on `count`, so raising it renames no case.
    pub fn case_names(&self) -> impl Iterator<Item = String> {
        (1..=self.count.unwrap_or(1)).map(|number| match self.count {
            Some(_) => format!("{}-{number:02}", self.name),
            None => self.name.clone(),
        })
    }
}

/// One of the suite's own solutions, with what it should get.
#[derive(Clone, Debug)]
pub struct LabelledSolution {
    /// Such as `wrong_answer/greedy.c`.
    pub name: String,
    pub program: Program,
    pub expectations: Vec<Expectation>,
    /// The cases on which a derived time limit must leave room for it, as sorted indices.
    pub timed_cases: Vec<usize>,
}

impl LabelledSolution {
    /// A program that is not among the solutions, such as the reference, held to passing every case.
    pub fn accepted(program: &Program) -> Self {
        let expectation =
            Expectation { permitted: vec![Verdict::Accepted], ..Expectation::default() };
        let (name, program) = (program.entry.name.clone(), program.clone());
        Self { name, program, expectations: vec![expectation], timed_cases: Vec::new() }
    }

    pub fn is_accepted(&self) -> bool {
        self.expectations.iter().any(|e| e.scope.is_none() && e.permitted == [Verdict::Accepted])
    }
}

#[derive(Clone, Debug, Default)]
pub struct Expectation {
    /// Absent when it is about the whole suite.
    pub scope: Option<Scope>,
    /// Every case gets one of these, unless it is empty.
    pub permitted: Vec<Verdict>,
    /// Some case gets one of these, unless it is empty.
    pub required: Vec<Verdict>,
    /// Whether anything is permitted after the first case with a required verdict.
    pub lenient: bool,
    /// Whether a case for which the checker gave points, and not its plain acceptance, will do for `required`.
    pub takes_points: bool,
    pub score: Option<RangeInclusive<f64>>,
    /// Part of the checker's message on some case.
    pub message: Option<String>,
}

/// Some of a suite's cases.
#[derive(Clone, Debug)]
pub struct Scope {
    pub name: String,
    /// Indices into `Suite::cases`.
    pub cases: Vec<usize>,
}

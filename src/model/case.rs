//! A case: how a program is started, and what is expected of it.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Blob, Comparison, LenientRules, NamedFile};

#[derive(Clone, Debug)]
pub struct Case {
    /// Such as `secret/small/one-plum`.
    pub name: String,
    pub title: Option<String>,
    /// Shown to students in full.
    pub sample: bool,
    pub visibility: Visibility,
    /// What it is worth, where that is not a share of its group's points.
    pub points: Option<f64>,
    /// The setter's advice on a failure, which is as secret as the case.
    pub hint: Option<String>,
    /// The same, written for students to read even on a secret case.
    pub public_hint: Option<String>,

    pub input: Blob,
    pub args: Vec<String>,
    /// Placed in the working folder.
    pub files: Vec<NamedFile>,
    pub action: CaseAction,
    /// The last of the steps that make the working folder of the built project.
    pub setup: Option<Arc<SetupStep>>,
    /// Replaces the suite's.
    pub time_limit: Option<Duration>,
    /// Whether standard error counts towards the output limit.
    pub limits_stderr: bool,

    /// Standard output. Absent where it is not checked, and before answers are generated.
    pub answer: Option<Blob>,
    pub expected: Expected,
    /// Replaces the suite's checker for this case.
    pub comparison: Option<Comparison>,
    /// For a sample that was found beside a solution.
    pub leniency: Option<Arc<LenientRules>>,
    pub checker_args: Vec<String>,
    /// By validator name. Those under the empty name go to every validator.
    pub validator_args: BTreeMap<String, Vec<String>>,
    pub recording: Recording,
}

impl Case {
    pub fn new(name: impl Into<String>, input: Blob, answer: Option<Blob>) -> Self {
        Self {
            name: name.into(),
            title: None,
            sample: false,
            visibility: Visibility::Visible,
            points: None,
            hint: None,
            public_hint: None,
            input,
            args: Vec::new(),
            files: Vec::new(),
            action: CaseAction::Program,
            setup: None,
            time_limit: None,
            limits_stderr: false,
            answer,
            expected: Expected::default(),
            comparison: None,
            leniency: None,
            checker_args: Vec::new(),
            validator_args: BTreeMap::new(),
            recording: Recording { parts: vec![RecordedPart::Stdout], ..Recording::default() },
        }
    }

    /// A case with no input, of which nothing is expected or recorded yet.
    pub fn blank(name: impl Into<String>) -> Self {
        Self { recording: Recording::default(), ..Self::new(name, Blob::Embedded(b""), None) }
    }
}

/// When Gradescope shows students how a case went, from the soonest to the latest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    #[default]
    Visible,
    AfterDueDate,
    AfterPublished,
    Hidden,
}

/// What a case starts.
#[derive(Clone, Debug)]
pub enum CaseAction {
    /// The program, with the case's arguments.
    Program,
    Command {
        line: String,
        /// Shell lines that run first, in the same run, and that reports leave out.
        prelude: String,
    },
    UnitTest(Box<UnitTest>),
}

/// What a case expects beside standard output.
#[derive(Clone, Debug, Default)]
pub struct Expected {
    pub stderr: Option<Blob>,
    /// Without one, any status but 0 is a crash.
    pub exit: Option<ExpectedExit>,
    /// What the program must write in its working folder.
    pub files: Vec<NamedFile>,
    /// What it must not print on either stream.
    pub absent: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ExpectedExit {
    Status(u8),
    Nonzero,
    Any,
}

impl ExpectedExit {
    pub fn allows(self, status: i32) -> bool {
        match self {
            Self::Status(wanted) => status == i32::from(wanted),
            Self::Nonzero => status != 0,
            Self::Any => true,
        }
    }
}

impl fmt::Display for ExpectedExit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Status(status) => status.fmt(f),
            Self::Nonzero => f.write_str("nonzero"),
            Self::Any => f.write_str("any"),
        }
    }
}

/// The expectations that lie in files of their own, which `gen` writes.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    /// The files' path in the suite without an extension. None where the input's name decides.
    pub stem: Option<String>,
    /// The paths of the input and the answer, where a package dictates them.
    pub paths: Option<[String; 2]>,
    pub parts: Vec<RecordedPart>,
    /// Its folder of outputs says that there are none.
    pub has_no_files_mark: bool,
}

impl Recording {
    pub fn has(&self, part: RecordedPart) -> bool {
        self.parts.contains(&part)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RecordedPart {
    Stdout,
    Stderr,
    Exit,
    Files,
}

impl RecordedPart {
    /// The file or folder that holds this part of the case at `stem`.
    pub fn path(self, stem: &str) -> String {
        let extension = match self {
            Self::Stdout => "ans",
            Self::Stderr => "err",
            Self::Exit => "exit",
            Self::Files => "outputs",
        };
        format!("{stem}.{extension}")
    }
}

/// The most cases that may each start from the files of the one before. All their folders are kept.
pub const MOST_STEPS: usize = 500;

/// A command that changes a built project's folder. Cases that share a step share its one run.
#[derive(Debug)]
pub struct SetupStep {
    pub previous: Option<Arc<SetupStep>>,
    /// Laid over the folder first.
    pub files: Vec<NamedFile>,
    /// A shell line, or nothing.
    pub command: String,
    pub input: Blob,
    pub kind: StepKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    /// It has a build's limits, and the case that follows it fails if it does.
    Build,
    /// An earlier case, with its own time limit, run again for the files that it leaves. It may fail.
    Replay(Option<Duration>),
}

impl SetupStep {
    pub fn new(previous: Option<Arc<Self>>, command: String) -> Self {
        Self {
            previous,
            files: Vec::new(),
            command,
            input: Blob::Embedded(b""),
            kind: StepKind::Build,
        }
    }

    /// This step, then each before it.
    pub fn backwards(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |step| step.previous.as_deref())
    }
}

/// The sample tests or the secret ones, which are built and run apart.
#[derive(Debug)]
pub struct TestGroup {
    pub sample: bool,
    /// The names of its own test files.
    pub files: Vec<String>,
    /// Adds the tests to the project, and builds them.
    pub setup: Arc<SetupStep>,
    /// The shell line that runs them all and writes a report.
    pub command: String,
}

#[derive(Clone, Debug)]
pub struct UnitTest {
    pub group: Arc<TestGroup>,
    pub id: TestId,
    /// The shell line that runs this test alone, if there is one.
    pub command: Option<String>,
    /// Every listed test of the suite, on the one case of a group that answers for any other.
    pub listed: Option<Vec<TestId>>,
}

/// A unit test as its framework's report names it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TestId {
    /// Empty where there is none.
    pub class: String,
    pub name: String,
}

impl fmt::Display for TestId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.class.as_str() {
            "" => f.write_str(&self.name),
            class => write!(f, "{class}.{}", self.name),
        }
    }
}

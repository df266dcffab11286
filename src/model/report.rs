//! What a run found, as the JSON report holds it.
//!
//! Stored reports must keep opening: add fields with defaults, and never rename or remove one.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::json_fields::{is_default, optional_plain_number, plain_number};
use super::{
    Assignment, Attempt, Award, LayoutChoice, Leniency, SandboxLevel, SkipKind, Skipped, Student,
    Verdict, Visibility,
};

pub const REPORT_FORMAT: u32 = 1;

/// What a run found. It holds no grades, so those of a stored report are never taken on trust.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub complete: bool,
    pub sandbox: SandboxLevel,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Part of the work was left out on purpose, so a missing result does not mean a missing file.
    #[serde(default, skip_serializing_if = "is_default")]
    pub subset: bool,
    #[serde(default)]
    pub assignment: Assignment,
    /// The suites, sorted by id, with those of the assignment that nobody submitted to.
    #[serde(default)]
    pub suites: Vec<SuiteSummary>,
    /// One result for each submission, sorted by path and then suite.
    pub results: Vec<SubmissionResult>,
    #[serde(default)]
    pub skipped: Vec<Skipped>,
    /// How each path was read, sorted by path.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub layouts: Vec<LayoutChoice>,
}

impl Report {
    pub fn refused_files(&self) -> impl Iterator<Item = &Skipped> {
        self.skipped.iter().filter(|file| file.kind == SkipKind::Refused)
    }

    /// Whether some of the work that was handed in may have no result here.
    pub fn is_partial(&self) -> bool {
        !self.complete || self.subset || self.shard.as_ref().is_some_and(|shard| shard.count > 1)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// Which shard this is, from 1.
    pub index: u32,
    pub count: u32,
    /// A digest of the whole run's submissions, suites and limits: equal in shards that belong together.
    pub run: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SuiteSummary {
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(serialize_with = "plain_number")]
    pub max_score: f64,
    #[serde(default)]
    pub samples: Vec<SampleCase>,
    /// Why the suite may not judge as its author meant.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SampleCase {
    pub name: String,
    pub input: Excerpt,
    pub answer: Excerpt,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SubmissionResult {
    pub path: String,
    pub author: Option<String>,
    pub suite: String,
    pub language: String,
    /// The overall verdict: SKIP when an interruption came before it was known.
    pub verdict: Verdict,
    /// The score in the suite's own points. None for a judge error or an unfinished submission.
    #[serde(serialize_with = "optional_plain_number")]
    pub score: Option<f64>,
    #[serde(serialize_with = "plain_number")]
    pub max_score: f64,
    pub cached: bool,
    pub cases: Vec<CaseResult>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupScore>,
    /// The score, split by when students may see it. Empty when every case is visible.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<PartScore>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student: Option<Student>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub attempt: Attempt,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<Verdict>,
    /// Graded on an exported suite, or on the sample files beside it for want of a suite.
    #[serde(default, skip_serializing_if = "is_default")]
    pub samples_only: bool,
    /// `--case` left cases out, so the verdict is that of the others and there is no score.
    #[serde(default, skip_serializing_if = "is_default")]
    pub some_cases: bool,
    /// The time limit, with the language's allowance.
    #[serde(default)]
    pub time_limit_ms: u64,
    #[serde(default)]
    pub memory_limit_kib: u64,
    /// The compiler's words for CE, or the cause of a JE that no single case had.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The compiler's words without the lines of the suite's own files that they quote, if they quote any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student_message: Option<String>,
    /// What the compiler said of the author's own files, in a build that succeeded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warnings: Option<String>,
    /// Advice drawn from the source and the compiler alone, so students may always see it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// The author's sources that had to be left out for it to build.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<String>,
    /// For a failure, the sources that were linked in although it is not seen to use them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub linked_unused: Vec<String>,
    /// For a failure, why the program seems to be for another toolchain: "is written in Python 2".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<String>,
    /// The program's files, the entry file first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<SourceText>,
    /// Equal for students' programs that differ only in names, comments and spacing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub structure_digest: Option<String>,
    /// A minimal failing input, from `--explain`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Counterexample>,
}

impl SubmissionResult {
    pub fn is_as_expected(&self) -> bool {
        self.verdict == self.expected.unwrap_or(Verdict::Accepted)
    }

    /// Its path and its suite, which no other result of a report has.
    pub fn key(&self) -> (String, String) {
        (self.path.clone(), self.suite.clone())
    }

    /// Whether every case that counts was run, or could not be.
    pub fn is_finished(&self) -> bool {
        self.verdict != Verdict::Skipped && !self.some_cases
    }

    pub fn first_failure(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.verdict.is_failure())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupScore {
    pub name: String,
    #[serde(serialize_with = "plain_number")]
    pub score: f64,
    #[serde(serialize_with = "plain_number")]
    pub max_score: f64,
}

/// What the cases of one visibility add to the score of those that are shown sooner.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartScore {
    pub visibility: Visibility,
    #[serde(serialize_with = "optional_plain_number")]
    pub score: Option<f64>,
    #[serde(serialize_with = "plain_number")]
    pub max_score: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// The suite's advice on this failure, which students may read even on a secret case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sample: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub visibility: Visibility,
    /// Load on the machine could have decided it: it was near the time limit, or out of wall time.
    #[serde(default, skip_serializing_if = "is_default")]
    pub borderline: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub award: Option<Award>,
    /// What was allowed on a solution's own sample.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allowances: Vec<Leniency>,
    /// A digest of a wrong output: equal for programs that printed the same thing on this case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_digest: Option<String>,
    /// Why it failed. Kept for failed samples and a submission's first few other failures.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Arc<Detail>>,
}

impl CaseResult {
    /// Its name, with its title if it has one.
    pub fn label(&self) -> String {
        match &self.title {
            Some(title) => format!("{} ({title})", self.name),
            None => self.name.clone(),
        }
    }

    /// A case with a verdict but no run behind it.
    pub fn unmeasured(name: String, sample: bool, verdict: Verdict) -> Self {
        Self {
            name,
            title: None,
            hint: None,
            verdict,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kib: 0,
            sample,
            visibility: Visibility::Visible,
            borderline: false,
            award: None,
            allowances: Vec::new(),
            output_digest: None,
            detail: None,
        }
    }
}

/// Why a case failed. Any field, even an exit status, can carry the input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    /// One line: the signal, the limit that fired, the first difference or the checker's words.
    pub message: String,
    /// What students get in its place, where that has words which are for judges.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub student_message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// A hard limit that the grader was started under may be the cause.
    #[serde(skip_serializing_if = "is_default")]
    pub inherited_limit: bool,
    /// What was run, as a shell line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// The start of the input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Excerpt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<Diff>,
    /// Of standard error and of files.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_diffs: Vec<NamedDiff>,
    /// What a unit test, a sanitizer or a set-up command said of the failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finding: Option<Excerpt>,
    /// The end of standard output, where there is no diff of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stdout: Option<Excerpt>,
    /// The end of standard error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<Excerpt>,
    /// The end of an interactive exchange: `> ` starts the program's lines, `< ` the interactor's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcript: Option<Excerpt>,
}

impl Detail {
    /// The parts in which a program or its tools may have said what they lacked.
    pub fn error_texts(&self) -> impl Iterator<Item = &str> {
        [&self.stderr, &self.finding, &self.stdout]
            .into_iter()
            .flatten()
            .map(|said| said.text.as_str())
    }
}

/// A bounded piece of some text, passed through `text::printable`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Excerpt {
    pub text: String,
    /// Bytes left out on either side.
    #[serde(skip_serializing_if = "is_default")]
    pub omitted_before: u64,
    #[serde(skip_serializing_if = "is_default")]
    pub omitted_after: u64,
}

/// Windows of the answer and the output around their first difference.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Diff {
    pub expected: Excerpt,
    pub actual: Excerpt,
    /// The line, from 1, on which each window starts.
    pub expected_line: u64,
    pub actual_line: u64,
    /// The output's line with the first difference that counts, or 0 when it is not known.
    pub wrong_line: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedDiff {
    /// `standard error`, or a file's name.
    pub name: String,
    #[serde(flatten)]
    pub diff: Diff,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceText {
    pub name: String,
    #[serde(flatten)]
    pub content: Excerpt,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counterexample {
    pub input: String,
    pub expected: String,
    pub actual: String,
    pub verdict: Verdict,
}

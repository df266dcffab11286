//! What the grader needs to know of a unit-test framework.

use std::fmt::Debug;

use crate::language::definition::Language;
use crate::language::warm_up::WarmUp;
use crate::model::{SubmissionRules, TestId};

/// In `model::REPORT_FOLDER`.
pub const REPORT: &str = ".grader/reports/report.xml";

/// One of a student's text files.
pub struct OwnSource<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

pub trait Framework: Debug + Sync {
    fn id(&self) -> &'static str;

    /// The id of the language that its tests are written in.
    fn language(&self) -> &'static str;

    /// What to install when it is missing.
    fn package(&self) -> &'static str;

    /// That language, changed so that only a tool which has the framework is found.
    fn adapt_language(&self, _language: &mut Language) {}

    /// Whether its libraries are on this machine or among the provided files.
    fn is_present(&self, _rules: &SubmissionRules) -> bool {
        true
    }

    /// The names and texts of the grader's own files that go into each project.
    fn support_files(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Whether a file among the tests is a copy of a library, and so is provided to every build.
    fn is_library(&self, _name: &str) -> bool {
        false
    }

    /// A test's source as it is built.
    fn adapt_test(&self, source: String) -> String {
        source
    }

    /// Whether a student's file could change how the tests run, or is a test of their own.
    fn is_disturbed_by(&self, file: &OwnSource) -> bool;

    /// What would speed up `build` and `build_tests`.
    fn warm_up(&self) -> Option<&'static WarmUp> {
        None
    }

    /// Builds what needs no student's file. It runs once, and may fail in part.
    fn shared_build(&self, _rules: &SubmissionRules) -> Option<String> {
        None
    }

    /// Builds a student's sources and the provided ones, without any test.
    fn build(&self, _rules: &SubmissionRules, _own: &[OwnSource]) -> Option<String> {
        None
    }

    fn build_tests(&self, _rules: &SubmissionRules, _tests: &[&str]) -> Option<String> {
        None
    }

    /// Runs the tests in these files, or `only` one of them.
    fn run(&self, rules: &SubmissionRules, tests: &[&str], only: Option<&TestId>) -> String;
}

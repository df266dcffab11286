//! Exit codes, and what leads to each.

use crate::model::{Error, ErrorKind, Report, SkipKind, SubmissionResult, Verdict};
use crate::{report, text};

/// In rising order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success = 0,
    Failure = 1,
    BadInput = 2,
    NotJudged = 3,
    Interrupted = 130,
}

impl Exit {
    pub fn of_error(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::Input => Self::BadInput,
            ErrorKind::Judge => Self::NotJudged,
            ErrorKind::Interrupted => Self::Interrupted,
        }
    }
}

/// Prints the error, and gives its exit code.
pub fn complain(error: &Error) -> Exit {
    report::print_error(&format!("error: {}\n", text::printable(error.to_string())));
    Exit::of_error(error.kind)
}

/// The exit code of `run` or `merge`.
pub fn exit_for(report: &Report, needs_attention: bool, exit_zero: bool) -> Exit {
    if report.results.iter().any(|result| result.verdict == Verdict::JudgeError) {
        return Exit::NotJudged;
    }
    // A tester beside the solution is run only to be sure that it is not the solution.
    let is_aside =
        |result: &SubmissionResult| result.attempt.superseded && result.attempt.is_incidental();
    let has_failure = needs_attention
        || report.results.iter().any(|result| !result.is_as_expected() && !is_aside(result))
        // A file that could not be read was not accepted.
        || report.skipped.iter().any(|file| file.kind == SkipKind::Refused);
    if has_failure && !exit_zero { Exit::Failure } else { Exit::Success }
}

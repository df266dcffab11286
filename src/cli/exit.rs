//! Exit codes, and what leads to each.

use crate::gradebook::Gradebook;
use crate::model::{Error, ErrorKind, SubmissionResult, Verdict};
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
    /// What `--exit-zero` makes of it, if that was given.
    pub fn or_zero(self, exit_zero: bool) -> Self {
        if exit_zero && self == Self::Failure { Self::Success } else { self }
    }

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

/// The exit code of `run` or `merge`. `has_new_trouble` is against the baseline, if there is one.
pub fn exit_for(book: &Gradebook, has_new_trouble: bool) -> Exit {
    let report = book.report;
    if report.results.iter().any(|result| result.verdict == Verdict::JudgeError) {
        return Exit::NotJudged;
    }
    // A tester beside the solution is run only to be sure that it is not the solution.
    let is_aside =
        |result: &SubmissionResult| result.attempt.superseded && result.attempt.is_incidental();
    // `--case` may leave a program without any case to run.
    let fails = |result: &SubmissionResult| {
        result.verdict != Verdict::Skipped && !result.is_as_expected() && !is_aside(result)
    };
    let has_failure = match &book.changes {
        Some(changes) => has_new_trouble || changes.iter().any(|change| change.regression),
        None => {
            !book.attention.is_empty()
                || report.results.iter().any(fails)
                // A file that could not be read was not accepted.
                || report.refused_files().next().is_some()
        }
    };
    if has_failure { Exit::Failure } else { Exit::Success }
}

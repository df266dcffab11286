//! Exit codes, and what leads to each.

use crate::model::{Error, ErrorKind, Report, SkipKind, Verdict};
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

pub fn exit_for(report: &Report, exit_zero: bool) -> Exit {
    let exits = report.results.iter().map(|result| match result.verdict {
        Verdict::JudgeError => Exit::NotJudged,
        _ if result.is_as_expected() => Exit::Success,
        _ => Exit::Failure,
    });
    // A file that could not be read was not accepted.
    let refusals =
        report.skipped.iter().filter(|file| file.kind == SkipKind::Refused).map(|_| Exit::Failure);
    let exits = exits.chain(refusals).filter(|exit| !(exit_zero && *exit == Exit::Failure));
    exits.max().unwrap_or(Exit::Success)
}

//! Reads a checker's decision from its exit status, its messages and its files.

use std::collections::BTreeMap;

use super::fault::fault;
use crate::exec::describe_ending;
use crate::model::{Award, Blob, CheckerProgram, Convention, Verdict};
use crate::runner::{Ending, Finished};
use crate::text;

const MESSAGE_BYTES: usize = 600;
/// A runtime that dies of an exception exits with 1 or 2, which to testlib mean a wrong answer.
const CRASH_SIGNS: [&str; 4] =
    ["Traceback (most recent call last)", "Exception in thread \"", "\ngoroutine ", "\nNode.js v"];

/// The files that a checker left in its feedback folder.
pub type FeedbackFiles = BTreeMap<String, Blob>;

pub struct CheckerResult {
    pub verdict: Verdict,
    pub message: String,
    pub award: Option<Award>,
}

impl CheckerResult {
    pub fn broken(message: String) -> Self {
        Self { verdict: Verdict::JudgeError, message, award: None }
    }
}

pub fn is_acceptance(convention: Convention, ending: Ending) -> bool {
    matches!(
        (convention, ending),
        (Convention::Icpc, Ending::Exited(42)) | (Convention::Testlib, Ending::Exited(0 | 7))
    )
}

/// What a checker that has ended decided. `said` is its standard output.
pub fn read_result(
    checker: &CheckerProgram,
    finished: &Finished,
    said: &[u8],
    feedback: &FeedbackFiles,
) -> CheckerResult {
    let role = if checker.interactive { "interactor" } else { "checker" };
    let file = |name: &str| {
        Some(String::from_utf8_lossy(&feedback.get(name)?.read().ok()?).trim().to_owned())
    };
    let stderr = String::from_utf8_lossy(&finished.stderr_end);
    let sources = [file("judgemessage.txt"), file("teammessage.txt"), file("judgeerror.txt")];
    let mut words = sources.into_iter().flatten().collect::<Vec<_>>().join(" ");
    if words.trim().is_empty() {
        words = format!("{stderr} {}", String::from_utf8_lossy(said));
    }
    let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
    let start = || text::head_excerpt(words.as_bytes(), words.len() as u64, MESSAGE_BYTES).text;
    let end = || text::tail_excerpt(words.as_bytes(), words.len() as u64, MESSAGE_BYTES).text;
    let broken = |cause: String| {
        CheckerResult::broken(
            format!("the {role} {cause}: {}", end()).trim_end_matches([':', ' ']).into(),
        )
    };

    let status = match finished.facts.ending {
        Ending::Exited(status) if finished.facts.stopped.is_none() => status,
        ending => {
            let fault = fault(&finished.facts, checker.limits, || false);
            return broken(fault.map_or_else(|| describe_ending(ending), |fault| fault.1));
        }
    };
    let decision = match checker.convention {
        Convention::Icpc => icpc(status, file("score.txt"), file("score_multiplier.txt")),
        Convention::Testlib
            if status != 0 && CRASH_SIGNS.iter().any(|sign| stderr.contains(sign)) =>
        {
            Err("crashed".into())
        }
        Convention::Testlib => testlib(status, &words),
    };
    match decision {
        Ok((Verdict::WrongAnswer, award)) if words.is_empty() => CheckerResult {
            verdict: Verdict::WrongAnswer,
            message: format!("the {role} rejected the output"),
            award,
        },
        Ok((verdict, award)) => CheckerResult { verdict, message: start(), award },
        Err(cause) => broken(cause),
    }
}

type Decision = Result<(Verdict, Option<Award>), String>;

fn score(text: &str) -> Result<f64, String> {
    let number = text.split_whitespace().next().and_then(|number| number.parse::<f64>().ok());
    number
        .filter(|number| number.is_finite() && *number >= 0.0)
        .ok_or_else(|| "gave a score that is no number of 0 or more".into())
}

fn icpc(status: i32, points: Option<String>, share: Option<String>) -> Decision {
    match (status, points, share) {
        (43, ..) => Ok((Verdict::WrongAnswer, None)),
        (42, Some(_), Some(_)) => Err("wrote both score.txt and score_multiplier.txt".into()),
        (42, Some(points), None) => Ok((Verdict::Accepted, Some(Award::Points(score(&points)?)))),
        (42, None, Some(share)) => match score(&share)? {
            share @ ..=1.0 => Ok((Verdict::Accepted, Some(Award::Share(share)))),
            _ => Err("gave a score multiplier above 1".into()),
        },
        (42, None, None) => Ok((Verdict::Accepted, None)),
        _ => Err(format!("exited with status {status}, where 42 accepts and 43 rejects")),
    }
}

fn testlib(status: i32, words: &str) -> Decision {
    let partial = |amount: f64, award| {
        Ok((if amount > 0.0 { Verdict::Accepted } else { Verdict::WrongAnswer }, Some(award)))
    };
    // `_pc(n)` exits with n, so only its message tells it from the other statuses.
    if let Some((percent, _)) =
        words.strip_prefix("partially correct (").and_then(|rest| rest.split_once(')'))
    {
        let share = (score(percent)? / 100.0).min(1.0);
        return partial(share, Award::Share(share));
    }
    match status {
        0 => Ok((Verdict::Accepted, None)),
        // Wrong, badly presented, followed by extra output, and cut short.
        1 | 2 | 4 | 8 => Ok((Verdict::WrongAnswer, None)),
        3 => Err("reported a fault of its own".into()),
        7 => {
            let points = score(words.split_once("points ").map_or(words, |split| split.1))?;
            partial(points, Award::Points(points))
        }
        _ => Err(format!("exited with the unknown status {status}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn testlib_statuses_and_scores() {
        assert_eq!(testlib(0, "ok"), Ok((Verdict::Accepted, None)));
        assert_eq!(testlib(2, "wrong output format"), Ok((Verdict::WrongAnswer, None)));
        assert_eq!(
            testlib(7, "points 2.5 half"),
            Ok((Verdict::Accepted, Some(Award::Points(2.5))))
        );
        assert_eq!(
            testlib(50, "partially correct (50) "),
            Ok((Verdict::Accepted, Some(Award::Share(0.5))))
        );
        assert!(
            testlib(3, "FAIL").is_err()
                && testlib(9, "").is_err()
                && testlib(7, "points nan").is_err()
        );
    }

    #[test]
    fn an_icpc_validator_that_exits_zero_is_broken() {
        assert!(icpc(0, None, None).is_err());
        assert_eq!(icpc(43, Some("9".into()), None), Ok((Verdict::WrongAnswer, None)));
        assert_eq!(
            icpc(42, None, Some("0.25".into())),
            Ok((Verdict::Accepted, Some(Award::Share(0.25))))
        );
    }
}

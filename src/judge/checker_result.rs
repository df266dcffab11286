//! Reads a checker's decision from its exit status, its messages and its files.

use std::collections::BTreeMap;

use super::fault::fault;
use super::printed_ruling;
use super::testlib_ruling::{self, Decision, score};
use crate::exec::describe_ending;
use crate::model::{Award, Blob, CheckerProgram, Convention, Verdict};
use crate::runner::{Ending, Finished};
use crate::text;

const MESSAGE_BYTES: usize = 600;

/// The files that a checker left in its feedback folder.
pub type FeedbackFiles = BTreeMap<String, Blob>;

pub struct CheckerResult {
    pub verdict: Verdict,
    pub message: String,
    /// What a student may read in its place.
    pub student_message: Option<String>,
    pub award: Option<Award>,
}

impl CheckerResult {
    pub fn broken(message: String) -> Self {
        Self { verdict: Verdict::JudgeError, message, student_message: None, award: None }
    }
}

pub fn is_acceptance(convention: Convention, ending: Ending) -> bool {
    matches!(
        (convention, ending),
        (Convention::Icpc, Ending::Exited(42)) | (Convention::Testlib, Ending::Exited(0 | 7))
    )
}

/// What a checker that has ended decided. `said` is its standard output, and `output` the program's.
pub fn read_result(
    checker: &CheckerProgram,
    finished: &Finished,
    said: &[u8],
    feedback: &FeedbackFiles,
    output: &Blob,
) -> CheckerResult {
    let role = if checker.interactive { "interactor" } else { "checker" };
    let file = |name: &str| {
        Some(String::from_utf8_lossy(&feedback.get(name)?.read().ok()?).trim().to_owned())
    };
    let stderr = String::from_utf8_lossy(&finished.stderr_end);
    let sources = [file("judgemessage.txt"), file("teammessage.txt"), file("judgeerror.txt")];
    let mut words = sources.into_iter().flatten().collect::<Vec<_>>().join(" ");
    let (said, has_ended_well) = (String::from_utf8_lossy(said), finished.facts.succeeded());
    if words.trim().is_empty() {
        words = match checker.convention {
            Convention::Cms if has_ended_well => printed_ruling::cms_message(&stderr).into(),
            Convention::Sinol if !said.is_empty() => said.lines().nth(1).unwrap_or_default().into(),
            _ => format!("{stderr} {said}"),
        };
    }
    let words = text::single_spaced(&words);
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
    let is_cut = finished.stderr_length > finished.stderr_end.len() as u64;
    let decision = match checker.convention {
        Convention::Icpc => icpc(status, file("score.txt"), file("score_multiplier.txt")),
        Convention::Cms => printed_ruling::cms(status, &said),
        Convention::Sinol => printed_ruling::sinol(status, &said),
        // Its own ruling is lost, and any other status needs one.
        Convention::Testlib if is_cut && !matches!(status, 1 | 2 | 4 | 8) => {
            Err("printed too much for its ruling to be found".into())
        }
        Convention::Testlib => {
            let all = format!("{said}\n{stderr}");
            testlib_ruling::decide(status, &all, |text| holds_words(output, text))
        }
    };
    let (verdict, award) = match decision {
        Ok(decision) => decision,
        Err(cause) => return broken(cause),
    };
    let or_rejection = |message: String| match verdict {
        Verdict::WrongAnswer if message.is_empty() => format!("the {role} rejected the output"),
        _ => message,
    };
    // In the ICPC format all else that a checker says is for the judges.
    let for_team = || {
        let words = text::single_spaced(&file("teammessage.txt").unwrap_or_default());
        or_rejection(text::head_excerpt(words.as_bytes(), 0, MESSAGE_BYTES).text)
    };
    let is_for_judges = checker.convention == Convention::Icpc
        || feedback.keys().any(|name| name.starts_with("judge"));
    let mut message = or_rejection(start());
    for sought in &checker.sought_messages {
        if words.contains(sought) && !message.contains(sought) {
            message += &format!(" ... {}", text::printable(sought));
        }
    }
    let student_message = is_for_judges.then(for_team).filter(|own| *own != message);
    CheckerResult { verdict, message, student_message, award }
}

/// Whether the output has these words one after another, however it spaces them.
fn holds_words(output: &Blob, text: &str) -> bool {
    let words: Vec<String> = text.split_whitespace().map(regex::escape).collect();
    let pattern = regex::bytes::Regex::new(&words.join(r"\s+"));
    // What cannot be shown to be the checker's own is not trusted.
    pattern.ok().zip(output.read().ok()).is_none_or(|(pattern, output)| pattern.is_match(&output))
}

fn icpc(status: i32, points: Option<String>, share: Option<String>) -> Decision {
    match (status, points, share) {
        // Whether it may have a score all the same is for the suite to say.
        (43, points, share) => {
            Ok((Verdict::WrongAnswer, points.or(share).map(|_| Award::Share(1.0))))
        }
        (42, Some(_), Some(_)) => Err("wrote both score.txt and score_multiplier.txt".into()),
        (42, Some(points), None) => {
            Ok((Verdict::Accepted, Some(Award::Points(signed_score(&points)?))))
        }
        (42, None, Some(share)) => match score(&share)? {
            share @ ..=1.0 => Ok((Verdict::Accepted, Some(Award::Share(share)))),
            _ => Err("gave a score multiplier above 1".into()),
        },
        (42, None, None) => Ok((Verdict::Accepted, None)),
        _ => Err(format!("exited with status {status}, where 42 accepts and 43 rejects")),
    }
}

/// A legacy package may give less than 0.
fn signed_score(text: &str) -> Result<f64, String> {
    text.strip_prefix('-').map_or_else(|| score(text), |amount| Ok(-score(amount)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_icpc_validator_that_exits_zero_is_broken() {
        assert!(icpc(0, None, None).is_err());
        assert_eq!(icpc(43, None, None), Ok((Verdict::WrongAnswer, None)));
        assert_eq!(
            icpc(42, None, Some("0.25".into())),
            Ok((Verdict::Accepted, Some(Award::Share(0.25))))
        );
    }
}

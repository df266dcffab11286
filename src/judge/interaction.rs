//! Interactive problems: who is to blame when two programs fail together.

use std::time::Duration;

use super::case_run::{CaseRun, RunOutcome};
use super::checker_pass::CheckerPass;
use super::checker_result::is_acceptance;
use crate::exec::Executor;
use crate::model::Blob;
use crate::model::{Excerpt, Verdict};
use crate::runner::{Conversation, RunError, Speaker, Stop, converse};
use crate::text;

/// The program also waits for the interactor to start and to think.
const EXTRA_WALL_TIME: Duration = Duration::from_secs(2);
/// More than can be on its way to an interactor when that ends.
const QUOTABLE_BYTES: usize = 2 << 20;
const TRANSCRIPT_BYTES: usize = 1024;

pub(super) fn interact(
    executor: &mut Executor,
    run: CaseRun,
    pass: &mut CheckerPass,
) -> Result<RunOutcome, RunError> {
    let (program_files, interactor_files) = (run.files()?, pass.files(None)?);
    let (mut program, mut interactor) =
        (run.launch(&program_files), pass.launch(&interactor_files));
    program.bounds.wall += EXTRA_WALL_TIME;
    // When the two wait for each other, the program's limit must fire first.
    interactor.bounds.wall += program.bounds.wall * 5;
    interactor.bounds.output = u64::MAX;
    let (convention, mut transcript) = (pass.checker.convention, Transcript::default());
    let Conversation { program, interactor, left_first } = converse(
        (&mut executor.worker, &program),
        (&mut executor.tool_worker, &interactor),
        |facts| !is_acceptance(convention, facts.ending),
        |speaker, words| transcript.record(speaker, words),
    )?;
    let mut outcome = run.outcome_of(&program);
    let sent = Blob::memory(std::mem::take(&mut transcript.sent));
    let checked = pass.conclude(&interactor, &[], &sent)?;
    let interactor_hung = matches!(interactor.facts.stopped, Some(Stop::CpuTime | Stop::WallTime));
    if interactor_decides(outcome.verdict, checked.verdict, left_first, interactor_hung) {
        outcome.apply(checked);
    }
    if outcome.verdict == Verdict::TimeLimit && program.facts.stopped == Some(Stop::WallTime) {
        outcome.detail.hint =
            Some("Flush standard output after each line, and read each reply.".into());
    }
    outcome.facts.crowded |= interactor.facts.may_be_spoilt();
    let may_fail = outcome.verdict.is_failure() || pass.checker.result_checker.is_some();
    outcome.detail.transcript = may_fail.then(|| transcript.excerpt());
    Ok(outcome)
}

/// Whether the interactor's verdict counts. `run` is AC for a program that kept to its limits and ended cleanly.
fn interactor_decides(
    run: Verdict,
    checked: Verdict,
    left_first: Speaker,
    interactor_hung: bool,
) -> bool {
    match (run, checked, left_first) {
        (Verdict::Accepted, ..) => true,
        _ if interactor_hung => true,
        // Acceptance does not excuse a later crash or a broken limit.
        (_, Verdict::Accepted, _) => false,
        // Whoever left first pulled the other down.
        (.., first) => first == Speaker::Interactor,
    }
}

/// The end of the exchange, a line at a time.
#[derive(Default)]
struct Transcript {
    end: Vec<u8>,
    /// The program's last words, which an interactor may quote.
    sent: Vec<u8>,
    length: u64,
    /// Who is in the middle of a line.
    speaking: Option<Speaker>,
}

impl Transcript {
    fn record(&mut self, speaker: Speaker, words: &[u8]) {
        if speaker == Speaker::Program {
            self.sent.extend(words);
            if self.sent.len() > 2 * QUOTABLE_BYTES {
                self.sent.drain(..self.sent.len() - QUOTABLE_BYTES);
            }
        }
        let before = self.end.len();
        for piece in words.split_inclusive(|&byte| byte == b'\n') {
            if self.speaking != Some(speaker) {
                if self.speaking.is_some() {
                    self.end.push(b'\n');
                }
                self.end.extend(if speaker == Speaker::Program { b"> " } else { b"< " });
            }
            self.end.extend(piece);
            self.speaking = (!piece.ends_with(b"\n")).then_some(speaker);
        }
        self.length += (self.end.len() - before) as u64;
        if self.end.len() > 8 * TRANSCRIPT_BYTES {
            self.end.drain(..self.end.len() - 2 * TRANSCRIPT_BYTES);
        }
    }

    fn excerpt(&self) -> Excerpt {
        let tail = &self.end[self.end.len().saturating_sub(TRANSCRIPT_BYTES)..];
        let first_break =
            tail.iter().position(|&byte| byte == b'\n').filter(|at| at + 1 < tail.len());
        let partial_line =
            first_break.filter(|_| self.length > tail.len() as u64).map_or(0, |at| at + 1);
        text::tail_excerpt(&tail[partial_line..], self.length, TRANSCRIPT_BYTES)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Speaker::{Interactor, Program};
    use Verdict::*;

    #[test]
    fn whoever_fails_first_is_to_blame() {
        let table = [
            (RuntimeError, WrongAnswer, Interactor, true),
            (RuntimeError, WrongAnswer, Program, false),
            (RuntimeError, JudgeError, Program, false),
            (RuntimeError, JudgeError, Interactor, true),
            (TimeLimit, WrongAnswer, Program, false),
            (TimeLimit, Accepted, Interactor, false),
            (Accepted, WrongAnswer, Program, true),
        ];
        for (run, checked, left_first, expected) in table {
            assert_eq!(
                interactor_decides(run, checked, left_first, false),
                expected,
                "{run} {checked} {left_first:?}"
            );
        }
        assert!(interactor_decides(TimeLimit, JudgeError, Program, true));
    }

    #[test]
    fn a_transcript_marks_each_line_with_its_speaker() {
        let mut transcript = Transcript::default();
        for (speaker, words) in
            [(Interactor, "10\n"), (Program, "? "), (Program, "5\n! 3"), (Interactor, "no\n")]
        {
            transcript.record(speaker, words.as_bytes());
        }
        assert_eq!(transcript.excerpt().text, "< 10\n> ? 5\n> ! 3\n< no\n");
    }
}

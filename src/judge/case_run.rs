//! One program on one case, and what one try of it showed.

use std::sync::Arc;
use std::time::Duration;

use super::case_data::{CaseData, head_of};
use super::check::Check;
use super::checker_result::CheckerResult;
use super::fault::{fault_of, over_memory, said_out_of_memory};
use crate::build::{Executable, lacks_a_library};
use crate::exec::rerun::Timed;
use crate::exec::{bundle_of, was_killed_from_outside};
use crate::model::{Award, CaseResult, Detail, Excerpt, Limits, NamedFile, Result, Verdict};
use crate::runner::bundle::Bundle;
use crate::runner::{Facts, Finished, Launch, Stop};
use crate::text;

pub(super) const SHOWN_INPUT: usize = 512;
const SHOWN_STDERR: usize = 1024;

/// One program, one case, and the rules.
#[derive(Clone, Copy)]
pub struct CaseRun<'a> {
    pub program: &'a Executable,
    pub data: &'a CaseData,
    pub check: &'a Check,
    pub limits: Limits,
}

pub struct JudgedCase {
    pub result: CaseResult,
    /// False when the result says more about the moment than about the program.
    pub is_repeatable: bool,
}

/// The result of one try.
pub(super) struct RunOutcome {
    pub facts: Facts,
    pub verdict: Verdict,
    pub detail: Detail,
    pub award: Option<Award>,
    pub output_digest: Option<String>,
    /// A thread can die for want of memory while its program goes on to exit with 0.
    said_out_of_memory: bool,
}

impl<'a> CaseRun<'a> {
    /// What the case puts in the program's working folder.
    pub(super) fn files(&self) -> Result<Option<Bundle>> {
        working_files(&self.data.case.files)
    }

    pub(super) fn launch(&self, files: &'a Option<Bundle>) -> Launch<'a> {
        let launch = self.program.launch(&self.data.case.args, self.limits);
        Launch { files: files.iter().collect(), ..launch }
    }

    /// The outcome before the output is checked, in which AC means only that the run had no fault.
    pub(super) fn outcome_of(&self, finished: &Finished) -> RunOutcome {
        let fault = fault_of(self.program, finished, self.limits);
        let (verdict, message) = fault.unwrap_or((Verdict::Accepted, String::new()));
        let stderr = stderr_of(self.program, finished);
        RunOutcome {
            facts: finished.facts,
            verdict,
            detail: Detail { message, stderr, ..Detail::default() },
            award: None,
            output_digest: None,
            said_out_of_memory: said_out_of_memory(self.program, finished),
        }
    }
}

impl Timed for RunOutcome {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn is_timeout(&self) -> bool {
        self.verdict == Verdict::TimeLimit
    }
}

impl RunOutcome {
    pub fn apply(&mut self, result: CheckerResult) {
        (self.verdict, self.award, self.detail.message) =
            (result.verdict, result.award, result.message);
    }

    pub fn into_judged(mut self, run: CaseRun, borderline: bool) -> JudgedCase {
        let milliseconds = |time: Duration| (time.as_micros() as f64 / 10.0).round() / 100.0;
        let case = &run.data.case;
        if self.verdict == Verdict::WrongAnswer && self.said_out_of_memory {
            (self.verdict, self.detail.message) = over_memory(run.limits);
            (self.detail.diff, self.output_digest) = (None, None);
        }
        let is_passing_trouble = self.verdict == Verdict::JudgeError
            || self.facts.stopped == Some(Stop::WallTime)
            || was_killed_from_outside(&self.facts)
            || (self.verdict.is_failure()
                && self.detail.stderr.as_ref().is_some_and(|stderr| lacks_a_library(&stderr.text)));
        if self.verdict.is_failure() {
            self.detail.input = Some(head_of(&case.input, SHOWN_INPUT));
        }
        let has_detail = self.verdict.is_failure() || !self.detail.message.is_empty();
        let result = CaseResult {
            cpu_ms: milliseconds(self.facts.cpu),
            wall_ms: milliseconds(self.facts.wall),
            memory_kib: self.facts.memory >> 10,
            borderline,
            award: self.award,
            output_digest: self.output_digest,
            detail: has_detail.then(|| Arc::new(self.detail)),
            ..CaseResult::unmeasured(case.name.clone(), case.sample, self.verdict)
        };
        JudgedCase { result, is_repeatable: !is_passing_trouble }
    }
}

pub(super) fn working_files(files: &[NamedFile]) -> Result<Option<Bundle>> {
    if files.is_empty() {
        return Ok(None);
    }
    bundle_of(files.iter().map(|file| (&*file.name, &file.content))).map(Some)
}

/// The end of standard error, with the program's files under the names that its author gave them.
pub(super) fn stderr_of(program: &Executable, finished: &Finished) -> Option<Excerpt> {
    if finished.stderr_length == 0 {
        return None;
    }
    let excerpt = text::tail_excerpt(&finished.stderr_end, finished.stderr_length, SHOWN_STDERR);
    let text = program.staged.with_given_names(&program.without_own_path(&excerpt.text));
    Some(Excerpt { text, ..excerpt })
}

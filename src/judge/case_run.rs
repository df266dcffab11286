//! One program on one case, and what one try of it showed.

use std::sync::Arc;
use std::time::Duration;

use super::case_data::{CaseData, head_of};
use super::check::Check;
use super::checker_result::CheckerResult;
use super::explanation::explain_fault;
use super::fault::{fault_of, over_memory, said_out_of_memory, with_ending_allowed};
use super::history::{ProjectState, RunHistory, address};
use super::sandbox_hints::sandbox_hint;
use super::{findings, setup};
use crate::build::{Executable, lacks_a_library, missing_tool};
use crate::compare::Mismatch;
use crate::exec::rerun::{RerunPolicy, RerunTime, Timed};
use crate::exec::{Executor, bundle_of, inherited_limit_note};
use crate::model::{
    Award, CaseAction, CaseResult, CommandDialect, Comparison, Detail, Excerpt, ExpectedExit,
    Leniency, Limits, NamedFile, Result, SubmissionRules, Verdict,
};
use crate::runner::bundle::Bundle;
use crate::runner::{Bounds, Facts, Finished, Launch, Stop};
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
    /// The program's own, on this suite.
    pub history: &'a RunHistory,
    pub rerun_time: RerunTime,
    /// How far this try may go on past where it would be stopped alone.
    pub(super) extra_cpu: Duration,
}

pub struct JudgedCase {
    pub result: CaseResult,
    /// False when the result says more about the moment than about the program.
    pub is_repeatable: bool,
    /// The result does not count: the case is to be judged again, with `RerunTime::Now`.
    pub awaits_rerun: bool,
}

/// The result of one try.
pub(super) struct RunOutcome {
    pub facts: Facts,
    pub verdict: Verdict,
    pub detail: Detail,
    pub award: Option<Award>,
    pub allowances: Vec<Leniency>,
    pub output_digest: Option<String>,
    /// A thread can die for want of memory while its program goes on to exit with 0.
    said_out_of_memory: bool,
}

impl<'a> CaseRun<'a> {
    pub fn new(
        program: &'a Executable,
        data: &'a CaseData,
        check: &'a Check,
        limits: Limits,
        history: &'a RunHistory,
    ) -> Self {
        let (rerun_time, extra_cpu) = (RerunTime::AtOnce, Duration::ZERO);
        Self { program, data, check, limits, history, rerun_time, extra_cpu }
    }

    fn rules(&self) -> Option<&'a SubmissionRules> {
        self.program.staged.rules.as_deref()
    }

    pub(super) fn output_file(&self) -> Option<&'a str> {
        self.rules()?.output_file.as_deref()
    }

    /// For what no checker program judges.
    pub(super) fn comparison(&self) -> Comparison {
        self.data.case.comparison.unwrap_or(match self.check {
            Check::Compare(comparison) => *comparison,
            Check::Program(_) => Comparison::default(),
        })
    }

    pub(super) fn rerun_policy(&self, executor: &Executor) -> RerunPolicy<'a> {
        let policy = self.program.rerun_policy(executor, &self.data.case.name, self.limits.time);
        RerunPolicy { rerun_time: self.rerun_time, ..policy }
    }

    /// Takes the steps that come before the case. It must precede `files`.
    pub(super) fn set_up(&self, executor: &mut Executor) -> Result<ProjectState> {
        setup::state_before(executor, self.program, self.history, &self.data.case, self.limits)
    }

    /// What the working folder holds when the case starts.
    pub(super) fn files(&self) -> Result<Vec<Arc<Bundle>>> {
        let case = &self.data.case;
        let state =
            case.setup.as_ref().and_then(|step| self.history.setups.get_if_ready(address(step)));
        let mut files = match state.transpose()? {
            Some(state) => state.files,
            None => self.program.project().into_iter().cloned().collect(),
        };
        let named = self.rules().and_then(|rules| rules.input_file.clone());
        let named = named.map(|name| NamedFile { name, content: case.input.clone() });
        let own = self.program.staged.working_files.iter();
        files.extend(working_files(own.chain(&case.files).chain(&named))?.map(Arc::new));
        Ok(files)
    }

    pub(super) fn launch(&self, files: &'a [Arc<Bundle>]) -> Launch<'a> {
        let launch = match &self.data.case.action {
            CaseAction::Command { line, prelude } => {
                self.program.launch_line(&format!("{prelude}{line}"), self.limits)
            }
            _ => self.program.launch(&self.data.case.args, self.limits),
        };
        self.completed(launch, files)
    }

    /// The launch with its working files and this try's bounds.
    pub(super) fn completed(&self, launch: Launch<'a>, files: &'a [Arc<Bundle>]) -> Launch<'a> {
        let bounds = Bounds { extra_cpu: self.extra_cpu, ..launch.bounds };
        Launch { files: files.iter().map(Arc::as_ref).collect(), bounds, ..launch }
    }

    /// What the case runs, where that is more than the program alone.
    fn shown_command(&self) -> Option<String> {
        let case = &self.data.case;
        let line = match &case.action {
            CaseAction::Command { line, .. } => line.clone(),
            CaseAction::Program
                if self.rules().is_some_and(|rules| {
                    rules.run.is_some()
                        || !case.args.is_empty()
                        || !case.files.is_empty()
                        || case.expected.exit.is_some()
                }) =>
            {
                self.program.command_line(&case.args)
            }
            CaseAction::Program | CaseAction::UnitTest(_) => return None,
        };
        Some(text::printable(line.trim()))
    }

    /// The outcome before the output is checked, in which AC means only that the run had no fault.
    pub(super) fn outcome_of(&self, finished: &Finished) -> RunOutcome {
        let exit = match self.data.case.action {
            // A framework exits with a status of its own when a test fails.
            CaseAction::UnitTest(_) => Some(ExpectedExit::Any),
            _ => self.data.case.expected.exit,
        };
        let mut facts =
            with_ending_allowed(finished.facts, exit, self.program.staged.runs_in_project());
        if self.data.case.limits_stderr
            && finished.stdout_length + finished.stderr_length > self.limits.output.0
        {
            facts.stopped = Some(Stop::Output);
        }
        let fault = fault_of(self.program, finished, &facts, self.limits);
        let (verdict, message) = fault.unwrap_or((Verdict::Accepted, String::new()));
        let stderr = stderr_of(self.program, finished);
        // A shell tells of such a kill only by its status.
        let kept = if facts.was_killed_from_outside() { facts } else { finished.facts };
        let mut outcome =
            RunOutcome::new(kept, verdict, Detail { message, stderr, ..Detail::default() });
        outcome.said_out_of_memory = said_out_of_memory(self.program, finished);
        explain_fault(&mut outcome.detail, verdict, &self.program.staged, self.limits, finished);
        if verdict == Verdict::RuntimeError
            || (verdict == Verdict::Accepted && self.rules().is_some())
        {
            self.heed_tools(&mut outcome, finished);
        }
        outcome.detail.inherited_limit =
            inherited_limit_note(finished, &finished.stderr_end).is_some();
        let hints =
            [outcome.detail.hint, sandbox_hint(self.program, &self.data.case.action, finished)];
        outcome.detail.hint =
            hints.into_iter().flatten().reduce(|own, other| format!("{own} {other}"));
        outcome
    }

    /// Lets what the suite's tools said decide: that one is missing, or what one found.
    fn heed_tools(&self, outcome: &mut RunOutcome, finished: &Finished) {
        let watches_memory = |rules: &SubmissionRules| {
            rules.dialect == CommandDialect::Own && !rules.memory_tools.is_empty()
        };
        let said =
            as_its_author_knows(self.program, finished, &text::printable(&finished.stderr_end));
        let toolchain = &self.program.staged.toolchain;
        if let Some(error) = self.rules().and_then(|rules| missing_tool(&said, rules, toolchain)) {
            (outcome.verdict, outcome.detail.message) = (Verdict::JudgeError, error.to_string());
        } else if (outcome.verdict.is_failure() || self.rules().is_some_and(watches_memory))
            && let Some(found) = findings::first_in(&said)
        {
            let finding = Some(Excerpt { text: found.report, ..Excerpt::default() });
            outcome.verdict = Verdict::RuntimeError;
            outcome.detail = Detail { message: found.summary, finding, ..Detail::default() };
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
    pub fn new(facts: Facts, verdict: Verdict, detail: Detail) -> Self {
        Self {
            facts,
            verdict,
            detail,
            award: None,
            allowances: Vec::new(),
            output_digest: None,
            said_out_of_memory: false,
        }
    }

    pub fn reject(&mut self, mismatch: Mismatch) {
        (self.verdict, self.output_digest) = (Verdict::WrongAnswer, Some(mismatch.output_digest));
        (self.detail.message, self.detail.diff) = (mismatch.message, Some(mismatch.diff));
    }

    pub fn apply(&mut self, result: CheckerResult) {
        (self.verdict, self.award, self.detail.message) =
            (result.verdict, result.award, result.message);
        self.detail.student_message = result.student_message;
    }

    pub fn into_judged(mut self, run: CaseRun, borderline: bool) -> JudgedCase {
        let milliseconds = |time: Duration| (time.as_micros() as f64 / 10.0).round() / 100.0;
        let case = &run.data.case;
        if self.verdict == Verdict::WrongAnswer && self.said_out_of_memory {
            (self.verdict, self.detail.message) = over_memory(run.limits);
            (self.detail.diff, self.output_digest) = (None, None);
        }
        let is_passing_trouble = self.verdict == Verdict::JudgeError
            || matches!(self.facts.stopped, Some(Stop::WallTime | Stop::Unmeasurable))
            || self.facts.was_killed_from_outside()
            || (self.verdict.is_failure() && self.detail.error_texts().any(lacks_a_library));
        if self.verdict.is_failure() {
            let input = head_of(&case.input, SHOWN_INPUT);
            // A case of arguments and files often has none.
            self.detail.input =
                Some(input).filter(|input| run.rules().is_none() || !input.text.is_empty());
            self.detail.command = run.shown_command();
        } else {
            (self.detail.hint, self.detail.inherited_limit) = (None, false);
        }
        let has_detail = self.verdict.is_failure() || !self.detail.message.is_empty();
        let result = CaseResult {
            cpu_ms: milliseconds(self.facts.cpu),
            wall_ms: milliseconds(self.facts.wall),
            memory_kib: self.facts.memory >> 10,
            borderline,
            award: self.award,
            allowances: self.allowances,
            output_digest: self.output_digest,
            detail: has_detail.then(|| Arc::new(self.detail)),
            ..CaseResult::unmeasured(case.name.clone(), case.sample, self.verdict)
        };
        JudgedCase { result, is_repeatable: !is_passing_trouble, awaits_rerun: false }
    }
}

pub(super) fn working_files<'f>(
    files: impl IntoIterator<Item = &'f NamedFile>,
) -> Result<Option<Bundle>> {
    let mut files = files.into_iter().peekable();
    if files.peek().is_none() {
        return Ok(None);
    }
    bundle_of(files.map(|file| (&*file.name, &file.content))).map(Some)
}

/// The end of standard error, with the program's files under the names that its author gave them.
pub(super) fn stderr_of(program: &Executable, finished: &Finished) -> Option<Excerpt> {
    if finished.stderr_length == 0 {
        return None;
    }
    let excerpt = text::tail_excerpt(&finished.stderr_end, finished.stderr_length, SHOWN_STDERR);
    Some(Excerpt { text: as_its_author_knows(program, finished, &excerpt.text), ..excerpt })
}

fn as_its_author_knows(program: &Executable, finished: &Finished, message: &str) -> String {
    let message = finished.without_scratch_path(&program.without_own_path(message));
    program.staged.with_given_names(&message)
}

//! Judges one program on one case.

use std::io::{BufReader, Read};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::build::bundle_of;
use super::checker::Check;
use super::fault::{fault, is_borderline, lacks_a_library, over_memory, was_killed_from_outside};
use super::material::Material;
use super::ruling::Ruling;
use super::{Company, Executable, Lane};
use crate::compare::compare;
use crate::model::{
    Award, Case, CaseResult, Comparison, Detail, Error, Excerpt, Limits, NamedFile, Result, Verdict,
};
use crate::runner::bundle::Bundle;
use crate::runner::{Ending, Facts, Finished, Launch, RunError, Stop};
use crate::text;

pub(super) const SHOWN_INPUT: usize = 512;
const SHOWN_STDERR: usize = 1024;

/// One program, one case, and the rules.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub program: &'a Executable,
    pub case: &'a Case,
    pub material: &'a Material,
    pub check: &'a Check,
    pub limits: Limits,
}

pub struct Judged {
    pub result: CaseResult,
    /// False when the result says more about the moment than about the program.
    pub is_repeatable: bool,
}

/// The result of one try.
pub(super) struct Outcome {
    pub facts: Facts,
    pub verdict: Verdict,
    pub detail: Detail,
    pub award: Option<Award>,
    pub output_digest: Option<String>,
    /// A thread can die for want of memory while its program goes on to exit with 0.
    said_out_of_memory: bool,
}

impl Lane<'_> {
    pub fn judge_case(&mut self, trial: Trial) -> Result<Judged> {
        let first = self.attempt(Company::Any, |lane| lane.try_case(trial))?;
        let (limit, known_slow) = (trial.limits.time, &trial.program.is_slow_alone);
        let mut borderline = is_borderline(&first.facts, limit);
        // Neighbours inflate CPU time through shared caches and cores, so a first TLE is confirmed.
        let was_slowed = first.facts.stopped == Some(Stop::CpuTime)
            && !known_slow.load(Ordering::Relaxed)
            && self.judge.wanted_jobs() > 1;
        let mut outcome = first;
        let was_disturbed = outcome.facts.crowded || was_killed_from_outside(&outcome.facts);
        if borderline || was_slowed || was_disturbed {
            let second = self.attempt(Company::Alone, |lane| lane.try_case(trial))?;
            let is_hopeless = second.facts.stopped == Some(Stop::CpuTime);
            known_slow.fetch_or(is_hopeless, Ordering::Relaxed);
            borderline |= is_borderline(&second.facts, limit) || (was_slowed && !is_hopeless);
            // Noise only ever adds time, so a run within the limit stands.
            if second.verdict != Verdict::TimeLimit
                || outcome.verdict == Verdict::TimeLimit
                || was_disturbed
            {
                outcome = second;
            }
        }
        Ok(outcome.into_judged(trial, borderline))
    }

    fn try_case(&mut self, trial: Trial) -> Result<Outcome, RunError> {
        match trial.check {
            Check::Compare(comparison) => {
                self.run_and_compare(trial, trial.case.comparison.unwrap_or(*comparison))
            }
            Check::Program(checker, executable, _) => self.run_passes(trial, checker, executable),
        }
    }

    fn run_and_compare(
        &mut self,
        trial: Trial,
        comparison: Comparison,
    ) -> Result<Outcome, RunError> {
        let missing = || Error::input(format!("the case `{}` has no answer", trial.case.name));
        let answer = trial.material.answer.as_ref().ok_or_else(missing)?.blob();
        let capacity = answer.size()?.clamp(1 << 10, 1 << 17) as usize;
        let (files, expected) = (trial.files()?, answer.open()?);
        let stdin = trial.material.input.stdin(self.judge)?;
        let mut run = self.worker.start(&trial.launch(&files), stdin)?;
        let mismatch = compare(comparison, expected, BufReader::with_capacity(capacity, &mut run))?;
        let mut outcome = trial.outcome_of(&run.finish()?);
        if let Some(mismatch) = mismatch.filter(|_| outcome.verdict == Verdict::Accepted) {
            outcome.verdict = Verdict::WrongAnswer;
            outcome.output_digest = Some(mismatch.output_digest);
            (outcome.detail.message, outcome.detail.diff) = (mismatch.message, Some(mismatch.diff));
        }
        Ok(outcome)
    }
}

pub(super) fn working_files(files: &[NamedFile]) -> Result<Option<Bundle>> {
    (!files.is_empty())
        .then(|| bundle_of(files.iter().map(|file| (&*file.name, &file.content))))
        .transpose()
}

impl<'a> Trial<'a> {
    /// What the case puts in the program's working folder.
    pub(super) fn files(&self) -> Result<Option<Bundle>> {
        working_files(&self.case.files)
    }

    pub(super) fn launch(&self, files: &'a Option<Bundle>) -> Launch<'a> {
        Launch {
            files: files.iter().collect(),
            ..self.program.launch(&self.case.args, self.limits)
        }
    }

    /// AC here means only that the run itself had no fault.
    pub(super) fn outcome_of(&self, finished: &Finished) -> Outcome {
        let fault = self.program.fault(finished, self.limits);
        let (verdict, message) = fault.unwrap_or((Verdict::Accepted, String::new()));
        let detail =
            Detail { message, stderr: self.program.stderr_of(finished), ..Detail::default() };
        Outcome {
            facts: finished.facts,
            verdict,
            detail,
            award: None,
            output_digest: None,
            said_out_of_memory: self.program.said_out_of_memory(finished),
        }
    }
}

impl Executable {
    pub(super) fn fault(&self, finished: &Finished, limits: Limits) -> Option<(Verdict, String)> {
        let language = &self.staged.toolchain.language;

        let ran_out = || {
            self.said_out_of_memory(finished) || self.is_too_large_to_load(&finished.facts, limits)
        };
        let (verdict, message) = fault(&finished.facts, limits, ran_out)?;
        // Only a ready executable can be to blame for not starting.
        let is_ours =
            matches!(finished.facts.ending, Ending::NotStarted(_)) && !language.tools.is_empty();
        Some((if is_ours { Verdict::JudgeError } else { verdict }, message))
    }

    fn said_out_of_memory(&self, finished: &Finished) -> bool {
        let said =
            |sign: &String| memchr::memmem::find(&finished.stderr_end, sign.as_bytes()).is_some();
        !finished.stderr_end.is_empty()
            && self.staged.toolchain.language.out_of_memory.iter().any(said)
    }

    /// The kernel kills a program at once if its static arrays exceed the machine's memory.
    fn is_too_large_to_load(&self, facts: &Facts, limits: Limits) -> bool {
        if facts.ending != Ending::Signaled(libc::SIGSEGV) {
            return false;
        }
        let mut elf = Vec::new();
        let names = [super::command::BINARY, &self.staged.files[0].name];
        let file = names.iter().find_map(|name| std::fs::File::open(self.folder.0.join(name)).ok());
        file.map(|file| file.take(4096).read_to_end(&mut elf));
        let machine = rustix::system::sysinfo();
        let machine = (machine.totalram + machine.totalswap) * u64::from(machine.mem_unit);
        largest_segment(&elf).is_some_and(|size| size > machine.max(limits.memory.0))
    }

    pub(super) fn stderr_of(&self, finished: &Finished) -> Option<Excerpt> {
        let mut excerpt = (finished.stderr_length > 0).then(|| {
            text::tail_excerpt(&finished.stderr_end, finished.stderr_length, SHOWN_STDERR)
        })?;
        excerpt.text = excerpt.text.replace(&format!("{}/", self.shown_as), "");
        Some(excerpt)
    }
}

/// The largest `p_memsz` among a 64-bit ELF file's program headers.
fn largest_segment(elf: &[u8]) -> Option<u64> {
    let number =
        |bytes: &[u8], at: usize| Some(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let (table, count) = (number(elf.strip_prefix(b"\x7fELF")?, 28)?, *elf.get(56)?);
    elf.get(table as usize..)?
        .chunks_exact(56)
        .take(count.into())
        .filter_map(|header| number(header, 40))
        .max()
}

impl Outcome {
    pub fn apply(&mut self, ruling: Ruling) {
        (self.verdict, self.award, self.detail.message) =
            (ruling.verdict, ruling.award, ruling.message);
    }

    fn into_judged(mut self, trial: Trial, borderline: bool) -> Judged {
        let milliseconds = |time: Duration| (time.as_micros() as f64 / 10.0).round() / 100.0;
        if self.verdict == Verdict::WrongAnswer && self.said_out_of_memory {
            (self.verdict, self.detail.message) = over_memory(trial.limits);
            (self.detail.diff, self.output_digest) = (None, None);
        }
        let is_passing_trouble = self.verdict == Verdict::JudgeError
            || self.facts.stopped == Some(Stop::WallTime)
            || was_killed_from_outside(&self.facts)
            || (self.verdict.is_failure()
                && self.detail.stderr.as_ref().is_some_and(|stderr| lacks_a_library(&stderr.text)));
        if self.verdict.is_failure() {
            self.detail.input = Some(trial.material.input.excerpt(SHOWN_INPUT));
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
            ..CaseResult::unmeasured(trial.case.name.clone(), trial.case.sample, self.verdict)
        };
        Judged { result, is_repeatable: !is_passing_trouble }
    }
}

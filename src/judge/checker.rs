//! Checker programs, in the testlib and ICPC conventions.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::sync::Arc;

use super::build::{bundle_of, storage_error};
use super::case::{Outcome, SHOWN_INPUT, Trial};
use super::material::{Material, head_of, stdin_of};
use super::ruling::{Ruling, rule};
use super::{Executable, Lane};
use crate::cache::Key;
use crate::model::{
    Blob, Case, Checker, CheckerProgram, Comparison, Convention, Diff, Result, Suite, Verdict,
};
use crate::runner::bundle::{self, Bundle};
use crate::runner::{Facts, Finished, Launch, RunError, Stdin};

const FEEDBACK: &str = "feedback";
const RESULT: &str = "result";
const NEXT_PASS: &str = "nextpass.in";

/// The files that a checker left in its feedback folder.
pub(super) type Feedback = BTreeMap<String, Blob>;

/// How a suite's outputs are checked, with any checker built.
#[derive(Clone)]
pub enum Check {
    Compare(Comparison),
    /// The last part judges the result file of an interactor that accepted.
    Program(Arc<CheckerProgram>, Arc<Executable>, Option<Arc<Executable>>),
}

impl Lane<'_> {
    pub fn prepare_check(&mut self, suite: &Suite) -> Result<Check> {
        match &suite.checker {
            Checker::Compare(comparison) => Ok(Check::Compare(*comparison)),
            Checker::Program(checker) => {
                let role = if checker.interactive { "interactor" } else { "checker" };
                let last = checker.result_checker.as_ref().map(|p| self.build_tool(p, "checker"));
                let first = self.build_tool(&checker.program, role)?;
                Ok(Check::Program(Arc::new(checker.clone()), first, last.transpose()?))
            }
        }
    }
}

/// A checker at work on one pass of one case.
pub(super) struct Pass<'a> {
    pub checker: &'a CheckerProgram,
    pub executable: &'a Executable,
    pub case: &'a Case,
    pub input: Blob,
    pub answer: Blob,
    /// Carried from one pass to the next.
    pub feedback: Feedback,
}

impl<'a> Pass<'a> {
    fn new(
        checker: &'a CheckerProgram,
        executable: &'a Executable,
        case: &'a Case,
        material: &Material,
    ) -> Self {
        let answer =
            material.answer.as_ref().map_or(Blob::Embedded(b""), |answer| answer.blob().clone());
        Self {
            checker,
            executable,
            case,
            input: material.input.blob().clone(),
            answer,
            feedback: Feedback::new(),
        }
    }

    /// The checker's working folder. `output` is there for a checker that takes it as a file.
    pub fn files(&self, output: Option<&Blob>) -> Result<Bundle> {
        // A bundle holds files alone, so an empty one makes the folder.
        let placeholder = (format!("{FEEDBACK}/.keep"), &Blob::Embedded(b""));
        let feedback =
            self.feedback.iter().map(|(name, content)| (format!("{FEEDBACK}/{name}"), content));
        let feedback: Vec<_> = feedback.chain([placeholder]).collect();
        let data = [("input", &self.input), ("answer", &self.answer)].into_iter();
        let data = data.chain(output.map(|output| ("output", output)));
        let own = self.case.files.iter().map(|file| (&*file.name, &file.content));
        bundle_of(
            own.chain(data).chain(feedback.iter().map(|(name, content)| (name.as_str(), *content))),
        )
    }

    pub fn launch(&self, files: &'a Bundle) -> Launch<'a> {
        let result = format!("{FEEDBACK}/{RESULT}");
        let fixed = match self.checker.convention {
            Convention::Testlib if self.checker.interactive => ["input", &result, "answer"],
            Convention::Testlib => ["input", "output", "answer"],
            Convention::Icpc => ["input", "answer", "feedback/"],
        };
        let args = [&fixed.map(String::from)[..], &self.case.checker_args].concat();
        Launch {
            files: vec![files],
            collect: Some(FEEDBACK),
            ..self.executable.launch(&args, self.checker.limits)
        }
    }

    /// Takes in the checker's files, and reads its decision. `said` is its standard output.
    pub fn conclude(&mut self, finished: &Finished, said: &[u8]) -> Result<Ruling> {
        self.feedback.clear();
        if let Some(files) = &finished.collected {
            let keep = |name: &str, content: &mut io::Take<&mut _>| {
                let mut bytes = Vec::new();
                content.read_to_end(&mut bytes)?;
                self.feedback.insert(name.into(), Blob::memory(bytes));
                Ok(())
            };
            bundle::for_each(files.stream(), keep).map_err(storage_error)?;
        }
        Ok(rule(self.checker, finished, said, &self.feedback))
    }
}

impl Lane<'_> {
    /// What a suite's check says of `output`, as a verdict and a message. No submission runs.
    pub fn check_output(
        &mut self,
        check: &Check,
        case: &Case,
        material: &Material,
        output: &Blob,
    ) -> Result<(Verdict, String)> {
        match check {
            Check::Compare(comparison) => {
                let answer =
                    material.answer.as_ref().map_or(&Blob::Embedded(b""), |answer| answer.blob());
                let found = crate::compare::compare(
                    case.comparison.unwrap_or(*comparison),
                    answer.open()?,
                    output.open()?,
                );
                let found = found.map_err(storage_error)?;
                Ok(found.map_or((Verdict::Accepted, String::new()), |found| {
                    (Verdict::WrongAnswer, found.message)
                }))
            }
            Check::Program(checker, executable, _) => {
                let run = |lane: &mut Self| {
                    lane.run_checker(&mut Pass::new(checker, executable, case, material), output)
                };
                let (ruling, _) = self.attempt_uncrowded(run, |&(_, crowded)| crowded)?;
                Ok((ruling.verdict, ruling.message))
            }
        }
    }

    pub(super) fn run_passes(
        &mut self,
        trial: Trial,
        checker: &CheckerProgram,
        executable: &Executable,
    ) -> Result<Outcome, RunError> {
        let mut pass = Pass::new(checker, executable, trial.case, trial.material);
        let mut heaviest: Option<Facts> = None;
        let mut number = 0;
        loop {
            number += 1;
            let mut outcome = match checker.interactive {
                true => self.interact(trial, &mut pass)?,
                false => self.run_and_check(trial, &mut pass)?,
            };
            if let (Check::Program(.., Some(last)), Verdict::Accepted) =
                (trial.check, outcome.verdict)
            {
                let result = pass.feedback.remove(RESULT).unwrap_or(Blob::Embedded(b""));
                let checker = CheckerProgram { interactive: false, ..checker.clone() };
                let mut pass = Pass::new(&checker, last, trial.case, trial.material);
                let (ruling, crowded) = self.run_checker(&mut pass, &result)?;
                outcome.apply(Ruling {
                    award: ruling
                        .award
                        .or(outcome.award.filter(|_| ruling.verdict == Verdict::Accepted)),
                    ..ruling
                });
                outcome.facts.crowded |= crowded;
                outcome.detail.transcript.take_if(|_| !outcome.verdict.is_failure());
            }
            // Limits hold for each pass, so the report shows the heaviest.
            if let Some(earlier) = heaviest {
                outcome.facts.cpu = outcome.facts.cpu.max(earlier.cpu);
                outcome.facts.wall = outcome.facts.wall.max(earlier.wall);
                outcome.facts.memory = outcome.facts.memory.max(earlier.memory);
            }
            heaviest = Some(outcome.facts);
            let next_input =
                pass.feedback.remove(NEXT_PASS).filter(|_| outcome.verdict == Verdict::Accepted);
            match next_input {
                Some(input) if number < checker.max_passes => pass.input = input,
                Some(_) => {
                    outcome.apply(Ruling::broken(format!(
                        "the checker asked for more than {number} passes"
                    )));
                    return Ok(outcome);
                }
                None => return Ok(outcome),
            }
        }
    }

    fn run_and_check(&mut self, trial: Trial, pass: &mut Pass) -> Result<Outcome, RunError> {
        let (judge, files) = (self.judge, trial.files()?);
        let stdin = stdin_of(&pass.input, pass.input.size()?, judge)?;
        let mut run = self.worker.start(&trial.launch(&files), stdin)?;
        let output = judge.capture(&mut run)?;
        let mut outcome = trial.outcome_of(&run.finish()?);
        if outcome.verdict != Verdict::Accepted {
            return Ok(outcome);
        }
        let (ruling, crowded) = self.run_checker(pass, output.blob())?;
        outcome.apply(ruling);
        outcome.facts.crowded |= crowded;
        if outcome.verdict == Verdict::WrongAnswer {
            let [expected, actual] =
                [&pass.answer, output.blob()].map(|text| head_of(text, SHOWN_INPUT));
            outcome.detail.diff = Some(Diff {
                expected,
                actual,
                expected_line: 1,
                actual_line: 1,
                ..Diff::default()
            });
            outcome.output_digest = Some(Key::of_blob(output.blob())?.to_string()[..16].into());
        }
        Ok(outcome)
    }

    /// The checker's ruling, and whether its run was crowded.
    fn run_checker(&mut self, pass: &mut Pass, output: &Blob) -> Result<(Ruling, bool), RunError> {
        let (files, stdin) = match pass.checker.convention {
            Convention::Testlib => (pass.files(Some(output))?, Stdin::copy_of(io::empty())?),
            Convention::Icpc => (pass.files(None)?, stdin_of(output, output.size()?, self.judge)?),
        };
        // Its own worker, so that neither program's folder is remounted for every case.
        let mut run = self.second_worker.start(&pass.launch(&files), stdin)?;
        let mut said = Vec::new();
        run.by_ref().take(4096).read_to_end(&mut said)?;
        let finished = run.finish()?;
        Ok((pass.conclude(&finished, &said)?, finished.facts.crowded))
    }
}

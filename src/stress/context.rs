//! A suite made ready for a search, and one program tried against it.

use std::sync::Arc;

use super::inputs::{InputOrder, Inputs};
use super::text_steps;
use crate::build::{Executable, Staged};
use crate::exec::Executor;
use crate::generate::{SuiteTools, drawn};
use crate::grade::PreparedSuite;
use crate::judge::{CaseRun, RunHistory, ToolCall, judge_case, run_tool};
use crate::model::{
    Blob, Case, CaseResult, Counterexample, Error, Expected, Limits, Result, Suite, Tool, Verdict,
};
use crate::reference::{self, Candidates};
use crate::{description, text};

/// How much of an answer or an output a report carries.
const REPORTED_BYTES: usize = 64 << 10;

pub struct StressContext<'s> {
    pub prepared: &'s PreparedSuite<'s>,
    pub inputs: Inputs,
    tools: SuiteTools<'s>,
}

/// A valid input on which a program fails.
#[derive(Clone)]
pub struct Failure {
    pub trial: TrialInput,
    pub run: CaseResult,
}

impl Failure {
    /// None if the run was accepted.
    pub fn of(trial: &TrialInput, run: CaseResult) -> Option<Self> {
        (run.verdict != Verdict::Accepted).then(|| Self { trial: trial.clone(), run })
    }
}

/// A program that is being tried, and the limits that it is held to.
#[derive(Clone, Copy)]
pub struct Contender<'p> {
    pub program: &'p Executable,
    pub limits: Limits,
}

/// An input to try, as a case with all that goes with it.
#[derive(Clone)]
pub struct TrialInput {
    pub case: Case,
    pub input: Arc<[u8]>,
}

impl TrialInput {
    /// It is run and checked as `model` is, with the same arguments and files.
    pub fn like(model: Option<&Case>, name: String, input: Arc<[u8]>) -> Self {
        let plain = Case::new(name, Blob::Memory(input.clone()), None);
        let case = match model {
            None => plain,
            Some(model) => Case {
                name: plain.name,
                input: plain.input,
                answer: None,
                hint: None,
                public_hint: None,
                title: None,
                // They were what the model's own input gives.
                expected: Expected { absent: model.expected.absent.clone(), ..Expected::default() },
                recording: plain.recording,
                ..model.clone()
            },
        };
        Self { case, input }
    }
}

impl<'s> StressContext<'s> {
    pub fn new(executor: &mut Executor, prepared: &'s PreparedSuite<'s>) -> Result<Self> {
        let tools = SuiteTools::build(prepared)?;
        let inputs = Inputs::measure(executor, &tools)?;
        prepared.check(executor)?;
        Ok(Self { prepared, inputs, tools })
    }

    /// Input number `attempt` of the search with this seed.
    pub fn generate(&self, executor: &mut Executor, seed: u64, attempt: u64) -> Result<TrialInput> {
        let suite = &self.prepared.suite;
        let model = model_case(suite);
        let of = |input: &[u8]| TrialInput::like(model, "a random input".into(), input.into());
        let mut order = self.inputs.order(seed, attempt);
        // A copy of a built-in suite may describe narrower inputs.
        if let (InputOrder::Ready(input), Some(description)) = (&order, &suite.description)
            && description::validate(description, input.as_bytes()).is_err()
        {
            order = self.inputs.drawn(seed, attempt);
        }
        let (generator, seed) = match order {
            InputOrder::Ready(input) => return Ok(of(input.as_bytes())),
            InputOrder::Generator(generator, seed) => (generator, seed),
            InputOrder::Drawn(description, recipe, seed) => {
                let case = of(b"").case;
                let filter =
                    &mut |input: &Blob| self.tools.validators_objection(executor, &case, input);
                return Ok(of(&drawn::random(description, &recipe, seed, filter)?.read()?));
            }
        };
        let name =
            format!("the input of {} with the seed {seed}", suite.generators[generator].name);
        let named = Case::blank(&name);
        let printed = self.tools.generate_with_seed(executor, generator, seed, &named)?;
        let trial = TrialInput::like(model, name, self.cleaned(&printed.blob)?);
        match self.objection(executor, &trial)? {
            Some(why) => {
                Err(Error::judge(format!("{} is not a valid input: {why}", trial.case.name)))
            }
            None => Ok(trial),
        }
    }

    /// The text as programs get it.
    pub fn cleaned(&self, text: &Blob) -> Result<Arc<[u8]>> {
        Ok(self.prepared.clean(text)?.blob.read()?.into())
    }

    pub fn objection(&self, executor: &mut Executor, trial: &TrialInput) -> Result<Option<String>> {
        // Its name only describes it, and puts it in no group.
        let case = Case { name: String::new(), ..trial.case.clone() };
        self.objection_as(executor, &case, &trial.input)
    }

    /// Why the input could not be this case of the suite.
    pub fn objection_as(
        &self,
        executor: &mut Executor,
        case: &Case,
        input: &Arc<[u8]>,
    ) -> Result<Option<String>> {
        self.tools.objection(executor, case, &Blob::Memory(input.clone()))
    }

    /// What the shrinking steps from number `first` on make of `input`, if they make anything.
    /// None when no validator could tell the valid ones.
    pub fn simpler(&self, input: &[u8], first: usize) -> Option<Candidates<Option<Vec<u8>>>> {
        let suite = &self.prepared.suite;
        let built_in = suite.validators.iter().find_map(|validator| match &validator.tool {
            Tool::Builtin(id) => reference::find(id)?.simpler(input).ok(),
            Tool::Program(_) => None,
        });
        if let Some(candidates) = built_in {
            return Some(Box::new(candidates.skip(first).map(|text| Some(text.into_bytes()))));
        }
        let described =
            suite.description.as_ref().and_then(|own| description::simpler(own, input, first).ok());
        let guessed =
            || Box::new(text_steps::simpler(input).skip(first).map(Some)) as Candidates<_>;
        described.or_else(|| self.tools.has_validator().then(guessed))
    }

    /// The trial with the reference's answer.
    pub fn answered(&self, executor: &mut Executor, mut trial: TrialInput) -> Result<TrialInput> {
        let answer = self.tools.answer(executor, &trial.case, &trial.case.input)?;
        trial.case.answer =
            answer.map(|answer| answer.blob.read().map(Blob::memory)).transpose()?;
        Ok(trial)
    }

    /// Judges a program on a trial that has its answer. An error is the fault of the suite or the machine.
    pub fn judge(
        &self,
        executor: &mut Executor,
        contender: Contender,
        trial: &TrialInput,
    ) -> Result<CaseResult> {
        let Contender { program, limits } = contender;
        let (data, check) = (&self.prepared.load(&trial.case)?, self.prepared.check(executor)?);
        let history = &RunHistory::default();
        let run = judge_case(executor, CaseRun::new(program, data, check, limits, history))?.result;
        if run.verdict == Verdict::JudgeError {
            let cause = run.detail.as_ref().map_or("", |detail| &detail.message);
            return Err(Error::judge(format!("on {}, {cause}", trial.case.name)));
        }
        Ok(run)
    }

    /// How a program fails on a valid input, if it does.
    pub fn challenge(
        &self,
        executor: &mut Executor,
        contender: Contender,
        trial: TrialInput,
    ) -> Result<Option<Failure>> {
        let trial = self.answered(executor, trial)?;
        let run = self.judge(executor, contender, &trial)?;
        Ok(Failure::of(&trial, run))
    }

    /// The program under the suite's limits.
    pub fn contender<'p>(&self, program: &'p Executable) -> Contender<'p> {
        Contender { program, limits: self.limits(&program.staged) }
    }

    pub fn describe(
        &self,
        executor: &mut Executor,
        program: &Executable,
        failure: &Failure,
    ) -> Counterexample {
        let shown = |text: &[u8]| text::head_excerpt(text, 0, REPORTED_BYTES).text;
        let detail = failure.run.detail.as_deref();
        let window = detail.and_then(|detail| detail.diff.as_ref()).map(|diff| &diff.actual);
        let whole = window.filter(|window| window.omitted_before + window.omitted_after == 0);
        // Judging keeps only a window of the output, so the rest takes another run.
        let mut rerun = || {
            let ends = matches!(failure.run.verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
            if !ends || !self.prepared.suite.is_one_run() {
                return None;
            }
            let Case { args, input, files, .. } = &failure.trial.case;
            let call =
                ToolCall { args, files, ..ToolCall::on_input(input, self.limits(&program.staged)) };
            let run = run_tool(executor, program, call).ok()?;
            Some(shown(&run.output.blob().read().ok()?))
        };
        let exchange = || Some(detail?.transcript.as_ref()?.text.clone());
        let answer = failure.trial.case.answer.as_ref().and_then(|answer| answer.read().ok());
        Counterexample {
            input: String::from_utf8_lossy(&failure.trial.input).into(),
            expected: answer.map(|answer| shown(&answer)).unwrap_or_default(),
            actual: whole
                .map(|w| w.text.clone())
                .or_else(&mut rerun)
                .or_else(exchange)
                .unwrap_or_default(),
            verdict: failure.run.verdict,
        }
    }

    /// How many attempts on `program` fit in memory at once.
    pub fn threads(&self, program: &Staged) -> usize {
        self.prepared.judge.jobs(self.limits(program).memory).min(self.tools.threads())
    }

    fn limits(&self, program: &Staged) -> Limits {
        self.prepared.limits(&program.language().id)
    }
}

/// The case that new inputs are run like: the last, whose group is usually the least constrained.
pub fn model_case(suite: &Suite) -> Option<&Case> {
    suite.cases.last()
}

//! A suite made ready for a search, and one program tried against it.

use std::sync::Arc;

use super::inputs::Inputs;
use super::text_steps;
use crate::generate::Toolbox;
use crate::judge::{Check, Executable, Judge, Lane, Staged, Trial, limits_for};
use crate::model::{
    Blob, Case, CaseResult, Counterexample, Error, Limits, Result, Suite, Tool, Verdict,
};
use crate::reference::{self, Candidates};
use crate::text;

/// How much of an answer or an output a report carries.
const REPORTED_BYTES: usize = 64 << 10;

pub struct Arena<'s> {
    pub suite: &'s Suite,
    pub inputs: Inputs,
    tools: Toolbox<'s>,
    check: Check,
}

/// A valid input on which a program fails.
#[derive(Clone)]
pub struct Failure {
    pub input: Arc<[u8]>,
    pub answer: Option<Arc<[u8]>>,
    pub run: CaseResult,
}

/// What an input is called in messages, and the input.
pub struct Attempt(pub String, pub Arc<[u8]>);

impl<'s> Arena<'s> {
    pub fn prepare(lane: &mut Lane, suite: &'s Suite) -> Result<Self> {
        let tools = Toolbox::build(lane.judge, suite)?;
        let (inputs, check) = (Inputs::survey(lane, suite, &tools)?, lane.prepare_check(suite)?);
        Ok(Self { suite, inputs, tools, check })
    }

    /// Input number `attempt` of the search with this seed.
    pub fn generate(&self, lane: &mut Lane, seed: u64, attempt: u64) -> Result<Attempt> {
        let rota = match &self.inputs {
            Inputs::Builtin(problem) => {
                let input = problem.random(seed, attempt).into_bytes();
                return Ok(Attempt("a random input".into(), input.into()));
            }
            Inputs::Declared(rota) => rota,
        };
        let (generator, seed) = rota.turn(seed, attempt);
        let name = format!("{} with the seed {seed}", self.suite.generators[generator].name);
        let printed = self.tools.generate_with_seed(lane, generator, seed, &name)?;
        let attempt = Attempt(name, self.cleaned(lane, &printed.blob)?);
        match self.objection(lane, &attempt)? {
            Some(why) => Err(Error::judge(format!("{} is not a valid input: {why}", attempt.0))),
            None => Ok(attempt),
        }
    }

    /// The text as programs get it.
    pub fn cleaned(&self, lane: &Lane, text: &Blob) -> Result<Arc<[u8]>> {
        Ok(lane.judge.clean(text, self.suite.normalize)?.blob().read()?.into())
    }

    pub fn objection(&self, lane: &mut Lane, attempt: &Attempt) -> Result<Option<String>> {
        let case = self.case(attempt);
        self.tools.objection(lane, &case, &case.input)
    }

    /// Forms of `input` to try in its place. None when no validator could tell the valid ones.
    pub fn simpler(&self, input: &[u8]) -> Option<Candidates<Vec<u8>>> {
        let structural = self.suite.validators.iter().find_map(|validator| match &validator.tool {
            Tool::Builtin(id) => reference::find(id)?.simpler(input).ok(),
            Tool::Program(_) => None,
        });
        match structural {
            Some(candidates) => Some(Box::new(candidates.map(String::into_bytes))),
            None => self.tools.has_validator().then(|| text_steps::simpler(input)),
        }
    }

    /// Judges `program` on a valid input. An error is the fault of the suite or the machine.
    pub fn challenge(
        &self,
        lane: &mut Lane,
        program: &Executable,
        attempt: Attempt,
    ) -> Result<Option<Failure>> {
        let mut case = self.case(&attempt);
        let answer = self.tools.answer(lane, &case, &case.input)?;
        case.answer = answer.as_ref().map(|answer| answer.blob.clone());
        let material = lane.judge.material(self.suite, &case)?;
        let limits = self.limits(&program.staged);
        let trial = Trial { program, case: &case, material: &material, check: &self.check, limits };
        let run = lane.judge_case(trial)?.result;
        match run.verdict {
            Verdict::Accepted => Ok(None),
            Verdict::JudgeError => {
                let cause = run.detail.as_ref().map_or("", |detail| &detail.message);
                Err(Error::judge(format!("on {}, {cause}", case.name)))
            }
            _ => {
                let answer = case.answer.map(|answer| answer.read().map(Arc::from)).transpose()?;
                Ok(Some(Failure { input: attempt.1, answer, run }))
            }
        }
    }

    pub fn describe(
        &self,
        lane: &mut Lane,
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
            let input = (ends && self.suite.needs_answers())
                .then(|| Blob::Memory(failure.input.clone()))?;
            let run = lane.run_tool(program, &[], &input, self.limits(&program.staged)).ok()?;
            Some(shown(&run.output.blob().read().ok()?))
        };
        let exchange = || Some(detail?.transcript.as_ref()?.text.clone());
        Counterexample {
            input: String::from_utf8_lossy(&failure.input).into(),
            expected: failure.answer.as_deref().map(shown).unwrap_or_default(),
            actual: whole
                .map(|w| w.text.clone())
                .or_else(&mut rerun)
                .or_else(exchange)
                .unwrap_or_default(),
            verdict: failure.run.verdict,
        }
    }

    /// How many attempts on `program` fit in memory at once.
    pub fn lanes(&self, judge: &Judge, program: &Staged) -> usize {
        judge.jobs(self.limits(program).memory).min(self.tools.lanes(judge))
    }

    fn limits(&self, program: &Staged) -> Limits {
        limits_for(self.suite, &program.toolchain.language.id)
    }

    /// A new case is checked like the suite's last, whose group is usually the least constrained.
    fn case(&self, Attempt(name, input): &Attempt) -> Case {
        let case = Case::new(name, Blob::Memory(input.clone()), None);
        match self.suite.cases.last() {
            None => case,
            Some(last) => Case {
                comparison: last.comparison,
                checker_args: last.checker_args.clone(),
                validator_args: last.validator_args.clone(),
                ..case
            },
        }
    }
}

//! A suite's generators, validators and reference, built and ready to run.

use std::sync::Arc;
use std::time::Duration;

use crate::judge::{Captured, Executable, Judge, Lane, ToolRun, limits_for};
use crate::model::{Blob, ByteSize, Case, Error, Limits, Result, Suite, Tool, Validator};
use crate::reference::{self, Problem};

/// A reference may be a plain, slow program, so it gets this many times a submission's time.
const TIME_FACTOR: u32 = 10;
/// Generators and validators do work that has little to do with the problem's limits.
const HELPER_LIMITS: Limits = Limits {
    time: Duration::from_secs(60),
    memory: ByteSize::mib(1024),
    output: ByteSize::mib(1024),
};

/// What a tool printed. A long text is a temporary file that lasts as long as this value.
pub struct Printed {
    pub blob: Blob,
    _file: Option<Captured>,
}

impl Printed {
    fn text(text: String) -> Self {
        Self { blob: Blob::memory(text), _file: None }
    }

    fn of(run: ToolRun, who: &str, case: &str) -> Result<Self> {
        match &run.failure {
            None => Ok(Self { blob: run.output.blob().clone(), _file: Some(run.output) }),
            Some(failure) => {
                Err(Error::judge(format!("on {case}, {who} {failure}{}", last_words(&run))))
            }
        }
    }
}

fn last_words(run: &ToolRun) -> String {
    let words =
        run.stderr.as_ref().map(|stderr| stderr.text.trim()).filter(|text| !text.is_empty());
    words.map(|words| format!(":\n{words}")).unwrap_or_default()
}

enum Ready {
    Builtin(&'static dyn Problem),
    Program(Arc<Executable>),
}

pub struct Toolbox<'s> {
    suite: &'s Suite,
    generators: Vec<Ready>,
    validators: Vec<Ready>,
    reference: Option<Ready>,
}

impl<'s> Toolbox<'s> {
    pub fn build(judge: &Judge, suite: &'s Suite) -> Result<Self> {
        let generators = suite.generators.iter().map(|generator| (&generator.tool, "generator"));
        let validators = suite.validators.iter().map(|validator| (&validator.tool, "validator"));
        let reference = suite.answering_reference().map(|tool| (tool, "reference"));
        let tools: Vec<_> = generators.chain(validators).chain(reference).collect();
        let built =
            judge.map(judge.jobs(HELPER_LIMITS.memory), &tools, |lane, (tool, role)| match tool {
                Tool::Program(program) => lane.build_tool(program, role).map(Ready::Program),
                Tool::Builtin(id) => reference::find(id)
                    .map(Ready::Builtin)
                    .ok_or_else(|| Error::input(format!("unknown built-in problem `{id}`"))),
            });
        let mut built = built.into_iter().collect::<Result<Vec<_>>>()?.into_iter();
        Ok(Self {
            suite,
            generators: built.by_ref().take(suite.generators.len()).collect(),
            validators: built.by_ref().take(suite.validators.len()).collect(),
            reference: built.next(),
        })
    }

    /// How many of these tools fit in memory at once.
    pub fn lanes(&self, judge: &Judge) -> usize {
        judge.jobs(self.reference_limits().memory)
    }

    /// The input that the suite's generator number `generator` makes for the case called `case`.
    pub fn generate(&self, lane: &mut Lane, generator: usize, case: &str) -> Result<Printed> {
        self.generate_with_seed(lane, generator, reference::seed_for(case), case)
    }

    pub fn generate_with_seed(
        &self,
        lane: &mut Lane,
        generator: usize,
        seed: u64,
        case: &str,
    ) -> Result<Printed> {
        let seed = seed.to_string();
        let args = self.suite.generators[generator].args.iter();
        let args: Vec<String> = args.map(|arg| arg.replace("{seed}", &seed)).collect();
        match &self.generators[generator] {
            Ready::Builtin(problem) => {
                problem.generate(&args).map(Printed::text).map_err(|error| Error {
                    cause: format!("cannot generate {case}: {}", error.cause),
                    ..error
                })
            }
            Ready::Program(program) => {
                let run = lane.run_tool(program, &args, &Blob::Embedded(b""), HELPER_LIMITS)?;
                Printed::of(run, "the generator", case)
            }
        }
    }

    pub fn has_validator(&self) -> bool {
        !self.validators.is_empty()
    }

    /// Why the first validator that objects to `input` does so.
    pub fn objection(&self, lane: &mut Lane, case: &Case, input: &Blob) -> Result<Option<String>> {
        for (validator, ready) in self.suite.validators.iter().zip(&self.validators) {
            let objection = match ready {
                Ready::Builtin(problem) => {
                    problem.validate(&input.read()?).err().map(|e| e.to_string())
                }
                Ready::Program(program) => {
                    let args = validator_args(validator, case);
                    let run =
                        lane.run_tool_among(&case.files, program, &args, input, HELPER_LIMITS)?;
                    let is_valid =
                        run.status == Some(42) || (run.status == Some(0) && !validator.needs_42);
                    let failure = run.failure.as_deref().unwrap_or("exited with status 0, not 42");
                    (!is_valid).then(|| format!("{} {failure}{}", validator.name, last_words(&run)))
                }
            };
            if objection.is_some() {
                return Ok(objection);
            }
        }
        Ok(None)
    }

    /// The reference's output, if the suite's answers come from one.
    pub fn answer(&self, lane: &mut Lane, case: &Case, input: &Blob) -> Result<Option<Printed>> {
        let answer = self.reference.as_ref().map(|reference| match reference {
            Ready::Builtin(problem) => {
                problem.solve(&input.read()?).map(Printed::text).map_err(|error| {
                    Error::judge(format!("on {}, the reference failed: {error}", case.name))
                })
            }
            Ready::Program(program) => {
                let limits = self.reference_limits();
                let run = lane.run_tool_among(&case.files, program, &case.args, input, limits)?;
                Printed::of(run, "the reference", &case.name)
            }
        });
        answer.transpose()
    }

    fn reference_limits(&self) -> Limits {
        let own = match &self.suite.reference {
            Some(Tool::Program(program)) => limits_for(self.suite, &program.language),
            _ => self.suite.limits,
        };
        Limits {
            time: (own.time * TIME_FACTOR).max(Duration::from_secs(2)),
            memory: own.memory.max(HELPER_LIMITS.memory),
            // An answer past this limit is one that no submission could print.
            output: own.output,
        }
    }
}

/// A package names a validator with or without its extension.
fn validator_args(validator: &Validator, case: &Case) -> Vec<String> {
    let stem = validator.name.rsplit_once('.').map_or("", |(stem, _)| stem);
    let own =
        [&validator.name, stem, ""].into_iter().find_map(|name| case.validator_args.get(name));
    own.into_iter().flatten().chain(&case.args).cloned().collect()
}

//! A suite's generators, validators and reference, built and ready to run.

use std::sync::Arc;
use std::time::Duration;

use super::drawn;
use crate::build::Executable;
use crate::description::{self, Recipe};
use crate::exec::{Captured, Executor};
use crate::grade::PreparedSuite;
use crate::judge::{
    CaseRun, Recorded, RunHistory, ToolCall, ToolRun, interactor_result, record_case, run_tool,
};
use crate::model::{
    Blob, ByteSize, Case, Error, ExpectedExit, Generator, GeneratorKind, Limits, NamedFile,
    RecordedPart, Result, Tool, Validator,
};
use crate::reference::{self, Problem};
use crate::suite::subtasks_of;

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
    pub(super) fn text(text: String) -> Self {
        Self::of_blob(Blob::memory(text))
    }

    pub(super) fn of_blob(blob: Blob) -> Self {
        Self { blob, _file: None }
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

enum ReadyTool {
    Builtin(&'static dyn Problem),
    Program(Arc<Executable>),
}

#[derive(Clone, Copy)]
enum ToolRole {
    Generator,
    Validator,
    Reference,
}

impl ReadyTool {
    fn build(
        executor: &mut Executor,
        prepared: &PreparedSuite,
        tool: &Tool,
        role: ToolRole,
    ) -> Result<Self> {
        let program = match tool {
            Tool::Program(program) => program,
            Tool::Builtin(id) => {
                let unknown = || Error::input(format!("unknown built-in problem `{id}`"));
                return reference::find(id).map(Self::Builtin).ok_or_else(unknown);
            }
        };
        let builder = &prepared.judge.builder;
        let (staged, role) = match role {
            ToolRole::Generator => (builder.stage(program)?, "generator"),
            ToolRole::Validator => (builder.stage(program)?, "validator"),
            ToolRole::Reference => (prepared.stage_reference(program)?, "reference"),
        };
        builder.build_tool(executor, &staged, role).map(Self::Program)
    }
}

pub struct SuiteTools<'s> {
    pub prepared: &'s PreparedSuite<'s>,
    /// None for those that are drawn from a description.
    generators: Vec<Option<ReadyTool>>,
    validators: Vec<ReadyTool>,
    reference: Option<ReadyTool>,
    history: RunHistory,
}

impl<'s> SuiteTools<'s> {
    pub fn build(prepared: &'s PreparedSuite<'s>) -> Result<Self> {
        let (judge, suite) = (prepared.judge, &prepared.suite);
        let generators =
            suite.generators.iter().filter_map(|one| Some((one.tool()?, ToolRole::Generator)));
        let validators = suite.validators.iter().map(|one| (&one.tool, ToolRole::Validator));
        let reference = suite.answering_reference().map(|tool| (tool, ToolRole::Reference));
        let tools: Vec<_> = generators.chain(validators).chain(reference).collect();
        let built =
            judge.pool.map(judge.jobs(HELPER_LIMITS.memory), &tools, |executor, &(tool, role)| {
                ReadyTool::build(executor, prepared, tool, role)
            });
        let mut built = built.into_iter().collect::<Result<Vec<_>>>()?.into_iter();
        Ok(Self {
            prepared,
            generators: suite
                .generators
                .iter()
                .map(|one| one.tool().and_then(|_| built.next()))
                .collect(),
            validators: built.by_ref().take(suite.validators.len()).collect(),
            reference: built.next(),
            history: RunHistory::default(),
        })
    }

    /// How many of these tools fit in memory at once.
    pub fn threads(&self) -> usize {
        self.prepared.judge.jobs(self.prepared.reference_limits(None).memory)
    }

    /// The input that the suite's generator number `generator` makes for the case.
    pub fn generate(
        &self,
        executor: &mut Executor,
        generator: usize,
        case: &Case,
    ) -> Result<Printed> {
        self.generate_with_seed(executor, generator, reference::seed_for(&case.name), case)
    }

    pub fn generate_with_seed(
        &self,
        executor: &mut Executor,
        generator: usize,
        seed: u64,
        case: &Case,
    ) -> Result<Printed> {
        let Generator { kind, output_file, .. } = &self.prepared.suite.generators[generator];
        let args = match kind {
            GeneratorKind::Copy(input) => return Ok(Printed::of_blob(input.clone())),
            GeneratorKind::Tool(_, args) => args.iter(),
            GeneratorKind::Random(description) | GeneratorKind::Edges(description) => {
                let filter = &mut |input: &Blob| self.validators_objection(executor, case, input);
                return drawn::random(description, &Recipe::any_size(), seed, filter)
                    .map(Printed::of_blob);
            }
        };
        let (seed, case) = (seed.to_string(), &case.name);
        let args: Vec<String> = args.map(|arg| arg.replace("{seed}", &seed)).collect();
        match self.generators[generator].as_ref().expect("a generator with a tool is built") {
            ReadyTool::Builtin(problem) => {
                problem.generate(&args).map(Printed::text).map_err(|error| Error {
                    cause: format!("cannot generate {case}: {}", error.cause),
                    ..error
                })
            }
            ReadyTool::Program(program) => {
                let call = ToolCall {
                    args: &args,
                    output_file: output_file.as_deref(),
                    ..ToolCall::on_input(&Blob::Embedded(b""), HELPER_LIMITS)
                };
                let run = run_tool(executor, program, call)?;
                Printed::of(run, "the generator", case)
            }
        }
    }

    pub fn has_validator(&self) -> bool {
        !self.validators.is_empty() || self.prepared.suite.description.is_some()
    }

    /// Why `input` cannot be the case's: by the description, the case's groups or a validator.
    pub fn objection(
        &self,
        executor: &mut Executor,
        case: &Case,
        input: &Blob,
    ) -> Result<Option<String>> {
        let suite = &self.prepared.suite;
        if let Some(description) = &suite.description {
            let text = input.read()?;
            if let Err(error) = description::validate(description, &text) {
                return Ok(Some(error.to_string()));
            }
            for subtask in subtasks_of(suite, &case.name) {
                if let Some(Err(error)) =
                    subtask.description.as_ref().map(|own| description::validate(own, &text))
                {
                    return Ok(Some(format!("for the group {}, {error}", subtask.name)));
                }
            }
        }
        self.validators_objection(executor, case, input)
    }

    /// As `objection`, for the hand-written validators alone.
    pub fn validators_objection(
        &self,
        executor: &mut Executor,
        case: &Case,
        input: &Blob,
    ) -> Result<Option<String>> {
        if let Some(objection) = self.first_objection(executor, case, input)? {
            return Ok(Some(objection));
        }
        for subtask in subtasks_of(&self.prepared.suite, &case.name) {
            let Some(args) = subtask.validator_args.clone() else { continue };
            let as_member = Case { validator_args: [(String::new(), args)].into(), ..case.clone() };
            if as_member.validator_args != case.validator_args
                && let Some(objection) = self.first_objection(executor, &as_member, input)?
            {
                return Ok(Some(format!("for the group {}, {objection}", subtask.name)));
            }
        }
        Ok(None)
    }

    fn first_objection(
        &self,
        executor: &mut Executor,
        case: &Case,
        input: &Blob,
    ) -> Result<Option<String>> {
        for (validator, ready) in self.prepared.suite.validators.iter().zip(&self.validators) {
            let objection = match ready {
                ReadyTool::Builtin(problem) => {
                    problem.validate(&input.read()?).err().map(|e| e.to_string())
                }
                ReadyTool::Program(program) => {
                    let args = validator_args(validator, case);
                    let mut files = [&validator.files[..], &case.files].concat();
                    let as_file =
                        |name: &str| NamedFile { name: name.into(), content: input.clone() };
                    files.extend(validator.input_file.map(as_file));
                    let call = ToolCall {
                        args: &args,
                        files: &files,
                        ..ToolCall::on_input(input, HELPER_LIMITS)
                    };
                    let run = run_tool(executor, program, call)?;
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
    pub fn answer(
        &self,
        executor: &mut Executor,
        case: &Case,
        input: &Blob,
    ) -> Result<Option<Printed>> {
        if let Some(reference) = self.coursework_reference() {
            return Ok(Some(Printed::of_blob(
                self.record(executor, reference, case, input)?.output,
            )));
        }
        let answer = self.reference.as_ref().map(|reference| match reference {
            ReadyTool::Builtin(problem) => {
                problem.solve(&input.read()?).map(Printed::text).map_err(|error| {
                    Error::judge(format!("on {}, the reference failed: {error}", case.name))
                })
            }
            ReadyTool::Program(program) if self.prepared.suite.answers_are_results() => {
                let case = Case { input: input.clone(), answer: None, ..case.clone() };
                self.with_run(executor, program, &case, interactor_result).map(Printed::of_blob)
            }
            ReadyTool::Program(program) => {
                let limits = self.prepared.reference_limits(Some(case));
                let call = ToolCall {
                    args: &case.args,
                    files: &case.files,
                    ..ToolCall::on_input(input, limits)
                };
                let run = run_tool(executor, program, call)?;
                Printed::of(run, "the reference", &case.name)
            }
        });
        answer.transpose()
    }

    /// The built reference of a coursework suite.
    pub fn coursework_reference(&self) -> Option<&Executable> {
        match (&self.reference, &self.prepared.suite.submission) {
            (Some(ReadyTool::Program(program)), Some(_)) if self.prepared.suite.is_one_run() => {
                Some(program)
            }
            _ => None,
        }
    }

    /// Gives `work` a run of `reference` on a case of this suite.
    pub fn with_run<T>(
        &self,
        executor: &mut Executor,
        reference: &Executable,
        case: &Case,
        work: impl FnOnce(&mut Executor, CaseRun) -> Result<T>,
    ) -> Result<T> {
        let (data, check) = (&self.prepared.load(case)?, self.prepared.check(executor)?);
        let limits = self.prepared.reference_limits(Some(case));
        work(executor, CaseRun::new(reference, data, check, limits, &self.history))
    }

    /// What `reference` does on the case, held against what the case states and `gen` does not write.
    pub fn record(
        &self,
        executor: &mut Executor,
        reference: &Executable,
        case: &Case,
        input: &Blob,
    ) -> Result<Recorded> {
        let mut case = Case { input: input.clone(), ..case.clone() };
        for part in case.recording.parts.clone() {
            match part {
                RecordedPart::Stdout => case.answer = None,
                RecordedPart::Stderr => case.expected.stderr = None,
                RecordedPart::Exit => case.expected.exit = Some(ExpectedExit::Any),
                RecordedPart::Files => case.expected.files.clear(),
            }
        }
        self.with_run(executor, reference, &case, record_case)
    }
}

/// A package names a validator with or without its extension.
fn validator_args(validator: &Validator, case: &Case) -> Vec<String> {
    let stem = validator.name.rsplit_once('.').map_or("", |(stem, _)| stem);
    let own =
        [&validator.name, stem, ""].into_iter().find_map(|name| case.validator_args.get(name));
    own.into_iter().flatten().chain(&case.args).cloned().collect()
}

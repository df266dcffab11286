//! The allow list of an export: every file and setting that the samples use.
//!
//! Each type is taken apart without `..`, so a new field does not compile until it is decided here.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::language::Languages;
use crate::model::{
    Allowance, Blob, ByteSize, Case, CaseAction, Checker, CheckerProgram, Error, Expected, Limits,
    NamedFile, Program, ProgramFile, RecordedPart, Result, SetupStep, StepKind, SubmissionRules,
    Suite, TestGroup, Testing,
};
use crate::suite::coursework::stated_tools;
use crate::suite::formats::export_manifest::{
    self, ExportManifest, ExportedAction, ExportedCase, ExportedChecker, ExportedComparison,
    ExportedFile, ExportedLimits, ExportedProgram, ExportedProgramFile, ExportedRules,
    ExportedStep, ExportedTestRunner, ExportedTests,
};
use crate::suite::settings;
use crate::text::path::{join, split};

#[derive(Default)]
pub struct ExportContents {
    /// By path in the export.
    pub files: BTreeMap<String, Blob>,
    pub shared: Vec<SharedFile>,
}

/// A file that is no sample's input or answer, and so may hold a secret.
pub struct SharedFile {
    pub path: String,
    pub file: NamedFile,
}

impl ExportContents {
    pub fn of(suite: &Suite) -> Result<Self> {
        let Suite {
            id,
            limits,
            cases,
            checker,
            dialect,
            included,
            submission,
            test_groups,
            // `settings_text` has these.
            title: _,
            aliases: _,
            allowances: _,
            normalize: _,
            // The limit is final by now, and samples are only counted.
            derived_time_limit: _,
            scoring: _,
            custom_grader: _,
            // These are the setter's own.
            origin: _,
            tool_file: _,
            samples_only: _,
            new_case: _,
            reference: _,
            description: _,
            subtasks: _,
            validators: _,
            generators: _,
            solutions: _,
            probes: _,
            warnings: _,
            unchecked: _,
            defects: _,
            doubts: _,
        } = suite;
        let mut contents = Self::default();
        let samples: Vec<&Case> = cases.iter().filter(|case| case.sample).collect();
        let testing = submission.as_ref().and_then(|rules| rules.testing.as_ref());
        let sample_tests = test_groups.iter().find(|group| group.sample);
        let longest_chain = samples.iter().map(|case| steps_of(case)).max_by_key(Vec::len);
        let mut manifest = ExportManifest {
            samples_of: id.clone(),
            limits: exported_limits(limits),
            checker: contents.checker(checker),
            dialect: dialect.clone(),
            included: BTreeMap::new(),
            submission: submission.as_ref().map(|rules| contents.rules(rules, suite)),
            tests: testing
                .map(|testing| contents.tests(testing, sample_tests.map(|group| &**group))),
            steps: Vec::new(),
            cases: Vec::new(),
        };
        for (language, files) in included {
            manifest
                .included
                .insert(language.clone(), contents.share_all(&join("include", language), files));
        }
        for (step, number) in longest_chain.into_iter().flatten().zip(1..) {
            manifest.steps.push(contents.step(step, number)?);
        }
        for (case, number) in samples.into_iter().zip(1..) {
            manifest.cases.push(contents.case(case, number, &suite.new_case.files)?);
        }
        let text = serde_json::to_string_pretty(&manifest)
            .map_err(|error| Error::input(error.to_string()))?;
        contents.add(export_manifest::FILE_NAME.into(), &Blob::memory(text + "\n"));
        contents.add(settings::FILE_NAME.into(), &Blob::memory(settings_text(suite)));
        Ok(contents)
    }

    fn add(&mut self, path: String, content: &Blob) -> String {
        self.files.insert(path.clone(), content.clone());
        path
    }

    fn add_unless_empty(&mut self, path: String, content: &Blob) -> Result<Option<String>> {
        Ok((content.size()? > 0).then(|| self.add(path, content)))
    }

    fn share(&mut self, folder: &str, file: &NamedFile) -> ExportedFile {
        let path = join(folder, &file.name);
        if !self.files.contains_key(&path) {
            self.shared.push(SharedFile { path: path.clone(), file: file.clone() });
            self.add(path.clone(), &file.content);
        }
        ExportedFile { name: file.name.clone(), path }
    }

    fn share_all(&mut self, folder: &str, files: &[NamedFile]) -> Vec<ExportedFile> {
        files.iter().map(|file| self.share(folder, file)).collect()
    }

    fn checker(&mut self, checker: &Checker) -> ExportedChecker {
        let CheckerProgram {
            program,
            convention,
            interactive,
            max_passes,
            limits,
            result_checker,
            sought_messages: _,
        } = match checker {
            Checker::Compare(comparison) => {
                return ExportedChecker::Compare(ExportedComparison(*comparison));
            }
            Checker::Program(checker) => &**checker,
        };
        ExportedChecker::Program {
            program: self.program(if *interactive { "interactor" } else { "checker" }, program),
            convention: *convention,
            interactive: *interactive,
            max_passes: *max_passes,
            limits: exported_limits(limits),
            result_checker: result_checker.as_ref().map(|program| self.program("checker", program)),
        }
    }

    fn program(&mut self, folder: &str, program: &Program) -> Box<ExportedProgram> {
        let Program {
            language,
            entry,
            companions,
            fallback,
            refusal: _,
            surroundings: _,
            dialect: _,
        } = program;
        let mut file = |ProgramFile { name, content, role }: &ProgramFile| {
            let file = NamedFile { name: name.clone(), content: content.clone() };
            ExportedProgramFile { file: self.share(folder, &file), role: *role }
        };
        Box::new(ExportedProgram {
            language: language.clone(),
            entry: file(entry),
            companions: companions.iter().map(file).collect(),
            fallback: fallback.as_ref().map(|fallback| self.program(folder, fallback)),
        })
    }

    fn rules(&mut self, rules: &SubmissionRules, suite: &Suite) -> ExportedRules {
        let SubmissionRules {
            languages,
            required,
            usual_files,
            provided,
            flags,
            build,
            run,
            input_file,
            output_file,
            runs_in_project,
            program_names,
            skipped_packages,
            dialect,
            // `tests` has it.
            testing: _,
            // These come from the secret cases too.
            needed_tools: _,
            named_tools: _,
            named_folders: _,
            memory_tools: _,
            outputs: _,
        } = rules.clone();
        ExportedRules {
            languages,
            required,
            usual_files,
            provided: self.share_all("provided", &provided),
            flags,
            build,
            run,
            input_file,
            output_file,
            runs_in_project,
            program_names,
            tools: stated_tools(suite, rules),
            skipped_packages,
            dialect,
        }
    }

    /// Even without sample tests, what runs them decides how a project is built.
    fn tests(&mut self, testing: &Testing, samples: Option<&TestGroup>) -> ExportedTests {
        let runner = match testing {
            Testing::Framework(id) => ExportedTestRunner::Framework((*id).into()),
            Testing::Command => ExportedTestRunner::Command {
                build: samples.map(|group| group.setup.command.clone()).unwrap_or_default(),
                run: samples.map(|group| group.command.clone()).unwrap_or_default(),
            },
        };
        ExportedTests {
            runner,
            names: samples.map(|group| group.files.clone()).unwrap_or_default(),
            files: samples
                .map(|group| self.share_all("tests", &group.setup.files))
                .unwrap_or_default(),
        }
    }

    fn step(&mut self, step: &SetupStep, number: usize) -> Result<ExportedStep> {
        let SetupStep { files, command, input, kind, previous: _ } = step;
        let (is_replay, time_limit) = match kind {
            StepKind::Build => (false, None),
            StepKind::Replay(limit) => (true, limit.map(exact_time)),
        };
        Ok(ExportedStep {
            files: self.share_all(&format!("steps/{number}.files"), files),
            command: command.clone(),
            input: self.add_unless_empty(format!("steps/{number}.in"), input)?,
            is_replay,
            time_limit,
        })
    }

    fn case(&mut self, case: &Case, number: usize, fixtures: &[NamedFile]) -> Result<ExportedCase> {
        let Case {
            name,
            title,
            hint,
            public_hint,
            input,
            args,
            files,
            action,
            time_limit,
            limits_stderr,
            answer,
            expected: Expected { stderr, exit, files: outputs, absent },
            comparison,
            checker_args,
            recording,
            // `steps_of` counts them.
            setup: _,
            sample: _,
            visibility: _,
            points: _,
            leniency: _,
            validator_args: _,
        } = case.clone();
        let stem = stem_of(&name, number);
        let given = |file: &NamedFile| {
            let is_fixture = fixtures
                .iter()
                .any(|one| one.name == file.name && one.content.path() == file.content.path());
            self.share(&if is_fixture { "fixtures".into() } else { format!("{stem}.files") }, file)
        };
        let files = files.iter().map(given).collect();
        let written = |NamedFile { name, content }| ExportedFile {
            path: self.add(join(&RecordedPart::Files.path(&stem), &name), &content),
            name,
        };
        Ok(ExportedCase {
            outputs: outputs.into_iter().map(written).collect(),
            name,
            title,
            hint,
            public_hint,
            input: self.add_unless_empty(format!("{stem}.in"), &input)?,
            args,
            files,
            action: exported_action(action),
            steps: steps_of(case).len(),
            time_limit: time_limit.map(exact_time),
            limits_stderr,
            answer: answer.map(|answer| self.add(RecordedPart::Stdout.path(&stem), &answer)),
            stderr: stderr.map(|stderr| self.add(RecordedPart::Stderr.path(&stem), &stderr)),
            exit,
            absent,
            comparison: comparison.map(ExportedComparison),
            checker_args,
            records_stdout: recording.has(RecordedPart::Stdout),
            is_coursework: recording.stem.is_some(),
        })
    }
}

fn exported_action(action: CaseAction) -> ExportedAction {
    match action {
        CaseAction::Program => ExportedAction::Program,
        CaseAction::Command { line, prelude } => ExportedAction::Command { line, prelude },
        CaseAction::UnitTest(test) => {
            ExportedAction::Test { class: test.id.class, name: test.id.name, command: test.command }
        }
    }
}

/// The steps before a case, first to last. A unit test's are its group's.
fn steps_of(case: &Case) -> Vec<&SetupStep> {
    let last = case.setup.iter().filter(|_| !matches!(case.action, CaseAction::UnitTest(_)));
    let mut steps: Vec<_> = last.flat_map(|last| last.backwards()).collect();
    steps.reverse();
    steps
}

/// A case's name may be any text, so its number keeps the files apart.
fn stem_of(name: &str, number: usize) -> String {
    const MOST_CHARS: usize = 40;
    let own = split(name).1.chars().take(MOST_CHARS);
    let own: String = own.map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
    if own == number.to_string() {
        format!("samples/{number}")
    } else {
        format!("samples/{number}-{own}")
    }
}

fn exact_time(time: Duration) -> String {
    format!("{}s", time.as_secs_f64())
}

fn exact_size(size: ByteSize) -> String {
    if size.0.is_multiple_of(1 << 20) {
        format!("{}MiB", size.0 >> 20)
    } else {
        format!("{}B", size.0)
    }
}

fn exported_limits(&Limits { time, memory, output }: &Limits) -> ExportedLimits {
    ExportedLimits {
        time: exact_time(time),
        memory: exact_size(memory),
        output: exact_size(output),
    }
}

/// The `suite.toml`, with the keys that mean the same beside every format.
fn settings_text(suite: &Suite) -> String {
    let mut keys = toml::Table::new();
    keys.extend(suite.title.clone().map(|title| ("title".into(), title.into())));
    keys.insert("aliases".into(), suite.aliases.clone().into());
    keys.insert("normalize".into(), suite.normalize.into());
    // One for a language of the instructor's own settings would be an error without them.
    let languages = Languages::builtin();
    let mut allowances = toml::Table::new();
    for (language, allowance) in
        suite.allowances.iter().filter(|(id, _)| languages.get(id).is_some())
    {
        let Allowance { time_factor, extra_time, memory_factor, extra_memory } = *allowance;
        let table = toml::Table::from_iter([
            ("time_factor".into(), time_factor.into()),
            ("extra_time".into(), exact_time(extra_time.0).into()),
            ("memory_factor".into(), memory_factor.into()),
            ("extra_memory".into(), exact_size(extra_memory).into()),
        ]);
        allowances.insert(language.clone(), table.into());
    }
    if !allowances.is_empty() {
        keys.insert("allowance".into(), allowances.into());
    }
    format!(
        "# Samples only: passing them is not the grade.\n# Run them with `grader run YOUR-WORK --suite THIS-FOLDER`.\n{keys}"
    )
}

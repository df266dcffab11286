//! The suites that `grader export` writes.

use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use super::export_manifest::{
    ExportManifest, ExportedAction, ExportedCase, ExportedChecker, ExportedFile, ExportedLimits,
    ExportedProgram, ExportedProgramFile, ExportedRules, ExportedStep, ExportedTestRunner,
    ExportedTests, FILE_NAME,
};
use super::manifest::find;
use crate::language::frameworks;
use crate::model::{
    Blob, Case, CaseAction, CaseWorth, Checker, CheckerProgram, Dialect, Error, Expected, Group,
    Limits, MOST_STEPS, NamedFile, Program, RecordedPart, Recording, Result, Seconds, SetupStep,
    StepKind, SubmissionRules, Suite, TestGroup, TestId, Testing, UnitTest,
};
use crate::suite::demand::Demand;
use crate::suite::programs::Programs;
use crate::suite::settings::Settings;
use crate::suite::tree::Tree;
use crate::text::{path, printable_line};

const REMEDY: &str = "get the samples again, or a grader as new as the one that exported them";

pub fn detect(tree: &Tree, folder: &str) -> Option<String> {
    find(tree, folder, &[FILE_NAME], &["samples_of"])
}

pub fn read(suite: &mut Suite, programs: Programs, _: &Settings, _: Demand) -> Result<()> {
    let mut reader = ExportReader { tree: programs.tree, dialect: Dialect::Usual };
    let manifest: ExportManifest = serde_json::from_slice(&reader.content(FILE_NAME)?.read()?)
        .map_err(|error| reader.error(error.to_string()))?;
    let ExportManifest {
        samples_of,
        limits,
        checker,
        dialect,
        included,
        submission,
        tests,
        steps,
        cases,
    } = manifest;
    (suite.id, suite.samples_only) = (samples_of, true);
    (suite.dialect, reader.dialect) = (dialect.clone(), dialect);
    suite.limits = reader.limits(&limits)?;
    suite.checker = reader.checker(checker)?;
    for (language, files) in included {
        suite.included.insert(language, reader.files(files)?);
    }
    if let Some(rules) = submission {
        let mut rules = reader.rules(rules)?;
        suite
            .test_groups
            .extend(tests.map(|tests| reader.test_group(tests, &mut rules)).transpose()?);
        suite.submission = Some(Arc::new(rules));
    }
    let steps = reader.steps(steps)?;
    for case in cases {
        let case = reader.case(case, &steps, suite)?;
        suite.cases.push(case);
    }
    list_tests(suite);
    // A point a sample, which nobody takes for the assignment's points.
    suite.scoring = Group {
        points: suite.cases.len() as f64,
        worth: CaseWorth { accepted: 1.0, ..CaseWorth::default() },
        ..Group::of_cases(0..suite.cases.len())
    };
    Ok(())
}

/// Without a framework, the first test answers for any that is not listed.
fn list_tests(suite: &mut Suite) {
    if suite.submission.as_ref().is_none_or(|rules| rules.testing != Some(Testing::Command)) {
        return;
    }
    let tests = suite.cases.iter_mut().filter_map(|case| match &mut case.action {
        CaseAction::UnitTest(test) => Some(test),
        _ => None,
    });
    let mut tests: Vec<_> = tests.collect();
    let ids = tests.iter().map(|test| test.id.clone()).collect();
    if let Some(first) = tests.first_mut() {
        first.listed = Some(ids);
    }
}

struct ExportReader<'a> {
    tree: &'a Tree,
    dialect: Dialect,
}

impl ExportReader<'_> {
    fn error(&self, cause: impl Into<String>) -> Error {
        self.tree.error(FILE_NAME, printable_line(cause.into())).with_remedy(REMEDY)
    }

    fn inner(&self, name: String) -> Result<String> {
        let plain = path::resolve("", &name)
            .filter(|plain| !plain.is_empty() && !path::is_within(plain, ".."));
        plain.ok_or_else(|| self.error(format!("`{name}` is no path inside its folder")))
    }

    /// From the folder itself, because the tree leaves out dot-files.
    fn content(&self, name: &str) -> Result<Blob> {
        let name = self.inner(name.into())?;
        let file =
            self.tree.folder().map(|folder| folder.join(&name)).filter(|file| file.is_file());
        file.map(Blob::file).ok_or_else(|| {
            self.tree.error(&name, "is missing").with_remedy("get the samples again")
        })
    }

    fn optional(&self, name: Option<String>) -> Result<Option<Blob>> {
        name.map(|name| self.content(&name)).transpose()
    }

    fn file(&self, file: ExportedFile) -> Result<NamedFile> {
        Ok(NamedFile { name: self.inner(file.name)?, content: self.content(&file.path)? })
    }

    fn files(&self, files: Vec<ExportedFile>) -> Result<Vec<NamedFile>> {
        files.into_iter().map(|file| self.file(file)).collect()
    }

    fn quantity<T: FromStr<Err = String>>(&self, text: &str) -> Result<T> {
        text.parse().map_err(|cause: String| self.error(cause))
    }

    fn time(&self, text: Option<String>) -> Result<Option<Duration>> {
        text.map(|text| Ok(self.quantity::<Seconds>(&text)?.0)).transpose()
    }

    fn limits(&self, limits: &ExportedLimits) -> Result<Limits> {
        Ok(Limits {
            time: self.quantity::<Seconds>(&limits.time)?.0,
            memory: self.quantity(&limits.memory)?,
            output: self.quantity(&limits.output)?,
        })
    }

    fn checker(&self, checker: ExportedChecker) -> Result<Checker> {
        Ok(match checker {
            ExportedChecker::Compare(comparison) => Checker::Compare(comparison.0),
            ExportedChecker::Program {
                program,
                convention,
                interactive,
                max_passes,
                limits,
                result_checker,
            } => Checker::Program(Box::new(CheckerProgram {
                interactive,
                max_passes: max_passes.max(1),
                limits: self.limits(&limits)?,
                result_checker: result_checker.map(|program| self.program(*program)).transpose()?,
                ..CheckerProgram::new(self.program(*program)?, convention)
            })),
        })
    }

    fn program(&self, program: ExportedProgram) -> Result<Program> {
        let file = |one: ExportedProgramFile| Ok(self.file(one.file)?.in_role(one.role));
        Ok(Program {
            language: program.language,
            entry: file(program.entry)?,
            companions: program.companions.into_iter().map(file).collect::<Result<_>>()?,
            fallback: program.fallback.map(|one| self.program(*one).map(Box::new)).transpose()?,
            refusal: None,
            surroundings: None,
            dialect: self.dialect.clone(),
        })
    }

    fn rules(&self, rules: ExportedRules) -> Result<SubmissionRules> {
        let names = |names: Vec<String>| {
            names.into_iter().map(|name| self.inner(name)).collect::<Result<Vec<_>>>()
        };
        if rules.program_names.is_empty() {
            return Err(self.error("`program_names` is empty"));
        }
        Ok(SubmissionRules {
            languages: rules.languages,
            required: names(rules.required)?,
            usual_files: names(rules.usual_files)?,
            provided: self.files(rules.provided)?,
            flags: rules.flags,
            build: rules.build,
            run: rules.run,
            input_file: rules.input_file.map(|name| self.inner(name)).transpose()?,
            output_file: rules.output_file.map(|name| self.inner(name)).transpose()?,
            runs_in_project: rules.runs_in_project,
            program_names: names(rules.program_names)?,
            needed_tools: rules.tools,
            skipped_packages: rules.skipped_packages,
            dialect: rules.dialect,
            ..SubmissionRules::default()
        })
    }

    fn test_group(
        &self,
        tests: ExportedTests,
        rules: &mut SubmissionRules,
    ) -> Result<Arc<TestGroup>> {
        let (build, command) = match tests.runner {
            ExportedTestRunner::Command { build, run } => {
                rules.testing = Some(Testing::Command);
                (build, run)
            }
            ExportedTestRunner::Framework(id) => {
                let framework = frameworks::find(&id)
                    .ok_or_else(|| self.error(format!("unknown framework `{id}`")))?;
                let names: Vec<&str> = tests.names.iter().map(String::as_str).collect();
                rules.testing = Some(Testing::Framework(framework.id()));
                (
                    framework.build_tests(rules, &names).unwrap_or_default(),
                    framework.run(rules, &names, None),
                )
            }
        };
        let setup =
            Arc::new(SetupStep { files: self.files(tests.files)?, ..SetupStep::new(None, build) });
        Ok(Arc::new(TestGroup { sample: true, files: tests.names, setup, command }))
    }

    fn steps(&self, steps: Vec<ExportedStep>) -> Result<Vec<Arc<SetupStep>>> {
        // Each case may have a set-up and a replay.
        if steps.len() > 2 * MOST_STEPS {
            return Err(self.error("there are too many steps"));
        }
        let mut chain: Vec<Arc<SetupStep>> = Vec::new();
        for step in steps {
            chain.push(Arc::new(SetupStep {
                previous: chain.last().cloned(),
                files: self.files(step.files)?,
                command: step.command,
                input: self.optional(step.input)?.unwrap_or(Blob::Embedded(b"")),
                kind: if step.is_replay {
                    StepKind::Replay(self.time(step.time_limit)?)
                } else {
                    StepKind::Build
                },
            }));
        }
        Ok(chain)
    }

    fn case(&self, case: ExportedCase, steps: &[Arc<SetupStep>], suite: &Suite) -> Result<Case> {
        let lacks = |what: &str| self.error(format!("the case `{}` lacks its {what}", case.name));
        let mut setup = steps.get(..case.steps).ok_or_else(|| lacks("steps"))?.last().cloned();
        let rules = || suite.submission.as_deref().ok_or_else(|| lacks("`submission`"));
        let action = match case.action {
            ExportedAction::Program => CaseAction::Program,
            ExportedAction::Command { line, prelude } => {
                rules().map(|_| CaseAction::Command { line, prelude })?
            }
            ExportedAction::Test { class, name, command } => {
                let group = suite.test_groups.first().ok_or_else(|| lacks("`tests`"))?.clone();
                let (id, rules) = (TestId { class, name }, rules()?);
                let names: Vec<&str> = group.files.iter().map(String::as_str).collect();
                let command = match rules.testing {
                    Some(Testing::Framework(name)) => {
                        frameworks::find(name).map(|one| one.run(rules, &names, Some(&id)))
                    }
                    _ => command,
                };
                setup = Some(group.setup.clone());
                CaseAction::UnitTest(Box::new(UnitTest { group, id, command, listed: None }))
            }
        };
        Ok(Case {
            title: case.title,
            sample: true,
            hint: case.hint,
            public_hint: case.public_hint,
            input: self.optional(case.input)?.unwrap_or(Blob::Embedded(b"")),
            args: case.args,
            files: self.files(case.files)?,
            action,
            setup,
            time_limit: self.time(case.time_limit)?,
            limits_stderr: case.limits_stderr,
            answer: self.optional(case.answer)?,
            expected: Expected {
                stderr: self.optional(case.stderr)?,
                exit: case.exit,
                files: self.files(case.outputs)?,
                absent: case.absent,
            },
            comparison: case.comparison.map(|comparison| comparison.0),
            checker_args: case.checker_args,
            recording: Recording {
                stem: case.is_coursework.then(|| case.name.clone()),
                parts: Vec::from_iter(case.records_stdout.then_some(RecordedPart::Stdout)),
                ..Recording::default()
            },
            ..Case::blank(case.name)
        })
    }
}

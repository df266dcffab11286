//! All that a result depends on, listed once for the cache, shards, `--watch` and `--changed-since`.
//!
//! Each type is taken apart without `..`, so a new field does not compile until it has a place here.

use std::fmt::{Debug, Write};
use std::path::{Path, PathBuf};

use crate::cache::{Key, KeyBuilder};
use crate::language::Languages;
use crate::model::{
    Blob, Case, CaseAction, Checker, CheckerProgram, Expected, NamedFile, Program, ProgramFile,
    RepositorySurroundings, Result, SetupStep, SubmissionRules, Suite, TestGroup, Tool, UnitTest,
};

/// Settings and contents. It holds no path, so it is equal wherever the files were checked out.
#[derive(Default)]
pub struct Fingerprint<'a> {
    /// As they print for debugging, since keys are compared within one version alone.
    settings: String,
    contents: Vec<&'a Blob>,
    /// Files that are watched, and that a result's key has through its toolchain.
    library_files: Vec<&'a [PathBuf]>,
}

impl<'a> Fingerprint<'a> {
    /// What decides how a program fares on the case.
    pub fn of_case(case: &'a Case) -> Self {
        let mut fingerprint = Self::default();
        fingerprint.add_case(case);
        fingerprint
    }

    /// What decides how the program is built and run.
    pub fn of_program(program: &'a Program, languages: &'a Languages) -> Self {
        let mut fingerprint = Self::default();
        fingerprint.add_program(program, languages);
        fingerprint
    }

    /// What decides a program's entry in a report.
    pub fn of_suite(suite: &'a Suite, languages: &'a Languages) -> Self {
        let Suite {
            id,
            title,
            samples_only,
            limits,
            derived_time_limit,
            allowances,
            normalize,
            cases,
            scoring,
            checker,
            custom_grader,
            dialect,
            included,
            solutions,
            submission,
            reference,
            tool_file,
            // These find the suite, or speak to its setter.
            aliases: _,
            origin: _,
            warnings: _,
            unchecked: _,
            defects: _,
            doubts: _,
            // Grading runs none of these.
            description: _,
            subtasks: _,
            validators: _,
            generators: _,
            probes: _,
            new_case: _,
            // Their cases hold them.
            test_groups: _,
        } = suite;
        let mut fingerprint = Self::default();
        fingerprint.add_setting((id, title, limits, derived_time_limit, allowances, normalize));
        fingerprint.add_setting((samples_only, dialect, scoring, checker_settings(checker)));
        fingerprint.contents.extend(tool_file);
        for program in checker.programs().chain(custom_grader) {
            fingerprint.add_program(program, languages);
        }
        if let Some(rules) = submission {
            fingerprint.add_setting(rules_settings(rules));
            fingerprint.add_files(&rules.provided);
            // It decides whether a failure is the machine's.
            if let Some(Tool::Program(reference)) = reference {
                fingerprint.add_program(reference, languages);
            }
        }
        for case in cases {
            fingerprint.add_setting((
                &case.name,
                case.sample,
                case.visibility,
                &case.title,
                &case.hint,
                &case.public_hint,
            ));
            fingerprint.add_case(case);
        }
        for (language, files) in included {
            fingerprint.add_setting(language);
            fingerprint.add_files(files);
        }
        if derived_time_limit.is_some() {
            for solution in solutions.iter().filter(|solution| !solution.timed_cases.is_empty()) {
                fingerprint.add_setting(&solution.timed_cases);
                fingerprint.add_program(&solution.program, languages);
            }
        }
        fingerprint
    }

    /// Reads all the contents.
    pub fn key(&self) -> Result<Key> {
        let mut key = KeyBuilder::new("fingerprint");
        key.text(&self.settings);
        for content in &self.contents {
            key.key(&Key::of_blob(content)?);
        }
        Ok(key.finish())
    }

    /// The files on disk that hold the contents.
    pub fn paths(&self) -> impl Iterator<Item = &'a Path> {
        let libraries = self.library_files.iter().copied().flatten().map(PathBuf::as_path);
        self.contents.iter().filter_map(|content| content.path()).chain(libraries)
    }

    fn add_setting(&mut self, setting: impl Debug) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.settings, "{setting:?}");
    }

    fn add_files(&mut self, files: &'a [NamedFile]) {
        for NamedFile { name, content } in files {
            self.add_setting(name);
            self.contents.push(content);
        }
    }

    fn add_case(&mut self, case: &'a Case) {
        let Case {
            input,
            answer,
            comparison,
            leniency,
            checker_args,
            args,
            files,
            action,
            setup,
            time_limit,
            limits_stderr,
            expected: Expected { stderr, exit, files: expected_files, absent },
            // A report shows these, and `of_suite` adds them. A renamed case need not run again.
            name: _,
            sample: _,
            visibility: _,
            title: _,
            hint: _,
            public_hint: _,
            // The suite's scoring has them.
            points: _,
            // These are for `gen`.
            recording: _,
            validator_args: _,
        } = case;
        self.add_setting((answer.is_some(), comparison, leniency, checker_args, args));
        self.contents.extend([input].into_iter().chain(answer));
        self.add_files(files);
        self.add_setting((time_limit, limits_stderr, stderr.is_some(), exit, absent));
        self.contents.extend(stderr);
        self.add_files(expected_files);
        match action {
            CaseAction::Program => {}
            CaseAction::Command { line, prelude } => self.add_setting((line, prelude)),
            CaseAction::UnitTest(test) => {
                let UnitTest { group, id, command, listed } = &**test;
                // The case's own set-up is the group's.
                let TestGroup { command: whole, sample: _, files: _, setup: _ } = &**group;
                self.add_setting((id, command, whole, listed));
            }
        }
        for step in setup.iter().flat_map(|last| last.backwards()) {
            let SetupStep { files, command, input, kind, previous: _ } = step;
            self.add_setting((command, kind));
            self.contents.push(input);
            self.add_files(files);
        }
    }

    fn add_program(&mut self, program: &'a Program, languages: &'a Languages) {
        let Program { language, entry, companions, fallback, refusal, surroundings, dialect } =
            program;
        self.library_files.extend(languages.get(language).map(|language| &*language.local_files));
        if let Some(RepositorySurroundings { manifests, dialect, env, crates, lost_imports }) =
            surroundings.as_deref()
        {
            self.add_setting((dialect, env, lost_imports));
            self.contents.extend(manifests);
            self.add_files(crates.as_ref().map_or(&[], |project| &project.files));
        }
        self.add_setting((refusal, dialect));
        self.add_setting(languages.get(language).map(|language| language.judging_settings()));
        for ProgramFile { name, content, role } in [entry].into_iter().chain(companions) {
            self.add_setting((name, role));
            self.contents.push(content);
        }
        if let Some(fallback) = fallback {
            self.add_program(fallback, languages);
        }
    }
}

/// All of a checker but its programs, as text.
pub fn checker_settings(checker: &Checker) -> String {
    match checker {
        Checker::Compare(comparison) => format!("{comparison:?}"),
        Checker::Program(checker) => {
            let CheckerProgram {
                convention,
                interactive,
                max_passes,
                limits,
                sought_messages,
                program: _,
                result_checker: _,
            } = &**checker;
            format!("{:?}", (convention, interactive, max_passes, limits, sought_messages))
        }
    }
}

/// All of a suite's rules for submissions but the provided files, as text.
pub fn rules_settings(rules: &SubmissionRules) -> String {
    // Taken by a copy, so that a new field counts unless it is left out here.
    format!("{:?}", SubmissionRules { provided: Vec::new(), ..rules.clone() })
}

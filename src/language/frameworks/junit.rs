//! JUnit 4 and 5, both through the JUnit Platform.

use std::path::Path;

use super::framework::{Framework, OwnSource, REPORT};
use crate::language::definition::words;
use crate::language::java::COMPILER_ARCHIVE;
use crate::language::warm_up::WarmUp;
use crate::model::{SubmissionRules, TestId};
use crate::text::{path, shell};

const DRIVER: &str = ".grader/RunJunit.java";
const LIBRARY_FOLDER: &str = "/usr/share/java";
const LAUNCHER: &str = "junit-platform-launcher";
const LIBRARIES: &str = "junit-platform-launcher junit-platform-engine junit-platform-commons \
    junit-jupiter-api junit-jupiter-engine junit-jupiter-params junit-vintage-engine junit4 \
    hamcrest opentest4j apiguardian-api univocity-parsers";
const COMPILER: &str = "\"$GRADER_TOOL\" ${GRADER_WARM_UP:+\"$GRADER_WARM_UP\"}";
const OPTIONS: &str = "-J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xmx768m \
    -encoding UTF-8 -proc:none -Xmaxerrs 20";

/// It pays sooner than the language's own, since each student has two builds.
static ARCHIVE: WarmUp = WarmUp {
    pays_from: 4,
    command: |_| (COMPILER_ARCHIVE.command)(&words(&format!("{{tool}} {OPTIONS} {{entry}}"))),
    ..COMPILER_ARCHIVE
};

#[derive(Debug)]
pub struct Junit;

impl Framework for Junit {
    fn id(&self) -> &'static str {
        "junit"
    }

    fn language(&self) -> &'static str {
        "java"
    }

    fn package(&self) -> &'static str {
        "JUnit 5, which runs JUnit 4's tests too (Debian: junit5)"
    }

    fn is_present(&self, rules: &SubmissionRules) -> bool {
        brings_own_platform(rules) || Path::new(&system_jar(LAUNCHER)).is_file()
    }

    fn support_files(&self) -> &'static [(&'static str, &'static str)] {
        &[(DRIVER, include_str!("drivers/RunJunit.java"))]
    }

    fn is_library(&self, name: &str) -> bool {
        name.ends_with(".jar")
    }

    fn is_disturbed_by(&self, &OwnSource { name, text }: &OwnSource) -> bool {
        let is_junits = |line: &str| {
            ["package org.junit", "package junit.", "package org.opentest4j"]
                .iter()
                .any(|start| line.trim_start().starts_with(start))
        };
        let is_test = text.contains("junit.")
            && ["@Test", "@ParameterizedTest", "extends TestCase"]
                .iter()
                .any(|sign| text.contains(sign));
        name.contains("META-INF/")
            || matches!(path::split(name).1, "junit-platform.properties" | "module-info.java")
            || text.lines().any(is_junits)
            || is_test
    }

    fn warm_up(&self) -> Option<&'static WarmUp> {
        Some(&ARCHIVE)
    }

    fn shared_build(&self, rules: &SubmissionRules) -> Option<String> {
        Some(compile(rules, &[], ".grader/driver", &[DRIVER]))
    }

    fn build(&self, rules: &SubmissionRules, own: &[OwnSource]) -> Option<String> {
        let own = own.iter().map(|file| file.name);
        let provided = rules.provided.iter().map(|file| file.name.as_str());
        let flags = rules.flags_for(self.language());
        let all: Vec<&str> = own.clone().chain(provided.clone()).filter(is_java).collect();
        let usual = own.filter(|name| rules.usual_files.iter().any(|usual| usual == name));
        let needed: Vec<&str> = usual.chain(provided).filter(is_java).collect();
        let whole = compile(rules, flags, ".grader/classes", &all);
        if needed.is_empty() || needed.len() == all.len() {
            return (!all.is_empty()).then_some(whole);
        }
        // A stray source that does not compile costs nothing, unless the others use it.
        let flags = [flags, &["-sourcepath".into(), ".:src:src/main/java".into()]].concat();
        Some(format!("{whole} || {}", compile(rules, &flags, ".grader/classes", &needed)))
    }

    fn build_tests(&self, rules: &SubmissionRules, tests: &[&str]) -> Option<String> {
        let sources: Vec<&str> = tests.iter().copied().filter(is_java).collect();
        Some(compile(rules, &["-nowarn".into()], ".grader/tests", &sources))
    }

    fn run(&self, rules: &SubmissionRules, _tests: &[&str], only: Option<&TestId>) -> String {
        let (class, name) = only.map_or(("", ""), |id| (&id.class, &id.name));
        format!(
            "\"$GRADER_HOME/bin/java\" -ea -XX:+IgnoreUnrecognizedVMOptions -XX:+UseSerialGC -XX:-UsePerfData \
             -XX:ActiveProcessorCount=2 -Xmx\"$GRADER_HEAP_MIB\"m -Xss8m -Dfile.encoding=UTF-8 \
             -Djava.io.tmpdir=\"$TMPDIR\" {}",
            shell::line([
                "-cp",
                &class_path(rules),
                "RunJunit",
                ".grader/tests",
                REPORT,
                class,
                name
            ])
        )
    }
}

fn is_java(name: &&str) -> bool {
    name.ends_with(".java")
}

fn compile(rules: &SubmissionRules, flags: &[String], folder: &str, sources: &[&str]) -> String {
    let sources = shell::line(sources.iter().map(|name| format!("./{name}")));
    let (flags, class_path) = (shell::line(flags), shell::quote(&class_path(rules)));
    format!(
        "{{ mkdir -p {folder} && {COMPILER} {OPTIONS} {flags} -cp {class_path} -d {folder} {sources}; }}"
    )
}

fn provided_jars(rules: &SubmissionRules) -> impl Iterator<Item = &str> {
    rules.provided.iter().map(|file| file.name.as_str()).filter(|name| Junit.is_library(name))
}

fn brings_own_platform(rules: &SubmissionRules) -> bool {
    provided_jars(rules).any(|name| name.contains(LAUNCHER) || name.contains("console-standalone"))
}

fn system_jar(name: &str) -> String {
    format!("{LIBRARY_FOLDER}/{name}.jar")
}

/// The student's classes come last, so that none stands in for a library's or a test's.
fn class_path(rules: &SubmissionRules) -> String {
    const FOLDERS: [&str; 5] = [
        ".grader/driver",
        ".grader/tests",
        "src/test/resources",
        ".grader/classes",
        "src/main/resources",
    ];
    let system = LIBRARIES.split_whitespace().filter(|_| !brings_own_platform(rules));
    let own = provided_jars(rules).chain(FOLDERS).map(String::from);
    system.map(system_jar).chain(own).collect::<Vec<_>>().join(":")
}

//! GitHub Classroom's `autograding.json`: shell lines that run in order at the top of a
//! repository, and share its files.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

use super::manifest::find;
use crate::compare::pattern_fault;
use crate::language::{is_among, is_in_test_folder, is_test_name};
use crate::model::{
    Blob, ByteSize, Case, CaseAction, CommandDialect, Comparison, ExpectedExit, LooseComparison,
    MOST_STEPS, NamedFile, Result, SetupStep, StepKind, Suite, TokenRules,
};
use crate::suite::coursework::{rules_of, without_named_files};
use crate::suite::demand::Demand;
use crate::suite::programs::Programs;
use crate::suite::settings::Settings;
use crate::suite::tree::Tree;
use crate::suite::{expectations, groups, solutions};
use crate::text::{self, path};

/// Its commands are whole builds and test runs.
const MEMORY_LIMIT: ByteSize = ByteSize::mib(1024);

#[derive(Deserialize)]
struct Autograding {
    tests: Vec<ClassroomTest>,
}

#[derive(Deserialize)]
struct ClassroomTest {
    name: Option<String>,
    setup: Option<String>,
    run: String,
    input: Option<String>,
    output: Option<String>,
    comparison: Option<String>,
    /// In minutes.
    timeout: Option<LooseNumber>,
    points: Option<LooseNumber>,
}

/// People who edit the file by hand put numbers in quotes.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number")]
enum LooseNumber {
    Number(f64),
    Text(String),
}

/// A number above 0. Anything else counts as none, as it does for the tool itself.
fn positive(number: &Option<LooseNumber>) -> Option<f64> {
    let number = match number.as_ref()? {
        LooseNumber::Number(number) => *number,
        LooseNumber::Text(text) => text.trim().parse().ok()?,
    };
    Some(number).filter(|number| *number > 0.0 && *number <= 1e9)
}

pub fn detect(tree: &Tree, folder: &str) -> Option<String> {
    find(tree, folder, &[".github/classroom/autograding.json", "autograding.json"], &["tests run"])
}

pub fn read(
    suite: &mut Suite,
    programs: Programs,
    settings: &Settings,
    demand: Demand,
) -> Result<()> {
    let tree = programs.tree;
    let name = detect(tree, "").unwrap_or_default();
    let source = tree.peek(&name).unwrap_or_default();
    let Autograding { tests } = serde_json::from_str(&source).map_err(|error| {
        let cause = error.to_string();
        tree.error(&name, cause.split(" at line ").next().unwrap_or(&cause)).at_line(error.line())
    })?;
    if tests.len() > MOST_STEPS {
        return Err(
            tree.error(&name, format!("tests that share their files may be {MOST_STEPS} at most"))
        );
    }
    let has_points = tests.iter().any(|test| positive(&test.points).is_some());
    let (mut step, mut skipped, mut counts) = (None, BTreeSet::new(), HashMap::new());
    for (number, test) in tests.iter().enumerate() {
        let error = |cause: String| {
            let start = source.match_indices("\"run\"").nth(number).map_or(0, |(at, _)| at);
            tree.error(&name, cause).at_line(source[..start].split('\n').count())
        };
        let setup = without_installing(test.setup.as_deref().unwrap_or_default(), &mut skipped);
        if !setup.is_empty() {
            step = Some(Arc::new(SetupStep::new(step, setup)));
        }
        if test.run.trim().is_empty() || test.run.contains('\0') {
            return Err(error("`run` is a shell line".into()));
        }
        let line = without_installing(&test.run, &mut skipped);
        let title =
            test.name.as_deref().map(str::trim).filter(|name| !name.is_empty()).unwrap_or("test");
        let mut case =
            Case::blank(match counts.entry(title).and_modify(|count| *count += 1).or_insert(1) {
                1 => title.into(),
                count => format!("{title} ({count})"),
            });
        // The file lies in every student's repository.
        (case.sample, case.setup) = (true, step.clone());
        case.points = has_points.then(|| positive(&test.points).unwrap_or(0.0));
        case.time_limit = Some(Duration::from_secs_f64(
            positive(&test.timeout).unwrap_or(1.0).min(1440.0) * 60.0,
        ));
        expect(&mut case, test).map_err(error)?;
        let replay = SetupStep::new(step, line.clone());
        step = Some(Arc::new(SetupStep {
            input: case.input.clone(),
            kind: StepKind::Replay(case.time_limit),
            ..replay
        }));
        case.action = CaseAction::Command { line, prelude: String::new() };
        suite.cases.push(case);
    }
    let packages = skipped.iter().flat_map(|command| packages_of(command, tree)).collect();
    for line in skipped {
        let cause = format!(
            "`{}` is skipped: the sandbox has no network, so install what it names",
            text::printable_line(line)
        );
        suite.warnings.push(tree.error(&name, cause).to_string());
    }
    suite.limits.time =
        suite.cases.iter().filter_map(|case| case.time_limit).max().unwrap_or(suite.limits.time);
    suite.limits.memory = MEMORY_LIMIT;
    let rules = rules_of(suite);
    rules.dialect = CommandDialect::ForeignSh;
    rules.build.get_or_insert_default();
    rules.skipped_packages = packages;
    if settings.keys.submission.as_ref().is_none_or(|table| table.get_ref().provide.is_none()) {
        let files = without_named_files(tree, settings);
        let files = files
            .files()
            .iter()
            .filter(|file| is_test(file, programs) && !rules.required.contains(&file.name));
        rules.provided = files.cloned().collect();
        let names: Vec<String> = rules.provided.iter().map(|file| file.name.clone()).collect();
        if !names.is_empty() {
            let cause = format!(
                "taken for tests, and laid over each student's copy: {}",
                text::listed(&names)
            );
            suite.warnings.push(
                tree.error("", cause)
                    .with_remedy("`provide` in suite.toml can say otherwise")
                    .to_string(),
            );
        }
    }
    suite.scoring = groups::arrange_in_order(&mut suite.cases, settings, demand)?;
    expectations::read(programs, suite, solutions::by_first_failure)?;
    Ok(())
}

/// Whether a file of the assignment's repository is among its tests, which students must not change.
fn is_test(file: &NamedFile, programs: Programs) -> bool {
    let name = path::split(&file.name).1.to_lowercase();
    let is_named_so =
        is_test_name(&file.name) || name.starts_with("test") || name.contains("_test");
    // The work itself may be about test scores.
    let checks = || {
        let source = programs.tree.peek(&file.name).unwrap_or_default().to_lowercase();
        ["assert", "expect", "require(", "check(", "fixture"]
            .iter()
            .any(|word| source.contains(word))
    };
    let is_check = is_named_so && (programs.languages.for_name(&name).is_none() || checks());
    !path::is_within(&file.name, solutions::FOLDER) && (is_in_test_folder(&file.name) || is_check)
}

fn expect(case: &mut Case, test: &ClassroomTest) -> Result<(), String> {
    let [input, output] = [&test.input, &test.output].map(|text| text.clone().unwrap_or_default());
    case.expected.exit = Some(ExpectedExit::Status(0));
    if input.is_empty() && output.is_empty() {
        return Ok(());
    }
    let kind = match test.comparison.as_deref() {
        Some("exact") => LooseComparison::TrimmedEqual,
        Some("regex") => LooseComparison::TrimmedPattern,
        _ => LooseComparison::TrimmedSubstring,
    };
    if kind == LooseComparison::TrimmedPattern
        && let Some(fault) = pattern_fault(&output)
    {
        return Err(format!("`output` is not a regular expression that the grader takes: {fault}"));
    }
    case.comparison = Some(Comparison::Loose(kind, TokenRules::default()));
    (case.input, case.answer) = (Blob::memory(input), Some(Blob::memory(output)));
    Ok(())
}

/// The line without its commands that only install packages, which are added to `skipped`.
fn without_installing(line: &str, skipped: &mut BTreeSet<String>) -> String {
    let (mut kept, mut rest) = (String::new(), line.trim());
    while !rest.is_empty() {
        let end = ["&&", ";", "\n"]
            .iter()
            .filter_map(|joint| Some((rest.find(joint)?, joint.len())))
            .min();
        let (at, length) = end.unwrap_or((rest.len(), 0));
        if installs_packages(&rest[..at]) {
            skipped.insert(rest[..at].trim().into());
        } else {
            kept += &rest[..at + length];
        }
        rest = &rest[at + length..];
    }
    let kept = kept.trim().trim_end_matches("&&");
    // The sandbox has no root, and nothing in it needs one.
    kept.strip_prefix("sudo -H ").or(kept.strip_prefix("sudo ")).unwrap_or(kept).trim().into()
}

fn installs_packages(command: &str) -> bool {
    const MANAGERS: &str = "apt apt-get aptitude pip pip3 pipx conda npm yarn gem bundle brew snap";
    let is_aside = |word: &&str| word.starts_with('-') || word.contains('=') || *word == "sudo";
    // That installs the project itself.
    if command.split_whitespace().any(|word| word == ".") {
        return false;
    }
    // An interpreter may start its package manager as a module.
    let command = command.split_once(" -m ").map_or(command, |(_, module)| module);
    let mut words = command.split_whitespace().filter(|word| !is_aside(word));
    words.next().is_some_and(|manager| is_among(manager, MANAGERS))
        && words.next().is_some_and(|action| is_among(action, "install update upgrade i ci"))
}

/// The names that an installing command gives, itself or through the repository's own lists.
fn packages_of(command: &str, tree: &Tree) -> Vec<String> {
    let manifest =
        tree.peek("package.json").filter(|_| command.contains("npm") || command.contains("yarn"));
    let manifest: serde_json::Value =
        serde_json::from_str(&manifest.unwrap_or_default()).unwrap_or_default();
    let lists = ["dependencies", "devDependencies"].map(|key| manifest[key].as_object());
    let mut names: Vec<String> =
        lists.into_iter().flatten().flat_map(|list| list.keys().cloned()).collect();
    for word in
        command.split_whitespace().skip_while(|word| !matches!(*word, "install" | "i")).skip(1)
    {
        let list = tree.peek(word).unwrap_or(word.into());
        let bare =
            list.lines().filter_map(|line| line.split(['=', '<', '>', '~', '[', ' ']).next());
        names.extend(bare.filter(|name| name.starts_with(char::is_alphabetic)).map(String::from));
    }
    names
}

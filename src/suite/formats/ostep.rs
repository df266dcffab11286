//! Test folders in the style of OSTEP's projects: `N.run` is a shell line, and `N.out`, `N.err` and
//! `N.rc` are what it must give. The tests run in order, and share their files.

use std::sync::Arc;

use crate::language::is_among;
use crate::model::{
    Blob, Case, CaseAction, Checker, CommandDialect, Comparison, ExpectedExit, MOST_STEPS,
    NamedFile, Result, SetupStep, StepKind, Suite,
};
use crate::suite::coursework::{read_exit, rules_of};
use crate::suite::demand::Demand;
use crate::suite::layout::{self, split_extension};
use crate::suite::order::natural_order;
use crate::suite::programs::Programs;
use crate::suite::settings::Settings;
use crate::suite::tree::Tree;
use crate::suite::{expectations, groups, solutions, unused};
use crate::text::path::{folder_of, join, split};
use crate::text::{self, shell};

pub const NAME: &str = "OSTEP-style tests";
/// What the commands call the folder of tests, where it is the suite itself.
const USUAL_FOLDER: &str = "tests";
const OUTPUT_FOLDER: &str = "tests-out";
/// Of the files that describe a test, and so are kept from the program.
const DESCRIPTIONS: &str = "run out err rc desc pre post other";

pub fn detect(tree: &Tree, folder: &str) -> Option<String> {
    tree.get(&join(folder, "tests/1.run")).map(|file| file.name.clone())
}

pub fn read(
    suite: &mut Suite,
    programs: Programs,
    settings: &Settings,
    demand: Demand,
) -> Result<()> {
    let tree = programs.tree;
    let names = layout::data_files(tree).map(|file| split_extension(&file.name));
    let mut stems: Vec<&str> =
        names.filter(|(_, extension)| *extension == "run").map(|(stem, _)| stem).collect();
    stems.sort_by(|a, b| natural_order(a, b));
    let folder = stems.first().map_or("", |first| folder_of(first));
    if let Some(other) = stems.iter().find(|stem| folder_of(stem) != folder) {
        let error =
            tree.error(other, format!("these tests are in another folder than `{}`", stems[0]));
        return Err(error.with_remedy("name one folder of tests as the suite"));
    }
    if stems.len() > MOST_STEPS {
        return Err(
            tree.error(folder, format!("tests that share their files may be {MOST_STEPS} at most"))
        );
    }
    let shown_as = if folder.is_empty() { USUAL_FOLDER } else { folder };
    let mut files = tree.contents(folder);
    files.retain(|file| {
        file.name != crate::suite::settings::FILE_NAME && !file.name.starts_with(solutions::FOLDER)
    });
    for file in &mut files {
        file.name = join(shown_as, &file.name);
    }
    let (descriptions, data) = files.into_iter().partition::<Vec<_>, _>(|file| {
        let (stem, extension) = split_extension(&file.name);
        is_among(extension, DESCRIPTIONS) && stems.contains(&&*join(folder, split(stem).1))
    });
    let first = format!("mkdir -p {OUTPUT_FOLDER}\n{}", quiet(&line(tree, &join(folder, "pre"))));
    let mut step = Arc::new(SetupStep { files: data, ..SetupStep::new(None, first) });
    for stem in stems {
        let [before, run, after] =
            ["pre", "run", "post"].map(|end| line(tree, &format!("{stem}.{end}")));
        let mut case = expectations(suite, tree, stem)?;
        // A command may be given another test's answer as a file to read.
        let is_named = |file: &&NamedFile| {
            [&before, &run]
                .iter()
                .any(|line| line.split([' ', '<', ';']).any(|word| word == file.name))
        };
        case.files = descriptions.iter().filter(is_named).cloned().collect();
        case.setup = Some(step.clone());
        let replayed = format!("{before}\n{run}\n{after}");
        step = Arc::new(SetupStep {
            kind: StepKind::Replay(None),
            ..SetupStep::new(Some(step), replayed)
        });
        let prelude = quiet(&before) + &compare_with_rewritten(&mut case, &before, shown_as);
        case.action = CaseAction::Command { line: run, prelude };
        suite.cases.push(case);
    }
    suite.checker = Checker::Compare(Comparison::Exact);
    rules_of(suite).dialect = CommandDialect::ForeignBash;
    suite.scoring = groups::arrange(&mut suite.cases, settings, demand)?;
    expectations::read(programs, suite, solutions::by_first_failure)?;
    Ok(())
}

/// A file's words as one line, which is how the course's runner reads it. Empty if there is no file.
fn line(tree: &Tree, name: &str) -> String {
    text::single_spaced(&tree.peek(name).unwrap_or_default())
}

/// Shell lines that run `line` and show nothing of it, unless a command is missing.
fn quiet(line: &str) -> String {
    if line.is_empty() {
        return String::new();
    }
    let errors = format!("{OUTPUT_FOLDER}/.errors");
    format!(
        "{{ {line}\n}} </dev/null >/dev/null 2>{errors}; [ $? != 127 ] || {{ cat {errors} >&2; exit 127; }}\n"
    )
}

/// Shell lines for the answers that a test's `pre` line writes afresh, as one that depends on the
/// machine's `ls` must. Each such stream then shows how it differs, and is expected to be empty.
fn compare_with_rewritten(case: &mut Case, before: &str, folder: &str) -> String {
    let (mut lines, mut checks) = (String::new(), String::new());
    let own = split(&case.name).1.to_owned();
    for (extension, stream, expected) in
        [("out", 1, &mut case.answer), ("err", 2, &mut case.expected.stderr)]
    {
        let [answer, output] = [folder, OUTPUT_FOLDER].map(|at| format!("{at}/{own}.{extension}"));
        if before.replace("> ", ">").contains(&format!(">{answer}")) {
            let ([answer, output], saved) =
                ([answer, output].map(|name| shell::quote(&name)), stream + 6);
            lines += &format!(
                "{extension}=$(cat {answer}; echo .); rm {answer}; exec {saved}>&{stream} {stream}>{output}\n"
            );
            checks += &format!("printf %s \"${{{extension}%.}}\" | diff - {output} >&{saved};");
            *expected = Some(Blob::Embedded(b""));
        }
    }
    if checks.is_empty() { lines } else { format!("{lines}trap {} EXIT\n", shell::quote(&checks)) }
}

fn expectations(suite: &mut Suite, tree: &Tree, stem: &str) -> Result<Case> {
    let file = |extension: &str| tree.get(&format!("{stem}.{extension}"));
    let missing = ["out", "err", "rc"].into_iter().filter(|extension| file(extension).is_none());
    let missing: Vec<String> = missing.map(|extension| format!("{stem}.{extension}")).collect();
    if missing.len() == 3 && file("other").is_none() {
        return Err(tree
            .error(&format!("{stem}.run"), "this case expects nothing")
            .at_line(1)
            .with_remedy(format!("add {}", text::listed(&missing))));
    } else if file("out").is_none() {
        unused::warn(
            suite,
            tree,
            [&*missing[0]],
            "is missing, so that test's output is not checked",
        );
    }
    let mut case = Case::blank(stem);
    case.sample = layout::is_sample(stem);
    case.title = Some(line(tree, &format!("{stem}.desc"))).filter(|title| !title.is_empty());
    case.recording.stem = Some(stem.into());
    case.answer = file("out").map(|file| file.content.clone());
    case.expected.stderr = file("err").map(|file| file.content.clone());
    case.expected.exit =
        Some(file("rc").map_or(Ok(ExpectedExit::Status(0)), |file| read_exit(tree, file))?);
    let written = |file: &NamedFile| NamedFile {
        name: join(OUTPUT_FOLDER, split(&file.name).1),
        content: file.content.clone(),
    };
    case.expected.files.extend(file("other").map(written));
    Ok(case)
}

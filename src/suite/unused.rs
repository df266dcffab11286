//! Warns of files that look as if they should bear on the grade, and do not.

use std::collections::HashMap;

use super::layout::{self, split_extension};
use super::programs::Programs;
use super::settings::{Settings, path_of};
use super::tree::Tree;
use crate::language::is_among;
use crate::model::{Blob, Case, Checker, CommandDialect, NamedFile, Result, Suite};
use crate::text;
use crate::text::path::{is_within, split};

const CHECKER_NAMES: &str =
    "check checker compare comparator correttore spj scorer output_validator";
const ARCHIVE_EXTENSIONS: &str = "zip tar tgz gz bz2 xz zst 7z rar";
const INTERACTOR_NAMES: &str = "interactor interacter interact";

/// Top folders that at most `verify` and `gen` look into.
const SETTERS_FOLDERS: &str = "input_validators input_format_validators answer_validators \
    submissions generators attachments problem_statement problem_slide statement statements \
    solution solutions input_visualizer output_visualizer visualizers testo att doc";

/// Of notes, pictures and build products, which are often named after a case or a problem.
const ASIDE_EXTENSIONS: &str = "md pdf tex html png jpg jpeg svg desc hint h hpp o class exe log \
    yaml yml json toml interaction statement download";

/// One warning for all of `names`, which names the first.
pub fn warn<'a>(
    suite: &mut Suite,
    tree: &Tree,
    names: impl IntoIterator<Item = &'a str>,
    cause: &str,
) {
    let mut names = names.into_iter();
    let Some(first) = names.next() else { return };
    let cause = match names.count() {
        0 => cause.into(),
        more => format!("{cause} (and {more} more)"),
    };
    suite.doubt(tree.error(first, cause));
}

/// Fails on a file that cannot be read, unless grading can do without it.
pub fn check_unreadable(suite: &mut Suite, tree: &Tree) -> Result<()> {
    for (name, error) in tree.unreadable() {
        let (folder, extension) = (split(name).0, split_extension(name).1);
        let top = name.split('/').next().unwrap_or_default();
        // Scripts that make the data are often links into a repository of tools.
        let is_script = matches!(folder, "" | "data") && extension == "sh";
        if !is_script && !is_among(top, SETTERS_FOLDERS) {
            return Err(error.clone());
        }
        // A time limit may be derived from the accepted solutions.
        let notes = if is_within(name, "submissions/accepted") {
            &mut suite.warnings
        } else {
            &mut suite.unchecked
        };
        notes.push(tree.error(name, &error.cause).to_string());
    }
    Ok(())
}

/// Warns of those among `leftovers`, the files in no case, that are named as a case's would be.
pub fn warn_of_cases<'a>(
    suite: &mut Suite,
    programs: Programs,
    leftovers: impl Iterator<Item = &'a NamedFile>,
) {
    let is_data = |name: &&str| !is_aside(name) && programs.languages.for_name(name).is_none();
    let data: Vec<&str> = leftovers.map(|file| file.name.as_str()).filter(is_data).collect();
    // Whatever they are called, two files with one number may be an input and its answer.
    let mut with_number = HashMap::<_, usize>::new();
    for name in &data {
        *with_number.entry(numbering(name)).or_default() += 1;
    }
    let names = data.into_iter().filter(|name| {
        layout::looks_like_case(name)
            || is_among(split_extension(name).1, ARCHIVE_EXTENSIONS)
            || (!numbering(name).1.is_empty() && with_number[&numbering(name)] > 1)
    });
    warn(suite, programs.tree, names, "this looks like part of a case, but is not used");
}

/// Warns of a checker or an interactor that the finished suite does not run, and of what hints
/// that it needs one.
pub fn warn_of_tools(suite: &mut Suite, programs: Programs, settings: &Settings) {
    let tree = programs.tree;
    // Its commands run whatever checks it has.
    if suite.submission.as_ref().is_some_and(|rules| rules.dialect != CommandDialect::Own) {
        return;
    }
    let keys = &settings.keys;
    let generators = keys.generate.iter().map(|table| &table.program);
    let checker = keys.checker.iter().map(|table| &table.get_ref().program);
    let named = [&keys.reference, &keys.validator].into_iter().chain(generators).chain(checker);
    let named: Vec<String> = named.flatten().map(path_of).collect();
    let called = |is_tool: fn(&str) -> bool, testlib_call: &str| {
        let is_unused = |name: &&str| {
            let (stem, extension) = split_extension(split(name).1);
            let is_source = programs.languages.for_name(name).is_some();
            let has_tool_name =
                is_tool(&stem.to_lowercase()) && (extension.is_empty() || is_source);
            let calls_testlib = || tree.peek(name).is_some_and(|text| text.contains(testlib_call));
            (has_tool_name || is_source && calls_testlib())
                && !named.iter().any(|path| is_within(name, path))
        };
        layout::data_files(tree)
            .map(|file| file.name.as_str())
            .filter(is_unused)
            .collect::<Vec<_>>()
    };
    if let Checker::Compare(_) = suite.checker {
        let checkers = called(
            |stem| is_among(stem, CHECKER_NAMES) || stem.ends_with("chk"),
            "registerTestlibCmd(",
        );
        let cause =
            "this looks like a checker, but is not used; name it under [checker] in suite.toml";
        warn(suite, tree, checkers, cause);
        suite.warnings.extend(checker_beside(programs));
        let mut answers = suite.cases.iter().map(|case| case.answer.as_ref());
        let expects_more = |case: &Case| {
            case.expected.exit.is_some()
                || !case.expected.files.is_empty()
                || case.expected.stderr.is_some()
        };
        if !suite.cases.is_empty()
            && !suite.cases.iter().any(expects_more)
            && answers.all(|answer| answer.is_some_and(is_blank))
        {
            warn(
                suite,
                tree,
                [""],
                "every answer is empty, so a program that prints nothing passes",
            );
        }
    }
    if !suite.checker.is_interactive() {
        let cause =
            "this looks like an interactor, but is not used; name it under [checker] in suite.toml";
        warn(
            suite,
            tree,
            called(|stem| is_among(stem, INTERACTOR_NAMES), "registerInteraction("),
            cause,
        );
    }
}

/// A warning of a checker's source beside a folder of tests that is a suite by itself.
fn checker_beside(programs: Programs) -> Option<String> {
    let folder = programs
        .tree
        .folder()
        .filter(|folder| folder.ends_with("test") || folder.ends_with("tests"))?;
    let around = Tree::shallow(folder.parent()?);
    let checker = around.children("").into_iter().find(|name| {
        is_among(split_extension(name).0, CHECKER_NAMES)
            && programs.languages.for_name(name).is_some()
    })?;
    let cause = format!("`{checker}` beside it looks like a checker, but is not used");
    let remedy = "make the folder above the suite, and name it under [checker] in suite.toml";
    Some(programs.tree.error("", cause).with_remedy(remedy).to_string())
}

/// A file's folder, and the digits in its name.
fn numbering(name: &str) -> (&str, String) {
    let (folder, own) = split(name);
    (folder, own.chars().filter(char::is_ascii_digit).collect())
}

pub fn is_aside(name: &str) -> bool {
    is_among(&split_extension(name).1.to_ascii_lowercase(), ASIDE_EXTENSIONS)
}

fn is_blank(answer: &Blob) -> bool {
    const MOST_BYTES: u64 = 64;
    answer.size().is_ok_and(|size| size <= MOST_BYTES)
        && answer.read().is_ok_and(|bytes| text::decode(&bytes).trim().is_empty())
}

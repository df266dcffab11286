//! A task's checker, graders, solutions, validator and generator, which are told by their names.

use super::gen_file::GenLine;
use crate::language::{is_among, stem};
use crate::model::{
    Checker, CheckerProgram, Convention, Error, GeneratorKind, Result, Suite, Tool, Validator,
};
use crate::suite::coursework::rules_of;
use crate::suite::formats::package::{self, InputRecipe};
use crate::suite::programs::Programs;
use crate::suite::solutions::{by_first_failure, note_unrun};
use crate::suite::unused::is_aside;
use crate::text;
use crate::text::path::{self, split};

/// Where a validator finds the input.
pub const VALIDATED_FILE: &str = "input.txt";

/// The file in one of `folders` with one of `stems`: a source, or else one that is built already.
fn find_program<'a>(programs: Programs<'a>, folders: &[&str], stems: &str) -> Option<&'a str> {
    let files = folders.iter().flat_map(|folder| programs.tree.children(folder));
    let found = files
        .filter(|name| is_among(stem(split(name).1), stems) && !programs.languages.is_header(name));
    found.min_by_key(|name| (programs.languages.for_name(name).is_none(), name.contains('.')))
}

pub fn checker(programs: Programs) -> Result<Checker> {
    let folders = ["check", "cor"];
    if let Some(name) = find_program(programs, &folders, "checker correttore") {
        let checker = CheckerProgram::new(programs.read_contest_tool(name)?, Convention::Cms);
        return Ok(Checker::Program(Box::new(checker)));
    }
    let mut others = folders.iter().flat_map(|folder| programs.tree.under(folder));
    match others.find(|file| programs.languages.for_name(&file.name).is_some()) {
        Some(other) => {
            let error = programs
                .tree
                .error(&other.name, "a task's checker is called `checker` or `correttore`");
            Err(error.with_remedy("rename it, or remove it if outputs are only compared"))
        }
        None => Ok(package::WORDS_ON_LINES),
    }
}

/// A grader knows a solution as a file with the task's name.
pub fn read_graders(programs: Programs, task_name: &str, suite: &mut Suite) {
    let files = programs.tree.children("sol");
    let is_grader = |name: &&str| stem(split(name).1) == "grader";
    let is_header = |name: &&str| programs.languages.is_header(name);
    let graders: Vec<&str> =
        files.iter().copied().filter(|name| is_grader(name) && !is_header(name)).collect();
    if graders.is_empty() {
        return;
    }
    let headers = files.iter().copied().filter(is_header);
    package::build_with(suite, programs, &Vec::from_iter(headers.chain(graders.iter().copied())));
    let (known, unknown): (Vec<&str>, Vec<&str>) =
        graders.iter().partition(|name| programs.languages.for_name(name).is_some());
    if known.is_empty() {
        suite.doubt(
            programs.tree.error(unknown[0], "this grader is in no known language, and is not used"),
        );
    } else if rules_of(suite).usual_files.is_empty() && !task_name.contains(['/', '\0']) {
        let wanted = |grader: &&str| split(grader).1.replacen("grader", task_name, 1);
        rules_of(suite).usual_files = known.iter().map(wanted).collect();
    }
}

/// Only the official solution has a label.
pub fn read_solutions(programs: Programs, suite: &mut Suite) {
    let files = programs.tree.children("sol");
    let is_library = |name: &&str| programs.languages.for_name(name).is_none();
    let headers: Vec<&str> = files.iter().copied().filter(is_library).collect();
    let mut unlabelled = Vec::new();
    let is_official = |name: &&str| is_among(stem(split(name).1), "solution soluzione");
    // These are scripts, or else are named as not run.
    let foreign =
        headers.iter().filter(|name| is_official(name) && name.contains('.') && !is_aside(name));
    for path in files.iter().filter(|name| !is_library(name)).chain(foreign) {
        let own = stem(split(path).1);
        if is_official(path) {
            let accepted = Vec::from_iter(by_first_failure("accepted", suite));
            package::add_solution(
                suite,
                path,
                programs.read_listed(path, &headers, None),
                accepted,
                true,
            );
        } else if own != "grader" && !own.starts_with("template") {
            unlabelled.push(path.to_string());
        }
    }
    if !unlabelled.is_empty() {
        let names = text::listed(&unlabelled);
        suite
            .unchecked
            .push(format!("not run, as only `solution` and `soluzione` have a label: {names}"));
    }
}

pub fn read_validator(programs: Programs, suite: &mut Suite) {
    let Some(path) = find_program(programs, &["gen"], "valida validator") else { return };
    match programs.read_contest_tool(path) {
        Ok(program) => suite.validators.push(Validator {
            input_file: Some(VALIDATED_FILE),
            ..Validator::new(split(path).1, Tool::Program(program))
        }),
        Err(error) => note_unrun(suite, path, &error.cause),
    }
}

pub fn recipe(line: &GenLine, programs: Programs) -> Result<InputRecipe> {
    let tree = programs.tree;
    let kind = match &line.copied {
        Some(name) => {
            let file = path::resolve("", name).and_then(|name| tree.get(&name));
            GeneratorKind::Copy(file.ok_or_else(|| tree.error(name, "is missing"))?.content.clone())
        }
        None => {
            let name = find_program(programs, &["gen"], "generator generatore");
            let name =
                name.ok_or_else(|| Error::input("gen/ has no `generator` or `generatore`"))?;
            GeneratorKind::Tool(Tool::Program(programs.read_contest_tool(name)?), line.args.clone())
        }
    };
    Ok(InputRecipe { kind, output_file: None })
}

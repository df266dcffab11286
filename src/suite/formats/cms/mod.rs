//! Tasks of the Contest Management System, in the layout with a `task.yaml`.

mod gen_file;
mod scoring;
#[cfg(test)]
mod tests;

use std::time::Duration;

use super::manifest::find;
use super::package::{self, CaseFinder, InputRecipe, mebibytes};
use super::subtasks;
use super::yaml::{self, Node};
use crate::language::{is_among, stem};
use crate::model::{
    Case, Checker, CheckerPoints, CheckerProgram, Comparison, Convention, Dialect, Error,
    GeneratorKind, Result, Suite, TokenRules, Tool, Validator,
};
use crate::suite::coursework::rules_of;
use crate::suite::demand::Demand;
use crate::suite::programs::Programs;
use crate::suite::settings::Settings;
use crate::suite::solutions::{by_first_failure, note_unrun};
use crate::suite::tree::Tree;
use crate::text::path::{self, join, split};
use crate::text::{self};
use gen_file::{GenFile, GenLine};

pub const FILE_NAMES: [&str; 3] = ["task.yaml", "task.yml", "task.yaml.orig"];
const USED_KEYS: &str = "name nome_breve title nome time_limit timeout memory_limit memlimit infile \
    outfile n_input total_value score_type score_type_parameters output_only";
const UNUSED_KEYS: &str = "public_testcases risultati primary_language version feedback_level \
    score_mode score_precision token_mode token_max_number token_min_interval token_gen_initial \
    token_gen_number token_gen_interval token_gen_max token_initial token_gen_time token_total \
    token_max max_submission_number max_user_test_number min_submission_interval \
    min_user_test_interval difficulty syllabuslevel tags output_only_testcases \
    output_optional_testcases";
/// Where a validator finds the input.
const VALIDATED_FILE: &str = "input.txt";

pub fn detect(tree: &Tree, folder: &str) -> Option<String> {
    let signs = ["n_input", "infile", "token_mode", "time_limit memory_limit", "memlimit"];
    find(tree, folder, &FILE_NAMES, &signs)
}

/// The manager of a task in which programs talk to one.
pub fn detect_communication(tree: &Tree, folder: &str) -> Option<String> {
    detect(tree, folder)?;
    let files = ["check", "cor"].into_iter().flat_map(|own| tree.under(&join(folder, own)));
    files.map(|file| &file.name).find(|name| stem(split(name).1) == "manager").cloned()
}

/// The manifest of a task in which outputs are handed in, for all of its cases or for some.
pub fn detect_output_only(tree: &Tree, folder: &str) -> Option<String> {
    let file = detect(tree, folder)?;
    let task = yaml::read(tree, &file).ok()??;
    let lists_some =
        |key| task.get(key).is_some_and(|node| node.words().is_ok_and(|all| !all.is_empty()));
    let is_it = task.get("output_only").is_some_and(|node| node.flag().unwrap_or(true))
        || ["output_only_testcases", "output_optional_testcases"].into_iter().any(lists_some);
    is_it.then_some(file)
}

pub fn read(
    suite: &mut Suite,
    programs: Programs,
    settings: &Settings,
    demand: Demand,
) -> Result<()> {
    let tree = programs.tree;
    let file = detect(tree, "").unwrap_or(FILE_NAMES[0].into());
    let task = yaml::read(tree, &file)?.ok_or_else(|| tree.error(&file, "is missing"))?;
    task.check_keys(USED_KEYS, UNUSED_KEYS, &mut suite.warnings)?;
    let key = |english, italian| task.get(english).or(task.get(italian));
    suite.title = key("title", "nome").map(Node::text).transpose()?.map(String::from);
    suite.dialect = Dialect::Contest;
    match key("time_limit", "timeout") {
        Some(node) => suite.limits.time = Duration::from_secs_f64(node.limit()?),
        None => {
            suite.doubt(tree.error(&file, "it states no `time_limit`, so the grader's own applies"))
        }
    }
    match key("memory_limit", "memlimit") {
        Some(node) => suite.limits.memory = mebibytes(node.limit()?),
        None => suite
            .doubt(tree.error(&file, "it states no `memory_limit`, so the grader's own applies")),
    }
    let (input, output) =
        (file_name(&task, "infile", "input.txt")?, file_name(&task, "outfile", "output.txt")?);
    package::name_files(suite, input, output).map_err(|cause| tree.error(&file, cause))?;
    if settings.keys.checker.is_none() {
        suite.checker = checker(programs)?;
    }
    let name =
        key("name", "nome_breve").map(Node::text).transpose()?.unwrap_or(&suite.id).to_owned();
    read_graders(programs, &name, suite);
    read_solutions(programs, suite);
    read_validator(programs, suite);

    let gen_file = GenFile::read(tree)?;
    let (count, groups) = scoring::read(&task, gen_file.as_ref(), tree, suite)?;
    let lines = gen_file.as_ref().map(|file| &file.lines[..]).filter(|lines| lines.len() == count);
    let listed = cases(programs, count, lines.unwrap_or_default(), suite)?;
    subtasks::arrange(suite, listed, &groups, CheckerPoints::Bounded, settings, demand)
}

/// Empty for a standard stream, which an empty value asks for. An absent key means `usual`.
fn file_name<'n>(task: &'n Node, key: &str, usual: &'n str) -> Result<&'n str> {
    let is_stated = task.entries()?.iter().any(|entry| entry.0.text().is_ok_and(|own| own == key));
    task.get(key).map_or(Ok(if is_stated { "" } else { usual }), Node::text)
}

/// The file in one of `folders` with one of `stems`: a source, or else one that is built already.
fn find_program<'a>(programs: Programs<'a>, folders: &[&str], stems: &str) -> Option<&'a str> {
    let is_header = |name: &str| programs.languages.iter().any(|language| language.is_header(name));
    let files = folders.iter().flat_map(|folder| programs.tree.children(folder));
    let found = files.filter(|name| is_among(stem(split(name).1), stems) && !is_header(name));
    found.min_by_key(|name| (programs.languages.for_name(name).is_none(), name.contains('.')))
}

fn checker(programs: Programs) -> Result<Checker> {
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
        None => Ok(Checker::Compare(Comparison::Tokens(TokenRules {
            exact_lines: true,
            ..TokenRules::default()
        }))),
    }
}

/// A grader knows a solution as a file with the task's name.
fn read_graders(programs: Programs, task_name: &str, suite: &mut Suite) {
    let files = programs.tree.children("sol");
    let is_grader = |name: &&str| stem(split(name).1) == "grader";
    let is_header =
        |name: &&str| programs.languages.iter().any(|language| language.is_header(name));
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
fn read_solutions(programs: Programs, suite: &mut Suite) {
    let files = programs.tree.children("sol");
    let is_library = |name: &&str| programs.languages.for_name(name).is_none();
    let headers: Vec<&str> = files.iter().copied().filter(is_library).collect();
    let mut unlabelled = Vec::new();
    for path in files.iter().filter(|name| !is_library(name)) {
        let own = stem(split(path).1);
        if is_among(own, "solution soluzione") {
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

fn read_validator(programs: Programs, suite: &mut Suite) {
    let Some(path) = find_program(programs, &["gen"], "valida validator") else { return };
    match programs.read_contest_tool(path) {
        Ok(program) => suite.validators.push(Validator {
            input_file: Some(VALIDATED_FILE),
            ..Validator::new(split(path).1, Tool::Program(program))
        }),
        Err(error) => note_unrun(suite, path, &error.cause),
    }
}

/// `lines` has one for each case, or none.
fn cases(
    programs: Programs,
    count: usize,
    lines: &[GenLine],
    suite: &mut Suite,
) -> Result<Vec<Option<Case>>> {
    let tree = programs.tree;
    let paths = |number| ["input", "output"].map(|part| format!("{part}/{part}{number}.txt"));
    let [next, _] = paths(count);
    if tree.get(&next).is_some() {
        suite.doubt(
            tree.error(
                &next,
                format!("not used, nor is any after it: the task lists {count} cases"),
            ),
        );
    }
    let (finder, mut listed) = (CaseFinder::new(tree)?, Vec::new());
    for number in 0..count {
        let (mut case, line) = (finder.case(number.to_string(), paths(number)), lines.get(number));
        let subtask = line.and_then(|line| line.subtask).map(|index| (index + 1).to_string());
        let args = [VALIDATED_FILE.into()].into_iter().chain(subtask).collect();
        case.validator_args = [(String::new(), args)].into();
        listed.push(
            finder.declare(suite, case, || line.map(|line| recipe(line, programs)).transpose())?,
        );
    }
    Ok(listed)
}

fn recipe(line: &GenLine, programs: Programs) -> Result<InputRecipe> {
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

//! Tasks of the Contest Management System, in the layout with a `task.yaml`.

mod gen_file;
mod scoring;
mod task_programs;
#[cfg(test)]
mod tests;

use std::time::Duration;

use super::manifest::find;
use super::package::{self, CaseFinder, mebibytes};
use super::subtasks;
use super::yaml::{self, Node};
use crate::language::stem;
use crate::model::{Case, CheckerPoints, Dialect, Result, Suite};
use crate::suite::demand::Demand;
use crate::suite::programs::Programs;
use crate::suite::settings::Settings;
use crate::suite::tree::Tree;
use crate::text::path::{join, split};
use gen_file::{GenFile, GenLine};
use task_programs::{
    VALIDATED_FILE, checker, read_graders, read_solutions, read_validator, recipe,
};

pub const FILE_NAMES: [&str; 3] = ["task.yaml", "task.yml", "task.yaml.orig"];
const USED_KEYS: &str = "name nome_breve title nome time_limit timeout memory_limit memlimit infile \
    outfile n_input total_value score_type score_type_parameters output_only";
const UNUSED_KEYS: &str = "public_testcases risultati primary_language version feedback_level \
    score_mode score_precision token_mode token_max_number token_min_interval token_gen_initial \
    token_gen_number token_gen_interval token_gen_max token_initial token_gen_time token_total \
    token_max max_submission_number max_user_test_number min_submission_interval \
    min_user_test_interval difficulty syllabuslevel tags output_only_testcases \
    output_optional_testcases";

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
    suite.dialect = Dialect::Cms;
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

//! Packages of the Polish olympiad's system: `in/`, `out/`, `prog/` and a `config.yml`.

mod programs;
mod scoring;
#[cfg(test)]
mod tests;

use std::time::Duration;

use super::manifest::find;
use super::package::{self, CaseFinder};
use super::subtasks;
use super::yaml::{self, Node};
use crate::model::{ByteSize, Case, CheckerPoints, Dialect, Result, Suite};
use crate::suite::demand::Demand;
use crate::suite::order::natural_order;
use crate::suite::programs::Programs;
use crate::suite::settings::Settings;
use crate::suite::tree::Tree;
use crate::suite::unused;
use crate::text::path::{join, split};

pub const FILE_NAME: &str = "config.yml";
/// In milliseconds or KiB.
const LARGEST_LIMIT: f64 = 1e8;
const USED_KEYS: &str = "title scores subtask_dependencies time_limit time_limits memory_limit \
    memory_limits override_limits extra_compilation_files extra_compilation_args \
    extra_execution_files sinol_task_id sinol_contest_type sinol_total_score sinol_expected_scores";
const UNUSED_KEYS: &str = "title_pl title_en sinol_latex_compiler sinol_static_tests \
    sinol_undocumented_time_tool sinol_undocumented_test_limits testrun_soc no_outgen";
/// Keys that bear on judging, and what happens in their place.
const UNSUPPORTED_KEYS: [(&str, &str); 3] = [
    ("memory_limits", "every case has the same memory limit"),
    ("override_limits", "every language has the same limits, unless suite.toml has an [allowance]"),
    ("extra_execution_files", "programs run without these files"),
];

/// The parts of a name such as `abc2b`.
#[derive(Clone, Copy)]
struct CaseName<'a> {
    task: &'a str,
    /// 0 for the examples, which are in the statement or are called `ocen`.
    group: u32,
    /// All that follows the task's id.
    label: &'a str,
}

impl<'a> CaseName<'a> {
    fn parse(name: &'a str) -> Option<Self> {
        let (task, label) =
            name.split_at(name.find(|c: char| c.is_ascii_digit()).filter(|&at| at > 0)?);
        let (number, letters) =
            label.split_at(label.find(|c: char| !c.is_ascii_digit()).unwrap_or(label.len()));
        let group = if letters == "ocen" { 0 } else { number.parse().ok()? };
        letters.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit()).then_some(Self {
            task,
            group,
            label,
        })
    }
}

/// The names of the inputs in the `in/` of `folder`, without their extension.
fn input_names<'t>(tree: &'t Tree, folder: &str) -> impl Iterator<Item = &'t str> {
    let files = tree.children(&join(folder, "in")).into_iter();
    files.filter_map(|name| split(name).1.strip_suffix(".in"))
}

/// The `config.yml`, or else `in/` if the names of its files could hardly be anything else.
pub fn detect(tree: &Tree, folder: &str) -> Option<String> {
    let signs = [
        "sinol_task_id",
        "sinol_expected_scores",
        "/time_limit",
        "/time_limits",
        "/title /memory_limit",
        "/title /scores",
        "/extra_compilation_files",
    ];
    find(tree, folder, &[FILE_NAME], &signs).or_else(|| {
        let names: Vec<CaseName> =
            input_names(tree, folder).map(CaseName::parse).collect::<Option<_>>()?;
        let task = names.first()?.task;
        let has_programs = !tree.starting_with(&join(folder, &format!("prog/{task}"))).is_empty();
        let has_letters =
            names.iter().any(|name| name.label.ends_with(|c: char| c.is_ascii_lowercase()));
        let is_it = names.iter().all(|name| name.task == task)
            && !tree.under(&join(folder, "out")).iter().any(|file| !file.name.ends_with(".out"))
            && (has_programs || (has_letters && names.iter().any(|name| name.group == 0)));
        is_it.then(|| join(folder, "in"))
    })
}

pub fn read(
    suite: &mut Suite,
    programs: Programs,
    settings: &Settings,
    demand: Demand,
) -> Result<()> {
    let tree = programs.tree;
    let config = yaml::read(tree, FILE_NAME)?;
    if let Some(config) = &config {
        read_settings(config, suite)?;
    }
    let key = |name| config.as_ref()?.get(name);
    let mut names: Vec<&str> = input_names(tree, "").collect();
    names.sort_by(|a, b| natural_order(a, b));
    let parse = |name: &&'_ str| {
        tree.error(
            &format!("in/{name}.in"),
            "an input's name is the task's id, a group's number and perhaps letters",
        )
    };
    let parsed = names.iter().map(|name| CaseName::parse(name).ok_or_else(|| parse(name)));
    let parsed: Vec<CaseName> = parsed.collect::<Result<_>>()?;
    let Some(task) = parsed.first().map(|name| name.task) else {
        let error = tree.error("in", "the package has no input here");
        return Err(error.with_remedy("make its data with `sinol-make gen`"));
    };
    let task = key("sinol_task_id").map_or(Ok(task), Node::text)?;
    let mut answers =
        tree.children("out").into_iter().filter_map(|name| split(name).1.strip_suffix(".out"));
    if let Some(name) = answers.find(|name| tree.get(&format!("in/{name}.in")).is_none()) {
        let error = tree.error(&format!("out/{name}.out"), "this answer has no input");
        return Err(error.with_remedy("make the package's data with `sinol-make gen`"));
    }
    let makers = tree
        .starting_with(&format!("prog/{task}ingen."))
        .iter()
        .filter(|_| parsed.iter().all(|name| name.group == 0));
    unused::warn(
        suite,
        tree,
        makers.map(|file| &*file.name),
        "not run, so only the examples are judged; make the data with `sinol-make gen`",
    );
    let (finder, mut listed) = (CaseFinder::new(tree)?, Vec::new());
    for (name, CaseName { group, label, .. }) in names.iter().zip(&parsed) {
        let case =
            finder.case(name.to_string(), [format!("in/{name}.in"), format!("out/{name}.out")]);
        let limits = key("time_limits");
        let own = limits.and_then(|limits| limits.get(label).or(limits.get(&group.to_string())));
        listed.push(Some(Case {
            sample: *group == 0,
            time_limit: own.map(milliseconds).transpose()?,
            ..case
        }));
    }
    let has_time = key("time_limit").is_some()
        || listed.iter().flatten().all(|case| case.time_limit.is_some());
    for (limit, is_stated) in [
        ("time", has_time || settings.keys.time_limit.is_some()),
        ("memory", key("memory_limit").is_some() || settings.keys.memory_limit.is_some()),
    ] {
        if !is_stated {
            suite.doubt(tree.error(
                "",
                format!("the package has cases with no {limit} limit, which get the grader's own"),
            ));
        }
    }
    (suite.dialect, suite.checker) = (Dialect::Contest, package::WORDS_ON_LINES);
    let groups: Vec<u32> = parsed.iter().map(|name| name.group).collect();
    let groups = scoring::subtasks(config.as_ref(), &groups)?;
    subtasks::arrange(suite, listed, &groups, CheckerPoints::Bounded, settings, demand)?;
    programs::read(programs, task, config.as_ref(), settings, suite)
}

fn milliseconds(node: &Node) -> Result<Duration> {
    Ok(Duration::from_secs_f64(node.limit_up_to(LARGEST_LIMIT)?.max(1.0) / 1000.0))
}

fn read_settings(config: &Node, suite: &mut Suite) -> Result<()> {
    config.check_keys(USED_KEYS, UNUSED_KEYS, &mut suite.warnings)?;
    suite.title = config.get("title").map(Node::text).transpose()?.map(String::from);
    if let Some(node) = config.get("time_limit") {
        suite.limits.time = milliseconds(node)?;
    }
    if let Some(node) = config.get("memory_limit") {
        suite.limits.memory = ByteSize((node.limit_up_to(LARGEST_LIMIT)? * 1024.0) as u64);
    }
    for (key, instead) in UNSUPPORTED_KEYS {
        if let Some(node) = config.get(key) {
            suite.doubt(node.error(format!("`{key}` is not supported: {instead}")));
        }
    }
    if let Some(node) = config.get("sinol_contest_type")
        && node.text()? != "default"
    {
        let kind = node.text()?;
        suite.doubt(node.error(format!("the rules of `{kind}` contests are not supported: a group scores by its worst case, and time within the limit costs nothing")));
    }
    Ok(())
}

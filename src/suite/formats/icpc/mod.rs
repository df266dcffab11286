//! ICPC (Kattis) problem packages: legacy, 2023-07-draft and 2025-09.

mod cases;
mod constants;
mod legacy_scoring;
mod problem;
mod scoring;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use super::yaml;
use crate::model::{
    Checker, CheckerProgram, Comparison, Convention, Dialect, Expectation, Group, Result, Suite,
    TokenRules, Tool, Validator, Verdict,
};
use crate::suite::demand::Demand;
use crate::suite::programs::Programs;
use crate::suite::settings::Settings;
use crate::suite::tree::Tree;
use crate::suite::{expectations, solutions, unused};
use crate::text::path::{is_within, join, split};
use cases::DataFolder;
use problem::{ProblemSpec, Version};

pub const FILE_NAME: &str = "problem.yaml";

/// The `problem.yaml` in `folder`. Hydro has one too, with `testdata/` in place of `data/`.
pub fn detect(tree: &Tree, folder: &str) -> Option<String> {
    let has = |name| !tree.under(&join(folder, name)).is_empty();
    if has("testdata") && !has("data") {
        return None;
    }
    tree.get(&join(folder, FILE_NAME)).map(|file| file.name.clone())
}

pub fn read(
    suite: &mut Suite,
    programs: Programs,
    settings: &Settings,
    demand: Demand,
) -> Result<()> {
    if let Some(key) = &settings.keys.cases {
        return Err(settings.error(key, "an ICPC package keeps its cases in data/"));
    }
    if let Some(span) = settings.first_case_key() {
        return Err(settings.file.error_at(span, "an ICPC package describes its cases itself"));
    }
    let Some(root) = yaml::read(programs.tree, FILE_NAME)? else {
        return Err(programs.tree.error(FILE_NAME, "is missing"));
    };
    let problem = problem::read(&root, programs.tree, suite)?;
    let substituted = root.get("constants").map(|c| constants::substitute(programs.tree, c));
    let substituted = substituted.transpose()?;
    let tree = substituted.as_ref().unwrap_or(programs.tree);
    let programs = Programs { tree, ..programs };
    if !tree.under("static_validator").is_empty() {
        return Err(tree.error("static_validator", "static validators are not supported"));
    }
    suite.dialect = Dialect::Contest;
    suite.checker = checker(programs, &problem, suite)?;
    let data = cases::read(tree, &problem, suite)?;
    scoring::read(&data, &problem, suite)?;
    read_grader(programs, &data, &problem, suite)?;
    warn_of_leftovers(programs, suite);
    if demand == Demand::Complete && !suite.cases.iter().any(|case| is_within(&case.name, "secret"))
    {
        let error = tree
            .error("", "the package has no case in data/secret, so only its samples are judged");
        let defect = error.with_remedy("generate or fetch its secret data").to_string();
        suite.doubt(&defect);
        suite.defects.push(defect);
        // The package's own rules may give samples no say.
        (suite.scoring, suite.custom_grader) = (Group::default(), None);
    }
    read_validators(programs, suite);
    read_included(programs, suite);
    expectations::read(programs, suite, |label, suite| by_folder(label, problem.version, suite))?;
    if let Some(table) = settings.scoring_tables().first() {
        let error = settings.error(&table.name, "an ICPC package sets its groups in data/");
        return Err(error.with_remedy(
            "a table here may state `where`, `validator_args` and `visibility` alone",
        ));
    }
    Ok(())
}

fn warn_of_leftovers(programs: Programs, suite: &mut Suite) {
    let tree = programs.tree;
    let stems: HashSet<String> =
        suite.cases.iter().map(|case| format!("data/{}", case.name)).collect();
    let is_in_case =
        |name: &str| name.match_indices('.').any(|(end, _)| stems.contains(&name[..end]));
    let files = tree.under("data/sample").iter().chain(tree.under("data/secret"));
    unused::warn_of_cases(suite, programs, files.filter(|file| !is_in_case(&file.name)));
}

/// What the solutions in the folder `label` should get.
fn by_folder(label: &str, version: Version, suite: &Suite) -> Option<Expectation> {
    let mut expectation = solutions::by_first_failure(label, suite)?;
    match (version, label) {
        (Version::Legacy, "time_limit_exceeded") => {
            expectation.permitted.push(Verdict::WrongAnswer)
        }
        (Version::Legacy, "run_time_error") | (_, "rejected") => expectation.permitted.clear(),
        _ => {}
    }
    // Legacy tools look at the first failure alone, and many packages rely on that.
    expectation.lenient &= version != Version::Current;
    Some(expectation)
}

/// The programs in `folder`, without the headers and notes that lie between them.
fn programs_in<'a>(programs: Programs<'a>, folder: &str) -> Vec<&'a str> {
    let is_aside = |name: &str| {
        programs.languages.is_header(name) || split(name).1.to_lowercase().starts_with("readme")
    };
    programs.tree.children(folder).into_iter().filter(|name| !is_aside(name)).collect()
}

fn checker(programs: Programs, problem: &ProblemSpec, suite: &mut Suite) -> Result<Checker> {
    let tree = programs.tree;
    // The drafts put the program in a folder of its own inside the folder.
    let mut found = match programs_in(programs, "output_validator")[..] {
        [] => programs_in(programs, "output_validators"),
        [only] if tree.get(only).is_none() => vec![only],
        _ => vec!["output_validator"],
    };
    let is_program = |name: &&str| tree.get(name).is_none() || programs.read_tool(name).is_ok();
    if found.len() > 1 && found.iter().any(is_program) {
        let others = found.extract_if(.., |name| !is_program(name));
        unused::warn(suite, tree, others, "this is no program that can be run, and is not used");
    }
    let is_needed =
        problem.custom_validation.is_some() || problem.interactive || problem.passes > 1;
    let default = Comparison::Tokens(TokenRules { ignore_case: true, ..TokenRules::default() });
    match found[..] {
        [] if is_needed => {
            let cause = "this problem needs an output validator, but the package has none";
            Err(problem
                .custom_validation
                .as_ref()
                .map_or(tree.error(FILE_NAME, cause), |n| n.error(cause)))
        }
        [] => Ok(Checker::Compare(default)),
        [name, ..] if problem.version == Version::Legacy && !is_needed => {
            let cause = "not used, because problem.yaml does not say `validation: custom`";
            suite.warnings.push(tree.error(name, cause).to_string());
            Ok(Checker::Compare(default))
        }
        [name] => Ok(Checker::Program(Box::new(CheckerProgram {
            interactive: problem.interactive,
            max_passes: problem.passes,
            limits: problem.checker_limits,
            ..CheckerProgram::new(programs.read_contest_tool(name)?, Convention::Icpc)
        }))),
        _ => {
            Err(tree.error("output_validators", "more than one output validator is not supported"))
        }
    }
}

fn read_grader(
    programs: Programs,
    data: &DataFolder,
    problem: &ProblemSpec,
    suite: &mut Suite,
) -> Result<()> {
    let tree = programs.tree;
    match (legacy_scoring::custom_grading(data), &programs_in(programs, "graders")[..]) {
        (None, []) => {}
        (None, _) => {
            let cause = "not used, because no testdata.yaml says `grading: custom`";
            suite.warnings.push(tree.error("graders", cause).to_string());
        }
        (Some(key), _) if !problem.scoring => {
            suite.doubt(key.error("not used, because the problem's `type` is not scoring"));
        }
        (Some(key), []) => return Err(key.error("this needs a program in graders/")),
        (Some(_), [name]) => suite.custom_grader = Some(programs.read_contest_tool(name)?),
        (Some(_), _) => return Err(tree.error("graders", "a package may have one grader at most")),
    }
    Ok(())
}

fn read_validators(programs: Programs, suite: &mut Suite) {
    let folders = ["input_validators", "input_format_validators"];
    for path in folders.into_iter().flat_map(|folder| programs_in(programs, folder)) {
        match programs.read_contest_tool(path) {
            Ok(program) => suite.validators.push(Validator {
                needs_42: true,
                files: programs.tree.contents(path),
                ..Validator::new(split(path).1, Tool::Program(program))
            }),
            Err(error) => solutions::note_unrun(suite, path, &error.cause),
        }
    }
    for path in programs_in(programs, "input_validator") {
        solutions::note_unrun(suite, path, "its folder should be called input_validators");
    }
    if !programs.tree.under("answer_validators").is_empty() {
        suite
            .unchecked
            .push("answer_validators are not run: they are not part of the format".into());
    }
}

fn read_included(programs: Programs, suite: &mut Suite) {
    for folder in programs.tree.children("include") {
        suite.included.insert(split(folder).1.into(), programs.tree.contents(folder));
    }
}

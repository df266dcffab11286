//! Packages of Polygon, the system in which Codeforces problems are prepared.

mod assets;
mod labels;
mod test_files;
#[cfg(test)]
mod tests;
mod testset;
mod xml;

use std::time::Duration;

use super::manifest::find;
use super::{package, subtasks};
use crate::model::{ByteSize, CheckerPoints, Dialect, Result, Suite};
use crate::suite::demand::Demand;
use crate::suite::programs::Programs;
use crate::suite::settings::Settings;
use crate::suite::tree::Tree;
use crate::text;
use assets::Assets;
use test_files::MAIN_TESTSET;
use xml::Element;

pub const FILE_NAME: &str = "problem.xml";
const MOST_BYTES: u64 = 16 << 20;

pub fn detect(tree: &Tree, folder: &str) -> Option<String> {
    find(tree, folder, &[FILE_NAME], &["problem judging", "problem testset"])
}

pub fn read(
    suite: &mut Suite,
    programs: Programs,
    settings: &Settings,
    demand: Demand,
) -> Result<()> {
    let tree = programs.tree;
    let content = &tree.get(FILE_NAME).ok_or_else(|| tree.error(FILE_NAME, "is missing"))?.content;
    if content.size()? > MOST_BYTES {
        return Err(tree.error(FILE_NAME, "it may be 16 MiB at most"));
    }
    let (text, file) = (text::decode(&content.read()?).into_owned(), tree.shown.join(FILE_NAME));
    let document = xml::parse(text.trim_start(), &file)?;
    let problem = Element::root_of(&document, &file);
    let judging = problem.require("judging")?;
    let testset = main_testset(judging, suite)?;
    (suite.title, suite.dialect) = (title(problem), Dialect::Contest);
    read_limits(testset, suite)?;

    let assets = Assets::new(problem, programs);
    assets.read(suite, settings)?;
    read_named_files(judging, suite)?;
    let listed = testset::cases(testset, &assets, suite)?;
    let groups = testset::subtasks(testset)?;
    let mut checker_points = match judging.attribute("treat-points-from-checker-as-percent") {
        Some("true") => CheckerPoints::OutOf(100.0),
        _ => CheckerPoints::Bounded,
    };
    if testset::has_only_zero_points(testset) {
        checker_points = CheckerPoints::Free;
        suite.doubt(
            testset.error("every test is worth 0 points, so only the checker's own points count"),
        );
    }
    let names: Vec<_> =
        listed.iter().map(|case| case.as_ref().map(|case| case.name.clone())).collect();
    subtasks::arrange(suite, listed, &groups, checker_points, settings, demand)?;
    labels::read_solutions(problem, &assets, &testset::groups_by_case(testset, names), suite);
    Ok(())
}

fn title(problem: Element) -> Option<String> {
    let names = problem.all("names/name");
    let english = names.iter().find(|name| name.attribute("language") == Some("english"));
    english.or(names.first())?.attribute("value").map(String::from)
}

fn main_testset<'a>(judging: Element<'a>, suite: &mut Suite) -> Result<Element<'a>> {
    let (mut main, mut others): (Vec<_>, Vec<_>) = judging
        .all("testset")
        .into_iter()
        .partition(|set| set.attribute("name") == Some(MAIN_TESTSET));
    if main.is_empty() && others.len() == 1 {
        main.append(&mut others);
    }
    let [main] = main[..] else {
        return Err(judging.error(format!("expected one testset called `{MAIN_TESTSET}`")));
    };
    for other in others.into_iter().filter(|set| set.find("tests/test").is_some()) {
        let name = other.attribute("name").unwrap_or_default();
        let warning =
            other.error(format!("the testset `{name}` is not used, only `{MAIN_TESTSET}`"));
        // Pretests are a part of the tests.
        if name == "pretests" {
            suite.warnings.push(warning.to_string());
        } else {
            suite.doubt(warning);
        }
    }
    Ok(main)
}

fn read_limits(testset: Element, suite: &mut Suite) -> Result<()> {
    let (time, memory) = (testset.require("time-limit")?, testset.require("memory-limit")?);
    suite.limits.time = Duration::from_millis(time.number(time.text(), 1..=1_000_000_000)?);
    suite.limits.memory = ByteSize(memory.number(memory.text(), 1 << 20..=1 << 40)?);
    Ok(())
}

fn read_named_files(judging: Element, suite: &mut Suite) -> Result<()> {
    if judging.attribute("run-count").is_some_and(|count| count != "1") {
        return Err(judging
            .error("`run-count` above 1, which runs a program twice on a test, is not supported"));
    }
    let file =
        |key, stream| judging.attribute(key).filter(|name| *name != stream).unwrap_or_default();
    let (input, output) = (file("input-file", "stdin"), file("output-file", "stdout"));
    if !suite.is_one_run() && (input, output) != ("", "") {
        return Err(judging.error("an interactive problem with named files is not supported"));
    }
    package::name_files(suite, input, output).map_err(|cause| judging.error(cause))
}

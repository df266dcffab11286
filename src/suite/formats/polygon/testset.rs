//! A testset: its tests, how they are made, and their groups and points.

use std::collections::HashMap;

use super::assets::Assets;
use super::test_files::{PathPattern, validator_args};
use super::xml::Element;
use crate::model::{Case, GeneratorKind, Result, Suite, Tool};
use crate::score::POINTS_RANGE;
use crate::suite::formats::package::{CaseFinder, InputRecipe, MOST_CASES};
use crate::suite::formats::subtasks::{self, ListedSubtask, SubtaskPoints};
use crate::text::shell;

/// One for each test, which is None while its input is still to be generated.
pub fn cases(testset: Element, assets: &Assets, suite: &mut Suite) -> Result<Vec<Option<Case>>> {
    let tests = testset.all("tests/test");
    if let Some(stated) = testset.find("test-count") {
        let count = stated.number(stated.text(), 0..=MOST_CASES)?;
        if count != tests.len() {
            return Err(
                stated.error(format!("this says {count} tests, but {} are listed", tests.len()))
            );
        }
    }
    let inputs = PathPattern::read(testset, "input-path-pattern")?;
    let answers = PathPattern::read(testset, "answer-path-pattern")?;
    let (finder, mut listed) = (CaseFinder::new(assets.programs.tree)?, Vec::new());
    for (index, test) in tests.into_iter().enumerate() {
        let mut case = finder.case(inputs.path(index), [inputs.path(index), answers.path(index)]);
        // An interactive problem's input is the interactor's secret, even in a sample.
        case.sample = test.attribute("sample") == Some("true") && assets.interactor().is_none();
        case.validator_args = [(String::new(), validator_args(test))].into();
        listed.push(finder.declare(suite, case, || recipe(test, assets))?);
    }
    Ok(listed)
}

fn recipe(test: Element, assets: &Assets) -> Result<Option<InputRecipe>> {
    let Some(line) = test.attribute("cmd") else { return Ok(None) };
    let words = shell::simple_commands(line).concat();
    let Some((name, args)) = words.split_first() else { return Ok(None) };
    let generator = assets
        .generator(name)
        .unwrap_or_else(|| Err(test.error(format!("no generator is called `{name}`"))))?;
    let kind = GeneratorKind::Tool(Tool::Program(generator), args.into());
    Ok(Some(InputRecipe { kind, output_file: test.attribute("from-file").map(String::from) }))
}

fn points_of(element: Element) -> Result<Option<f64>> {
    element.attribute("points").map(|points| element.number(points, POINTS_RANGE)).transpose()
}

fn stated_points(testset: Element<'_>) -> impl Iterator<Item = Result<f64>> {
    let elements = [testset.all("tests/test"), testset.all("groups/group")].concat();
    elements.into_iter().filter_map(|element| points_of(element).transpose())
}

/// As in a problem whose checker gives out all the points.
pub fn has_only_zero_points(testset: Element) -> bool {
    let mut points = stated_points(testset).flatten().peekable();
    points.peek().is_some() && points.all(|points| points == 0.0)
}

pub fn subtasks(testset: Element) -> Result<Vec<ListedSubtask>> {
    let (tests, groups) = (testset.all("tests/test"), testset.all("groups/group"));
    if stated_points(testset).next().is_none() {
        return Ok(vec![ListedSubtask::new("", (0..tests.len()).collect(), SubtaskPoints::Whole)]);
    }
    let (mut members, mut positions) = (Vec::<(&str, Vec<usize>)>::new(), HashMap::new());
    for (index, test) in tests.iter().enumerate() {
        let name = test.attribute("group").unwrap_or_default();
        let position = *positions.entry(name).or_insert(members.len());
        if position == members.len() {
            members.push((name, Vec::new()));
        }
        members[position].1.push(index);
    }
    let mut listed = Vec::new();
    for (name, cases) in members {
        let each = cases.iter().map(|&case| Ok(points_of(tests[case])?.unwrap_or(0.0)));
        let each: Vec<f64> = each.collect::<Result<_>>()?;
        let mut subtask = ListedSubtask::new(name, cases, SubtaskPoints::Each(each.clone()));
        if let Some(&group) = groups.iter().find(|group| group.attribute("name") == Some(name)) {
            match group.attribute("points-policy") {
                None | Some("each-test") => {}
                Some("complete-group") => {
                    let all = points_of(group)?.unwrap_or(each.iter().sum());
                    subtask.points = SubtaskPoints::LeastOfEach(all, each);
                }
                Some(other) => {
                    return Err(
                        group.error(format!("the points policy `{other}` is not supported"))
                    );
                }
            }
            for dependency in group.all("dependencies/dependency") {
                let other = dependency.required_attribute("group")?;
                let is_known = groups.iter().any(|group| group.attribute("name") == Some(other));
                match positions.get(other) {
                    Some(&position) => subtask.requires.push(position),
                    None if is_known => {}
                    None => return Err(dependency.error(format!("no group is called `{other}`"))),
                }
            }
        }
        listed.push(subtask);
    }
    if let Err(index) = subtasks::in_running_order(&listed) {
        let name = &listed[index].name;
        return Err(
            testset.error(format!("the dependencies of the group `{name}` run in a circle"))
        );
    }
    Ok(listed)
}

/// The group of each case, given the name of each test's case.
pub fn groups_by_case<'a>(
    testset: Element<'a>,
    names: Vec<Option<String>>,
) -> HashMap<String, &'a str> {
    let tests = testset.all("tests/test").into_iter().zip(names);
    tests.filter_map(|(test, name)| Some((name?, test.attribute("group")?))).collect()
}

//! How many cases a task has, and what they are worth: by `score_type`, or else by `gen/GEN`.

use regex::Regex;

use super::gen_file::{self, GenFile};
use crate::model::{Checker, Result, Suite};
use crate::score::FULL_SCORE;
use crate::suite::formats::package::MOST_CASES;
use crate::suite::formats::subtasks::{ListedSubtask, SubtaskPoints};
use crate::suite::formats::yaml::Node;
use crate::suite::tree::Tree;

pub fn read(
    task: &Node,
    gen_file: Option<&GenFile>,
    tree: &Tree,
    suite: &mut Suite,
) -> Result<(usize, Vec<ListedSubtask>)> {
    let stated = task.get("n_input").map(count_of).transpose()?;
    match (task.get("score_type"), task.get("score_type_parameters"), stated) {
        (Some(kind), Some(parameters), Some(count)) => {
            return Ok((count, by_score_type(kind, parameters, count, suite)?));
        }
        (Some(node), ..) | (_, Some(node), _) => suite.doubt(node.error(
            "not used: `score_type`, `score_type_parameters` and `n_input` count only together",
        )),
        _ => {}
    }
    let count = match (gen_file, stated) {
        (Some(file), _) => {
            let count = file.lines.len();
            // CMS refuses such a task, but task-maker mends `n_input` as it builds one.
            if let Some(other) = stated.filter(|&other| other != count) {
                let cause = format!("its {count} cases are used, although `n_input` is {other}");
                suite.doubt(tree.error(gen_file::FILE_NAME, cause));
            }
            count
        }
        (None, _) if tree.get("gen/cases.gen").is_some() => {
            let error =
                tree.error("gen/cases.gen", "subtasks are read from gen/GEN, and not from here");
            return Err(error.with_remedy("build the task with task-maker, which writes that file"));
        }
        (None, Some(count)) => count,
        (None, None) => return Err(task.error("a task needs `n_input` or a gen/GEN")),
    };
    let Some(file) = gen_file.filter(|file| !file.points.is_empty()) else {
        let total = task.get("total_value").map_or(Ok(FULL_SCORE), Node::points)?;
        return Ok((count, vec![each_worth(total / count.max(1) as f64, count)]));
    };
    let mut subtasks: Vec<_> = file
        .points
        .iter()
        .enumerate()
        .map(|(index, &points)| subtask(index, Vec::new(), points))
        .collect();
    for (case, line) in file.lines.iter().enumerate() {
        subtasks[line.subtask.unwrap_or_default()].cases.push(case);
    }
    match subtasks.iter().find(|subtask| subtask.cases.is_empty()) {
        Some(empty) => {
            Err(tree.error(gen_file::FILE_NAME, format!("subtask {} has no case", empty.name)))
        }
        None => Ok((count, subtasks)),
    }
}

fn count_of(node: &Node) -> Result<usize> {
    let count = node.text()?.parse().ok().filter(|&count| count <= MOST_CASES);
    count.ok_or_else(|| node.error(format!("expected a number of cases, up to {MOST_CASES}")))
}

fn each_worth(points: f64, count: usize) -> ListedSubtask {
    ListedSubtask::each_worth(points, (0..count).collect())
}

fn subtask(index: usize, cases: Vec<usize>, points: f64) -> ListedSubtask {
    ListedSubtask::new((index + 1).to_string(), cases, SubtaskPoints::Least(points))
}

fn by_score_type(
    kind: &Node,
    parameters: &Node,
    count: usize,
    suite: &Suite,
) -> Result<Vec<ListedSubtask>> {
    match (kind.text()?, &suite.checker) {
        ("Sum", _) => return Ok(vec![each_worth(parameters.points()?, count)]),
        // A product of zeros and ones is their minimum.
        ("GroupMin", _) | ("GroupMul", Checker::Compare(_)) => {}
        (other, _) => {
            return Err(
                kind.error(format!("the score type `{other}` is not supported for this task"))
            );
        }
    }
    let (mut subtasks, mut next) = (Vec::new(), 0);
    for (index, item) in parameters.items()?.iter().enumerate() {
        let [points, chosen, ..] = item.items()? else {
            return Err(item.error("expected a subtask's points and its cases"));
        };
        let cases: Vec<usize> = match count_of(chosen) {
            Ok(own) if !chosen.is_quoted() => {
                next += own;
                (next - own..next).collect()
            }
            _ => by_codename(chosen, count)?,
        };
        if cases.is_empty() || next > count {
            return Err(
                item.error(format!("this subtask's cases are not among the task's {count}"))
            );
        }
        subtasks.push(subtask(index, cases, points.points()?));
    }
    Ok(subtasks)
}

/// The cases whose names in CMS, `000` and so on, are listed or start with a match of a pattern.
fn by_codename(chosen: &Node, count: usize) -> Result<Vec<usize>> {
    let pattern = match chosen.text() {
        Ok(pattern) => pattern.to_owned(),
        Err(_) => {
            Vec::from_iter(chosen.words()?.iter().map(|name| regex::escape(name) + "$")).join("|")
        }
    };
    let pattern = Regex::new(&format!("^(?:{pattern})"))
        .map_err(|_| chosen.error("this is not a regular expression"))?;
    Ok((0..count).filter(|case| pattern.is_match(&format!("{case:03}"))).collect())
}

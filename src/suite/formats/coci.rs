//! The subtasks in COCI's file names: `task.in.2b` is a case of subtask 2.

use super::subtasks::{self, ListedSubtask, SubtaskPoints};
use crate::model::{CheckerPoints, Result, Suite};
use crate::score::FULL_SCORE;
use crate::suite::demand::Demand;
use crate::suite::groups::without_letters;
use crate::suite::layout::{self, Pair};
use crate::suite::order::natural_order;
use crate::suite::settings::Settings;
use crate::suite::tree::Tree;

/// Whether every input is named in COCI's way, and some have a letter.
pub fn has_subtasks(pairs: &[Pair]) -> bool {
    let mut labels = pairs.iter().map(|pair| layout::coci_label(&pair.input.name));
    labels.clone().all(|label| label.is_some())
        && labels.any(|label| label.is_some_and(|own| without_letters(own) != own))
}

/// Groups the suite's cases. Only the statement has their points, so they get equal ones.
pub fn arrange(suite: &mut Suite, tree: &Tree, settings: &Settings, demand: Demand) -> Result<()> {
    let mut cases = std::mem::take(&mut suite.cases);
    cases.sort_by(|a, b| b.sample.cmp(&a.sample).then(natural_order(&a.name, &b.name)));
    let numbers: Vec<usize> = (0..cases.len()).collect();
    let (samples, others) = numbers.split_at(cases.partition_point(|case| case.sample));
    let name_of = |case: usize| without_letters(&cases[case].name);
    let groups: Vec<&[usize]> = others.chunk_by(|&a, &b| name_of(a) == name_of(b)).collect();
    let points = SubtaskPoints::Least(FULL_SCORE / groups.len().max(1) as f64);
    let mut listed = vec![ListedSubtask::each_worth(0.0, samples.into())];
    listed.extend(
        groups.iter().map(|&own| ListedSubtask::new(name_of(own[0]), own.into(), points.clone())),
    );
    if let Some(first) = listed.get(1).filter(|_| groups.len() > 1) {
        let cause = format!(
            "the names show {} subtasks but not their points, so each has an equal share",
            groups.len()
        );
        let remedy = format!(
            "state them in suite.toml, in tables such as [[group]] name = \"{}\"",
            first.name
        );
        suite.doubt(tree.error("", cause).with_remedy(remedy));
    }
    let cases = cases.into_iter().map(Some).collect();
    subtasks::arrange(suite, cases, &listed, CheckerPoints::Bounded, settings, demand)
}

//! How finished a suite has to be for the job at hand.

use std::collections::HashSet;

use super::layout::answer_name;
use super::tree::Tree;
use crate::model::{Case, Expected, RecordedPart, Result, Suite};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    /// Fit to grade on: it has cases, and each has its answer.
    Complete,
    /// As a setter has it before `grader gen`.
    Draft,
}

pub fn check_complete(suite: &Suite, tree: &Tree) -> Result<()> {
    let remedy = |by_hand: String, can_generate: bool| {
        if can_generate { "run `grader gen`".into() } else { by_hand }
    };
    let names: HashSet<&str> = suite.cases.iter().map(|case| &*case.name).collect();
    let mut listed = suite.generators.iter().filter_map(|generator| generator.case.as_ref());
    if let Some([input, _]) = listed
        .find(|case| !names.contains(&*case.name))
        .and_then(|case| case.recording.paths.as_ref())
    {
        return Err(tree
            .error(input, "the package has only the command for this input")
            .with_remedy("run `grader gen`"));
    }
    if suite.cases.is_empty() {
        let by_hand = "add files such as 1.in and 1.ans".into();
        let error = tree.error("", "the suite has no case");
        return Err(error.with_remedy(remedy(by_hand, !suite.generators.is_empty())));
    }
    if !suite.needs_answers() {
        return Ok(());
    }
    for case in &suite.cases {
        let Expected { stderr, exit, .. } = &case.expected;
        let parts = [
            (RecordedPart::Stdout, case.answer.is_some() || case.input.path().is_some()),
            (RecordedPart::Stderr, stderr.is_some()),
            (RecordedPart::Exit, exit.is_some()),
        ];
        let missing =
            parts.into_iter().find(|&(part, is_there)| case.recording.has(part) && !is_there);
        if let (Some((part, _)), Some(stem), Some(_)) =
            (missing, &case.recording.stem, &suite.reference)
        {
            return Err(tree
                .error(&part.path(stem), "is not recorded yet")
                .with_remedy("run `grader gen`"));
        }
    }
    let lacks_answer =
        |case: &&Case| case.answer.is_none() && case.recording.has(RecordedPart::Stdout);
    let Some(case) = suite.cases.iter().find(lacks_answer) else { return Ok(()) };
    let is_input = |path| case.input.path().is_some_and(|input| Some(input) == path);
    let input = tree.files().iter().find(|file| is_input(file.content.path()));
    let input = input.map_or(&case.name, |file| &file.name);
    let stated = case.recording.paths.as_ref().map(|[_, answer]| answer.clone());
    let by_hand = format!("add `{}`", stated.unwrap_or_else(|| answer_name(input)));
    let error = tree.error(input, "this input has no answer file");
    Err(error.with_remedy(remedy(by_hand, suite.reference.is_some())))
}

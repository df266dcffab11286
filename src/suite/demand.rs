//! How finished a suite has to be for the job at hand.

use super::layout::answer_name;
use super::tree::Tree;
use crate::model::{Result, Suite};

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
    if suite.cases.is_empty() {
        let by_hand = "add files such as 1.in and 1.ans".into();
        let error = tree.error("", "the suite has no case");
        return Err(error.with_remedy(remedy(by_hand, !suite.generators.is_empty())));
    }
    if !suite.needs_answers() {
        return Ok(());
    }
    let Some(case) = suite.cases.iter().find(|case| case.answer.is_none()) else { return Ok(()) };
    let is_input = |path| case.input.path().is_some_and(|input| Some(input) == path);
    let input = tree.files().iter().find(|file| is_input(file.content.path()));
    let input = input.map_or(&case.name, |file| &file.name);
    let by_hand = format!("add `{}`", answer_name(input));
    let error = tree.error(input, "this input has no answer file");
    Err(error.with_remedy(remedy(by_hand, suite.reference.is_some())))
}

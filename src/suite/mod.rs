//! Reads folders, zips and the embedded suites into `Suite`s.

mod catalog;
mod groups;
mod layout;
mod order;
mod package;
mod plain;
mod programs;
mod settings;
mod solutions;
mod template;
#[cfg(test)]
mod tests;
mod tools;
mod tree;

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use crate::model::{ByteSize, Group, Limits, Member, Result, Suite};
pub use catalog::{Catalog, Overrides, shown};
pub use layout::answer_name;
use programs::Programs;
use settings::Settings;
pub use template::write_template;
use tree::Tree;

const CHECKER_LIMITS: Limits = Limits {
    time: Duration::from_secs(30),
    memory: ByteSize::mib(1024),
    output: ByteSize::mib(64),
};

pub fn is_suite_folder(folder: &Path) -> bool {
    [settings::FILE_NAME, package::FILE_NAME].iter().any(|name| folder.join(name).is_file())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Demand {
    /// Fit to grade on: it has cases, and each has its answer.
    Complete,
    /// As a setter has it before `grader gen`.
    Draft,
}

fn read(
    mut suite: Suite,
    programs: Programs,
    settings: &Settings,
    demand: Demand,
) -> Result<Suite> {
    let keys = &settings.keys;
    if !package::read(&mut suite, programs)? {
        plain::read_cases(&mut suite, programs.tree)?;
        suite.scoring = groups::arrange(&mut suite.cases, settings, demand)?;
        solutions::read(&mut suite, programs);
    } else if let Some(table) = keys.group.first() {
        return Err(settings.error(&table.name, "an ICPC package sets its groups in data/"));
    }
    inherit_requirements(&mut suite.scoring);
    tools::apply(&mut suite, settings, programs)?;
    suite.title = keys.title.clone().or(suite.title);
    suite.aliases = keys.aliases.clone();
    suite.normalize = keys.normalize.unwrap_or(true);
    suite.allowances = settings.allowances.clone();
    let time = keys.time_limit.as_ref().map(|time| time.get_ref().0);
    let memory = keys.memory_limit.as_ref().map(|memory| *memory.get_ref());
    Overrides { time, memory }.apply(&mut suite);
    suite.limits.output = keys.output_limit.as_ref().map_or(suite.limits.output, |o| *o.get_ref());
    if demand == Demand::Complete {
        check_complete(&suite, programs.tree)?;
    }
    Ok(suite)
}

/// A group that was skipped has no failed case of its own, so whatever requires it must also
/// require what it did.
fn inherit_requirements(parent: &mut Group) {
    let mut known: HashMap<Range<usize>, Vec<Range<usize>>> = HashMap::new();
    for member in &mut parent.members {
        let Member::Group(group) = member else { continue };
        let inherited = group.requires.iter().filter_map(|cases| known.get(cases)).flatten();
        let all: HashSet<_> = inherited.chain(&group.requires).cloned().collect();
        group.requires = all.into_iter().collect();
        group.requires.sort_by_key(|cases| cases.start);
        known.insert(group.cases.clone(), group.requires.clone());
        inherit_requirements(group);
    }
}

fn check_complete(suite: &Suite, tree: &Tree) -> Result<()> {
    let remedy = |by_hand: String, can_generate: bool| match can_generate {
        true => "run `grader gen`".into(),
        false => by_hand,
    };
    if suite.cases.is_empty() {
        let by_hand = "add files such as 1.in and 1.ans".into();
        let error = tree.error("", "the suite has no case");
        return Err(error.with_remedy(remedy(by_hand, !suite.generators.is_empty())));
    }
    let unanswered = suite.cases.iter().find(|case| case.answer.is_none());
    let Some(case) = unanswered.filter(|_| suite.needs_answers()) else { return Ok(()) };
    let is_input = |path| case.input.path().is_some_and(|input| Some(input) == path);
    let input = tree.files().iter().find(|file| is_input(file.content.path()));
    let input = input.map_or(&case.name, |file| &file.name);
    let by_hand = format!("add `{}`", answer_name(input));
    let error = tree.error(input, "this input has no answer file");
    Err(error.with_remedy(remedy(by_hand, suite.reference.is_some())))
}

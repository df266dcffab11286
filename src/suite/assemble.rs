//! Makes a `Suite` of what its format holds and what its `suite.toml` adds.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::demand::{Demand, check_complete};
use super::overrides::Overrides;
use super::programs::Programs;
use super::settings::Settings;
use super::{coursework, described, formats, tools, unused, visibility};
use crate::model::{Checker, Group, GroupMember, Result, Suite};

pub fn read(
    mut suite: Suite,
    programs: Programs,
    settings: &Settings,
    demand: Demand,
) -> Result<Suite> {
    let keys = &settings.keys;
    unused::check_unreadable(&mut suite, programs.tree)?;
    coursework::read_rules(&mut suite, programs, settings)?;
    formats::read(&mut suite, programs, settings, demand)?;
    inherit_requirements(&mut suite.scoring);
    visibility::apply(&mut suite, settings, demand)?;
    tools::apply(&mut suite, settings, programs)?;
    note_sought_messages(&mut suite);
    described::apply(&mut suite, settings)?;
    coursework::complete(&mut suite, settings, demand)?;
    let tree = &coursework::without_named_files(programs.tree, settings);
    unused::warn_of_tools(&mut suite, Programs { tree, ..programs }, settings);
    if suite.samples_only {
        // The setter saw them at the export, and a student can do nothing about them.
        suite.warnings.clear();
        suite.doubts.clear();
    }
    suite.title = keys.title.clone().or(suite.title);
    suite.aliases = keys.aliases.clone();
    suite.normalize = keys.normalize.unwrap_or(true);
    suite.allowances = settings.allowances.clone();
    let time = keys.time_limit.as_ref().map(|time| time.get_ref().0);
    let memory = keys.memory_limit.as_ref().map(|memory| *memory.get_ref());
    // A case's own limit in suite.toml wins over the suite's there, and another tool's does not.
    let own_limits: Vec<_> = suite.cases.iter().map(|case| case.time_limit).collect();
    Overrides { time, memory }.apply(&mut suite);
    if !keys.case.is_empty() {
        for (case, limit) in suite.cases.iter_mut().zip(own_limits) {
            case.time_limit = limit;
        }
    }
    suite.limits.output = keys.output_limit.as_ref().map_or(suite.limits.output, |o| *o.get_ref());
    if demand == Demand::Complete {
        check_complete(&suite, programs.tree)?;
    }
    Ok(suite)
}

fn note_sought_messages(suite: &mut Suite) {
    if let Checker::Program(checker) = &mut suite.checker {
        let expectations = suite.solutions.iter().flat_map(|solution| &solution.expectations);
        checker.sought_messages = expectations.filter_map(|one| one.message.clone()).collect();
    }
}

/// A group that was skipped has no failed case of its own, so whatever requires it must also
/// require what it did, and the cases that it shares.
fn inherit_requirements(parent: &mut Group) {
    let mut known: HashMap<Range<usize>, Vec<Range<usize>>> = HashMap::new();
    for member in &mut parent.members {
        let GroupMember::Group(group) = member else { continue };
        let inherited = group.requires.iter().filter_map(|cases| known.get(cases)).flatten();
        let all: HashSet<_> = inherited.chain(&group.requires).cloned().collect();
        group.requires = all.into_iter().collect();
        group.requires.sort_by_key(|cases| cases.start);
        let shared = group.shared.iter().map(|&case| case..case + 1);
        known.insert(group.cases.clone(), group.requires.iter().cloned().chain(shared).collect());
        inherit_requirements(group);
    }
}

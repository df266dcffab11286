//! Gives each case the `visibility` of its `[[group]]`.

use std::ops::Range;

use super::demand::Demand;
use super::groups::holds;
use super::settings::{Settings, bare_name};
use crate::model::{Case, Error, Group, GroupMember, Result, Suite, Visibility};
use crate::text::{self, path};

/// Also stands for every case that is no sample, since not every format has such a folder.
const SECRET: &str = "secret";

pub fn apply(suite: &mut Suite, settings: &Settings, demand: Demand) -> Result<()> {
    let mut stated: Vec<_> = settings.visibilities.iter().collect();
    // The closest table comes last, and wins.
    stated.sort_by_key(|(name, _)| (bare_name(name) != SECRET, bare_name(name).len()));
    for (name, visibility) in stated {
        let group = bare_name(name);
        let is_member = |case: &Case| holds(group, &case.name) || (group == SECRET && !case.sample);
        if demand == Demand::Complete
            && !suite.cases.is_empty()
            && !suite.cases.iter().any(is_member)
        {
            let folders = suite.cases.iter().map(|case| path::folder_of(&case.name));
            let error = settings.error(name, format!("the group `{name}` has no case"));
            return Err(Error { remedy: text::did_you_mean(group, folders), ..error });
        }
        for case in suite.cases.iter_mut().filter(|case| is_member(case)) {
            case.visibility = *visibility;
        }
    }
    if !settings.visibilities.is_empty() {
        withhold_dependents(&suite.scoring, Visibility::Visible, &mut suite.cases);
    }
    Ok(())
}

/// A case that is skipped when another fails tells how that one went, so it is shown no sooner.
fn withhold_dependents(group: &Group, outer: Visibility, cases: &mut [Case]) {
    let latest = |range: &Range<usize>, cases: &[Case]| {
        cases[range.clone()].iter().map(|case| case.visibility).max().unwrap_or_default()
    };
    let required = group.requires.iter().map(|range| latest(range, cases));
    let shared = group.shared.iter().map(|&case| cases[case].visibility);
    let mut soonest = required.chain(shared).fold(outer, Ord::max);
    for member in &group.members {
        let range = match member {
            GroupMember::Case(index) => {
                cases[*index].visibility = cases[*index].visibility.max(soonest);
                *index..index + 1
            }
            GroupMember::Group(inner) => {
                withhold_dependents(inner, soonest, cases);
                inner.cases.clone()
            }
        };
        if group.stops {
            soonest = soonest.max(latest(&range, cases));
        }
    }
}

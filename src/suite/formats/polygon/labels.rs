//! A package's solutions, and what their tags say that they should get.

use std::collections::HashMap;

use super::assets::Assets;
use super::test_files::MAIN_TESTSET;
use super::xml::Element;
use crate::model::Verdict::{Accepted, MemoryLimit, TimeLimit};
use crate::model::{Expectation, Scope, Suite};
use crate::suite::formats::package;
use crate::suite::solutions::{by_first_failure, note_unrun};

/// `groups` has the group of each case, by its name.
pub fn read_solutions(
    problem: Element,
    assets: &Assets,
    groups: &HashMap<String, &str>,
    suite: &mut Suite,
) {
    for solution in problem.all("assets/solutions/solution") {
        let tag = solution.attribute("tag").unwrap_or_default();
        let path = solution.find("source").and_then(|source| source.attribute("path"));
        let Some(path) = path.filter(|_| tag != "do-not-run") else { continue };
        let Some(overall) = by_tag(tag, suite) else {
            note_unrun(suite, path, &format!("its tag `{tag}` is not known"));
            continue;
        };
        let of_group = |extra: Element| {
            let group = extra.attribute("group")?;
            extra.attribute("testset").is_none_or(|name| name == MAIN_TESTSET).then_some(())?;
            let is_in = |&case: &usize| groups.get(&suite.cases[case].name) == Some(&group);
            let cases = (0..suite.cases.len()).filter(is_in).collect();
            let scope = Some(Scope { name: format!("group {group}"), cases });
            Some(Expectation { scope, ..by_tag(extra.attribute("tag")?, suite)? })
        };
        let extras = solution.all("extra-tags/extra-tag").into_iter().filter_map(of_group);
        let expectations = [overall].into_iter().chain(extras).collect();
        package::add_solution(suite, path, assets.program(solution), expectations, tag == "main");
    }
}

fn by_tag(tag: &str, suite: &Suite) -> Option<Expectation> {
    let as_folder = |label| by_first_failure(label, suite);
    match tag {
        "main" | "accepted" => as_folder("accepted"),
        "wrong-answer" | "presentation-error" => {
            Some(Expectation { takes_points: true, ..as_folder("wrong_answer")? })
        }
        "time-limit-exceeded" => as_folder("time_limit_exceeded"),
        "memory-limit-exceeded" => as_folder("memory_limit_exceeded"),
        "rejected" | "failed" => Some(Expectation { takes_points: true, ..as_folder("rejected")? }),
        "time-limit-exceeded-or-accepted" => {
            Some(Expectation { permitted: vec![Accepted, TimeLimit], ..Expectation::default() })
        }
        "time-limit-exceeded-or-memory-limit-exceeded" => Some(Expectation {
            permitted: vec![Accepted, TimeLimit, MemoryLimit],
            required: vec![TimeLimit, MemoryLimit],
            ..as_folder("time_limit_exceeded")?
        }),
        _ => None,
    }
}

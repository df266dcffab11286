//! Plain suites: inputs and answers that are paired by their names.

use crate::model::{NamedFile, Result, Suite};
use crate::suite::demand::Demand;
use crate::suite::layout::{self, Pair};
use crate::suite::probes::{self, PROBE_FOLDERS};
use crate::suite::programs::Programs;
use crate::suite::settings::Settings;
use crate::suite::tree::{Tree, is_within};
use crate::suite::{groups, solutions};

/// Top folders that hold programs and documents, so an `.in` file there is no case.
const NOT_CASES: [&str; 9] = [
    "submissions",
    "attachments",
    "generators",
    "include",
    "input_validators",
    "output_validator",
    "output_validators",
    "problem_statement",
    "statement",
];

/// Any folder may hold pairs, so this format is tried last.
pub fn detect(_: &Tree) -> bool {
    true
}

pub fn read(
    suite: &mut Suite,
    programs: Programs,
    settings: &Settings,
    demand: Demand,
) -> Result<()> {
    read_cases(suite, programs.tree)?;
    suite.scoring = groups::arrange(&mut suite.cases, settings, demand)?;
    solutions::read(suite, programs);
    Ok(())
}

fn read_cases(suite: &mut Suite, tree: &Tree) -> Result<()> {
    let is_data = |file: &&NamedFile| {
        let probes = PROBE_FOLDERS.iter().filter(|folder| folder.contains("valid"));
        !NOT_CASES.iter().chain(probes).any(|folder| is_within(&file.name, folder))
    };
    let mut pairing = layout::pair(tree, tree.files().iter().filter(is_data))?;
    for pair in &mut pairing.pairs {
        if pair.name.starts_with("data/") {
            pair.name.drain(.."data/".len());
        }
    }
    pairing.pairs.sort_by(|a, b| a.name.cmp(&b.name));
    if let Some([a, b]) = pairing.pairs.windows(2).find(|pairs| pairs[0].name == pairs[1].name) {
        let cause = format!("this and `{}` are both the case `{}`", b.input.name, a.name);
        return Err(tree.error(&a.input.name, cause).with_remedy("rename or remove one"));
    }
    if let Some(first) = pairing.stray_answers.first() {
        let more = match pairing.stray_answers.len() - 1 {
            0 => String::new(),
            more => format!(" (and {more} more)"),
        };
        let cause = format!("an answer without an input is not used{more}");
        suite.warnings.push(tree.error(&first.name, cause).to_string());
    }
    suite.cases = pairing.pairs.into_iter().map(Pair::into_case).collect();
    for folder in PROBE_FOLDERS.iter().filter(|folder| folder.contains("valid")) {
        suite.probes.extend(probes::read(tree, folder)?);
    }
    Ok(())
}

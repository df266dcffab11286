//! Reads a folder of cases that is no ICPC package.

use super::layout::{self, Pair};
use super::tree::{Tree, is_within};
use crate::model::{Case, NamedFile, Probe, ProbeKind, Result, Suite};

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

/// Folders under `data/` that test the validators and the checker. Some names are older spellings.
pub const PROBE_FOLDERS: [&str; 7] = [
    "data/invalid_input",
    "data/invalid_inputs",
    "data/bad",
    "data/invalid_output",
    "data/invalid_outputs",
    "data/valid_output",
    "data/valid_outputs",
];

pub fn read_cases(suite: &mut Suite, tree: &Tree) -> Result<()> {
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
    suite.cases = pairing.pairs.into_iter().map(case_of).collect();
    for folder in PROBE_FOLDERS.iter().filter(|folder| folder.contains("valid")) {
        suite.probes.extend(probes(tree, folder)?);
    }
    Ok(())
}

pub fn case_of(pair: Pair) -> Case {
    let answer = pair.answer.map(|file| file.content.clone());
    let sample = layout::is_sample(&pair.name);
    Case { sample, ..Case::new(pair.name, pair.input.content.clone(), answer) }
}

/// The probes in one of `PROBE_FOLDERS`.
pub fn probes(tree: &Tree, folder: &str) -> Result<Vec<Probe>> {
    let mut probes = Vec::new();
    for input in tree.under(folder) {
        let Some(stem) = input.name.strip_suffix(".in") else { continue };
        let beside =
            |extension| tree.get(&format!("{stem}.{extension}")).map(|f| f.content.clone());
        let kind = match (beside("ans").and(beside("out")), folder.contains("output")) {
            (Some(output), true) if folder.contains("invalid") => ProbeKind::InvalidOutput(output),
            (Some(output), true) => ProbeKind::ValidOutput(output),
            (None, true) => return Err(tree.error(&input.name, "needs an .ans and an .out file")),
            (Some(output), false) => ProbeKind::InvalidOutput(output),
            (None, false) => ProbeKind::InvalidInput,
        };
        let case = Case::new(&stem["data/".len()..], input.content.clone(), beside("ans"));
        probes.push(Probe { case, kind });
    }
    Ok(probes)
}

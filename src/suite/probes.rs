//! The cases under `data/` that test a suite's validators and checker.

use super::tree::Tree;
use crate::model::{Case, Probe, ProbeKind, Result};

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

/// The probes in one of `PROBE_FOLDERS`.
pub fn read(tree: &Tree, folder: &str) -> Result<Vec<Probe>> {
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

//! Which suites `gen` and `verify` act on.

use std::path::Path;

use crate::model::Origin;
use crate::report;
use crate::suite::{Catalog, is_problem_folder};

/// The named suites; or else the current folder, the configured suites, or the built-in ones.
/// A folder of suites stands for each of them.
pub fn chosen_suites(named: &[String], catalog: &Catalog) -> Vec<String> {
    if !named.is_empty() {
        return catalog.expand(named);
    }
    if is_problem_folder(Path::new(".")) {
        return vec![".".into()];
    }
    let has_own = catalog.outer_entries().any(|entry| entry.origin != Origin::Embedded);
    if !has_own {
        report::warn(
            "found no suite here or in the configured folders, so taking the built-in ones",
        );
    }
    let chosen =
        catalog.outer_entries().filter(|entry| !has_own || entry.origin != Origin::Embedded);
    let names = catalog.expand(&chosen.map(|entry| entry.id.clone()).collect::<Vec<_>>());
    without_refused(names, catalog)
}

/// Passes over other tools' formats with a warning, so that they do not stop the rest. With no
/// rest they stay and fail, since a success would claim that something was done.
fn without_refused(names: Vec<String>, catalog: &Catalog) -> Vec<String> {
    let (mut kept, mut refusals) = (Vec::new(), Vec::new());
    for name in &names {
        match catalog.refusal(name) {
            Some(refusal) => refusals.push(refusal),
            None => kept.push(name.clone()),
        }
    }
    if kept.is_empty() {
        return names;
    }
    for refusal in refusals {
        report::warn(&format!("skipped {refusal}"));
    }
    kept
}

//! Which suites `gen` and `verify` act on.

use std::path::Path;

use crate::model::Origin;
use crate::report;
use crate::suite::{Catalog, is_suite_folder};

/// The named suites; or else the current folder, the configured suites, or the built-in ones.
pub fn chosen_suites(named: &[String], catalog: &Catalog) -> Vec<String> {
    if !named.is_empty() {
        return named.to_vec();
    }
    if is_suite_folder(Path::new(".")) {
        return vec![".".into()];
    }
    let has_own = catalog.entries().iter().any(|entry| entry.origin != Origin::Embedded);
    if !has_own {
        report::warn(
            "found no suite here or in the configured folders, so taking the built-in ones",
        );
    }
    let chosen =
        catalog.entries().iter().filter(|entry| !has_own || entry.origin != Origin::Embedded);
    chosen.map(|entry| entry.id.clone()).collect()
}

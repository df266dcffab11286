//! The formats that a suite may have, one module for each.

mod icpc;
mod plain;
mod yaml;

use std::path::Path;

use super::demand::Demand;
use super::programs::Programs;
use super::settings::{self, Settings};
use super::tree::Tree;
use crate::model::{Result, Suite};

struct SuiteFormat {
    detect: fn(&Tree) -> bool,
    read: fn(&mut Suite, Programs, &Settings, Demand) -> Result<()>,
}

/// The first that detects a suite reads it.
const FORMATS: [SuiteFormat; 2] = [
    SuiteFormat { detect: icpc::detect, read: icpc::read },
    SuiteFormat { detect: plain::detect, read: plain::read },
];

/// Fills in the suite's cases, its scoring and whatever else its format states.
pub fn read(
    suite: &mut Suite,
    programs: Programs,
    settings: &Settings,
    demand: Demand,
) -> Result<()> {
    match FORMATS.iter().find(|format| (format.detect)(programs.tree)) {
        Some(format) => (format.read)(suite, programs, settings, demand),
        None => Err(programs.tree.error("", "this is in no known format")),
    }
}

pub fn is_suite_folder(folder: &Path) -> bool {
    [settings::FILE_NAME, icpc::FILE_NAME].iter().any(|name| folder.join(name).is_file())
}

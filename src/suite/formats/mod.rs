//! The formats that a suite may have: one module for each that is read, and a refusal of the rest.

mod case_extras;
mod icpc;
mod manifest;
mod plain;
mod table;
mod yaml;

use std::path::Path;

use super::demand::Demand;
use super::layout;
use super::programs::Programs;
use super::settings::{self, Settings};
use super::tree::Tree;
use crate::model::{Error, Result, Suite};
use crate::text::path::join;
use table::{Detector, FORMATS, SuiteFormat};

/// Fills in the suite's cases, its scoring and whatever else its format states.
pub fn read(
    suite: &mut Suite,
    programs: Programs,
    settings: &Settings,
    demand: Demand,
) -> Result<()> {
    let tree = programs.tree;
    if let Some(refusal) = refusal(tree) {
        return Err(refusal);
    }
    if let Some(read) = detected(tree).next().and_then(|(format, _)| format.read) {
        return read(suite, programs, settings, demand);
    }
    let folders = layout::data_folders(tree);
    let nested = folders.iter().find_map(|folder| manifests(tree, folder).next());
    let mut unused: Vec<_> = detected(tree).chain(nested).collect();
    unused.dedup_by(|a, b| a.1 == b.1);
    for (format, file) in unused {
        let cause = format!("not used: it belongs to {}, and only suite.toml counts", format.name);
        suite.warnings.push(tree.error(&file, cause).to_string());
    }
    plain::read(suite, programs, settings, demand)
}

/// Why the tree is not read, if it has a format without a reader and no `suite.toml` to stand in.
pub fn refusal(tree: &Tree) -> Option<Error> {
    if tree.get(settings::FILE_NAME).is_some() {
        return None;
    }
    let (format, file) = detected(tree).next().filter(|(format, _)| format.read.is_none())?;
    let cause = format!("this belongs to {}, a format that the grader does not read", format.name);
    let remedy = format!(
        "to judge standard input and output alone, write {} with the limits, checker and groups \
         (`cases` there says where the cases are)",
        tree.shown.join(settings::FILE_NAME).display()
    );
    Some(tree.error(&file, cause).with_remedy(remedy))
}

/// Whether a file in `folder` says that it is the top of a suite, in any format.
pub fn has_manifest(tree: &Tree, folder: &str) -> bool {
    tree.get(&join(folder, settings::FILE_NAME)).is_some()
        || manifests(tree, folder).next().is_some()
}

pub fn is_suite_folder(folder: &Path) -> bool {
    [settings::FILE_NAME, icpc::FILE_NAME].iter().any(|name| folder.join(name).is_file())
}

/// The formats that the whole tree has, each with the file that shows it.
fn detected(tree: &Tree) -> impl Iterator<Item = (&'static SuiteFormat, String)> {
    FORMATS.iter().filter_map(|format| match format.detect {
        Detector::Manifest(detect) => Some((format, detect(tree, "")?)),
        Detector::CaseFile(detect) => Some((format, detect(tree)?)),
    })
}

fn manifests(tree: &Tree, folder: &str) -> impl Iterator<Item = (&'static SuiteFormat, String)> {
    FORMATS.iter().filter_map(move |format| match format.detect {
        Detector::Manifest(detect) => Some((format, detect(tree, folder)?)),
        Detector::CaseFile(_) => None,
    })
}

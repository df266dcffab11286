//! The formats that a suite may have: one module for each that is read, and a refusal of the rest.

pub mod cargo_compete;
mod case_extras;
mod classroom;
mod cms;
mod coci;
pub mod cph;
pub mod export_manifest;
mod exported;
mod icpc;
mod manifest;
mod ostep;
mod package;
mod plain;
mod polygon;
mod sinol;
mod subtasks;
mod table;
pub mod yaml;

use std::path::Path;

use super::demand::Demand;
use super::programs::Programs;
use super::settings::{self, Settings};
use super::tree::Tree;
use super::{layout, unused};
use crate::language::is_among;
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
    let has_settings = tree.get(settings::FILE_NAME).is_some();
    // Beside the tests of another tool, a suite.toml either adds to them or has cases of its own.
    let has_own_cases = settings.keys.cases.is_some()
        || settings.first_case_key().is_some()
        || (has_settings && !tree.under("data/secret").is_empty());
    let counts = |(format, file): &(&SuiteFormat, String)| {
        file == icpc::FILE_NAME
            || !(has_own_cases
                || (format.data_folder.is_some() && !settings.keys.generate.is_empty()))
    };
    if let Some((format, _)) = detected(tree).next().filter(counts)
        && let Some(read) = format.read
    {
        // A suite.toml that only adds a name must not turn a broken package into a smaller suite.
        let stands_in = |folder| {
            has_settings && (settings.says_how_to_judge() || tree.under(folder).is_empty())
        };
        let unread = suite.clone();
        match read(suite, programs, settings, demand) {
            Err(error) if format.data_folder.is_some_and(stands_in) => {
                *suite = unread;
                suite.doubt(Error { remedy: None, ..error });
            }
            outcome => return outcome,
        }
    }
    let folders = layout::data_folders(tree);
    let nested = folders.iter().find_map(|folder| manifests(tree, folder).next());
    let mut overridden: Vec<_> = detected(tree).chain(nested).collect();
    overridden.dedup_by(|a, b| a.1 == b.1);
    for (format, file) in overridden {
        let cause = format!("not used: it belongs to {}, and only suite.toml counts", format.name);
        suite.warnings.push(tree.error(&file, cause).to_string());
    }
    if !has_settings && let Some((format, file)) = enclosing(tree) {
        let cause = format!(
            "these cases lie inside {}, whose `{file}` is not used; name its top folder instead",
            format.name
        );
        unused::warn(suite, tree, [""], &cause);
    }
    // What a failed download leaves of a package shows no sign of its format.
    let is_empty = |name: &&str| tree.peek(name).is_some_and(|text| text.trim().is_empty());
    let emptied = ["problem.xml", "task.yaml"].into_iter().filter(is_empty);
    unused::warn(
        suite,
        tree,
        emptied,
        "it is empty, so the package's limits and points are unknown",
    );
    plain::read(suite, programs, settings, demand)
}

/// The format of a problem that has the tree as its `tests` or its `data/secret`.
fn enclosing(tree: &Tree) -> Option<(&'static SuiteFormat, String)> {
    const PARTS: &str = "tests test testcases testdata data secret sample";
    let is_part = |folder: &&Path| {
        folder.file_name().is_some_and(|name| is_among(&name.to_string_lossy(), PARTS))
    };
    let mut tops = tree.folder()?.ancestors().take_while(is_part).filter_map(Path::parent);
    tops.find_map(|top| manifests(&Tree::shallow(top), "").next())
}

/// Why the tree is not read, if it has a format without a reader and no `suite.toml` to stand in.
pub fn refusal(tree: &Tree) -> Option<Error> {
    if tree.get(settings::FILE_NAME).is_some() {
        return None;
    }
    let (format, file) = detected(tree).next().filter(|(format, _)| format.read.is_none())?;
    let cause = format!("this belongs to {}, a format that the grader does not read", format.name);
    let remedy = format!(
        "restate it in {}: `cases` there says where the inputs and answers are, and [[case]] \
         tables state arguments and statuses",
        tree.shown.join(settings::FILE_NAME).display()
    );
    Some(tree.error(&file, cause).with_remedy(remedy))
}

/// Whether a file in `folder` says that it is the top of a suite, in any format.
pub fn has_manifest(tree: &Tree, folder: &str) -> bool {
    tree.get(&join(folder, settings::FILE_NAME)).is_some()
        || manifests(tree, folder).next().is_some()
}

/// The files whose names alone make their folder a suite's.
pub const SUITE_FILES: [&str; 2] = [settings::FILE_NAME, icpc::FILE_NAME];

/// The files that every export has.
pub const EXPORT_FILES: [&str; 2] = [settings::FILE_NAME, export_manifest::FILE_NAME];

/// Whether `grader export` wrote the folder.
pub fn is_export(folder: &Path) -> bool {
    let manifest = || std::fs::read(folder.join(export_manifest::FILE_NAME)).unwrap_or_default();
    EXPORT_FILES.iter().all(|name| folder.join(name).is_file())
        && memchr::memmem::find(&manifest(), b"\"samples_of\"").is_some()
}

pub fn is_suite_folder(folder: &Path) -> bool {
    SUITE_FILES.iter().any(|name| folder.join(name).is_file())
}

/// Whether the folder is the top of a suite or of a contest system's package.
pub fn is_problem_folder(folder: &Path) -> bool {
    let has = |name: &&str| folder.join(name).is_file();
    // These names have other uses, so the file has to be looked into.
    let mut others = [polygon::FILE_NAME, sinol::FILE_NAME].iter().chain(&cms::FILE_NAMES);
    is_suite_folder(folder) || (others.any(has) && has_manifest(&Tree::shallow(folder), ""))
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

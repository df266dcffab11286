//! Tells a folder of suites, such as a contest, from one suite whose cases lie in subfolders.

use std::collections::{BTreeSet, HashMap};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::formats;
use super::layout;
use super::order::natural_order;
use super::tree::{Tree, is_clutter, zip_stem};
use crate::model::{NamedFile, Result};
use crate::text::path::{is_within, join, split};

/// The folders and zips in `tree` that are suites of their own; none when it is one suite.
///
/// `is_configured` when the settings name the tree as a place where suites are kept.
pub fn members(tree: &Tree, is_configured: bool) -> Result<Vec<&str>> {
    if formats::has_manifest(tree, "") {
        return Ok(Vec::new());
    }
    let folders = layout::data_folders(tree);
    let is_kept_here = |folder: &str| {
        let is_part = folder.contains('/') || folder == "secret" || layout::is_sample(folder);
        is_configured && !is_part && holds_cases(tree, tree.under(folder).iter())
    };
    let is_likely = |folder: &&str| has_whole_layout(tree, folder) || is_kept_here(folder);
    let mut tops: BTreeSet<&str> = folders.iter().copied().filter(is_likely).collect();
    // One such folder alone is just where a suite keeps its cases.
    if tops.len() < 2 {
        tops.clear();
    }
    tops.extend(folders.iter().filter(|folder| formats::has_manifest(tree, folder)));
    if tops.is_empty() && holds_cases(tree, tree.files().iter()) {
        return Ok(Vec::new());
    }
    let mut members = Vec::new();
    gather(tree, "", &tops, &mut members)?;
    members.sort_by(|a, b| natural_order(a, b));
    Ok(members)
}

/// The packages in a contest's folder, or in its days'. It reads no more than it must, since every
/// command asks this of every configured suite.
pub fn problem_folders(contest: &Path) -> Vec<PathBuf> {
    let mut walk = WalkDir::new(contest).max_depth(2).sort_by_file_name().into_iter();
    let mut found = Vec::new();
    while let Some(entry) = walk.next() {
        let Some(entry) = entry.ok().filter(|entry| entry.file_type().is_dir()) else { continue };
        if formats::is_export(entry.path()) || is_clutter(entry.file_name().as_bytes()) {
            walk.skip_current_dir();
        } else if formats::is_problem_folder(entry.path()) {
            found.extend((entry.depth() > 0).then(|| entry.into_path()));
            walk.skip_current_dir();
        }
    }
    found
}

/// An id for each member: its own name, or its whole path where two have the same name.
pub fn ids(members: &[&str]) -> Vec<String> {
    let paths = members.iter().map(|name| zip_stem(name).unwrap_or(name));
    let mut counts = HashMap::<&str, usize>::new();
    for path in paths.clone() {
        *counts.entry(split(path).1).or_default() += 1;
    }
    let id = |path: &str| {
        let own = split(path).1;
        if counts[own] > 1 { path.replace('/', "-") } else { own.into() }
    };
    paths.map(id).collect()
}

/// Whether the tree is a suite or holds some, unlike a zip of statements.
pub fn holds_a_suite(tree: &Tree) -> bool {
    formats::has_manifest(tree, "") || holds_cases(tree, tree.files().iter())
}

fn gather<'a>(
    tree: &'a Tree,
    folder: &str,
    tops: &BTreeSet<&str>,
    members: &mut Vec<&'a str>,
) -> Result<()> {
    let children = tree.children(folder);
    let loose = children.iter().filter_map(|name| tree.get(name));
    if let Some(top) = tops.iter().find(|top| folder.is_empty() || is_within(top, folder))
        && (has_whole_layout(tree, folder) || holds_cases(tree, loose))
    {
        let cause = format!("this holds cases of its own and also the suite `{top}`");
        let remedy = "move one of them, or add a suite.toml whose `cases` says which cases count";
        return Err(tree.error(folder, cause).with_remedy(remedy));
    }
    for child in children {
        if tree.get(child).is_some() {
            // A zip beside the folder that it was unpacked to is the same suite.
            if zip_stem(child).is_some_and(|stem| tree.under(stem).is_empty()) {
                members.push(child);
            }
        } else if tops.contains(child) {
            members.push(child);
        } else if has_top_below(tops, child) {
            gather(tree, child, tops, members)?;
        } else if holds_cases(tree, tree.under(child).iter()) {
            members.push(child);
        }
    }
    Ok(())
}

fn has_top_below(tops: &BTreeSet<&str>, folder: &str) -> bool {
    let start = format!("{folder}/");
    tops.range(start.as_str()..).next().is_some_and(|top| top.starts_with(&start))
}

/// Whether `folder` is laid out as only a whole problem is, in our way or in COCI's.
fn has_whole_layout(tree: &Tree, folder: &str) -> bool {
    let is_coci_sample = |name: &&str| split(name).1.contains(".dummy.in.");
    let parts = ["data/sample", "data/secret", "submissions/accepted"];
    parts.iter().any(|part| !tree.under(&join(folder, part)).is_empty())
        || tree.children(folder).iter().any(is_coci_sample)
}

fn holds_cases<'a>(tree: &Tree, files: impl Iterator<Item = &'a NamedFile>) -> bool {
    match layout::pair(tree, files) {
        Ok(pairing) => pairing.pairs.iter().any(|pair| pair.answer.is_some()),
        // Files that clash over a case are cases, and reading the suite will say so.
        Err(_) => true,
    }
}

//! Picks the submissions that a change in git affects.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::inventory::work_tree;
use crate::config::Config;
use crate::model::{Error, Origin, Result, Submission};
use crate::text;

/// Keeps what differs from the point where `revision` and HEAD parted, uncommitted work included.
pub fn changed_since(
    revision: &str,
    mut submissions: Vec<Submission>,
    config: &Config,
) -> Result<Vec<Submission>> {
    let mut histories = Histories { revision, by_tree: HashMap::new(), trees: HashMap::new() };
    let mut affected = Vec::new();
    let mut suites: HashMap<String, bool> = HashMap::new();
    let settings_changed = config.file.path().is_some_and(|file| {
        file.canonicalize().is_ok_and(|file| histories.touches_if_known(&file))
    }) || histories.touches_if_known(&config.root.join("grader.toml"));
    for submission in &submissions {
        let suite_changed = *suites.entry(submission.suite.id.clone()).or_insert_with(|| {
            match &submission.suite.origin {
                Origin::Folder(path) | Origin::Archive(path) => {
                    path.canonicalize().is_ok_and(|real| histories.touches_if_known(&real))
                }
                // The folder that replaced a built-in suite may have been deleted.
                Origin::Embedded => config
                    .suite_folders
                    .iter()
                    .any(|folder| histories.touches_if_known(&folder.join(&submission.suite.id))),
                Origin::Samples => false,
            }
        });
        affected.push(histories.affects(submission)? || suite_changed || settings_changed);
    }
    let mut affected = affected.into_iter();
    submissions.retain(|_| affected.next() == Some(true));
    Ok(submissions)
}

/// The changes in each work tree, since a class has one for each student.
struct Histories<'a> {
    revision: &'a str,
    by_tree: HashMap<PathBuf, Result<Changes>>,
    /// The work tree of each folder.
    trees: HashMap<PathBuf, Option<PathBuf>>,
}

#[derive(Default)]
struct Changes {
    files: BTreeSet<PathBuf>,
    deleted: HashSet<PathBuf>,
}

impl Histories<'_> {
    fn of(&mut self, path: &Path) -> Result<&Changes> {
        let folder = path.parent().unwrap_or(path);
        let tree =
            self.trees.entry(folder.into()).or_insert_with(|| work_tree(folder).map(PathBuf::from));
        let outside =
            || Error::input("--changed-since needs it to be in a git work tree").in_file(path);
        let tree = tree.clone().ok_or_else(outside)?;
        let changes =
            self.by_tree.entry(tree).or_insert_with_key(|tree| changes_in(tree, self.revision));
        changes.as_ref().map_err(Error::clone)
    }

    /// Whether this file, or any in this folder, changed.
    fn touches(&mut self, path: &Path) -> Result<bool> {
        let mut from_there = self.of(path)?.files.range(path.to_owned()..);
        Ok(from_there.next().is_some_and(|changed| changed.starts_with(path)))
    }

    /// Suites and settings may live outside the repository, where the revision means nothing.
    fn touches_if_known(&mut self, path: &Path) -> bool {
        self.touches(path).unwrap_or(false)
    }

    fn affects(&mut self, submission: &Submission) -> Result<bool> {
        // What is inside an archive changes with the archive.
        let named = Path::new(&submission.path).ancestors().find(|path| path.is_file());
        let real = |path: &Path| {
            Some(Path::new(".").join(path.parent()?).canonicalize().ok()?.join(path.file_name()?))
        };
        let mut paths: Vec<PathBuf> = named.and_then(real).into_iter().collect();
        let mut contents: Vec<_> = submission.program.files().map(|file| &file.content).collect();
        if submission.suite.origin == Origin::Samples {
            contents.extend(
                submission
                    .suite
                    .cases
                    .iter()
                    .flat_map(|c| std::iter::once(&c.input).chain(&c.answer)),
            );
        }
        paths.extend(contents.iter().filter_map(|content| content.path()).map(PathBuf::from));
        for path in &paths {
            if self.touches(path)? {
                return Ok(true);
            }
        }
        match paths.first() {
            Some(entry) => Ok(mentions_any(submission, &self.of(entry)?.deleted)),
            None => Ok(true),
        }
    }
}

/// A deleted header or module is no longer among a program's files, but its name is still in them.
fn mentions_any(submission: &Submission, deleted: &HashSet<PathBuf>) -> bool {
    let is_common =
        |stem: &&OsStr| ["main", "solution"].iter().any(|name| stem.eq_ignore_ascii_case(name));
    let is_name =
        |stem: &&OsStr| !stem.as_bytes().iter().all(u8::is_ascii_digit) && !is_common(stem);
    let stems: HashSet<&[u8]> = deleted
        .iter()
        .filter_map(|path| path.file_stem())
        .filter(is_name)
        .map(OsStr::as_bytes)
        .collect();
    let is_separator =
        |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && !b"_-".contains(byte);
    let folder = submission.program.entry.content.path().and_then(Path::parent);
    let lost_a_neighbour = || {
        let is_library = |path: &&PathBuf| path.file_stem().is_some_and(|stem| is_name(&stem));
        let entry = Path::new(&submission.program.entry.name);
        deleted
            .iter()
            .filter(is_library)
            .any(|path| path.parent() == folder && path.extension() == entry.extension())
    };
    !stems.is_empty()
        && (lost_a_neighbour()
            || submission.program.files().any(|file| {
                file.content
                    .read()
                    .is_ok_and(|source| source.split(is_separator).any(|word| stems.contains(word)))
            }))
}

fn changes_in(tree: &Path, revision: &str) -> Result<Changes> {
    let base =
        git(tree, &["merge-base", "--end-of-options", revision, "HEAD"]).map_err(|error| {
            let remedy =
                "check its name, and in CI fetch the history too (fetch-depth: 0, GIT_DEPTH: 0)";
            let cause = format!(
                "cannot compare with `{}`: {}",
                text::printable_line(revision),
                error.cause
            );
            Error { cause, ..error }.with_remedy(remedy)
        })?;
    let base = String::from_utf8_lossy(&base);
    let listing = git(
        tree,
        &[
            "diff",
            "--name-status",
            "--no-renames",
            "--no-ext-diff",
            "--no-relative",
            "-z",
            base.trim(),
            "--",
        ],
    )?;
    let mut changes = Changes::default();
    let mut fields = listing.split(|&byte| byte == 0);
    while let (Some(status), Some(name)) = (fields.next(), fields.next()) {
        let path = tree.join(OsStr::from_bytes(name));
        changes.deleted.extend((status == b"D").then(|| path.clone()));
        changes.files.insert(path);
    }
    let new = git(tree, &["ls-files", "--others", "--exclude-standard", "-z"])?;
    let names = new.split(|&byte| byte == 0).filter(|name| !name.is_empty());
    changes.files.extend(names.map(|name| tree.join(OsStr::from_bytes(name))));
    Ok(changes)
}

fn git(tree: &Path, args: &[&str]) -> Result<Vec<u8>> {
    let mut command = Command::new("git");
    command.args(["--no-optional-locks", "-c", "core.fsmonitor=false", "-C"]).arg(tree).args(args);
    let output = command.stdin(Stdio::null()).output();
    let output = output.map_err(|error| Error::input(format!("cannot run git: {error}")))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = text::printable_line(output.stderr.trim_ascii());
    let said = if said.is_empty() { "it has no commit in common with HEAD".into() } else { said };
    Err(Error::input(said).in_file(tree))
}

//! Sets aside programs that are no submission: binaries built from sources here, the tools around
//! a solution, and the scripts of a generated page.

use std::collections::HashSet;

use super::candidates::{Candidate, SetAside};
use super::file_kinds::is_build_folder;
use super::unit_files::UnitFiles;
use crate::language::{ProgramForm, extension_of, stem};
use crate::model::{NameMatch, SkipKind};
use crate::text::path;

/// Takes them out of `candidates`, and returns each with its item.
pub fn remove(files: &UnitFiles, candidates: &mut Vec<Candidate>) -> Vec<(usize, SetAside)> {
    let is_suspect =
        |one: &Candidate| one.is_binary || is_tool(files, one) || may_be_page_script(one);
    if !candidates.iter().any(is_suspect) {
        return Vec::new();
    }
    let is_student = files.unit.student.is_some();
    let (mut binary_names, mut compiled_suites, mut solved) =
        (HashSet::new(), HashSet::new(), HashSet::new());
    for candidate in candidates.iter() {
        let (item, (folder, suite)) = (&files.items[candidate.item], candidate.rivals(files));
        if candidate.language.makes_binaries() {
            binary_names.extend([stem(item.name()), "a", "main"].map(|name| (item.folder(), name)));
            compiled_suites.insert(suite.clone());
        }
        let is_solution = is_student || candidate.entry_point.is_runnable();
        if suite.is_some() && is_solution && !is_suspect(candidate) {
            solved.extend([(folder.clone(), None), (folder, suite)]);
        }
    }
    let is_page = |name: &str| extension_of(name).is_some_and(|extension| extension == "html");
    let pages = files.items.iter().filter(|item| is_page(item.name()));
    let page_folders: HashSet<&str> = pages.map(|item| item.folder()).collect();

    let mut removed = Vec::new();
    candidates.retain(|candidate| {
        let (item, rivals) = (&files.items[candidate.item], candidate.rivals(files));
        let is_beside_source = binary_names.contains(&(item.folder(), stem(item.name())));
        let has_source = compiled_suites.contains(&rivals.1)
            || (rivals.1.is_none() && !compiled_suites.is_empty());
        let is_made = has_source && (is_student || item.folder().split('/').any(is_build_folder));
        let mut above = std::iter::successors(Some(item.folder()), |folder| {
            (!folder.is_empty()).then(|| path::folder_of(folder))
        });
        let reason = if candidate.is_binary && (is_beside_source || is_made) {
            "build output"
        } else if is_tool(files, candidate) && solved.contains(&rivals) {
            "named like a test or a tool, beside a solution"
        } else if is_student
            && may_be_page_script(candidate)
            && above.any(|f| page_folders.contains(f))
        {
            "a web page's script, which reads no input"
        } else {
            return true;
        };
        removed.push((candidate.item, SetAside::new(SkipKind::Ignored, reason)));
        false
    });
    removed
}

fn is_tool(files: &UnitFiles, candidate: &Candidate) -> bool {
    if files.unit.student.is_none() {
        // With `--suite`, somebody's own test.c is as much a submission as any other file.
        return candidate.has_tool_name && files.context.forced.len() != 1;
    }
    // A student's `test.py` that reads the input may well be the solution.
    candidate.has_tool_name
        && (candidate.language.form == ProgramForm::Executable || !candidate.reads_input)
}

fn may_be_page_script(candidate: &Candidate) -> bool {
    candidate.language.conventions.runs_in_pages()
        && !candidate.reads_input
        && !candidate.has_main_name
        && candidate.name_match != NameMatch::FileName
}

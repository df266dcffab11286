//! All of an author's sources that go with one entry file.

use super::sources::{Authorship, FileStore, Sources};
use crate::language::{EntryPoint, Language, Linking, is_in_test_folder, is_test_name};
use crate::text::path;

/// A folder of a collection with more sources than this is a library, not one solution.
const MOST_FILES_OF_A_SOLUTION: usize = 50;

/// The files that belong to the program in `entry`, whether or not it is seen to use them.
pub fn other_sources<S: FileStore>(
    sources: &mut Sources<S>,
    entry: usize,
    language: &Language,
) -> Vec<usize> {
    let mut files = match sources.authorship {
        Authorship::OnePiece => sources.sorted().to_vec(),
        Authorship::Collection => own_folder(sources, entry, language).unwrap_or_default(),
    };
    files.retain(|&file| file != entry && language.owns(sources.store.path(file)));
    let mut other_entries = Vec::new();
    files.retain(|&file| {
        let is_entry = is_other_entry(sources, file, language);
        if is_entry {
            other_entries.push(path::folder_of(sources.store.path(file)).to_owned());
        }
        !is_entry
    });
    other_entries.dedup();
    let entry_folder = path::folder_of(sources.store.path(entry));
    files.retain(|&file| {
        let path = sources.store.path(file);
        let folder = path::folder_of(path);
        let nearness = path::shared_folders(folder, entry_folder);
        let is_nearer = |other: &String| path::shared_folders(folder, other) > nearness;
        (folder == entry_folder || language.conventions.linking() != Linking::Folder)
            && !other_entries.iter().any(is_nearer)
            && !sources.are_for_different_problems(file, entry)
            && !is_test_name(path)
            && (!is_in_test_folder(path) || is_in_test_folder(sources.store.path(entry)))
            && !language.conventions.hides_library(path)
    });
    files
}

fn is_other_entry<S: FileStore>(
    sources: &mut Sources<S>,
    file: usize,
    language: &Language,
) -> bool {
    language.is_source(sources.store.path(file))
        && sources.outline(file, language).entry_point >= EntryPoint::Possible
}

/// The files in and below the entry file's folder, unless another solution is among them.
fn own_folder<S: FileStore>(
    sources: &mut Sources<S>,
    entry: usize,
    language: &Language,
) -> Option<Vec<usize>> {
    let prefix = path::join(path::folder_of(sources.store.path(entry)), "");
    let sorted = sources.sorted();
    let first = sorted.partition_point(|&file| sources.store.path(file) < prefix.as_str());
    let rest = &sorted[first..];
    let files =
        &rest[..rest.partition_point(|&file| sources.store.path(file).starts_with(&prefix))];
    if files.len() > MOST_FILES_OF_A_SOLUTION {
        return None;
    }
    let problem = sources.store.problem(entry);
    for &file in files.iter().filter(|&&file| file != entry) {
        let is_for_other_problem = sources.store.problem(file).is_some_and(|p| Some(p) != problem);
        let is_other_solution = language.is_source(sources.store.path(file))
            && !is_test_name(sources.store.path(file))
            && sources.outline(file, language).entry_point.is_runnable();
        if is_for_other_problem || is_other_solution {
            return None;
        }
    }
    Some(files.to_vec())
}

//! Accounts for each file of a student's that is neither graded nor part of what is.
//!
//! A file is unexplained unless there is a reason to call it harmless. The gradebook writes no
//! zero for want of a program beside an unexplained one.

use super::candidates::SetAside;
use super::file_kinds::{is_metadata, is_project_file};
use super::inventory::Item;
use super::matching::Match;
use super::tree::Content;
use super::unit_files::UnitFiles;
use crate::model::{SkipKind, Skipped};

/// The report's entry for a file. `graded` are the suites for which the unit has a program.
pub fn entry(files: &UnitFiles, at: usize, aside: SetAside, graded: &[&str]) -> Skipped {
    let (item, student) = (&files.items[at], files.unit.student.clone());
    let mut skipped = Skipped::new(&item.path, aside.kind, aside.reason, student);
    skipped.remedy = aside.remedy.map(String::from);
    if skipped.student.is_none() || aside.is_excluded {
        return skipped;
    }
    let named_suite = match files.suite_named_by(item) {
        Match::Suite { id, .. } => Some(id),
        _ => None,
    };
    match skipped.kind {
        SkipKind::Unmatched => {
            // With one suite to grade, everything is for that, whatever it is called.
            let only = files.context.default_suite().map(|suite| suite.id.clone());
            skipped.suite = only.or(named_suite);
        }
        SkipKind::Refused => {}
        SkipKind::Ignored => {
            let is_for_missing_suite = named_suite.is_some_and(|id| !graded.contains(&&*id));
            let goes_with_a_program = !graded.is_empty()
                && !is_for_missing_suite
                && (aside.is_by_product || is_project_file(item.name()));
            skipped.unexplained = !goes_with_a_program && !holds_nothing(item);
        }
    }
    skipped
}

fn holds_nothing(item: &Item) -> bool {
    match &item.content {
        Content::Skipped(..) => is_metadata(item.name()),
        content => content.read_start(1).is_ok_and(|start| start.is_empty()),
    }
}

//! What each student handed in, and which attempt at each suite counts.

use std::collections::{BTreeMap, HashMap};

use super::columns::Column;
use crate::model::{Report, Site, SkipKind, Skipped, Student, SubmissionResult};

/// Everything that bears on one student's grade.
#[derive(Clone)]
pub struct StudentWork<'a> {
    pub student: Student,
    /// Whether this is somebody's work, rather than a file that names nobody.
    pub is_person: bool,
    pub attempts: Vec<&'a SubmissionResult>,
    /// The attempt that counts, by column.
    pub counted: BTreeMap<usize, &'a SubmissionResult>,
    pub skipped: Vec<&'a Skipped>,
    pub(super) doubt: Option<Doubt>,
    pub(super) roster_match: RosterMatch,
}

/// Why a suite without an attempt is left empty, rather than given zero.
#[derive(Clone, Copy)]
pub(super) enum Doubt {
    PartialReport,
    RefusedFile,
    UnmatchedProgram,
    AmbiguousOwner,
    ForeignSheet,
}

#[derive(Clone)]
pub(super) enum RosterMatch {
    NoRoster,
    /// The person at `position` on the roster, from 0, as the roster calls them.
    Listed {
        position: usize,
        name: String,
        id: Option<String>,
    },
    Unlisted {
        reason: String,
    },
}

impl<'a> StudentWork<'a> {
    /// The work of somebody who, as far as `report` says, handed in nothing.
    pub(super) fn empty(report: &Report, student: Student) -> Self {
        Self {
            student,
            is_person: true,
            attempts: Vec::new(),
            counted: BTreeMap::new(),
            skipped: Vec::new(),
            doubt: if report.is_partial() { Some(Doubt::PartialReport) } else { None },
            roster_match: RosterMatch::NoRoster,
        }
    }

    /// Adds a file that was not graded. The attempts must have been added first.
    fn add_skipped(&mut self, file: &'a Skipped) {
        self.skipped.push(file);
        match file.kind {
            SkipKind::Refused => self.doubt = Some(Doubt::RefusedFile),
            SkipKind::Unmatched if self.attempts.is_empty() => {
                self.doubt = self.doubt.or(Some(Doubt::UnmatchedProgram));
            }
            _ => {}
        }
    }

    pub fn handed_in(&self) -> bool {
        !self.attempts.is_empty() || !self.skipped.is_empty()
    }

    /// The student's place on the roster, from 0.
    pub fn roster_position(&self) -> Option<usize> {
        match self.roster_match {
            RosterMatch::Listed { position, .. } => Some(position),
            _ => None,
        }
    }

    pub(super) fn name(&self) -> &str {
        match &self.roster_match {
            RosterMatch::Listed { name, .. } => name,
            _ => &self.student.name,
        }
    }

    pub(super) fn id(&self) -> Option<&str> {
        match &self.roster_match {
            RosterMatch::Listed { id: Some(id), .. } => Some(id),
            _ => self.student.id.as_deref(),
        }
    }

    /// The name, with the id that tells namesakes apart.
    pub fn label(&self) -> String {
        match self.id().filter(|id| *id != self.name()) {
            Some(id) => format!("{} ({id})", self.name()),
            None => self.name().to_owned(),
        }
    }
}

/// Each student's work, sorted by name.
pub fn by_student<'a>(report: &'a Report, columns: &[Column]) -> Vec<StudentWork<'a>> {
    let empty = |student: &Student| StudentWork::empty(report, student.clone());
    let mut class = BTreeMap::new();
    for result in &report.results {
        let work = class.entry(owner(result)).or_insert_with_key(empty);
        work.is_person &= result.student.is_some() || result.author.is_some();
        work.attempts.push(result);
    }
    for file in &report.skipped {
        if let Some(student) = &file.student {
            class.entry(student.clone()).or_insert_with_key(empty).add_skipped(file);
        }
    }
    let positions = positions(columns);
    let mut class: Vec<StudentWork> = class.into_values().collect();
    for work in &mut class {
        work.counted = choose_attempts(&work.attempts, &positions);
    }
    class.sort_by_cached_key(|work| work.student.name.to_lowercase());
    class
}

/// Everything in the report, as if one person had handed it in.
pub fn combined<'a>(report: &'a Report, columns: &[Column]) -> StudentWork<'a> {
    let mut work = StudentWork::empty(report, named(String::new()));
    work.attempts.extend(&report.results);
    work.counted = choose_attempts(&work.attempts, &positions(columns));
    for file in &report.skipped {
        work.add_skipped(file);
    }
    work
}

/// Picks the attempt that counts for each column: of those not superseded, the last by path.
fn choose_attempts<'a>(
    attempts: &[&'a SubmissionResult],
    positions: &HashMap<&str, usize>,
) -> BTreeMap<usize, &'a SubmissionResult> {
    let mut counted = BTreeMap::new();
    for &result in attempts.iter().filter(|result| !result.attempt.superseded) {
        counted.insert(positions[result.suite.as_str()], result);
    }
    counted
}

fn positions<'a>(columns: &[Column<'a>]) -> HashMap<&'a str, usize> {
    columns.iter().enumerate().map(|(index, column)| (column.suite, index)).collect()
}

/// Whose result this is. A file that names nobody stands for itself, so that it is not lost.
fn owner(result: &SubmissionResult) -> Student {
    match &result.student {
        Some(student) => student.clone(),
        None => named(result.author.as_ref().unwrap_or(&result.path).clone()),
    }
}

/// A student of whom only the name is known.
pub fn named(name: String) -> Student {
    Student { name, id: None, site: Site::Folder, teammates: Vec::new() }
}

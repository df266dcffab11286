//! Work without an owner, and whose zeros it puts in doubt.

use std::collections::BTreeMap;

use super::concern::{Cause, Effect};
use super::work::StudentWork;
use crate::model::{Report, SkipKind, Skipped, Student, SubmissionResult};

/// A file that may be a program of somebody's, but counts for nobody.
#[derive(Clone, Copy)]
pub struct Stray<'a> {
    path: &'a str,
    /// The only suite that it can be for.
    suite: Option<&'a str>,
    /// A site files all of one person's work together, so its upload is no part of another's.
    is_whole_upload: bool,
}

impl<'a> Stray<'a> {
    pub fn of_result(result: &'a SubmissionResult) -> Self {
        let is_whole_upload = has_site_id(result.student.as_ref());
        Self { path: &result.path, suite: Some(&result.suite), is_whole_upload }
    }

    fn of_file(file: &'a Skipped) -> Self {
        let is_whole_upload = has_site_id(file.student.as_ref());
        Self { path: &file.path, suite: file.suite.as_deref(), is_whole_upload }
    }

    /// The parts of work that was tied to nobody.
    pub fn of_work(work: &StudentWork<'a>) -> Vec<Self> {
        let files = work.skipped.iter().filter(|file| !file.is_harmless());
        let graded = work.counted.values().map(|result| Self::of_result(result));
        graded.chain(files.map(|file| Self::of_file(file))).collect()
    }

    /// The files that nobody owns and that may be a program, but were not graded.
    pub fn ungraded(report: &'a Report) -> impl Iterator<Item = Self> {
        ownerless_files(report).filter(|file| file.kind != SkipKind::Ignored).map(Self::of_file)
    }
}

fn has_site_id(student: Option<&Student>) -> bool {
    student.is_some_and(|student| student.id.is_some())
}

pub fn ownerless_files(report: &Report) -> impl Iterator<Item = &Skipped> {
    report.skipped.iter().filter(|file| file.student.is_none() && !file.is_harmless())
}

/// Raises a concern for every student whose missing program may be among `strays`.
pub fn doubt_missing_programs(class: &mut [StudentWork], strays: &[Stray]) {
    let Some(first) = strays.first() else { return };
    let cause = Cause::OwnerlessWork { path: first.path, others: strays.len() - 1, suite: None };
    doubt_the_absent(class, cause);

    let mut by_suite = BTreeMap::new();
    for stray in strays.iter().filter(|stray| !stray.is_whole_upload) {
        by_suite.entry(stray.suite).or_insert((stray.path, 0)).1 += 1;
    }
    let is_student =
        |work: &&mut StudentWork| work.attempts.iter().any(|result| result.student.is_some());
    for work in class.iter_mut().filter(is_student) {
        for (&suite, &(path, count)) in &by_suite {
            work.raise(Cause::OwnerlessWork { path, others: count - 1, suite });
        }
    }
}

/// Raises `cause` for everyone who seems to have handed in nothing, unless they have a better clue.
pub fn doubt_the_absent(class: &mut [StudentWork], cause: Cause) {
    for work in class.iter_mut().filter(|work| !work.has_work()) {
        if work.concerns.iter().all(|concern| concern.effect == Effect::LeftOut) {
            work.raise(cause);
        }
    }
}

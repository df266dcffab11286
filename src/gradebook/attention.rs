//! What a person must look at: the concerns that do leave a grade uncertain.

use super::columns::Column;
use super::concern::{Cause, Concern, Effect};
use super::work::StudentWork;
use crate::model::{Attention, Report, SkipKind};

/// The entries for one student. A concern that could change none of their scores gets none.
pub fn of_student(work: &StudentWork, columns: &[Column]) -> Vec<Attention> {
    // In part of a run, a missing attempt is no news: it may be in another part.
    let is_whole = work.concerns.iter().all(|concern| concern.effect != Effect::LeftOut);
    let lacks_attempt = |concern: &Concern| is_whole && work.lacks_attempt(concern, columns);
    let has_low_score = |concern: &Concern| {
        let mut results = work.counted.values().filter(|result| concern.bears_on(&result.suite));
        results.any(|result| result.score.is_none_or(|score| score < result.max_score))
    };
    let listed = work.concerns.iter().filter(|concern| match concern.effect {
        Effect::LeftOut => false,
        Effect::DoubtsZero => lacks_attempt(concern),
        Effect::DoubtsLowScore => lacks_attempt(concern) || has_low_score(concern),
        Effect::AlwaysListed => true,
    });
    let is_named = work.is_person || work.roster_position().is_some();
    let owner = is_named.then_some(work);
    listed.map(|concern| entry(concern.clone(), owner)).collect()
}

/// The entries for a class's refused files that have no owner, and so may hide whole students.
pub fn of_ownerless_files(report: &Report) -> impl Iterator<Item = Attention> {
    let files = report.skipped.iter();
    let files = files.filter(|file| file.student.is_none() && file.kind == SkipKind::Refused);
    files.map(|file| entry(Concern::of(Cause::UngradedProgram(file)), None))
}

fn entry(concern: Concern, owner: Option<&StudentWork>) -> Attention {
    let Concern { suite, path, reason, remedy, .. } = concern;
    Attention {
        student: owner.map(|work| work.name().into()),
        id: owner.and_then(StudentWork::id).map(String::from),
        path,
        suite,
        reason,
        remedy,
    }
}

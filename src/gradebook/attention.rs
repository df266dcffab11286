//! What a person must look at: the concerns that do leave a grade uncertain.

use std::collections::{HashMap, HashSet};

use super::columns::Column;
use super::concern::{Cause, Concern, Effect};
use super::shared_failures;
use super::strays::ownerless_files;
use super::work::StudentWork;
use crate::model::{Attention, Report, SkipKind};
use crate::text::{file_name, listed};

/// The entries for one student. A concern that could change none of their scores gets none.
pub fn of_student(work: &StudentWork, columns: &[Column]) -> Vec<Attention> {
    // In part of a run, a missing attempt is no news: it may be in another part.
    let is_whole = work.concerns.iter().all(|concern| concern.effect != Effect::LeftOut);
    let lacks_attempt = |concern: &Concern| is_whole && work.lacks_attempt(concern, columns);
    let has_low_score = |concern: &Concern, is_wanted: fn(Option<f64>) -> bool| {
        work.counted.values().any(|result| {
            let is_low = result.score.is_none_or(|score| score < result.max_score);
            let is_open = concern.bears_on(&result.suite) && !work.is_settled(&result.suite);
            is_open && is_low && is_wanted(result.score)
        })
    };
    let relevant = work.concerns.iter().filter(|concern| match concern.effect {
        Effect::LeftOut => false,
        Effect::DoubtsAbsence => lacks_attempt(concern),
        // A program that earns nothing may be the starter code.
        Effect::DoubtsZero => {
            lacks_attempt(concern) || has_low_score(concern, |score| score == Some(0.0))
        }
        Effect::DoubtsLowScore => lacks_attempt(concern) || has_low_score(concern, |_| true),
        Effect::DoubtsAnyScore if work.set_score(None).is_some() => false,
        Effect::DoubtsAnyScore | Effect::AlwaysListed => {
            concern.suite.as_ref().is_none_or(|suite| !work.is_settled(suite))
        }
    });
    let owner = work.is_somebodys().then_some(work);
    let concerns = alike_together(relevant).into_iter();
    concerns.map(|concern| entry(with_empty_suites(concern, work, columns), owner)).collect()
}

/// Says which cells a concern has emptied, when its file does not.
fn with_empty_suites(mut concern: Concern, work: &StudentWork, columns: &[Column]) -> Concern {
    if concern.suite.is_none()
        && concern.withholds_zero()
        && work.is_person
        && !work.counted.is_empty()
    {
        let empty =
            columns.iter().enumerate().filter(|(index, _)| !work.counted.contains_key(index));
        let empty: Vec<String> = empty.map(|(_, column)| column.suite.into()).collect();
        if !empty.is_empty() {
            concern.reason += &format!(", and they have no program for {}", listed(&empty));
        }
    }
    concern
}

/// The entries for the suites that count and may not judge as they were meant to.
pub fn of_suites(report: &Report, columns: &[Column]) -> Vec<Attention> {
    let counting = columns.iter().filter(|column| column.weight > 0.0);
    let counting: HashSet<&str> = counting.map(|column| column.suite).collect();
    let mut entries = Vec::new();
    for suite in report.suites.iter().filter(|suite| counting.contains(suite.id.as_str())) {
        let causes =
            suite.doubts.iter().map(|doubt| Cause::DoubtfulSuite { suite: &suite.id, doubt });
        let cases = shared_failures::broken_commands(report, &suite.id);
        let mut answers = shared_failures::doubtful_answers(report, &suite.id);
        answers.retain(|case| !cases.contains(case));
        let doubtful = Cause::DoubtfulAnswers { suite: &suite.id, cases: &answers };
        let causes = causes.chain((!answers.is_empty()).then_some(doubtful));
        let shared = Cause::SharedFailure { suite: &suite.id, cases: &cases };
        let causes = causes.chain((!cases.is_empty()).then_some(shared));
        entries.extend(causes.map(|cause| entry(Concern::of(cause), None)));
    }
    entries
}

/// One concern for all that differ only in their file, so that a folder of pictures is one entry.
fn alike_together<'c>(concerns: impl Iterator<Item = &'c Concern>) -> Vec<Concern> {
    let (mut firsts, mut positions) = (Vec::new(), HashMap::new());
    for concern in concerns {
        let kind = (&concern.reason, &concern.remedy, &concern.suite);
        let position = *positions.entry(kind).or_insert(firsts.len());
        match firsts.get_mut(position) {
            None => firsts.push((concern.clone(), Vec::new())),
            Some((_, others)) => {
                others.extend(concern.path.as_deref().map(|path| file_name(path).into()))
            }
        }
    }
    let with_others = |(mut concern, others): (Concern, Vec<String>)| {
        if !others.is_empty() {
            concern.reason += &format!(" (likewise {})", listed(&others));
        }
        concern
    };
    firsts.into_iter().map(with_others).collect()
}

/// The entries for a class's refused files that have no owner, and so may hide whole students.
pub fn of_ownerless_files(report: &Report) -> impl Iterator<Item = Attention> {
    let files = ownerless_files(report).filter(|file| file.kind == SkipKind::Refused);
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

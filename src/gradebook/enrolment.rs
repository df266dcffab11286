//! Ties each student's work to a person on the roster. A doubtful match is no match.

use super::notes;
use super::roster::{MatchStrength, PeopleIndex, Person, Roster};
use super::work::{self, Doubt, RosterMatch, StudentWork};
use crate::model::Report;

/// One student's work that could be a given person's. The better claim sorts first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    /// Whether the work fits somebody else as well.
    is_ambiguous: bool,
    strength: MatchStrength,
    /// The index of the work in the class.
    work: usize,
}

/// Puts `class` in the roster's order, adds those who handed in nothing, and returns warnings.
pub fn enrol(roster: &Roster, report: &Report, class: &mut Vec<StudentWork>) -> Vec<String> {
    let index = PeopleIndex::new(&roster.people);
    let site = roster.site();
    let found: Vec<_> = class.iter().map(|work| index.find(&work.student, site)).collect();
    let mut claims = vec![Vec::new(); roster.people.len()];
    for (work, (strength, people)) in found.iter().enumerate() {
        for &person in people {
            claims[person].push(Claim {
                is_ambiguous: people.len() > 1,
                strength: *strength,
                work,
            });
        }
    }

    let mut added = Vec::new();
    for (position, (person, mut claims)) in roster.people.iter().zip(claims).enumerate() {
        let id = person.ids.first().filter(|id| !id.is_empty()).cloned();
        let listed = RosterMatch::Listed { position, name: person.name.clone(), id };
        if let Some(winner) = clear_winner(&mut claims) {
            class[winner].roster_match = listed;
            continue;
        }
        let mut work = StudentWork::empty(report, work::named(person.name.clone()));
        work.roster_match = listed;
        if !claims.is_empty() {
            work.doubt = Some(Doubt::AmbiguousOwner);
        }
        added.push(work);
    }
    if site.is_some() && !has_listed_work(class) {
        for work in &mut added {
            work.doubt = work.doubt.or(Some(Doubt::ForeignSheet));
        }
    }

    let mut warnings = Vec::new();
    for (work, (_, candidates)) in class.iter_mut().zip(&found) {
        if work.roster_position().is_none() {
            let reason = why_unlisted(&roster.people, candidates);
            warnings.push(format!("{} {reason}", work.label()));
            work.roster_match = RosterMatch::Unlisted { reason };
        }
    }
    let absent = added.iter().filter(|work| work.doubt.is_none());
    warnings.extend(notes::naming(absent, "on the roster handed in nothing"));
    class.extend(added);
    class.sort_by_key(|work| work.roster_position().unwrap_or(usize::MAX));
    warnings
}

/// Whether anyone on the roster handed anything in.
pub fn has_listed_work(class: &[StudentWork]) -> bool {
    class.iter().any(|work| work.roster_position().is_some() && work.handed_in())
}

/// The work with the best claim to a person, unless it fits others too or another is as strong.
fn clear_winner(claims: &mut [Claim]) -> Option<usize> {
    claims.sort();
    let (best, others) = claims.split_first()?;
    let is_tied =
        others.first().is_some_and(|next| !next.is_ambiguous && next.strength == best.strength);
    if best.is_ambiguous || is_tied { None } else { Some(best.work) }
}

fn why_unlisted(people: &[Person], candidates: &[usize]) -> String {
    let lines: Vec<_> = candidates.iter().map(|&person| people[person].line.to_string()).collect();
    match &lines[..] {
        [] => "matches nobody on the roster".to_owned(),
        [line] => format!("matches line {line} of the roster, but so does someone else"),
        lines => format!("matches several people on the roster (lines {})", lines.join(", ")),
    }
}

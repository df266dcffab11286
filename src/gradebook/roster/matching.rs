//! Whom on the roster a student's name and id mean, when that is certain.

use std::collections::HashMap;

use super::contents::Person;
use super::names::{are_compatible, plain_words, user_part, words};
use super::people_index::PeopleIndex;
use super::sheet::key;
use crate::model::{Site, Student};
use crate::text::file_name;

/// A word in more names than this points at nobody in particular.
const MAX_NAMES_WITH_WORD: usize = 50;

/// Whose a piece of work is. People are positions on the roster.
pub enum Identity {
    Person(MatchStrength, usize),
    /// Handed in by this person under a name that is not theirs, as Canvas names a team's work.
    TeamOf(usize),
    /// Named for this team of the `TeamIndex`.
    Team(usize),
    /// Not certain, with the people whom it might mean.
    Unknown(MatchFailure, Vec<usize>),
}

/// What a match rests on, the strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchStrength {
    Id,
    Name,
    /// A folder's name without labels such as `hw1`.
    Labelled,
}

/// Why work was not tied to anyone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MatchFailure {
    Nobody,
    /// The site's own sheet has neither its id nor its name, so it is nobody's there.
    NotEnrolled,
    /// Part of its name fits.
    Loose,
    Several,
    /// Other work has as good a claim to the same person.
    Contested,
    /// Its name is on the roster, but under another id.
    IdAndName,
    /// Its id is on the roster, and its name is not.
    IdOfAnother,
}

/// Identifies the student whom a download or a folder names.
pub fn identify(index: &PeopleIndex, student: &Student) -> Identity {
    let name = &student.name;
    match (student.id.as_deref(), student.site) {
        (Some(id), site) if index.site == Some(site) => in_own_sheet(index, name, id, site),
        // These sites' numbers mean nothing elsewhere, and can equal someone's student number.
        (Some(id), Site::Moodle | Site::Canvas | Site::Brightspace) => {
            by_name_first(index, name, id)
        }
        (Some(id), _) if id != name => by_id_and_name(index, name, id),
        (None, _) => by_folder(index, name),
        // A user name such as `smith_jr2` holds no label.
        (Some(_), _) => match by_folder(index, name) {
            Identity::Person(MatchStrength::Labelled, _) => loosely(index, name),
            identity => identity,
        },
    }
}

/// Identifies a file that discovery gave no owner, by the nearest part of its path that fits.
pub fn identify_path(index: &PeopleIndex, path: &str, suite: &str) -> Identity {
    let path =
        path.strip_suffix(".txt").filter(|rest| file_name(rest).contains('.')).unwrap_or(path);
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let suite = key(suite);
    let identities = stem.rsplit('/').map(|part| {
        let mut words = words(part);
        words.retain(|word| *word != suite);
        by_folder(index, &words.join(" "))
    });
    let mut identities =
        identities.filter(|i| !matches!(i, Identity::Unknown(MatchFailure::Nobody, _)));
    identities.next().unwrap_or(Identity::Unknown(MatchFailure::Nobody, Vec::new()))
}

/// The download and the sheet are from one site, so the id decides if the name bears it out.
fn in_own_sheet(index: &PeopleIndex, name: &str, id: &str, site: Site) -> Identity {
    let (holder, named) = (index.with_site_id(id), index.named(name));
    if let Some(person) = holder.filter(|person| named.binary_search(person).is_ok()) {
        return Identity::Person(MatchStrength::Id, person);
    }
    if let Some(team) = index.teams.find(name) {
        // Moodle's number is then the group's. Canvas's is a member's.
        let members = &index.teams.all[team].members;
        return match holder.filter(|p| site != Site::Moodle && !members.contains(p)) {
            Some(outsider) => disagreement(&[outsider], members),
            None => Identity::Team(team),
        };
    }
    match holder {
        _ if !named.is_empty() => disagreement(holder.as_slice(), named),
        Some(person) if site == Site::Moodle && fits_participant(index, name, id, person) => {
            Identity::Person(MatchStrength::Id, person)
        }
        Some(person) if site == Site::Canvas && is_ascii_part(name, &index.people[person]) => {
            Identity::Person(MatchStrength::Id, person)
        }
        Some(person) if site == Site::Canvas => Identity::TeamOf(person),
        Some(person) => Identity::Unknown(MatchFailure::IdOfAnother, vec![person]),
        None => match loosely(index, name) {
            Identity::Unknown(MatchFailure::Nobody, none) if site == Site::Moodle => {
                Identity::Unknown(MatchFailure::NotEnrolled, none)
            }
            identity => identity,
        },
    }
}

/// Whether `name` is what is left of the person's once all but ASCII is dropped from a file's name.
fn is_ascii_part(name: &str, person: &Person) -> bool {
    let left: String = key(&person.name).chars().filter(char::is_ascii).collect();
    left == key(name) || (left.is_empty() && person.ids.first().is_some_and(|id| id == name))
}

/// Whether Moodle could call `person` by `name`: with their group before it, or anonymously.
fn fits_participant(index: &PeopleIndex, name: &str, id: &str, person: usize) -> bool {
    let person = &index.people[person];
    let is_anonymous = name.ends_with(&format!("Participant {id}"));
    let with_id = format!("{name}{id}");
    is_anonymous
        || key(&with_id).ends_with(&key(&person.name))
        || !person.is_named && person.team.is_none()
        || person.is_named && are_compatible(name, &person.name)
}

/// The id is the site's own, so it only tells namesakes apart, and only if the roster has such ids.
fn by_name_first(index: &PeopleIndex, name: &str, id: &str) -> Identity {
    let named = index.named(name);
    if let [person] = both(index.with_id(id), named)[..]
        && index.has_download_ids
    {
        return Identity::Person(MatchStrength::Id, person);
    }
    if !named.is_empty() {
        return only(MatchStrength::Name, named);
    }
    if let Some(team) = index.teams.find(name) {
        return Identity::Team(team);
    }
    // Older Moodle writes `Group-Full Name`, and either part may hold a dash.
    for (dash, _) in name.match_indices('-') {
        let Some(team) = index.teams.find(&name[..dash]) else { continue };
        let named = both(index.named(&name[dash + 1..]), &index.teams.all[team].members);
        if !named.is_empty() {
            return only(MatchStrength::Name, &named);
        }
    }
    loosely(index, name)
}

/// The id is one that a roster may hold, so it and the name must not point apart.
fn by_id_and_name(index: &PeopleIndex, name: &str, id: &str) -> Identity {
    let (holders, named) = (index.with_id(id), index.named(name));
    let fits = |&person: &usize| {
        let listed = &index.people[person];
        match named {
            [] => !listed.is_named || are_compatible(name, &listed.name),
            _ => named.binary_search(&person).is_ok(),
        }
    };
    let has_another_id = |&person: &usize| {
        let is_alike = |own: &String| !own.is_empty() && own.contains('@') == id.contains('@');
        index.has_download_ids && index.people[person].ids.iter().any(is_alike)
    };
    let agreeing: Vec<usize> = holders.iter().copied().filter(fits).collect();
    match (holders, named) {
        _ if !agreeing.is_empty() => only(MatchStrength::Id, &agreeing),
        ([], []) => loosely(index, name),
        ([], _) if named.iter().any(has_another_id) => disagreement(&[], named),
        ([], _) => only(MatchStrength::Name, named),
        (_, []) => Identity::Unknown(MatchFailure::IdOfAnother, holders.into()),
        _ => disagreement(holders, named),
    }
}

/// One text that may be an id, a name or a team, or an id and a name among labels.
fn by_folder(index: &PeopleIndex, name: &str) -> Identity {
    let (holders, named) = (index.with_id(name), index.named(name));
    // `Minsu Kim` has the letters of minsu.kim@, but does not say which Minsu Kim it is.
    let spells_id = |&person: &usize| {
        let mut ids = index.people[person].ids.iter();
        ids.any(|id| user_part(id).eq_ignore_ascii_case(name))
    };
    match (holders, named, &both(holders, named)[..]) {
        ([], [], _) => {}
        (_, [], _) => return only(MatchStrength::Id, holders),
        ([], _, _) => return only(MatchStrength::Name, named),
        (_, _, []) => return Identity::Unknown(MatchFailure::Several, [holders, named].concat()),
        (_, _, [person]) if named.len() == 1 || spells_id(person) => {
            return Identity::Person(MatchStrength::Id, *person);
        }
        _ => return Identity::Unknown(MatchFailure::Several, named.into()),
    }
    match index.teams.find(name) {
        Some(team) => Identity::Team(team),
        None => among_labels(index, name).unwrap_or_else(|| loosely(index, name)),
    }
}

/// Reads a name like `hw1-20231234_Kim Minsu`, in which every word must be accounted for.
fn among_labels(index: &PeopleIndex, folder: &str) -> Option<Identity> {
    let has_digit = |word: &str| word.contains(|c: char| c.is_ascii_digit());
    let is_id = |word: &String| has_digit(word) && !index.with_id_word(word).is_empty();
    let (ids, mut rest): (Vec<String>, Vec<String>) = words(folder).into_iter().partition(is_id);
    // A team's own name may look like a label, as in `hw1-team2`.
    let after_label = rest.split_first().filter(|(first, _)| is_label(index, first));
    let team = after_label.and_then(|(_, name)| index.teams.find(&name.join(" ")));
    rest.retain(|word| !is_label(index, word));
    let rest = rest.join(" ");
    let identity = match &ids[..] {
        [] if !index.named(&rest).is_empty() => only(MatchStrength::Name, index.named(&rest)),
        [] if !index.with_id_word(&rest).is_empty() => {
            only(MatchStrength::Id, index.with_id_word(&rest))
        }
        [] => Identity::Team(team?),
        [id] if rest.is_empty() => only(MatchStrength::Id, index.with_id(id)),
        [id] => by_id_and_name(index, &rest, id),
        _ => return None,
    };
    Some(match identity {
        Identity::Person(_, person) => Identity::Person(MatchStrength::Labelled, person),
        other => other,
    })
}

/// The people whom part of `name` fits, none of whom gets the work.
fn loosely(index: &PeopleIndex, name: &str) -> Identity {
    let words = plain_words(name);
    let with_word = |word: &String| {
        let people = match index.with_name_word(word) {
            [] => index.with_name_word(word.trim_end_matches(|c: char| c.is_ascii_digit())),
            people => people,
        };
        if people.len() > MAX_NAMES_WITH_WORD { &[] } else { people }
    };
    let mut shared = HashMap::<usize, Vec<&String>>::new();
    let mut candidates = Vec::new();
    for word in &words {
        candidates.extend(index.with_id_word(word));
        for &person in with_word(word) {
            shared.entry(person).or_default().push(word);
        }
    }
    // One word in common is chance, unless it is all of either name.
    shared.retain(|&person, common| {
        common.len() >= words.len().min(plain_words(&index.people[person].name).len()).min(2)
    });
    candidates.extend(shared.keys());
    if candidates.is_empty() {
        return Identity::Unknown(MatchFailure::Nobody, candidates);
    }
    // The words left over may be a partner's name.
    let is_explained = |word| shared.values().any(|common| common.contains(&word));
    candidates.extend(words.iter().filter(|word| !is_explained(word)).flat_map(with_word));
    candidates.sort_unstable();
    candidates.dedup();
    Identity::Unknown(MatchFailure::Loose, candidates)
}

/// Whether a word is like `hw1` or `cs101`, which is no part of anyone's name.
fn is_label(index: &PeopleIndex, word: &str) -> bool {
    let letters = word.trim_end_matches(|c: char| c.is_ascii_digit());
    (1..=3).contains(&(word.len() - letters.len()))
        && letters.chars().count() >= 2
        && index.with_name_word(letters).is_empty()
}

fn only(strength: MatchStrength, people: &[usize]) -> Identity {
    match people {
        [person] => Identity::Person(strength, *person),
        _ => Identity::Unknown(MatchFailure::Several, people.into()),
    }
}

fn disagreement(by_id: &[usize], by_name: &[usize]) -> Identity {
    Identity::Unknown(MatchFailure::IdAndName, [by_id, by_name].concat())
}

/// The people in both lists, of which the second is in order.
fn both(few: &[usize], sorted: &[usize]) -> Vec<usize> {
    few.iter().copied().filter(|person| sorted.binary_search(person).is_ok()).collect()
}

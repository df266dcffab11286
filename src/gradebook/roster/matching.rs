//! Which people on the roster a student's name and id could mean.

use std::collections::HashMap;

use super::contents::Person;
use super::sheet::key;
use crate::model::{Site, Student};

const MAX_NAME_WORDS: usize = 8;

/// What a match rests on, the strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchStrength {
    Id,
    Name,
    /// Part of a folder's name, or a site's number found among another system's.
    Fragment,
}

#[derive(Default)]
pub struct PeopleIndex {
    site_ids: HashMap<String, Vec<usize>>,
    ids: HashMap<String, Vec<usize>>,
    names: HashMap<String, Vec<usize>>,
}

impl PeopleIndex {
    pub fn new(people: &[Person]) -> Self {
        let mut index = Self::default();
        for (position, person) in people.iter().enumerate() {
            let add = |map: &mut HashMap<String, Vec<usize>>, key: String| {
                let people = map.entry(key.clone()).or_default();
                if !key.is_empty() && people.last() != Some(&position) {
                    people.push(position);
                }
            };
            if let Some(id) = person.ids.first() {
                add(&mut index.site_ids, id_key(id));
            }
            for id in &person.ids {
                add(&mut index.ids, id_key(id));
                add(&mut index.ids, id_key(id.split('@').next().unwrap_or(id)));
            }
            if person.ids.is_empty() {
                add(&mut index.ids, id_key(&person.name));
            }
            for name in name_keys(&person.name) {
                add(&mut index.names, name);
            }
        }
        index
    }

    /// The positions of the people whom `student` fits best, and what that rests on.
    pub fn find(
        &self,
        student: &Student,
        roster_site: Option<Site>,
    ) -> (MatchStrength, Vec<usize>) {
        let lookup =
            |map: &HashMap<String, Vec<usize>>, key| map.get(&key).cloned().unwrap_or_default();
        let id = student.id.as_deref().unwrap_or(&student.name);
        if roster_site == Some(student.site) && student.id.is_some() {
            return (MatchStrength::Id, lookup(&self.site_ids, id_key(id)));
        }
        let (by_id, by_name) =
            (lookup(&self.ids, id_key(id)), lookup(&self.names, key(&student.name)));
        let by_both: Vec<usize> = by_id.iter().copied().filter(|p| by_name.contains(p)).collect();
        // These sites' numbers mean nothing elsewhere, and can equal someone's student number.
        let is_private_id = matches!(student.site, Site::Moodle | Site::Canvas);
        let steps = [
            (MatchStrength::Id, by_both),
            (MatchStrength::Id, if is_private_id { Vec::new() } else { by_id.clone() }),
            (MatchStrength::Name, by_name),
            (MatchStrength::Fragment, if roster_site.is_none() { by_id } else { Vec::new() }),
        ];
        let found = steps.into_iter().find(|step| !step.1.is_empty());
        found.unwrap_or_else(|| match student.site {
            Site::Folder => (MatchStrength::Fragment, self.within(&student.name)),
            _ => (MatchStrength::Fragment, Vec::new()),
        })
    }

    /// People whose id or whole name is a run of words in a name like `hw1-20231234_Kim Minsu`.
    fn within(&self, folder: &str) -> Vec<usize> {
        let words = words(folder);
        let runs = (1..=words.len().min(MAX_NAME_WORDS)).flat_map(|length| words.windows(length));
        let runs: Vec<String> = runs.map(<[String]>::concat).collect();
        let search = |map: &HashMap<String, Vec<usize>>, shortest: usize| {
            let runs =
                runs.iter().map(|run| id_key(run)).filter(|run| run.chars().count() >= shortest);
            let mut people: Vec<usize> =
                runs.filter_map(|run| map.get(&run)).flatten().copied().collect();
            people.sort_unstable();
            people.dedup();
            people
        };
        // Short numbers are row numbers and homework numbers as often as ids.
        let by_id = search(&self.ids, 4);
        if by_id.is_empty() { search(&self.names, 2) } else { by_id }
    }
}

fn words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation()).map(key);
    words.filter(|word| !word.is_empty()).collect()
}

/// An id as it is compared. Spreadsheets drop leading zeros, and data frames add `.0`.
fn id_key(id: &str) -> String {
    key(id.trim().trim_end_matches(".0")).trim_start_matches('0').to_owned()
}

/// The name with the family name at either end.
fn name_keys(name: &str) -> impl Iterator<Item = String> {
    let mut words = words(name);
    (0..words.len().min(MAX_NAME_WORDS)).map(move |_| {
        let joined = words.concat();
        words.rotate_left(1);
        joined
    })
}

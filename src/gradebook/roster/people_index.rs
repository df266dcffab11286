//! The roster's people, looked up by id and by name. Each answer is positions, in order.

use std::collections::HashMap;

use super::contents::Person;
use super::names::{id_key, plain_words, rotations, user_part, words};
use super::sheet::key;
use super::team_index::TeamIndex;
use crate::model::{Site, Student};

/// Shorter numbers in a folder's name are row numbers and homework numbers as often as ids.
const MIN_ID_CHARS: usize = 4;

/// People's positions by some text, in order and once each.
#[derive(Default)]
struct PeopleByKey(HashMap<String, Vec<usize>>);

impl PeopleByKey {
    fn add(&mut self, keys: impl IntoIterator<Item = String>, position: usize) {
        for key in keys.into_iter().filter(|key| !key.is_empty()) {
            let people = self.0.entry(key).or_default();
            if people.last() != Some(&position) {
                people.push(position);
            }
        }
    }

    fn get(&self, key: &str) -> &[usize] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }
}

#[derive(Default)]
pub struct PeopleIndex<'a> {
    pub people: &'a [Person],
    /// The site whose own sheet the roster is.
    pub site: Option<Site>,
    pub teams: TeamIndex,
    /// Whether the ids that the download gives are among the roster's.
    pub has_download_ids: bool,
    site_ids: PeopleByKey,
    ids: PeopleByKey,
    names: PeopleByKey,
    unaccented_names: PeopleByKey,
    name_words: PeopleByKey,
}

impl<'a> PeopleIndex<'a> {
    pub fn new(people: &'a [Person], site: Option<Site>) -> Self {
        let mut index = Self { people, site, teams: TeamIndex::new(people), ..Self::default() };
        for (position, person) in people.iter().enumerate() {
            index.site_ids.add(person.ids.first().map(|id| id_key(id)), position);
            for id in known_ids(person) {
                index.ids.add([id_key(id), id_key(user_part(id))], position);
            }
            index.names.add(rotations(words(&person.name)), position);
            index.unaccented_names.add(rotations(plain_words(&person.name)), position);
            index.name_words.add(plain_words(&person.name), position);
        }
        index
    }

    /// Finds out whether the roster has the download's ids, from those whose names are not in doubt.
    pub fn compare_ids<'s>(&mut self, students: impl Iterator<Item = &'s Student>) {
        let (mut same, mut different) = (0, 0);
        for student in students {
            let Some(id) = &student.id else { continue };
            match (self.named(&student.name), self.with_id(id)) {
                ([person], holders) if holders.contains(person) => same += 1,
                ([_], _) => different += 1,
                ([], [_]) if *id == student.name => same += 1,
                _ => {}
            }
        }
        self.has_download_ids = same > 0 && same >= different;
    }

    /// The people called `name`. Accents count only where they tell two people apart.
    pub fn named(&self, name: &str) -> &[usize] {
        match self.names.get(&key(name)) {
            [] => self.unaccented_names.get(&plain_words(name).concat()),
            exactly => exactly,
        }
    }

    /// The people with this id. An address also fits a user name, unless they have another address.
    pub fn with_id(&self, id: &str) -> &[usize] {
        let has_address =
            |&person: &usize| known_ids(&self.people[person]).any(|id| id.contains('@'));
        match (self.ids.get(&id_key(id)), self.ids.get(&id_key(user_part(id)))) {
            ([], by_user) if !by_user.iter().any(has_address) => by_user,
            (exactly, _) => exactly,
        }
    }

    /// The person to whom the site gave this id, when the roster is its own sheet.
    pub fn with_site_id(&self, id: &str) -> Option<usize> {
        self.site_ids.get(&id_key(id)).first().copied()
    }

    /// The people with this word, without accents, in their name.
    pub fn with_name_word(&self, word: &str) -> &[usize] {
        self.name_words.get(word)
    }

    /// The people whose id is this word of a longer name.
    pub fn with_id_word(&self, word: &str) -> &[usize] {
        if id_key(word).chars().count() < MIN_ID_CHARS { &[] } else { self.with_id(word) }
    }
}

/// A person's ids. In a roster of one column, the name may be one.
fn known_ids(person: &Person) -> impl Iterator<Item = &String> {
    person.ids.iter().chain(person.ids.is_empty().then_some(&person.name))
}

//! The roster's teams, and which of them a name means.

use std::collections::HashMap;

use super::contents::Person;
use super::names::{plain_words, unaccented};
use super::sheet::{SheetRow, key};
use crate::language::is_among;

/// Headings of a column of teams, in `key` form.
const HEADINGS: &[&str] = &["team", "teamname", "group", "groupname", "팀", "조", "모둠"];

pub struct Team {
    pub name: String,
    /// Positions on the roster.
    pub members: Vec<usize>,
    /// Whether a heading says that this is a team. If not, only work named for it shows that.
    pub is_declared: bool,
    /// Whether it is certain that its members work together, so that one's work is that of all.
    pub is_certain: bool,
}

#[derive(Default)]
pub struct TeamIndex {
    pub all: Vec<Team>,
    by_key: HashMap<String, Vec<usize>>,
}

impl TeamIndex {
    pub fn new(people: &[Person]) -> Self {
        let mut index = Self::default();
        let mut by_name = HashMap::new();
        for (position, person) in people.iter().enumerate() {
            for name in person.team.iter().chain(&person.possible_teams) {
                let team = *by_name.entry(spelling(name)).or_insert(index.all.len());
                if team == index.all.len() {
                    let is_declared = person.team.is_some();
                    // A 0 may stand for no team.
                    let is_certain = is_declared && !person.is_in_mere_group && name != "0";
                    index.all.push(Team {
                        name: name.clone(),
                        members: Vec::new(),
                        is_declared,
                        is_certain,
                    });
                    index.by_key.entry(team_key(name)).or_default().push(team);
                }
                index.all[team].members.push(position);
            }
        }
        index
    }

    /// The one team that `name` means.
    pub fn find(&self, name: &str) -> Option<usize> {
        match &self.by_key.get(&team_key(name))?[..] {
            [team] => Some(*team),
            teams => teams.iter().copied().find(|&t| spelling(&self.all[t].name) == spelling(name)),
        }
    }
}

/// The column that says who is in which team.
pub fn column(header: &SheetRow) -> Option<usize> {
    header.find(HEADINGS)
}

/// Whether that column's heading may as well mean a lab section.
pub fn has_mere_groups(header: &SheetRow) -> bool {
    column(header).is_some_and(|column| key(header.get(column)).starts_with("group"))
}

/// The team in a row's cell. People who share a mark for "no team" are no team.
pub fn in_row(row: &SheetRow, column: Option<usize>) -> Option<String> {
    const NO_TEAM: &str =
        "na none null no tbd solo alone individual unassigned noteam nogroup 없음 개인";
    let cell = row.get(column?);
    let is_none = key(cell).is_empty() || is_among(&key(cell), NO_TEAM);
    if is_none { None } else { Some(cell.into()) }
}

/// What tells two teams on the roster apart: `Team-1` is `team 1`, but `1.1` is not `11`.
fn spelling(name: &str) -> String {
    let mut spelling = String::new();
    for word in unaccented(name).split(|c: char| c.is_whitespace() || "-_.,;:".contains(c)) {
        if spelling.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            spelling.push(' ');
        }
        spelling.push_str(word);
    }
    spelling
}

/// A team's name as a file's name keeps it. `team-3` is the roster's `3`.
fn team_key(name: &str) -> String {
    let name = plain_words(name).concat();
    let bare = ["team", "group"].iter().find_map(|word| name.strip_prefix(word));
    bare.filter(|bare| !bare.is_empty()).unwrap_or(&name).to_owned()
}

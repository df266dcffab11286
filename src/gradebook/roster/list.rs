//! A class list of anyone's making.

use super::contents::{ParsedRoster, Person};
use super::sheet::{self, Sheet, SheetRow};
use super::team_index;
use crate::model::{Error, Result};

/// Headings in `key` form, the most telling first.
const NAME: &[&str] =
    &["fullname", "studentname", "name", "student", "이름", "성명", "학생명", "학생"];
const FAMILY_NAME: &[&str] = &["lastname", "surname", "familyname", "성"];
const GIVEN_NAME: &[&str] = &["firstname", "givenname", "name", "이름"];
const ID: &[&str] = &[
    "studentid",
    "studentnumber",
    "studentno",
    "학번",
    "id",
    "idnumber",
    "identifier",
    "userid",
    "sisuserid",
    "username",
    "user",
    "login",
    "loginid",
    "sisloginid",
    "netid",
    "아이디",
    "github",
    "githubusername",
    "email",
    "emailaddress",
    "이메일",
];

struct PersonColumns {
    name: Vec<usize>,
    ids: Vec<usize>,
    team: Option<usize>,
    has_mere_groups: bool,
}

impl PersonColumns {
    fn of(header: &SheetRow) -> Option<Self> {
        let name = match (header.find(FAMILY_NAME), header.find(GIVEN_NAME)) {
            (Some(family), Some(given)) => vec![family.min(given), family.max(given)],
            (family, given) => header.find(NAME).or(family).or(given).into_iter().collect(),
        };
        let ids: Vec<usize> = ID.iter().filter_map(|heading| header.find(&[heading])).collect();
        if name.is_empty() && ids.is_empty() {
            return None;
        }
        Some(Self {
            name,
            ids,
            team: team_index::column(header),
            has_mere_groups: team_index::has_mere_groups(header),
        })
    }

    fn person(&self, row: &SheetRow) -> Option<Person> {
        let cells = |columns: &[usize]| columns.iter().map(|&c| row.get(c).to_owned()).collect();
        let (name, ids): (Vec<String>, Vec<String>) = (cells(&self.name), cells(&self.ids));
        let name = name.join(" ").trim().to_owned();
        let is_named = !name.is_empty();
        let name = [&name].into_iter().chain(&ids).find(|cell| !cell.is_empty())?.clone();
        let team = team_index::in_row(row, self.team);
        Some(Person {
            name,
            is_named,
            ids,
            team,
            is_in_mere_group: self.has_mere_groups,
            line: row.line,
            ..Person::default()
        })
    }
}

pub fn read(sheet: &Sheet) -> Option<ParsedRoster> {
    // A title block may hold a cell such as "Name", but the header holds more such cells.
    let candidates = sheet
        .splits()
        .filter_map(|(header, rows)| Some((PersonColumns::of(header)?, header, rows)));
    let (columns, header, rows) = candidates.min_by_key(|(columns, header, _)| {
        std::cmp::Reverse((columns.name.len() + columns.ids.len(), header.width()))
    })?;
    let content = sheet::check_shape(header, rows).map(|()| {
        // Joined exports and printed pages repeat the header.
        let rows = rows.iter().filter(|row| row.cells != header.cells);
        (rows.filter_map(|row| columns.person(row)).collect(), None)
    });
    Some(ParsedRoster { header_width: header.width(), content })
}

/// Reads one name or id to a line, without a header.
pub fn read_bare(readings: &[Sheet]) -> Result<Vec<Person>> {
    let mut records = readings.iter().flat_map(|sheet| &sheet.records);
    if let Some(row) = records.find(|row| row.width() > 1) {
        let error =
            Error::input("no heading says which column holds the students").at_line(row.line);
        return Err(error.with_remedy("add a header row with `Name`, `ID`, `Username` or `Email`"));
    }
    let rows = readings.iter().take(1).flat_map(|sheet| &sheet.records);
    Ok(rows
        .map(|row| Person { name: row.get(0).into(), line: row.line, ..Person::default() })
        .collect())
}

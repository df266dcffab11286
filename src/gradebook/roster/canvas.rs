//! Canvas's gradebook export.

use super::contents::{GradeColumn, ParsedRoster, Person, SiteSheet};
use super::sheet::{self, Sheet, SheetRow, key};
use super::team_index;
use crate::model::{Error, Result, Site};
use crate::text;

const HEADINGS: [&str; 9] = [
    "Student",
    "LastName",
    "FirstName",
    "ID",
    "SIS User ID",
    "SIS Login ID",
    "Integration ID",
    "Root Account",
    "Section",
];
const POINTS_POSSIBLE: &str = "Points Possible";

pub fn read(sheet: &Sheet) -> Option<ParsedRoster> {
    sheet.splits().find_map(|(header, rows)| {
        let id = header.find(&["id"])?;
        header.find(&["student", "lastname"]).and(header.find(&["section"]))?;
        let is_export = header.cells.iter().any(|heading| title_of(heading).is_some())
            || rows.iter().take(3).any(is_points_possible);
        if !is_export {
            return None;
        }
        Some(ParsedRoster { header_width: header.width(), content: content(header, rows, id) })
    })
}

fn is_points_possible(row: &SheetRow) -> bool {
    key(row.get(0)) == key(POINTS_POSSIBLE)
}

/// The assignment's title: `Homework 1` in `Homework 1 (4711)`.
fn title_of(heading: &str) -> Option<&str> {
    let (title, id) = heading.trim().strip_suffix([')', '）'])?.rsplit_once(['(', '（'])?;
    if crate::text::is_number(id) { Some(title.trim()) } else { None }
}

fn content(
    header: &SheetRow,
    rows: &[SheetRow],
    id: usize,
) -> Result<(Vec<Person>, Option<SiteSheet>)> {
    sheet::check_shape(header, rows)?;
    let names: Vec<String> = header.cells[..id].iter().map(|heading| key(heading)).collect();
    if names != ["student"] && names != ["lastname", "firstname"] {
        let error = Error::input("Canvas imports a gradebook only with `Student` and `ID` first");
        return Err(error.at_line(header.line).with_remedy("export the gradebook again"));
    }
    // A row without a name or id says how each assignment is posted.
    let is_person =
        |row: &SheetRow| !is_points_possible(row) && (0..=id).any(|c| !row.get(c).is_empty());
    let (rows, mut preamble): (Vec<SheetRow>, Vec<SheetRow>) =
        rows.iter().cloned().partition(is_person);
    if let Some(row) = rows.iter().find(|row| row.get(id).is_empty()) {
        return Err(Error::input(format!("`{}` has no ID", row.get(0))).at_line(row.line));
    }
    let mut possible = preamble.iter_mut().find(|row| is_points_possible(row));
    if let Some(row) = possible.as_mut().filter(|row| row.get(0) != POINTS_POSSIBLE) {
        row.cells[0] = POINTS_POSSIBLE.into();
    }
    let grade_columns = header.cells.iter().enumerate().filter_map(|(column, heading)| {
        let maximum = possible.as_ref().map_or("", |row| row.get(column)).to_owned();
        Some(GradeColumn { column, title: title_of(heading)?.into(), maximum })
    });
    let grade_columns =
        grade_columns.filter(|candidate| key(&candidate.maximum) != "readonly").collect();

    let id_columns = ["id", "sisuserid", "sisloginid"].map(|heading| header.find(&[heading]));
    let team = team_index::column(header);
    let people = rows.iter().map(|row| Person {
        name: (0..id).map(|column| row.get(column)).collect::<Vec<_>>().join(", "),
        ids: id_columns.iter().flatten().map(|&column| row.get(column).to_owned()).collect(),
        is_named: true,
        team: team_index::in_row(row, team),
        is_in_mere_group: team_index::has_mere_groups(header),
        line: row.line,
        ..Person::default()
    });
    let people = people.collect();
    let mut header = header.clone();
    header.respell(&HEADINGS);
    // The rest are the teacher's notes and grades.
    let is_staff = |(column, heading): (usize, &String)| {
        !HEADINGS.contains(&heading.as_str()) && Some(column) != team
    };
    let is_staff_column = header.cells.iter().enumerate().map(is_staff).collect();
    let site = Site::Canvas;
    Ok((people, Some(SiteSheet { site, header, preamble, rows, grade_columns, is_staff_column })))
}

/// The assignment called `wanted`, with or without its number; or else the only one.
pub fn choose<'a>(site_sheet: &'a SiteSheet, wanted: Option<&str>) -> Result<&'a GradeColumn> {
    let heading = |candidate: &GradeColumn| site_sheet.header.get(candidate.column);
    let is_wanted = |candidate: &&GradeColumn| {
        wanted.is_none_or(|name| {
            [heading(candidate), &candidate.title].iter().any(|h| key(h) == key(name))
        })
    };
    let found: Vec<&GradeColumn> = site_sheet.grade_columns.iter().filter(is_wanted).collect();
    let all = site_sheet.grade_columns.iter().map(|candidate| format!("`{}`", heading(candidate)));
    let all = all.collect::<Vec<_>>().join(", ");
    let error = match (&found[..], wanted) {
        ([candidate], _) => return Ok(candidate),
        _ if site_sheet.grade_columns.is_empty() => {
            Error::input("this gradebook has no assignment")
                .with_remedy("publish the assignment in Canvas and export again")
        }
        ([], Some(name)) => {
            let titles = site_sheet.grade_columns.iter().map(|candidate| candidate.title.as_str());
            let remedy = text::did_you_mean(name, titles).unwrap_or("use --grade-column".into());
            Error::input(format!("no column is called `{name}`, only {all}")).with_remedy(remedy)
        }
        _ => Error::input(format!("the grades could go in any of {all}"))
            .with_remedy("name one with --grade-column, or with `name` under [assignment]"),
    };
    Err(error.at_line(site_sheet.header.line))
}

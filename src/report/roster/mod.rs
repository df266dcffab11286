//! `--roster`: who is in the class, and for a course site's own sheet, where the grades go.

mod canvas;
mod list;
mod matching;
mod moodle;
mod sheet;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::figures::points;
use super::{Gradebook, csv};
use crate::model::{Error, Result, Site};
use sheet::SheetRow;

pub struct Roster {
    path: PathBuf,
    people: Vec<Person>,
    /// Present when the roster is a sheet that its site imports.
    form: Option<SiteSheet>,
}

struct Person {
    name: String,
    /// The site's own id first, then student numbers, user names and addresses.
    ids: Vec<String>,
    line: usize,
}

struct SiteSheet {
    site: Site,
    header: SheetRow,
    /// Rows between the header and the people.
    preamble: Vec<SheetRow>,
    /// One for each person.
    rows: Vec<SheetRow>,
    targets: Vec<GradeColumn>,
}

/// A column that takes grades.
struct GradeColumn {
    column: usize,
    title: String,
    /// As written in the sheet.
    maximum: String,
}

/// What one kind of roster makes of a sheet that it recognises.
struct ParsedRoster {
    header_width: usize,
    content: Result<(Vec<Person>, Option<SiteSheet>)>,
}

/// Letters and digits alone, composed and in lower case: how names and headings are compared.
fn key(text: &str) -> String {
    text.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &sheet::read_text(path)?).map_err(|error| error.in_file(path))
    }

    fn parse(path: &Path, text: &str) -> Result<Self> {
        let sheets: Vec<_> = sheet::readings(text).collect();
        let kinds = [canvas::read, moodle::read, list::read];
        let reading = kinds.into_iter().find_map(|read| {
            let readings = sheets.iter().filter_map(read);
            readings.max_by_key(|reading| (reading.header_width, reading.content.is_ok()))
        });
        let (people, form) = match reading {
            Some(reading) => reading.content?,
            None => (list::read_bare(&sheets)?, None),
        };
        if people.is_empty() {
            return Err(Error::input("the roster lists nobody"));
        }
        let mut seen = HashSet::new();
        for person in &people {
            let fail = |cause: String| Err(Error::input(cause).at_line(person.line));
            if person.name.contains('\n') || person.ids.iter().any(|id| id.contains('\n')) {
                return fail("a name or id runs over several lines; is a quote left open?".into());
            }
            if let Some(id) = person.ids.first().filter(|id| !id.is_empty() && !seen.insert(*id)) {
                return fail(format!("the id `{id}` is listed twice"));
            }
        }
        Ok(Self { path: path.into(), people, form })
    }

    /// Fails unless it is clear which column takes the grades, and out of how many points.
    pub fn check(&self, column: Option<&str>) -> Result<()> {
        self.form.iter().try_for_each(|form| self.target(form, column).map(drop))
    }

    fn target(&self, form: &SiteSheet, wanted: Option<&str>) -> Result<(usize, Option<f64>)> {
        let target = match form.site {
            Site::Canvas => canvas::choose(form, wanted).map_err(|e| e.in_file(&self.path))?,
            _ => &form.targets[0],
        };
        match sheet::number(&target.maximum) {
            None if !target.maximum.is_empty() => {
                let cause = format!("cannot tell what the maximum grade `{}` is", target.maximum);
                Err(Error::input(cause).in_file(&self.path).with_remedy("write it like 1000.00"))
            }
            maximum => Ok((target.column, maximum.filter(|maximum| *maximum > 0.0))),
        }
    }

    /// The site's sheet with grades filled in, for a gradebook that `enrol` has been through.
    pub fn filled(&self, book: &Gradebook, column: Option<&str>) -> Result<Option<Filled>> {
        let Some(form) = &self.form else { return Ok(None) };
        let (column, maximum) = self.target(form, column)?;
        if !book.rows.iter().any(|row| row.listing.is_some() && row.handed_in()) {
            let error =
                Error::input("no submission belongs to anyone here, so no grades were written");
            return Err(error
                .in_file(&self.path)
                .with_remedy("download this assignment's own sheet"));
        }
        let max_total = book.max_total();
        let scale = maximum.filter(|_| max_total > 0.0).map_or(1.0, |maximum| maximum / max_total);
        let mut rows = form.rows.clone();
        for row in &book.rows {
            let (Some(listing), Some(total)) = (&row.listing, book.total(row)) else { continue };
            let record = &mut rows[listing.index];
            // Someone who handed in nothing may have been excused, or graded some other way.
            let is_excused = record.get(column).eq_ignore_ascii_case("EX");
            if !is_excused && (row.handed_in() || record.get(column).is_empty()) {
                record.cells.resize(form.header.cells.len(), String::new());
                record.cells[column] = points(total * scale);
            }
        }
        let note = maximum.filter(|_| scale != 1.0).map(|maximum| {
            let (from, to) = (points(max_total), points(maximum));
            format!(
                "totals out of {from} were scaled to the {to} points of {}",
                self.path.display()
            )
        });
        let records = [&form.header].into_iter().chain(&form.preamble).cloned().chain(rows);
        Ok(Some(Filled { records: records.collect(), note }))
    }
}

pub struct Filled {
    records: Vec<SheetRow>,
    pub note: Option<String>,
}

impl Filled {
    /// Always UTF-8 with commas, which both sites take by default.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let header = &self.records[0];
        // Canvas compares this one heading exactly, so a mark before it would spoil the import.
        if header.get(0) != "LastName" {
            out.write_all(csv::BYTE_ORDER_MARK)?;
        }
        let rows = self.records.iter().map(|record| {
            let cells = record.cells.iter().map(String::as_str).chain(std::iter::repeat(""));
            cells.take(header.cells.len())
        });
        csv::write_rows(out, rows)
    }
}

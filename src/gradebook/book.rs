//! The gradebook: students by suites, with every grade worked out once.

use super::columns::{self, Column};
use super::policy::{GradingPolicy, Row};
use super::roster::{ChosenColumn, Roster};
use super::strays::{self, Stray};
use super::work::{self, StudentWork};
use super::{attention, enrolment, notes};
use crate::model::{Attention, Error, Report, Result};

pub struct Gradebook<'a> {
    pub report: &'a Report,
    pub columns: Vec<Column<'a>>,
    /// What a full score in each column adds to the final total.
    pub weights: Vec<f64>,
    pub max_total: f64,
    /// The students by name, or in the roster's order and then those who are not on it.
    pub rows: Vec<Row<'a>>,
    /// What a person must look at before trusting the grades.
    pub attention: Vec<Attention>,
    /// What is certain, but worth saying, in how the roster was applied.
    pub warnings: Vec<String>,
    /// Where the grades go in a course site's sheet. An error matters only to whoever writes it.
    sheet: Result<Option<ChosenColumn<'a>>>,
}

impl<'a> Gradebook<'a> {
    /// Grades everyone in `report` or on `roster`. `grade_column` picks a Canvas assignment.
    pub fn new(report: &'a Report, roster: Option<&'a Roster>, grade_column: Option<&str>) -> Self {
        let columns = columns::of(report);
        let mut class = work::by_student(report, &columns);
        let mut sheet = Ok(None);
        if let Some(roster) = roster {
            class = enrolment::enrol(roster, report, class);
            sheet = usable_column(roster, grade_column, &class);
        } else {
            let graded =
                report.results.iter().filter(|r| r.student.is_none() && r.author.is_none());
            let strays: Vec<_> =
                Stray::ungraded(report).chain(graded.map(Stray::of_result)).collect();
            strays::doubt_missing_programs(&mut class, &strays);
        }
        let policy = GradingPolicy::new(&columns, sheet.as_ref().unwrap_or(&None).as_ref());
        let warnings =
            notes::absentees(&class).into_iter().chain(policy.scaling_notice()).collect();
        let rows: Vec<Row> = class.into_iter().map(|work| policy.grade(work)).collect();
        let mut attention = Vec::new();
        if roster.is_some() || rows.iter().any(|row| row.work.is_person) {
            attention.extend(attention::of_ownerless_files(report));
        }
        if report.results.iter().any(|result| result.student.is_some()) {
            attention.extend(attention::of_suites(report, &columns));
        }
        attention.extend(rows.iter().flat_map(|row| row.attention.iter().cloned()));
        Self {
            report,
            weights: columns.iter().map(|column| policy.weight(column)).collect(),
            max_total: policy.max_total(),
            rows,
            attention,
            columns,
            warnings,
            sheet,
        }
    }

    /// Whether the rows are people, rather than files that name nobody.
    pub fn is_class(&self) -> bool {
        self.rows.iter().any(|row| row.work.is_person)
    }

    /// The column that takes the grades, when the roster is a course site's own sheet.
    pub fn site_sheet(&self) -> Result<Option<&ChosenColumn<'a>>> {
        self.sheet.as_ref().map(Option::as_ref).map_err(Error::clone)
    }

    /// The row of the only student who handed anything in, or else one row for all the work.
    pub fn as_one_student(&self) -> Row<'a> {
        let mut rows = self.rows.iter().filter(|row| row.work.handed_in());
        match (rows.next(), rows.next()) {
            (Some(only), None) if only.work.is_person => only.clone(),
            _ => {
                let policy = GradingPolicy::new(&self.columns, self.site_sheet().unwrap_or(None));
                policy.grade(work::combined(self.report, &self.columns))
            }
        }
    }
}

/// The column of the roster's sheet that takes the grades, unless it is another class's sheet.
fn usable_column<'a>(
    roster: &'a Roster,
    wanted: Option<&str>,
    class: &[StudentWork],
) -> Result<Option<ChosenColumn<'a>>> {
    let Some(column) = roster.choose_column(wanted)? else { return Ok(None) };
    if !enrolment::has_listed_work(class) {
        let error = Error::input("no submission belongs to anyone here, so no grades were written");
        return Err(error.in_file(column.path).with_remedy("download this assignment's own sheet"));
    }
    Ok(Some(column))
}

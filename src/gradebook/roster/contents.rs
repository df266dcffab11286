//! What the reader of each kind of roster finds in a sheet.

use super::sheet::SheetRow;
use crate::model::{Result, Site};

pub struct Person {
    pub name: String,
    /// The site's own id first, then student numbers, user names and addresses.
    pub ids: Vec<String>,
    pub line: usize,
}

/// A sheet that a course site exported and will import again.
pub struct SiteSheet {
    pub site: Site,
    pub header: SheetRow,
    /// Rows between the header and the people.
    pub preamble: Vec<SheetRow>,
    /// A row for each person.
    pub rows: Vec<SheetRow>,
    pub grade_columns: Vec<GradeColumn>,
}

/// A column that takes grades.
pub struct GradeColumn {
    pub column: usize,
    pub title: String,
    /// The maximum grade, as written in the sheet.
    pub maximum: String,
}

/// What one kind of roster makes of a sheet that it recognises.
pub struct ParsedRoster {
    pub header_width: usize,
    pub content: Result<(Vec<Person>, Option<SiteSheet>)>,
}

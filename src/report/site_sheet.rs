//! A course site's own sheet, written back with the grades in it.

use std::io::{self, Write};

use super::csv;
use crate::gradebook::{ChosenColumn, Gradebook};
use crate::text::points;

/// Writes the sheet as UTF-8 with commas, which both sites take by default.
pub fn write(out: &mut dyn Write, book: &Gradebook, column: &ChosenColumn) -> io::Result<()> {
    let sheet = column.sheet;
    let records = [&sheet.header].into_iter().chain(&sheet.preamble).chain(&sheet.rows);
    let mut records: Vec<Vec<String>> = records.map(|record| record.cells.clone()).collect();
    for cells in &mut records {
        cells.resize(sheet.header.cells.len(), String::new());
    }
    let people = &mut records[1 + sheet.preamble.len()..];
    // A kept cell stays in the site's own spelling.
    for row in book.rows.iter().filter(|row| row.grade.kept.is_none()) {
        if let (Some(position), Some(total)) = (row.work.roster_position(), row.grade.total) {
            people[position][column.index] = points(total);
        }
    }
    // Canvas compares this one heading exactly, so a mark before it would spoil the import.
    if sheet.header.get(0) != "LastName" {
        out.write_all(csv::BYTE_ORDER_MARK)?;
    }
    csv::write_rows(out, records.into_iter(), &sheet.is_staff_column)
}

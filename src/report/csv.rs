//! The gradebook as a sheet that Excel opens as it is.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::gradebook::Gradebook;
use crate::text::{points, printable_line};

/// The mark without which Excel reads UTF-8 in the system's code page.
pub(super) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub fn write(out: &mut dyn Write, book: &Gradebook) -> io::Result<()> {
    let suites = book.columns.iter().map(|column| column.suite);
    let header =
        ["Student", "ID"].into_iter().chain(suites).chain(["Total", "Late", "Notes", "Sandbox"]);
    let header: Vec<String> = header.map(printable_line).collect();
    let rows = book.rows.iter().map(|row| {
        let grade = &row.grade;
        let mut cells =
            vec![printable_line(&grade.name), printable_line(grade.id.as_deref().unwrap_or(""))];
        let scores = book.columns.iter().map(|column| grade.suites.get(column.suite)?.score);
        cells.extend(scores.chain([grade.total]).map(|score| score.map_or(String::new(), points)));
        cells.push(if grade.late { "late".into() } else { String::new() });
        cells.push(printable_line(grade.notes.join(". ")));
        cells.push(book.report.sandbox.to_string());
        cells
    });
    out.write_all(BYTE_ORDER_MARK)?;
    write_rows(out, [header].into_iter().chain(rows), &[])
}

/// Writes cells that no spreadsheet evaluates, but for the lists in columns that only staff write.
pub(super) fn write_rows<Cells: IntoIterator<Item: AsRef<str>>>(
    out: &mut dyn Write,
    rows: impl Iterator<Item = Cells>,
    is_staff_column: &[bool],
) -> io::Result<()> {
    for row in rows {
        for (index, cell) in row.into_iter().enumerate() {
            let cell = cell.as_ref();
            // The site would import the apostrophe into a comment such as "- no tests".
            let is_comment = is_staff_column.get(index) == Some(&true)
                && cell.trim_start().starts_with(['-', '+']);
            let cell = if is_comment { cell.into() } else { without_formula(cell) };
            out.write_all(if index > 0 { b"," } else { b"" })?;
            // Where Excel splits at semicolons or tabs, a formula could start after a bare one.
            if cell.contains([',', ';', '\t', '"', '\n', '\r']) {
                write!(out, "\"{}\"", cell.replace('"', "\"\""))?;
            } else {
                out.write_all(cell.as_bytes())?;
            }
        }
        out.write_all(b"\r\n")?;
    }
    Ok(())
}

/// Puts an apostrophe before what a spreadsheet would evaluate. A number or a lone dash is safe.
fn without_formula(cell: &str) -> Cow<'_, str> {
    let text = cell.trim_start();
    let is_number = |rest: &str| rest.chars().all(|c| c.is_ascii_digit() || c == '.' || c == ',');
    let is_formula = text.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        && !text.strip_prefix('-').is_some_and(is_number);
    if is_formula { format!("'{cell}").into() } else { cell.into() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gradebook::fixtures::{gradebook, graded, report, written};
    use crate::model::Verdict;

    #[test]
    fn a_judge_error_is_blank_and_a_missing_suite_is_zero() {
        let mut class = report(vec![
            graded("=1+1", "b", Verdict::WrongAnswer, Some(100.0 / 3.0)),
            graded("김민수", "a", Verdict::JudgeError, None),
        ]);
        class.results[0].attempt.late = true;
        let expected = "\u{feff}Student,ID,a,b,Total,Late,Notes,Sandbox\r\n\
            '=1+1,,0,33.33,33.33,late,,landlock\r\n\
            김민수,,,0,,,\"needs attention: class/김민수/a.c: judge error; \
            fix the cause, which is no fault of the program, and run again\",landlock\r\n";
        assert_eq!(written(|out| write(out, &gradebook(&class))), expected);
    }

    #[test]
    fn no_cell_becomes_a_formula() {
        for formula in ["=A1", "+1+1", "-1+1", "@SUM(A1)", " =A1", "\t=A1", "\r=A1", "＝A1"] {
            assert_eq!(without_formula(formula), format!("'{formula}"));
        }
        for plain in ["-", "-1.5", "a=b", ""] {
            assert_eq!(without_formula(plain), plain);
        }
    }
}

//! A verification as text.

use std::collections::HashMap;
use std::time::Duration;

use super::checks::{CheckedSolution, Verification};
use crate::model::{Seconds, Suite, Verdict};
use crate::report::{self, Cell, Style, Table, Tone};
use crate::text;
use crate::text::counted;

/// Past this many cases, those that catch the same solutions share a row.
const LISTED_CASES: usize = 100;
/// Of each kind of finding.
const LISTED_FINDINGS: usize = 30;

/// What `verify` found, for the terminal.
pub fn render(suite: &Suite, found: &Verification, style: Style) -> String {
    let id = text::printable_line(&suite.id);
    let title = suite.title.iter().map(|title| format!(" ({})", text::printable_line(title)));
    let heading =
        format!("{id}{}: {}", title.collect::<String>(), counted(suite.cases.len(), "case"));
    let is_wrong = |checked: &&CheckedSolution| {
        !checked.is_accepted && checked.result.verdict != Verdict::CompileError
    };
    let wrong: Vec<&CheckedSolution> = found.solutions.iter().filter(is_wrong).collect();
    let findings = [
        listed(
            "ok",
            Tone::Good,
            &[&found.passed[..], &Vec::from_iter(margin(found))].concat(),
            style,
        ),
        listed("warning", Tone::Caution, &found.warnings, style),
        listed("failed", Tone::Bad, &found.failures, style),
        listed("broken", Tone::Fault, &found.faults, style),
    ];
    let sections =
        [solutions(found, &wrong, style), catches(suite, &wrong, style), findings.concat()];
    let sections: Vec<String> =
        sections.into_iter().filter(|section| !section.is_empty()).collect();
    let conclusion = match (found.faults.is_empty(), found.failures.is_empty()) {
        (true, true) => style.paint(Tone::Good, &format!("{id} passed")),
        (true, false) => style.paint(Tone::Bad, &format!("{id} failed")),
        (false, _) => style.paint(Tone::Fault, &format!("{id} could not be fully checked")),
    };
    format!("{}\n\n{}{conclusion}\n", style.paint(Tone::Strong, &heading), sections.join("\n"))
}

fn listed(label: &str, tone: Tone, findings: &[String], style: Style) -> String {
    let more = findings.len().checked_sub(LISTED_FINDINGS).filter(|&more| more > 0);
    let more = more.map(|more| format!("and {more} more"));
    let line = |finding: &String| {
        // The rest of a finding is what some program wrote.
        let finding = text::printable(finding.trim_end()).replace('\n', "\n           | ");
        format!("  {}  {finding}\n", style.paint(tone, &format!("{label:7}")))
    };
    findings.iter().take(LISTED_FINDINGS).chain(&more).map(line).collect()
}

fn margin(found: &Verification) -> Option<String> {
    let accepted =
        found.solutions.iter().filter(|checked| checked.is_accepted && checked.is_as_labelled);
    let checked = accepted.max_by(|a, b| a.share_of_limit().total_cmp(&b.share_of_limit()))?;
    let (case, limit) =
        (checked.slowest_case()?, Duration::from_millis(checked.result.time_limit_ms));
    Some(format!(
        "margin: the slowest accepted solution, {}, takes {} of its {} ({:.0}%) on {}",
        checked.result.path,
        report::time(case.cpu_ms),
        Seconds(limit),
        100.0 * checked.share_of_limit(),
        case.name
    ))
}

fn solutions(found: &Verification, wrong: &[&CheckedSolution], style: Style) -> String {
    if found.solutions.is_empty() {
        return String::new();
    }
    let [number, score, time] = ["#", "Score", "Time"].map(Cell::right);
    let [solution, verdict, first] = ["Solution", "Verdict", "First caught by"].map(Cell::left);
    let mut table = Table::with_header([number, solution, verdict, score, time, first]);
    for checked @ CheckedSolution { result, .. } in &found.solutions {
        let number = wrong.iter().position(|other| other.result.path == result.path);
        let (mark, tone) =
            if checked.is_as_labelled { ("", Tone::Good) } else { (" !", Tone::Bad) };
        let is_cut_short = result.verdict == Verdict::TimeLimit
            && result.cases.iter().any(|case| case.verdict == Verdict::Skipped);
        table.push([
            Cell::right(number.map(|index| (index + 1).to_string()).unwrap_or_default()),
            Cell::left(&result.path),
            Cell::left(format!("{}{mark}", result.verdict)).toned(tone),
            Cell::right(format!(
                "{}{}",
                if is_cut_short { "≥ " } else { "" },
                report::score(result)
            )),
            Cell::right(
                checked.slowest_case().map(|case| report::time(case.cpu_ms)).unwrap_or_default(),
            ),
            Cell::left(result.first_failure().map_or("", |case| &case.name)),
        ]);
    }
    table.lines(style).map(|line| format!("  {line}")).collect()
}

/// A row for each case, and a column for each wrong solution.
fn catches(suite: &Suite, wrong: &[&CheckedSolution], style: Style) -> String {
    if wrong.is_empty() {
        return String::new();
    }
    let mut rows: Vec<(&str, Vec<Verdict>, usize)> = Vec::new();
    let mut row_of = HashMap::new();
    for (index, case) in suite.cases.iter().enumerate() {
        let verdicts: Vec<_> =
            wrong.iter().map(|checked| checked.result.cases[index].verdict).collect();
        match *row_of.entry(verdicts.clone()).or_insert(rows.len()) {
            row if row < rows.len() && suite.cases.len() > LISTED_CASES => rows[row].2 += 1,
            _ => rows.push((&case.name, verdicts, 0)),
        }
    }
    let numbers = (1..=wrong.len()).map(|number| Cell::right(number.to_string()));
    let mut table = Table::with_header(std::iter::once(Cell::left("Case")).chain(numbers));
    for (name, verdicts, alike) in rows {
        let name =
            if alike == 0 { name.into() } else { format!("{name} and {alike} more like it") };
        let marks = verdicts.into_iter().map(|verdict| match verdict {
            Verdict::Accepted => Cell::right(".").toned(Tone::Faint),
            Verdict::Skipped => Cell::right(""),
            failure => Cell::right(&failure.code()[..1]).toned(failure),
        });
        table.push(std::iter::once(Cell::left(name)).chain(marks));
    }
    let key = style.paint(
        Tone::Faint,
        "W, T, M, O, R, J: the verdict's first letter; a dot: passed; blank: not run",
    );
    table.lines(style).chain([key + "\n"]).map(|line| format!("  {line}")).collect()
}

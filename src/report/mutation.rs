//! The outcome of `grader mutate` on the screen or in a log.

use super::evidence::{self, Evidence};
use super::search::{self, INDENT};
use super::{Style, Tone, figures};
use crate::model::{MutantCounts, MutationReport, MutationResult};
use crate::text::{counted, printable_line};

pub fn text(report: &MutationReport, style: Style) -> String {
    let mut text: String = report.results.iter().map(|result| block(result, style)).collect();
    let MutantCounts { total, not_tried, not_built, identical, caught, unbroken, wrong } =
        report.mutants;
    let (tone, mutants) = (
        if report.results.is_empty() { Tone::Good } else { Tone::Bad },
        counted(total - not_tried, "mutant"),
    );
    let mut heading = format!("{}: {wrong} of {mutants} wrong but accepted", report.suite);
    if report.results.len() > wrong {
        heading +=
            &format!(", and {}", counted(report.results.len() - wrong, "unchanged solution"));
    }
    text += &format!("{}\n", style.paint(tone, &printable_line(heading)));
    let rest = [
        (caught, "caught by the suite".into()),
        (
            unbroken,
            format!(
                "passed the suite and at least {}",
                counted(report.tried as usize, "further input")
            ),
        ),
        (identical, "built to the same program".into()),
        (not_built, "did not build".into()),
        (not_tried, "more not tried; --mutants allows more".into()),
    ];
    for (count, what) in rest.into_iter().filter(|(count, _): &(_, String)| *count > 0) {
        text += &format!("{count:>6} {what}\n");
    }
    let saved =
        report.saved.iter().map(|path| Evidence::Statement(format!("in the suite as {path}")));
    let error = report.error.iter().map(|error| Evidence::quote_text("stopped", error));
    text += &evidence::text(&saved.chain(error).collect::<Vec<_>>(), style, "", None);
    let advice = if report.results.is_empty() || !report.saved.is_empty() {
        ""
    } else {
        "--save adds cases for them; "
    };
    let setting = format!(
        "{advice}--seed {} repeats this search; {}",
        report.seed,
        figures::sandbox(report.sandbox)
    );
    text + &style.paint(Tone::Faint, &setting)
        + "\n"
        + &search::interruption(report.complete, style)
}

fn block(MutationResult { solution, change, found }: &MutationResult, style: Style) -> String {
    let verdict = found.example.verdict;
    let (place, diff) = match change {
        None => (format!("{solution}, as it stands"), String::new()),
        Some(change) => {
            let line = |tone, sign, text| {
                format!(
                    "{INDENT}{}\n",
                    style.paint(tone, &printable_line(format!("{sign} {text}")))
                )
            };
            let file = if solution.ends_with(&change.file) {
                String::new()
            } else {
                format!("/{}", change.file)
            };
            let diff = line(Tone::Bad, '-', &change.before) + &line(Tone::Good, '+', &change.after);
            (format!("{solution}{file}:{}", change.line), diff)
        }
    };
    let (mark, meaning) =
        (style.paint(verdict.into(), &format!("{:3}", verdict.code())), verdict.meaning());
    let below = search::below(&search::evidence_of(found), style);
    format!(
        "{mark}  {}: {meaning}; {}\n{diff}{below}\n",
        printable_line(place),
        search::shrinking(found)
    )
}

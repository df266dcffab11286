//! The outcome of `grader stress` on the screen or in a log.

use super::evidence::{self, Evidence};
use super::figures;
use super::{Style, Tone};
use crate::model::{Finding, SearchReport, SearchResult, Shrinking};
use crate::text::{counted, printable_line};

pub(super) const INDENT: &str = "     ";
const QUOTED_LINES: usize = 30;

pub fn text(report: &SearchReport, style: Style) -> String {
    let mut text: String = report.results.iter().map(|result| block(result, style)).collect();
    let broken = report.results.iter().filter(|result| result.found.is_some()).count();
    let tally = format!("{broken} of {} broken", counted(report.results.len(), "submission"));
    let setting =
        format!("--seed {} repeats this search; {}", report.seed, figures::sandbox(report.sandbox));
    text +=
        &format!("{}; {}\n", style.paint(Tone::Strong, &tally), style.paint(Tone::Faint, &setting));
    text + &interruption(report.complete, style)
}

pub(super) fn interruption(is_complete: bool, style: Style) -> String {
    match is_complete {
        true => String::new(),
        false => style.paint(Tone::Caution, "Interrupted before the search was over") + "\n",
    }
}

pub(super) fn evidence_of(found: &Finding) -> Vec<Evidence<'_>> {
    // The run's own excerpt of the input is short, and here the input is the point.
    let whole = |part| match part {
        Evidence::Quote(quote) if quote.label == evidence::INPUT => {
            Evidence::quote_text(evidence::INPUT, &found.example.input)
        }
        part => part,
    };
    evidence::of_case(&found.run).into_iter().map(whole).collect()
}

pub(super) fn below(parts: &[Evidence], style: Style) -> String {
    evidence::text(parts, style, INDENT, Some(QUOTED_LINES))
}

fn block(result: &SearchResult, style: Style) -> String {
    let tried = counted(result.tried as usize, "input");
    let (mark, tone, summary) = match (&result.found, &result.error) {
        (Some(found), _) => {
            let (verdict, shrinking) = (found.example.verdict, shrinking(found));
            (
                verdict.code(),
                verdict.into(),
                format!("{} after {tried}; {shrinking}", verdict.meaning()),
            )
        }
        (None, Some(_)) if result.tried == 0 => ("--", Tone::Fault, "not searched".into()),
        (None, Some(_)) => ("--", Tone::Fault, format!("stopped after {tried}")),
        (None, None) => ("ok", Tone::Good, format!("passed {tried}")),
    };
    let mut parts = result.found.as_ref().map(evidence_of).unwrap_or_default();
    parts.extend(result.error.iter().map(|error| Evidence::quote_text("cause", error)));
    parts.extend(
        result.saved_to.iter().map(|path| Evidence::Statement(format!("in the suite as {path}"))),
    );
    let below = below(&parts, style);
    let (mark, gap) =
        (style.paint(tone, &format!("{mark:3}")), if parts.is_empty() { "" } else { "\n" });
    format!("{mark}  {}: {summary}\n{below}{gap}", printable_line(&result.path))
}

pub(super) fn shrinking(found: &Finding) -> &'static str {
    match found.shrinking {
        Shrinking::Minimal => "shrunk to a minimal one",
        Shrinking::Unfinished => "shrinking was cut short",
        Shrinking::Generated => "the smallest generated, as shrinking needs a validator",
    }
}

//! What follows from a suite's commands and comparisons, once all are known.

use std::collections::BTreeSet;

use super::cases::NO_OUTPUTS;
use super::commands::SuiteCommands;
use super::rules::rules_of;
use crate::compare::{compare, pattern_fault};
use crate::model::{
    Blob, Case, Comparison, Error, LooseComparison, RecordedPart, Result, Suite, TokenRules,
};
use crate::suite::demand::Demand;
use crate::suite::settings::Settings;
use crate::text;

pub fn complete(suite: &mut Suite, settings: &Settings, demand: Demand) -> Result<()> {
    check_patterns(suite, settings)?;
    warn_of_answers_without_numbers(suite)?;
    let Some(stated) = suite.submission.clone() else { return Ok(()) };
    check_interaction(suite, settings)?;
    check_outputs_were_recorded(suite, demand);
    let commands = SuiteCommands::of(suite, &stated);
    let written =
        suite.cases.iter().flat_map(|case| &case.expected.files).map(|file| file.name.clone());
    let outputs: BTreeSet<String> = written.chain(stated.output_file.clone()).collect();
    let rules = rules_of(suite);
    rules.runs_in_project |= !commands.is_empty();
    (rules.needed_tools, rules.named_tools) =
        (commands.needed_tools(&stated), commands.named_tools(&stated));
    rules.program_names = commands.program_names(&stated);
    rules.named_folders = commands.named_folders();
    rules.memory_tools = commands.memory_tools(&stated);
    rules.outputs = Vec::from_iter(outputs);
    Ok(())
}

/// Takes the mark for "no file" out of the expected files, and warns where there is neither.
fn check_outputs_were_recorded(suite: &mut Suite, demand: Demand) {
    let mut unrecorded = Vec::new();
    for case in &mut suite.cases {
        if case.recording.parts == [RecordedPart::Files] && case.expected.files.is_empty() {
            unrecorded.push(case.name.clone());
        }
        case.recording.has_no_files_mark =
            case.expected.files.iter().any(|file| file.name == NO_OUTPUTS);
        case.expected.files.retain(|file| file.name != NO_OUTPUTS);
    }
    if !unrecorded.is_empty() && demand == Demand::Complete {
        let (id, names) = (&suite.id, text::listed(&unrecorded));
        suite.doubt(format!(
            "suite {id}: no file is recorded or checked for {names}; run `grader gen`"
        ));
    }
}

fn warn_of_answers_without_numbers(suite: &mut Suite) -> Result<()> {
    let numbers = Comparison::Loose(LooseComparison::Numbers, TokenRules::default());
    for case in &suite.cases {
        if let (Comparison::Loose(LooseComparison::Numbers, _), Some(answer)) =
            (suite.comparison_for(case), &case.answer)
            && let answer = answer.read()?
            && !answer.trim_ascii().is_empty()
            && matches!(compare(numbers, &answer[..], &b""[..]), Ok(None))
        {
            suite.warnings.push(format!(
                "suite {}: the answer of {} has no number, so any output without one passes; give that case a `checker` of its own",
                suite.id, case.name
            ));
        }
    }
    Ok(())
}

fn check_patterns(suite: &Suite, settings: &Settings) -> Result<()> {
    for case in suite.cases.iter().filter(|case| suite.comparison_for(case).takes_pattern()) {
        let files = case.expected.files.iter().map(|file| &file.content);
        for pattern in case.answer.iter().chain(&case.expected.stderr).chain(files) {
            let bytes = pattern.read()?;
            if let Some(fault) =
                pattern_fault(&text::decode(&bytes)).filter(|_| !text::is_binary(&bytes))
            {
                return Err(pattern_error(
                    pattern,
                    format!("not a regular expression: {fault}"),
                    settings,
                ));
            }
        }
    }
    Ok(())
}

fn pattern_error(pattern: &Blob, cause: String, settings: &Settings) -> Error {
    if let Some(path) = pattern.path() {
        return Error::input(cause).in_file(crate::suite::location::shown(path)).at_line(1);
    }
    let mut stated = settings
        .keys
        .case
        .iter()
        .flat_map(|table| [&table.get_ref().stdout, &table.get_ref().stderr])
        .flatten();
    match stated.find(|text| pattern.read().is_ok_and(|bytes| *bytes == *text.get_ref().as_bytes()))
    {
        Some(text) => settings.error(text, cause),
        None => Error::input(cause),
    }
}

/// An interactor has the program's streams, so nothing else can be expected of them.
fn check_interaction(suite: &Suite, settings: &Settings) -> Result<()> {
    let expects_more = |case: &Case| {
        let expected = &case.expected;
        expected.stderr.is_some()
            || expected.exit.is_some()
            || !expected.files.is_empty()
            || !expected.absent.is_empty()
            || case.comparison.is_some()
    };
    let is_interactive = suite.checker.is_interactive();
    let has_output_file =
        suite.submission.as_ref().is_some_and(|rules| rules.output_file.is_some());
    let cause =
        "an interactor alone judges a case, which can then expect no stream, status or file";
    settings.require(
        &settings.keys.checker,
        |_| !is_interactive || !(has_output_file || suite.cases.iter().any(expects_more)),
        cause,
    )
}

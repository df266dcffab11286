//! Runs a reference on a case, for `gen` to take its expectations from.

use std::collections::BTreeMap;

use super::case_run::CaseRun;
use super::expectations::examine;
use super::observation::{Observation, files_in};
use crate::exec::Executor;
use crate::model::{Blob, Error, NamedFile, RecordedPart, Result, Verdict};
use crate::runner::{Ending, Launch};

pub struct Recorded {
    pub output: Blob,
    pub stderr: Blob,
    pub status: i32,
    /// Those that the run made or changed.
    pub files: Vec<NamedFile>,
    /// How it differs from what its case expects.
    pub objection: Option<String>,
}

/// Fails if the reference has a fault.
pub fn record_case(executor: &mut Executor, run: CaseRun) -> Result<Recorded> {
    let case = &run.data.case;
    let failed =
        |what: &str| Error::judge(format!("on {}, the reference {}", case.name, what.trim_end()));
    if let Some(message) = run.set_up(executor)?.failure {
        return Err(failed(&format!("does not get through the set-up:\n{message}")));
    }
    let (files, wants_files) = (run.files()?, case.recording.has(RecordedPart::Files));
    let observe = |executor: &mut Executor| {
        if !wants_files {
            return Observation::of_case(executor, run, &case.input);
        }
        let launch = Launch { collect: vec![String::new()], ..run.launch(&files) };
        Observation::of_launch(executor, launch, &case.input)
    };
    let seen = executor.attempt_undisturbed(observe, |seen| seen.finished.facts.may_be_spoilt())?;
    let mut outcome = run.outcome_of(&seen.finished);
    let (Verdict::Accepted, Ending::Exited(status)) = (outcome.verdict, seen.finished.facts.ending)
    else {
        let detail = outcome.detail;
        let said = detail.finding.or(detail.stderr).map(|said| said.text).unwrap_or_default();
        let is_status = matches!(seen.finished.facts.ending, Ending::Exited(1..126))
            && case.expected.exit.is_none();
        let advice = if is_status { " (if it should, state `exit` or record it)" } else { "" };
        return Err(failed(&format!("fails: {}{advice}\n{said}", detail.message)));
    };
    examine(&mut outcome, run, &seen, true)?;
    let objection = Some(outcome.detail.message).filter(|_| outcome.verdict.is_failure());
    let unwritten =
        || failed(&format!("did not write `{}`", run.output_file().unwrap_or_default()));
    let output = match seen.output(run) {
        Some(output) => Blob::memory(output.read()?),
        None if case.recording.has(RecordedPart::Stdout) => return Err(unwritten()),
        None => Blob::Embedded(b""),
    };
    let mut before = BTreeMap::new();
    for bundle in files.iter().filter(|_| wants_files) {
        before.extend(files_in(bundle)?);
    }
    let mut written = Vec::new();
    for (name, content) in &seen.files {
        let is_unchanged =
            before.get(name).is_some_and(|old| old.read().ok() == content.read().ok());
        if !is_unchanged && !is_by_product(name) && run.output_file() != Some(name) {
            written.push(NamedFile { name: name.clone(), content: content.clone() });
        }
    }
    Ok(Recorded {
        output,
        stderr: Blob::memory(seen.finished.stderr_end),
        status,
        files: written,
        objection,
    })
}

/// What runtimes and tools leave in their home, which is the working folder.
fn is_by_product(name: &str) -> bool {
    let folders = name.split('/').rev().skip(1);
    folders.into_iter().any(|folder| {
        folder.starts_with('.') || folder == "__pycache__" || folder.starts_with("hsperfdata_")
    })
}

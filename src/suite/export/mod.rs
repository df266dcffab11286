//! Writes a suite's samples as a suite of their own, for students to run.
//!
//! Nothing is copied from the suite's folder as such. `contents` lists what the loaded samples
//! use, `secrets` checks what they share with the rest, and `destination` writes that list.

mod contents;
mod destination;
mod fixtures;
mod secrets;

use std::path::Path;

use crate::model::{Case, CaseAction, Error, Result, Suite};
use contents::ExportContents;

pub struct ExportSummary {
    pub samples: usize,
    /// The code and the shared files that went out, by their paths in the export.
    pub to_review: Vec<String>,
    /// The fixtures that stayed behind, since only secret cases name them.
    pub left_out: Vec<String>,
}

/// Fails for all that can be told before the suite's time limit is known.
pub fn check_export(suite: &Suite, folder: &Path) -> Result<()> {
    let refusal = |cause: &str| Error::input(format!("suite {}: {cause}", suite.id));
    if !suite.cases.iter().any(|case| case.sample) {
        let is_interactive = suite.checker.is_interactive();
        let remedy =
            if is_interactive && suite.cases.iter().any(|case| case.name.starts_with("sample/")) {
                "an interactive package keeps even its samples' inputs from students"
            } else {
                "a sample is a case in a `sample` folder, or a test file under `sample` in [tests]"
            };
        return Err(refusal("it has no sample to export").with_remedy(remedy));
    }
    let shares_files =
        |case: &&Case| case.setup.is_some() && !matches!(case.action, CaseAction::UnitTest(_));
    if let Some(case) = suite.cases.iter().filter(shares_files).find(|case| !case.sample) {
        let cause = format!("its samples share their files with the secret case `{}`", case.name);
        return Err(refusal(&cause).with_remedy("put the samples in a suite of their own"));
    }
    destination::check(suite, folder)
}

/// Writes the samples of a suite whose time limit is final.
pub fn write_export(suite: &Suite, folder: &Path) -> Result<ExportSummary> {
    check_export(suite, folder)?;
    let (suite, left_out) = &fixtures::without_secret_fixtures(suite);
    let ExportContents { files, shared } = ExportContents::of(suite)?;
    secrets::check(suite, &shared)?;
    destination::write(&files, folder)?;
    Ok(ExportSummary {
        samples: suite.cases.iter().filter(|case| case.sample).count(),
        left_out: left_out.clone(),
        to_review: shared.into_iter().map(|one| one.path).collect(),
    })
}

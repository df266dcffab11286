//! Runs a case, and keeps all that it printed and the files that are asked for.

use std::collections::BTreeMap;

use super::case_run::CaseRun;
use crate::exec::{self, Captured, Executor, capture, stdin_of};
use crate::model::{Blob, Excerpt, Result};
use crate::runner::bundle::Bundle;
use crate::runner::{Finished, Launch, RunError, StderrHandling};
use crate::text;

/// How much of standard error can be compared.
const MOST_STDERR: usize = 8 << 20;

pub struct Observation {
    pub finished: Finished,
    pub stdout: Captured,
    pub files: BTreeMap<String, Blob>,
}

impl Observation {
    /// Runs the case on `input`, and brings back what it has expectations of.
    pub fn of_case(executor: &mut Executor, run: CaseRun, input: &Blob) -> Result<Self, RunError> {
        let expected = run.data.case.expected.files.iter().map(|file| file.name.clone());
        let collect = expected.chain(run.output_file().map(String::from)).collect();
        let files = run.files()?;
        Self::of_launch(executor, Launch { collect, ..run.launch(&files) }, input)
    }

    pub fn of_launch(
        executor: &mut Executor,
        launch: Launch,
        input: &Blob,
    ) -> Result<Self, RunError> {
        let launch = Launch { stderr: StderrHandling::Whole(MOST_STDERR), ..launch };
        let stdin = stdin_of(input, input.size()?, executor.sandbox)?;
        let mut running = executor.worker.start(&launch, stdin)?;
        let stdout = capture(executor.sandbox, &mut running)?;
        let finished = running.finish()?;
        let files = finished.collected.as_ref().map(files_in).transpose()?.unwrap_or_default();
        Ok(Self { finished, stdout, files })
    }

    /// None if nothing was printed.
    pub fn end_of_stdout(&self) -> Option<Excerpt> {
        const SHOWN_BYTES: usize = 2 << 10;
        let printed = self.stdout.blob().read().ok().filter(|printed| !printed.is_empty())?;
        let excerpt = text::tail_excerpt(&printed, printed.len() as u64, SHOWN_BYTES);
        Some(Excerpt { text: self.finished.without_scratch_path(&excerpt.text), ..excerpt })
    }

    /// Standard output, or the file that stands for it. None if that was not written.
    pub fn output(&self, run: CaseRun) -> Option<&Blob> {
        run.output_file().map_or(Some(self.stdout.blob()), |name| self.files.get(name))
    }
}

pub fn files_in(bundle: &Bundle) -> Result<BTreeMap<String, Blob>> {
    let files = exec::files_in(bundle.stream(), |_| true)?;
    Ok(files.into_iter().map(|file| (file.name, file.content)).collect())
}

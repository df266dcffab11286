//! Runs a program for what it prints: a reference, a generator or a validator.

use super::capture::Captured;
use super::case::working_files;
use super::material::stdin_of;
use super::{Executable, Lane};
use crate::model::{Blob, Excerpt, Limits, NamedFile, Result};
use crate::runner::{Ending, Launch};

pub struct ToolRun {
    pub output: Captured,
    /// None if it did not end by itself with a status.
    pub status: Option<i32>,
    /// Such as "exited with status 1". None after status 0 within the limits.
    pub failure: Option<String>,
    pub stderr: Option<Excerpt>,
}

impl Lane<'_> {
    pub fn run_tool(
        &mut self,
        tool: &Executable,
        args: &[String],
        input: &Blob,
        limits: Limits,
    ) -> Result<ToolRun> {
        self.run_tool_among(&[], tool, args, input, limits)
    }

    /// As `run_tool`, with a case's `files` in the working folder.
    pub fn run_tool_among(
        &mut self,
        files: &[NamedFile],
        tool: &Executable,
        args: &[String],
        input: &Blob,
        limits: Limits,
    ) -> Result<ToolRun> {
        let (judge, files) = (self.judge, working_files(files)?);
        let launch = Launch { files: files.iter().collect(), ..tool.launch(args, limits) };
        let run = |lane: &mut Self| {
            // The second worker, so that a submission's folder stays mounted in the first.
            let mut run =
                lane.second_worker.start(&launch, stdin_of(input, input.size()?, judge)?)?;
            Ok((judge.capture(&mut run)?, run.finish()?))
        };
        let (output, finished) =
            self.attempt_uncrowded(run, |(_, finished)| finished.facts.crowded)?;
        let status = match (finished.facts.stopped, finished.facts.ending) {
            (None, Ending::Exited(status)) => Some(status),
            _ => None,
        };
        let failure = tool.fault(&finished, limits).map(|(_, message)| message);
        let mut stderr = tool.stderr_of(&finished);
        stderr
            .iter_mut()
            .for_each(|excerpt| excerpt.text = tool.staged.with_given_names(&excerpt.text));
        Ok(ToolRun { output, status, failure, stderr })
    }
}

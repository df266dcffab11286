//! Runs a program for what it prints: a reference, a generator or a validator.

use std::time::Duration;

use super::case_run::{stderr_of, working_files};
use super::fault::fault_of;
use super::observation::files_in;
use crate::build::Executable;
use crate::exec::{Captured, Executor, capture, stdin_of};
use crate::model::{Blob, Error, Excerpt, Limits, NamedFile, Result};
use crate::runner::Ending;

/// What a tool is given.
#[derive(Clone, Copy)]
pub struct ToolCall<'a> {
    pub args: &'a [String],
    pub input: &'a Blob,
    /// Placed in its working folder.
    pub files: &'a [NamedFile],
    pub limits: Limits,
    /// The file that it writes, which then stands for what it printed.
    pub output_file: Option<&'a str>,
}

impl<'a> ToolCall<'a> {
    pub fn on_input(input: &'a Blob, limits: Limits) -> Self {
        Self { args: &[], input, files: &[], limits, output_file: None }
    }
}

pub struct ToolRun {
    pub output: Captured,
    /// None if it did not end by itself with a status.
    pub status: Option<i32>,
    /// Such as "exited with status 1". None after status 0 within the limits.
    pub failure: Option<String>,
    pub stderr: Option<Excerpt>,
}

pub fn run_tool(executor: &mut Executor, tool: &Executable, call: ToolCall) -> Result<ToolRun> {
    let sandbox = executor.sandbox;
    let files = working_files(tool.staged.working_files.iter().chain(call.files))?;
    let mut launch = tool.launch(call.args, call.limits);
    launch.files.extend(&files);
    launch.collect.extend(call.output_file.map(String::from));
    let run = |executor: &mut Executor| {
        let stdin = stdin_of(call.input, call.input.size()?, sandbox)?;
        let mut running = executor.tool_worker.start(&launch, stdin)?;
        Ok((capture(sandbox, &mut running)?, running.finish()?))
    };
    let (mut output, finished) =
        executor.attempt_undisturbed(run, |(_, finished)| finished.facts.may_be_spoilt())?;
    let status = match (finished.facts.stopped, finished.facts.ending) {
        (None, Ending::Exited(status)) => Some(status),
        _ => None,
    };
    let mut failure =
        fault_of(tool, &finished, &finished.facts, call.limits).map(|(_, message)| message);
    if let Some(name) = call.output_file {
        let mut written =
            finished.collected.as_ref().map(files_in).transpose()?.unwrap_or_default();
        match written.remove(name) {
            Some(content) => output = capture(sandbox, content.open()?)?,
            None => failure = failure.or(Some(format!("did not write `{name}`"))),
        }
    }
    Ok(ToolRun { output, status, failure, stderr: stderr_of(tool, &finished) })
}

/// An error unless a language's own hello-world program does what it should.
pub fn run_hello(executor: &mut Executor, hello: &Executable) -> Result<()> {
    let limits = Limits { time: Duration::from_secs(10), ..Limits::default() };
    let run = run_tool(executor, hello, ToolCall::on_input(&Blob::memory([]), limits))?;
    let failure = match run.failure {
        None if run.output.blob().read()?.trim_ascii() == b"hello" => return Ok(()),
        failure => failure.unwrap_or("did not print `hello`".into()),
    };
    let (language, said) = (&hello.staged.language().id, run.stderr.unwrap_or_default().text);
    Err(Error::judge(format!("a hello-world program in {language} {failure}\n{said}").trim_end()))
}

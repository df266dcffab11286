//! Runs the program with which an ICPC package adds up a group's results.

use std::time::Duration;

use crate::build::Builder;
use crate::exec::Executor;
use crate::judge::{ToolCall, run_tool};
use crate::model::{Blob, ByteSize, Error, Limits, Result, Suite};

const LIMITS: Limits =
    Limits { time: Duration::from_secs(10), memory: ByteSize::mib(1024), output: ByteSize::mib(1) };

/// What it prints for this input.
pub fn ask(
    builder: &Builder,
    executor: &mut Executor,
    suite: &Suite,
    args: &[String],
    input: &str,
) -> Result<String> {
    let input = Blob::memory(input);
    let Some(program) = &suite.custom_grader else { return Ok(String::new()) };
    let grader = builder.build_tool(executor, &builder.stage(program)?, "custom grader")?;
    let run = run_tool(executor, &grader, ToolCall { args, ..ToolCall::on_input(&input, LIMITS) })?;
    if let Some(failure) = run.failure {
        let said = run.stderr.unwrap_or_default().text;
        return Err(Error::judge(format!("the custom grader {failure}\n{said}").trim_end()));
    }
    Ok(String::from_utf8_lossy(&run.output.blob().read()?).into())
}

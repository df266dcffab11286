//! `grader solve`.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use super::exit::Exit;
use super::options::JudgeArgs;
use crate::config::Config;
use crate::grade::prepare_without_answers;
use crate::judge::{ToolCall, run_tool};
use crate::model::{Blob, Error, Result, Tool};
use crate::reference;
use crate::report::{self, Destination};

const STDIN: &str = "standard input";

#[derive(Debug, clap::Args)]
pub struct SolveArgs {
    /// A suite's id or folder
    suite: String,
    #[command(flatten)]
    judge: JudgeArgs,
}

pub fn solve(args: &SolveArgs, config: &Config) -> Result<Exit> {
    let catalog = args.judge.catalog(config)?;
    let suite = Arc::new(catalog.load_draft(&args.suite)?);
    let Some(solver) = &suite.reference else {
        let error = Error::input(format!("suite {} has no reference solver", suite.id));
        return Err(error.with_remedy("name one with `reference` in its suite.toml"));
    };
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input).map_err(Error::reading(Path::new(STDIN)))?;
    match solver {
        Tool::Builtin(id) => {
            let problem = reference::find(id)
                .ok_or_else(|| Error::input(format!("no built-in problem is called `{id}`")))?;
            report::print(&problem.solve(&input).map_err(|error| error.in_file(STDIN))?);
        }
        Tool::Program(program) => {
            args.judge.with_judge(args.judge.start_sandbox()?, config, &catalog, &[], |judge| {
                let (prepared, mut executor) =
                    (prepare_without_answers(judge, &suite), judge.pool.executor());
                let (staged, input) =
                    (prepared.stage_reference(program)?, prepared.clean(&Blob::memory(input))?);
                let executable = judge.builder.build_tool(&mut executor, &staged, "reference")?;
                let call =
                    ToolCall::on_input(&input.blob, prepared.stated_limits(&program.language));
                let run = run_tool(&mut executor, &executable, call)?;
                if let Some(failure) = run.failure {
                    let stderr = run
                        .stderr
                        .map(|stderr| format!("\n{}", stderr.text.trim_end()))
                        .unwrap_or_default();
                    return Err(Error::judge(format!("the reference {failure}{stderr}")));
                }
                let mut answer = run.output.blob().open()?;
                Destination::Stdout.write(|out| io::copy(&mut answer, out).map(drop))
            })?
        }
    }
    Ok(Exit::Success)
}

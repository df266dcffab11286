//! `grader solve`.

use std::io::{self, Read};
use std::path::Path;

use super::Exit;
use super::options::JudgeArgs;
use crate::config::Config;
use crate::model::{Blob, Error, Result, Tool};
use crate::report::{self, Destination};
use crate::{judge, reference};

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
    let suite = catalog.load_draft(&args.suite)?;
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
                let (mut lane, input) =
                    (judge.lane(), judge.clean(&Blob::memory(input), suite.normalize)?);
                let executable = lane.build_tool(program, "reference")?;
                let run = lane.run_tool(
                    &executable,
                    &[],
                    input.blob(),
                    judge::limits_for(&suite, &program.language),
                )?;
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

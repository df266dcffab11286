//! `grader verify`.

use std::sync::Arc;

use super::exit::{Exit, complain};
use super::options::JudgeArgs;
use super::selection::chosen_suites;
use crate::config::Config;
use crate::model::Result;
use crate::report::{self, ColorChoice, Progress, Style};
use crate::runner::interrupt;
use crate::verify::{self, Verification, render};

#[derive(Debug, clap::Args)]
pub struct VerifyArgs {
    /// Ids, folders or zips [default: the current folder if it is a suite, else all configured suites]
    #[arg(value_name = "SUITE")]
    suites: Vec<String>,
    #[command(flatten)]
    judge: JudgeArgs,
}

pub fn verify(args: &VerifyArgs, config: &Config) -> Result<Exit> {
    let sandbox = args.judge.start_sandbox()?;
    let catalog = args.judge.catalog(config)?;
    let load = |name: &String| match catalog.load(name) {
        Ok(suite) => Ok((suite, None)),
        Err(gap) => catalog.load_draft(name).map(|draft| (Arc::new(draft), Some(gap))),
    };
    // One that cannot be read does not keep the others from being checked.
    let suites: Vec<Result<_>> = chosen_suites(&args.suites, &catalog).iter().map(load).collect();
    args.judge.with_judge(sandbox, config, &catalog, &[], |judge| {
        let (progress, style) = (Progress::new(), Style::of(std::io::stdout(), ColorChoice::Auto));
        let suites = suites.into_iter().take_while(|_| !interrupt::is_requested());
        let exits = suites.enumerate().map(|(index, loaded)| {
            let (suite, gap) = match loaded {
                Ok(loaded) => loaded,
                Err(error) => return complain(&error),
            };
            match verify::verify(judge, &suite, gap, &|event| progress.handle(event)) {
                Ok(found) => {
                    report::print(
                        &["\n".repeat(index.min(1)), render(&suite, &found, style)].concat(),
                    );
                    exit_for(&found)
                }
                Err(error) => complain(&error),
            }
        });
        Ok(exits.max().unwrap_or(Exit::Success))
    })
}

fn exit_for(found: &Verification) -> Exit {
    match (found.faults.is_empty(), found.failures.is_empty()) {
        (false, _) => Exit::NotJudged,
        (true, false) => Exit::Failure,
        (true, true) => Exit::Success,
    }
}

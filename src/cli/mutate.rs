//! `grader mutate`.

use std::num::NonZeroUsize;

use globset::Glob;

use super::exit::Exit;
use super::options::{JudgeArgs, above_zero};
use super::search_args::SearchArgs;
use crate::config::Config;
use crate::model::{Result, Seconds};
use crate::mutate::{self, MutateOptions};
use crate::report::{self, Destination, Progress};
use crate::stress::check_searchable;

#[derive(Debug, clap::Args)]
pub struct MutateArgs {
    /// An id, a folder or a zip
    suite: String,
    /// How long to search in all, once the mutants have run on the suite [default: 1 for each that passes, and at least 10]
    #[arg(long, value_name = "N", value_parser = above_zero::<Seconds>)]
    seconds: Option<Seconds>,
    /// Try at most this many mutants, chosen by the seed
    #[arg(long, value_name = "N", default_value = "1000")]
    mutants: NonZeroUsize,
    /// Mutate only the accepted solutions whose name matches, such as '*.cpp'
    #[arg(long, value_name = "GLOB")]
    solution: Option<Glob>,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    judge: JudgeArgs,
}

pub fn mutate(args: &MutateArgs, config: &Config) -> Result<Exit> {
    let json = args.search.json.as_deref().map(Destination::open).transpose()?;
    let sandbox = args.judge.start_sandbox()?;
    let catalog = args.judge.catalog(config)?;
    let solutions = args.solution.as_ref().map(Glob::compile_matcher);
    let suite =
        mutate::with_oracle(&*catalog.load(&args.suite)?, solutions.as_ref(), &config.languages);
    check_searchable(&suite)?;
    let options = MutateOptions {
        time: args.seconds.map(|seconds| seconds.0),
        attempts: args.search.attempts(),
        seed: args.search.seed(),
        most_mutants: args.mutants.into(),
        solutions,
        save: args.search.save,
    };
    args.judge.with_judge(sandbox, config, &catalog, args.search.json.as_slice(), |judge| {
        let progress = Progress::new();
        let (report, fault) =
            mutate::mutate(judge, &suite, &options, &|event| progress.handle(event))?;
        args.search.show(json.as_ref(), &report, report::mutation::text)?;
        let exit = if report.results.is_empty() { Exit::Success } else { Exit::Failure };
        Ok(fault.map_or(exit, Exit::of_error).or_zero(args.search.exit_zero))
    })
}

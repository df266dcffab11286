//! `grader run`.

use std::path::PathBuf;

use super::exit::{Exit, exit_for};
use super::options::JudgeArgs;
use super::outputs::OutputArgs;
use super::watch::{Snapshot, watch};
use crate::config::{Config, Layout};
use crate::discover::ShardChoice;
use crate::grade::{Coverage, RunPlan, RunRequest};
use crate::model::{Error, Listener, Result, SkipKind, Skipped};
use crate::report::{self, Progress};
use crate::runner::interrupt;
use crate::stress;

#[derive(Debug, clap::Args)]
pub struct RunArgs {
    /// Files, folders or zip archives
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// A suite's id or folder. Repeatable; with exactly one, every submission is graded against it
    #[arg(long, value_name = "SUITE")]
    suite: Vec<String>,
    /// Stop each submission at its first failed case
    #[arg(long)]
    fail_fast: bool,
    /// Add a minimal failing input to each wrong answer whose suite has a generator
    #[arg(long)]
    explain: bool,
    /// Exit 0 instead of 1 when a submission fails
    #[arg(long)]
    exit_zero: bool,
    /// Grade part K of N, from 1
    #[arg(long, value_name = "K/N")]
    shard: Option<ShardChoice>,
    /// Grade only what has changed since this git revision, or whose suite has
    #[arg(long, value_name = "REV")]
    changed_since: Option<String>,
    /// Grade again whenever a program, a suite or grader.toml is saved
    #[arg(long, conflicts_with = "shard")]
    watch: bool,
    /// Whose files the paths hold [default: `layout` in grader.toml, or auto]
    #[arg(long, value_name = "KIND")]
    layout: Option<Layout>,
    #[command(flatten)]
    judge: JudgeArgs,
    #[command(flatten)]
    outputs: OutputArgs,
}

pub fn run(args: &RunArgs, load_config: impl Fn() -> Result<Config>) -> Result<Exit> {
    let config = || {
        let mut config = load_config()?;
        config.layout = args.layout.unwrap_or(config.layout);
        config.cache_folder = args.judge.cache.folder();
        Ok(config)
    };
    let request = RunRequest {
        paths: &args.paths,
        suites: &args.suite,
        coverage: if args.fail_fast { Coverage::FailFast } else { Coverage::Needed },
        shard: args.shard,
        changed_since: args.changed_since.as_deref(),
    };
    let grade = || run_once(args, &request, &config()?);
    if args.watch { watch(|| snapshot(args, &request, &config()?), grade) } else { grade() }
}

fn snapshot(args: &RunArgs, request: &RunRequest, config: &Config) -> Result<Snapshot> {
    let catalog = args.judge.catalog(config)?;
    let plan = RunPlan::discover(request, &catalog, config)?;
    Snapshot::new(config, &plan.submissions, &args.paths)
}

fn run_once(args: &RunArgs, request: &RunRequest, config: &Config) -> Result<Exit> {
    let outputs = args.outputs.open()?;
    outputs.check(&config.assignment)?;
    let sandbox = args.judge.start_sandbox()?;
    let catalog = args.judge.catalog(config)?;
    let mut plan = RunPlan::discover(request, &catalog, config)?;
    outputs.drop_own_files(&mut plan.skipped);
    for warning in &plan.warnings {
        report::warn(warning);
    }
    if plan.submissions.is_empty() && !interrupt::is_requested() {
        return Err(nothing_found(&args.paths, &plan.skipped));
    }
    plan.narrow()?;
    let private = [&args.paths[..], &outputs.paths()].concat();
    args.judge.with_judge(sandbox, config, &catalog, &private, |judge| {
        let progress = Progress::new();
        let listener: Listener = &|event| progress.handle(event);
        let mut graded = plan.grade(judge, listener);
        if args.explain && !interrupt::is_requested() {
            stress::explain(judge, &plan.submissions, &mut graded, listener);
        }
        let report = plan.into_report(judge, graded);
        let needs_attention = outputs.write(&report)?;
        Ok(exit_for(&report, needs_attention, args.exit_zero))
    })
}

pub fn nothing_found(paths: &[PathBuf], skipped: &[Skipped]) -> Error {
    const LISTED: usize = 10;
    let mut notable: Vec<_> = skipped.iter().collect();
    notable.sort_by_key(|file| file.kind == SkipKind::Ignored);
    for file in notable.iter().take(LISTED) {
        report::warn(&format!("{}: {}", file.path, file.reason));
    }
    let places = paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ");
    let skipped = report::counted(skipped.len(), "file");
    Error::input(format!("found nothing to grade in {places} ({skipped} skipped)")).with_remedy(
        "put a suite's id or alias in each submission's path (see `grader list`), or pass --suite",
    )
}

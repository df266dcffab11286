//! `grader run`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::Exit;
use super::options::JudgeArgs;
use super::outputs::{OutputArgs, Outputs};
use super::watch::{Survey, watch};
use crate::config::{Config, Layout};
use crate::discover::{self, Discovery, Part};
use crate::grade::{self, Coverage};
use crate::model::{
    Error, REPORT_FORMAT, Report, Result, Shard, SkipKind, Skipped, Suite, Verdict,
};
use crate::report::{self, Progress};
use crate::runner::interrupt;
use crate::stress;
use crate::suite::Catalog;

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
    shard: Option<Part>,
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
    let grade = || run_once(args, &config()?);
    if args.watch { watch(|| survey(args, &config()?), grade) } else { grade() }
}

fn survey(args: &RunArgs, config: &Config) -> Result<Survey> {
    let catalog = args.judge.catalog(config)?;
    let found = discover::discover(&args.paths, &forced_suites(args, &catalog)?, &catalog, config)?;
    Survey::new(config, &found.submissions, &args.paths)
}

fn forced_suites(args: &RunArgs, catalog: &Catalog) -> Result<Vec<Arc<Suite>>> {
    args.suite.iter().map(|name| catalog.load(name)).collect()
}

fn run_once(args: &RunArgs, config: &Config) -> Result<Exit> {
    let outputs = args.outputs.open()?;
    outputs.check(&config.assignment)?;
    Ok(exit_for(&grade_once(args, config, &outputs)?, args.exit_zero))
}

fn grade_once(args: &RunArgs, config: &Config, outputs: &Outputs) -> Result<Report> {
    let sandbox = args.judge.start_sandbox()?;
    let catalog = args.judge.catalog(config)?;
    let forced = forced_suites(args, &catalog)?;
    let Discovery { mut submissions, mut skipped, warnings } =
        discover::discover(&args.paths, &forced, &catalog, config)?;
    outputs.drop_own_files(&mut skipped);
    let mut suites = assigned_suites(config, &catalog, &forced)?;
    suites.extend(submissions.iter().map(|submission| submission.suite.clone()));
    let about_suites = suites.iter().flat_map(|suite| &suite.warnings);
    warnings
        .iter()
        .chain(about_suites.collect::<BTreeSet<_>>())
        .for_each(|warning| report::warn(warning));
    if submissions.is_empty() && !interrupt::is_requested() {
        return Err(nothing_found(&args.paths, &skipped));
    }
    if let Some(revision) = &args.changed_since {
        submissions = discover::changed_since(revision, submissions, config)?;
    }
    let is_left_out =
        |id: &String| !forced.is_empty() && forced.iter().all(|suite| suite.id != *id);
    let subset = args.changed_since.is_some() || config.assignment.weights.keys().any(is_left_out);
    let mut shard = None;
    if let Some(part) = &args.shard {
        shard = Some(Shard {
            index: part.index,
            count: part.count,
            // Stopping early changes scores, so such a shard does not belong with the others.
            run: discover::run_digest(&submissions)?
                + if args.fail_fast { "-fail-fast" } else { "" },
        });
        submissions.retain(|submission| part.holds(submission));
    }

    let private = [&args.paths[..], &outputs.paths()].concat();
    args.judge.with_judge(sandbox, config, &catalog, &private, |judge| {
        let progress = Progress::new();
        let coverage = if args.fail_fast { Coverage::FailFast } else { Coverage::Needed };
        let mut results =
            grade::grade(judge, &submissions, coverage, &|event| progress.handle(event));
        if args.explain && !interrupt::is_requested() {
            stress::explain(judge, &submissions, &mut results, &|event| progress.handle(event));
        }
        judge.sandbox.dismiss_workers();
        results.sort_by(|a, b| (&a.path, &a.suite).cmp(&(&b.path, &b.suite)));
        let report = Report {
            format: REPORT_FORMAT,
            complete: !interrupt::is_requested(),
            sandbox: judge.sandbox.level(),
            shard,
            subset,
            assignment: config.assignment.clone(),
            suites: grade::summarize(judge, suites.iter()),
            results,
            skipped,
        };
        outputs.write(&report)?;
        Ok(report)
    })
}

/// The suites that have a column in the gradebook even when nobody submitted to them.
fn assigned_suites(
    config: &Config,
    catalog: &Catalog,
    forced: &[Arc<Suite>],
) -> Result<Vec<Arc<Suite>>> {
    let is_forced = |id: &&String| forced.iter().any(|suite| suite.id == **id);
    let weighted = config.assignment.weights.keys().filter(|id| !is_forced(id));
    let load =
        |id: &String| match catalog.load(id) {
            Ok(suite) if suite.id == *id => Ok(suite),
            Ok(suite) => Err(config
                .weight_error(id, Error::input(format!("write this suite's id, `{}`", suite.id)))),
            Err(error) if error.file.is_none() => Err(config.weight_error(id, error)),
            Err(error) => Err(error),
        };
    forced.iter().cloned().map(Ok).chain(weighted.map(load)).collect()
}

pub fn nothing_found(paths: &[PathBuf], skipped: &[Skipped]) -> Error {
    const LISTED: usize = 10;
    let mut notable: Vec<_> = skipped.iter().collect();
    notable.sort_by_key(|file| file.kind == SkipKind::Ignored);
    notable
        .iter()
        .take(LISTED)
        .for_each(|file| report::warn(&format!("{}: {}", file.path, file.reason)));
    let places = paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ");
    let skipped = report::counted(skipped.len(), "file");
    Error::input(format!("found nothing to grade in {places} ({skipped} skipped)")).with_remedy(
        "put a suite's id or alias in each submission's path (see `grader list`), or pass --suite",
    )
}

pub fn exit_for(report: &Report, exit_zero: bool) -> Exit {
    let exits = report.results.iter().map(|result| match result.verdict {
        Verdict::JudgeError => Exit::NotJudged,
        _ if result.is_as_expected() => Exit::Success,
        _ => Exit::Failure,
    });
    // A file that could not be read was not accepted.
    let refusals =
        report.skipped.iter().filter(|file| file.kind == SkipKind::Refused).map(|_| Exit::Failure);
    let exits = exits.chain(refusals).filter(|exit| !(exit_zero && *exit == Exit::Failure));
    exits.max().unwrap_or(Exit::Success)
}

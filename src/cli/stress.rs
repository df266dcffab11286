//! `grader stress`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::exit::Exit;
use super::options::{JudgeArgs, above_zero};
use super::run::nothing_found;
use super::search_args::SearchArgs;
use crate::config::Config;
use crate::discover::{self, Discovery};
use crate::model::{REPORT_FORMAT, Result, SearchReport, Seconds, SkipKind, Skipped, Submission};
use crate::report::{self, Destination, Progress};
use crate::runner::interrupt;
use crate::stress::{self, Searched, StressOptions};

#[derive(Debug, clap::Args)]
pub struct StressArgs {
    /// Files, folders or zip archives
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// A suite's id or folder. Repeatable; with exactly one, every submission is tried against it
    #[arg(long, value_name = "SUITE")]
    suite: Vec<String>,
    /// How long to search for each submission; shrinking comes on top
    #[arg(long, value_name = "N", default_value = "10", value_parser = above_zero::<Seconds>)]
    seconds: Seconds,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    judge: JudgeArgs,
}

pub fn stress(args: &StressArgs, config: &Config) -> Result<Exit> {
    let json = args.search.json.as_deref().map(Destination::open).transpose()?;
    let sandbox = args.judge.start_sandbox()?;
    let catalog = args.judge.catalog(config)?;
    // A search needs a suite's tools but none of its cases.
    let draft = |name: &str| catalog.load_draft(name).map(Arc::new);
    let forced = discover::named_suites(&args.suite, &catalog, draft)?;
    let Discovery { submissions, mut skipped, warnings, .. } =
        discover::discover(&args.paths, &forced, &catalog, config)?;
    for warning in warnings.iter() {
        report::warn(warning);
    }
    if submissions.is_empty() {
        return Err(nothing_found(&args.paths, &skipped));
    }
    let refused: Vec<_> = skipped.iter().filter(|file| file.kind == SkipKind::Refused).collect();
    for file in refused.iter() {
        report::warn(&format!("{}: {}", file.path, file.reason));
    }
    let least = if refused.is_empty() { Exit::Success } else { Exit::Failure };
    let submissions = searchable(submissions, &mut skipped)?;

    let options = StressOptions {
        time: args.seconds.0,
        attempts: args.search.attempts(),
        seed: args.search.seed(),
        save: args.search.save,
    };
    let private: Vec<_> = args.paths.iter().chain(&args.search.json).cloned().collect();
    args.judge.with_judge(sandbox, config, &catalog, &private, |judge| {
        let progress = Progress::new();
        let searched =
            stress::stress(judge, &submissions, options, &|event| progress.handle(event))?;
        let exit = searched.iter().map(exit_for).fold(least, Exit::max);
        let report = SearchReport {
            format: REPORT_FORMAT,
            complete: !interrupt::is_requested(),
            sandbox: judge.sandbox().level(),
            seed: options.seed,
            results: searched.into_iter().map(|searched| searched.result).collect(),
            skipped,
        };
        args.search.show(json.as_ref(), &report, report::search::text)?;
        Ok(exit.or_zero(args.search.exit_zero))
    })
}

/// Moves to `skipped` those whose suite cannot make inputs, unless that would leave none.
fn searchable(submissions: Vec<Submission>, skipped: &mut Vec<Skipped>) -> Result<Vec<Submission>> {
    let (mut kept, mut errors) = (Vec::new(), Vec::new());
    for submission in submissions {
        match stress::check_searchable(&submission.suite) {
            Ok(()) => kept.push(submission),
            Err(error) => {
                let (path, student) = (submission.path, submission.student);
                skipped.push(Skipped::new(path, SkipKind::Unmatched, error.to_string(), student));
                errors.push(error);
            }
        }
    }
    if kept.is_empty() {
        return Err(errors.swap_remove(0));
    }
    let causes: BTreeSet<_> = errors.iter().map(|error| &error.cause).collect();
    for cause in causes.iter() {
        report::warn(&format!("{cause}, so its submissions are not searched"));
    }
    Ok(kept)
}

fn exit_for(Searched { result, fault }: &Searched) -> Exit {
    match fault {
        Some(kind) => Exit::of_error(*kind),
        None if result.found.is_some() || result.error.is_some() => Exit::Failure,
        None => Exit::Success,
    }
}

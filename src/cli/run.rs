//! `grader run`.

use std::path::{Path, PathBuf};

use super::exit::Exit;
use super::options::{JudgeArgs, with_adjustments};
use super::output_args::OutputArgs;
use super::outputs::Outputs;
use super::watch::{Snapshot, watch};
use crate::config::{Config, Layout};
use crate::discover::ShardChoice;
use crate::grade::{CaseChoice, Coverage, RunPlan, RunRequest};
use crate::gradebook::{Regrade, StudentChoice};
use crate::model::{Error, Listener, Report, Result, SandboxLevel, SkipKind, Skipped};
use crate::report::{self, Progress, sources, terminal::unchecked};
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
    /// Add a minimal failing input to each wrong answer whose suite has a generator or an `input`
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
    /// Regrade only this student or team, by name or id, and leave the rest of each report. Repeatable
    #[arg(long, value_name = "NAME", conflicts_with_all = ["shard", "changed_since"])]
    student: Vec<String>,
    /// Run only the cases that match, and take the others from the last report. Repeatable
    #[arg(long, value_name = "GLOB", conflicts_with_all = ["shard", "changed_since"])]
    case: Vec<String>,
    /// Write each student's counted sources, for JPlag, Dolos or Moss
    #[arg(long, value_name = "DIR", conflicts_with_all = ["student", "shard", "changed_since"])]
    sources: Option<PathBuf>,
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
    let config = || -> Result<Config> {
        let mut config = with_adjustments(load_config()?)?;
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
    let outputs = Outputs::open(&args.outputs, config.adjustments_path())?;
    outputs.check(&config.assignment)?;
    if let Some(folder) = &args.sources {
        prepare_sources_folder(folder, &args.paths)?;
    }
    let sandbox = args.judge.start_sandbox()?;
    let catalog = args.judge.catalog(config)?;
    let mut plan = RunPlan::discover(request, &catalog, config)?;
    outputs.drop_own_files(&mut plan.skipped);
    for warning in &plan.warnings {
        report::warn(warning);
    }
    if plan.submissions.is_empty() && !interrupt::is_requested() {
        let level =
            sandbox.finish(std::iter::empty()).map_or(SandboxLevel::None, |one| one.level());
        let report = Report { sandbox: level, ..plan.outline() };
        outputs.write_empty_report(&report)?;
        return Err(nothing_found(&args.paths, &plan.skipped));
    }
    let regrade = check_names(args, config, &plan, &outputs)?;
    plan.narrow()?;
    let mut cases = None;
    if let Some(regrade) = &regrade {
        plan.submissions.retain(|one| regrade.students.holds(one.student.as_ref(), &one.path));
        cases = CaseChoice::new(&args.case, &plan.submissions, regrade)?;
    }
    let mut private = [&args.paths[..], &outputs.paths()].concat();
    private.extend(args.sources.iter().chain(&args.outputs.baseline).cloned());
    args.judge.with_judge(sandbox, config, &catalog, &private, |judge| {
        let progress = Progress::new();
        let listener: Listener = &|event| progress.handle(event);
        let mut graded = plan.grade(judge, cases.as_ref(), listener);
        if args.explain && !interrupt::is_requested() {
            stress::explain(judge, &plan.submissions, &mut graded, listener);
        }
        let mut report = plan.report(judge, graded);
        if let Some(regrade) = &regrade {
            // Half a regrade would replace results with none.
            if !report.complete {
                return Err(Error::interrupted());
            }
            report = regrade.splice(report);
        }
        let book = outputs.final_gradebook(&mut report);
        let copied = args
            .sources
            .as_ref()
            .map(|folder| sources::write_folder(folder, &book, &plan.submissions));
        if let Some(Ok(Some(leftovers))) = &copied {
            report::warn(leftovers);
        }
        let exit = outputs.write(book, regrade.as_ref())?;
        copied.transpose()?;
        Ok(exit.or_zero(args.exit_zero))
    })
}

/// Looks up whom the adjustments and `--student` name, before anything runs. Gives the regrade, if this is one.
fn check_names(
    args: &RunArgs,
    config: &Config,
    plan: &RunPlan,
    outputs: &Outputs,
) -> Result<Option<Regrade>> {
    let is_regrade = !args.student.is_empty() || !args.case.is_empty();
    if !is_regrade && config.assignment.policy.adjustments.is_empty() {
        return Ok(None);
    }
    let outline = plan.outline();
    if !is_regrade {
        return outputs.gradebook(&outline).check_adjustments().map(|()| None);
    }
    let students = StudentChoice::of(&outputs.gradebook(&outline), &args.student)?;
    let regrade = Regrade::new(students, outline.clone(), outputs.stored_report(), &args.paths);
    let whole = regrade.splice(outline);
    let book = outputs.gradebook(&whole);
    book.check_adjustments()?;
    outputs.check_earlier_sheet(&book)?;
    Ok(Some(regrade))
}

/// Copies among the submissions could replace them, and the next run would grade them.
fn prepare_sources_folder(folder: &Path, paths: &[PathBuf]) -> Result<()> {
    let absolute = std::path::absolute(folder).map_err(Error::writing(folder))?;
    let existing =
        absolute.ancestors().find_map(|above| above.canonicalize().ok()).unwrap_or_default();
    let mut graded = paths.iter().filter_map(|path| path.canonicalize().ok());
    if graded.any(|path| existing.starts_with(path)) {
        let error = Error::input("the sources would be written among the submissions");
        return Err(error.in_file(folder).with_remedy("name a folder outside them"));
    }
    report::prepare_folder(folder)
}

pub fn nothing_found(paths: &[PathBuf], skipped: &[Skipped]) -> Error {
    const MAX_IGNORED: usize = 10;
    let (ignored, notable): (Vec<_>, Vec<_>) =
        skipped.iter().partition(|file| file.kind == SkipKind::Ignored);
    for file in notable.iter().chain(ignored.iter().take(MAX_IGNORED)) {
        report::warn(&format!("{}: {}", file.path, file.reason));
    }
    report::print_error(&unchecked::advice(skipped, 0));
    let places = paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ");
    let skipped = crate::text::counted(skipped.len(), "file");
    Error::input(format!("found nothing to grade in {places} ({skipped} skipped)")).with_remedy(
        "put samples beside each solution, or a suite's id or alias in its path (see `grader list`), or pass --suite",
    )
}

//! `grader gen`.

use std::sync::Arc;

use super::exit::{Exit, complain};
use super::options::JudgeArgs;
use super::selection::chosen_suites;
use crate::config::Config;
use crate::generate::{self, FolderLock, SuiteTools};
use crate::grade::prepare_without_answers;
use crate::judge::Judge;
use crate::model::{Error, Origin, Result, Suite};
use crate::report::{self, Progress};
use crate::runner::interrupt;
use crate::text;
use crate::text::counted;

#[derive(Debug, clap::Args)]
pub struct GenArgs {
    /// Ids or folders [default: the current folder if it is a suite, else all configured suites]
    #[arg(value_name = "SUITE")]
    suites: Vec<String>,
    /// Write nothing, and exit 1 if anything would change
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    judge: JudgeArgs,
}

pub fn generate(args: &GenArgs, config: &Config) -> Result<Exit> {
    let sandbox = args.judge.start_sandbox()?;
    let catalog = args.judge.catalog(config)?;
    let names = chosen_suites(&args.suites, &catalog);
    let suites: Vec<_> = names.iter().map(|name| catalog.load_draft(name).map(Arc::new)).collect();
    args.judge.with_judge(sandbox, config, &catalog, &[], |judge| {
        let suites = suites.iter().take_while(|_| !interrupt::is_requested());
        let exits = suites.map(|loaded| {
            let suite = match loaded {
                Ok(suite) => suite,
                Err(error) => return complain(error),
            };
            regenerate(judge, suite, args).unwrap_or_else(|error| {
                let cause = format!("suite {}: {}", suite.id, error.cause);
                complain(&if error.file.is_some() { error } else { Error { cause, ..error } })
            })
        });
        Ok(exits.max().unwrap_or(Exit::Success))
    })
}

fn regenerate(judge: &Judge, suite: &Arc<Suite>, args: &GenArgs) -> Result<Exit> {
    let id = text::printable_line(&suite.id);
    if suite.answering_reference().is_none()
        && suite.generators.is_empty()
        && suite.test_groups.is_empty()
    {
        if args.suites.is_empty() || !suite.needs_answers() {
            report::print(&format!("{id}: nothing to generate\n"));
            return Ok(Exit::Success);
        }
        return Err(
            Error::input("nothing to generate").with_remedy("name a `reference` in suite.toml")
        );
    }
    let lock = match &suite.origin {
        _ if args.check => None,
        Origin::Folder(folder) => Some(FolderLock::take(folder)?),
        Origin::Archive(_) => {
            return Err(Error::input("a zip cannot be rewritten").with_remedy("unpack it first"));
        }
        _ => {
            return Err(Error::input("it is built in, so it cannot be rewritten")
                .with_remedy("try --check"));
        }
    };
    let prepared = prepare_without_answers(judge, suite);
    let (tools, progress) = (SuiteTools::build(&prepared)?, Progress::new());
    let plan = generate::plan(&tools, &|event| progress.handle(event))?;
    for warning in suite.warnings.iter().chain(&plan.warnings) {
        report::warn(warning);
    }
    if suite.is_package() && !suite.generators.is_empty() && !tools.has_validator() {
        report::warn(
            "no validator has checked the inputs; `grader verify` names any that cannot run",
        );
    }
    if !plan.invalid.is_empty() {
        return Err(Error::input(plan.invalid.join("\n")));
    } else if plan.cases == 0 {
        return Err(
            Error::input("it has no case").with_remedy("add an input such as data/sample/1.in")
        );
    }
    // Listed first, while the old contents can still be read.
    let listing = generate::listing(&plan);
    if let Some(lock) = &lock {
        generate::commit(&plan, lock)?;
    }
    let (cases, files) = (counted(plan.cases, "case"), counted(plan.changes.len(), "file"));
    let (state, exit) = match (plan.changes.is_empty(), args.check) {
        (true, _) => ("up to date".into(), Exit::Success),
        (false, true) => (format!("{files} would change"), Exit::Failure),
        (false, false) => (format!("{files} changed"), Exit::Success),
    };
    report::print(&format!("{id}: {cases}, {state}\n{listing}"));
    Ok(exit)
}

//! `grader gen`.

use std::io::Read;
use std::sync::Arc;

use super::exit::{Exit, complain};
use super::options::JudgeArgs;
use super::selection::chosen_suites;
use crate::config::Config;
use crate::generate::{self, Change, FolderLock, GenerationPlan, SuiteTools};
use crate::grade::prepare_without_answers;
use crate::judge::Judge;
use crate::model::{Blob, ByteSize, Error, Origin, Result, Suite};
use crate::report::{self, Cell, ColorChoice, Progress, Style, Table, Tone, counted};
use crate::runner::interrupt;
use crate::text;

/// How much of a file's old and new contents a line shows.
const SHOWN_BYTES: usize = 32;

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
    let suites = names
        .iter()
        .map(|name| catalog.load_draft(name).map(Arc::new))
        .collect::<Result<Vec<_>>>()?;
    args.judge.with_judge(sandbox, config, &catalog, &[], |judge| {
        let suites = suites.iter().take_while(|_| !interrupt::is_requested());
        let exits = suites.map(|suite| {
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
    if suite.answering_reference().is_none() && suite.generators.is_empty() {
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
    suite.warnings.iter().chain(&plan.warnings).for_each(|warning| report::warn(warning));
    if !plan.invalid.is_empty() {
        return Err(Error::input(plan.invalid.join("\n")));
    } else if plan.cases == 0 {
        return Err(
            Error::input("it has no case").with_remedy("add an input such as data/sample/1.in")
        );
    }
    // Listed first, while the old contents can still be read.
    let listing = listing(&plan);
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

fn listing(plan: &GenerationPlan) -> String {
    let mut table = Table::default();
    for Change { file, old, new, .. } in &plan.changes {
        let (action, tone, values) = match (old, new) {
            (Some(old), Some(new)) => ("changed", Tone::Caution, difference(old, &new.blob)),
            (None, Some(new)) => ("new", Tone::Good, glimpse(&new.blob, 0)),
            (_, None) => ("removed", Tone::Bad, String::new()),
        };
        table.push([
            Cell::left(action).toned(tone),
            Cell::left(file.to_string_lossy()),
            Cell::left(values),
        ]);
    }
    table
        .lines(Style::of(std::io::stdout(), ColorChoice::Auto))
        .map(|line| format!("  {line}"))
        .collect()
}

/// Both contents, from a little before where they first differ.
fn difference(old: &Blob, new: &Blob) -> String {
    let shared = old.open().ok().zip(new.open().ok()).map_or(0, |(old, new)| {
        old.bytes()
            .zip(new.bytes())
            .take_while(|pair| matches!(pair, (Ok(a), Ok(b)) if a == b))
            .count()
    });
    let start = if shared < SHOWN_BYTES { 0 } else { (shared - SHOWN_BYTES / 2) as u64 };
    match (glimpse(old, start), glimpse(new, start)) {
        (old, new) if old == new => format!("{new} (the final line break differs)"),
        (old, new) => format!("{old} -> {new}"),
    }
}

fn glimpse(content: &Blob, start: u64) -> String {
    let (mut bytes, size) = (Vec::new(), content.size().unwrap_or(0));
    if let Ok(mut reader) = content.open() {
        // What cannot be read is simply not shown.
        let _ = std::io::copy(&mut reader.by_ref().take(start), &mut std::io::sink());
        let _ = reader.take(SHOWN_BYTES as u64 + 1).read_to_end(&mut bytes);
    }
    let shown = text::head_excerpt(&bytes, size.saturating_sub(start), SHOWN_BYTES);
    let before = if start > 0 { "..." } else { "" };
    match shown.omitted_after {
        _ if size == 0 => "(empty)".into(),
        0 => format!("{before}{}", shown.text.strip_suffix('\n').unwrap_or(&shown.text)),
        _ => format!("{before}{}... ({})", shown.text, ByteSize(size)),
    }
}

//! Arguments, one file a command, and exit codes.

mod clean;
mod completions;
mod doctor;
mod generate;
mod list;
mod manual;
mod merge;
mod new;
mod options;
mod outputs;
mod run;
mod selection;
mod solve;
mod stress;
mod verify;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::config::Config;
use crate::model::{Error, ErrorKind, Result};
use crate::{report, runner, text};

#[derive(Parser)]
#[command(name = "grader", version, max_term_width = 100)]
#[command(about = "Grades programs against test suites, in a sandbox")]
#[command(
    after_help = "Exit status: 0 all as expected, 1 something failed, 2 bad usage or input, \
    3 something could not be judged, 130 interrupted."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Settings file [default: the nearest grader.toml from the current folder upward]
    #[arg(long, global = true, value_name = "FILE", help_heading = "Settings")]
    config: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Find submissions in files, folders or zip archives, and grade them
    Run(Box<run::RunArgs>),
    /// Regenerate a suite's generated inputs and all its answers
    Gen(generate::GenArgs),
    /// Check a suite: inputs valid, answers current, each of its solutions gets its verdict
    Verify(verify::VerifyArgs),
    /// Search for an input that breaks a submission, and shrink it
    Stress(stress::StressArgs),
    /// Write a small working suite to edit
    New(new::NewArgs),
    /// Run a suite's reference solver on standard input
    Solve(solve::SolveArgs),
    /// Join JSON reports, or take just one, and write any report format
    Merge(Box<merge::MergeArgs>),
    /// List the known suites
    List,
    /// Check the sandbox levels and each language's toolchain
    Doctor(doctor::DoctorArgs),
    /// Empty the cache
    Clean(options::CacheArgs),
    /// Print a completion script for a shell
    Completions(completions::CompletionsArgs),
    /// Print the manual page, or write all the pages to a folder
    Man(manual::ManualArgs),
}

/// In rising order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Success = 0,
    Failure = 1,
    BadInput = 2,
    NotJudged = 3,
    Interrupted = 130,
}

/// Runs the `grader` command with this process's arguments.
///
/// The sandbox starts the current executable again, so call this first thing in `main`.
pub fn main() -> ExitCode {
    if let Some(code) = runner::serve_if_asked() {
        return code;
    }
    let exit = dispatch(Cli::parse()).unwrap_or_else(|error| complain(&error));
    let exit = if runner::interrupt::is_requested() { Exit::Interrupted } else { exit };
    ExitCode::from(exit as u8)
}

fn dispatch(cli: Cli) -> Result<Exit> {
    let config = || Config::load(cli.config.as_deref());
    match cli.command {
        Command::Run(args) => run::run(&args, config),
        Command::Gen(args) => generate::generate(&args, &config()?),
        Command::Verify(args) => verify::verify(&args, &config()?),
        Command::Stress(args) => stress::stress(&args, &config()?),
        Command::New(args) => new::new(&args, &config()?),
        Command::Solve(args) => solve::solve(&args, &config()?),
        Command::Merge(args) => merge::merge(&args),
        Command::List => list::list(&config()?),
        Command::Doctor(args) => doctor::doctor(&args, &config()?),
        Command::Clean(args) => clean::clean(&args),
        Command::Completions(args) => Ok(completions::completions(&args)),
        Command::Man(args) => manual::manual(&args),
    }
}

fn complain(error: &Error) -> Exit {
    report::print_error(&format!("error: {}\n", text::printable(error.to_string())));
    match error.kind {
        ErrorKind::Input => Exit::BadInput,
        ErrorKind::Judge => Exit::NotJudged,
        ErrorKind::Interrupted => Exit::Interrupted,
    }
}

//! Arguments, one file a command, and exit codes.

mod arguments;
mod clean;
mod completions;
mod debug_log;
mod doctor;
mod exit;
mod export;
mod generate;
mod list;
mod manual;
mod merge;
mod mutate;
mod new;
mod options;
mod output_args;
mod outputs;
mod report_writer;
mod run;
mod search_args;
mod selection;
mod solve;
mod stress;
mod verify;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::config::Config;
use crate::model::Result;
use crate::runner;
use arguments::{Cli, Command};
use exit::{Exit, complain};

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
    if cli.debug {
        debug_log::enable();
    }
    let config = || Config::load(cli.config.as_deref());
    match cli.command {
        Command::Run(args) => run::run(&args, config),
        Command::Gen(args) => generate::generate(&args, &config()?),
        Command::Verify(args) => verify::verify(&args, &config()?),
        Command::Stress(args) => stress::stress(&args, &config()?),
        Command::Mutate(args) => mutate::mutate(&args, &config()?),
        Command::New(args) => new::new(&args, &config()?),
        Command::Export(args) => export::export(&args, &config()?),
        Command::Solve(args) => solve::solve(&args, &config()?),
        Command::Merge(args) => merge::merge(&args, cli.config.as_deref()),
        Command::List(args) => list::list(&args, &config()?),
        Command::Doctor(args) => doctor::doctor(&args, &config()?),
        Command::Clean(args) => clean::clean(&args),
        Command::Completions(args) => Ok(completions::completions(&args, Cli::command())),
        Command::Man(args) => manual::manual(&args, Cli::command()),
    }
}

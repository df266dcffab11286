//! The command line as a whole.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use super::{
    completions, doctor, export, generate, list, manual, merge, mutate, new, options, run, solve,
    stress, verify,
};

#[derive(Parser)]
#[command(name = "grader", version, max_term_width = 100)]
#[command(about = "Grades programs against test suites, in a sandbox")]
#[command(
    after_help = "Exit status: 0 all as expected, 1 something failed, 2 bad usage or input, \
    3 something could not be judged, 130 interrupted."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Settings file [default: the nearest grader.toml from the current folder upward]
    #[arg(long, global = true, value_name = "FILE", help_heading = "Settings")]
    pub config: Option<PathBuf>,
    /// Log each decision and its reason to standard error
    #[arg(long, global = true, help_heading = "Settings")]
    pub debug: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Find submissions in files, folders or zip archives, and grade them
    Run(Box<run::RunArgs>),
    /// Regenerate a suite's generated inputs and all its answers
    Gen(generate::GenArgs),
    /// Check a suite: inputs valid, answers current, each of its solutions gets its verdict
    Verify(verify::VerifyArgs),
    /// Search for an input that breaks a submission, and shrink it
    Stress(stress::StressArgs),
    /// Find wrong programs that a suite accepts, by making small slips in its solutions
    Mutate(mutate::MutateArgs),
    /// Write a small working suite to edit
    New(new::NewArgs),
    /// Write a suite that students can run: samples only, and nothing secret
    Export(export::ExportArgs),
    /// Run a suite's reference solver on standard input
    Solve(solve::SolveArgs),
    /// Join JSON reports, or take just one, and write any report format
    Merge(Box<merge::MergeArgs>),
    /// List the known suites, or the problems of a contest
    List(list::ListArgs),
    /// Check the sandbox levels and each language's toolchain
    Doctor(doctor::DoctorArgs),
    /// Empty the cache
    Clean(options::CacheArgs),
    /// Print a completion script for a shell
    Completions(completions::CompletionsArgs),
    /// Print the manual page, or write all the pages to a folder
    Man(manual::ManualArgs),
}

//! `grader completions`.

use clap_complete::Shell;

use super::exit::Exit;
use crate::report;

#[derive(Debug, clap::Args)]
pub struct CompletionsArgs {
    /// The shell to print a script for
    shell: Shell,
}

pub fn completions(args: &CompletionsArgs, mut command: clap::Command) -> Exit {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "grader", &mut script);
    report::print(&String::from_utf8_lossy(&script));
    Exit::Success
}

//! Arguments, one file a command, and exit codes.

mod outputs;

use std::process::ExitCode;

/// Runs the `grader` command with this process's arguments.
pub fn main() -> ExitCode {
    eprintln!("grader: no command is available yet");
    ExitCode::from(2)
}

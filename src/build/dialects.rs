//! Compiles a program with one command after another, until one takes it.

use super::compiler::{Compilation, lacks_a_library};
use super::staged::Staged;
use super::warm_ups::WarmUpFiles;
use crate::model::Result;

/// The first compilation that succeeds, or else the failure that says most about the program.
///
/// A program that builds with the first command pays nothing for the others.
pub fn compile_in_any(
    staged: &Staged,
    warm_up: Option<&WarmUpFiles>,
    mut compile: impl FnMut(&[String], Option<&WarmUpFiles>) -> Result<Compilation>,
) -> Result<Compilation> {
    let commands = staged.commands();
    let mut first = compile(&commands[0], warm_up)?;
    if first.succeeded() {
        return Ok(first);
    }
    let mut failures = Vec::new();
    if !first.was_stopped() && !lacks_a_library(&first.said) {
        for command in &commands[1..] {
            let compilation = compile(command, None)?;
            if compilation.succeeded() {
                return Ok(compilation);
            }
            failures.push(compilation);
        }
    }
    if warm_up.is_some_and(WarmUpFiles::can_change_failures) {
        first = compile(&commands[0], None)?;
    }
    if first.succeeded() {
        return Ok(first);
    }
    // In its own dialect a program shows only its own mistakes.
    let errors = |one: &Compilation| one.said.lines().filter(|line| line.contains("error")).count();
    let rank = |one: &Compilation| (refuses_its_options(&one.said), errors(one));
    Ok(failures
        .into_iter()
        .fold(first, |best, other| if rank(&other) < rank(&best) { other } else { best }))
}

/// As a compiler does that is older than the dialect.
fn refuses_its_options(said: &str) -> bool {
    ["error: unrecognized command", "error: invalid value"].iter().any(|sign| said.contains(sign))
}

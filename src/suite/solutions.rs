//! The solutions under `submissions/`, and what each folder says that they should get.

use super::programs::Programs;
use super::tree::Tree;
use crate::model::{Expectation, LabelledSolution, Suite, Verdict};
use crate::program::StatedProgram;
use crate::score;
use crate::text::path::split;

pub const FOLDER: &str = "submissions";

/// A package's `RTE` covers running out of memory and printing too much.
pub const CRASHES: [Verdict; 3] =
    [Verdict::RuntimeError, Verdict::MemoryLimit, Verdict::OutputLimit];

/// The names of the solutions, such as `accepted/fast.c`.
pub fn names(tree: &Tree) -> Vec<&str> {
    let programs = tree.children(FOLDER).into_iter().flat_map(|label| tree.children(label));
    let is_notes = |name: &&str| split(name).1.to_lowercase().starts_with("readme");
    programs.filter(|name| !is_notes(name)).map(|name| &name[FOLDER.len() + 1..]).collect()
}

/// Adds the solution to the suite, or notes why it cannot be checked.
pub fn add(
    suite: &mut Suite,
    programs: Programs,
    name: &str,
    stated: StatedProgram,
    expectations: Vec<Expectation>,
    timed_cases: Vec<usize>,
) {
    let path = format!("{FOLDER}/{name}");
    let program = match suite.submission.as_deref().filter(|rules| rules.takes_projects()) {
        Some(rules) => programs.read_project(&path, rules),
        None => programs.read(&path, stated),
    };
    match program {
        Ok(_) if expectations.is_empty() => note_unrun(suite, &path, "its folder names no verdict"),
        Ok(program) => {
            let name = name.into();
            suite.solutions.push(LabelledSolution { name, program, expectations, timed_cases });
        }
        Err(error) => note_unrun(suite, &path, &error.cause),
    }
}

/// For a solution or a validator.
pub fn note_unrun(suite: &mut Suite, path: &str, cause: &str) {
    suite.unchecked.push(format!("{path} is not run: {cause}"));
}

/// The folder `label` names the solution's verdict, which is that of its first failed case.
pub fn by_first_failure(label: &str, suite: &Suite) -> Option<Expectation> {
    use Verdict::*;
    let required = match label {
        "accepted" => return Some(Expectation { permitted: vec![Accepted], ..Default::default() }),
        "partially_accepted" => {
            let most = Some(score::maximum(suite)).filter(|&most| most > 0.0);
            let score = Some(1e-5..=most.map_or(f64::INFINITY, |most| most - 1e-5));
            return Some(Expectation { score, ..Default::default() });
        }
        "wrong_answer" => vec![WrongAnswer],
        "time_limit_exceeded" => vec![TimeLimit],
        "memory_limit_exceeded" => vec![MemoryLimit],
        "output_limit_exceeded" => vec![OutputLimit],
        "run_time_error" | "runtime_error" => CRASHES.into(),
        "compile_error" | "compiler_error" => vec![CompileError],
        "brute_force" => [&CRASHES[..], &[TimeLimit]].concat(),
        "rejected" => [&CRASHES[..], &[TimeLimit, WrongAnswer]].concat(),
        _ => return None,
    };
    let permitted = [&[Accepted], &required[..]].concat();
    Some(Expectation { permitted, required, lenient: true, ..Default::default() })
}

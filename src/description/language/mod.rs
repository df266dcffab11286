//! The language of `input`: from its text to a `Description`.
//!
//! `lines` reads statements with a `cursor`, and `formula` their arithmetic. `compiler` lays them
//! out as parts, while `names` resolves what the formulas mention.

mod compiler;
mod cursor;
mod formula;
mod lines;
mod names;
mod patterns;
mod statement;

use std::path::Path;

use super::interval::Interval;
use super::lookahead::{DeadEnd, may_be_met};
use super::walk::bounded_variables;
use crate::model::{Description, Error, Result};

const MOST_LINES: usize = 200;

/// Some text, and the line of its file on which it stands.
#[derive(Clone, Copy)]
pub struct SourceLine<'a> {
    pub text: &'a str,
    pub number: usize,
}

pub struct DescriptionSource<'a> {
    pub file: &'a Path,
    pub lines: Vec<SourceLine<'a>>,
}

/// The description under further `conditions`, such as a group's. An error names the file's line.
pub fn compile(source: &DescriptionSource, conditions: &[SourceLine]) -> Result<Description> {
    checked(source, conditions).map_err(|error| error.in_file(source.file))
}

fn checked(source: &DescriptionSource, conditions: &[SourceLine]) -> Result<Description> {
    let lines: Vec<_> = source.lines.iter().map(|line| (line.text, line.number)).collect();
    if let Some((_, number)) = lines.get(MOST_LINES) {
        return Err(Error::input(format!("`input` may have {MOST_LINES} lines")).at_line(*number));
    }
    let mut statements = lines::parse(&lines)?;
    for condition in conditions {
        statements.push(lines::parse_condition(condition.text, condition.number)?);
    }
    let description = compiler::compile(&statements, source.file)?;
    let unmet = |line, cause: String| Error::input(cause).at_line(line);
    may_be_met(&description, &[]).map_err(|DeadEnd(line)| match conditions.last() {
        Some(last) if conditions.iter().all(|condition| condition.number != line) => {
            unmet(last.number, format!("no input can meet both this and line {line}"))
        }
        _ => unmet(line, "no input can meet this".into()),
    })?;
    // A condition may well rule out a choice or a round, but the description itself should not.
    for (id, _) in
        bounded_variables(&description.parts).into_iter().filter(|_| conditions.is_empty())
    {
        may_be_met(&description, &[(id, Interval::ANY)]).map_err(|DeadEnd(line)| {
            let name = &description.variables[id].name;
            unmet(line, format!("no input that has `{name}` can meet this"))
        })?;
    }
    Ok(description)
}

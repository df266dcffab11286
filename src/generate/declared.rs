//! The cases that a suite's `[[generate]]` tables declare.

use std::collections::HashSet;

use super::drawn;
use super::suite_tools::SuiteTools;
use crate::description::edge_recipes;
use crate::model::{Blob, Description, Error, GeneratorKind, Result};
use crate::reference::seed_for;
use crate::runner::interrupt;
use crate::{suite, text};

#[derive(Clone)]
pub struct DeclaredCase {
    pub name: String,
    /// An index into the suite's generators.
    pub generator: usize,
    /// That of an edge case, which had to be drawn to know that it is one.
    pub input: Option<Blob>,
}

pub fn declared_cases(tools: &SuiteTools, warnings: &mut Vec<String>) -> Result<Vec<DeclaredCase>> {
    let mut cases = Vec::new();
    for (generator, table) in tools.prepared.suite.generators.iter().enumerate() {
        let named: Vec<_> = match &table.kind {
            GeneratorKind::Edges(description) => {
                edge_cases(tools, &table.name, description, warnings)?
            }
            _ => table.case_names().map(|name| (name, None)).collect(),
        };
        cases.extend(named.into_iter().map(|(name, input)| DeclaredCase {
            name,
            generator,
            input,
        }));
    }
    let mut names = HashSet::new();
    match cases.iter().find(|case| !names.insert(&case.name)) {
        Some(twice) => Err(Error::input(format!("`{}` is generated twice", twice.name))),
        None => Ok(cases),
    }
}

/// Without those that repeat an earlier one, or that a validator refuses.
fn edge_cases(
    tools: &SuiteTools,
    table: &str,
    description: &Description,
    warnings: &mut Vec<String>,
) -> Result<Vec<(String, Option<Blob>)>> {
    let (prepared, recipes) = (tools.prepared, edge_recipes(description));
    let drawn = prepared.judge.pool.map(tools.threads(), &recipes, |executor, (ending, recipe)| {
        if interrupt::is_requested() {
            return Err(Error::interrupted());
        }
        let case = suite::new_case(&prepared.suite, format!("{table}-{ending}"));
        let filter = &mut |input: &Blob| tools.validators_objection(executor, &case, input);
        let input = drawn::edge(description, recipe, seed_for(table), filter)?;
        Ok((case.name, input))
    });
    let (mut cases, mut refused, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for outcome in drawn {
        match outcome? {
            (name, None) => refused.push(name),
            (name, Some(input)) if seen.insert(blake3::hash(&input.read()?)) => {
                cases.push((name, Some(input)))
            }
            _ => {}
        }
    }
    if cases.is_empty() {
        let error = Error::input(format!("the validator refuses every edge case of {table}"));
        return Err(error.with_remedy("narrow `input`"));
    } else if !refused.is_empty() {
        warnings
            .push(format!("left out, as the validator refuses them: {}", text::listed(&refused)));
    }
    Ok(cases)
}

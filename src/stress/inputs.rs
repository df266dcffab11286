//! Where a search gets its inputs.

use crate::exec::Executor;
use crate::generate::SuiteTools;
use crate::model::{Error, Result, Suite, Tool};
use crate::reference::{self, Problem, Random};

/// How many inputs each seeded generator makes before a larger one gets its turn.
const OPENING_TURN: usize = 12;
/// Starting the programs for one input costs about as much as this many bytes of it.
const START_COST: usize = 2_000;

pub enum Inputs {
    /// Every size and shape that a built-in problem has.
    Builtin(&'static dyn Problem),
    Declared(GeneratorTurns),
}

/// Whose turn it is among a suite's `[[generate]]` tables.
pub struct GeneratorTurns {
    /// The generator of each of the first attempts, from the smallest output to the largest.
    opening: Vec<usize>,
    /// Those that take a seed, each with the running total of their weights.
    seeded: Vec<(usize, usize)>,
}

/// The built-in problem whose own random inputs serve a suite that has no generator program.
fn builtin_of(suite: &Suite) -> Option<&'static dyn Problem> {
    let mut tools = suite.generators.iter().map(|generator| &generator.tool);
    let mut validators = suite.validators.iter().map(|validator| &validator.tool);
    let is_builtin = |tool: &Tool| matches!(tool, Tool::Builtin(_));
    match &suite.reference {
        // A validator of its own may narrow the bounds, which only its tables would respect.
        Some(Tool::Builtin(id)) if tools.all(is_builtin) && validators.all(is_builtin) => {
            reference::find(id)
        }
        _ => None,
    }
}

/// Says what a suite lacks for a search.
pub fn check_searchable(suite: &Suite) -> Result<()> {
    let lacks = |what: &str, remedy: &str| {
        Err(Error::input(format!("suite {} has no {what}", suite.id)).with_remedy(remedy))
    };
    if suite.generators.is_empty() && builtin_of(suite).is_none() {
        return lacks(
            "generator",
            "add a [[generate]] table that takes `{seed}` to its suite.toml",
        );
    }
    if suite.reference.is_none() && suite.needs_answers() {
        return lacks("reference", "name one with `reference` in its suite.toml");
    }
    Ok(())
}

impl Inputs {
    /// Runs each generator once, to learn which make small inputs.
    pub fn measure(executor: &mut Executor, tools: &SuiteTools) -> Result<Self> {
        let suite = &tools.prepared.suite;
        if let Some(problem) = builtin_of(suite) {
            return Ok(Self::Builtin(problem));
        }
        let sizes = suite.generators.iter().enumerate().map(|(index, generator)| {
            let name = generator.case_names().next().unwrap_or_default();
            let size = tools.generate(executor, index, &name)?.blob.size()?;
            Ok((size as usize, generator.args.iter().any(|arg| arg.contains("{seed}"))))
        });
        Ok(Self::Declared(GeneratorTurns::new(&sizes.collect::<Result<Vec<_>>>()?)))
    }

    /// The number of different attempts, which is finite when no generator takes a seed.
    pub fn count(&self) -> u64 {
        match self {
            Self::Declared(turns) if turns.seeded.is_empty() => turns.opening.len() as u64,
            _ => u64::MAX,
        }
    }
}

impl GeneratorTurns {
    /// From each generator's size of output, and whether it takes a seed.
    fn new(generators: &[(usize, bool)]) -> Self {
        let mut order: Vec<usize> = (0..generators.len()).collect();
        order.sort_by_key(|&index| generators[index].0);
        let turn = |&index: &usize| {
            let (size, is_seeded) = generators[index];
            let turns = OPENING_TURN * START_COST / (START_COST + size);
            std::iter::repeat_n(index, if is_seeded { turns + 1 } else { 1 })
        };
        // Each gets about the same share of the time, so a small one makes many more inputs.
        let seeded = order.iter().filter(|&&index| generators[index].1).scan(0, |total, &index| {
            *total += (1 << 40) / (START_COST + generators[index].0);
            Some((index, *total))
        });
        Self { opening: order.iter().flat_map(turn).collect(), seeded: seeded.collect() }
    }

    /// The generator for an attempt, and the value of its `{seed}`.
    pub fn turn(&self, seed: u64, attempt: u64) -> (usize, u64) {
        let mut random = Random::for_attempt(seed, attempt);
        let generator = self.opening.get(attempt as usize).copied().unwrap_or_else(|| {
            let ticket = random.within(1..=self.seeded[self.seeded.len() - 1].1);
            self.seeded[self.seeded.partition_point(|&(_, total)| total < ticket)].0
        });
        (generator, random.bits() >> 33)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_generators_come_first_and_most_often() {
        let turns = GeneratorTurns::new(&[(198_000, true), (50, false), (0, true)]);
        let turns: Vec<_> = (0..10_015).map(|attempt| turns.turn(7, attempt).0).collect();
        assert_eq!(turns[..15], [&[2; 13][..], &[1, 0]].concat());
        let count = |generator| turns[15..].iter().filter(|&&turn| turn == generator).count();
        assert_eq!(count(1), 0);
        assert!((60..140).contains(&count(0)), "{} of 10,000 are large", count(0));
    }
}

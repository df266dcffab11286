//! Where a search gets its inputs.

use std::sync::Arc;

use crate::description::{Recipe, edge_recipes};
use crate::exec::Executor;
use crate::generate::SuiteTools;
use crate::model::{Description, Error, Generator, GeneratorKind, Result, Suite, Tool};
use crate::reference::{self, Problem, Random};
use crate::suite::new_case;

/// How many inputs each seeded generator makes before a larger one gets its turn.
const OPENING_TURN: usize = 12;
/// Starting the programs for one input costs about as much as this many bytes of it.
const START_COST: usize = 2_000;

/// How many inputs of a built-in problem come first, since they grow in a well-tried order.
const BUILTIN_OPENING: u64 = 128;
/// How many described inputs grow from the smallest.
const GROWING_INPUTS: u64 = 60;
/// After this many of those they take turns with the edge cases, which a short search needs too.
const DESCRIBED_OPENING: u64 = 12;

/// A suite's own inputs and those of its description take turns.
pub struct Inputs {
    own: Option<OwnInputs>,
    /// The suite's description, then those of its groups.
    descriptions: Vec<Arc<Description>>,
    edges: Vec<Recipe>,
}

enum OwnInputs {
    /// Every size and shape that a built-in problem has.
    Builtin(&'static dyn Problem),
    /// With the index in the suite of each generator that takes turns.
    Declared(GeneratorTurns, Vec<usize>),
}

/// How the input of one attempt is made. Each has its seed last.
pub enum InputOrder<'a> {
    Ready(String),
    Generator(usize, u64),
    Drawn(&'a Description, Box<Recipe>, u64),
}

/// Whose turn it is among a suite's `[[generate]]` tables.
struct GeneratorTurns {
    /// The generator of each of the first attempts, from the smallest output to the largest.
    opening: Vec<usize>,
    /// Those that take a seed, each with the running total of their weights.
    seeded: Vec<(usize, usize)>,
}

/// The built-in problem whose own random inputs serve a suite that has no generator program.
fn builtin_of(suite: &Suite) -> Option<&'static dyn Problem> {
    let mut tools = suite.generators.iter().filter_map(Generator::tool);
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
    if suite.generators.is_empty() && suite.description.is_none() && builtin_of(suite).is_none() {
        return lacks(
            "generator",
            "describe its `input` in suite.toml, or add a [[generate]] table that takes `{seed}`",
        );
    }
    if suite.reference.is_none() && suite.needs_answers() {
        return lacks("reference", "name one with `reference` in its suite.toml");
    }
    Ok(())
}

impl Inputs {
    /// Runs each generator program once, to learn which make small inputs.
    pub fn measure(executor: &mut Executor, tools: &SuiteTools) -> Result<Self> {
        let suite = &tools.prepared.suite;
        let of_groups = suite.subtasks.iter().flat_map(|subtask| &subtask.description);
        let descriptions = suite.description.iter().chain(of_groups).cloned().collect();
        let edges = suite.description.iter().flat_map(|description| edge_recipes(description));
        let mut inputs =
            Self { own: None, descriptions, edges: edges.map(|edge| edge.1).collect() };
        if let Some(problem) = builtin_of(suite) {
            return Ok(Self { own: Some(OwnInputs::Builtin(problem)), ..inputs });
        }
        let (mut sizes, mut indices) = (Vec::new(), Vec::new());
        for (index, generator) in suite.generators.iter().enumerate() {
            let GeneratorKind::Tool(_, args) = &generator.kind else { continue };
            let case = new_case(suite, generator.case_names().next().unwrap_or_default());
            let size = tools.generate(executor, index, &case)?.blob.size()?;
            sizes.push((size as usize, args.iter().any(|arg| arg.contains("{seed}"))));
            indices.push(index);
        }
        if !sizes.is_empty() {
            inputs.own = Some(OwnInputs::Declared(GeneratorTurns::new(&sizes), indices));
        }
        Ok(inputs)
    }

    /// The number of different attempts, which is finite when nothing takes a seed.
    pub fn count(&self) -> u64 {
        if self.descriptions.is_empty() { self.own_count() } else { u64::MAX }
    }

    fn own_count(&self) -> u64 {
        match &self.own {
            None => 0,
            Some(OwnInputs::Declared(turns, _)) if turns.seeded.is_empty() => {
                turns.opening.len() as u64
            }
            Some(_) => u64::MAX,
        }
    }

    /// For input number `attempt` of the search with this seed.
    pub fn order(&self, seed: u64, attempt: u64) -> InputOrder<'_> {
        let opening =
            if matches!(self.own, Some(OwnInputs::Builtin(_))) { BUILTIN_OPENING } else { 0 };
        let own_attempt =
            match attempt.checked_sub(opening).filter(|_| !self.descriptions.is_empty()) {
                None => attempt,
                Some(turn) if turn / 2 >= self.own_count() => {
                    return self.drawn(seed, turn - self.own_count());
                }
                Some(turn) if turn % 2 == 1 => return self.drawn(seed, turn / 2),
                Some(turn) => opening + turn / 2,
            };
        match &self.own {
            Some(OwnInputs::Builtin(problem)) => {
                InputOrder::Ready(problem.random(seed, own_attempt))
            }
            Some(OwnInputs::Declared(turns, indices)) => {
                let (turn, seed) = turns.turn(seed, own_attempt);
                InputOrder::Generator(indices[turn], seed)
            }
            None => self.drawn(seed, attempt),
        }
    }

    /// For the description's input number `attempt`. The suite must have one.
    pub fn drawn(&self, seed: u64, attempt: u64) -> InputOrder<'_> {
        let mut random = Random::for_attempt(!seed, attempt);
        let mut description = &self.descriptions[0];
        let turn = attempt.checked_sub(DESCRIBED_OPENING).filter(|turn| turn % 2 == 0);
        let recipe = match turn.and_then(|turn| self.edges.get(turn as usize / 2)) {
            Some(edge) => edge.clone(),
            None if attempt < GROWING_INPUTS => Recipe::of_size(attempt.div_ceil(5) as u32),
            None => {
                // A subtask's inputs are often of a kind that chance would never give.
                if random.percent(25) {
                    description =
                        &self.descriptions[random.within(0..=self.descriptions.len() - 1)];
                }
                match random.within(0..=199) {
                    0 => Recipe::any_size(),
                    1..=4 => Recipe::of_size(random.within(200..=3000) as u32),
                    5..=40 => Recipe::of_size(random.within(15..=200) as u32),
                    _ => Recipe::of_size(random.within(2..=14) as u32),
                }
            }
        };
        InputOrder::Drawn(description, recipe.into(), random.bits())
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
    fn turn(&self, seed: u64, attempt: u64) -> (usize, u64) {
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

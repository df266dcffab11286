//! The built-in problems: each reads, solves, makes and simplifies its own inputs.

mod inha_suit;
mod instance;
mod jump;
mod options;
mod plum_tree;
mod random;
mod reader;
mod shrink;
#[cfg(test)]
mod tests;

use std::marker::PhantomData;
use std::ops::RangeInclusive;

use crate::model::Result;
use instance::Instance;
use reader::Strictness;

pub use random::Random;
pub use shrink::{Candidates, cuts, smaller, without};

/// Errors name the line but no file, which only the caller knows.
pub trait Problem: Sync {
    /// Accepts only what a suite may hold: every bound kept, in the canonical spelling.
    fn validate(&self, input: &[u8]) -> Result<()>;

    /// The answer with its line feed, for any input that the statement allows, however spaced.
    fn solve(&self, input: &[u8]) -> Result<String>;

    /// The input for `SIZE [SEED] [OPTION=VALUE]...`, the same on every machine.
    fn generate(&self, args: &[String]) -> Result<String>;

    /// Input number `attempt` of the search with this seed. The first hundred or so grow from the
    /// smallest size to the largest; the rest are of every size and shape.
    fn random(&self, seed: u64, attempt: u64) -> String;

    /// Valid inputs that are simpler than this one, boldest first. Every chain of them ends.
    fn simpler(&self, input: &[u8]) -> Result<Candidates<String>>;
}

static PROBLEMS: [(&str, &dyn Problem); 3] = [
    ("2240", &Builtin::<plum_tree::Plums>(PhantomData)),
    ("2253", &Builtin::<jump::Stones>(PhantomData)),
    ("12786", &Builtin::<inha_suit::Forest>(PhantomData)),
];

pub fn find(id: &str) -> Option<&'static dyn Problem> {
    PROBLEMS.iter().find(|entry| entry.0 == id).map(|entry| entry.1)
}

pub fn ids() -> Vec<&'static str> {
    PROBLEMS.iter().map(|entry| entry.0).collect()
}

/// The value of `{seed}` for a case. It is below 2^31, so that any language can parse it.
pub fn seed_for(case_name: &str) -> u64 {
    let absorb = |state: u64, byte: u8| Random::new(state ^ u64::from(byte)).bits();
    case_name.bytes().fold(0, absorb) >> 33
}

struct Builtin<I>(PhantomData<I>);

impl<I: Instance> Problem for Builtin<I> {
    fn validate(&self, input: &[u8]) -> Result<()> {
        I::parse(input, Strictness::Canonical).map(drop)
    }

    fn solve(&self, input: &[u8]) -> Result<String> {
        let answer = I::parse(input, Strictness::Statement)?.answer();
        Ok(answer.map_or("-1\n".into(), |answer| format!("{answer}\n")))
    }

    fn generate(&self, args: &[String]) -> Result<String> {
        let (size, seed, options) = options::parse(args, I::SIZES, I::OPTIONS)?;
        Ok(I::generate(size, &options, &mut Random::new(seed))?.to_string())
    }

    fn random(&self, seed: u64, attempt: u64) -> String {
        let random = &mut Random::for_attempt(seed, attempt);
        let quick = *I::SIZES.start()..=I::QUICK_SIZE;
        let instance = match (attempt < OPENING_ATTEMPTS).then_some(attempt as usize) {
            Some(step) => I::shaped(opening_size(step, I::SIZES), random),
            None => match random.within(0..=199) {
                0 => I::uniform(random.within(I::SIZES), random),
                1 => I::shaped(random.within(I::SIZES), random),
                2 => I::shaped(*I::SIZES.end(), random),
                3..=109 => I::uniform(random.within(quick), random),
                // The larger of two, because the very smallest inputs are soon all tried.
                _ => I::shaped(random.skewed(quick.clone()).max(random.skewed(quick)), random),
            },
        };
        instance.to_string()
    }

    fn simpler(&self, input: &[u8]) -> Result<Candidates<String>> {
        let candidates = I::parse(input, Strictness::Canonical)?.simpler();
        Ok(Box::new(candidates.map(|instance| instance.to_string())))
    }
}

/// How many inputs of a search come in order of size.
const OPENING_ATTEMPTS: u64 = 128;

/// Grows slowly at first, where mistakes are easiest to read, and ends with a few of the largest.
fn opening_size(step: usize, sizes: RangeInclusive<usize>) -> usize {
    const STEPS: usize = 112;
    let (smallest, largest) = sizes.into_inner();
    let steep = (0..7).fold(largest, |size, _| size * step / STEPS);
    (smallest + step / 4 + steep).min(largest)
}

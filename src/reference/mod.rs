//! The built-in problems: each reads, solves, makes and simplifies its own inputs.

mod inha_suit;
mod jump;
mod options;
mod plum_tree;
mod random;
mod reader;
mod shrink;
#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::marker::PhantomData;
use std::ops::RangeInclusive;

use crate::model::Result;
use options::Options;
use reader::{Reader, Strictness};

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

    /// The sizes an input can have: its number of trees, stones or plums.
    fn sizes(&self) -> RangeInclusive<usize>;

    /// A valid input of any shape, with the nearest possible size.
    fn random(&self, seed: u64, size: usize) -> String;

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

/// One input of a problem. `Display` writes its canonical form.
trait Instance: Clone + Display + Send + Sync + 'static {
    const SIZES: RangeInclusive<usize>;
    /// The names of the generator's options.
    const OPTIONS: &[&str];

    fn read(reader: &mut Reader) -> Result<Self>;

    /// `None` is printed as -1.
    fn answer(&self) -> Option<usize>;

    /// Whatever `options` leaves open is drawn at random, so that seeds alone give every shape.
    fn generate(size: usize, options: &Options, random: &mut Random) -> Result<Self>;

    fn simpler(self) -> Candidates<Self>;

    fn parse(input: &[u8], strictness: Strictness) -> Result<Self> {
        Reader::read_all(input, strictness, Self::read)
    }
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

    fn sizes(&self) -> RangeInclusive<usize> {
        I::SIZES
    }

    fn random(&self, seed: u64, size: usize) -> String {
        let size = size.clamp(*I::SIZES.start(), *I::SIZES.end());
        let instance = I::generate(size, &Options::default(), &mut Random::new(seed));
        instance.expect("only an option can be wrong").to_string()
    }

    fn simpler(&self, input: &[u8]) -> Result<Candidates<String>> {
        let candidates = I::parse(input, Strictness::Canonical)?.simpler();
        Ok(Box::new(candidates.map(|instance| instance.to_string())))
    }
}

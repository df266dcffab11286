//! What each built-in problem provides.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::options::Options;
use super::random::Random;
use super::reader::{InputReader, Strictness};
use super::shrink::Candidates;
use crate::model::Result;

/// One input of a problem. `Display` writes its canonical form.
pub trait Instance: Clone + Display + Send + Sync + 'static {
    const SIZES: RangeInclusive<usize>;
    /// Up to this size, solving an input costs little beside starting a program.
    const QUICK_SIZE: usize = *Self::SIZES.end();
    /// The names of the generator's options.
    const OPTIONS: &[&str];

    fn read(reader: &mut InputReader) -> Result<Self>;

    /// `None` is printed as -1.
    fn answer(&self) -> Option<usize>;

    /// Whatever `options` leaves open is drawn at random, so that seeds alone give every shape.
    fn generate(size: usize, options: &Options, random: &mut Random) -> Result<Self>;

    /// Every number but the size is drawn evenly from its bounds.
    fn uniform(size: usize, random: &mut Random) -> Self;

    fn simpler(self) -> Candidates<Self>;

    fn shaped(size: usize, random: &mut Random) -> Self {
        Self::generate(size, &Options::default(), random).expect("only an option can be wrong")
    }

    fn parse(input: &[u8], strictness: Strictness) -> Result<Self> {
        InputReader::read_all(input, strictness, Self::read)
    }
}

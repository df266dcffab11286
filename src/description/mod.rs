//! From one description of an input: a validator, generators and a shrinker.
//!
//! `language` turns the text into a `Description`, a tree of parts. `reader` walks it along an
//! input, `drawing` walks it while choosing values, and `shrinking` walks it along an edited input.
//! All three work out bounds and conditions with `evaluate`, on intervals: `lookahead` can then ask
//! whether an input may still be finished when only some of its values are known.

mod drawing;
mod evaluate;
mod graph_check;
mod interval;
mod language;
mod lookahead;
mod memory;
mod output;
mod reach;
mod reader;
mod shrinking;
#[cfg(test)]
mod tests;
mod walk;

pub use drawing::{Recipe, draw, edge_recipes};
pub use language::{DescriptionSource, SourceLine, compile};
pub use reach::ReachedBounds;
pub use reader::validate;
pub use shrinking::simpler;

//! Makes valid inputs from a description.
//!
//! Suites store what this makes, so for one description, recipe and seed the bytes must never
//! change. Only integers are used, and no hash table's order. `tests/stable.rs` holds it to that.

mod drawer;
mod edge_cases;
mod graphs;
mod letters;
mod recipe;
mod spread;

use super::lookahead::DeadEnd;
use super::reader::validate;
use crate::model::{Description, Error, Result};
use crate::reference::Random;
use drawer::{InputDrawer, MOST_BYTES};
pub use edge_cases::edge_recipes;
pub use recipe::Recipe;

/// How often an input is begun again, each time with fewer wishes.
const ATTEMPTS: u32 = 60;

/// An input as close to the recipe as the description allows. An error names the line in the way.
pub fn draw(
    description: &Description,
    recipe: &Recipe,
    seed: u64,
    is_stopped: fn() -> bool,
) -> Result<Vec<u8>> {
    let mut line = 0;
    for attempt in 0..ATTEMPTS {
        let random = Random::for_attempt(seed, attempt.into());
        match InputDrawer::new(description, &recipe.relaxed(attempt), random, is_stopped).draw() {
            _ if is_stopped() => return Err(Error::interrupted()),
            Ok(input) if validate(description, &input).is_ok() => return Ok(input),
            Ok(_) => {}
            Err(DeadEnd(at)) => line = at,
        }
    }
    let first_line = description.variables.get(1).map_or(1, |first| first.line);
    let error = match line {
        0 => Error::input(format!("found no valid input of up to {} MiB", MOST_BYTES >> 20)),
        _ => Error::input("found no input that meets this"),
    };
    let error = error.in_file(&description.file).at_line(line.max(first_line));
    Err(error.with_remedy("loosen it, or write a generator `program`"))
}

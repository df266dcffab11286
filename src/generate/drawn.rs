//! Inputs from a description that the suite's hand-written validators accept too.

use crate::description::{self, Recipe};
use crate::model::{Blob, Description, Error, Result};
use crate::reference::Random;
use crate::runner::interrupt;

/// How many inputs are drawn for one that the validators accept.
const TRIES: u32 = 200;
/// The same for an edge case, which is of use only as it was meant.
const EDGE_TRIES: u32 = 8;
/// The recipe is relaxed one step after this many.
const TRIES_OF_A_RECIPE: u32 = 4;

/// Why the validators refuse an input, if they do.
pub type InputFilter<'a> = &'a mut dyn FnMut(&Blob) -> Result<Option<String>>;

pub fn random(
    description: &Description,
    recipe: &Recipe,
    seed: u64,
    filter: InputFilter,
) -> Result<Blob> {
    filtered(description, recipe, seed, TRIES, filter)?.map_err(|objection| {
        let cause = format!(
            "none of {TRIES} inputs drawn from `input` was valid; of the first, {objection}"
        );
        Error::input(cause).with_remedy("narrow `input`, or write a generator `program`")
    })
}

/// None if the validators refuse every try.
pub fn edge(
    description: &Description,
    recipe: &Recipe,
    seed: u64,
    filter: InputFilter,
) -> Result<Option<Blob>> {
    Ok(filtered(description, recipe, seed, EDGE_TRIES, filter)?.ok())
}

/// The inner error is the first objection.
fn filtered(
    description: &Description,
    recipe: &Recipe,
    seed: u64,
    tries: u32,
    filter: InputFilter,
) -> Result<Result<Blob, String>> {
    let mut first = None;
    for attempt in 0..tries {
        let seed = Random::for_attempt(seed, attempt.into()).bits();
        let recipe = recipe.relaxed(attempt / TRIES_OF_A_RECIPE);
        let input =
            Blob::memory(description::draw(description, &recipe, seed, interrupt::is_requested)?);
        match filter(&input)? {
            Some(objection) => first = first.or(Some(objection)),
            None => return Ok(Ok(input)),
        }
    }
    Ok(Err(first.unwrap_or_default()))
}

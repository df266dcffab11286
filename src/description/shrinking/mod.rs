//! Simpler forms of a valid input, by its structure.
//!
//! An input is read into a tree of `Reading`s. `steps` lists the edits that are worth a try, `edit`
//! makes one, and `rewrite` fits the rest of the input to it. Only what is then valid, and lighter
//! than before, is offered.

mod edit;
mod removal;
mod rewrite;
mod steps;

use std::sync::Arc;

use super::reader::{read, validate};
use crate::model::{Description, Result};
use crate::reference::Candidates;
use rewrite::rewrite;

/// What each step from number `first` on makes of the input, boldest first. Every chain of them ends.
///
/// A step that gives nothing is None, so that a caller can stop between any two.
pub fn simpler(
    description: &Arc<Description>,
    input: &[u8],
    first: usize,
) -> Result<Candidates<Option<Vec<u8>>>> {
    let (description, readings) = (description.clone(), read(description, input)?);
    let weight = rewrite(&description, &readings).map(|(_, weight)| weight);
    let steps = steps::list(&description, &readings).skip(first);
    Ok(Box::new(steps.map(move |step| {
        let mut edited = readings.clone();
        edit::apply(&description, &mut edited, &step);
        let (input, _) = rewrite(&description, &edited).filter(|(_, own)| Some(*own) < weight)?;
        validate(&description, &input).is_ok().then_some(input)
    })))
}

//! Measures a suite by the wrong programs that it accepts.
//!
//! `mutants` makes small slips in the accepted solutions, `trial` runs each on the suite, `search`
//! looks for inputs that break those that pass, and `cover` chooses the fewest that break them all.

mod cover;
mod job;
mod mutants;
mod search;
mod trial;

pub use job::{MutateOptions, mutate, with_oracle};

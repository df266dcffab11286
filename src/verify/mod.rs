//! Checks that a suite is fit to grade on, and changes nothing.

mod bounds;
mod checks;
mod expectation;
mod inputs;
mod nonsense;
mod rendering;

pub use checks::{Verification, verify};
pub use rendering::render;

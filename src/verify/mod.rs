//! Checks that a suite is fit to grade on, and changes nothing.

mod checks;
mod expectation;
mod inputs;
mod rendering;

pub use checks::{Verification, verify};
pub use rendering::render;

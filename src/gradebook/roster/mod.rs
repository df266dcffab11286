//! `--roster`: who is in the class, and for a course site's own sheet, where the grades go.

mod canvas;
mod contents;
mod file;
mod list;
mod matching;
mod moodle;
mod sheet;
#[cfg(test)]
mod tests;

pub use contents::Person;
pub use file::{ChosenColumn, Roster};
pub use matching::{MatchStrength, PeopleIndex};
pub use sheet::number;

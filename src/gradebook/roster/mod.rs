//! `--roster`: who is in the class, and for a course site's own sheet, where the grades go.

mod canvas;
mod contents;
mod file;
mod list;
mod matching;
mod moodle;
mod names;
mod people_index;
mod sheet;
mod team_index;
#[cfg(test)]
mod tests;
mod workbook;

pub use contents::Person;
pub use file::{ChosenColumn, Roster};
pub use matching::{Identity, MatchFailure, MatchStrength, identify, identify_path};
pub use people_index::PeopleIndex;
pub use sheet::number;
pub use team_index::Team;

//! Everything that people and other tools read. Each format is a pure function of a `Report`.

mod console;
pub mod csv;
mod destination;
mod diff;
mod disclosure;
mod evidence;
pub mod feedback;
mod figures;
#[cfg(test)]
mod fixtures;
pub mod github;
mod gradebook;
pub mod gradescope;
pub mod html;
pub mod json;
pub mod junit;
mod markdown;
pub mod merge;
mod progress;
mod roster;
pub mod search;
mod style;
mod table;
pub mod terminal;

pub use console::{print, print_error, warn};
pub use destination::Destination;
pub use figures::{counted, score, time};
pub use gradebook::Gradebook;
pub use progress::Progress;
pub use roster::Roster;
pub use style::{ColorChoice, Style, Tone};
pub use table::{Cell, Table};

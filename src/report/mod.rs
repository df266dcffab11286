//! Everything that people and other tools read. Each format is a pure function of a `Report`.

mod console;
mod destination;
mod diff;
mod evidence;
mod figures;
#[cfg(test)]
mod fixtures;
mod gradebook;
pub mod json;
mod progress;
mod style;
mod table;
pub mod terminal;

pub use console::{print, print_error, warn};
pub use destination::Destination;
pub use figures::counted;
pub use gradebook::Gradebook;
pub use progress::Progress;
pub use style::{ColorChoice, Style, Tone};
pub use table::{Cell, Table};

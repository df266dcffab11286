//! Everything that people and other tools read. Each format renders a `Gradebook` or its `Report`,
//! and works out no grade of its own.

mod attention;
mod changes;
mod console;
mod csv;
mod destination;
mod diff;
mod disclosure;
mod evidence;
pub mod feedback;
mod figures;
pub mod github;
mod grade_sheet;
pub mod gradescope;
pub mod html;
pub mod json;
pub mod junit;
mod markdown;
pub mod mutation;
mod progress;
pub mod search;
pub mod sheet_update;
pub mod sources;
mod student_files;
mod style;
mod table;
pub mod terminal;

pub use console::{print, print_error, warn};
pub use destination::Destination;
pub use figures::{score, time};
pub use grade_sheet::GradeSheet;
pub use progress::Progress;
pub use student_files::prepare_folder;
pub use style::{ColorChoice, Style, Tone};
pub use table::{Cell, Table};

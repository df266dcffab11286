//! Searches for inputs that break submissions, and shrinks them.

mod context;
mod explain;
mod inputs;
mod job;
mod race;
mod save;
mod search;
mod text_steps;

pub use context::{Contender, Failure, StressContext, TrialInput};
pub use explain::explain;
pub use inputs::check_searchable;
pub use job::{Searched, StressOptions, stress};
pub use save::CaseSaver;
pub use search::Search;

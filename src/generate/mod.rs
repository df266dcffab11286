//! Works out what a suite's inputs and answers should be, and only then writes them.

mod answers;
mod commit;
mod declared;
pub mod drawn;
mod listing;
mod plan;
mod planner;
mod suite_tools;
mod test_list;

pub use commit::{FolderLock, commit};
pub use listing::listing;
pub use plan::{CasePart, Change, GenerationPlan};
pub use planner::plan;
pub use suite_tools::SuiteTools;

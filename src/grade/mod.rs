//! Grades submissions.
//!
//! `pipeline` goes from paths to a report. On the way, `prepare` makes each suite final, `batch`
//! makes a `Job` of each distinct program, and `schedule` hands their builds and cases to threads.

mod batch;
mod case_choice;
mod case_queue;
mod custom_grader;
mod job;
mod job_result;
mod memory_tools;
mod pipeline;
mod prepare;
mod prepared_suite;
mod record;
mod reference_check;
mod schedule;
mod summary;
mod temporary_folder;
#[cfg(test)]
mod tests;

pub use batch::grade;
pub use case_choice::CaseChoice;
pub use case_queue::Coverage;
pub use pipeline::{Graded, RunPlan, RunRequest};
pub use prepare::{PreparedSuites, prepare, prepare_without_answers};
pub use prepared_suite::PreparedSuite;

//! Runs one built program on one case, and checks what it printed.

mod case;
mod case_data;
mod case_run;
mod check;
mod checker;
mod checker_pass;
mod checker_result;
mod cleaning;
mod context;
mod expectations;
mod explanation;
mod fault;
mod findings;
mod history;
mod interaction;
mod lenient;
mod observation;
mod printed_ruling;
mod recording;
mod sandbox_hints;
mod setup;
mod test_report;
mod testlib_ruling;
mod tool;
mod unit_tests;

pub use case::judge_case;
pub use case_data::{CaseData, CleanText, head_of};
pub use case_run::{CaseRun, JudgedCase};
pub use check::{Check, StagedCheck};
pub use checker::{check_output, interactor_result};
pub use checker_result::CheckerResult;
pub use context::Judge;
pub use history::RunHistory;
pub use recording::{Recorded, record_case};
pub use sandbox_hints::names_tmp;
pub use test_report::TestOutcome;
pub use tool::{ToolCall, ToolRun, run_hello, run_tool};
pub use unit_tests::list_tests;
#[cfg(feature = "fuzzing")]
pub use {checker_result::read_result, test_report::parse as parse_test_report};

//! Reads folders, zips and the embedded suites into `Suite`s.

mod assemble;
mod case_location;
mod catalog;
mod collection;
mod coursework;
mod coursework_keys;
mod demand;
mod described;
mod expectations;
mod export;
mod fingerprint;
mod formats;
mod groups;
mod layout;
mod location;
pub mod lock_file;
mod order;
mod overrides;
mod probes;
mod programs;
mod samples;
mod settings;
mod solutions;
mod template;
#[cfg(test)]
mod tests;
mod tool_keys;
mod tools;
mod tree;
mod unused;
mod visibility;

pub use catalog::Catalog;
pub use coursework::{ListedTest, NO_OUTPUTS, TestList};
pub use described::{group_of, new_case, subtasks_of};
pub use export::{ExportSummary, check_export, write_export};
pub use fingerprint::{Fingerprint, checker_settings, rules_settings};
pub use formats::{EXPORT_FILES, SUITE_FILES, cargo_compete, cph, is_problem_folder};
pub use layout::{answer_name, is_case_extension};
pub use location::shown;
pub use overrides::Overrides;
pub use samples::{SamplePair, SampleSet, sample_pairs};
pub use template::{template_kinds, write_template};
#[cfg(feature = "fuzzing")]
pub use {formats::yaml, tree::Tree};

//! Reads folders, zips and the embedded suites into `Suite`s.

mod assemble;
mod catalog;
mod demand;
mod fingerprint;
mod formats;
mod groups;
mod layout;
mod order;
mod overrides;
mod probes;
mod programs;
mod settings;
mod solutions;
mod template;
#[cfg(test)]
mod tests;
mod tools;
mod tree;

pub use catalog::{Catalog, shown};
pub use fingerprint::{Fingerprint, checker_settings};
pub use formats::is_suite_folder;
pub use layout::answer_name;
pub use overrides::Overrides;
pub use template::write_template;

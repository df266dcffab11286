//! All that the grader knows of each language, one file a language.
//!
//! A `Language` is commands and names, which `grader.toml` can change, and `Conventions`, which
//! read its source. No other module asks which language it has.

mod arrangement;
mod c;
mod c_hints;
mod c_libraries;
mod cargo;
mod cargo_manifest;
mod compiler_flags;
mod conventions;
mod cpp;
mod csharp;
mod data_files;
mod definition;
mod executable;
mod failure;
mod foreign;
pub mod frameworks;
mod go;
mod go_module;
mod hints;
mod java;
mod javascript;
mod kotlin;
mod lexer;
mod libraries;
mod library_folders;
mod mismatch;
mod names;
mod outline;
mod project_files;
mod python;
mod registry;
mod repository;
mod ruby;
mod rust;
mod rust_source;
mod script_libraries;
mod shebang;
mod slips;
mod structure;
#[cfg(test)]
mod tests;
mod tools;
mod warm_up;

pub use c::{reads_as_header, with_macro_of_cms};
pub use compiler_flags::compiler_flags;
pub use conventions::{Installation, Linking};
pub use data_files::{NamedDataFiles, named_data_files};
pub use definition::{Language, ProgramForm};
pub use executable::is_elf;
pub use failure::{FailedRun, RunEnding};
pub use foreign::language_name;
pub use hints::{DEEP_RECURSION, hints};
pub use lexer::mentions;
pub use libraries::{LibraryFailure, Package};
pub use library_folders::library_files;
pub use mismatch::toolchain_mismatch;
pub use names::{extension_of, is_among, is_in_test_folder, is_main_name, is_test_name, stem};
pub use outline::{Anchor, EntryPoint, Import, Outline};
pub use project_files::{is_build_file, is_compiled, is_generated_source, is_makefile, outranks};
pub use registry::{LanguageSettings, Languages};
pub use repository::{Repository, upward};
pub use shebang::Shebang;
pub use slips::Slip;
pub use structure::{code_digest, structure_digest};
pub use tools::KnownTool;
pub use warm_up::{Delivery, WarmUp};

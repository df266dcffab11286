//! An offline batch grader. The command line is the interface; `docs/contributing/architecture.md` maps the code.

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
compile_error!("grader's sandbox needs Linux on x86-64 or aarch64; use WSL2, a container or a VM.");

mod archive;
mod build;
mod cache;
mod cli;
mod compare;
mod config;
mod description;
mod discover;
mod exec;
#[cfg(feature = "fuzzing")]
#[path = "../fuzz/mod.rs"]
mod fuzz;
mod generate;
mod grade;
mod gradebook;
mod judge;
mod language;
mod model;
mod mutate;
mod program;
mod reference;
mod report;
mod runner;
mod score;
mod stress;
mod suite;
mod text;
mod verify;

pub use cli::main;

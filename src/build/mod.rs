//! Turns a `Program` into an `Executable`.
//!
//! The `Builder` stages a program (decodes its files, names them for the toolchain and takes its
//! key), then compiles it in the sandbox or takes the result from the cache.

mod builder;
mod command;
mod compiler;
mod executable;
mod staged;
mod toolchain;
mod warm_ups;

pub use builder::{Build, Builder};
pub use compiler::lacks_a_library;
pub use executable::{Executable, SCRATCH_BYTES, memory_per_job};
pub use staged::Staged;

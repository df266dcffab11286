//! Runs things in the sandbox from several threads, and decides what has to be run again.
//!
//! An `ExecutorPool` hands each thread an `Executor`. Their runs pass one `Gate`, which lets a run
//! have the machine to itself when `rerun` finds that its neighbours may have decided its result.

mod capacity;
mod capture;
mod clock;
mod ending;
mod executor;
#[cfg(test)]
pub mod fake;
mod files;
mod gate;
mod limit_note;
mod memo;
mod pool;
pub mod rerun;

pub use capture::{Captured, capture};
pub use clock::{Clock, Monitor, SystemClock};
pub use ending::describe_ending;
pub use executor::Executor;
pub use files::{TemporaryFolder, bundle_of, files_in, stdin_of, storage_error};
pub use gate::Concurrency;
pub use limit_note::inherited_limit_note;
pub use memo::Memo;
pub use pool::ExecutorPool;

//! What a keeper and its worker are started with.

use std::path::PathBuf;

use crate::model::SandboxLevel;

/// What the grader tells a keeper.
pub struct WorkerSettings {
    pub level: SandboxLevel,
    pub abi_cap: u32,
    /// This worker's own: the scratch folder, or the mount point of its root.
    pub folder: PathBuf,
}

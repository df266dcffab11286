//! What `gen` would change.

use std::path::PathBuf;

use super::suite_tools::Printed;
use crate::model::{Blob, Error};
use crate::suite::lock_file::LockFile;

/// How a suite's files differ from what its tools make.
#[derive(Default)]
pub struct GenerationPlan {
    /// The number of cases once the changes are made.
    pub cases: usize,
    pub changes: Vec<Change>,
    /// One sentence for each input that a validator refuses, and each case that the reference fails.
    pub invalid: Vec<String>,
    pub warnings: Vec<String>,
    /// Why the changes must not be written, though they can be listed.
    pub(super) obstacles: Vec<Error>,
    pub(super) old_lock_file: LockFile,
    pub(super) lock_file: LockFile,
}

pub struct Change {
    /// Relative to the suite's folder.
    pub file: PathBuf,
    pub old: Option<Blob>,
    pub new: Option<Printed>,
    pub part: CasePart,
}

pub enum CasePart {
    /// With the file of the answer that this change puts out of date.
    Input { answer: PathBuf },
    /// `is_equivalent` when the old answer would judge just as the new one does.
    Answer { is_equivalent: bool },
}

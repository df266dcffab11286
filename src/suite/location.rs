//! Where a suite's files lie, and the unpacking of those that lie in a zip.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::formats;
use super::tree::{self, Tree};
use crate::archive;
use crate::model::{Error, Result};

/// A folder or a zip, which may itself have come out of a zip.
#[derive(Clone, Debug)]
pub struct SuiteLocation {
    pub path: PathBuf,
    /// What messages call it.
    pub shown: PathBuf,
}

impl SuiteLocation {
    pub fn of(path: &Path) -> Self {
        Self { path: path.into(), shown: shown(path) }
    }

    pub fn join(&self, name: &str) -> Self {
        Self { path: self.path.join(name), shown: self.shown.join(name) }
    }
}

/// Unpacks a zip into `root` and returns the suite's folder, which is often the zip's only entry.
pub fn unpack(zip: &Path, root: &Path) -> Result<PathBuf> {
    archive::extract(zip, root)?;
    if let [only] = &entries_in(root)?[..]
        && only.is_dir()
        && !only.ends_with("sample")
        && !only.ends_with("secret")
        && !formats::has_manifest(&Tree::unlisted(root), "")
    {
        return Ok(only.clone());
    }
    Ok(root.into())
}

/// Relative to the current folder where it can be, as the user would type it.
pub fn shown(path: &Path) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    match path.strip_prefix(here) {
        Ok(relative) if relative.as_os_str().is_empty() => ".".into(),
        relative => relative.unwrap_or(path).into(),
    }
}

pub fn entries_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in folder.read_dir().map_err(Error::reading(folder))? {
        let entry = entry.map_err(Error::reading(folder))?;
        if !tree::is_clutter(entry.file_name().as_bytes()) {
            paths.push(entry.path());
        }
    }
    Ok(paths)
}

//! Files on their way into and out of a run.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::model::{Blob, Error, NamedFile, Result};
use crate::runner::bundle::{self, Bundle};
use crate::runner::{RunError, Sandbox, Stdin};

/// Beyond this size a program reads the file itself rather than a copy.
const COPIED_BYTES: u64 = 256 << 10;

/// Files for programs to read, removed when nobody needs them.
pub struct TemporaryFolder(PathBuf);

impl TemporaryFolder {
    pub fn new(sandbox: &Sandbox) -> Result<Self> {
        let folder = Self(sandbox.temporary_path());
        bundle::create_open_folder(&folder.0).map_err(storage_error)?;
        Ok(folder)
    }

    /// A new folder with the files of a bundle's stream.
    pub fn unpack(sandbox: &Sandbox, files: impl Read) -> Result<Self> {
        let folder = Self::new(sandbox)?;
        bundle::unpack(files, &folder.0).map_err(storage_error)?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for TemporaryFolder {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.0);
    }
}

pub fn storage_error(error: io::Error) -> Error {
    Error::judge(format!("cannot write temporary files: {error}"))
        .with_remedy("free some space, or set TMPDIR")
}

pub fn bundle_of<'a>(files: impl IntoIterator<Item = (&'a str, &'a Blob)>) -> Result<Bundle> {
    let mut bundle = Bundle::new().map_err(storage_error)?;
    for (name, content) in files {
        bundle.add(name, content.open()?).map_err(storage_error)?;
    }
    Ok(bundle)
}

/// The wanted files of a bundle's stream, in memory.
pub fn files_in(stream: impl Read, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<NamedFile>> {
    let mut files = Vec::new();
    let read = bundle::for_each(stream, |name, content| {
        if is_wanted(name) {
            let mut bytes = Vec::new();
            content.read_to_end(&mut bytes)?;
            files.push(NamedFile { name: name.into(), content: Blob::memory(bytes) });
        }
        Ok(())
    });
    read.map(|()| files).map_err(storage_error)
}

/// Standard input that holds `content`, which has `size` bytes.
pub fn stdin_of(content: &Blob, size: u64, sandbox: &Sandbox) -> Result<Stdin, RunError> {
    Ok(match content.path() {
        Some(path) if size > COPIED_BYTES => Stdin::from_file(path, sandbox)?,
        _ => Stdin::copy_of(content.open()?)?,
    })
}

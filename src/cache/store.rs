//! The private folder that holds the records, and the names in it.

use std::fs::{self, DirBuilder, File, Metadata, OpenOptions, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::Key;

/// The user's folder may hold anything and be open to anyone, so records get one of their own.
const FOLDER: &str = "grader-records";
const DRAFT_PREFIX: &str = "draft-";
const USAGE_FILE: &str = "usage";
const PRIVATE: u32 = 0o700;

pub struct Store(PathBuf);

/// A record, or a draft of one.
pub struct StoredFile {
    pub path: PathBuf,
    pub metadata: Metadata,
    pub is_draft: bool,
}

impl Store {
    pub fn inside(folder: &Path) -> Self {
        Self(folder.join(FOLDER))
    }

    /// Makes the folder, or checks the one that is there: whoever can write in it can set grades.
    pub fn prepare(&self) -> io::Result<()> {
        let metadata = fs::symlink_metadata(&self.0).or_else(|_| {
            DirBuilder::new().recursive(true).mode(PRIVATE).create(&self.0)?;
            fs::symlink_metadata(&self.0)
        })?;
        if !metadata.is_dir() {
            return Err(io::Error::other(format!("`{FOLDER}` in it is not a folder")));
        }
        if metadata.uid() != rustix::process::geteuid().as_raw() {
            return Err(io::Error::other(format!("`{FOLDER}` in it belongs to another user")));
        }
        // CI services restore caches with modes of their own.
        if metadata.mode() & 0o777 != PRIVATE {
            fs::set_permissions(&self.0, Permissions::from_mode(PRIVATE))?;
        }
        Ok(())
    }

    pub fn record(&self, key: &Key) -> PathBuf {
        self.0.join(key.to_string())
    }

    pub fn usage_file(&self) -> PathBuf {
        self.0.join(USAGE_FILE)
    }

    /// A private file that is removed unless it is published.
    pub fn draft(&self) -> io::Result<NamedTempFile> {
        let create = || NamedTempFile::with_prefix_in(DRAFT_PREFIX, &self.0);
        // `grader clean` may have run meanwhile.
        create().or_else(|_| self.prepare().and_then(|()| create()))
    }

    /// Leaves out files that the grader did not name, and those that vanish meanwhile.
    pub fn entries(&self) -> io::Result<Vec<StoredFile>> {
        let entry = |found: fs::DirEntry| {
            let name = found.file_name().into_string().ok()?;
            let is_draft = name.starts_with(DRAFT_PREFIX);
            if !is_draft && blake3::Hash::from_hex(&name).is_err() {
                return None;
            }
            Some(StoredFile { path: found.path(), metadata: found.metadata().ok()?, is_draft })
        };
        fs::read_dir(&self.0)?.filter_map(|found| found.map(entry).transpose()).collect()
    }

    /// Gives the number of bytes removed.
    pub fn remove(&self) -> io::Result<u64> {
        match fs::symlink_metadata(&self.0) {
            Ok(metadata) if metadata.is_dir() => {}
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ => return Ok(0),
        }
        let entries = self.entries()?;
        entries.iter().try_for_each(|entry| discard(&entry.path))?;
        discard(&self.usage_file())?;
        // Stays when it holds someone else's file.
        let _ = fs::remove_dir(&self.0);
        Ok(entries.iter().map(|entry| entry.metadata.len()).sum())
    }
}

/// Follows no link and waits for no FIFO.
pub fn open_plain_file(options: &mut OpenOptions, path: &Path) -> io::Result<(File, Metadata)> {
    let file = options.custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_file() { Ok((file, metadata)) } else { Err(ErrorKind::InvalidData.into()) }
}

/// Renames `draft` over whatever stands at `path`.
pub fn publish(draft: NamedTempFile, path: &Path) -> io::Result<()> {
    let Err(failure) = draft.persist(path) else { return Ok(()) };
    match failure.error.kind() {
        ErrorKind::IsADirectory => {
            discard(path)?;
            failure.file.persist(path).map(drop).map_err(|failure| failure.error)
        }
        // Another grader cleaned the cache, which is no fault.
        ErrorKind::NotFound => Ok(()),
        _ => Err(failure.error),
    }
}

/// Removes whatever stands at one of the store's names, unless another grader was quicker.
pub fn discard(path: &Path) -> io::Result<()> {
    let removed = fs::remove_file(path).or_else(|error| match error.kind() {
        ErrorKind::IsADirectory => fs::remove_dir_all(path),
        _ => Err(error),
    });
    removed.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

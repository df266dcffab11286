//! Records stored under digests of what they were made from.
//!
//! A record is its contents followed by a checksum that covers its key too. It is written under
//! another name and renamed, and checked on every read, so there is no lock and no `fsync`: whatever
//! a crash, a bad disk or a second grader leaves behind is either right or a miss.

mod key;
mod store;
#[cfg(test)]
mod tests;
mod usage;

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use crate::model::{ByteSize, Error, Result};
pub use key::{Key, KeyBuilder};
use store::Store;

const CHECKSUM_BYTES: usize = blake3::OUT_LEN;
const WRITE_BYTES: u64 = 256 << 10;
/// A record's time says when it was last used, to this precision, so a quick rerun writes nothing.
const USE_PRECISION: Duration = Duration::from_secs(60);

/// Trouble with the cache never stops a run: reads miss, writes are dropped, and `warning` says why.
pub struct Cache {
    folder: Option<PathBuf>,
    store: Option<Store>,
    max: ByteSize,
    trouble: OnceLock<String>,
}

impl Cache {
    /// `grader` in the XDG cache folder.
    pub fn default_folder() -> Option<PathBuf> {
        let absolute = |name| std::env::var_os(name).map(PathBuf::from).filter(|p| p.is_absolute());
        let base = absolute("XDG_CACHE_HOME").or_else(|| Some(absolute("HOME")?.join(".cache")))?;
        Some(base.join("grader"))
    }

    /// Without a folder nothing is stored.
    pub fn open(folder: Option<PathBuf>, max: ByteSize) -> Self {
        let mut cache = Self { folder, store: None, max, trouble: OnceLock::new() };
        let store = cache.folder.as_deref().map(Store::inside);
        cache.store = store.filter(|store| cache.succeeded(store.prepare()));
        cache
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// The first thing that went wrong.
    pub fn warning(&self) -> Option<String> {
        self.trouble.get().cloned()
    }

    pub fn get(&self, key: &Key) -> Option<Vec<u8>> {
        let (mut file, length) = self.open_record(key)?;
        let mut bytes = vec![0; length as usize + CHECKSUM_BYTES];
        file.read_exact(&mut bytes).ok()?;
        let (contents, checksum) = bytes.split_at(length as usize);
        let intact = blake3::keyed_hash(&key.0, contents) == *checksum;
        bytes.truncate(length as usize);
        intact.then_some(bytes)
    }

    /// For records too large to hold. The whole record is checked before any of it is handed out.
    pub fn get_file(&self, key: &Key) -> Option<impl Read + use<>> {
        let (mut file, length) = self.open_record(key)?;
        let mut hasher = blake3::Hasher::new_keyed(&key.0);
        hasher.update_reader((&file).take(length)).ok()?;
        let mut checksum = [0; CHECKSUM_BYTES];
        file.read_exact(&mut checksum).ok()?;
        file.rewind().ok()?;
        (hasher.finalize() == checksum).then(|| file.take(length))
    }

    /// Whether there is a record, which may yet turn out to be damaged.
    pub fn has(&self, key: &Key) -> bool {
        self.open_record(key).is_some()
    }

    pub fn put(&self, key: &Key, contents: &[u8]) {
        self.put_file(key, contents);
    }

    pub fn put_file(&self, key: &Key, contents: impl Read) {
        if let Some(store) = &self.store {
            self.succeeded(self.write_record(store, key, contents));
        }
    }

    /// Removes the least recently used records if the bound is passed. One `stat` otherwise.
    pub fn trim(&self) {
        if let Some(store) = &self.store {
            self.succeeded(usage::trim(store, self.max.0));
        }
    }

    /// The file, and the length of the contents in it.
    fn open_record(&self, key: &Key) -> Option<(File, u64)> {
        let path = self.store.as_ref()?.record(key);
        let (file, metadata) = store::open_plain_file(File::options().read(true), &path).ok()?;
        let length = metadata.len().checked_sub(CHECKSUM_BYTES as u64)?;
        if !metadata.modified().ok()?.elapsed().is_ok_and(|age| age < USE_PRECISION) {
            // A read-only cache is still worth reading.
            let _ = file.set_modified(SystemTime::now());
        }
        (length <= self.max.0).then_some((file, length))
    }

    fn write_record(&self, store: &Store, key: &Key, mut contents: impl Read) -> io::Result<()> {
        let mut draft = store.draft()?;
        let mut hasher = blake3::Hasher::new_keyed(&key.0);
        let mut piece = Vec::new();
        loop {
            piece.clear();
            let count = contents.by_ref().take(WRITE_BYTES).read_to_end(&mut piece)?;
            if hasher.update(&piece).count() > self.max.0 {
                return Ok(());
            }
            let is_last = (count as u64) < WRITE_BYTES;
            if is_last {
                piece.extend(hasher.finalize().as_bytes());
            }
            // Counted first, so that a draft left by a crash is counted too.
            usage::add(store, piece.len() as u64);
            draft.write_all(&piece)?;
            if is_last {
                return store::publish(draft, &store.record(key));
            }
        }
    }

    fn succeeded(&self, outcome: io::Result<()>) -> bool {
        if let (Err(error), Some(folder)) = (&outcome, &self.folder) {
            let folder = folder.display();
            let _ = self.trouble.set(format!(
                "{folder}: cannot write to the cache: {error}; --cache-dir chooses another folder"
            ));
        }
        outcome.is_ok()
    }
}

/// Empties the cache in `folder`, and gives the space freed. Other files there are left alone.
pub fn clean(folder: &Path) -> Result<ByteSize> {
    Store::inside(folder).remove().map(ByteSize).map_err(Error::writing(folder))
}

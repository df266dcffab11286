//! Keeps the store within its bound without listing it on every run.
//!
//! The usage file has one byte for each disk block written. Appends need no lock and survive a
//! crash, and one `stat` gives the total. It overcounts replaced records, which only brings the next
//! real count forward.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::time::Duration;

use super::store::{self, Store, StoredFile};

pub const BLOCK: u64 = 4096;
/// A draft untouched for this long has no writer.
const ABANDONED: Duration = Duration::from_secs(600);

/// A failure is harmless: without a usage file, `trim` counts.
pub fn add(store: &Store, bytes: u64) {
    let opened = store::open_plain_file(File::options().append(true), &store.usage_file());
    let _ =
        opened.and_then(|(mut file, _)| file.write_all(&vec![0; bytes.div_ceil(BLOCK) as usize]));
}

pub fn trim(store: &Store, max_bytes: u64) -> io::Result<()> {
    let max = max_bytes / BLOCK;
    let before = recorded_blocks(store);
    if before.is_some_and(|blocks| blocks <= max) {
        return Ok(());
    }
    let mut entries = match store.entries() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        entries => entries?,
    };
    let blocks = |entry: &StoredFile| entry.metadata.len().div_ceil(BLOCK);
    let mut total: u64 = entries.iter().map(blocks).sum();
    // A margin, or a full cache would be listed again after every run.
    let goal = max - max / 10;
    entries.sort_by_key(|entry| entry.metadata.modified().ok());
    for entry in &entries {
        let age = || entry.metadata.modified().ok()?.elapsed().ok();
        let unwanted = if entry.is_draft { age() > Some(ABANDONED) } else { total > goal };
        if unwanted {
            store::discard(&entry.path)?;
            total -= blocks(entry);
        }
    }
    let meanwhile = recorded_blocks(store).zip(before).map(|(now, then)| now.saturating_sub(then));
    let draft = store.draft()?;
    draft.as_file().set_len(total + meanwhile.unwrap_or(0))?;
    store::publish(draft, &store.usage_file())
}

fn recorded_blocks(store: &Store) -> Option<u64> {
    fs::symlink_metadata(store.usage_file()).ok().filter(|m| m.is_file()).map(|m| m.len())
}
